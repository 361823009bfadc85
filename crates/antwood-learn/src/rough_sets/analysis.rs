//! Pawlak's rough sets ("Rough sets", 1982) on a table: blocks, approximations, dependency and reducts.
//!
//! Departures from the paper: a missing value is an ordinary value, rows may have weights, and numeric
//! columns are discretized unless they are read as categories.

use antwood_core::diagnostics::{Warnings, option};
use antwood_core::options::Options;
use antwood_core::text::format::{format_count, quote_text};
use antwood_core::{Column, Error, Result, Table, Values, create_unknown_column_error, message};

use super::StopCheck;
use super::all_reducts::find_all_reducts;
use super::attribute::build_attributes;
use super::contingency::ClassStatistics;
use super::decision_table::DecisionTable;
use super::discretization::Discretization;
use super::options::{ReduceOptions, ReductMethod};
use super::partition::{Case, Partition, PartitionRefiner, is_impure};
use super::reducts::{ReductCriterion, ReductFinder};
use crate::data::{DataConventions, WeightedTargets};
use crate::options::{FitOptions, Task};
use crate::threads::run_on_thread_pool;

/// A numeric target with more distinct values than this is considered continuous.
const MAX_NUMERIC_CLASSES: usize = 20;

const NEVER_STOP: StopCheck = &|| false;

/// A table that is prepared for rough-set queries. Results identify rows by their indices in the table.
pub struct RoughSets {
    pub(super) decision_table: DecisionTable,
    pub(super) thread_count: Option<usize>,
    pub(super) warnings: Warnings,
    /// `warnings`, formatted with the caller's option syntax.
    notes: Vec<String>,
    targets: WeightedTargets,
}

/// The approximations of one class by some columns. Each list of rows is in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Approximation {
    /// The rows whose block contains only this class.
    pub lower: Vec<usize>,
    /// The rows whose block contains this class.
    pub upper: Vec<usize>,
    /// The rows of the upper approximation that are not in the lower.
    pub boundary: Vec<usize>,
}

/// The result of a search for every reduct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllReducts<'a> {
    /// The reducts that were found, shortest first.
    pub reducts: Vec<Vec<&'a str>>,
    /// Whether `reducts` lists every reduct.
    pub is_complete: bool,
}

impl RoughSets {
    /// Builds the decision table whose decision attribute is the column `target` of `table`.
    pub fn new(table: &Table, target: &str, options: &ReduceOptions) -> Result<Self> {
        Self::with_stop_check(table, target, options, NEVER_STOP)
    }

    /// Like [`RoughSets::new`]. The result must be discarded if `should_stop` has returned true.
    pub(super) fn with_stop_check(
        table: &Table,
        target: &str,
        options: &ReduceOptions,
        should_stop: StopCheck,
    ) -> Result<Self> {
        options.check_ranges()?;
        if !options.as_categories {
            reject_continuous_target(table, target)?;
        }
        let fit_options = FitOptions {
            weight: options.weight.clone(),
            ignore: options.ignore.clone(),
            task: Some(Task::Classification),
            option_syntax: options.option_syntax,
            ..FitOptions::default()
        };
        let mut warnings = Warnings::default();
        let targets = WeightedTargets::read(table, target, &fit_options, &mut warnings)?;
        let targets = DataConventions::PUBLISHED.weights.convert_weights(&targets).into_owned();
        let columns = select_feature_columns(table, target, options)?;
        let discretization =
            if options.as_categories { Discretization::EveryValue } else { Discretization::Supervised };
        let decision_table = run_on_thread_pool(options.threads, || {
            let attributes = build_attributes(&columns, &targets.rows, &targets, discretization, should_stop);
            Ok(DecisionTable::new(attributes, &targets))
        })?;
        let notes = warnings.to_notes(options.option_syntax);
        Ok(Self { decision_table, thread_count: options.threads, warnings, notes, targets })
    }

    /// The feature columns, which are the condition attributes, in the table's order.
    pub fn columns(&self) -> Vec<&str> {
        self.decision_table.attributes.iter().map(|attribute| attribute.name.as_str()).collect()
    }

