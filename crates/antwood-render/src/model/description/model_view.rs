//! A model indexed for traversal, with the labels of its branches.

use std::cell::OnceCell;

use antwood_core::text::format::{escape_control_characters, format_count};
use antwood_core::{Branch, BranchGate, CutShort, Gate, Model, Node, Split};

use super::binary_columns::BinaryColumns;
use super::conditions::{Condition, format_class_name};
use super::counts::NodeCounts;
use super::default_routing::DefaultRouting;
use super::precision::Precision;

/// The branch that leads to a node other than the root.
#[derive(Clone, Copy)]
pub struct IncomingBranch<'a> {
    pub parent: usize,
    pub split: &'a Split,
    /// The 1-based number of `split`, in preorder.
    pub split_number: usize,
    pub branch: &'a Branch,
    /// The nearest ancestor that is not reached by "otherwise", so that a traversal skips a chain in one step.
    gated_ancestor: usize,
    /// Whether this branch or any above it is fuzzy.
    pub is_path_fuzzy: bool,
}

impl<'a> IncomingBranch<'a> {
    /// The index of the node that the branch leads to.
    pub fn child(&self) -> usize {
        self.branch.child
    }

    pub fn get_earlier_branches(&self) -> &'a [Branch] {
        get_earlier_branches(self.split, self.branch)
    }

    pub fn is_first_in_split(&self) -> bool {
        self.split.branches[0].child == self.child()
    }
}

/// The branches of `split` that precede `branch`.
pub fn get_earlier_branches<'a>(split: &'a Split, branch: &Branch) -> &'a [Branch] {
    let count = split.branches.iter().take_while(|sibling| sibling.child != branch.child).count();
    &split.branches[..count]
}

pub struct ModelView<'a> {
    pub model: &'a Model,
    /// Whether a prediction sums contributions along several paths, instead of coming from a leaf.
    pub is_alternating: bool,
    /// Whether a reader takes the heavier branch of each ramp, as the training counts do.
    pub is_read_by_path: bool,
    /// With two classes, the one whose risk is shown.
    pub positive_class: Option<usize>,
    pub default_routing: DefaultRouting<'a>,
    pub binary_columns: BinaryColumns<'a>,
    pub counts: NodeCounts,
    pub precision: Precision,
    /// Indexed by node. The root has none.
    incoming_branches: Vec<Option<IncomingBranch<'a>>>,
    /// The node indices in depth-first preorder.
    preorder: Vec<usize>,
    /// The maximum number of decimals in the formatted points, which is computed on first use.
    pub(super) max_decimal_count: OnceCell<usize>,
}

