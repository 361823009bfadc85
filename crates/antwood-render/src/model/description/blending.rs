//! Detecting and describing leaves whose prediction differs from their training rows.
//!
//! Below a fuzzy gate, a leaf's prediction applies at membership 1, but its training statistics also include
//! rows with partial membership, unless the model counts rows by path.

use antwood_core::TargetKind;
use antwood_core::text::format::{PercentRounding, format_percent};

use super::model_view::ModelView;
use super::number_format::format_probability;
use super::outputs::LeafPrediction;

/// A larger discrepancy is reported. It is a difference of probabilities or, in regression, a fraction of the
/// range of the predictions.
const DISCREPANCY_THRESHOLD: f64 = 0.1;

/// A leaf below a fuzzy gate.
pub struct BlendedLeaf {
    prediction: LeafPrediction,
    /// The mean of its training rows, or their class proportions.
    observed: Vec<f64>,
}

impl BlendedLeaf {
    /// The node at `index`, if it is a leaf below a fuzzy gate and its rows are counted in part.
    pub fn from_node(model_view: &ModelView, index: usize) -> Option<Self> {
        let node = model_view.get_node(index);
        let is_fuzzy_leaf =
            model_view.is_predicting_leaf(node) && model_view.get_incoming_branch(index)?.is_path_fuzzy;
        (is_fuzzy_leaf && !model_view.is_read_by_path).then(|| {
            let prediction = model_view.predict_leaf(node, false);
            let observed =
                if node.training.rows < 1.0 { &prediction.output } else { node.training.outcome.as_output() };
            Self { observed: observed.to_vec(), prediction }
        })
    }

    fn compute_discrepancy(&self) -> f64 {
        match self.prediction.class {
            None => (self.prediction.output[0] - self.observed[0]).abs(),
            // The difference is signed, since a lower probability is due to shrinkage and not to blending.
            Some(class) => self.prediction.output[class] - self.observed[class],
        }
    }

    /// Whether the prediction needs a caveat: always in regression, and otherwise if the discrepancy is large.
    pub fn needs_caveat(&self) -> bool {
        self.prediction.class.is_none() || self.compute_discrepancy() > DISCREPANCY_THRESHOLD
    }

    fn format_example(&self, model_view: &ModelView) -> String {
        let LeafPrediction { class, output, label, .. } = &self.prediction;
        let Some(class) = model_view.positive_class.or(*class) else {
            let mean = model_view.precision.format_value(self.observed[0]);
            return format!("one predicts {label} where the mean is {mean}");
        };
        format!(
            "one predicts {} {} where its rows are {}",
            format_probability(output[class], model_view.model.link()),
            model_view.format_class(class),
            format_percent(self.observed[class], PercentRounding::Integer)
        )
    }
}

/// The legend's sentence on blended leaves, if one has a large discrepancy or the view `has_dashed_leaves`.
pub fn format_blending_note(model_view: &ModelView, has_dashed_leaves: bool) -> Option<String> {
    let leaves: Vec<BlendedLeaf> = model_view
        .iter_branches()
        .filter_map(|incoming| BlendedLeaf::from_node(model_view, incoming.child()))
        .collect();
    let worst_leaf =
        leaves.iter().max_by(|a, b| a.compute_discrepancy().total_cmp(&b.compute_discrepancy()))?;
    let max_discrepancy = worst_leaf.compute_discrepancy();
    let iter_values = || leaves.iter().map(|leaf| leaf.prediction.output[0]);
    let is_regression = model_view.model.target().kind() == TargetKind::Regression;
    let range =
        if is_regression { iter_values().reduce(f64::max)? - iter_values().reduce(f64::min)? } else { 1.0 };
    let is_large = max_discrepancy > DISCREPANCY_THRESHOLD * range;
    let example = if is_large || (is_regression && max_discrepancy > 0.0) {
        format!(": {}", worst_leaf.format_example(model_view))
    } else {
        String::new()
    };
    let subject = if has_dashed_leaves { "A dashed leaf" } else { "A leaf" };
    (has_dashed_leaves || is_large).then(|| {
        format!("{subject} predicts for a row wholly in it, but also counts rows partly in it{example}.")
    })
}
