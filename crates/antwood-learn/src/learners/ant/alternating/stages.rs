//! The stages of an alternating tree's fit: greedy growth, the colony, refinement on raw values, and the
//! full table.

use antwood_core::Result;

use super::optimizer::{Problem, TreeOptimizer};
use super::postprocess::{convert_to_model, refine_on_raw_values, refit_on_full_data};
use super::search::SearchContext;
use crate::learners::ant::binned_condition::BinnedTree;
use crate::learners::ant::binned_rows::BinnedRows;
use crate::learners::ant::budget::estimate_work_per_row;
use crate::learners::ant::colony::ColonyConfig;
use crate::learners::ant::student::{FittedStudent, ShapeLearner, Student};
use crate::learners::ant::teacher::TeacherFold;
use crate::learners::ant::unbin::unbin_tree;
use crate::loss::EncodedTargets;
use crate::out_of_core::FullDataScanner;

/// The work of the colony at the default effort, in the units of [`estimate_work_per_row`].
const COLONY_WORK: usize = 24_000_000;
const MIN_ANT_COUNT: usize = 16;
const MAX_ANT_COUNT: usize = 112;
const MAX_NEWTON_STEPS: usize = 12;

pub struct AlternatingLearner;

/// `columns` and `targets` belong to `rows`.
fn create_problem<'a, Columns: ?Sized>(
    student: &'a Student,
    rows: &'a BinnedRows,
    columns: &'a Columns,
    targets: &'a EncodedTargets,
) -> Problem<'a, Columns> {
    let Student { context, constraints, objective, .. } = student;
    let (objective, min_leaf_rows) = (objective.for_coefficients(), student.min_leaf_rows);
    Problem {
        dispatcher: context.dispatcher,
        columns,
        targets,
        counts: &rows.counts,
        objective,
        constraints,
        min_leaf_rows,
    }
}

pub fn create_search<'a>(
    student: &'a Student,
    rows: &'a BinnedRows,
    targets: &'a EncodedTargets,
    max_conditions: usize,
    colony: ColonyConfig<'a>,
) -> SearchContext<'a> {
    let problem = create_problem(student, rows, &rows.columns[..], targets);
    SearchContext { problem, max_conditions, max_depth: student.max_depth, colony }
}

impl ShapeLearner for AlternatingLearner {
    fn choose_ant_count(&self, student: &Student, max_conditions: usize) -> usize {
        let rows = student.get_search_rows().binned;
        let work = rows.labels.row_count * estimate_work_per_row(rows, max_conditions);
        (COLONY_WORK / work).clamp(MIN_ANT_COUNT, MAX_ANT_COUNT)
    }

    fn fit_student(
        &self,
        student: &Student,
        max_conditions: usize,
        colony: ColonyConfig,
        scanner: Option<&mut FullDataScanner>,
    ) -> Result<FittedStudent> {
        let (rows, all_rows) = (student.get_search_rows(), &student.all_rows);
        let targets = student.apply_costs(&rows.targets);
        let mut tree: BinnedTree =
            create_search(student, rows.binned, &targets, max_conditions, colony).find_best_tree();
        let [targets, labels] =
            [&all_rows.targets, &all_rows.binned.labels].map(|targets| student.apply_costs(targets));
        if student.sample.is_some() && student.mixture.label_fraction > 0.0 {
            let colony = ColonyConfig { deadline: colony.monitor.compute_stage_deadline(0.5, 1.0), ..colony };
            let mut search = create_search(student, all_rows.binned, &targets, max_conditions, colony);
            // The teacher has not seen these rows, so their targets have all the noise of labels.
            search.problem.objective = search.problem.objective.with_noise(1.0);
            tree = search.extend_tree(tree);
        }
        let training_set = student.features;
        let tree = unbin_tree(&tree, &all_rows.binned.columns, training_set);
        let problem = create_problem(student, all_rows.binned, training_set, &targets);
        let tree = refine_on_raw_values(problem, &labels, tree, &student.data.sorted_rows, colony.monitor);
        // The costs chose the structure, but the probabilities must not depend on them.
        let optimizer = &mut TreeOptimizer::new(Problem { targets: &all_rows.targets, ..problem }, tree);
        optimizer.refit(MAX_NEWTON_STEPS);
        let statistics = match scanner {
            Some(scanner) => refit_on_full_data(student, optimizer, scanner)?,
            None => None,
        };
        Ok((convert_to_model(student, optimizer)?, statistics))
    }

    fn validate_greedy_student(
        &self,
        student: &Student,
        max_conditions: usize,
        colony: ColonyConfig,
        fold: &TeacherFold,
        targets: &EncodedTargets,
    ) -> [f64; 2] {
        let (rows, dispatcher) = (student.get_search_rows().binned, student.context.dispatcher);
        let search = create_search(student, rows, targets, max_conditions, colony);
        let all_scores = [rows.labels.create_initial_scores(), search.grow_greedy_tree().optimizer.scores];
        [&fold.training_weights, &fold.held_out_weights].map(|weights| {
            let [constant_loss, loss] =
                all_scores.each_ref().map(|scores| rows.labels.compute_loss(dispatcher, scores, weights));
            constant_loss - loss
        })
    }
}
