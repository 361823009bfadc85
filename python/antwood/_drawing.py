"""Rendering of a model as text, SVG, PNG and HTML."""

from os import PathLike
from typing import Any, Literal

from sklearn import get_config
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._settings import build_settings, convert_parameter
from ._tree import Tree

# A notebook draws a larger model only through `show`, so that the output of a `fit` cell stays small.
MAX_AUTO_DISPLAY_CONDITIONS = 50


class Shown:
    """One view of a model. It prints as text, and displays as SVG in a notebook."""

    def __init__(self, shown: _native.Shown) -> None:
        self._shown = shown

    def to_svg(self) -> str:
        """Return the picture as SVG."""
        return self._shown.to_svg()

    def to_png(self) -> bytes:
        """Return the picture as PNG."""
        return self._shown.to_png()

    def to_html(self) -> str:
        """Return a self-contained HTML page with the model's views, and a form that predicts one row."""
        return self._shown.to_html()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture or the page, according to the extension of `path`: `.svg`, `.png` or `.html`."""
        self._shown.save(path)

    def __repr__(self) -> str:
        return self._shown.to_text()

    def _repr_svg_(self) -> str:
        return self.to_svg()


class DrawingMixin(Tree):
    def show(
        self,
        view: Literal["tree", "outline", "rules", "points"] | None = None,
        *,
        direction: Literal["down", "right"] | None = None,
        positive: object = None,
    ) -> Shown:
        """Return a view of the model to print, display or `save`.

        `view` is the tree, its outline, its rules, or the scorecard ("points") of an alternating tree.
        The default is the tree, or the outline if the picture of the tree would be too large to print.
        `positive` is the label, out of two, whose risk is shown.
        """
        check_is_fitted(self)
        settings = build_settings(view=view, direction=direction) + convert_parameter("positive", positive)
        return Shown(_native.Shown(self._model, settings))

    def _should_display_svg(self) -> bool:
        is_small = self.__sklearn_is_fitted__() and self.n_conditions_ <= MAX_AUTO_DISPLAY_CONDITIONS
        return is_small and get_config()["display"] == "diagram"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not self._should_display_svg():
            return super()._repr_mimebundle_(**options)
        return {"text/plain": str(self), "image/svg+xml": self.show().to_svg()}

    @property
    def _repr_html_(self) -> Any:
        # Notebooks prefer HTML to SVG, so scikit-learn's HTML representation must be hidden.
        if self._should_display_svg():
            raise AttributeError("a fitted tree is displayed as a picture")
        return super()._repr_html_
