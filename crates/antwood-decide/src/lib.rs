//! Decision analysis of user-written trees of decision nodes and chance nodes.
//!
//! A file is parsed into a `Definition`, which holds formulas. That is expanded once into a `StateGraph`,
//! with a state for each node and each set of evidence with which it can be reached. Every result then
//! comes from evaluating the formulas into `Inputs`, and rolling back the same graph with them.

mod analysis;
mod bayes;
mod consistency;
mod definition;
mod dialog;
mod distribution;
mod expanded_tree;
mod formula;
mod frontier;
mod information;
mod inputs;
mod limits;
mod options;
mod policy;
mod problem;
mod read;
mod risk;
mod rollback;
mod sensitivity;
mod simulation;
mod state_graph;
mod suggestions;
mod topological_sort;

pub use analysis::{Alternative, Analysis, Criterion};
pub use bayes::{Probability, Reversal, TestResult};
pub use definition::Goal;
pub use dialog::{Answer, Belief, Dialog, Offer, Situation};
pub use expanded_tree::{NodeKind, TreeNode};
pub use frontier::{Standing, Strategy};
pub use information::{Information, Worth};
pub use options::{DecideOptions, Rule, Setting, Span};
pub use policy::{Advice, Choice, Observation};
pub use problem::Problem;
pub use read::Confusion;
pub use risk::{Chance, RiskProfile};
pub use sensitivity::{Line, Sweep, Switch};
pub use simulation::{Simulated, Simulation};
