//! Attributing a row's score to the splits on its path (Saabas path attribution).
//!
//! If a model has contributions on its branches, those are the attributions. A node without a contribution
//! has an expected value: the mean of its children, weighted by their training weight. Its split is credited
//! with the change from that value. Each expected value is added once and subtracted once, so the
//! attributions sum to the score for any gates.

use std::collections::HashMap;
use std::ops::Range;

use crate::{Branch, Link, Model, Predictions, Result, Split, Table, TargetKind};

/// Attributions of longer paths are not cached, since a chain would need memory quadratic in its length.
const MAX_CACHED_PATH_LENGTH: usize = 200;
/// Gate values that differ by less are a tie, since the midpoint of a ramp has rounding error.
const TIE_TOLERANCE: f64 = 1e-9;

/// The nodes that a row reaches, parents first, each with its path weight.
type WeightedPath = Vec<(usize, f64)>;

/// The contribution of one split to a row's score.
#[derive(Clone, Copy, Debug)]
pub struct SplitContribution<'a> {
    /// The index of the split's columns among the [`Attributor`]'s column groups.
    pub group_index: usize,
    /// The split.
    pub split: &'a Split,
    /// The branch with the highest gate value, unless the row takes none.
    pub branch: Option<&'a Branch>,
    /// The path weight of `branch`, relative to that of the split's node.
    pub path_weight: f64,
    /// The amount that the split adds to the score.
    pub contribution: f64,
    /// The path weight of the split's node.
    node_weight: f64,
}

/// The total contribution of all splits on one group of columns.
#[derive(Clone, Copy, Debug)]
pub struct FeatureContribution<'a> {
    /// The sum of their contributions.
    pub contribution: f64,
    /// The split with the largest contribution in the direction of that sum.
    pub dominant_split: SplitContribution<'a>,
}

/// One row's score and its decomposition.
#[derive(Clone, Debug, Default)]
pub struct RowAttribution<'a> {
    /// The predicted class, which a higher score favours.
    pub class: usize,
    /// The most probable other class, if the score is the log odds against it.
    pub runner_up_class: Option<usize>,
    /// The score before any split.
    pub base_value: f64,
    /// The score, summed from the model's own contributions and clamped to the target's range.
    pub score: f64,
    /// The amount that clamping added to the score.
    pub clamp: f64,
    /// In the order of the tree.
    pub splits: Vec<SplitContribution<'a>>,
    /// By descending contribution or, for regression, by descending magnitude.
    pub features: Vec<FeatureContribution<'a>>,
}

/// Computes the [`RowAttribution`]s of one model.
pub struct Attributor<'a> {
    model: &'a Model,
    column_groups: Vec<Vec<usize>>,
    node_metadata: Vec<NodeMetadata<'a>>,
}

#[derive(Clone, Default)]
struct NodeMetadata<'a> {
    /// `None` at the root.
    incoming_edge: Option<IncomingEdge<'a>>,
    /// The column group of each of the node's splits.
    group_indices: Vec<usize>,
    /// The weighted mean of its children's scores. Empty unless it has one split and no contribution.
    expected_scores: Vec<f64>,
}

#[derive(Clone, Copy)]
struct IncomingEdge<'a> {
    parent: usize,
    /// The index among the parent's splits.
    split_index: usize,
    branch: &'a Branch,
}

