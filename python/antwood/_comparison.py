"""Comparison of learners, shapes and sizes by cross-validation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._base import Estimator, TrainingData, emit_warnings
from ._trees import TreeClassifier, TreeRegressor, create_estimator
from ._validation import Comparison, prepare_cross_validation


class KeywordOptions(Estimator):
    """Keyword options, which are converted for Rust in the same way as an estimator's parameters."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.__dict__.update(options)

    def _get_param_names(self) -> list[str]:
        return list(self.__dict__)


def compare(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    folds: int | None = None,
    count: Any = None,
    group: Any = None,
    time: Any = None,
    progress: Callable[[float], object] | None = None,
    **options: Any,
) -> Comparison:
    """Cross-validate learners, shapes and sizes, and find the smallest model that is as good as the best.

    `folds`, `count`, `group` and `time` are as for an estimator's `evaluate`. `options` are the command's,
    under the estimators' parameter names: `max_conditions`, `cost`, `measure`, `also`, `task`, `n_jobs` and
    so on. `progress` is called, from other threads, with the completed fraction of the work.
    """
    targets, task = np.asarray(y), options.get("task")
    has_class_labels = task == "classification" or (task is None and targets.dtype.kind not in "iuf")
    training_data = KeywordOptions(options)._build_training_data(X, y, sample_weight, has_class_labels)
    settings = prepare_cross_validation(training_data, folds, count=count, group=group, time=time)
    report_formats, models = _native.compare(
        training_data.frame, training_data.target_name, settings, progress
    )
    if models[0].classes and not has_class_labels:
        # Rust inferred classification from a numeric `y`. The self-comparison drops NaN.
        training_data = training_data._replace(classes=np.unique(targets[targets == targets]))
    comparison = Comparison(*report_formats)
    role_columns = [comparison["design"][role] for role in ("group", "time")] + [dict(settings).get("count")]
    ignored_columns = [value for option, value in settings if option == "ignore"]
    ignored_columns += [name for name in role_columns if name in training_data.feature_names]
    common_parameters = {**options, "ignore": ignored_columns or None}
    comparison.models = [
        build_fitted_estimator(candidate, model, training_data, common_parameters)
        for candidate, model in zip(comparison["candidates"], models, strict=True)
    ]
    emit_warnings(comparison["notes"])
    return comparison


def build_fitted_estimator(
    candidate: dict[str, Any],
    model: _native.Model,
    training_data: TrainingData,
    common_parameters: dict[str, Any],
) -> TreeClassifier | TreeRegressor:
    """Return an estimator that holds `model`, with parameters that would fit it again."""
    estimator = create_estimator(model)
    reference_overrides = {"max_depth": None, "objective": None} if candidate["is_ceiling"] else {}
    parameters = {
        **common_parameters,
        **reference_overrides,
        "shape": candidate["shape"],
        "crisp": candidate["crisp"],
        candidate["limited_by"]: candidate["limit"],
    }
    estimator.set_params(**{name: parameters[name] for name in estimator.get_params() if name in parameters})
    estimator._record_input_features(training_data.inputs)
    return estimator._set_model(model, training_data)
