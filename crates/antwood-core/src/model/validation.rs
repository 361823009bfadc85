//! The invariants of a model.

use std::collections::HashSet;
use std::hash::Hash;

use super::{HeldOutSkill, Provenance};
use crate::schema::{ColumnKind, ColumnSpec};
use crate::text::format::quote_text;
use crate::tree::{
    BranchGate, Combinations, Gate, Link, Node, Outcome, Split, Summary, TargetKind, Test, Tree,
};
use crate::{Error, Result};

/// The maximum number of branches on one path, excluding the "otherwise" branch of a node's only split. It
/// bounds a model's nesting. A chain of such branches is unbounded, so code must not recurse along one.
pub const MAX_DEPTH: usize = 500;

fn ensure(condition: bool, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::data(message)) }
}

fn are_distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

fn are_proportions(values: &[f64]) -> bool {
    values.iter().all(|value| (0.0..=1.0).contains(value))
}

pub(super) fn validate_tree(tree: &Tree) -> Result<()> {
    validate_target(tree)?;
    ensure(are_distinct(tree.columns.iter().map(|column| &column.name)), "a column is listed twice")?;
    for column in &tree.columns {
        validate_column(column)
            .map_err(|error| error.at(format_args!("column {}", quote_text(&column.name))))?;
    }

    ensure(!tree.nodes.is_empty(), "there are no nodes")?;
    let mut has_parent = vec![false; tree.nodes.len()];
    for (index, node) in tree.nodes.iter().enumerate() {
        ensure(index == 0 || has_parent[index], "no branch leads to it")
            .and_then(|()| validate_node(tree, node))
            .and_then(|()| mark_children(index, node, &mut has_parent))
            .map_err(|error| error.at(format_args!("node {index}")))?;
    }
    let nesting_depth = tree.compute_max_path_length(|node, _, branch| {
        usize::from(branch.gate != BranchGate::Otherwise || node.splits.len() > 1)
    });
    ensure(nesting_depth <= MAX_DEPTH, &format!("a path has more than {MAX_DEPTH} conditions"))?;
    let compute_max_magnitude =
        |node: &Node| node.contribution.iter().fold(0.0_f64, |max, value| max.max(value.abs()));
    let score_bound: f64 = tree.nodes.iter().map(compute_max_magnitude).sum();
    ensure(score_bound.is_finite(), "the contributions are too large to add")
}

pub(super) fn validate_provenance(provenance: &Provenance) -> Result<()> {
    let is_valid = |HeldOutSkill { model, teacher }| {
        [model, teacher].iter().all(|skill| (f64::MIN..=1.0).contains(skill))
    };
    ensure(provenance.held_out_skill.is_none_or(is_valid), "a held-out skill is not a number of 1 or less")
}

fn validate_column(column: &ColumnSpec) -> Result<()> {
    if let ColumnKind::Category { levels, .. } = &column.kind {
        ensure(are_distinct(levels), "a category is listed twice")?;
    }
    ensure(!column.is_binary || column.kind == ColumnKind::Number, "`is_binary` needs a column of numbers")
}

fn validate_target(Tree { target, link, .. }: &Tree) -> Result<()> {
    let is_link_valid = match link {
        Link::Identity => target.kind() == TargetKind::Regression,
        Link::Logistic => target.kind() == TargetKind::Binary,
        Link::Softmax | Link::Shares => target.kind().is_classification(),
    };
    ensure(is_link_valid, "the link does not suit the number of classes")?;
    ensure(are_distinct(&target.classes), "a class is listed twice")?;
    let is_positive_valid = |class: usize| target.kind() == TargetKind::Binary && class < 2;
    ensure(
        target.positive.is_none_or(is_positive_valid),
        "`positive` is not the index of one of two classes",
    )?;
    if let Some([min, max]) = target.range {
        ensure(target.kind() == TargetKind::Regression, "`range` needs a numeric target")?;
        ensure(min.is_finite() && max.is_finite() && min <= max, "`range` is not a minimum and a maximum")?;
    }
    let class_count = target.classes.len();
    let is_row_valid =
        |row: &Vec<f64>| row.len() == class_count && row.iter().all(|cost| (0.0..=1e300).contains(cost));
    let are_costs_valid = std::iter::chain([&target.costs], &target.stated_costs)
        .all(|costs| costs.is_empty() || costs.len() == class_count && costs.iter().all(is_row_valid));
    ensure(are_costs_valid, "the costs are not a number, 0 or more, for each pair of classes")
}

/// Sets `has_parent` for each child of `node`, which must follow `parent_index` and have no other parent.
fn mark_children(parent_index: usize, node: &Node, has_parent: &mut [bool]) -> Result<()> {
    node.branches().try_for_each(|branch| {
        let child = branch.child;
        ensure(parent_index < child && child < has_parent.len(), "a branch does not lead to a later node")?;
        ensure(!std::mem::replace(&mut has_parent[child], true), "two branches lead to one node")
    })
}

