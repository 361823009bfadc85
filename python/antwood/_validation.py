"""Evaluation of an estimator, and the reports that `evaluate` and `compare` return."""

import json
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._base import TrainingData, add_role_columns, emit_warnings, to_float64, validate_target
from ._settings import Settings, build_settings
from ._tables import InputTable, add_column
from ._tree import Tree

if TYPE_CHECKING:
    from ._trees import TreeClassifier, TreeRegressor

__all__ = ["Comparison", "Report"]


class Report(dict[str, Any]):
    """The metrics that the command prints with `--json`. It prints as the command's text report."""

    def __init__(self, figures: str, text: str, page: str) -> None:
        super().__init__(json.loads(figures))
        self._text, self._page = text, page

    def to_html(self) -> str:
        """Return a self-contained HTML page with the charts."""
        return self._page

    def save(self, path: str | PathLike[str]) -> None:
        """Write the HTML page to `path`."""
        _native.save_page(path, self._page)

    def __repr__(self) -> str:
        return self._text


class Comparison(Report):
    """The result of `compare`. `models` has a fitted estimator for each of its `"candidates"`."""

    models: "list[TreeClassifier | TreeRegressor]"

    @property
    def model(self) -> "TreeClassifier | TreeRegressor":
        """The recommended estimator, fitted on all rows."""
        index: int = self["recommended"]
        return self.models[index]


def prepare_cross_validation(training_data: TrainingData, folds: int | None, **roles: Any) -> Settings:
    """Add the columns of `roles` to the training frame, and return all settings for cross-validation."""
    role_settings = add_role_columns(training_data.frame, training_data.inputs, **roles)
    return training_data.settings + role_settings + build_settings(folds=folds)


class EvaluationMixin(Tree):
    def evaluate(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        folds: int | None = None,
        count: Any = None,
        group: Any = None,
        time: Any = None,
        prefit: bool = False,
    ) -> Report:
        """Cross-validate the estimator's parameters or, with `prefit`, score the fitted model on `X`.

        `count` is the number of observations that a row stands for. Rows with the same `group` stay in one
        fold. With `time`, each fold is predicted from earlier rows. Each is a value per row, or the name of
        a column of `X`, which is then not a feature.
        """
        if not prefit:
            training_data = self._prepare_fit(X, y, sample_weight)
            settings = prepare_cross_validation(training_data, folds, count=count, group=group, time=time)
            report = Report(*_native.evaluate(training_data.frame, training_data.target_name, settings))
        elif folds is None and time is None:
            report = self._evaluate_fitted(InputTable(X), y, sample_weight, count, group)
        else:
            raise ValueError("`folds` and `time` apply to cross-validation, and cannot be used with `prefit`")
        emit_warnings(report["notes"])
        return report

    def _evaluate_fitted(
        self, inputs: InputTable, y: Any, sample_weight: Any, count: Any, group: Any
    ) -> Report:
        check_is_fitted(self)
        if y is None:
            raise ValueError("`evaluate` requires the true targets, but y is None")
        # A column that is passed by name is not among the model's columns.
        has_named_role = isinstance(count, str) or isinstance(group, str)
        frame = inputs.to_frame(None if has_named_role else self._find_columns(inputs))
        target_name, targets = validate_target(y, inputs, frame.settle_names())
        add_column(frame, target_name, targets)
        weights = None if sample_weight is None else to_float64(np.asarray(sample_weight))
        settings = self._build_prediction_settings()
        settings += add_role_columns(frame, inputs, weight=weights, count=count, group=group)
        return Report(*_native.evaluate_model(self._model, frame, target_name, settings))
