"""Costs and constraints, as Python parameters."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import recall_score

import antwood


@pytest.fixture(scope="module")
def risk_data():
    rng = np.random.default_rng(0)
    X = rng.random((800, 3))
    return X, (rng.random(800) < 0.5 * X[:, 0] + 0.1 * np.sin(20 * X[:, 0])).astype(int)


def test_costs_shift_the_decision_threshold_but_not_the_probabilities(risk_data):
    X, y = risk_data
    model = clone(antwood.AntTreeClassifier(cost={(1, 0): 5})).fit(X, y)
    probabilities = model.predict_proba(X)[:, 1]
    assert np.array_equal(model.predict(X), probabilities > 1 / 6) and 0 < model.predict(X).mean() < 1
    assert probabilities.mean() == pytest.approx(y.mean(), abs=0.01)


def test_sensitivity_and_monotonic_constraints_hold_together(risk_data):
    X, y = risk_data
    model = antwood.AntTreeClassifier(min_sensitivity={1: 0.9}, increasing=["x0"], require=["x2"]).fit(X, y)
    assert recall_score(y, model.predict(X)) >= 0.9 and "x2" in str(model)
    increasing_inputs = np.column_stack([np.linspace(0, 1, 200), np.full((200, 2), 0.5)])
    assert np.diff(model.predict_proba(increasing_inputs)[:, 1]).min() > -1e-12


def test_an_error_names_the_parameter(risk_data):
    with pytest.raises(ValueError, match="`min_leaf` 900 cannot be met"):
        antwood.AntTreeClassifier(min_leaf=900).fit(*risk_data)
