//! The results of an evaluation, computed from held-out predictions.

use std::collections::BTreeMap;

use antwood_core::Model;
use serde::Serialize;

use super::calibration::Calibration;
use super::estimate::{Estimate, Interval};
use super::folds::Design;
use super::metrics::{Measure, Scores};
use super::prediction_set::PredictionSet;
use super::roc::RocCurve;
use super::stability::ColumnUse;

/// The performance of a learner or a saved model on held-out rows. Rows count by their sample weights.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The learner's name.
    pub learner: String,
    /// The target's name.
    pub target: String,
    /// The validation scheme.
    pub design: Design,
    /// The number of rows that were scored, times their `count`.
    pub rows: usize,
    /// The number of conditions in the saved model, or its mean over the folds' models.
    pub conditions: f64,
    /// The scores over all held-out rows, pooled.
    #[serde(flatten)]
    pub scores: Scores,
    /// Their 95% confidence intervals.
    pub intervals: BTreeMap<Measure, Interval>,
    /// The mean scores of the folds' models on their training rows; empty for a saved model.
    pub training: Scores,
    /// The baseline: the scores of the best constant prediction for the held-out rows. That is their most
    /// frequent or lowest-cost class, with the class proportions as probabilities, or their mean (for MAE,
    /// their median).
    pub constant: Scores,
    /// The class that the baseline predicts.
    pub constant_class: Option<String>,
    /// The classes in sorted order; empty for regression.
    pub classes: Vec<String>,
    /// The confusion matrix of the held-out rows: `confusion[actual][predicted]` is a total weight.
    pub confusion: Vec<Vec<f64>>,
    /// The misclassification costs of `Measure::Cost`, as `costs[actual][predicted]`; empty if every error
    /// costs 1.
    pub costs: Vec<Vec<f64>>,
    /// For each minimum sensitivity or precision, a sentence that says whether the held-out rows meet it.
    pub floors: Vec<String>,
    /// The one-vs-rest metrics of each class.
    pub per_class: Vec<ClassResult>,
    /// The calibration curve.
    pub calibration: Calibration,
    /// How many of the folds' models use each column; empty for a saved model.
    pub stability: Vec<ColumnUse>,
    /// The results of each fold; empty for a saved model.
    pub folds: Vec<FoldResult>,
    /// One-line warnings.
    pub notes: Vec<String>,
}

/// The results of one fold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FoldResult {
    /// The number of held-out rows.
    pub rows: usize,
    /// The number of training rows.
    pub training_rows: usize,
    /// The number of conditions in the model.
    pub conditions: usize,
    /// Its scores on the held-out rows.
    #[serde(flatten)]
    pub scores: Scores,
}

/// The one-vs-rest metrics of a class. A proportion whose denominator is 0 is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassResult {
    /// The class's name.
    pub class: String,
    /// Its prevalence: the fraction of the rows that are in it.
    pub share: f64,
    /// Its mean predicted probability, which should be near its prevalence.
    pub mean_probability: f64,
    /// The fraction of its rows that are predicted as it, also called recall.
    pub sensitivity: Option<f64>,
    /// The 95% confidence interval of the sensitivity.
    pub sensitivity_interval: Option<Interval>,
    /// The fraction of the rows predicted as it that are in it.
    pub precision: Option<f64>,
    /// The 95% confidence interval of the precision.
    pub precision_interval: Option<Interval>,
    /// The fraction of the other rows that are not predicted as it.
    pub specificity: Option<f64>,
    /// The area under its ROC curve.
    pub auc: Option<f64>,
    /// Up to about 200 points of that curve, each a false-positive rate and a sensitivity.
    pub roc: Vec<[f64; 2]>,
}

impl ClassResult {
    fn from_predictions(predictions: &PredictionSet, class: usize) -> Self {
        let is_actual = |row: usize| predictions.targets.get_class(row) == class;
        let is_predicted = |row: usize| predictions.predicted_classes[row] == class;
        let prevalence = predictions.estimate_proportion(|_| true, is_actual);
        let mean_probability = predictions.estimate_mean(|row| Some(predictions.get_output(row, class)));
        let sensitivity = predictions.estimate_sensitivity(class);
        let precision = predictions.estimate_proportion(is_predicted, is_actual);
        let specificity = predictions.estimate_proportion(|row| !is_actual(row), |row| !is_predicted(row));
        let roc_curve = RocCurve::from_predictions(predictions, class);
        let get_value = |estimate: Option<Estimate>| estimate.map(|estimate| estimate.value);
        Self {
            class: predictions.targets.target.classes[class].clone(),
            share: get_value(prevalence).unwrap_or_default(),
            mean_probability: get_value(mean_probability).unwrap_or_default(),
            sensitivity_interval: sensitivity.as_ref().map(Estimate::compute_wilson_interval),
            sensitivity: get_value(sensitivity),
            precision_interval: precision.as_ref().map(Estimate::compute_wilson_interval),
            precision: get_value(precision),
            specificity: get_value(specificity),
            auc: roc_curve.as_ref().map(|curve| curve.auc.value),
            roc: roc_curve.map(|curve| curve.points).unwrap_or_default(),
        }
    }
}

impl Evaluation {
    /// Evaluates the `predictions` of `models`. The fields that need the training rows are left empty.
    pub(super) fn from_predictions(
        predictions: &PredictionSet,
        models: &[Model],
        scheme: Design,
        notes: Vec<String>,
    ) -> Self {
        let target = &predictions.targets.target;
        let scores: Vec<_> = predictions.iter_scores().collect();
        let baseline = predictions.compute_baseline();
        Self {
            learner: models[0].provenance().learner.clone(),
            target: target.name.clone(),
            design: scheme,
            rows: predictions.observation_count(),
            conditions: compute_mean_condition_count(models),
            scores: scores.iter().map(|(metric, score)| (*metric, score.value)).collect(),
            intervals: scores.iter().filter_map(|(metric, score)| Some((*metric, score.interval?))).collect(),
            training: Scores::new(),
            constant: baseline.scores,
            constant_class: baseline.class,
            classes: target.classes.clone(),
            confusion: predictions.compute_confusion_matrix(),
            floors: Vec::new(),
            costs: target.costs.clone(),
            per_class: (0..target.classes.len())
                .map(|class| ClassResult::from_predictions(predictions, class))
                .collect(),
            calibration: Calibration::from_predictions(predictions),
            stability: Vec::new(),
            folds: Vec::new(),
            notes,
        }
    }
}

pub fn compute_mean_condition_count(models: &[Model]) -> f64 {
    models.iter().map(Model::conditions).sum::<usize>() as f64 / models.len() as f64
}
