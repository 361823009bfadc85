"""The metrics of one fit on one fold.

Skill is the percentage of the constant model's log loss that a model removes, where the constant model
predicts the training rows' class proportions. For a numeric target it is R² in percent.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score

from runners import FitResult, is_regression

# A pure leaf gives the other classes probability 0, so one error would make a peer's log loss infinite.
MIN_PROBABILITY = 1e-3

Metrics = dict[str, float]


def compute_log_loss(probabilities: NDArray[np.float64], is_true_class: NDArray[np.bool_]) -> float:
    """`is_true_class` has a column per class, and `probabilities` broadcasts to its shape."""
    return float(-np.log((probabilities * is_true_class).sum(axis=1).clip(MIN_PROBABILITY)).mean())


def compute_auc(probabilities: NDArray[np.float64], is_true_class: NDArray[np.bool_]) -> float:
    """Return the unweighted mean of the one-versus-rest AUCs of the classes that have test rows."""
    has_rows = is_true_class.any(axis=0)
    return float(roc_auc_score(is_true_class[:, has_rows], probabilities[:, has_rows]))


def compute_scores(result: FitResult, train: pd.DataFrame, test: pd.DataFrame) -> Metrics:
    y_true = test.iloc[:, -1].to_numpy()
    if is_regression(test):
        return {"skill": 100 * r2_score(y_true, result.predictions)}
    accuracy = 100 * accuracy_score(y_true, result.predictions)
    if result.probabilities is None:
        return {"accuracy": accuracy}
    classes, probabilities = result.probabilities.columns, result.probabilities.to_numpy(np.float64)
    is_true_class = y_true[:, None] == classes.to_numpy()
    training_proportions = np.asarray(train.iloc[:, -1].value_counts(normalize=True)[classes], np.float64)
    log_loss = compute_log_loss(probabilities, is_true_class)
    return {
        "skill": 100 * (1 - log_loss / compute_log_loss(training_proportions, is_true_class)),
        "AUC": 100 * compute_auc(probabilities, is_true_class),
        "accuracy": accuracy,
        "log loss": log_loss,
    }


def compute_metrics(result: FitResult, train: pd.DataFrame, test: pd.DataFrame) -> Metrics:
    return compute_scores(result, train, test) | {
        "conditions": float(result.condition_count),
        "nodes": result.node_count,
        "numbers": result.parameter_count,
        "seconds": result.seconds,
    }