    /// The target's classes, in sorted order.
    pub fn classes(&self) -> &[String] {
        &self.targets.target.classes
    }

    /// Warnings of one line each, such as that some rows were excluded.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The indiscernibility blocks: the sets of rows that agree on `columns`, in order of their first rows.
    pub fn blocks(&self, columns: &[&str]) -> Result<Vec<Vec<usize>>> {
        let partition = self.build_partition(columns, |_| true)?;
        let mut blocks: Vec<Vec<usize>> =
            partition.iter_blocks().map(|block| self.collect_row_indices(block.iter())).collect();
        blocks.sort_unstable();
        Ok(blocks)
    }

    /// The rows that are certainly in `class` given `columns`, and those that are possibly in it.
    pub fn approximation(&self, columns: &[&str], class: &str) -> Result<Approximation> {
        let Some(class_index) = self.classes().iter().position(|name| name == class) else {
            let (target, class) = (quote_text(&self.targets.target.name), quote_text(class));
            return Err(Error::data(format!("column {target} has no class {class}")));
        };
        let impure_blocks = self.build_partition(columns, is_impure)?;
        let is_in_class = |row: &Case| row.class as usize == class_index;
        let iter_boundary =
            || impure_blocks.iter_blocks().filter(|block| block.iter().any(is_in_class)).flatten();
        let iter_lower = || self.iter_rows_outside(&impure_blocks).filter(|row| is_in_class(row));
        Ok(Approximation {
            lower: self.collect_row_indices(iter_lower()),
            upper: self.collect_row_indices(iter_lower().chain(iter_boundary())),
            boundary: self.collect_row_indices(iter_boundary()),
        })
    }

    /// The rows whose class `columns` determine: the union of the lower approximations.
    pub fn positive_region(&self, columns: &[&str]) -> Result<Vec<usize>> {
        Ok(self.collect_row_indices(self.iter_rows_outside(&self.build_partition(columns, is_impure)?)))
    }

    /// The fraction of the row weight that is in the positive region of `columns`.
    pub fn dependency(&self, columns: &[&str]) -> Result<f64> {
        let impure_blocks = self.build_partition(columns, is_impure)?;
        let positive_weight: f64 = self.iter_rows_outside(&impure_blocks).map(|row| row.weight).sum();
        let total_weight: f64 = self.decision_table.rows.iter().map(|row| row.weight).sum();
        // An empty sum is -0, which adding 0 normalizes.
        Ok(positive_weight / total_weight + 0.0)
    }

    /// H(D|B): the entropy of the class given `columns`, in bits.
    pub fn entropy(&self, columns: &[&str]) -> Result<f64> {
        let impure_blocks = self.build_partition(columns, is_impure)?;
        let statistics = impure_blocks.iter_blocks().map(ClassStatistics::from_cases);
        let weighted_entropy: f64 = statistics.map(|block| block.compute_weighted_entropy()).sum();
        Ok(weighted_entropy / self.decision_table.total_weight + 0.0)
    }

    /// The columns without which the positive region shrinks. Every reduct contains them.
    pub fn core(&self) -> Vec<&str> {
        self.get_attribute_names(&self.find_core_attributes())
    }

    /// Columns that have the same conditional entropy as all columns. It fails only if threads cannot start.
    pub fn reduct(&self, method: ReductMethod) -> Result<Vec<&str>> {
        run_on_thread_pool(self.thread_count, || {
            let mut finder = ReductFinder::new(&self.decision_table, ReductCriterion::Entropy, NEVER_STOP);
            Ok(self.get_attribute_names(&match method {
                ReductMethod::Cebarknc => {
                    finder.eliminate_backward(&self.decision_table.compute_attribute_entropies())
                }
                ReductMethod::Cebarkcc => {
                    let core = finder.find_core();
                    finder.select_forward(&core)
                }
            }))
        })
    }