fn validate_node(tree: &Tree, node: &Node) -> Result<()> {
    let values = &node.contribution;
    ensure(values.is_empty() || values.len() == tree.score_count(), "its contribution has the wrong length")?;
    ensure(values.iter().all(|value| value.is_finite()), "its contribution is not finite")?;
    if tree.link == Link::Shares {
        ensure(are_proportions(values), "a class proportion is not from 0 to 1")?;
        let has_positive_value = values.iter().any(|&value| value > 0.0);
        ensure(!node.splits.is_empty() || has_positive_value, "it has no class proportion above 0")?;
    }
    validate_summary(tree, &node.training)?;
    node.splits.iter().try_for_each(|split| validate_split(tree, split))
}

fn validate_summary(tree: &Tree, Summary { rows, weight, class_rows, outcome }: &Summary) -> Result<()> {
    let is_outcome_valid = match outcome {
        Outcome::Mean(mean) => tree.link == Link::Identity && mean.is_finite(),
        Outcome::Shares(proportions) => {
            tree.link != Link::Identity
                && proportions.len() == tree.target.classes.len()
                && are_proportions(proportions)
        }
    };
    let is_count = |count: &f64| (0.0..=f64::MAX).contains(count);
    ensure(is_outcome_valid && is_count(rows), "its training summary does not suit the target")?;
    ensure(weight.iter().all(is_count), "its `weight` is not a number, 0 or more")?;
    let has_count_per_class =
        class_rows.len() == tree.target.classes.len() && class_rows.iter().all(is_count);
    ensure(class_rows.is_empty() || has_count_per_class, "its `class_rows` are not a count for each class")
}

fn validate_split(tree: &Tree, split: &Split) -> Result<()> {
    let [_, .., last_branch] = &split.branches[..] else {
        return Err(Error::data("a split has fewer than two branches"));
    };
    let has_otherwise = last_branch.gate == BranchGate::Otherwise;
    let mut conjunctions = Vec::new();
    for (index, branch) in split.branches.iter().enumerate() {
        match &branch.gate {
            BranchGate::Single(gate) => validate_gate(tree, gate)?,
            BranchGate::AnyOf(combinations) => validate_combinations(tree, combinations, &mut conjunctions)?,
            BranchGate::Otherwise => {
                ensure(
                    index + 1 == split.branches.len(),
                    "\"otherwise\" is not the last branch of its split",
                )?;
                continue;
            }
        }
        ensure(branch.gate.columns() == split.columns(), "a split mixes columns")?;
        ensure(!has_otherwise || !branch.gate.is_fuzzy(), "a split with \"otherwise\" has a fuzzy test")?;
    }
    let into_keys = |gates: Vec<Gate>| gates.into_iter().map(Gate::into_key).collect::<Vec<_>>();
    ensure(are_distinct(conjunctions.into_iter().map(into_keys)), "a split lists a combination twice")
}

/// Also appends the gates of each combination to `conjunctions`.
fn validate_combinations(
    tree: &Tree,
    combinations: &Combinations,
    conjunctions: &mut Vec<Vec<Gate>>,
) -> Result<()> {
    let Combinations { columns, any_of } = combinations;
    ensure(!columns.is_empty() && !any_of.is_empty(), "a gate lists no combination")?;
    ensure(are_distinct(columns), "a gate lists a column twice")?;
    let has_test_per_column = any_of.iter().all(|tests| tests.len() == columns.len());
    ensure(has_test_per_column, "a combination does not have one test per column")?;
    ensure(!any_of.iter().flatten().any(Test::is_fuzzy), "a combination has a fuzzy test")?;
    for gates in combinations.gates() {
        gates.iter().try_for_each(|gate| validate_gate(tree, gate))?;
        conjunctions.push(gates);
    }
    Ok(())
}

fn validate_gate(tree: &Tree, gate: &Gate) -> Result<()> {
    let quote_name = || quote_text(&gate.column);
    let Some(column) = tree.find_column(&gate.column) else {
        return Err(Error::data(format!("column {} is not among the model's", quote_name())));
    };
    let known_levels = match &column.kind {
        ColumnKind::Category { levels, .. } => Some(levels),
        ColumnKind::Number | ColumnKind::Date | ColumnKind::Time => None,
    };
    let is_numeric = known_levels.is_none();
    let is_valid = match &gate.test {
        Test::AtMost(threshold) | Test::Above(threshold) => is_numeric && threshold.is_finite(),
        Test::Between(low, high) | Test::Outside(low, high) => {
            is_numeric && low.is_finite() && high.is_finite() && low < high
        }
        Test::Is(term) | Test::IsNot(term) => is_numeric && term.is_sound(),
        Test::In(levels) | Test::NotIn(levels) => known_levels.is_some_and(|known_levels| {
            !levels.is_empty() && levels.iter().all(|level| known_levels.contains(level))
        }),
        Test::Missing => gate.takes_missing,
        Test::Present => !gate.takes_missing,
    };
    if is_valid {
        Ok(())
    } else {
        Err(Error::data(format!("its test is not a valid one for column {}", quote_name())))
    }
}
