import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.base import clone
from sklearn.model_selection import LeaveOneGroupOut, TimeSeriesSplit, cross_val_score

import antwood

pytestmark = pytest.mark.filterwarnings("ignore::antwood.AntwoodWarning")

ROW_COUNT = 300


def generate_dataset(class_count, seed=0):
    """Return features, a noisy target with `class_count` classes (0 for regression), and weights."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(ROW_COUNT, 3)), columns=list("abc"))
    score = (X["a"] + X["b"] / 2 + rng.normal(size=ROW_COUNT)).to_numpy()
    y = np.digitize(score, [0.5, -0.5][: class_count - 1]) if class_count else score
    return X, y, rng.integers(1, 6, ROW_COUNT)


def test_counts_equal_separate_rows():
    X, y, counts = pd.DataFrame({"x": [1, 1, 2, 2]}), np.array(list("abab")), np.array([10, 90, 80, 20])
    expected = str(antwood.CartClassifier().fit(X.loc[X.index.repeat(counts)], y.repeat(counts)))
    for inputs, count in [(X, counts), (X.assign(n=counts), "n")]:
        model = antwood.CartClassifier().fit(inputs, y, count=count)
        assert str(model) == expected
        for prefit in [False, True]:
            assert model.evaluate(inputs, y, count=count, prefit=prefit)["rows"] == 200
        assert antwood.compare(inputs, y, count=count, learner="cart", max_conditions=1)["rows"] == 200


@pytest.mark.parametrize("role", ["group", "time"])
def test_fit_never_uses_the_group_or_time_as_a_feature(role):
    X, y, _ = generate_dataset(2)
    X = X.assign(leak=y)
    assert antwood.CartClassifier().fit(X, y).feature_importances_[-1] == 1
    for column in ["leak", X["leak"]]:
        assert antwood.CartClassifier().fit(X, y, **{role: column}).feature_importances_[-1] == 0


def predict_out_of_fold(estimator, X, y, weights, groups):
    """Return out-of-fold predictions and probabilities, on the folds of scikit-learn's splitter."""
    predictions, probabilities = np.zeros_like(y), np.zeros((ROW_COUNT, len(set(y))))
    for train_indices, test_indices in LeaveOneGroupOut().split(X, groups=groups):
        model = clone(estimator).fit(
            X.iloc[train_indices], y[train_indices], weights[train_indices], group=groups[train_indices]
        )
        predictions[test_indices] = model.predict(X.iloc[test_indices])
        if hasattr(model, "predict_proba"):
            probabilities[test_indices] = model.predict_proba(X.iloc[test_indices])
    return predictions, probabilities


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("estimator_class", [antwood.AntTreeClassifier, antwood.CartClassifier])
def test_classification_metrics_agree_with_scikit_learn(estimator_class, class_count):
    (X, y, weights), groups = generate_dataset(class_count), np.arange(ROW_COUNT) % 3
    estimator = estimator_class(max_conditions=3, cost=["1:0=2"])
    report = estimator.evaluate(X, y, weights, folds=3, group=groups)
    predictions, probabilities = predict_out_of_fold(estimator, X, y, weights, groups)

    weight_arguments = {"sample_weight": weights}
    scores = probabilities[:, 1] if class_count == 2 else probabilities
    expected = {
        "accuracy": metrics.accuracy_score(y, predictions, **weight_arguments),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, predictions, **weight_arguments),
        "auc": metrics.roc_auc_score(y, scores, multi_class="ovr", **weight_arguments),
        "log_loss": metrics.log_loss(y, np.maximum(probabilities, 1e-15), **weight_arguments),
        "cost": np.average((y != predictions) * (1 + ((y == 1) & (predictions == 0))), weights=weights),
    }
    assert {name: report[name] for name in expected} == pytest.approx(expected, abs=1e-9)
    assert report["confusion"] == metrics.confusion_matrix(y, predictions, **weight_arguments).tolist()
    precision, recall, *_ = metrics.precision_recall_fscore_support(y, predictions, **weight_arguments)
    for index, class_report in enumerate(report["per_class"]):
        assert [class_report["precision"], class_report["sensitivity"]] == pytest.approx(
            [precision[index], recall[index]]
        )
        curve = metrics.roc_curve(
            y == index, probabilities[:, index], drop_intermediate=False, **weight_arguments
        )
        points = np.column_stack(curve[:2])
        assert all(abs(points - point).sum(axis=1).min() < 1e-9 for point in class_report["roc"])


def test_regression_metrics_agree_with_scikit_learn():
    (X, y, weights), groups = generate_dataset(0), np.arange(ROW_COUNT) % 3
    estimator = antwood.AntTreeRegressor(max_conditions=3)
    report = estimator.evaluate(X, y, weights, folds=3, group=groups)
    predictions, _ = predict_out_of_fold(estimator, X, y, weights, groups)
    metric_functions = {
        "rmse": metrics.root_mean_squared_error,
        "mae": metrics.mean_absolute_error,
        "r2": metrics.r2_score,
    }
    for name, metric in metric_functions.items():
        assert report[name] == pytest.approx(metric(y, predictions, sample_weight=weights), abs=1e-9)
    baseline_mae = min(np.average(abs(y - constant), weights=weights) for constant in y)
    assert [report["constant"]["mae"], report["constant"]["r2"]] == pytest.approx([baseline_mae, 0])


