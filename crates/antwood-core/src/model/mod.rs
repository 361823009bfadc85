//! The one model type, which every learner produces and everything else reads.
//!
//! ```text
//! path_weight(child) = path_weight(parent) × gate(row)
//! output             = link( Σ path_weight(node) × contribution(node) )
//! ```
//!
//! A [`Model`] is validated when it is built or loaded, so code that reads one need not validate it again.

mod file;
mod predict;
mod provenance;
mod validation;
mod version_1;

use crate::Result;
use crate::predict::LazyRouter;
use crate::schema::ColumnSpec;
use crate::text::boolean::parse_boolean;
use crate::tree::{Link, Node, Split, Target, Tree};

pub use file::FORMAT_VERSION;
pub use provenance::{CutShort, HeldOutSkill, Provenance};
pub use validation::MAX_DEPTH;

/// A fitted tree: ordinary or alternating, crisp or fuzzy.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    tree: Tree,
    provenance: Provenance,
    program_version: Option<String>,
    router: LazyRouter,
}

impl Model {
    /// Builds a model whose root is `nodes[0]`. The error names the first invalid or inconsistent part.
    pub fn new(
        target: Target,
        link: Link,
        columns: Vec<ColumnSpec>,
        nodes: Vec<Node>,
        provenance: Provenance,
    ) -> Result<Self> {
        let tree = Tree { target, link, columns, nodes };
        validation::validate_tree(&tree)?;
        validation::validate_provenance(&provenance)?;
        let program_version = Some(env!("CARGO_PKG_VERSION").to_owned());
        Ok(Self { tree, provenance, program_version, router: LazyRouter::default() })
    }

    /// The column that it predicts.
    pub fn target(&self) -> &Target {
        &self.tree.target
    }

    /// The function from its scores to its output.
    pub fn link(&self) -> Link {
        self.tree.link
    }

    /// The columns that it reads. New data needs no others.
    pub fn columns(&self) -> &[ColumnSpec] {
        &self.tree.columns
    }

    /// The column called `name`, if the model reads it.
    pub fn column(&self, name: &str) -> Option<&ColumnSpec> {
        self.tree.find_column(name)
    }

    /// The index in [`Self::columns`] of the column `name`, which one of its splits must test.
    pub(crate) fn get_column_index(&self, name: &str) -> usize {
        self.columns()
            .iter()
            .position(|column| column.name == name)
            .expect("a model lists the columns it tests")
    }

    /// Its nodes. The root is first, and a parent precedes its children.
    pub fn nodes(&self) -> &[Node] {
        &self.tree.nodes
    }

    /// How it was fitted.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The version of antwood that built it. A model from a version 1 file has none.
    pub fn program_version(&self) -> Option<&str> {
        self.program_version.as_deref()
    }

    /// Whether a prediction sums contributions along several paths, instead of coming from a leaf.
    pub fn is_alternating(&self) -> bool {
        let has_sum = |node: &Node| node.splits.len() + usize::from(!node.contribution.is_empty()) > 1;
        self.nodes().iter().any(has_sum)
    }

    /// The index of the class whose risk is printed, if there are two classes: [`Target::positive`], or else
    /// the true class of a Boolean pair, or else the class with fewer training rows.
    pub fn find_positive_class(&self) -> Option<usize> {
        let [first, second] = &self.target().classes[..] else { return None };
        let parse_label = |label: &str| if label == "-1" { Some(false) } else { parse_boolean(label) };
        let default_class = match (parse_label(first), parse_label(second)) {
            (Some(is_first_true), Some(is_second_true)) if is_first_true != is_second_true => {
                usize::from(is_second_true)
            }
            _ => {
                let root = &self.nodes()[0].training;
                usize::from(root.count_class_rows(1) <= root.count_class_rows(0))
            }
        };
        Some(self.target().positive.unwrap_or(default_class))
    }

    /// The number of scores, which is the length of a node's contribution.
    pub fn scores(&self) -> usize {
        self.tree.score_count()
    }

    /// The number of conditions, which is its size. A split on three columns counts as three.
    pub fn conditions(&self) -> usize {
        self.nodes().iter().flat_map(|node| &node.splits).map(|split| split.columns().len()).sum()
    }

    /// The number of nodes without a split.
    pub fn leaves(&self) -> usize {
        self.nodes().iter().filter(|node| node.splits.is_empty()).count()
    }

    /// The number of conditions on the longest path.
    pub fn depth(&self) -> usize {
        self.tree.compute_max_path_length(|_, split, _| split.columns().len())
    }

    /// The number of parameters: thresholds, ramp ends, listed categories and contributions.
    pub fn numbers(&self) -> usize {
        let count_parameters = |node: &Node| {
            node.contribution.len() + node.splits.iter().map(Split::parameter_count).sum::<usize>()
        };
        self.nodes().iter().map(count_parameters).sum()
    }
}
