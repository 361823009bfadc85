//! Evaluates learners and models on held-out rows.
//!
//! All model selection happens inside the folds. A weighted row, a group and a set of copies are never
//! divided, either between folds or for a confidence interval. A row with a `count` is that many rows.

mod calibration;
mod compare;
mod cross_validation;
mod estimate;
mod evaluate_learner;
mod evaluate_model;
mod evaluation;
mod fitted_candidates;
mod folds;
mod grouped_rows;
mod learner_sweep;
mod metrics;
mod options;
mod prediction_set;
mod roc;
mod stability;

pub use calibration::{Band, Calibration};
pub use compare::{CompareOptions, Comparison, compare};
pub use estimate::Interval;
pub use evaluate_learner::evaluate;
pub use evaluate_model::{TestColumns, evaluate_model};
pub use evaluation::{ClassResult, Evaluation, FoldResult};
pub use fitted_candidates::Candidate;
pub use folds::Design;
pub use learner_sweep::Recipe;
pub use metrics::{Measure, Scores};
pub use options::EvaluateOptions;
pub use stability::ColumnUse;
