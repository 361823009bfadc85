//! The record of how a model was fitted.

use serde::{Deserialize, Serialize};

/// The reason that a search stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CutShort {
    /// The time limit expired.
    TimeLimit,
    /// The user interrupted it.
    Interrupted,
}

/// Estimates of skill on held-out rows: the fraction of a constant prediction's loss that is removed. For
/// regression that is R².
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeldOutSkill {
    /// The skill of the model.
    pub model: f64,
    /// The skill of the black-box model that it was fitted to.
    pub teacher: f64,
}

/// How a model was fitted. Prediction never reads it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// The learner's name.
    pub learner: String,
    /// The random seed.
    pub seed: u64,
    /// Whether held-out rows guided the fit, and so its size.
    pub size_validated: bool,
    /// Set if the search ended early, in which case another run may give another model.
    pub cut_short: Option<CutShort>,
    /// For an out-of-core fit, the number of rows sampled for the search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampled_rows: Option<u64>,
    /// The constraints on the fit, as one sentence each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<String>,
    /// Whether each training row is counted once, on the path of its heavier branches.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub counts_by_path: bool,
    /// How it compares with its teacher, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_out_skill: Option<HeldOutSkill>,
}
