"""The public API of the package."""

import json
from os import PathLike
from typing import Any

from . import _decision, _estimators, _native, _validation
from ._base import AntwoodWarning
from ._comparison import compare
from ._decision import *  # noqa: F403
from ._estimators import *  # noqa: F403
from ._tables import InputTable
from ._trees import TreeClassifier, TreeRegressor, create_estimator
from ._validation import *  # noqa: F403

__all__ = ["AntwoodWarning", "compare", "describe", "load"]
__all__ += _decision.__all__
__all__ += _estimators.__all__
__all__ += _validation.__all__


def load(path: str | PathLike[str]) -> TreeClassifier | TreeRegressor:
    """Load a model saved by `save` or by `antwood fit -o`, as a fitted estimator of its learner."""
    model = _native.Model.load(path)
    return create_estimator(model)._set_model(model)


def describe(X: Any) -> list[dict[str, Any]]:
    """Report how each column of `X` is parsed, as `antwood describe --json` does."""
    columns: list[dict[str, Any]] = json.loads(_native.describe(InputTable(X).to_frame()))
    return columns
