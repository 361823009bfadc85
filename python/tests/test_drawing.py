"""Rendering from Python, and display in a notebook."""

import json
from xml.etree import ElementTree

import pytest
from random_models import load_model
from sklearn import config_context
from sklearn.exceptions import NotFittedError

import antwood


@pytest.fixture
def model(penguins):
    return antwood.AntTreeClassifier(max_conditions=2).fit(*penguins)


def test_python_and_cli_render_identical_output(model, run_cli, tmp_path):
    model.save(tmp_path / "model.json")
    rules_view = model.show("rules")
    assert str(rules_view) == run_cli("show", tmp_path / "model.json", "--view", "rules")
    for extension, expected_bytes in [
        ("svg", rules_view.to_svg().encode()),
        ("png", rules_view.to_png()),
        ("html", rules_view.to_html().encode()),
    ]:
        run_cli("show", tmp_path / "model.json", "--view", "rules", "-o", tmp_path / f"cli.{extension}")
        rules_view.save(tmp_path / f"python.{extension}")
        assert (
            (tmp_path / f"cli.{extension}").read_bytes()
            == (tmp_path / f"python.{extension}").read_bytes()
            == expected_bytes
        )


def test_fitted_model_displays_as_svg_in_a_notebook(model):
    bundle = model._repr_mimebundle_()
    assert bundle == {"text/plain": str(model), "image/svg+xml": model.show()._repr_svg_()}
    assert "Gentoo" in ElementTree.fromstring(bundle["image/svg+xml"]).itertext()
    assert not hasattr(model, "_repr_html_")
    with config_context(display="text"):
        assert list(model._repr_mimebundle_()) == ["text/plain"]
    unfitted = antwood.AntTreeClassifier()
    assert "text/html" in unfitted._repr_mimebundle_() and "AntTreeClassifier" in unfitted._repr_html_()


def test_show_takes_the_label_of_the_positive_class():
    model = antwood.CartClassifier().fit([[0], [0], [0], [1]], [False, False, True, True])
    assert "x0 is no → False (risk 33.3%)  [1 of 3]" in str(model)
    assert "x0 is no → False (risk 66.7%)  [2 of 3]" in str(model.show(positive=False))
    assert str(model.show(positive=False)) == str(
        antwood.CartClassifier(positive=False).fit([[0], [0], [0], [1]], [False, False, True, True])
    )


def test_hint_uses_python_syntax(penguins, tmp_path):
    model = antwood.CartClassifier(max_depth=1).fit(*penguins)
    assert model.hint_ is None
    model.save(tmp_path / "model.json")
    model_file = json.loads((tmp_path / "model.json").read_text())
    model_file["provenance"]["held_out_skill"] = {"model": 0.5, "teacher": 0.9}
    assert load_model(model_file, tmp_path).hint_.endswith('try shape="alternating"')


def test_invalid_arguments_raise_specific_errors(model, tmp_path):
    with pytest.raises(NotFittedError):
        antwood.AntTreeClassifier().show()
    with pytest.raises(ValueError, match="view.* takes one of tree, outline, rules, points"):
        model.show("tree.svg")
    with pytest.raises(ValueError, match="only an alternating tree"):
        model.show("points")
    with pytest.raises(ValueError, match=r"\.svg, \.png or \.html"):
        model.show().save(tmp_path / "tree.pdf")
    with pytest.raises(FileNotFoundError):
        model.show().save(tmp_path / "absent" / "tree.svg")
