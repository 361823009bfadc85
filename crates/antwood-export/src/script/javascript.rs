//! The JavaScript backend, for Node or a browser. No `<` in its output is followed by a letter, `/` or `!`,
//! so the output cannot terminate a `<script>` element.

use std::collections::BTreeMap;

use antwood_core::text::format::format_number;
use antwood_core::{ColumnKind, Model, Result};

use super::statements::{ScriptSyntax, format_header};
use crate::ir::{GateLowerer, Program, lower_model};
use crate::syntax::{Syntax, format_list, indent_block, quote_with_backslashes};

/// The source of a script whose `predict(row)` returns `model`'s prediction for an object.
pub fn to_javascript(model: &Model) -> Result<String> {
    let header = format_header(model, "an object", "null or NaN").replace("p_<class>", "p_CLASS");
    let header: String =
        header.lines().map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect();
    let code = JavaScriptPrinter { model }.format_definitions(&lower_model(model, 0.0)?);
    Ok(format!("{header}\n{code}\n\nif (typeof module !== \"undefined\") module.exports = {{ predict }};\n"))
}

/// A JavaScript expression whose value is `{ predict, reach }`. It defines no other name, and is safe inside
/// a `<script>` element.
///
/// Both functions take an object with a property for each of the model's columns: a number, text as in a file
/// (dates and times in ISO format, or as seconds), or `null` or `""` for a missing value. They throw an `Error`
/// that names the column if they cannot parse a value. `predict(row)` returns `prediction` and a `p_<class>`
/// for each class. `reach(row)` returns the row's path weight at each of [`Model::nodes`].
pub fn to_embeddable_javascript(model: &Model) -> Result<String> {
    let (program, printer) = (lower_model(model, 0.0)?, JavaScriptPrinter { model });
    let (code, reach_function) =
        (printer.format_definitions(&program), printer.format_reach_function(&program));
    Ok(format!("(() => {{\n{code}\n\n{reach_function}\n\nreturn {{ predict, reach }};\n}})()"))
}

struct JavaScriptPrinter<'a> {
    model: &'a Model,
}

impl JavaScriptPrinter<'_> {
    /// The `predict` function, followed by its readers.
    fn format_definitions(&self, program: &Program) -> String {
        let predict_function =
            format!("function predict(row) {{\n{}\n}}", indent_block(&self.format_predict_body(program)));
        [vec![predict_function], self.format_reader_definitions(&program.inputs)].concat().join("\n\n")
    }

    fn format_reach_function(&self, program: &Program) -> String {
        let gates = GateLowerer { model: self.model, min_membership: 0.0 };
        let mut statements =
            vec![self.format_input_statements(&program.inputs), "const pathWeights = [1];".to_owned()];
        for (parent, node) in self.model.nodes().iter().enumerate() {
            for split in &node.splits {
                for branch in &split.branches {
                    let gate_value = self.format_expression(&gates.lower_gate_value(split, branch));
                    statements.push(format!(
                        "pathWeights[{}] = pathWeights[{parent}] * ({gate_value});",
                        branch.child
                    ));
                }
            }
        }
        statements.push(self.format_return("pathWeights"));
        format!("function reach(row) {{\n{}\n}}", indent_block(&statements.join("\n")))
    }
}

impl Syntax for JavaScriptPrinter<'_> {
    const LOGICAL_OPERATORS: [&'static str; 2] = ["&&", "||"];

    fn get_extremum_functions(&self) -> [&str; 2] {
        ["Math.max", "Math.min"]
    }

    fn format_number(&self, number: f64) -> String {
        format_number(number).replace("inf", "Infinity")
    }

    fn format_string(&self, text: &str) -> String {
        quote_with_backslashes(text, '"', &['<'])
    }

    fn format_column(&self, column: &str) -> String {
        format!("x[{}]", self.format_string(column))
    }

    fn format_exp(&self, exponent: &str) -> String {
        format!("Math.exp({exponent})")
    }

    fn format_missing_test(&self, column: &str, is_negated: bool) -> String {
        let input = self.format_column(column);
        match self.model.column(column).map(|column| &column.kind) {
            Some(ColumnKind::Category { .. }) => {
                format!("{input} {} null", if is_negated { "!==" } else { "===" })
            }
            _ => format!("{}Number.isNaN({input})", if is_negated { "!" } else { "" }),
        }
    }

    fn format_in_test(&self, column: &str, levels: &[String], is_negated: bool) -> String {
        let (input, literals) = (self.format_column(column), self.format_strings(levels));
        match levels {
            _ if is_negated => format!("![{literals}, null].includes({input})"),
            [_] => format!("{input} === {literals}"),
            _ => format!("[{literals}].includes({input})"),
        }
    }

    fn format_conditional(&self, arms: Vec<(String, String)>, otherwise: String) -> String {
        let separator = if arms.len() == 1 { " : " } else { "\n    : " };
        let arms = arms.iter().map(|(condition, value)| format!("{condition} ? {value}"));
        arms.chain([otherwise]).collect::<Vec<_>>().join(separator)
    }
}

impl ScriptSyntax for JavaScriptPrinter<'_> {
    const READER_TEMPLATE: &'static str = include_str!("readers.js.in");
    const COMMENT_PREFIX: &'static str = "//";
    // Without a prototype, a column may have any name.
    const EMPTY_INPUTS: &'static str = "Object.create(null)";

    fn format_reader_name(&self, type_name: &str) -> String {
        format!("_read{type_name}")
    }

    fn format_assignment(&self, name: &str, value: &str, is_declaration: bool) -> String {
        format!("{}{name} = {value};", if is_declaration { "const " } else { "" })
    }

    fn format_if(&self, condition: &str, body: &str) -> String {
        format!("if ({condition}) {{\n{body}\n}}")
    }

    fn format_return(&self, value: &str) -> String {
        format!("return {value};")
    }

    fn format_string_map(&self, entries: &BTreeMap<String, String>) -> String {
        let entries = entries.iter().map(|(key, level)| format!("[{}]", self.format_strings(&[key, level])));
        format!("new Map([{}])", format_list(entries))
    }
}
