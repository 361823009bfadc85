//! Impurity-based feature importances.

use crate::Model;

/// For each of the model's columns, its fraction of the total decrease in Gini impurity or squared error
/// on the training rows. A split on several columns credits them equally.
pub fn importances(model: &Model) -> Vec<f64> {
    let nodes = model.nodes();
    let get_outputs = |node_index: usize| nodes[node_index].training.outcome.as_output();
    // Outputs are divided by this, so that their squared differences cannot overflow.
    let scale =
        (0..nodes.len()).flat_map(get_outputs).fold(f64::MIN_POSITIVE, |max, value| max.max(value.abs()));
    let get_weight = |index: usize| nodes[index].training.get_total_weight();
    let root_weight = get_weight(0).max(f64::MIN_POSITIVE);
    let mut importances = vec![0.0; model.columns().len()];
    for (parent, node) in nodes.iter().enumerate() {
        let compute_sum_of_squares = |child: usize| {
            let outputs = get_outputs(child).iter().zip(get_outputs(parent));
            let differences =
                outputs.map(|(child_output, parent_output)| child_output / scale - parent_output / scale);
            get_weight(child) / root_weight
                * differences.map(|difference| difference * difference).sum::<f64>()
        };
        for split in &node.splits {
            let impurity_decrease: f64 =
                split.branches.iter().map(|branch| compute_sum_of_squares(branch.child)).sum();
            for (importance, column) in importances.iter_mut().zip(model.columns()) {
                if split.columns().contains(&column.name) {
                    *importance += impurity_decrease / split.columns().len() as f64;
                }
            }
        }
    }
    let total = importances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    importances.into_iter().map(|importance| importance / total).collect()
}
