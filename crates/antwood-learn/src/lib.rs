//! The learners, the components that they share, and their evaluation.

mod algorithm;
mod builder;
mod constraints;
mod control;
mod data;
pub mod evaluate;
mod fit;
mod kernels;
mod learners;
mod loss;
mod options;
mod out_of_core;
mod registry;
mod rough_sets;
mod split;
mod threads;

pub use control::Control;
pub use fit::{Fitted, SampledTable, fit, fit_out_of_core};
pub use options::{Cost, FitOptions, Floor, Learner, Objective, Search, Selection, Shape, Task};
pub use out_of_core::{PartialAggregate, ScanRequest};
pub use rough_sets::{
    AllReducts, Approximation, ClassSizes, ColumnCuts, ReduceOptions, ReductMethod, Reduction, RoughSets,
    RowLists, reduce,
};
pub use threads::run_on_thread_pool;
