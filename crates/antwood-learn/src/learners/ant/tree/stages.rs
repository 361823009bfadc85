//! The stages of a tree's fit: greedy growth, the colony, refinement on raw values, and the full table.

use antwood_core::Result;

use super::growth::TreeGrower;
use super::model_conversion::{build_crisp_model, build_model, compute_final_predictions};
use super::pruning::{prune_tree, remove_undersized_leaves};
use super::routed_tree::{LeafTargets, RoutedTree};
use super::threshold_refiner::refine_thresholds;
use crate::kernels::MAX_NUMERIC_BINS;
use crate::learners::ant::binned_condition::BinnedTree;
use crate::learners::ant::binned_rows::BinnedRows;
use crate::learners::ant::colony::{ColonyConfig, run_colony};
use crate::learners::ant::objective::Objective;
use crate::learners::ant::partition::{BinMatrix, NodeScanner, RowCells, ScanBuffers, Subtree};
use crate::learners::ant::student::{FittedStudent, ShapeLearner, Student};
use crate::learners::ant::teacher::TeacherFold;
use crate::learners::ant::threshold_windows::scan_thresholds;
use crate::learners::ant::unbin::unbin_tree;
use crate::loss::EncodedTargets;
use crate::out_of_core::{FullDataScanner, FullDataStatistics};

/// The ants consider this many columns, besides those of the greedy tree.
const SCREENED_COLUMN_COUNT: usize = 16;
/// The ant count times the work of one pass over the rows, in cells that are added to histograms.
const COLONY_WORK: usize = 12_000_000;
const MIN_ANT_COUNT: usize = 32;
const MAX_ANT_COUNT: usize = 256;
/// Scanning the histograms of a split takes as long as adding this many rows to them.
const NODE_WORK_IN_ROWS: usize = 50;
/// Routing a row takes as long as adding this many cells to histograms.
const ROW_WORK_IN_CELLS: usize = 6;
/// Thresholds are refined, and then splits pruned, at most this many times.
const MAX_REFINEMENT_ROUNDS: usize = 3;

pub struct TreeLearner;

/// The settings of one search.
#[derive(Clone, Copy)]
pub struct TreeSearch<'a> {
    pub student: &'a Student<'a>,
    pub max_conditions: usize,
    pub colony: ColonyConfig<'a>,
}

impl ShapeLearner for TreeLearner {
    fn choose_ant_count(&self, student: &Student, max_conditions: usize) -> usize {
        let rows = student.get_search_rows().binned;
        let cell_count =
            rows.labels.output_count().div_ceil(2) * rows.columns.len().min(SCREENED_COLUMN_COUNT);
        let work = (rows.labels.row_count + NODE_WORK_IN_ROWS * max_conditions.max(1))
            * (cell_count + ROW_WORK_IN_CELLS);
        (COLONY_WORK / work).clamp(MIN_ANT_COUNT, MAX_ANT_COUNT)
    }

    fn fit_student(
        &self,
        student: &Student,
        max_conditions: usize,
        colony: ColonyConfig,
        scanner: Option<&mut FullDataScanner>,
    ) -> Result<FittedStudent> {
        let (rows, training_set) = (&student.all_rows, student.context.training_set);
        let create_targets =
            |targets: &EncodedTargets| LeafTargets::new(student, &rows.binned.counts, targets);
        let [targets, costed_labels] =
            [&rows.targets, &rows.binned.labels].map(|targets| create_targets(&student.apply_costs(targets)));
        let tree = TreeSearch { student, max_conditions, colony }.find_best_tree(&targets);
        let routed = &mut RoutedTree::new(student, unbin_tree(&tree, &rows.binned.columns, training_set));
        refine_and_prune(routed, &targets, &costed_labels);
        let labels =
            if student.class_costs.is_some() { create_targets(&rows.binned.labels) } else { costed_labels };
        let (predictions, statistics) = match scanner {
            Some(scanner) => refit_on_full_data(routed, &labels, scanner)?,
            None => (compute_final_predictions(routed, &labels), None),
        };
        Ok((build_model(routed, &predictions)?, statistics))
    }

