//! The training set and constraints of one fit, and the steps that every way of fitting shares.

use antwood_core::diagnostics::{Message, Warnings, option};
use antwood_core::text::format::quote_text;
use antwood_core::{CutShort, Error, Model, Result, Table, message};

use crate::algorithm::{Algorithm, FitContext};
use crate::builder::BinaryTreeBuilder;
use crate::constraints::{Constraints, MetricConstraints};
use crate::control::FitMonitor;
use crate::data::{TrainingSet, WeightedTargets};
use crate::kernels::SimdDispatcher;
use crate::options::FitOptions;
use crate::registry::{check_supported, select_algorithm};

pub struct FitSession<'a> {
    table: &'a Table,
    options: &'a FitOptions,
    monitor: &'a FitMonitor<'a>,
    algorithm: &'static dyn Algorithm,
    pub training_set: TrainingSet,
    pub constraints: Constraints,
}

impl<'a> FitSession<'a> {
    /// `targets` have their weights as they were read.
    pub fn new(
        table: &'a Table,
        targets: &WeightedTargets,
        options: &'a FitOptions,
        monitor: &'a FitMonitor<'a>,
    ) -> Result<Self> {
        let weight_convention = select_algorithm(options).capabilities().conventions.weights;
        Self::with_converted_weights(table, &weight_convention.convert_weights(targets), options, monitor)
    }

    /// `targets` have their weights in the units of the algorithm's convention.
    pub fn with_converted_weights(
        table: &'a Table,
        targets: &WeightedTargets,
        options: &'a FitOptions,
        monitor: &'a FitMonitor<'a>,
    ) -> Result<Self> {
        let algorithm = select_algorithm(options);
        let training_set = TrainingSet::build(table, targets, options, algorithm.capabilities().conventions)?;
        let constraints = Constraints::new(table, &training_set, options)?;
        Ok(Self { table, options, monitor, algorithm, training_set, constraints })
    }

    pub fn create_context(&self) -> FitContext<'_> {
        let Self { table, options, monitor, training_set, constraints, .. } = self;
        FitContext {
            table,
            training_set,
            constraints,
            options,
            dispatcher: SimdDispatcher::detect(),
            monitor,
        }
    }

    /// Runs the algorithm once, under the costs of the training set's target.
    pub fn fit(&self, warnings: &mut Warnings) -> Result<Model> {
        let (context, options) = (self.create_context(), self.options);
        if let Some(cause) = self.find_degenerate_cause() {
            if !self.constraints.required_features.is_empty() {
                return Err(Error::data(message!(option("require"), " cannot be met: {cause}")));
            }
            warnings.push(cause);
            warnings.extend(options.trace.as_ref().map(|_| "no ants ran, so there is no trace"));
            let single_leaf = BinaryTreeBuilder::with_empirical_leaves(&self.training_set, Vec::new());
            return single_leaf.into_model(&self.training_set, context.build_provenance());
        }
        check_supported(options, &self.training_set.targets.target)?;
        let is_crisp = options.crisp || !self.algorithm.capabilities().uses_terms;
        if is_crisp && self.training_set.table.columns().iter().any(|column| !column.terms.is_empty()) {
            warnings.push("this fit has only crisp thresholds, so it does not use the declared terms");
        }
        self.algorithm.fit(context, warnings)
    }

    /// A model for each of the ascending `sizes`.
    pub fn fit_path(&self, sizes: &[usize]) -> Result<Vec<Model>> {
        if self.find_degenerate_cause().is_some() {
            return Ok(vec![self.fit(&mut Warnings::default())?; sizes.len()]);
        }
        check_supported(self.options, &self.training_set.targets.target)?;
        let options = &self.algorithm.capabilities().apply_size(self.options, sizes[sizes.len() - 1]);
        self.algorithm.fit_path(FitContext { options, ..self.create_context() }, sizes)
    }

    /// Fits the final model, and warns if the search stopped early or found no split.
    pub fn into_model(mut self, warnings: &mut Warnings) -> Result<Model> {
        let model = self.fit_with_metric_constraints(warnings)?;
        warnings.extend(self.describe_outcome(&model));
        Ok(model)
    }

    /// Fits a model whose decision threshold meets any minimum sensitivity or precision in the options.
    fn fit_with_metric_constraints(&mut self, warnings: &mut Warnings) -> Result<Model> {
        let metric_constraints =
            MetricConstraints::from_options(&self.training_set.targets.target, self.options)?;
        let mut model = self.fit(warnings)?;
        let Some(metric_constraints) = metric_constraints else { return Ok(model) };
        if self.algorithm.capabilities().is_cost_sensitive {
            model = self.refit_at_operating_point(&metric_constraints, model)?.0;
        }
        let breakpoints = metric_constraints.compute_breakpoints(&model, &self.training_set)?;
        metric_constraints.tune_decision_threshold(&model, breakpoints, warnings)
    }

    /// Returns what [`MetricConstraints::refit_at_operating_point`] returns.
    pub fn refit_at_operating_point(
        &mut self,
        metric_constraints: &MetricConstraints,
        model: Model,
    ) -> Result<(Model, Option<f64>)> {
        let breakpoints = metric_constraints.compute_breakpoints(&model, &self.training_set)?;
        metric_constraints.refit_at_operating_point(model, breakpoints, |target| {
            self.training_set.targets.target = target;
            let model = self.fit(&mut Warnings::default())?;
            let breakpoints = metric_constraints.compute_breakpoints(&model, &self.training_set)?;
            Ok((model, breakpoints))
        })
    }

    /// Why no split is possible, if none is.
    pub fn find_degenerate_cause(&self) -> Option<String> {
        let WeightedTargets { values, target, .. } = &self.training_set.targets;
        let name = quote_text(&target.name);
        if values.iter().all(|&value| value == values[0]) {
            Some(format!("every row has the same {name}, so the model is one leaf"))
        } else {
            (self.training_set.feature_count() == 0)
                .then(|| format!("no column besides {name} varies, so the model is one leaf"))
        }
    }

    /// A warning if the search stopped early, or found no split where one was allowed.
    pub fn describe_outcome(&self, model: &Model) -> Option<Message> {
        if let Some(stop_reason) = model.provenance().cut_short {
            let cause = match stop_reason {
                CutShort::TimeLimit => "the time limit",
                CutShort::Interrupted => "an interrupt",
            };
            return Some(message!(
                "the search was stopped early by {cause}; this is the best model so far, \
                 and another run may differ"
            ));
        }
        let found_no_split = model.conditions() == 0
            && self.find_degenerate_cause().is_none()
            && self.options.compute_size_limits(1).max_conditions > 0
            && self.options.iterations != Some(0);
        let name = quote_text(&model.target().name);
        found_no_split.then(|| message!("no condition helps to predict {name}, so the model is one leaf"))
    }
}
