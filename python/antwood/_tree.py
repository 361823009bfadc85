"""The base class of the tree estimators: fitting, saving, and matching columns at prediction."""

import logging
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._base import Estimator, TrainingData, add_role_columns, emit_warnings
from ._settings import Settings
from ._tables import InputTable, extract_float_columns


class Tree(Estimator):
    # Users' pickles hold the instance attributes of this class and its subclasses by name, private ones too.
    _learner: ClassVar[str] = "ant"
    _task: ClassVar[str]
    hint_: str | None = None
    """Other parameters to try, if the fitted model is far behind its teacher on held-out rows."""

    def _get_fixed_settings(self) -> Settings:
        """Return the settings that the estimator's class determines, which are not parameters."""
        return [("learner", self._learner), ("task", self._task)]

    def _prepare_fit(self, X: Any, y: Any, sample_weight: Any) -> TrainingData:
        training_data = self._build_training_data(X, y, sample_weight, self._task == "classification")
        training_data.settings.extend(self._get_fixed_settings())
        return training_data

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        count: Any = None,
        group: Any = None,
        time: Any = None,
    ) -> Self:
        """Fit the model. `X` may have text, categories, dates and missing values.

        Rows where `y` is missing are dropped. `sample_weight` says how much a row matters, and `count` how
        many observations it stands for. The learner's internal validation keeps each `group` in one fold,
        and divides the rows by `time`. Each of the last three is a value per row, or the name of a column of
        `X`, which is then not a feature.
        """
        training_data = self._prepare_fit(X, y, sample_weight)
        frame, target_name, settings, inputs, *_ = training_data
        settings += add_role_columns(frame, inputs, count=count, group=group, time=time)
        model, warnings = _native.fit(frame, target_name, settings)
        emit_warnings(warnings)
        self._record_input_features(inputs)
        if model.hint:
            logging.getLogger("antwood").info(model.hint)
        return self._set_model(model, training_data)

    def _set_model(self, model: _native.Model, training_data: TrainingData | None = None) -> Self:
        """Set the fitted attributes. Without `training_data`, the features are those that `model` uses."""
        self._model = model
        self.n_conditions_ = model.conditions
        self.hint_ = model.hint
        if training_data is None:
            feature_names = model.columns
            self.feature_names_in_ = np.array(feature_names, dtype=object)
        else:
            feature_names = training_data.feature_names
        self._positions = [feature_names.index(name) for name in model.columns]
        self.feature_importances_ = np.zeros(len(feature_names))
        self.feature_importances_[self._positions] = model.importances
        return self

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file, which `antwood.load` and the command line read."""
        check_is_fitted(self)
        self._model.save(path)

    def __str__(self) -> str:
        return str(self._model) if self.__sklearn_is_fitted__() else repr(self)

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in self.__dict__

    def _predict_flat(self, X: Any, as_class_indices: bool) -> NDArray[Any]:
        """Return a flat array of each row's class index, or else of its probabilities or predicted value."""
        feature_count = self.__dict__.get("n_features_in_")
        # `predict_matrix` is the fast path for floats. It returns None for input that needs the reader.
        if feature_count is not None and type(X) is np.ndarray:
            predictions = self._model.predict_matrix(X, feature_count, self._positions, as_class_indices)
            if predictions is not None:
                return predictions
        check_is_fitted(self)
        inputs = InputTable(X)
        columns = self._find_columns(inputs)
        if inputs.is_pandas and columns:
            positions = [position for position, _ in columns]
            predictions = self._model.predict_matrix(
                extract_float_columns(X, positions), inputs.column_count, positions, as_class_indices
            )
            if predictions is not None:
                return predictions
        predictions, warnings = self._model.predict(
            inputs.to_frame(columns), self._build_prediction_settings(), as_class_indices
        )
        emit_warnings(warnings)
        return predictions

    def _build_prediction_settings(self) -> Settings:
        return self._build_settings(exclude=["random_state", "n_jobs"])

    def _find_columns(self, inputs: InputTable) -> list[tuple[int, str]] | None:
        """Return the `(position, name)` in `inputs` of each model column, or None to let the reader match.

        Columns are matched by name if both tables have names, and otherwise by position.
        """
        feature_count = getattr(self, "n_features_in_", None)
        feature_names = getattr(self, "feature_names_in_", None)
        positions = self._positions
        if feature_names is not None and (inputs.column_names is not None or feature_count is None):
            input_names = inputs.get_names_or_defaults()
            if input_names != list(feature_names):
                required_names = [feature_names[position] for position in positions]
                if not all(input_names.count(name) == 1 for name in required_names):
                    # The reader matches normalized names, or reports the absent column.
                    return None
                positions = [input_names.index(name) for name in required_names]
        elif inputs.column_count != feature_count:
            raise ValueError(
                f"X has {inputs.column_count} features, "
                f"but {type(self).__name__} is expecting {feature_count} features as input"
            )
        return list(zip(positions, self._model.columns, strict=True))