    fn validate_greedy_student(
        &self,
        student: &Student,
        max_conditions: usize,
        colony: ColonyConfig,
        fold: &TeacherFold,
        targets: &EncodedTargets,
    ) -> [f64; 2] {
        let rows = student.get_search_rows().binned;
        let targets = &LeafTargets::new(student, &rows.counts, targets);
        let cells = [&fold.training_weights, &fold.held_out_weights].map(|weights| {
            RowCells::from_targets(&rows.counts, &rows.labels.replace_weights(weights.clone()))
        });
        TreeSearch { student, max_conditions, colony }.run_with_grower(
            rows,
            &student.data.matrix,
            targets,
            |grower| {
                let (leaf_loss, buffers, mut reductions) =
                    (&targets.leaf_loss, &mut ScanBuffers::default(), [0.0; 2]);
                let root = Subtree::from_root(
                    grower.scanner.scan_root(
                        rows.list_rows()
                            .into_iter()
                            .filter(|&row| targets.cells.get_sums(row)[0] > 0.0)
                            .collect(),
                        buffers,
                    ),
                );
                let constant = leaf_loss.compute_prediction(&root.node.get_sums());
                grower.grow_greedy_tree(&root, buffers).route_rows(
                    &grower.scanner,
                    &rows.list_rows(),
                    &mut |leaf, rows| {
                        let prediction = leaf_loss.compute_prediction(&leaf.get_sums());
                        for (reduction, sums) in
                            reductions.iter_mut().zip(cells.iter().map(|cells| cells.sum_rows(rows)))
                        {
                            *reduction += leaf_loss.loss.compute_group_loss(&sums, &constant, 0.0)
                                - leaf_loss.loss.compute_group_loss(&sums, &prediction, 0.0);
                        }
                    },
                );
                reductions
            },
        )
    }
}

impl TreeSearch<'_> {
    /// Calls `run` with a grower on the columns of `matrix`. That and `targets` belong to `rows`.
    pub fn run_with_grower<T>(
        &self,
        rows: &BinnedRows,
        matrix: &BinMatrix,
        targets: &LeafTargets,
        run: impl FnOnce(&TreeGrower) -> T,
    ) -> T {
        let Self { student, max_conditions, colony } = *self;
        let Student { constraints, objective, max_depth, .. } = student;
        let required_signs: Vec<f64> = rows
            .columns
            .iter()
            .map(|column| constraints.get_monotonic_sign(column.feature) * column.get_monotonic_sign())
            .collect();
        let scanner = NodeScanner {
            dispatcher: student.context.dispatcher,
            columns: &rows.columns,
            matrix,
            cells: &targets.cells,
            leaf_loss: &targets.leaf_loss,
            objective,
            min_leaf_rows: student.min_leaf_rows,
            required_signs: &required_signs,
        };
        let tolerance = Objective::compute_tolerance(rows.labels.total_weight);
        run(&TreeGrower {
            scanner,
            constraints,
            max_conditions,
            max_depth: *max_depth,
            colony,
            tolerance,
            is_interruptible: true,
        })
    }

    /// `all_targets` are those of all rows.
    fn find_best_tree(&self, all_targets: &LeafTargets) -> BinnedTree {
        let (student, buffers) = (self.student, &mut ScanBuffers::default());
        let (rows, all_rows) = (student.get_search_rows().binned, student.all_rows.binned);
        let sample_targets = student
            .sample
            .as_ref()
            .map(|rows| LeafTargets::new(student, &rows.binned.counts, &student.apply_costs(&rows.targets)));
        let targets = sample_targets.as_ref().unwrap_or(all_targets);
        // A greedy tree is quick, and even an interrupted fit should return one.
        let greedy_tree = self.run_with_grower(rows, &student.data.matrix, targets, |grower| {
            let grower = TreeGrower { is_interruptible: false, ..*grower };
            grower.grow_greedy_tree(
                &Subtree::from_root(grower.scanner.scan_root(rows.list_rows(), buffers)),
                buffers,
            )
        });
        let column_indices = self.screen_columns(&greedy_tree);
        let create_matrix = |rows: &BinnedRows| {
            BinMatrix::new(
                student.context.dispatcher,
                &rows.columns,
                column_indices.iter().copied(),
                rows.labels.row_count,
            )
        };
        let screened_matrix = (column_indices.len() < rows.columns.len()).then(|| create_matrix(rows));
        let mut tree = self.run_with_grower(
            rows,
            screened_matrix.as_ref().unwrap_or(&student.data.matrix),
            targets,
            |grower| {
                let tree = if screened_matrix.is_some() {
                    rebuild_tree(grower, &greedy_tree, rows, buffers)
                } else {
                    greedy_tree
                };
                run_colony(grower, self.colony, grower.score_tree(tree)).tree.clone()
            },
        );
        // All rows can support splits that the sample could not.
        if student.sample.is_some()
            && student.mixture.label_fraction > 0.0
            && !student.context.monitor.should_stop(1.0)
        {
            let search = Self { colony: ColonyConfig { deadline: 1.0, ..self.colony }, ..*self };
            tree = search.run_with_grower(all_rows, &create_matrix(all_rows), all_targets, |grower| {
                let objective = &student.objective.with_noise(1.0);
                let grower = &TreeGrower { scanner: NodeScanner { objective, ..grower.scanner }, ..*grower };
                let mut tree = rebuild_tree(grower, &tree, all_rows, buffers);
                grower.grow_tree(&mut tree, false, &|_, _| 1.0, buffers);
                tree
            });
        }
        tree.to_binned_tree(self.max_conditions).0
    }

    /// The columns that the ants consider, in ascending order: those that `greedy_tree` uses, those that are
    /// required, and those with the highest gains at its nodes.
    fn screen_columns(&self, greedy_tree: &Subtree) -> Vec<usize> {
        let columns = &self.student.all_rows.binned.columns;
        let mut gains = vec![0.0; columns.len()];
        for candidate in greedy_tree.iter_nodes().flat_map(|subtree| &subtree.node.candidates) {
            gains[candidate.condition.column] += candidate.penalized_gain + candidate.penalty;
        }
        let is_required =
            |&index: &usize| self.student.constraints.required_features.contains(&columns[index].feature);
        let mut indices: Vec<usize> = (0..columns.len()).collect();
        indices.sort_by(|&a, &b| gains[b].total_cmp(&gains[a]));
        indices.truncate(SCREENED_COLUMN_COUNT);
        indices.extend(greedy_tree.iter_splits().map(|(_, split)| split.condition.column));
        indices.extend((0..columns.len()).filter(is_required));
        indices.sort_unstable();
        indices.dedup();
        indices
    }
}

