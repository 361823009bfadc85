//! The migration from format version 1.
//!
//! These structs are frozen, and reject every key that a later version added.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{CutShort, Model, Provenance};
use crate::schema::{ColumnKind, ColumnSpec};
use crate::tree::{Link, Node, Outcome, Split, Summary, Target};
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DocumentV1 {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    provenance: ProvenanceV1,
    target: TargetV1,
    link: Link,
    columns: Vec<ColumnV1>,
    nodes: Vec<NodeV1>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProvenanceV1 {
    learner: String,
    seed: u64,
    size_validated: bool,
    cut_short: Option<CutShort>,
    sampled_rows: Option<u64>,
    #[serde(default)]
    constraints: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TargetV1 {
    name: String,
    #[serde(default)]
    classes: Vec<String>,
    #[serde(default)]
    costs: Vec<Vec<f64>>,
    stated_costs: Option<Vec<Vec<f64>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ColumnV1 {
    name: String,
    kind: ColumnKind,
    had_gaps: bool,
    #[serde(default)]
    gap_spellings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NodeV1 {
    #[serde(default)]
    contribution: Vec<f64>,
    training: SummaryV1,
    #[serde(default)]
    splits: Vec<Split>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SummaryV1 {
    /// A weighted count: integer weights were frequencies, and any others were scaled to a mean of 1.
    rows: f64,
    shares: Option<Vec<f64>>,
    mean: Option<f64>,
}

impl DocumentV1 {
    /// The validated model, whose predictions are those of version 1.
    pub fn migrate(self) -> Result<Model> {
        let ProvenanceV1 { learner, seed, size_validated, cut_short, sampled_rows, constraints } =
            self.provenance;
        let provenance = Provenance {
            learner,
            seed,
            size_validated,
            cut_short,
            sampled_rows,
            constraints,
            ..Provenance::default()
        };
        let TargetV1 { name, classes, costs, stated_costs } = self.target;
        let target = Target { name, classes, costs, stated_costs, ..Target::default() };
        let columns = self.columns.into_iter().map(ColumnV1::migrate).collect();
        let migrate_node = |(index, node): (usize, NodeV1)| {
            node.migrate().map_err(|error| error.at(format_args!("node {index}")))
        };
        let nodes = self.nodes.into_iter().enumerate().map(migrate_node).collect::<Result<_>>()?;
        Ok(Model { program_version: None, ..Model::new(target, self.link, columns, nodes, provenance)? })
    }
}

impl ColumnV1 {
    fn migrate(self) -> ColumnSpec {
        let Self { name, kind, had_gaps, gap_spellings } = self;
        ColumnSpec { name, kind, had_gaps, gap_spellings, is_binary: false }
    }
}

impl NodeV1 {
    fn migrate(self) -> Result<Node> {
        let outcome = match (self.training.shares, self.training.mean) {
            (Some(proportions), None) => Outcome::Shares(proportions),
            (None, Some(mean)) => Outcome::Mean(mean),
            _ => return Err(Error::data("its training summary needs either `shares` or `mean`")),
        };
        // The file does not say whether the fit had weights, so the weighted count is the only row count.
        // Without a `weight`, it also weights explanations and importances, as it did in version 1.
        let training = Summary::new(self.training.rows, outcome);
        Ok(Node { contribution: self.contribution, training, splits: self.splits })
    }
}
