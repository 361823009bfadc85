//! The contents of a decision file, with names resolved to indices and formulas not yet evaluated.
//!
//! Every `offset` is a byte offset in the file, which locates errors.

use std::ops::Range;
use std::path::PathBuf;

use antwood_core::diagnostics::Warnings;
use antwood_core::text::file::TextFile;
use serde::Serialize;

use crate::Rule;
use crate::distribution::Distribution;
use crate::formula::Formula;

/// The optimisation direction of a criterion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Higher is better.
    Max,
    /// Lower is better.
    Min,
}

impl Goal {
    /// Converts `amount` to a score, for which higher is always better. The conversion is its own inverse.
    pub(crate) fn apply_sign(self, amount: f64) -> f64 {
        // Neither arm can return a negative zero.
        match self {
            Self::Max => 0.0 + amount,
            Self::Min => 0.0 - amount,
        }
    }
}

pub struct Variable {
    pub name: String,
    pub offset: usize,
    /// `None` if the value is the mean of `distribution`.
    pub value: Option<Formula>,
    pub range: Option<[Formula; 2]>,
    pub distribution: Option<Distribution>,
}

impl Variable {
    /// The formulas of its value and of its distribution's parameters.
    pub fn iter_formulas(&self) -> impl Iterator<Item = &Formula> {
        self.value.iter().chain(self.distribution.iter().flat_map(|distribution| &distribution.parameters))
    }
}

pub struct Criterion {
    pub name: String,
    pub goal: Goal,
    pub weight: Formula,
}

/// Probabilities that sum to 1.
pub struct ProbabilityRow {
    pub offset: usize,
    /// `None` is the complement of the others, which the file calls "rest".
    pub probabilities: Vec<Option<Formula>>,
}

/// A discrete random variable that is realised once: a chance, or a test of a chance.
pub struct Event {
    pub name: String,
    pub outcomes: Vec<String>,
    /// For a test, the event index of its chance.
    pub tested_chance: Option<usize>,
    /// A chance has one row, its prior. A test has a row of likelihoods for each outcome of its chance.
    pub rows: Vec<ProbabilityRow>,
}

impl Event {
    pub fn is_test(&self) -> bool {
        self.tested_chance.is_some()
    }
}

pub struct Payoff {
    pub criterion: usize,
    pub amount: Formula,
}

/// An outgoing edge of a node.
#[derive(Clone)]
pub struct Edge {
    pub offset: usize,
    /// Indices into [`Declarations::payoffs`].
    pub payoffs: Range<usize>,
    /// `None` if the path ends.
    pub next_node: Option<usize>,
}

/// The kind of a node as the file declares it.
pub enum DeclaredKind {
    /// Holds the names of the alternatives.
    Decision(Vec<String>),
    /// Holds the event index.
    Chance(usize),
    /// A named edge, which is inlined into each branch that leads to it.
    Alternative,
    /// A named edge that ends the path, and is inlined likewise.
    Terminal,
}

pub struct Node {
    pub name: String,
    pub offset: usize,
    pub kind: DeclaredKind,
    pub edges: Vec<Edge>,
}

impl Node {
    /// The index of the event that it observes, if it is a chance node.
    pub fn get_event(&self) -> Option<usize> {
        if let DeclaredKind::Chance(event) = self.kind { Some(event) } else { None }
    }

    pub fn iter_successors(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().filter_map(|edge| edge.next_node)
    }
}

#[derive(Default)]
pub struct Declarations {
    pub title: Option<String>,
    pub rule: Option<Rule>,
    pub risk_tolerance: Option<Formula>,
    pub variables: Vec<Variable>,
    /// Each variable follows those that its formulas refer to.
    pub variable_order: Vec<usize>,
    pub criteria: Vec<Criterion>,
    /// Chances first, then tests.
    pub events: Vec<Event>,
    pub payoffs: Vec<Payoff>,
    /// The declared chances come first, so each has the same index here and in `events`.
    pub nodes: Vec<Node>,
    /// Each node follows its successors.
    pub node_order: Vec<usize>,
    pub start_node: usize,
    /// The evaluation reports that were read.
    pub report_paths: Vec<PathBuf>,
    pub warnings: Warnings,
}

impl Declarations {
    /// The direction of the overall value, which is minimised if every criterion is.
    pub fn get_goal(&self) -> Goal {
        if self.criteria.iter().all(|criterion| criterion.goal == Goal::Min) { Goal::Min } else { Goal::Max }
    }

    /// The chance that `event` tests, or `event` itself if it is a chance.
    pub fn get_chance(&self, event: usize) -> usize {
        self.events[event].tested_chance.unwrap_or(event)
    }

    pub fn outcome_count(&self, event: usize) -> usize {
        self.events[event].outcomes.len()
    }

    /// Every formula that a rollback depends on.
    pub fn iter_formulas(&self) -> impl Iterator<Item = &Formula> {
        let rows = self.events.iter().flat_map(|event| &event.rows);
        (self.variables.iter().flat_map(Variable::iter_formulas))
            .chain(self.criteria.iter().map(|criterion| &criterion.weight))
            .chain(rows.flat_map(|row| row.probabilities.iter().flatten()))
            .chain(self.payoffs.iter().map(|payoff| &payoff.amount))
            .chain(&self.risk_tolerance)
    }
}

/// The declarations, with the file that their offsets refer to.
pub struct Definition {
    pub file: TextFile,
    pub declarations: Declarations,
}

impl std::ops::Deref for Definition {
    type Target = Declarations;

    fn deref(&self) -> &Declarations {
        &self.declarations
    }
}
