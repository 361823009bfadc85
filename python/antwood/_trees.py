"""The classifier and regressor classes from which each learner's estimators derive."""

import re
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin

from . import _native
from ._base import TrainingData
from ._drawing import DrawingMixin
from ._explaining import ExplanationMixin
from ._tables import format_value
from ._validation import EvaluationMixin


def parse_class_labels(class_names: list[str]) -> NDArray[Any]:
    """Infer labels from a model file's `class_names`: integers, booleans, or else strings."""
    if all(re.fullmatch(r"0|-?[1-9]\d{0,17}", name) for name in class_names):
        return np.array([int(name) for name in class_names])
    if set(class_names) <= {"False", "True"}:
        return np.array([name == "True" for name in class_names])
    return np.array(class_names, dtype=object)


class TreeClassifier(ClassifierMixin, DrawingMixin, ExplanationMixin, EvaluationMixin):  # type: ignore[misc]
    """Once fitted it has `classes_`, `feature_importances_` and `n_conditions_`, and prints as its tree."""

    _task = "classification"
    _takes_many_classes: ClassVar[bool] = True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._takes_many_classes
        return tags

    def _prepare_fit(self, X: Any, y: Any, sample_weight: Any) -> TrainingData:
        training_data = super()._prepare_fit(X, y, sample_weight)
        if len(training_data.classes) > 2 and not self._takes_many_classes:
            raise ValueError("Only binary classification is supported. LADTreeClassifier takes more classes.")
        return training_data

    def _set_model(self, model: _native.Model, training_data: TrainingData | None = None) -> Self:
        self.classes_ = (
            np.sort(parse_class_labels(model.classes)) if training_data is None else training_data.classes
        )
        # The index in `classes_` of each model class. The model lacks a class whose rows all have weight 0.
        self._places = np.array(model.find_classes([format_value(label) for label in self.classes_]))
        self._labels: NDArray[Any] = self.classes_[self._places]
        return super()._set_model(model, training_data)

    def predict(self, X: Any) -> NDArray[Any]:
        """Predict each row's most probable class or, with costs, the one with the minimum expected cost."""
        class_indices = self._predict_flat(X, as_class_indices=True)
        return self._labels.take(class_indices)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Predict the probability of each of `classes_`, for each row."""
        model_probabilities = self._predict_flat(X, as_class_indices=False).reshape(-1, len(self._places))
        if self._places.tolist() == list(range(len(self.classes_))):
            return model_probabilities
        probabilities = np.zeros((len(model_probabilities), len(self.classes_)))
        probabilities[:, self._places] = model_probabilities
        return probabilities


class TreeRegressor(RegressorMixin, DrawingMixin, ExplanationMixin, EvaluationMixin):  # type: ignore[misc]
    """Once fitted it has `feature_importances_` and `n_conditions_`, and prints as its tree."""

    _task = "regression"

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Predict the target value of each row."""
        return self._predict_flat(X, as_class_indices=False)


def create_estimator(model: _native.Model) -> TreeClassifier | TreeRegressor:
    """Return an unfitted estimator for the task and learner of `model`; the base class if none matches."""
    base: type[TreeClassifier | TreeRegressor] = TreeClassifier if model.classes else TreeRegressor
    matching_classes = (subclass for subclass in base.__subclasses__() if subclass._learner == model.learner)
    return next(matching_classes, base)()
