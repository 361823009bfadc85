//! Splits and their branches, whose gates read one column or several.

use serde::{Deserialize, Serialize};

use super::gate::{Gate, Test};

/// Value combinations of some columns. A row passes if it has any one of them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Combinations {
    /// The columns' names.
    pub columns: Vec<String>,
    /// Each combination, as one crisp test per column. Only [`Test::Missing`] passes a missing value.
    pub any_of: Vec<Vec<Test>>,
}

impl Combinations {
    /// Each combination, as a conjunction of gates.
    pub fn gates(&self) -> impl Iterator<Item = Vec<Gate>> {
        let build_gate = |(column, test): (&String, &Test)| Gate {
            column: column.clone(),
            test: test.clone(),
            takes_missing: *test == Test::Missing,
        };
        self.any_of.iter().map(move |tests| self.columns.iter().zip(tests).map(build_gate).collect())
    }
}

/// The gate of a branch, whose value is the fraction of a row that takes the branch.
#[derive(Clone, Debug, PartialEq)]
pub enum BranchGate {
    /// A test on one column.
    Single(Gate),
    /// The rows that have one of these combinations.
    AnyOf(Combinations),
    /// The rows that take no other branch of the split, including those with values unseen in training.
    Otherwise,
}

impl BranchGate {
    /// The gate, if it is a test on one column.
    pub fn single(&self) -> Option<&Gate> {
        match self {
            Self::Single(gate) => Some(gate),
            Self::AnyOf(_) | Self::Otherwise => None,
        }
    }

    /// Its disjunctive normal form: a row passes if it passes all gates of any entry. Empty for "otherwise".
    pub fn ways(&self) -> Vec<Vec<Gate>> {
        match self {
            Self::Single(gate) => vec![vec![gate.clone()]],
            Self::AnyOf(combinations) => combinations.gates().collect(),
            Self::Otherwise => Vec::new(),
        }
    }

    /// The columns that it tests.
    pub fn columns(&self) -> &[String] {
        match self {
            Self::Single(gate) => std::slice::from_ref(&gate.column),
            Self::AnyOf(combinations) => &combinations.columns,
            Self::Otherwise => &[],
        }
    }

    /// Whether its value can be strictly between 0 and 1.
    pub fn is_fuzzy(&self) -> bool {
        self.single().is_some_and(|gate| gate.test.is_fuzzy())
    }
}

impl From<Gate> for BranchGate {
    fn from(gate: Gate) -> Self {
        Self::Single(gate)
    }
}

/// An edge from a split to a child node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Branch {
    /// The fraction of a row that takes it.
    pub gate: BranchGate,
    /// The index of the child node, which is greater than its parent's.
    pub child: usize,
}

/// A set of branches that all test the same columns, except that the last may be "otherwise".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Split {
    /// Two or more branches.
    pub branches: Vec<Branch>,
}

impl Split {
    /// The columns that it tests. Each counts as one condition.
    pub fn columns(&self) -> &[String] {
        self.branches.first().map_or(&[], |branch| branch.gate.columns())
    }

    /// Its two branches, if the second's gate value is exactly one minus the first's for every row.
    pub fn complements(&self) -> Option<[&Branch; 2]> {
        let [first, second] = &self.branches[..] else { return None };
        [[first, second], [second, first]].into_iter().find(|[primary, complement]| {
            primary
                .gate
                .single()
                .zip(complement.gate.single())
                .is_some_and(|(primary, complement)| complement.is_exact_complement(primary))
        })
    }

    /// The number of its parameters, excluding those that a branch repeats from a sibling.
    pub(crate) fn parameter_count(&self) -> usize {
        if let [first, second] = &self.branches[..]
            && let (Some(gate), Some(_)) = (first.gate.single(), second.gate.single())
        {
            return gate.test.parameter_count();
        }
        let count_branch_parameters = |(index, branch): (usize, &Branch)| match &branch.gate {
            BranchGate::Single(gate) => match gate.test {
                Test::NotIn(_) => 1,
                Test::Above(_) | Test::Between(..) if index > 0 => gate.test.parameter_count() - 1,
                _ => gate.test.parameter_count(),
            },
            BranchGate::AnyOf(combinations) => {
                combinations.any_of.iter().flatten().map(Test::parameter_count).sum()
            }
            BranchGate::Otherwise => 0,
        };
        self.branches.iter().enumerate().map(count_branch_parameters).sum()
    }
}
