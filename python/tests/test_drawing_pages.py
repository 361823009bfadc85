"""A model's HTML page, in headless Chromium."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from random_models import build_gate, build_leaf, build_model_file, load_model
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import antwood

ESTIMATORS = {
    "ant": antwood.AntTreeClassifier(),
    "costs": antwood.AntTreeClassifier(shape="alternating", cost="no:yes=4"),
    "regression": antwood.AntTreeRegressor(),
    "alternating regression": antwood.AntTreeRegressor(shape="alternating", max_conditions=7),
    "cart": antwood.CartClassifier(),
    "ant-classic": antwood.AntClassicClassifier(),
    "adtree": antwood.ADTreeClassifier(),
    "ladtree": antwood.LADTreeClassifier(),
    "rsh2": antwood.RoughSetTreeClassifier(),
    "hacrs": antwood.HACRsClassifier(),
    "id3": antwood.ID3Classifier(),
}

# Enters each row in the form, and returns the unrounded predictions that the page stores in tooltips.
PREDICT_ROWS_SCRIPT = """
return arguments[0].map((row) => {
  for (const label of document.querySelectorAll("label")) {
    const [field, value] = [label.control, row[label.textContent]];
    const unlisted = field.options && ![...field.options].some((option) => option.text === value);
    field.value = !field.options ? value : !value ? "(missing)" : unlisted ? "(a new category)" : value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return [...document.querySelectorAll("#answer output")].map((output) => output.title);
});
"""

# Returns the labels of the visible SVG that overflow it or overlap another label.
FIND_COLLISIONS_SCRIPT = """
const svg = document.querySelector("[data-panel]:not([hidden]) svg");
const bounds = svg.getBoundingClientRect();
const texts = [...svg.querySelectorAll("text:not(.share)")];
const boxes = texts.map((text) => text.getBoundingClientRect());
const overlaps = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 3;
const overflows = (box) =>
  box.left < bounds.left || box.right > bounds.right || box.top < bounds.top || box.bottom > bounds.bottom;
const collides = (box) => overflows(box) || boxes.some((other) => other !== box && overlaps(box, other));
return texts.filter((_, index) => collides(boxes[index])).map((text) => text.textContent);
"""


def generate_loans(seed, row_count, jobs):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "income": rng.integers(0, 200, row_count).astype(float),
            "job": rng.choice(np.array(jobs, dtype=object), row_count),
            "opened": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 60, row_count), "D"),
        }
    )
    score = table.income / 50 + 2 * table.job.isin(jobs[:2]) + 2 * (table.opened > "2024-02-01")
    table.loc[::7, "income"] = np.nan
    return table, score + rng.normal(0, 0.4, row_count)


def open_page(browser, model, directory):
    model.show().save(directory / "page.html")
    browser.get((directory / "page.html").as_uri())


def fit_model(name):
    X, score = generate_loans(0, 120, ["fixed", "own", "none", "part", None])
    return ESTIMATORS[name].fit(X, score if "regression" in name else np.where(score > 4, "yes", "no"))


@pytest.mark.parametrize("name", ESTIMATORS)
def test_page_predictions_match_predict(name, browser, tmp_path):
    model = fit_model(name)
    X, _ = generate_loans(1, 60, ["fixed", "own", "none", "part", "never seen", None])
    open_page(browser, model, tmp_path)
    form_rows = X.astype(str).where(X.notna(), "").to_dict("records")
    predictions = np.array(browser.execute_script(PREDICT_ROWS_SCRIPT, form_rows))
    assert len(set(predictions[:, 0])) > 1
    if "regression" in name:
        np.testing.assert_allclose(predictions[:, 0].astype(float), model.predict(X), rtol=0, atol=1e-9)
    else:
        assert predictions[:, 0].tolist() == model.predict(X).tolist()
        np.testing.assert_allclose(
            predictions[:, 1:].astype(float), model.predict_proba(X), rtol=0, atol=1e-9
        )


@pytest.mark.parametrize("name", ESTIMATORS)
def test_no_text_collides_in_any_view(name, browser, tmp_path):
    """Needs Arial, Helvetica or Liberation Sans, whose metrics the layout uses."""
    open_page(browser, fit_model(name), tmp_path)
    for tab in browser.find_elements("css selector", "nav button"):
        tab.click()
        assert browser.execute_script(FIND_COLLISIONS_SCRIPT) == []


def test_changing_a_value_highlights_its_paths(browser, tmp_path):
    x = np.arange(200.0)
    X = pd.DataFrame({"dose": x})
    model = antwood.AntTreeRegressor(max_conditions=1).fit(X, x.clip(50, 150))
    low_leaf_value, high_leaf_value = model.predict(X)[[0, -1]]
    open_page(browser, model, tmp_path)
    field, slider = browser.find_elements("tag name", "input")
    prediction = browser.find_element("id", "prediction")

    def get_highlighted_nodes():
        elements = browser.find_elements("css selector", "[data-panel=tree] .reached")
        return sorted({int(element.get_attribute("data-id").removeprefix("node-")) for element in elements})

    weight_labels = browser.find_elements("css selector", "[data-panel=tree] .share")
    assert get_highlighted_nodes() == [0, 1, 2]
    assert sum(int(label.text.rstrip("%")) for label in weight_labels) == 100
    slider.send_keys(Keys.END)
    assert get_highlighted_nodes() == [0, 2] and float(prediction.text) == pytest.approx(high_leaf_value)
    field.send_keys(Keys.CONTROL, "a", Keys.NULL, "3", Keys.ENTER)
    assert get_highlighted_nodes() == [0, 1] and float(prediction.text) == pytest.approx(low_leaf_value)
    field.send_keys("x")
    assert get_highlighted_nodes() == [] and '"3x" is not a number' in prediction.text


def test_binary_column_is_a_choice_and_the_prediction_is_clamped(browser, tmp_path):
    gates = [build_gate("smoker", {"at_most": 0}, True), build_gate("smoker", {"above": 0})]
    branches = [{"gate": gate, "child": child} for child, gate in enumerate(gates, 1)]
    nodes = [
        build_leaf([1000.0]) | {"splits": [{"branches": branches}]},
        build_leaf([0.25]),
        build_leaf([9.0]),
    ]
    columns = [{"name": "smoker", "kind": "number", "had_gaps": False, "is_binary": True}]
    model_file = build_model_file({"name": "y", "range": [0, 1005.5]}, "identity", columns, nodes)
    open_page(browser, load_model(model_file, tmp_path), tmp_path)
    for label, expected_prediction in [("yes", "1005.5"), ("no", "1000.25"), ("(missing)", "1000.25")]:
        Select(browser.find_element("tag name", "select")).select_by_visible_text(label)
        assert browser.find_element("id", "prediction").text == expected_prediction


def test_markup_in_names_is_escaped(browser, tmp_path):
    payload = "</script></title><img src=x onerror=document.title=1><!--'`${x}&amp;]]>"
    levels, classes = [f"a{payload}", "__proto__"], [f"b{payload}", "constructor"]
    X = pd.DataFrame({payload: levels * 40, "__proto__": np.arange(80.0)})
    y = pd.Series([classes[row % 2 and row > 30] for row in range(80)], name=f"c{payload}")
    model = antwood.CartClassifier().fit(X, y)
    open_page(browser, model, tmp_path)
    assert browser.title == f"c{payload}: tree with 2 conditions"
    assert browser.execute_script("return [document.images.length, document.scripts.length]") == [0, 4]
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert {label.text for label in browser.find_elements("tag name", "label")} == set(X.columns)
    browser.find_element("css selector", "[type=range]").send_keys(Keys.END)
    for level, expected_class in zip(levels, classes, strict=True):
        Select(browser.find_element("tag name", "select")).select_by_visible_text(level)
        assert expected_class in browser.find_element("id", "prediction").text
    for view in ["tree", "rules"]:
        svg = ElementTree.fromstring(model.show(view).to_svg())
        allowed_tags = {"svg", "g", "title", "text", "rect", "circle", "path", "polyline"}
        assert {element.tag.partition("}")[2] for element in svg.iter()} <= allowed_tags
        assert payload.replace(" ", "") in "".join("".join(svg.itertext()).split())
