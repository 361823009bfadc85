//! Explanations of a prediction: feature attributions and counterfactuals.
//!
//! No code here routes rows itself: it all calls [`Model::route`](crate::Model::route).

mod attribution;
mod candidate_values;
mod cell;
mod counterfactuals;
mod explanation;
mod row;

pub use attribution::{Attributor, FeatureContribution, RowAttribution, SplitContribution};
pub use cell::Cell;
pub use counterfactuals::find_counterfactuals;
pub use explanation::{Change, Explanation, Flip, Reason};
pub use row::{ModelRows, PartialRow};
