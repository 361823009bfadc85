//! Where a model routes the values that its conditions do not list: missing values and new categories.

use antwood_core::{Branch, BranchGate, Model, Split, Test};

pub struct DefaultRouting<'a> {
    model: &'a Model,
    /// The row count of each node, as it is displayed.
    row_counts: Vec<f64>,
    /// Whether some split has no branch for a missing value, as in Weka's alternating trees.
    has_unrouted_missing: bool,
    /// Whether some split has no branch for a new category.
    has_unrouted_categories: bool,
}

impl<'a> DefaultRouting<'a> {
    pub fn new(model: &'a Model, row_counts: Vec<f64>) -> Self {
        let iter_explicit_splits = || iter_splits(model).filter(|split| !has_otherwise(split));
        let is_route_for_missing =
            |branch: &Branch| branch.gate.single().is_some_and(|gate| gate.takes_missing);
        let is_route_for_new_category = |branch: &Branch| {
            branch.gate.single().is_some_and(|gate| !matches!(gate.test, Test::In(_) | Test::Missing))
        };
        Self {
            model,
            row_counts,
            has_unrouted_missing: iter_explicit_splits()
                .any(|split| !split.branches.iter().any(is_route_for_missing)),
            has_unrouted_categories: iter_explicit_splits()
                .any(|split| !split.branches.iter().any(is_route_for_new_category)),
        }
    }

    /// Whether the legend names `branch` as the default of `split`, so that its condition need not.
    pub fn is_default_branch(&self, split: &Split, branch: &Branch) -> bool {
        self.find_default_branch(split).is_some_and(|(default, _)| default.child == branch.child)
    }

    fn has_unrouted_values(&self) -> bool {
        self.has_unrouted_missing || self.has_unrouted_categories
    }

    /// The first branch of `split` with the most training rows, and whether another has as many.
    fn find_default_branch<'s>(&self, split: &'s Split) -> Option<(&'s Branch, bool)> {
        if self.has_unrouted_values() || has_otherwise(split) {
            return None;
        }
        let get_row_count = |branch: &Branch| self.row_counts[branch.child];
        let max_row_count = split.branches.iter().map(get_row_count).fold(0.0, f64::max);
        let mut largest = split.branches.iter().filter(|branch| get_row_count(branch) == max_row_count);
        let (first, is_tie) = (largest.next()?, largest.next().is_some());
        // In a binary split, explicit conditions resolve a tie, unless "not in" would hide a category's name.
        let needs_tie_rule = split.branches.len() > 2
            || first.gate.single().is_some_and(|gate| matches!(gate.test, Test::NotIn(_)));
        (!is_tie || needs_tie_rule).then_some((first, is_tie))
    }

    /// The legend's sentence on values that take no branch of some split, if there are any.
    pub fn format_unrouted_note(&self) -> Option<String> {
        let value =
            if self.has_unrouted_categories { "a missing value or new category" } else { "a missing value" };
        self.has_unrouted_values().then(|| {
            format!(
                "Unless a branch says otherwise, a row with {value} takes no branch of that split \
                 and gets no points from it."
            )
        })
    }

    /// All the legend's sentences on default routing.
    pub fn format_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if iter_splits(self.model).any(has_otherwise) {
            notes.push(
                "A row that fits no other branch, new values and combinations included, takes \"otherwise\"."
                    .to_owned(),
            );
        }
        if let Some(note) = self.format_unrouted_note() {
            notes.push(note);
        } else if !iter_splits(self.model).all(has_otherwise) {
            let has_multiway_split = iter_splits(self.model).any(|split| split.branches.len() > 2);
            let has_tie = iter_splits(self.model)
                .filter_map(|split| self.find_default_branch(split))
                .any(|(_, is_tie)| is_tie);
            notes.push(format!(
                "Unless a branch says otherwise, a missing value or new category takes the one with {} rows{}.",
                if has_multiway_split { "most" } else { "more" },
                if has_tie { " (the first, on a tie)" } else { "" }
            ));
        }
        notes
    }
}

fn iter_splits(model: &Model) -> impl Iterator<Item = &Split> {
    model.nodes().iter().flat_map(|node| &node.splits)
}

fn has_otherwise(split: &Split) -> bool {
    split.branches.last().is_some_and(|last| last.gate == BranchGate::Otherwise)
}