    /// Every minimal set of columns that preserves the positive region. The search stops early once it has
    /// found `max_reducts`, or has done the work that this many usually take.
    pub fn all_reducts(&self, max_reducts: usize) -> AllReducts<'_> {
        self.find_reducts_from_core(&self.find_core_attributes(), max_reducts, NEVER_STOP)
    }

    pub(super) fn find_reducts_from_core(
        &self,
        core: &[usize],
        max_reducts: usize,
        should_stop: StopCheck,
    ) -> AllReducts<'_> {
        let finder = ReductFinder::new(&self.decision_table, ReductCriterion::PositiveRegion, should_stop);
        let (reducts, is_complete) = find_all_reducts(finder, core, max_reducts);
        let reducts = reducts.iter().map(|reduct| self.get_attribute_names(reduct)).collect();
        AllReducts { reducts, is_complete }
    }

    pub(super) fn get_attribute_names(&self, indices: &[usize]) -> Vec<&str> {
        indices.iter().map(|&index| self.decision_table.attributes[index].name.as_str()).collect()
    }

    fn find_core_attributes(&self) -> Vec<usize> {
        ReductFinder::new(&self.decision_table, ReductCriterion::PositiveRegion, NEVER_STOP).find_core()
    }

    /// The blocks of `columns` that satisfy `should_keep`, which must be true of a block if it is of a subset.
    fn build_partition(&self, columns: &[&str], should_keep: fn(&[Case]) -> bool) -> Result<Partition> {
        let (table, names) = (&self.decision_table, self.columns());
        let find_attribute = |column: &&str| {
            let index = names.iter().position(|name| name == column);
            index.ok_or_else(|| create_unknown_column_error(column, &names))
        };
        let indices = columns.iter().map(find_attribute).collect::<Result<Vec<_>>>()?;
        let partition = Partition::from_block(if should_keep(&table.rows) { &table.rows } else { &[] });
        Ok(PartitionRefiner::default().refine_by_all(partition, table.iter_attributes(&indices), should_keep))
    }

    fn iter_rows_outside<'a>(&'a self, partition: &Partition) -> impl Iterator<Item = &'a Case> + use<'a> {
        let rows = &self.decision_table.rows;
        let mut is_inside = vec![false; rows.len()];
        partition.cases().iter().for_each(|case| is_inside[case.row as usize] = true);
        rows.iter().filter(move |case| !is_inside[case.row as usize])
    }

    /// The ascending indices of `cases` in the caller's table.
    fn collect_row_indices<'a>(&self, cases: impl Iterator<Item = &'a Case>) -> Vec<usize> {
        let mut indices: Vec<usize> = cases.map(|case| self.targets.rows[case.row as usize]).collect();
        indices.sort_unstable();
        indices
    }
}

fn select_feature_columns<'a>(
    table: &'a Table,
    target: &str,
    ReduceOptions { weight, ignore, only, .. }: &ReduceOptions,
) -> Result<Vec<&'a Column>> {
    let is_feature =
        |name: &String| name != target && !ignore.contains(name) && weight.as_ref() != Some(name);
    for name in only {
        if !is_feature(&table.column(name)?.name) {
            let only = option("only").with_value(name);
            return Err(Error::usage(message!(only, " is the target, the weight or ignored; remove it")));
        }
    }
    let is_selected =
        |column: &&Column| is_feature(&column.name) && (only.is_empty() || only.contains(&column.name));
    Ok(table.columns().iter().filter(is_selected).collect())
}

fn reject_continuous_target(table: &Table, target: &str) -> Result<()> {
    let Values::Numbers(values) = &table.column(target)?.values else { return Ok(()) };
    let mut distinct_values: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    distinct_values.sort_unstable_by(f64::total_cmp);
    distinct_values.dedup();
    if distinct_values.len() <= MAX_NUMERIC_CLASSES
        && distinct_values.iter().all(|value| value.fract() == 0.0)
    {
        return Ok(());
    }
    let (name, contents) = (quote_text(target), format_count(distinct_values.len(), "different number"));
    let error = Error::data(format!("rough sets need classes, but column {name} holds {contents}"));
    let hint = message!("group them into classes, or set ", option("as_categories"), " if each is one");
    Err(error.at(table.source()).and(hint))
}
