import numpy as np
import pandas as pd
import pytest

import antwood

MARKUP_PAYLOAD = "</script><img src=x onerror=alert(1)>"


def find_elements(parent, selector):
    return parent.find_elements("css selector", selector)


def open_page(browser, report, directory):
    report.save(directory / "report.html")
    browser.get((directory / "report.html").as_uri())


def test_evaluation_page_has_its_charts_and_escapes_markup(browser, penguins, tmp_path):
    X, y = penguins
    X, y = (
        X.rename(columns={"bill_length_mm": MARKUP_PAYLOAD}),
        y.replace("Gentoo", MARKUP_PAYLOAD).rename(MARKUP_PAYLOAD + "!"),
    )
    report = antwood.CartClassifier().evaluate(X, y)
    open_page(browser, report, tmp_path)
    charts = {chart.get_attribute("aria-label"): chart.text for chart in find_elements(browser, "svg")}
    assert list(charts) == ["ROC curve", "Confusion matrix", "Calibration", "Stability"]
    assert all("onerror" in charts[name] for name in ["ROC curve", "Stability"])
    assert f"{report['confusion'][1][1]:.0f}" in charts["Confusion matrix"].split()
    assert f"{report['accuracy']:.1%}" in find_elements(browser, "table")[0].text
    assert not find_elements(browser, "img")


def test_selecting_a_candidate_shows_its_tree(browser, penguins, tmp_path):
    comparison = antwood.compare(*penguins, learner="cart", max_conditions=5, folds=2)
    open_page(browser, comparison, tmp_path)

    def get_visible_title():
        (panel,) = [panel for panel in find_elements(browser, "[data-panel]") if panel.is_displayed()]
        return find_elements(panel, "svg")[0].get_attribute("aria-label")

    def get_model_title(index):
        return str(comparison.models[index]).splitlines()[0]

    assert get_visible_title() == get_model_title(comparison["recommended"])
    for container, index in [("svg", 0), ("svg", 1), (".sizes", 3), (".sizes", 4)]:
        find_elements(browser, f"{container} [data-id='model-{index}']")[0].click()
        assert get_visible_title() == get_model_title(index)
    assert len({get_model_title(index) for index in [0, 1, 3, 4]}) == 4


@pytest.mark.filterwarnings("ignore::antwood.AntwoodWarning")
def test_pages_contain_no_training_values():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.random(200), "name": [f"person-{row // 2}" for row in range(200)]})
    y = X["x"] + rng.random(200)
    reports = [
        antwood.CartRegressor().evaluate(X, y, group="name"),
        antwood.compare(X, y, learner="cart", max_conditions=3, folds=2, group="name"),
    ]
    for page in [report.to_html() for report in reports]:
        assert "<svg" in page and "person-" not in page
        assert not any(repr(value)[:9] in page for value in [*X["x"], *y])
