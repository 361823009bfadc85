//! The labels of the training rows at a node, which is given by its index.

use antwood_core::text::format::{PercentRounding, format_percent};
use antwood_core::{Link, Outcome};

use super::model_view::ModelView;
use super::number_format::{format_probability, format_quantity};

/// A node lists this many classes, and sums the remainder if that is more than one class.
const MAX_LISTED_CLASSES: usize = 3;

impl ModelView<'_> {
    fn format_row_count(&self, index: usize) -> String {
        let row_count = self.counts.rows[index];
        format!("{} {}", format_quantity(row_count), if row_count == 1.0 { "row" } else { "rows" })
    }

    /// `80 rows` or, with two classes, events over rows: `12 of 80`, and at the root `12 of 80 rows`.
    pub fn format_counts(&self, index: usize) -> String {
        let Some(&event_count) = self.counts.events.get(index) else { return self.format_row_count(index) };
        let rows =
            if index == 0 { self.format_row_count(0) } else { format_quantity(self.counts.rows[index]) };
        format!("{} of {rows}", format_quantity(event_count))
    }

    /// Such as `weight 1,250`, if the fit had sample weights.
    pub fn format_weight(&self, index: usize) -> Option<String> {
        self.counts.weights.get(index).map(|&weight| format!("weight {}", format_quantity(weight)))
    }

    /// The counts, followed by any weight.
    pub fn format_size(&self, index: usize) -> String {
        self.append_weight(index, self.format_counts(index))
    }

    fn append_weight(&self, index: usize, counts: String) -> String {
        [counts].into_iter().chain(self.format_weight(index)).collect::<Vec<_>>().join(", ")
    }

    /// The counts and any weight, with as much of the rows' target as the counts and a prediction do not show.
    pub fn format_statistics(&self, index: usize) -> String {
        let (node, size) = (self.get_node(index), self.format_size(index));
        match (&node.training.outcome, self.positive_class) {
            _ if node.training.rows == 0.0 => size,
            (Outcome::Mean(mean), _) => format!("{size}, mean {}", self.precision.format_value(*mean)),
            (_, Some(class)) => {
                let prefix =
                    if index == 0 { format!("{} in ", self.format_class(class)) } else { String::new() };
                let weighted_proportion =
                    node.training.weight.map(|_| self.format_positive_proportion(index, class));
                [prefix + &size].into_iter().chain(weighted_proportion).collect::<Vec<_>>().join(": ")
            }
            _ if index > 0 && self.is_predicting_leaf(node) => {
                let class = self.model.target().decide(&self.model.output(&node.contribution));
                let class_row_count =
                    node.training.count_class_rows(class).round().min(self.counts.rows[index]);
                let (name, rows) = (self.format_class(class), format_quantity(self.counts.rows[index]));
                self.append_weight(index, format!("{name} in {} of {rows}", format_quantity(class_row_count)))
            }
            (Outcome::Shares(proportions), None) => {
                format!("{size}: {}", self.format_proportions(proportions))
            }
        }
    }

    /// The weighted proportion of the positive `class`, at the precision of a risk, such as `15.3% yes`.
    pub fn format_positive_proportion(&self, index: usize, class: usize) -> String {
        let proportion = self.get_node(index).training.outcome.as_output()[class];
        format!("{} {}", format_probability(proportion, Link::Shares), self.format_class(class))
    }

    /// The label of `class` with its `proportion`, such as `40% Adelie`.
    pub fn format_class_proportion(&self, class: usize, proportion: f64) -> String {
        format!("{} {}", format_percent(proportion, PercentRounding::Integer), self.format_class(class))
    }

    fn format_proportions(&self, proportions: &[f64]) -> String {
        let classes = rank_present_classes(proportions);
        let (listed, remainder) = split_listed_classes(&classes, proportions);
        let labels = listed
            .iter()
            .map(|&class| self.format_class_proportion(class, proportions[class]))
            .chain(remainder.map(|sum| format!("{} others", format_percent(sum, PercentRounding::Integer))));
        labels.collect::<Vec<_>>().join(", ")
    }
}

/// The classes with a positive proportion, in descending order of it. Ties are in class order.
pub fn rank_present_classes(proportions: &[f64]) -> Vec<usize> {
    let mut classes: Vec<usize> = (0..proportions.len()).filter(|&class| proportions[class] > 0.0).collect();
    classes.sort_by(|&a, &b| proportions[b].total_cmp(&proportions[a]));
    classes
}

/// The leading `classes` that a node lists, and the sum of the `proportions` of any others.
pub fn split_listed_classes<'a>(classes: &'a [usize], proportions: &[f64]) -> (&'a [usize], Option<f64>) {
    if classes.len() <= MAX_LISTED_CLASSES + 1 {
        return (classes, None);
    }
    let (listed, others) = classes.split_at(MAX_LISTED_CLASSES);
    (listed, Some(others.iter().map(|&class| proportions[class]).sum()))
}
