//! Fits the coefficients of a candidate tree under the user's constraints, and evaluates its objective.

mod activation_cache;
mod gate_loss;
mod hessian;
mod monotonic;
mod newton;
mod problem;
mod structure;
mod tree_optimizer;

pub use gate_loss::GateLossApproximation;
#[cfg(test)]
pub use hessian::HessianCache;
pub use problem::Problem;
pub use structure::RAMP_WEIGHT_MARGIN;
pub use tree_optimizer::TreeOptimizer;
