//! Lowering a tree in which every row has one terminal node to nested conditionals. The outputs are
//! precomputed, so they are exact in every engine.

use antwood_core::{Branch, BranchGate, Model, SplitCoverage, compute_split_coverage};

use super::gates::GateLowerer;
use super::program::{Body, Condition, Conditional, Expression, OutputExpression};

/// The maximum nesting of conditionals that SQLite's parser accepts. Deeper conditions are conjoined instead.
const MAX_NESTING_DEPTH: usize = 8;

pub struct CrispTreeLowerer<'a> {
    gates: GateLowerer<'a>,
    /// For each node, whether every row that reaches it takes one of its branches.
    is_partition: Vec<bool>,
    /// For each node, the number of nodes in its subtree.
    subtree_sizes: Vec<usize>,
}

impl<'a> CrispTreeLowerer<'a> {
    /// `None` if a row can take two branches, or a fraction of one.
    pub fn new(gates: GateLowerer<'a>) -> Option<Self> {
        let nodes = gates.model.nodes();
        let (mut is_partition, mut subtree_sizes) = (vec![false; nodes.len()], vec![1; nodes.len()]);
        for (index, node) in nodes.iter().enumerate().rev() {
            for split in &node.splits {
                match compute_split_coverage(gates.model.columns(), split) {
                    SplitCoverage::Overlapping => return None,
                    _ if node.splits.len() > 1 => return None,
                    coverage => is_partition[index] = coverage == SplitCoverage::Partition,
                }
            }
            subtree_sizes[index] += node.branches().map(|branch| subtree_sizes[branch.child]).sum::<usize>();
        }
        Some(Self { gates, is_partition, subtree_sizes })
    }

    pub fn lower_tree(&self) -> Body {
        Body {
            steps: Vec::new(),
            output: self.lower_subtree(0, vec![0.0; self.gates.model.scores()], 0),
            output_comment: "A missing value fails every test except a test for missing values.",
        }
    }

    /// The output for a row that reaches the node at `index` with `scores`, inside `depth` conditionals.
    fn lower_subtree(&self, mut index: usize, mut scores: Vec<f64>, depth: usize) -> OutputExpression {
        let (model, can_nest, mut arms) = (self.gates.model, depth + 1 < MAX_NESTING_DEPTH, Vec::new());
        let otherwise = loop {
            let node = &model.nodes()[index];
            scores.iter_mut().zip(&node.contribution).for_each(|(score, value)| *score += value);
            // The default branch needs no condition. Where conditions are repeated in every arm, choosing the
            // largest subtree minimizes the repetition.
            let get_priority = |branch: &&Branch| {
                (
                    branch.gate == BranchGate::Otherwise,
                    if can_nest { 0 } else { self.subtree_sizes[branch.child] },
                )
            };
            let default_branch =
                node.branches().max_by_key(get_priority).filter(|_| self.is_partition[index]);
            let is_tested =
                |branch: &&Branch| default_branch.is_none_or(|default| default.child != branch.child);
            for branch in node.branches().filter(is_tested) {
                let condition = self.gates.lower_condition(&branch.gate);
                match self.lower_subtree(branch.child, scores.clone(), depth + 1) {
                    OutputExpression::Conditional(inner) if !can_nest => {
                        let conjoin_arm = |(inner_condition, output)| {
                            (Condition::all([condition.clone(), inner_condition]), output)
                        };
                        arms.extend(inner.arms.into_iter().map(conjoin_arm));
                        arms.push((condition, inner.otherwise));
                    }
                    output => arms.push((condition, output)),
                }
            }
            match default_branch {
                None => break lower_leaf(model, &scores),
                Some(branch) if can_nest && branch.gate != BranchGate::Otherwise => {
                    break self.lower_subtree(branch.child, scores, depth + 1);
                }
                Some(branch) => index = branch.child,
            }
        };
        if arms.is_empty() {
            otherwise
        } else {
            OutputExpression::Conditional(Box::new(Conditional { arms, otherwise }))
        }
    }
}

fn lower_leaf(model: &Model, scores: &[f64]) -> OutputExpression {
    let (target, output) = (model.target(), model.output(scores));
    let class = target
        .kind()
        .is_classification()
        .then(|| Expression::Text(target.classes[target.decide(&output)].clone()));
    OutputExpression::Leaf(class.into_iter().chain(output.into_iter().map(Expression::Number)).collect())
}
