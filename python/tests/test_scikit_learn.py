"""The estimators follow scikit-learn's API contract, and work with its tools."""

import copy
import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import antwood

ESTIMATOR_CLASSES = [
    getattr(antwood, name)
    for name in antwood.__all__
    if name.endswith(("Classifier", "Regressor", "Selector"))
]


@parametrize_with_checks(
    [estimator_class() for estimator_class in ESTIMATOR_CLASSES]
    + [antwood.AntTreeClassifier(shape="alternating")]
)
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator_class", ESTIMATOR_CLASSES)
def test_every_argument_is_typed_and_documented(estimator_class):
    for name, parameter in inspect.signature(estimator_class).parameters.items():
        assert parameter.kind == parameter.KEYWORD_ONLY
        assert parameter.annotation is not parameter.empty
        assert f"{name} : " in estimator_class.__doc__


def test_grid_search_in_worker_processes(penguins):
    search = GridSearchCV(antwood.AntTreeClassifier(), {"max_conditions": [1, 4]}, cv=3, n_jobs=2)
    assert search.fit(*penguins).best_params_ == {"max_conditions": 4}


def test_auc_on_string_labels(penguins):
    X, y = penguins
    labels = np.where(y == "Gentoo", "gentoo", "other")
    assert cross_val_score(antwood.ADTreeClassifier(), X, labels, scoring="roc_auc").min() > 0.95


def test_a_pipeline_keeps_the_reduct_and_survives_pickling():
    X = np.array([[a, b, 7, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)] * 5)
    y = X[:, 0] ^ X[:, 1]
    pipeline = clone(
        make_pipeline(antwood.ReductSelector(as_categories=True), antwood.AntTreeClassifier())
    ).fit(X, y)
    assert pipeline[0].get_support().tolist() == [True, True, False, False]
    assert pipeline[0].report_["core"] == ["x0", "x1"]
    assert pickle.loads(pickle.dumps(pipeline)).score(X, y) == 1


def test_pickle_of_an_earlier_release_predicts(repository_root):
    directory = repository_root / "crates/antwood/tests/models/v1"

    class NativeModelV1:
        def __reduce__(self):
            return type(model._model), ((directory / "cart.json").read_text(),)

    model, X = antwood.load(directory / "cart.json"), pd.read_csv(directory / "rows.csv")
    old_model = copy.copy(model)
    old_model._model = NativeModelV1()
    # The parameter stands for any that was added after the pickle was written.
    del old_model.max_depth
    restored = pickle.loads(pickle.dumps(old_model))
    assert restored.get_params() == model.get_params()
    assert restored.predict_proba(X).tolist() == model.predict_proba(X).tolist()


def test_importances_are_fractions_of_the_decrease_in_squared_error():
    X = np.array([[a, 5, b] for a in (0, 1) for b in (0, 1)], float)
    model = antwood.CartRegressor().fit(X, 3 * X[:, 0] + X[:, 2])
    assert model.feature_importances_ == pytest.approx([0.9, 0, 0.1])


def test_class_with_zero_weight_keeps_its_probability_column():
    model = antwood.CartClassifier().fit([[0], [1], [2]], ["a", "b", "c"], sample_weight=[1, 0, 1])
    assert model.predict_proba([[0], [2]]).tolist() == [[1, 0, 0], [0, 0, 1]]
