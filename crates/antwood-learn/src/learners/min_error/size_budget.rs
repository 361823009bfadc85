//! The limits on the size of the subtree at a node.

use crate::options::SizeLimits;

/// Size limits that are tightened to agree with each other.
#[derive(Clone, Copy)]
pub struct SizeBudget {
    pub max_conditions: usize,
    pub max_depth: usize,
}

fn count_full_tree_conditions(depth: usize) -> usize {
    2_usize.saturating_pow(depth as u32) - 1
}

impl SizeBudget {
    pub fn new(SizeLimits { max_conditions, max_depth }: SizeLimits) -> Self {
        Self {
            max_conditions: max_conditions.min(count_full_tree_conditions(max_depth)),
            max_depth: max_depth.min(max_conditions),
        }
    }

    /// Whether a full tree of `max_depth` exceeds `max_conditions`, so that siblings compete for conditions.
    pub fn is_condition_limited(self) -> bool {
        self.max_conditions < count_full_tree_conditions(self.max_depth)
    }

    pub fn is_within_depth_two(self) -> bool {
        self.max_depth <= 2
    }

    /// The budget of one child. In a deep, condition-limited tree it gets only `requested_conditions`.
    pub fn allocate_to_child(self, requested_conditions: usize) -> Self {
        let is_capped = self.is_condition_limited() && self.max_depth > 3;
        let cap = if is_capped { requested_conditions } else { usize::MAX };
        Self::new(SizeLimits {
            max_conditions: cap.min(self.max_conditions - 1),
            max_depth: self.max_depth - 1,
        })
    }
}