impl<'a> Attributor<'a> {
    /// Precomputes the column groups and expected values of `model`.
    pub fn new(model: &'a Model) -> Self {
        let nodes = model.nodes();
        let (mut column_groups, mut group_indices) = (Vec::new(), HashMap::new());
        let mut node_metadata = vec![NodeMetadata::default(); nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            for (split_index, split) in node.splits.iter().enumerate() {
                let columns: Vec<usize> =
                    split.columns().iter().map(|name| model.get_column_index(name)).collect();
                let mut key = columns.clone();
                key.sort_unstable();
                node_metadata[index].group_indices.push(*group_indices.entry(key).or_insert_with(|| {
                    column_groups.push(columns);
                    column_groups.len() - 1
                }));
                for branch in &split.branches {
                    node_metadata[branch.child].incoming_edge =
                        Some(IncomingEdge { parent: index, split_index, branch });
                }
            }
            if let ([split], []) = (&node.splits[..], &node.contribution[..]) {
                let get_weight =
                    |branch: &Branch| nodes[branch.child].training.get_total_weight() + f64::MIN_POSITIVE;
                let total_weight: f64 = split.branches.iter().map(get_weight).sum();
                let mut expected_scores = vec![0.0; model.scores()];
                for branch in &split.branches {
                    for values in
                        [&nodes[branch.child].contribution, &node_metadata[branch.child].expected_scores]
                    {
                        for (sum, value) in expected_scores.iter_mut().zip(values) {
                            *sum += get_weight(branch) / total_weight * value;
                        }
                    }
                }
                node_metadata[index].expected_scores = expected_scores;
            }
        }
        Self { model, column_groups, node_metadata }
    }

    /// The distinct sets of columns that splits test, as indices into the model's columns.
    pub fn column_groups(&self) -> &[Vec<usize>] {
        &self.column_groups
    }