impl<'a> ModelView<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self::with_positive_class(model, model.find_positive_class())
    }

    pub fn with_positive_class(model: &'a Model, positive_class: Option<usize>) -> Self {
        let nodes = model.nodes();
        let mut incoming_branches: Vec<Option<IncomingBranch>> = vec![None; nodes.len()];
        let (mut preorder, mut stack, mut split_count) = (Vec::new(), vec![0], 0);
        while let Some(parent) = stack.pop() {
            preorder.push(parent);
            let parent_branch = incoming_branches[parent];
            if let Some(first) = parent_branch.filter(IncomingBranch::is_first_in_split) {
                split_count += 1;
                for sibling in &first.split.branches {
                    if let Some(incoming) = &mut incoming_branches[sibling.child] {
                        incoming.split_number = split_count;
                    }
                }
            }
            let gated_ancestor = parent_branch
                .filter(|incoming| incoming.branch.gate == BranchGate::Otherwise)
                .map_or(parent, |incoming| incoming.gated_ancestor);
            let is_parent_path_fuzzy = parent_branch.is_some_and(|incoming| incoming.is_path_fuzzy);
            for split in nodes[parent].splits.iter().rev() {
                for branch in split.branches.iter().rev() {
                    let is_path_fuzzy = branch.gate.is_fuzzy() || is_parent_path_fuzzy;
                    incoming_branches[branch.child] = Some(IncomingBranch {
                        parent,
                        split,
                        split_number: 0,
                        branch,
                        gated_ancestor,
                        is_path_fuzzy,
                    });
                    stack.push(branch.child);
                }
            }
        }
        let (is_alternating, counts) = (model.is_alternating(), NodeCounts::new(model, positive_class));
        Self {
            model,
            is_alternating,
            is_read_by_path: model.provenance().counts_by_path && !is_alternating,
            positive_class,
            default_routing: DefaultRouting::new(model, counts.rows.clone()),
            binary_columns: BinaryColumns::new(model),
            counts,
            precision: Precision::new(model),
            incoming_branches,
            preorder,
            max_decimal_count: OnceCell::new(),
        }
    }

    /// The name of the class at index `class`.
    pub fn format_class(&self, class: usize) -> String {
        format_class_name(&self.model.target().classes[class])
    }

    pub fn get_node(&self, index: usize) -> &'a Node {
        &self.model.nodes()[index]
    }

    /// The branch to the node at `index`, unless that is the root.
    pub fn get_incoming_branch(&self, index: usize) -> Option<IncomingBranch<'a>> {
        self.incoming_branches[index]
    }

    /// Every branch, in preorder.
    pub fn iter_branches(&self) -> impl Iterator<Item = IncomingBranch<'a>> {
        self.preorder.iter().filter_map(|&index| self.incoming_branches[index])
    }

    /// The branches above `incoming`, nearest first, except for "otherwise" branches.
    pub fn iter_ancestor_branches(
        &self,
        incoming: IncomingBranch<'a>,
    ) -> impl Iterator<Item = IncomingBranch<'a>> {
        std::iter::successors(Some(incoming), |incoming| self.incoming_branches[incoming.gated_ancestor])
            .skip(1)
    }

    /// The single-column gates that a row passes before it reaches `incoming`.
    pub fn collect_ancestor_gates(&self, incoming: IncomingBranch<'a>) -> Vec<&'a Gate> {
        self.iter_ancestor_branches(incoming).filter_map(|ancestor| ancestor.branch.gate.single()).collect()
    }

    /// The [`Condition`] for `gate`, which must be on one of the model's columns. `earlier_branches` precede
    /// its branch in its split.
    pub fn create_condition<'b>(
        &'b self,
        earlier_branches: &'b [Branch],
        gate: &'b Gate,
        ancestor_gates: &'b [&'b Gate],
        is_default: bool,
    ) -> Condition<'b> {
        let column = self.model.column(&gate.column).expect("a model lists every column that it tests");
        let is_binary = self.binary_columns.contains(&column.name);
        let earlier_branches = self.is_read_by_path.then_some(earlier_branches);
        Condition { gate, column, ancestor_gates, is_default, is_binary, earlier_branches }
    }

    pub fn is_default_branch(&self, incoming: IncomingBranch) -> bool {
        self.default_routing.is_default_branch(incoming.split, incoming.branch)
    }

    /// Whether `incoming` is an "otherwise" branch to a node that splits again.
    pub fn is_chain_continuation(&self, incoming: IncomingBranch) -> bool {
        incoming.branch.gate == BranchGate::Otherwise && !self.get_node(incoming.child()).splits.is_empty()
    }

    /// Whether `node` is a leaf with a prediction of its own, which an alternating tree's leaves lack.
    pub fn is_predicting_leaf(&self, node: &Node) -> bool {
        !self.is_alternating && node.splits.is_empty()
    }

    pub fn is_fuzzy(&self) -> bool {
        self.iter_branches().any(|incoming| incoming.is_path_fuzzy)
    }

    /// The target's name, the model's shape and size, and the reason for any early stop.
    pub fn format_title(&self) -> String {
        let shape = if self.is_alternating { "alternating tree" } else { "tree" };
        let stop_reason = match self.model.provenance().cut_short {
            Some(CutShort::TimeLimit) => ", cut short by the time limit",
            Some(CutShort::Interrupted) => ", cut short by an interrupt",
            None => "",
        };
        let size = format_count(self.model.conditions(), "condition");
        format!("{}: {shape} with {size}{stop_reason}", escape_control_characters(&self.model.target().name))
    }

    /// The gate of `incoming` in disjunctive normal form, with one string per conjunction.
    pub fn format_disjuncts(&self, incoming: IncomingBranch<'a>) -> Vec<String> {
        let ancestor_gates = self.collect_ancestor_gates(incoming);
        let format_gate = |gate: &Gate, is_default| {
            self.create_condition(incoming.get_earlier_branches(), gate, &ancestor_gates, is_default).format()
        };
        let format_conjunction = |gates: Vec<Gate>| {
            gates.iter().map(|gate| format_gate(gate, false)).collect::<Vec<_>>().join(" and ")
        };
        match &incoming.branch.gate {
            BranchGate::Single(gate) => vec![format_gate(gate, self.is_default_branch(incoming))],
            BranchGate::AnyOf(combinations) => combinations.gates().map(format_conjunction).collect(),
            BranchGate::Otherwise => vec!["otherwise".to_owned()],
        }
    }

    /// The label of the root in an indented tree.
    pub fn get_root_label(&self) -> &'static str {
        if self.is_alternating { "start" } else { "all" }
    }

    /// The label of `incoming` in an indented tree, with `separator` between its disjuncts.
    pub fn format_branch_label(&self, incoming: IncomingBranch<'a>, separator: &str) -> String {
        let prefix =
            if self.is_alternating { format!("({}) ", incoming.split_number) } else { String::new() };
        prefix + &self.format_disjuncts(incoming).join(separator)
    }
}
