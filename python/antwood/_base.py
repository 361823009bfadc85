"""The base class of all estimators, which converts parameters and training data for Rust."""

import inspect
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ._native import Frame
from ._settings import Settings, convert_parameter
from ._tables import InputTable, add_column, add_levels, factorize, is_exact_in_float64, is_missing


class AntwoodWarning(UserWarning):
    """A warning about an automatic decision, such as the exclusion of a column."""


def emit_warnings(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, AntwoodWarning, stacklevel=3)


class TrainingData(NamedTuple):
    frame: Frame
    target_name: str
    settings: Settings
    inputs: InputTable
    feature_names: list[str]
    """The name that a model uses for each column of `inputs`."""
    classes: NDArray[Any]
    """The sorted class labels. Empty for regression."""


def make_unique_name(name: str, existing_names: Sequence[str]) -> str:
    return make_unique_name(f"{name}_", existing_names) if name in existing_names else name


def validate_target(y: Any, inputs: InputTable, column_names: Sequence[str]) -> tuple[str, NDArray[Any]]:
    """Return a name for `y` that is not in `column_names`, and `y` as a vector as long as `inputs`."""
    name = getattr(y, "name", None)
    targets = column_or_1d(np.asarray(y), warn=True)
    check_consistent_length(inputs.table, targets)
    return make_unique_name(name if isinstance(name, str) and name else "y", column_names), targets


def add_class_column(frame: Frame, name: str, y: NDArray[Any]) -> NDArray[Any]:
    """Add the labels `y` to `frame`, and return the sorted classes."""
    codes, labels = factorize(y)
    try:
        classes = np.sort(np.array(labels, dtype=y.dtype))
    except TypeError:
        raise ValueError("Unknown label type: y mixes labels that cannot be compared") from None
    if not all(isinstance(label, str) for label in labels):
        # Numeric labels with missing values have dtype object, so their dtype is inferred again.
        classes = np.array(classes.tolist(), None if y.dtype == object else y.dtype)
    if classes.dtype.kind != "O":
        # Repeated, because scikit-learn takes all-distinct values for a regression target.
        with np.errstate(invalid="ignore"):
            check_classification_targets(classes.repeat(3))
    if is_exact_in_float64(classes):
        frame.add_numbers(name, np.array([*labels, np.nan], np.float64)[codes], False)
    else:
        add_levels(frame, name, codes, labels, False)
    return classes


def to_float64(values: NDArray[Any]) -> NDArray[np.float64]:
    """Convert `values` to an aligned float64 array, with NaN for missing values."""
    if values.dtype == object:
        values = np.array([np.nan if is_missing(value) else value for value in values])
    return np.require(values, np.float64, "A")


def add_role_columns(frame: Frame, inputs: InputTable, **roles: Any) -> Settings:
    """Return the settings for `roles`. Each is a column name, or a value per row that is added to `frame`."""
    settings = []
    for role, column in roles.items():
        if isinstance(column, str):
            settings.append((role, column))
        elif column is not None:
            is_series = hasattr(column, "iloc") and column.ndim == 1
            values = column if is_series else column_or_1d(np.asarray(column))
            check_consistent_length(inputs.table, values)
            series_name = getattr(values, "name", None)
            # A column of `X` that is passed by value must not remain a feature.
            if isinstance(series_name, str) and series_name in (inputs.column_names or []):
                settings.append(("ignore", series_name))
            add_column(frame, make_unique_name(role, frame.settle_names()), values)
            settings.append((role, frame.settle_names()[-1]))
    return settings


class Estimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle from an earlier release lacks the parameters that have been added since.
        parameters = inspect.signature(type(self)).parameters.values()
        defaults = {
            parameter.name: parameter.default
            for parameter in parameters
            if parameter.default is not parameter.empty
        }
        super().__setstate__(defaults | state)

    def _build_settings(self, exclude: Sequence[str] = ()) -> Settings:
        """Convert the parameters, except those in `exclude`, to settings under their Rust names."""
        settings = []
        for name in self._get_param_names():
            if name in exclude:
                continue
            value = getattr(self, name)
            if name == "n_jobs":
                settings += convert_parameter("threads", effective_n_jobs(value))
            elif name == "random_state":
                seed = value.randint(2**31) if isinstance(value, np.random.RandomState) else value
                settings += convert_parameter("seed", seed)
            else:
                settings += convert_parameter(name, value)
        return settings

    def _build_training_data(
        self, X: Any, y: Any, sample_weight: Any, is_classification: bool
    ) -> TrainingData:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        inputs, settings = InputTable(X), self._build_settings()
        frame = inputs.to_frame()
        feature_names = frame.settle_names()
        if inputs.column_names is None:
            # Without column names there is no evidence that a column is an identifier.
            settings += [("use_column", name) for name in feature_names]

        target_name, targets = validate_target(y, inputs, feature_names)
        if is_classification:
            classes = add_class_column(frame, target_name, targets)
        else:
            classes = np.array([])
            frame.add_numbers(target_name, to_float64(targets), False)

        if sample_weight is not None:
            weights, row_count = to_float64(np.asarray(sample_weight)), inputs.row_count
            if weights.shape not in [(), (row_count,)]:
                raise ValueError(f"sample_weight has shape {weights.shape}, but X has {row_count} rows")
            weight_name = make_unique_name("sample_weight", [*feature_names, target_name])
            frame.add_numbers(weight_name, np.broadcast_to(weights, row_count), False)
            settings.append(("weight", weight_name))
        return TrainingData(frame, target_name, settings, inputs, feature_names, classes)

    def _record_input_features(self, inputs: InputTable) -> None:
        self.n_features_in_ = inputs.column_count
        if inputs.column_names is None:
            self.__dict__.pop("feature_names_in_", None)
        else:
            self.feature_names_in_ = np.array(inputs.column_names, dtype=object)
