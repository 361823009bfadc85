//! Assembling a query's steps into subqueries and common table expressions (CTEs).

use antwood_core::Result;

use super::limits::check_column_count;
use super::printer::SqlPrinter;
use crate::syntax::{Syntax, format_list, indent_block};

/// A `SELECT` without its `FROM` clause.
struct Select {
    name: String,
    comment: String,
    select_list: String,
}

impl Select {
    fn format_with_source(&self, source: &str) -> String {
        format!("-- {}\nSELECT\n{}\nFROM {source}", self.comment, self.select_list)
    }
}

/// Builds a query from steps, each of which selects from the previous one.
pub struct QueryBuilder<'a> {
    pub printer: &'a SqlPrinter,
    /// The CTEs of the lookup tables that the input steps use.
    pub lookup_tables: Vec<String>,
    steps: Vec<Select>,
    source_table: String,
    /// The expression by which the next step refers to each passthrough column.
    pub passthrough_references: Vec<String>,
}

impl<'a> QueryBuilder<'a> {
    pub fn new(printer: &'a SqlPrinter, table: &str, passthrough_columns: &[String]) -> Self {
        let table_path: Vec<String> = table.split('.').map(|part| printer.format_column(part)).collect();
        let format_reference = |column: &String| format!("t.{}", printer.format_column(column));
        Self {
            printer,
            lookup_tables: Vec::new(),
            steps: Vec::new(),
            source_table: format!("{} AS t", table_path.join(".")),
            passthrough_references: passthrough_columns.iter().map(format_reference).collect(),
        }
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Adds a step that selects `live_columns` unchanged, and `assignments`, each a name and an expression.
    pub fn add_step(
        &mut self,
        name: &str,
        comment: &str,
        mut live_columns: Vec<String>,
        mut assignments: Vec<(String, String)>,
    ) -> Result<()> {
        for (column_number, reference) in (1..).zip(&mut self.passthrough_references) {
            let alias = self.printer.format_variable(&format!("passthrough{column_number}"));
            match std::mem::replace(reference, alias.clone()) {
                previous if previous == alias => live_columns.push(alias),
                previous => assignments.push((alias, previous)),
            }
        }
        let select_list = self.format_select_list(live_columns, assignments)?;
        self.steps.push(Select {
            name: self.printer.format_variable(name),
            comment: comment.to_owned(),
            select_list,
        });
        Ok(())
    }

    fn format_select_list(
        &self,
        live_columns: Vec<String>,
        assignments: Vec<(String, String)>,
    ) -> Result<String> {
        check_column_count(live_columns.len() + assignments.len(), self.printer.dialect)?;
        let live_list = (!live_columns.is_empty()).then(|| format_list(live_columns));
        let lines =
            live_list.into_iter().chain(assignments.iter().map(|(name, value)| format!("{value} AS {name}")));
        Ok(indent_block(&lines.collect::<Vec<_>>().join(",\n")))
    }

    /// The complete query, which selects `outputs` under `comment`. The first `input_step_count` steps parse
    /// the table's values.
    ///
    /// The rules matter most to a reader, so they are outer queries, which print above the input steps.
    pub fn build_select(
        self,
        comment: &str,
        outputs: Vec<(String, String)>,
        input_step_count: usize,
    ) -> Result<String> {
        let select_list = self.format_select_list(Vec::new(), outputs)?;
        let output_select = Select { name: String::new(), comment: comment.to_owned(), select_list };
        let (barrier, mut source) =
            (self.printer.dialect.get_optimization_barrier(), self.source_table.clone());
        let (input_steps, model_steps) = self.steps.split_at(input_step_count);
        if let [earlier_steps @ .., last_step] = input_steps {
            let subquery = indent_block(&self.format_with_ctes(
                self.lookup_tables.clone(),
                earlier_steps,
                last_step,
                source,
            ));
            let divider = "-- The rules end here. This part only reads the table's values as antwood does.";
            source = format!("(\n\n    {divider}\n{subquery}{barrier}\n) AS inputs");
        }
        // Parsers limit nesting, so if any step follows the scores, only the conditions are a subquery.
        let (nested_steps, cte_steps) =
            model_steps.split_at(if model_steps.len() > 2 { 1 } else { model_steps.len() });
        for step in nested_steps {
            source = format!("(\n\n{}{barrier}\n) AS {}", step.format_with_source(&source), step.name);
        }
        Ok(self.format_with_ctes(Vec::new(), cte_steps, &output_select, source))
    }

    /// `final_select`, after a `WITH` clause of `ctes` and `cte_steps`. The first step selects from `source`.
    fn format_with_ctes(
        &self,
        mut ctes: Vec<String>,
        cte_steps: &[Select],
        final_select: &Select,
        mut source: String,
    ) -> String {
        for step in cte_steps {
            let select = step.format_with_source(&source) + self.printer.dialect.get_optimization_barrier();
            let select = if source.contains('\n') { select } else { indent_block(&select) };
            ctes.push(format!("{} AS (\n{select}\n)", step.name));
            source.clone_from(&step.name);
        }
        let with_clause = if ctes.is_empty() { String::new() } else { format!("WITH {}\n", ctes.join(", ")) };
        with_clause + &final_select.format_with_source(&source)
    }
}
