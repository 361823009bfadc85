"""Reducts as a feature selector."""

import json
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._base import Estimator, emit_warnings


class Selector(SelectorMixin, Estimator):  # type: ignore[misc]
    """Once fitted it has the mask `support_`, and in `report_` the output of `antwood reduce --json`."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the reduct of `X` for the classes in `y`."""
        training_data = self._build_training_data(X, y, sample_weight, is_classification=True)
        self.report_: dict[str, Any] = json.loads(
            _native.reduce(training_data.frame, training_data.target_name, training_data.settings)
        )
        emit_warnings(self.report_["notes"])
        self._record_input_features(training_data.inputs)
        self.support_ = np.isin(training_data.feature_names, self.report_["reduct"])
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_