/// Alternates threshold refinement and pruning, until neither changes the tree.
fn refine_and_prune(routed: &mut RoutedTree, targets: &LeafTargets, labels: &LeafTargets) {
    let refine_once = |routed: &mut RoutedTree, refinement_targets, min_gain, is_first_round: bool| {
        let has_moved_rows = refine_thresholds(routed, refinement_targets, min_gain);
        remove_undersized_leaves(routed, targets);
        let is_pruned = (is_first_round || has_moved_rows) && prune_tree(routed, targets, labels);
        is_pruned || is_first_round && has_moved_rows
    };
    (0..MAX_REFINEMENT_ROUNDS).all(|round| refine_once(routed, targets, None, round == 0));
    // The teacher cannot see inside a bin, so the labels overrule it where their evidence is strong.
    if routed.student.all_rows.teacher_targets.is_some() {
        let min_gain = routed.student.objective.with_noise(1.0).compute_ramp_penalty(MAX_NUMERIC_BINS, 1);
        refine_once(routed, labels, Some(min_gain), false);
    }
}

/// A tree with the conditions of `source`, on all `rows` and on the matrix of `grower`.
fn rebuild_tree(
    grower: &TreeGrower,
    source: &Subtree,
    rows: &BinnedRows,
    buffers: &mut ScanBuffers,
) -> Subtree {
    let mut tree = Subtree::from_root(grower.scanner.scan_root(rows.list_rows(), buffers));
    let mut stack = vec![(&mut tree, source)];
    while let Some((subtree, source)) = stack.pop() {
        let Some(split) = &source.split else { continue };
        subtree.set_split(&grower.scanner, split.condition.clone(), split.penalty, buffers);
        stack.extend(
            subtree.split.iter_mut().flat_map(|new_split| new_split.children.iter_mut().zip(&split.children)),
        );
    }
    tree
}

/// Moves the thresholds, and computes the leaves' predictions from all rows, as far as the time limit allows.
fn refit_on_full_data(
    routed: &mut RoutedTree,
    labels: &LeafTargets,
    scanner: &mut FullDataScanner,
) -> Result<(Vec<Vec<f64>>, Option<FullDataStatistics>)> {
    let student = routed.student;
    let model = build_crisp_model(routed, &compute_final_predictions(routed, labels))?;
    let changes = scan_thresholds(
        student,
        &routed.tree,
        &model,
        |split, row| routed.is_active(split.node, row),
        scanner,
    )?;
    changes.into_iter().for_each(|(index, test)| routed.replace_test(index, test));
    // Two thresholds on one column can meet, which leaves no rows between them.
    remove_undersized_leaves(routed, labels);
    let predictions = compute_final_predictions(routed, labels);
    if student.context.monitor.should_stop(1.0) {
        return Ok((predictions, None));
    }
    let statistics = scanner.scan_statistics(&build_crisp_model(routed, &predictions)?)?;
    let convert_totals = |&node: &usize| {
        let totals = &statistics.nodes[node];
        let target_sums = student.data.class_order.encode(&totals.target_sums);
        // The first class has no sum.
        let target_sums = &target_sums[usize::from(labels.leaf_loss.loss.is_classification())..];
        [&totals.weight].into_iter().chain(target_sums).map(|sum| sum * scanner.rows_per_weight).collect()
    };
    let sums: Vec<Vec<f64>> = routed.tree.map_model_nodes().iter().map(convert_totals).collect();
    Ok((routed.compute_predictions(&sums, &labels.leaf_loss), Some(statistics)))
}
