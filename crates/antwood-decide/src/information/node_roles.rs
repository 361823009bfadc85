//! Distinguishes the nodes that give information about a chance from those at which it takes effect.

use antwood_core::Result;

use crate::definition::{DeclaredKind, Definition, Edge};
use crate::state_graph::assign_event_masks;

pub struct NodeRoles {
    /// For each node, whether it gives information, as opposed to being where a chance takes effect.
    pub is_information: Vec<bool>,
    /// A chance with an `observe` that could have either role.
    pub ambiguous_chance: Option<usize>,
}

/// The masks of the chances that can take effect on some set of paths.
#[derive(Clone, Copy, Default)]
struct EffectMasks {
    /// At the chance's own node.
    direct: u128,
    /// At an `observe`.
    observed: u128,
}

impl EffectMasks {
    fn union(self, other: Self) -> Self {
        Self { direct: self.direct | other.direct, observed: self.observed | other.observed }
    }
}

/// A test always gives information. So does an `observe` of a chance if all of its edges are identical, or if
/// a later decision can lead to the chance's own node. Any other `observe` is ambiguous if a later decision
/// can lead to a second such one.
pub fn classify_nodes(definition: &Definition) -> Result<NodeRoles> {
    let (event_masks, node_count) = (assign_event_masks(definition)?, definition.nodes.len());
    // For each node, the effects on all paths from it, and only those that follow a decision on such a path.
    let mut reachable = vec![EffectMasks::default(); node_count];
    let mut after_decision = vec![EffectMasks::default(); node_count];
    let (mut is_information, mut ambiguous_chance) = (vec![false; node_count], None);
    for &index in &definition.node_order {
        let node = &definition.nodes[index];
        let merge_successors = |masks: &[EffectMasks]| {
            node.iter_successors()
                .map(|successor| masks[successor])
                .fold(EffectMasks::default(), EffectMasks::union)
        };
        reachable[index] = merge_successors(&reachable);
        after_decision[index] = merge_successors(&after_decision);
        match node.kind {
            DeclaredKind::Decision(_) => after_decision[index] = reachable[index],
            DeclaredKind::Chance(event) if definition.events[event].is_test() => is_information[index] = true,
            DeclaredKind::Chance(event) if event == index => reachable[index].direct |= event_masks[event],
            DeclaredKind::Chance(event) => {
                let is_identical = |a: &Edge, b: &Edge| a.next_node == b.next_node && a.payoffs == b.payoffs;
                let (later, mask) = (after_decision[index], event_masks[event]);
                is_information[index] = later.direct & mask != 0
                    || node.edges.iter().all(|edge| is_identical(edge, &node.edges[0]));
                if !is_information[index] {
                    ambiguous_chance = ambiguous_chance.or((later.observed & mask != 0).then_some(event));
                    reachable[index].observed |= mask;
                }
            }
            DeclaredKind::Alternative | DeclaredKind::Terminal => {}
        }
    }
    Ok(NodeRoles { is_information, ambiguous_chance })
}
