//! What the fit of either shape reads: the rows, the targets that the teacher gave them, and the objective.

use antwood_core::{Model, Provenance, Result};

use super::binned_rows::BinnedRows;
use super::colony::ColonyConfig;
use super::labels::{compute_class_costs, compute_robust_leaf_size};
use super::mixture::Mixture;
use super::objective::Objective;
use super::search_data::SearchData;
use super::teacher::{Teacher, TeacherFold};
use crate::algorithm::FitContext;
use crate::constraints::Constraints;
use crate::data::TrainingSet;
use crate::kernels::RowVector;
use crate::loss::EncodedTargets;
use crate::out_of_core::{FullDataScanner, FullDataStatistics};
use crate::split::get_decimal_exponent;

/// Without a teacher to estimate it, noise is taken to be this fraction of a numeric target's variance.
const ASSUMED_NOISE_VARIANCE: f64 = 0.1;

/// Some training rows, and their targets.
pub struct StudentRows<'a> {
    pub binned: &'a BinnedRows,
    /// The teacher's predictions mixed with the labels, or the labels alone if it has not seen these rows.
    pub targets: EncodedTargets,
    /// The teacher's predictions alone.
    pub teacher_targets: Option<EncodedTargets>,
}

impl<'a> StudentRows<'a> {
    fn from_labels(binned: &'a BinnedRows) -> Self {
        Self { binned, targets: binned.labels.clone(), teacher_targets: None }
    }
}

pub struct Student<'a> {
    pub context: FitContext<'a>,
    pub data: &'a SearchData,
    /// The training set, followed by any synthetic rows.
    pub features: &'a TrainingSet,
    /// Their monotonic signs are for the search's classes.
    pub constraints: Constraints,
    /// By the search's class, if they differ.
    pub class_costs: Option<Vec<f64>>,
    pub objective: Objective,
    pub mixture: Mixture,
    /// The minimum count of a leaf.
    pub min_leaf_rows: f64,
    pub max_depth: usize,
    /// Whether a threshold may become a ramp.
    pub learns_ramps: bool,
    pub all_rows: StudentRows<'a>,
    /// The rows that the search runs on, if those are a sample.
    pub sample: Option<StudentRows<'a>>,
}

/// A model, and the statistics of its nodes if all rows of an out-of-core table were scanned.
pub type FittedStudent = (Model, Option<FullDataStatistics>);

/// The fit of one shape.
pub trait ShapeLearner: Sync {
    /// The number of ants at the default effort.
    fn choose_ant_count(&self, student: &Student, max_conditions: usize) -> usize;

    /// Searches a model of at most `max_conditions`, and refits it on all rows of `scanner` if there is one.
    fn fit_student(
        &self,
        student: &Student,
        max_conditions: usize,
        colony: ColonyConfig,
        scanner: Option<&mut FullDataScanner>,
    ) -> Result<FittedStudent>;

    /// Grows a model greedily on the `targets` of `fold`. Returns how much it reduces the labels' loss, on the
    /// training rows and on the held-out rows of `fold`.
    fn validate_greedy_student(
        &self,
        student: &Student,
        max_conditions: usize,
        colony: ColonyConfig,
        fold: &TeacherFold,
        targets: &EncodedTargets,
    ) -> [f64; 2];
}

impl<'a> Student<'a> {
    /// A student of the labels. Without `can_validate`, it fits them nearly as closely as it can.
    pub fn new(
        context: FitContext<'a>,
        data: &'a SearchData,
        max_depth: usize,
        teacher: Option<&Teacher>,
        can_validate: bool,
    ) -> Self {
        let (labels, training_set) = (&data.all_rows.labels, context.training_set);
        let assumed_dispersion = labels.loss.compute_dispersion(ASSUMED_NOISE_VARIANCE / 2.0, 1.0);
        let dispersion = teacher.map_or(assumed_dispersion, |teacher| teacher.dispersion);
        let mut objective = Objective::new(context.options, data.all_rows.columns.len(), dispersion);
        if !can_validate {
            objective = objective.with_noise(0.0);
            if context.options.l2_regularization.is_none() && !labels.loss.is_classification() {
                objective = objective.with_l2_regularization(0.0);
            }
        }
        let min_leaf_rows = match teacher {
            Some(teacher) if context.constraints.min_leaf_fraction == 0.0 => {
                data.min_leaf_rows.max(compute_robust_leaf_size(&data.all_rows, teacher.skill))
            }
            _ => data.min_leaf_rows,
        };
        let mut constraints = context.constraints.clone();
        constraints
            .monotonic_signs
            .iter_mut()
            .for_each(|(_, sign)| *sign *= data.class_order.get_score_sign());
        Self {
            context,
            data,
            features: data.extended_set.as_ref().unwrap_or(training_set),
            constraints,
            class_costs: compute_class_costs(&training_set.targets)
                .map(|costs| data.class_order.encode(&costs)),
            objective,
            mixture: Mixture::LABELS_ONLY,
            min_leaf_rows,
            max_depth,
            learns_ramps: can_validate && !context.options.crisp,
            all_rows: StudentRows::from_labels(&data.all_rows),
            sample: data.sample.as_ref().map(StudentRows::from_labels),
        }
    }

    pub fn use_teacher_targets(&mut self, teacher: &Teacher) {
        self.objective = self.objective.for_teacher_targets(teacher.skill);
        self.set_targets(&teacher.scores, Mixture::new(teacher.skill, self.data.extended_set.is_some()));
    }

    pub fn use_constant_targets(&mut self) {
        self.set_targets(
            &self.data.get_search_rows().labels.create_initial_scores(),
            Mixture::PREDICTIONS_ONLY,
        );
    }

    /// Mixes the predictions of `scores` into the targets of the rows that the search runs on.
    fn set_targets(&mut self, scores: &[RowVector], mixture: Mixture) {
        let (rows, dispatcher) =
            (self.sample.as_mut().unwrap_or(&mut self.all_rows), self.context.dispatcher);
        rows.targets = mixture.create_targets(dispatcher, rows.binned, scores, &rows.binned.labels.weights);
        rows.teacher_targets = Some(rows.binned.labels.replace_values_by_predictions(dispatcher, scores));
        self.mixture = mixture;
    }

    /// The rows that the teacher was fitted on, and that the ants search.
    pub fn get_search_rows(&self) -> &StudentRows<'_> {
        self.sample.as_ref().unwrap_or(&self.all_rows)
    }

    /// `targets`, with each class weighted by its cost. That moves the splits toward the decision boundary.
    pub fn apply_costs(&self, targets: &EncodedTargets) -> EncodedTargets {
        self.class_costs.as_ref().map_or_else(|| targets.clone(), |costs| targets.reweight_classes(costs))
    }

    /// The power of ten to which a predicted number is rounded. It is far below the noise.
    pub fn get_rounding_exponent(&self) -> i32 {
        let (_, scale) = self.all_rows.targets.score_transform;
        get_decimal_exponent(scale * self.objective.dispersion.sqrt() / 3.0) - 1
    }

    /// The minimum and the maximum of a numeric target, apart from its outliers.
    pub fn compute_target_range(&self) -> [f64; 2] {
        let values = self.data.capped_targets.values.iter().copied();
        [values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max)]
    }

    pub fn build_provenance(&self) -> Provenance {
        Provenance { constraints: self.constraints.descriptions.clone(), ..self.context.build_provenance() }
    }
}
