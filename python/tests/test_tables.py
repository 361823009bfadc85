"""Every supported table type is accepted without preprocessing, and gives the same model as the CLI."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import antwood

CONVERTERS = {
    "pandas": lambda X: X,
    "nullable": lambda X: X.convert_dtypes(),
    "arrow-backed": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "categorical": lambda X: X.astype({"job": "category"}),
    "objects": lambda X: X.astype(object),
    "polars": pl.from_pandas,
    "polars categorical": lambda X: pl.from_pandas(X).with_columns(pl.col("job").cast(pl.Categorical)),
    "arrow": pa.Table.from_pandas,
}


@pytest.fixture
def loans():
    rng, row_count = np.random.default_rng(0), 600
    X = pd.DataFrame(
        {
            "income": np.where(rng.random(row_count) < 0.1, np.nan, rng.integers(20, 200, row_count)),
            "job": rng.choice(np.array(["fixed", "freelance", "none", None]), row_count),
            "opened": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, row_count), "D"),
            "owner": rng.random(row_count) < 0.5,
        }
    )
    X.loc[::50, "opened"] = pd.NaT
    risk_factors = [X["income"] < 90, X["job"] == "none", X["opened"] > "2024-06-01", ~X["owner"]]
    return X, pd.Series(np.where(sum(risk_factors) > 1, "bad", "good"), name="status")


@pytest.mark.parametrize("table_type", CONVERTERS)
def test_every_table_type_gives_the_cli_model(table_type, loans, run_cli, tmp_path):
    X, y = loans
    data_path = tmp_path / "loans.csv"
    cli_model_path, python_model_path = tmp_path / "cli.json", tmp_path / "python.json"
    X.assign(status=y).to_csv(data_path, index=False)
    cli_tree = run_cli(
        "fit", data_path, "--target", "status", "--seed", 3, "--shape", "alternating", "-o", cli_model_path
    )
    model = antwood.AntTreeClassifier(random_state=3, shape="alternating").fit(CONVERTERS[table_type](X), y)
    model.save(python_model_path)
    assert (str(model), python_model_path.read_text()) == (cli_tree, cli_model_path.read_text())
    assert "opened > 2024-0" in cli_tree and all(model.feature_importances_ > 0)

    # `float` parses exactly, which the default parser of pandas 2 does not.
    cli_output = io.StringIO(run_cli("predict", cli_model_path, data_path))
    expected = pd.read_csv(cli_output, converters={"p_bad": float, "p_good": float})
    for estimator in [model, antwood.load(cli_model_path)]:
        assert estimator.predict(CONVERTERS[table_type](X)).tolist() == expected["prediction"].tolist()
        assert (
            estimator.predict_proba(CONVERTERS[table_type](X)) == expected[["p_bad", "p_good"]].to_numpy()
        ).all()


@pytest.mark.parametrize(
    ("estimator_class", "options"),
    [
        (antwood.AntTreeRegressor, "--task regression"),
        (antwood.CartRegressor, "--task regression --learner cart"),
        (antwood.AntClassicClassifier, "--task classification --learner ant-classic"),
        (antwood.LADTreeClassifier, "--task classification --learner ladtree"),
        (antwood.RoughSetTreeClassifier, "--task classification --learner rsh2"),
    ],
)
def test_weighted_matrices_give_the_cli_model(estimator_class, options, run_cli, tmp_path):
    rng = np.random.default_rng(1)
    X, weights = rng.random((200, 3)), rng.random(200)
    y = np.array([2, 10, -1])[(3 * X[:, 1]).astype(int)]
    pd.DataFrame(X).add_prefix("x").assign(y=y, w=weights).to_csv(tmp_path / "data.csv", index=False)
    fit_arguments = [
        "fit",
        tmp_path / "data.csv",
        "--target",
        "y",
        "--weight",
        "w",
        "-o",
        tmp_path / "model.json",
    ]
    model = estimator_class().fit(X, y, sample_weight=weights)
    assert str(model) == run_cli(*fit_arguments, *options.split())
    loaded = antwood.load(tmp_path / "model.json")
    assert type(loaded) is estimator_class and (loaded.predict(X) == model.predict(X)).all()


def test_matrices_of_any_layout_agree_with_frames():
    X = np.random.default_rng(2).integers(0, 50, (3000, 4)).astype(float)
    X[::9, 1] = np.nan
    model = antwood.AntTreeClassifier().fit(X, np.digitize(X[:, 0] + np.nan_to_num(X[:, 1]), [30, 60]))
    expected = model.predict_proba(pd.DataFrame(X))
    for matrix in [
        X,
        np.asfortranarray(X),
        X.astype(np.float32),
        X.astype(">f8"),
        X.repeat(2, axis=1)[:, ::2],
        X.tolist(),
    ]:
        assert (model.predict_proba(matrix) == expected).all()
        assert (model.predict(matrix) == expected.argmax(axis=1)).all()


def test_declared_missing_token_is_saved_with_the_model(tmp_path):
    X = np.array([[-999.0], [1.0], [2.0], [3.0]])
    antwood.CartClassifier(missing=["-999"]).fit(X, [1, 0, 0, 1]).save(tmp_path / "model.json")
    assert antwood.load(tmp_path / "model.json").predict(X).tolist() == [1, 0, 0, 1]


def test_columns_are_found_by_name(penguins):
    X, y = penguins
    model = antwood.AntTreeClassifier().fit(X, y)
    used_columns = X.columns[model.feature_importances_ > 0]
    assert (model.predict(X[used_columns[::-1]]) == model.predict(X)).all()
    assert (model.predict(X.to_numpy()) == model.predict(X)).all()
    with pytest.raises(ValueError, match=f'no column "{used_columns[0]}"'):
        model.predict(X.drop(columns=used_columns[0]))


@pytest.mark.parametrize(
    "labels", [[False, True], [1.0, 20.0], [2**60, 2**60 + 1], ["NA", "na"], [" a", "b "]]
)
def test_predictions_preserve_label_values_and_dtype(labels):
    y = np.array(labels * 2)
    predicted = antwood.AntTreeClassifier().fit([[0], [1]] * 2, y).predict([[0], [1]] * 2)
    assert predicted.dtype == y.dtype and (predicted == y).all()


def test_ordered_categorical_is_split_between_adjacent_levels():
    pain = pd.Categorical(["none", "mild", "bad", "none", "none"] * 9, ["none", "mild", "bad"], ordered=True)
    model = antwood.CartClassifier(max_conditions=1).fit(pd.DataFrame({"pain": pain}), pain == "mild")
    assert "pain in {mild, bad}" in str(model)


def test_describe_and_evaluate(penguins):
    X, y = penguins
    assert [column["read_as"] for column in antwood.describe(X)][:2] == ["category", "number"]
    report = antwood.CartClassifier().evaluate(X, y, folds=3)
    assert len(report["folds"]) == 3 and report["accuracy"] > 0.9 > report["constant"]["accuracy"]
