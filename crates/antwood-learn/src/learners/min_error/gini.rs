//! The splits that a greedy learner would choose, by Gini impurity.

use super::node_data::{NodeData, SplitPoint};

/// The split of lowest Gini impurity in each node ordering, best first.
pub fn rank_splits_by_gini(data: &NodeData) -> Vec<SplitPoint> {
    let scale = 1.0 / data.totals.max_reward.max(1) as f32;
    let classes_and_weights: Vec<(usize, f32)> = data
        .rewards
        .iter()
        .map(|reward| (reward.class as usize, reward.amount.max(0) as f32 * scale))
        .collect();
    let mut class_totals = vec![0.0; data.totals.class_count()];
    classes_and_weights.iter().for_each(|&(class, weight)| class_totals[class] += weight);
    let total_weight: f32 = class_totals.iter().sum();
    let total_squares: f32 = class_totals.iter().map(|total| total * total).sum();
    // Added to each side's weight, so that rounding error cannot make a tiny side look pure.
    let smoothing = 0.1 / classes_and_weights.len() as f32 + 1e-4;
    let mut prefix_sums = class_totals.clone();
    let find_best_split = |node_ordering| {
        prefix_sums.fill(0.0);
        // Over the classes, the sums of prefix, of prefix², and of prefix × total.
        let (mut prefix_weight, mut prefix_squares, mut cross_products) = (0.0, 0.0, 0.0);
        let mut best = (0.0, SplitPoint { node_ordering, length: data.get_entries(node_ordering).len() });
        for (reward_index, length) in data.iter_prefixes(node_ordering) {
            let (class, weight) = classes_and_weights[reward_index];
            prefix_squares += weight * (2.0 * prefix_sums[class] + weight);
            cross_products += weight * class_totals[class];
            prefix_sums[class] += weight;
            prefix_weight += weight;
            let (left_weight, right_weight) =
                (prefix_weight + smoothing, total_weight - prefix_weight + smoothing);
            let suffix_squares = total_squares - 2.0 * cross_products + prefix_squares;
            let purity =
                (prefix_squares * right_weight + suffix_squares * left_weight) / (left_weight * right_weight);
            if purity > best.0
                && let Some(length) = length
            {
                best = (purity, SplitPoint { node_ordering, length });
            }
        }
        best
    };
    let mut scored_splits: Vec<(f32, SplitPoint)> = (0..data.ordering_count()).map(find_best_split).collect();
    scored_splits.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored_splits.into_iter().map(|(_, point)| point).collect()
}
