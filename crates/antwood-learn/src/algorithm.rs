//! The interface that every learner implements.

use antwood_core::diagnostics::Warnings;
use antwood_core::{Model, Provenance, Result, Table, TargetKind};

use crate::constraints::Constraints;
use crate::control::FitMonitor;
use crate::data::{DataConventions, TrainingSet};
use crate::kernels::SimdDispatcher;
use crate::options::{FitOptions, Shape, SizeOption};
use crate::out_of_core::{FullDataScanner, FullDataStatistics};

/// The inputs of one fit. The options have been checked against the algorithm's [`Capabilities`], and both
/// the target and some feature vary.
#[derive(Clone, Copy)]
pub struct FitContext<'a> {
    /// The table that `training_set` was built from, including the columns that are not features.
    pub table: &'a Table,
    pub training_set: &'a TrainingSet,
    pub constraints: &'a Constraints,
    pub options: &'a FitOptions,
    pub dispatcher: SimdDispatcher,
    pub monitor: &'a FitMonitor<'a>,
}

impl FitContext<'_> {
    pub fn get_seed(&self) -> u64 {
        self.options.seed.unwrap_or(0)
    }

    /// Call it once the search has ended, since it records why.
    pub fn build_provenance(&self) -> Provenance {
        Provenance {
            learner: self.options.learner.unwrap_or_default().word().to_owned(),
            seed: self.get_seed(),
            cut_short: self.monitor.get_stop_reason(),
            ..Provenance::default()
        }
    }
}

/// What an algorithm supports. Shared code reads this, and never tests which learner it is.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The field names of the options that it takes, besides those that every learner takes.
    pub options: &'static [&'static str],
    /// The targets that it can predict.
    pub target_kinds: &'static [TargetKind],
    /// The shapes that it can grow, with its default first.
    pub shapes: &'static [Shape],
    /// The upper bound of `max_conditions`, if it has one.
    pub max_conditions: Option<usize>,
    /// Whether it can split on fuzzy terms.
    pub uses_terms: bool,
    /// Whether misclassification costs affect the search, and not only the decision threshold.
    pub is_cost_sensitive: bool,
    /// Whether `compare` keeps it under `crisp` and the tree shape, which it satisfies without taking them.
    pub is_baseline: bool,
    /// Its approximate time per condition, relative to the default learner. It weights the progress bar.
    pub relative_fit_time: f64,
    /// How it interprets weights, copied rows and duplicate columns.
    pub(crate) conventions: DataConventions,
}

impl Capabilities {
    /// The target kinds of a classifier.
    pub const CLASSIFICATION: &[TargetKind] = &[TargetKind::Binary, TargetKind::Multiclass];
    /// The target kinds of an algorithm that is also a regressor.
    pub const CLASSIFICATION_AND_REGRESSION: &[TargetKind] =
        &[TargetKind::Binary, TargetKind::Multiclass, TargetKind::Regression];
    /// A greedy classifier that grows a crisp tree. Other algorithms state how they differ.
    pub const GREEDY_CLASSIFIER: Self = Self {
        options: &[],
        target_kinds: Self::CLASSIFICATION,
        shapes: &[Shape::Tree],
        max_conditions: None,
        uses_terms: false,
        is_cost_sensitive: false,
        is_baseline: false,
        relative_fit_time: 0.1,
        conventions: DataConventions::PUBLISHED,
    };

    /// Whether it takes the option with this field `name`.
    pub fn takes_option(&self, name: &str) -> bool {
        FitOptions::COMMON_OPTION_NAMES.contains(&name) || self.options.contains(&name)
    }

    /// The option that sets the size of its model, if any does.
    pub(crate) fn get_size_option(&self) -> Option<SizeOption> {
        SizeOption::ALL.into_iter().find(|size_option| self.takes_option(size_option.get_name()))
    }

    /// `options` with its size option set to `size`.
    pub(crate) fn apply_size(&self, options: &FitOptions, size: usize) -> FitOptions {
        let mut options = options.clone();
        if let Some(size_option) = self.get_size_option() {
            *size_option.get_field_mut(&mut options) = Some(size);
        }
        options
    }
}

/// A learning algorithm. `registry.rs` maps each learner's name to one.
pub trait Algorithm: Sync {
    fn capabilities(&self) -> Capabilities;

    /// Fits one model, and advances the monitor by 1.
    fn fit(&self, context: FitContext, warnings: &mut Warnings) -> Result<Model>;

    /// Fits a model for each of `sizes`, which are ascending values of the size option. `context` has the
    /// largest. Override it if the models can share work.
    fn fit_path(&self, context: FitContext, sizes: &[usize]) -> Result<Vec<Model>> {
        let fit_size = |&size: &usize| {
            let options = &self.capabilities().apply_size(context.options, size);
            self.fit(FitContext { options, ..context }, &mut Warnings::default())
        };
        sizes.iter().map(fit_size).collect()
    }

    /// Its out-of-core form, if it has one.
    fn as_out_of_core(&self) -> Option<&dyn OutOfCoreAlgorithm> {
        None
    }
}

/// An algorithm that can search a sample, and then refit by scanning all rows.
pub trait OutOfCoreAlgorithm: Sync {
    /// `context` holds the sample. Also returns the statistics of the model's nodes, if time allowed a scan.
    fn fit_out_of_core(
        &self,
        context: FitContext,
        scanner: &mut FullDataScanner,
    ) -> Result<(Model, Option<FullDataStatistics>)>;
}
