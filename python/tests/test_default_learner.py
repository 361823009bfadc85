"""The default learner's parameters, and the properties that all its models have."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from antwood import AntTreeClassifier, AntTreeRegressor

SHAPES = ["tree", "alternating"]
ROW_COUNT = 400


@pytest.fixture(scope="module")
def dataset():
    """Return features of each kind, with missing values, and a noisy score that depends on three of them."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "debt": rng.random(ROW_COUNT).round(3),
            "years": np.where(rng.random(ROW_COUNT) < 0.1, np.nan, rng.integers(0, 30, ROW_COUNT)),
            "job": rng.choice(["fixed", "freelance", "retired", "student"], ROW_COUNT),
            "noise": rng.normal(size=ROW_COUNT),
        }
    )
    score = 5 * X["debt"] - 2 * (X["years"] > 9) + 2 * (X["job"] == "freelance")
    return X, (score + rng.normal(size=ROW_COUNT)).to_numpy()


def create_labels(score, class_names):
    """Return a label per row. The classes are intervals of `score`, and the first is the most frequent."""
    thresholds = np.quantile(score, [0.6, 0.85][: len(class_names) - 1])
    return np.array(class_names)[np.digitize(score, thresholds)]


def read_model_file(model, tmp_path):
    model.save(tmp_path / "model.json")
    return json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))


def test_l2_regularization_shrinks_leaves_toward_the_mean():
    x = np.repeat([0.0, 1.0], 100)
    y = 10 * x + np.random.default_rng(0).normal(size=200)
    unregularized, weak, strong = (
        AntTreeRegressor(l2_regularization=value).fit(x[:, None], y).predict([[0], [1]])
        for value in [0, 100, 10_000]
    )
    assert unregularized == pytest.approx([y[:100].mean(), y[100:].mean()], abs=0.02)
    assert unregularized[0] < weak[0] < strong[0] < y.mean() < strong[1] < weak[1] < unregularized[1]


@pytest.mark.parametrize("shape", SHAPES)
def test_l2_regularization_shrinks_probabilities(dataset, shape):
    X, score = dataset
    y = create_labels(score, ["good", "bad"])
    unregularized, regularized = (
        AntTreeClassifier(shape=shape, l2_regularization=value).fit(X, y).predict_proba(X)[:, 0]
        for value in [0, 200]
    )
    assert 0 < regularized.std() < 0.8 * unregularized.std()


@pytest.mark.parametrize("shape", SHAPES)
def test_condition_penalty_removes_conditions(dataset, shape):
    low, medium, high = (
        AntTreeRegressor(shape=shape, condition_penalty=value).fit(*dataset).n_conditions_
        for value in [0, 30, 1e6]
    )
    assert low > medium > high == 0


@pytest.mark.parametrize("parameter", ["l2_regularization", "condition_penalty"])
def test_negative_penalty_is_an_error(dataset, parameter):
    with pytest.raises(ValueError, match=f"`{parameter}`"):
        AntTreeRegressor(**{parameter: -1}).fit(*dataset)


@pytest.mark.parametrize("shape", SHAPES)
def test_positive_changes_the_printed_risk_but_not_the_predictions(dataset, shape, tmp_path):
    X, score = dataset
    y = create_labels(score, ["good", "bad"])
    default, chosen = (AntTreeClassifier(shape=shape, positive=label).fit(X, y) for label in [None, "good"])
    assert chosen.predict_proba(X).tolist() == default.predict_proba(X).tolist()
    assert str(default) == str(chosen.show(positive="bad"))
    assert str(chosen) == str(default.show(positive="good")) != str(default)
    target = read_model_file(chosen, tmp_path)["target"]
    assert target["classes"][target["positive"]] == "good"


@pytest.mark.parametrize("class_names", [["no", "yes"], ["good", "fair", "bad"]])
def test_positive_must_be_one_of_two_classes(dataset, class_names):
    X, score = dataset
    with pytest.raises(ValueError, match="`positive`"):
        AntTreeClassifier(positive="bad").fit(X, create_labels(score, class_names))