    /// Calls `visit(row, attribution)` for each row of `table` in order. `predictions` must be for `table`.
    pub fn attribute_rows(
        &self,
        table: &Table,
        predictions: &Predictions,
        mut visit: impl FnMut(usize, &RowAttribution<'a>),
    ) -> Result<()> {
        let node_count = self.node_metadata.len();
        let (mut attribution, mut split_offsets) = (RowAttribution::default(), vec![0; node_count]);
        let mut feature_indices = vec![0; self.column_groups.len()];
        if let Some(terminal_nodes) = self.model.compute_terminal_nodes(table)? {
            // Rows with the same terminal node have the same attribution.
            let mut cache: Vec<Option<RowAttribution>> = vec![None; node_count];
            for (row, node) in terminal_nodes.into_iter().map(|node| node as usize).enumerate() {
                if cache[node].is_none() {
                    let path = self.build_crisp_path(node);
                    self.attribute_splits(
                        predictions.output(row),
                        &path,
                        &mut split_offsets,
                        &mut attribution,
                    );
                    self.rank_features(&mut attribution, &mut feature_indices);
                    cache[node] = (path.len() <= MAX_CACHED_PATH_LENGTH).then(|| attribution.clone());
                }
                visit(row, cache[node].as_ref().unwrap_or(&attribution));
            }
            return Ok(());
        }
        // `paths` has an entry for each row of the current `block`.
        let (mut block, mut paths) = (0..0, Vec::<WeightedPath>::new());
        let mut flush_block = |block: Range<usize>, paths: &mut [WeightedPath]| {
            for (row, path) in block.zip(paths) {
                self.attribute_splits(predictions.output(row), path, &mut split_offsets, &mut attribution);
                self.rank_features(&mut attribution, &mut feature_indices);
                visit(row, &attribution);
                path.clear();
            }
        };
        self.model.route(table, |node, rows, path_weights| {
            if node == 0 {
                flush_block(std::mem::replace(&mut block, rows), &mut paths);
                paths.resize_with(path_weights.len(), Vec::new);
            }
            let reached = paths.iter_mut().zip(path_weights).filter(|&(_, &path_weight)| path_weight > 0.0);
            reached.for_each(|(path, &path_weight)| path.push((node, path_weight)));
        })?;
        flush_block(block, &mut paths);
        Ok(())
    }

    /// The path from the root to `terminal_node`, with every weight 1.
    fn build_crisp_path(&self, terminal_node: usize) -> WeightedPath {
        let get_parent = |&node: &usize| Some(self.node_metadata[node].incoming_edge?.parent);
        let mut path: WeightedPath =
            std::iter::successors(Some(terminal_node), get_parent).map(|node| (node, 1.0)).collect();
        path.reverse();
        path
    }

    /// Fills all of `attribution` except `features`. `split_offsets` is scratch space for the index in
    /// `attribution.splits` of each node's first split.
    fn attribute_splits(
        &self,
        output: &[f64],
        path: &[(usize, f64)],
        split_offsets: &mut [usize],
        attribution: &mut RowAttribution<'a>,
    ) {
        let (link, class) = (self.model.link(), self.model.target().decide(output));
        let other_classes = (0..output.len()).rev().filter(|&other| other != class && link != Link::Shares);
        let runner_up_class = other_classes.max_by(|&a, &b| output[a].total_cmp(&output[b]));
        let project_scores = |scores: &[f64]| match (scores, runner_up_class) {
            ([], _) => 0.0,
            (&[log_odds], Some(0)) => log_odds,
            (&[log_odds], Some(_)) => -log_odds,
            (_, Some(runner_up_class)) => scores[class] - scores[runner_up_class],
            (_, None) => scores[class],
        };
        (attribution.class, attribution.runner_up_class, attribution.score) = (class, runner_up_class, 0.0);
        attribution.splits.clear();
        for &(index, node_weight) in path {
            let (node, metadata) = (&self.model.nodes()[index], &self.node_metadata[index]);
            let node_value = project_scores(&node.contribution);
            let expected_value = project_scores(&metadata.expected_scores);
            attribution.score += node_weight * node_value;
            if let Some(IncomingEdge { parent, split_index, branch }) = metadata.incoming_edge {
                let parent_split = &mut attribution.splits[split_offsets[parent] + split_index];
                parent_split.contribution += node_weight * (node_value + expected_value);
                let gate_value = node_weight / parent_split.node_weight;
                if parent_split.branch.is_none() || gate_value > parent_split.path_weight + TIE_TOLERANCE {
                    (parent_split.branch, parent_split.path_weight) = (Some(branch), gate_value);
                }
            } else {
                attribution.base_value = node_value + expected_value;
            }
            split_offsets[index] = attribution.splits.len();
            let create_contribution = |(&group, split): (&usize, _)| SplitContribution {
                group_index: group,
                split,
                branch: None,
                path_weight: 0.0,
                contribution: -node_weight * expected_value,
                node_weight,
            };
            attribution
                .splits
                .extend(metadata.group_indices.iter().zip(&node.splits).map(create_contribution));
        }
        let clamped_score = self.model.target().clamp_to_range(attribution.score);
        (attribution.score, attribution.clamp) = (clamped_score, clamped_score - attribution.score);
        attribution.splits.retain(|split| split.branch.is_some() || split.contribution != 0.0);
    }

    /// Sums `splits` by column group into `features`, and sorts those. `feature_indices` is scratch space for
    /// the index in `features` of each group, and may hold stale indices from an earlier row.
    fn rank_features(
        &self,
        RowAttribution { splits, features, .. }: &mut RowAttribution<'a>,
        feature_indices: &mut [usize],
    ) {
        features.clear();
        for split in splits.iter() {
            let cached_feature = features.get_mut(feature_indices[split.group_index]);
            match cached_feature.filter(|feature| feature.dominant_split.group_index == split.group_index) {
                Some(feature) => feature.contribution += split.contribution,
                None => {
                    feature_indices[split.group_index] = features.len();
                    features.push(FeatureContribution {
                        contribution: split.contribution,
                        dominant_split: *split,
                    });
                }
            }
        }
        for split in splits.iter() {
            let feature = &mut features[feature_indices[split.group_index]];
            if (split.contribution - feature.dominant_split.contribution) * feature.contribution.signum()
                > 0.0
            {
                feature.dominant_split = *split;
            }
        }
        let is_regression = self.model.target().kind() == TargetKind::Regression;
        let get_sort_key = |feature: &FeatureContribution| {
            if is_regression { feature.contribution.abs() } else { feature.contribution }
        };
        features.sort_by(|a, b| get_sort_key(b).total_cmp(&get_sort_key(a)));
    }
}
