//! The report of a table's core, reducts, approximations and thresholds.

use std::io;
use std::time::Instant;

use antwood_core::diagnostics::option;
use antwood_core::text::format::{format_count, format_value};
use antwood_core::{Error, Result, Table, message};
use serde::Serialize;

use super::analysis::RoughSets;
use super::attribute::{Attribute, Domain};
use super::contingency::ClassStatistics;
use super::options::{ReduceOptions, ReductMethod};
use super::partition::{is_impure, iter_class_runs};
use super::reducts::{ReductCriterion, ReductFinder};
use crate::control::{Control, FitMonitor};
use crate::threads::run_on_thread_pool;

const DEFAULT_MAX_REDUCTS: usize = 1000;

/// The result of [`reduce`], which the `reduce` command also prints as JSON. Sizes are total row weights,
/// and columns are in the table's order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reduction {
    /// The target's name.
    pub target: String,
    /// The feature columns, which are the condition attributes.
    pub columns: Vec<String>,
    /// The columns without which the positive region shrinks.
    pub core: Vec<String>,
    /// The reduct by the chosen method.
    pub reduct: Vec<String>,
    /// The name of that method.
    pub method: &'static str,
    /// The reduct found by dropping columns.
    pub cebarknc: Vec<String>,
    /// The reduct found by adding columns to the core.
    pub cebarkcc: Vec<String>,
    /// Minimal sets of columns that preserve the positive region, shortest first.
    pub all_reducts: Vec<Vec<String>>,
    /// Whether `all_reducts` lists every such set.
    pub all_reducts_complete: bool,
    /// The size of the table.
    pub rows: f64,
    /// The number of blocks of rows that agree on every column.
    pub blocks: usize,
    /// The size of the blocks that have one class.
    pub positive_region: f64,
    /// The size of the other blocks.
    pub boundary: f64,
    /// `positive_region` as a fraction of `rows`.
    pub dependency: f64,
    /// The entropy of the class given every column, in bits.
    pub conditional_entropy: f64,
    /// The sizes for each class, in sorted order.
    pub approximations: Vec<ClassSizes>,
    /// The discretization thresholds of each numeric column.
    pub cuts: Vec<ColumnCuts>,
    /// The rows that the sizes count, if [`ReduceOptions::list_rows`] is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_lists: Option<RowLists>,
    /// The elapsed time, excluding that of loading the table.
    pub seconds: f64,
    /// Warnings of one line each.
    pub notes: Vec<String>,
}

/// The sizes of a class and its approximations.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ClassSizes {
    /// The class.
    pub class: String,
    /// The size of the class.
    pub rows: f64,
    /// The size of the blocks that contain only this class.
    pub lower: f64,
    /// The size of the blocks that contain this class.
    pub upper: f64,
    /// The size of the blocks that contain this class and another.
    pub boundary: f64,
}

/// The thresholds of a numeric column. A value equal to a threshold is in the interval below it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColumnCuts {
    /// The column's name.
    pub column: String,
    /// The thresholds in ascending order, formatted as numbers, dates or times.
    pub cuts: Vec<String>,
}

/// Row numbers, counted from 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RowLists {
    /// The rows of each block.
    pub blocks: Vec<Vec<usize>>,
    /// The rows of the positive region.
    pub positive_region: Vec<usize>,
    /// For each class, the rows of its lower approximation.
    pub lower: Vec<Vec<usize>>,
    /// For each class, the rows of its upper approximation.
    pub upper: Vec<Vec<usize>>,
    /// For each class, the rows of its boundary.
    pub boundary: Vec<Vec<usize>>,
}