@pytest.mark.parametrize("shape", [None, "alternating"])
def test_predictions_stay_within_the_training_range(shape):
    rng = np.random.default_rng(0)
    # No training row is extreme in every column, so a sum of effects would leave the range at the corners.
    X = rng.random((ROW_COUNT, 5))
    y = X.sum(axis=1) + rng.normal(scale=0.05, size=ROW_COUNT)
    inputs = np.vstack([X, rng.choice([-1e9, 0, 1, 1e9, np.nan], (2000, 5))])
    predictions = AntTreeRegressor(shape=shape).fit(X, y).predict(inputs)
    assert y.min() <= predictions.min() < y.mean() - y.std()
    assert y.mean() + y.std() < predictions.max() <= y.max()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("class_names", [None, ["good", "bad"], ["good", "fair", "bad"]], ids=str)
def test_model_is_independent_of_column_order(dataset, shape, class_names):
    X, score = dataset
    estimator = (AntTreeClassifier if class_names else AntTreeRegressor)(shape=shape)
    y = create_labels(score, class_names) if class_names else score
    expected = str(estimator.fit(X, y))
    assert estimator.n_conditions_ >= 3
    assert str(estimator.fit(X[["noise", "job", "debt", "years"]], y)) == expected


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("class_count", [2, 3])
def test_model_is_independent_of_class_names(dataset, shape, class_count):
    X, score = dataset
    ascending, descending = (
        AntTreeClassifier(shape=shape).fit(X, create_labels(score, list(names[:class_count])))
        for names in ["abc", "zyx"]
    )
    assert descending.n_conditions_ == ascending.n_conditions_ >= 3
    np.testing.assert_allclose(descending.predict_proba(X)[:, ::-1], ascending.predict_proba(X), atol=1e-12)


def compute_membership(term, value):
    def compute_ramp(ramp):
        return np.clip((value - ramp["from"]) / (ramp["to"] - ramp["from"]), 0, 1)

    rising = compute_ramp(term["rises"]) if "rises" in term else 1
    return min(rising, 1 - compute_ramp(term["falls"]) if "falls" in term else 1)


def compute_gate(gate, row):
    """Evaluate `gate` as docs/model-file.md specifies it, without antwood's code."""
    value = row[gate["column"]]
    if pd.isna(value):
        return gate["takes_missing"]
    match gate["test"]:
        case "missing" | "present":
            return gate["test"] == "present"
        case {"at_most": threshold}:
            return value <= threshold
        case {"above": threshold}:
            return value > threshold
        case {"is": term}:
            return compute_membership(term, value)
        case {"is_not": term}:
            return 1 - compute_membership(term, value)
        case {"in": levels}:
            return value in levels
        case {"not_in": levels}:
            return value not in levels
    pytest.fail(f"unexpected gate {gate}")


def count_rows_by_leaf(nodes, rows, node_index=0):
    """Return the row count of each leaf, depth first. A row takes the first branch with the highest gate."""
    if "splits" not in nodes[node_index]:
        return [len(rows)]
    (split,) = nodes[node_index]["splits"]
    rows_by_branch = [[] for _ in split["branches"]]
    for row in rows:
        gates = [compute_gate(branch["gate"], row) for branch in split["branches"]]
        rows_by_branch[np.argmax(np.round(np.array(gates, float), 9))].append(row)
    return [
        row_count
        for branch, branch_rows in zip(split["branches"], rows_by_branch, strict=True)
        for row_count in count_rows_by_leaf(nodes, branch_rows, branch["child"])
    ]


@pytest.mark.parametrize("class_names", [None, ["good", "bad"], ["good", "fair", "bad"]], ids=str)
def test_following_the_saved_tree_gives_the_printed_row_counts(dataset, class_names, tmp_path):
    X, score = dataset
    y = create_labels(score, class_names) if class_names else score
    model = (AntTreeClassifier if class_names else AntTreeRegressor)().fit(X, y)
    model_file = read_model_file(model, tmp_path)
    assert '"is"' in json.dumps(model_file["nodes"]), "the tree must have a ramp"
    printed_counts = re.findall(r"→ .*\[(?:.* of )?(\d+)(?: rows, mean .*)?\]$", str(model), re.MULTILINE)
    assert list(map(int, printed_counts)) == count_rows_by_leaf(model_file["nodes"], X.to_dict("records"))