def test_time_series_folds_agree_with_scikit_learn():
    X, y, _ = generate_dataset(2)
    estimator, days = antwood.CartClassifier(max_conditions=4), pd.date_range("2020-01-01", periods=ROW_COUNT)
    expected = cross_val_score(estimator, X, y, cv=TimeSeriesSplit(4))
    dated_table = X.assign(day=days).iloc[::-1]
    for time in ["day", dated_table["day"]]:
        report = estimator.evaluate(dated_table, y[::-1], folds=4, time=time)
        assert [fold["accuracy"] for fold in report["folds"]] == pytest.approx(expected)


def test_prefit_report_has_wilson_and_delong_intervals_and_calibration_bins():
    model = antwood.AntTreeClassifier(max_conditions=3).fit(*generate_dataset(2)[:2])
    X, y, _ = generate_dataset(2, seed=1)
    report, probabilities = model.evaluate(X, y, prefit=True), model.predict_proba(X)[:, 1]
    true_positive_count = int((model.predict(X)[y == 1] == 1).sum())
    wilson = binomtest(true_positive_count, int(y.sum())).proportion_ci(method="wilson")
    assert report["per_class"][1]["sensitivity_interval"] == pytest.approx(wilson._asdict())

    wins = (np.sign(probabilities[y == 1, None] - probabilities[y == 0]) + 1) / 2
    standard_error = np.sqrt(
        wins.mean(axis=1).var() / wins.shape[0] + wins.mean(axis=0).var() / wins.shape[1]
    )
    interval = report["intervals"]["auc"]
    assert interval["high"] - interval["low"] == pytest.approx(2 * 1.96 * standard_error, rel=0.02)

    bins, order = report["calibration"]["bands"], np.argsort(probabilities)
    assert report["calibration"]["class"] == "1" and len(bins) > 3
    bin_ends = np.cumsum([calibration_bin["rows"] for calibration_bin in bins])[:-1]
    for calibration_bin, indices in zip(bins, np.split(order, bin_ends), strict=True):
        expected = [probabilities[indices].mean(), y[indices].mean()]
        assert [calibration_bin["predicted"], calibration_bin["observed"]] == pytest.approx(expected)


def test_prefit_evaluation_accepts_labels_of_any_type():
    X, y, weights = generate_dataset(2)
    for labels in [y, y.astype(float), y == 1, np.array(["no", "yes"])[y]]:
        model = antwood.CartClassifier().fit(X.to_numpy(), labels)
        report = model.evaluate(X.to_numpy(), labels, weights, group=np.arange(ROW_COUNT) // 2, prefit=True)
        assert report["accuracy"] == pytest.approx(model.score(X.to_numpy(), labels, weights))
    with pytest.raises(ValueError, match="is not a class that the model knows"):
        model.evaluate(X.to_numpy(), ["maybe"] * ROW_COUNT, prefit=True)


def test_reports_match_the_cli(penguins, run_cli, repository_root, tmp_path):
    data_path = repository_root / "examples/penguins.csv"
    arguments = [data_path, "--target", "species", "--learner", "cart", "--folds", 2]
    evaluation = antwood.CartClassifier().evaluate(*penguins, folds=2)
    comparison = antwood.compare(*penguins, learner="cart", folds=2)
    flags, keywords = "--learner cart --max-conditions 5", 'learner="cart", max_conditions=5'
    for name, report in [("evaluate", evaluation), ("compare", comparison)]:
        assert str(report) == run_cli(name, *arguments).replace(flags, keywords)
        assert report["constant"] == json.loads(run_cli(name, *arguments, "--json"))["constant"]
        pickle.loads(pickle.dumps(report)).save(tmp_path / "report.html")
        assert (tmp_path / "report.html").read_text("utf-8") == report.to_html()


@pytest.mark.parametrize("class_count", [0, 2])
def test_compare_returns_estimators_that_refit_to_the_same_model(class_count):
    X, y, _ = generate_dataset(class_count)
    X, progress_fractions = X.assign(site=np.arange(ROW_COUNT) % 40), []
    options = {"cost": ["1:0=3"]} if class_count else {}
    comparison = antwood.compare(
        X, y, folds=2, group="site", max_conditions=2, progress=progress_fractions.append, **options
    )
    assert comparison["measure"] == ("cost" if class_count else "rmse") and max(progress_fractions) > 0.9
    assert comparison.model is comparison.models[comparison["recommended"]]
    for candidate, model in zip(comparison["candidates"], comparison.models, strict=True):
        assert model.predict(X).dtype == y.dtype
        if candidate["learner"] != "ant":
            assert str(clone(model).fit(X, y)) == str(model)
    with pytest.raises(ValueError, match="no option"):
        antwood.compare(X, y, max_condition=2)
