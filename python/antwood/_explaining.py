"""Explanations, reason codes and exports."""

import json
import operator
from collections.abc import Callable, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._base import emit_warnings
from ._tables import InputTable, format_value
from ._tree import Tree


class Explanation(dict[str, Any]):
    """The output of `antwood explain --row N --json`. It prints as its `"text"`."""

    def __repr__(self) -> str:
        return str(self["text"])

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(repr(self))


class ExplanationMixin(Tree):
    def explain(self, X: Any, row: int = 0) -> Explanation:
        """Explain the prediction for the row of `X` at position `row`, with counterfactuals."""
        inputs, frame = self._prepare_inputs(X)
        if not -inputs.row_count <= operator.index(row) < inputs.row_count:
            raise IndexError(f"there is no row {row}, since X has {inputs.row_count}")
        settings = self._build_prediction_settings()
        return self._parse_explanation(_native.explain(self._model, frame, settings, row % inputs.row_count))

    def reasons(self, X: Any, top: int = 3) -> Any:
        """Return each row's prediction and `top` reason codes: a table like `X`, or a dict for an array."""
        if operator.index(top) < 1:
            raise ValueError("`top` takes an integer, 1 or more")
        inputs, frame = self._prepare_inputs(X)
        native_columns, warnings = _native.reasons(self._model, frame, self._build_prediction_settings(), top)
        emit_warnings(warnings)
        columns = {}
        for name, values, levels in native_columns:
            if levels is None:
                columns[name] = values
            elif name in ("prediction", "against"):
                labels = [self._get_class_label(level) for level in levels]
                columns[name] = np.array(labels, self.classes_.dtype)[values]
            else:
                columns[name] = np.array([*levels, None], object)[values]
        if inputs.is_pandas:
            return type(X)(columns, index=X.index)
        if inputs.arrow_table is None:
            return columns
        arrow_columns = {
            name: values.tolist() if values.dtype == object else values for name, values in columns.items()
        }
        return nw.from_dict(arrow_columns, backend=inputs.arrow_table.implementation).to_native()

    def ask(self, answer: Callable[[str], object] | None = None) -> Explanation:
        """Prompt for only the values that the model needs, and explain its prediction.

        `answer` maps each question to a value, or to None for a missing value. The default is `input`.
        """
        check_is_fitted(self)

        def read_answer(question: str) -> str:
            value = (answer or input)(question)
            return "" if value is None else format_value(value)

        return self._parse_explanation(
            _native.ask(self._model, self._build_prediction_settings(), read_answer)
        )

    def export(
        self, to: str, *, dialect: str | None = None, table: str | None = None, carry: Sequence[str] = ()
    ) -> str:
        """Return the model as "sql", "python" or "javascript" source code that gives the same predictions.

        SQL is for `dialect` "sqlite" (the default), "duckdb", "postgresql" or "spark". It reads `table`,
        which is "data" by default, and copies its `carry` columns to the result.
        """
        check_is_fitted(self)
        # Not `build_settings`, whose `str` would accept a data frame as the name of a table.
        settings = [
            (name, value) for name, value in [("dialect", dialect), ("table", table)] if value is not None
        ]
        settings += [("carry", column) for column in ([carry] if isinstance(carry, str) else carry)]
        return _native.export(self._model, to, settings)

    def _prepare_inputs(self, X: Any) -> tuple[InputTable, _native.Frame]:
        check_is_fitted(self)
        inputs = InputTable(X)
        return inputs, inputs.to_frame(self._find_columns(inputs))

    def _get_class_label(self, class_name: str) -> Any:
        """Return the label that `predict` gives for the model's class `class_name`."""
        return self._labels.tolist()[self._model.classes.index(class_name)]

    def _parse_explanation(self, report_json: str) -> Explanation:
        explanation = Explanation(json.loads(report_json))
        emit_warnings(explanation["notes"])
        if probabilities := explanation["probabilities"]:
            explanation["probabilities"] = {
                self._get_class_label(name): probabilities[name] for name in self._model.classes
            }
            for outcome in [explanation, *explanation["flips"]]:
                outcome["prediction"] = self._get_class_label(outcome["prediction"])
        return explanation
