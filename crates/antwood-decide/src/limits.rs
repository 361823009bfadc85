//! The size and work limits, which `docs/decisions.md` lists.

pub const MAX_FILE_BYTES: usize = 64 << 20;
pub const MAX_NAME_CHARACTERS: usize = 200;
pub const MAX_FORMULA_CHARACTERS: usize = 1_000;
pub const MAX_FORMULA_DEPTH: usize = 50;
/// Weighted sums of numbers up to this magnitude, and their squares, cannot overflow.
pub const MAX_MAGNITUDE: f64 = 1e50;
/// In nodes. Traversals are recursive, and this keeps them within a small stack.
pub const MAX_PATH_LENGTH: usize = 500;
/// The nesting depth of TOML tables, which are read recursively.
pub const MAX_TABLE_DEPTH: usize = 80;
pub const MAX_CRITERIA: usize = 20;
/// Chances whose evidence is tracked along a path. Each takes one bit of a mask.
pub const MAX_TRACKED_CHANCES: usize = u128::BITS as usize;
/// The work of one rollback, counted in branches, payoffs and likelihoods.
pub const MAX_ROLLBACK_WORK: usize = 10_000_000;
/// The work of all rollbacks in one section of the analysis.
pub const MAX_SECTION_WORK: usize = 100_000_000;
/// The work of the draws or ranges that the options request explicitly.
pub const MAX_REQUESTED_WORK: usize = 1_000_000_000;
/// Draws times root alternatives. All of these values are stored to compute percentiles.
pub const MAX_SIMULATED_VALUES: usize = 20_000_000;
pub const MAX_DISPLAYED_NODES: usize = 200;
pub const MAX_POLICY_CHOICES: usize = 1_000;
pub const MAX_STRATEGY_CHOICES: usize = 20;
pub const MAX_STRATEGIES: usize = 1_000;
/// Distinct running totals in one risk profile, summed over the states.
pub const MAX_RUNNING_TOTALS: usize = 2_000_000;
pub const MAX_SWITCHES: usize = 100;

/// The unused part of a limit.
pub struct Budget {
    pub remaining: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { remaining: limit }
    }

    /// Subtracts `amount`. Returns `None`, and subtracts nothing, if it exceeds `remaining`.
    pub fn consume(&mut self, amount: usize) -> Option<()> {
        self.remaining = self.remaining.checked_sub(amount)?;
        Some(())
    }
}