/// Finds which columns of `table` are needed to discern the classes of `target`, and how well they do so.
///
/// A partial report would mislead, so `control.stop` causes an error. `control.progress` is not called.
pub fn reduce(table: &Table, target: &str, options: &ReduceOptions, control: Control) -> Result<Reduction> {
    let (start_time, monitor) = (Instant::now(), FitMonitor::new(control.stop, None, &|_| ()));
    let should_stop = &|| monitor.should_stop(1.0);
    let sets = RoughSets::with_stop_check(table, target, options, should_stop)?;
    let decision_table = &sets.decision_table;
    let create_finder = |criterion| ReductFinder::new(decision_table, criterion, should_stop);
    let find_core_and_cebarkcc = || {
        let core = create_finder(ReductCriterion::PositiveRegion).find_core();
        let mut finder = create_finder(ReductCriterion::Entropy);
        let entropy_core = if decision_table.is_consistent() { core.clone() } else { finder.find_core() };
        (core, finder.select_forward(&entropy_core))
    };
    let find_cebarknc = || {
        let entropies = decision_table.compute_attribute_entropies();
        create_finder(ReductCriterion::Entropy).eliminate_backward(&entropies)
    };
    let ((core, cebarkcc), cebarknc) =
        run_on_thread_pool(sets.thread_count, || Ok(rayon::join(find_core_and_cebarkcc, find_cebarknc)))?;
    let max_reducts = options.max_reducts.unwrap_or(DEFAULT_MAX_REDUCTS);
    let all_reducts = sets.find_reducts_from_core(&core, max_reducts, should_stop);
    if should_stop() {
        return Err(Error::io("find the reducts", &io::ErrorKind::Interrupted.into()));
    }

    let mut warnings = sets.warnings.clone();
    if !all_reducts.is_complete && max_reducts > 0 {
        let found = format_count(all_reducts.reducts.len(), "reduct");
        warnings.push(message!(
            "the search for all reducts reached its cap with {found} found; ",
            option("max_reducts"),
            " raises it"
        ));
    }
    let cuts =
        if options.as_categories { Vec::new() } else { list_thresholds(table, &decision_table.attributes)? };
    let undivided_count = cuts.iter().filter(|column| column.cuts.is_empty()).count();
    if undivided_count > 0 {
        let columns = format_count(undivided_count, "numeric column");
        warnings.push(message!(
            "found no useful threshold in {columns}; ",
            option("as_categories"),
            " makes each number a value"
        ));
    }

    let to_strings = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    let [core, cebarknc, cebarkcc] =
        [core, cebarknc, cebarkcc].map(|attributes| to_strings(&sets.get_attribute_names(&attributes)));
    let method = options.method.unwrap_or_default();
    let approximations = compute_class_sizes(&sets);
    let total_weight: f64 = approximations.iter().map(|class| class.rows).sum();
    let positive_region: f64 = approximations.iter().map(|class| class.lower).sum();
    let weighted_entropy = (decision_table.indiscernible.iter_blocks())
        .fold(0.0, |sum, block| sum + ClassStatistics::from_cases(block).compute_weighted_entropy());
    Ok(Reduction {
        target: target.to_owned(),
        columns: to_strings(&sets.columns()),
        core,
        reduct: if method == ReductMethod::Cebarknc { cebarknc.clone() } else { cebarkcc.clone() },
        method: method.word(),
        cebarknc,
        cebarkcc,
        all_reducts: all_reducts.reducts.iter().map(|reduct| to_strings(reduct)).collect(),
        all_reducts_complete: all_reducts.is_complete,
        rows: total_weight,
        blocks: decision_table.block_count(),
        positive_region,
        boundary: total_weight - positive_region,
        dependency: positive_region / total_weight,
        conditional_entropy: weighted_entropy / total_weight,
        approximations,
        cuts,
        row_lists: options.list_rows.then(|| list_rows(&sets)).transpose()?,
        seconds: start_time.elapsed().as_secs_f64(),
        notes: warnings.to_notes(options.option_syntax),
    })
}

fn compute_class_sizes(sets: &RoughSets) -> Vec<ClassSizes> {
    let decision_table = &sets.decision_table;
    let create_sizes = |class: &String| ClassSizes { class: class.clone(), ..ClassSizes::default() };
    let mut sizes: Vec<ClassSizes> = sets.classes().iter().map(create_sizes).collect();
    for case in &decision_table.cases {
        let is_in_pure_block = decision_table.distribution_ids[case.row as usize] == case.class;
        let class = &mut sizes[case.class as usize];
        class.rows += case.weight;
        class.lower += if is_in_pure_block { case.weight } else { 0.0 };
    }
    for block in decision_table.indiscernible.iter_blocks().filter(|block| is_impure(block)) {
        let block_weight = ClassStatistics::from_cases(block).weight;
        iter_class_runs(block).for_each(|run| sizes[run[0].class as usize].boundary += block_weight);
    }
    sizes.iter_mut().for_each(|class| class.upper = class.lower + class.boundary);
    sizes
}

fn list_thresholds(table: &Table, attributes: &[Attribute]) -> Result<Vec<ColumnCuts>> {
    let mut columns = Vec::new();
    for Attribute { name, domain, .. } in attributes {
        if let Domain::Intervals(thresholds) = domain {
            let kind = table.column(name)?.values.kind();
            let cuts = thresholds.iter().map(|&threshold| format_value(&kind, threshold)).collect();
            columns.push(ColumnCuts { column: name.clone(), cuts });
        }
    }
    Ok(columns)
}

fn list_rows(sets: &RoughSets) -> Result<RowLists> {
    let to_row_numbers = |indices: Vec<usize>| indices.into_iter().map(|index| index + 1).collect();
    let (columns, mut lower, mut upper, mut boundary) = (sets.columns(), Vec::new(), Vec::new(), Vec::new());
    for class in sets.classes() {
        let approximation = sets.approximation(&columns, class)?;
        lower.push(to_row_numbers(approximation.lower));
        upper.push(to_row_numbers(approximation.upper));
        boundary.push(to_row_numbers(approximation.boundary));
    }
    let blocks = sets.blocks(&columns)?.into_iter().map(to_row_numbers).collect();
    let positive_region = to_row_numbers(sets.positive_region(&columns)?);
    Ok(RowLists { blocks, positive_region, lower, upper, boundary })
}
