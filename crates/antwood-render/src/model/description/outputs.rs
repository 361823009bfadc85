//! The labels of what a node outputs: a leaf's prediction, or an alternating tree's points.

use antwood_core::{Link, Node, TargetKind};

use super::model_view::ModelView;
use super::number_format::{format_distribution, format_probability};
use super::statistics::{rank_present_classes, split_listed_classes};

/// The prediction for a row whose membership in a leaf is 1.
pub struct LeafPrediction {
    /// The predicted class, or `None` in regression.
    pub class: Option<usize>,
    /// The probability of each class, or the predicted value alone.
    pub output: Vec<f64>,
    /// The formatted class or value.
    pub label: String,
    /// The risk or, with more than two classes, the probability of `class`. It is empty in regression.
    pub probability_label: String,
    /// With more than two classes, the others that are possible, each with its probability.
    pub other_labels: Vec<String>,
}

impl LeafPrediction {
    /// All the probabilities on one line, such as `96%; b 3%, c 1%`.
    pub fn format_probabilities(&self) -> String {
        let separator = if self.other_labels.is_empty() { "" } else { "; " };
        format!("{}{separator}{}", self.probability_label, self.other_labels.join(", "))
    }

    /// The whole prediction, such as `no (risk 15.3%)`.
    pub fn format(&self) -> String {
        match self.class {
            Some(_) => format!("{} ({})", self.label, self.format_probabilities()),
            None => self.label.clone(),
        }
    }
}

impl ModelView<'_> {
    /// The prediction of `leaf`. Unless it `lists_all_classes`, the least probable of many are summed.
    pub fn predict_leaf(&self, leaf: &Node, lists_all_classes: bool) -> LeafPrediction {
        let (target, link) = (self.model.target(), self.model.link());
        if target.kind() == TargetKind::Regression {
            // Any range applies after leaves are blended, so the leaf's own value is not clamped.
            let value = leaf.contribution.first().copied().unwrap_or(0.0);
            let (label, probability_label, other_labels) =
                (self.precision.format_value(value), String::new(), Vec::new());
            return LeafPrediction {
                class: None,
                output: vec![value],
                label,
                probability_label,
                other_labels,
            };
        }
        let output = self.model.output(&leaf.contribution);
        let class = target.decide(&output);
        let (probability_label, other_labels) = match self.positive_class {
            Some(positive_class) => (self.format_risk(output[positive_class]), Vec::new()),
            None => {
                let labels = format_distribution(&output, link);
                let mut other_classes = rank_present_classes(&output);
                other_classes.retain(|&other| other != class);
                let (listed, remainder) = if lists_all_classes {
                    (&other_classes[..], None)
                } else {
                    split_listed_classes(&other_classes, &output)
                };
                let other_labels = listed
                    .iter()
                    .map(|&other| format!("{} {}", self.format_class(other), labels[other]))
                    .chain(remainder.map(|sum| format!("others {}", format_probability(sum, link))));
                (labels[class].clone(), other_labels.collect())
            }
        };
        LeafPrediction {
            class: Some(class),
            output,
            label: self.format_class(class),
            probability_label,
            other_labels,
        }
    }

    /// The probability of the positive class, such as `risk 15.3%`.
    pub fn format_risk(&self, probability: f64) -> String {
        format!("risk {}", format_probability(probability, self.model.link()))
    }

    /// The positive class, if the model's points sum to its log odds.
    pub fn get_log_odds_class(&self) -> Option<usize> {
        self.positive_class.filter(|_| self.model.link() != Link::Shares)
    }

    /// The points of `node`, which are 0 if it has none: one for a number or two classes, and otherwise one per
    /// class.
    pub fn compute_points(&self, node: &Node) -> Vec<f64> {
        let mut scores = node.contribution.clone();
        scores.resize(self.model.scores(), 0.0);
        match (self.get_log_odds_class(), &scores[..]) {
            (Some(0), &[log_odds]) => vec![-log_odds],
            (Some(class), [_, _]) => vec![scores[class] - scores[1 - class]],
            _ => scores,
        }
    }

    /// The points of `node`, with class names if it has one per class.
    pub fn format_contribution(&self, node: &Node) -> String {
        let points = self.compute_points(node);
        if let [value] = points[..] {
            return self.precision.format_points(value);
        }
        let format_class_points =
            |(class, &value)| format!("{} {}", self.format_class(class), self.precision.format_points(value));
        points.iter().enumerate().map(format_class_points).collect::<Vec<_>>().join(", ")
    }

    /// `value` with trailing zeros, so that all the model's points align in a column.
    pub fn format_padded_points(&self, value: f64) -> String {
        let max_decimal_count = *self.max_decimal_count.get_or_init(|| {
            let points = self.model.nodes().iter().flat_map(|node| self.compute_points(node));
            points.map(|value| count_decimals(&self.precision.format_points(value))).max().unwrap_or(0)
        });
        let text = self.precision.format_points(value);
        let zero_count = max_decimal_count.saturating_sub(count_decimals(&text));
        if zero_count == 0 || text.contains('e') {
            return text;
        }
        format!("{text}{}{}", if text.contains('.') { "" } else { "." }, "0".repeat(zero_count))
    }
}

/// The number of digits after the decimal point of `number`, or 0 if it has an exponent.
fn count_decimals(number: &str) -> usize {
    number.split_once('.').filter(|_| !number.contains('e')).map_or(0, |(_, digits)| digits.len())
}
