//! A model's target, and the decision rule from probabilities to a class.

use serde::{Deserialize, Serialize};

/// The column that a model predicts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// The column's name.
    pub name: String,
    /// The classes in sorted order; empty for regression.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
    /// `costs[actual][predicted]`; empty if every misclassification costs 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<Vec<f64>>,
    /// The user's costs, if `costs` have been scaled to meet a minimum sensitivity or precision.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stated_costs: Option<Vec<Vec<f64>>>,
    /// The index of the class, out of two, whose risk the user chose to print.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub positive: Option<usize>,
    /// The minimum and the maximum to which a predicted number is clamped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
}

/// The type of a target, which determines the loss and the metrics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    /// A number.
    Regression,
    /// One of two classes.
    Binary,
    /// One of any other number of classes.
    Multiclass,
}

impl TargetKind {
    /// Whether the target has classes.
    pub fn is_classification(self) -> bool {
        matches!(self, Self::Binary | Self::Multiclass)
    }

    /// The kind of a target that has these `classes`. A numeric target has none.
    #[doc(hidden)]
    pub fn from_classes(classes: &[String]) -> Self {
        match classes.len() {
            0 => Self::Regression,
            2 => Self::Binary,
            _ => Self::Multiclass,
        }
    }
}

impl Target {
    /// Its type.
    pub fn kind(&self) -> TargetKind {
        TargetKind::from_classes(&self.classes)
    }

    /// The number of outputs per row: a probability per class, or one number.
    #[doc(hidden)]
    pub fn output_count(&self) -> usize {
        if self.kind().is_classification() { self.classes.len() } else { 1 }
    }

    /// The number that is predicted for `score`, which is limited to any [`Self::range`].
    #[inline(always)]
    pub fn clamp_to_range(&self, score: f64) -> f64 {
        self.range.map_or(score, |[min, max]| score.clamp(min, max))
    }

    /// The target with the user's unscaled costs, which evaluation uses.
    #[must_use]
    pub fn as_stated(&self) -> Self {
        let costs = self.stated_costs.as_ref().unwrap_or(&self.costs).clone();
        Self { costs, stated_costs: None, ..self.clone() }
    }

    /// The cost of predicting the class at index `predicted` for a row of the class at `actual`.
    pub fn cost(&self, actual: usize, predicted: usize) -> f64 {
        self.costs.get(actual).map_or(f64::from(actual != predicted), |costs| costs[predicted])
    }

    /// The expected cost of predicting the class at `predicted`, for a row with these `probabilities`.
    pub fn expected_cost(&self, probabilities: &[f64], predicted: usize) -> f64 {
        probabilities
            .iter()
            .enumerate()
            .map(|(actual, probability)| probability * self.cost(actual, predicted))
            .sum()
    }

    /// The index of the class to predict: the most probable or, with costs, the one with the minimum expected
    /// cost. A tie goes to the lowest index.
    pub fn decide(&self, probabilities: &[f64]) -> usize {
        let compute_risk = |class: usize| {
            if self.costs.is_empty() {
                -probabilities[class]
            } else {
                self.expected_cost(probabilities, class)
            }
        };
        let risks = (0..probabilities.len()).map(|class| (class, compute_risk(class)));
        risks.reduce(|best, next| if next.1 < best.1 { next } else { best }).map_or(0, |best| best.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kind_follows_the_class_count() {
        for (class_count, expected_kind, is_classification, output_count) in [
            (0, TargetKind::Regression, false, 1),
            (1, TargetKind::Multiclass, true, 1),
            (2, TargetKind::Binary, true, 2),
            (3, TargetKind::Multiclass, true, 3),
        ] {
            let classes = (0..class_count).map(|class: u32| class.to_string()).collect();
            let target = Target { classes, ..Target::default() };
            assert_eq!(target.kind(), expected_kind);
            assert_eq!(target.kind().is_classification(), is_classification);
            assert_eq!(target.output_count(), output_count);
        }
    }
}
