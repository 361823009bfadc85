import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import antwood
import antwood.spark
from antwood import AntTreeClassifier, AntTreeRegressor, CartClassifier


def generate_loans(row_count, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "debt.ratio": rng.random(row_count),
            "years `at` job": np.where(rng.random(row_count) < 0.1, np.nan, rng.integers(0, 30, row_count)),
            "job": rng.choice(["fixed", "freelance", "none of these", None], row_count),
            "opened": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 1000, row_count), "D"),
            "noise": rng.normal(size=row_count),
        }
    )
    score = 5 * table["debt.ratio"] - 2 * (table["years `at` job"] > 4) + 2 * (table["job"] == "freelance")
    score += 1.5 * (table["opened"] > "2021-06-01") + rng.logistic(size=row_count)
    return table.assign(status=np.where(score > 3, "bad", "good"))


def to_spark(spark, table, partition_count):
    return spark.createDataFrame(pa.Table.from_pandas(table)).repartition(partition_count).cache()


@pytest.fixture(scope="module")
def training_table():
    return generate_loans(40_000, 0)


@pytest.mark.parametrize("partition_count", [1, 2, 16])
def test_the_model_is_as_accurate_as_the_local_one(spark, training_table, partition_count):
    estimator, test_table = AntTreeClassifier(sample_rows=10_000), generate_loans(100_000, 1)
    local_model = AntTreeClassifier().fit(training_table.drop(columns="status"), training_table["status"])
    with pytest.warns(antwood.AntwoodWarning, match="refitted on all 40,000 rows"):
        model = antwood.spark.fit(estimator, to_spark(spark, training_table, partition_count), "status")
    assert not hasattr(estimator, "classes_")
    assert " of 40,000 rows" in str(model)
    y_test = test_table["status"]
    assert model.score(test_table, y_test) > local_model.score(test_table, y_test) - 0.003


def test_predictions_and_the_sql_export_equal_predict(spark, training_table):
    table = to_spark(spark, training_table.assign(id=range(len(training_table))), 3)
    estimator = AntTreeClassifier(sample_rows=5000, cost={("bad", "good"): 3})
    model = antwood.spark.fit(estimator, table, "status")
    actual = antwood.spark.predict(model, table, carry=["id"]).toPandas().sort_values("id")
    assert list(actual.columns) == ["id", "prediction", "p_bad", "p_good"]
    assert actual["prediction"].tolist() == model.predict(training_table).tolist()
    assert (actual[["p_bad", "p_good"]].to_numpy() == model.predict_proba(training_table)).all()

    table.orderBy("id").coalesce(1).createOrReplaceTempView("loans")
    sql_result = spark.sql(model.export("sql", dialect="spark", table="loans")).toPandas()
    assert sql_result["prediction"].tolist() == actual["prediction"].tolist()
    np.testing.assert_allclose(sql_result["p_bad"], actual["p_bad"], atol=1e-12)


def test_small_table_gives_the_local_model(spark, penguins):
    X, y = penguins
    weights = np.arange(len(X)) % 3
    for estimator, target in [(CartClassifier(), y), (AntTreeRegressor(), X["body_mass_g"])]:
        inputs = X.drop(columns="body_mass_g")
        table = to_spark(spark, inputs.assign(**{target.name: target, "w": weights}), 4)
        model = antwood.spark.fit(estimator, table, target.name, weight="w")
        assert str(model) == str(estimator.fit(inputs, target, sample_weight=weights))
        model = antwood.spark.fit(estimator, table, target.name, count="w")
        assert str(model) == str(estimator.fit(inputs, target, count=weights))
    actual = antwood.spark.predict(model, table).toPandas()
    assert list(actual.columns) == [*table.columns, "prediction"]
    assert (actual["prediction"] == model.predict(actual)).all()


def test_single_leaf_model_predicts_every_row(spark):
    model = AntTreeClassifier(max_conditions=0).fit([[0], [1], [2]], [7, 7, 9])
    actual = antwood.spark.predict(model, spark.range(5), carry=[]).toPandas()
    assert actual["prediction"].tolist() == [7] * 5


def test_invalid_input_raises_value_errors(spark, penguins):
    X, y = penguins
    table = to_spark(spark, X.assign(species=y), 2)
    with pytest.raises(ValueError, match='did you mean "species"'):
        antwood.spark.fit(AntTreeClassifier(), table, "specie")
    with pytest.raises(ValueError, match="no rows"):
        antwood.spark.fit(AntTreeClassifier(), table.limit(0), "species")
    with pytest.raises(ValueError, match="too many to collect"):
        antwood.spark.fit(CartClassifier(), spark.range(500_000).selectExpr("id % 7 x", "id % 2 y"), "y")
    model = AntTreeClassifier().fit(X, y)
    with pytest.raises(ValueError, match="bill_length_mm"):
        antwood.spark.predict(model, table.drop("bill_length_mm"))
    with pytest.raises(ValueError, match="already"):
        antwood.spark.predict(model, antwood.spark.predict(model, table))
