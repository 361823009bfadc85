"""Decision analysis."""

import json
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any, Literal, Self

import numpy as np

from . import _native
from ._base import emit_warnings
from ._settings import Settings, build_settings

__all__ = ["Decision", "DecisionAnalysis", "DecisionDialog"]

Rule = Literal["expected", "utility", "maximin", "maximax"]
View = Literal["tree", "risk", "tornado", "sensitivity", "plane"]
Classifiers = Mapping[str, Mapping[str, Any]]


class Svg(str):
    """SVG source, which a notebook displays as an image."""

    def _repr_svg_(self) -> str:
        return str(self)


class DecisionAnalysis(Mapping[str, Any]):
    """The analysis of a decision. It prints as the report, and has the keys of `antwood decide --json`."""

    def __init__(self, native: _native.DecisionAnalysis) -> None:
        self._native = native
        self._report: dict[str, Any] = json.loads(native.to_json())

    def __getitem__(self, key: str) -> Any:
        return self._report[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._report)

    def __len__(self) -> int:
        return len(self._report)

    def __repr__(self) -> str:
        return self._native.to_text()

    def _repr_html_(self) -> str:
        return self._native.to_html_fragment()

    def to_html(self) -> str:
        """Return the full report with its pictures, as one HTML page."""
        return self._native.to_html()

    def to_svg(self, picture: View = "tree") -> Svg:
        """Return one picture, which a notebook displays inline."""
        return Svg(self._native.to_svg(picture))

    def save(self, path: str | PathLike[str], picture: View | None = None) -> None:
        """Write the report as `.html`, or a picture (by default the tree) as `.svg` or `.png`."""
        self._native.save(path, picture)


class DecisionDialog:
    """An interactive traversal of a decision, with a recommendation at each step. It prints as its prompt."""

    def __init__(self, native: _native.DecisionDialog) -> None:
        self._native = native

    def __repr__(self) -> str:
        return self._native.to_text()

    @property
    def situation(self) -> dict[str, Any]:
        """The `offers` with their values, the `beliefs`, the `totals` and the `history`."""
        situation: dict[str, Any] = json.loads(self._native.to_json())
        return situation

    @property
    def finished(self) -> bool:
        """Whether a terminal node has been reached."""
        return not self.situation["offers"]

    def answer(self, answer: str = "") -> Self:
        """Enter a choice or an observed outcome. An empty `answer` takes the recommended choice."""
        self._native.answer(str(answer))
        return self

    def back(self) -> Self:
        """Undo the last answer, if there is one."""
        self._native.back()
        return self


class Decision:
    """A decision, read from a TOML file.

    `classifiers` maps the name of a test to the report of a classifier's `evaluate`, or to any mapping
    with `classes` and a `confusion` matrix of actual by predicted class. It gives the test's likelihoods.
    """

    def __init__(self, path: str | PathLike[str], *, classifiers: Classifiers | None = None) -> None:
        self._native = _native.DecisionProblem.load(path, _serialize_classifiers(classifiers))

    @classmethod
    def from_text(cls, text: str, *, classifiers: Classifiers | None = None) -> Self:
        """Parse a decision from the TOML in `text`."""
        decision = cls.__new__(cls)
        decision._native = _native.DecisionProblem.parse(text, _serialize_classifiers(classifiers))
        return decision

    def analyse(
        self,
        *,
        rule: Rule | None = None,
        risk_tolerance: float | None = None,
        set: Mapping[str, float] | None = None,
        vary: Mapping[str, tuple[float, float]] | None = None,
        draws: int | None = None,
        random_state: int | None = None,
    ) -> DecisionAnalysis:
        """Compute everything that `antwood decide` reports.

        `set` overrides the values of variables, and `vary` gives their ranges for the sensitivity analysis.
        """
        settings = _build_decision_settings(
            set, rule=rule, risk_tolerance=risk_tolerance, draws=draws, seed=random_state
        )
        settings += [("vary", f"{name}={low}:{high}") for name, (low, high) in (vary or {}).items()]
        analysis = DecisionAnalysis(self._native.analyse(settings))
        emit_warnings(analysis["notes"])
        return analysis

    def value(
        self,
        *,
        rule: Rule | None = None,
        risk_tolerance: float | None = None,
        set: Mapping[str, float] | None = None,
    ) -> float:
        """Return only the value of the optimal policy, which is fast enough to call in a loop."""
        return self._native.value(_build_decision_settings(set, rule=rule, risk_tolerance=risk_tolerance))

    def dialog(
        self,
        *,
        rule: Rule | None = None,
        risk_tolerance: float | None = None,
        set: Mapping[str, float] | None = None,
    ) -> DecisionDialog:
        """Start an interactive traversal, as `antwood decide --interactive` does."""
        settings = _build_decision_settings(set, rule=rule, risk_tolerance=risk_tolerance)
        dialog = DecisionDialog(self._native.dialog(settings))
        emit_warnings(dialog.situation["notes"])
        return dialog


def _build_decision_settings(variables: Mapping[str, float] | None, **options: object) -> Settings:
    assignments = [("set", f"{name}={value}") for name, value in (variables or {}).items()]
    return build_settings(**options) + assignments


def _serialize_classifiers(classifiers: Classifiers | None) -> list[tuple[str, str]]:
    def serialize_report(report: Mapping[str, Any]) -> str:
        if not isinstance(report, Mapping) or not {"classes", "confusion"} <= report.keys():
            raise TypeError("`classifiers` takes what a classifier's `evaluate(X, y)` returns, for each test")
        confusion = np.asarray(report["confusion"], dtype=float).tolist()
        return json.dumps({"classes": [str(name) for name in report["classes"]], "confusion": confusion})

    return [(test, serialize_report(report)) for test, report in (classifiers or {}).items()]
