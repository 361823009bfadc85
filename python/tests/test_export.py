"""Exports, run in the real engines, match `predict`."""

import contextlib
import datetime as dt
import functools
import math
import os
import random
import re

import engines
import numpy as np
import pandas as pd
import pytest
from random_models import RandomModel, build_gate, build_leaf, build_model_file, load_model, to_frame
from sklearn.base import is_classifier

import antwood

DATABASES = ["sqlite", "duckdb", "postgresql"]
SEEDS = range(int(os.environ.get("ANTWOOD_TEST_MODELS", 45)))
CLASSIFIERS = [getattr(antwood, name) for name in antwood.__all__ if name.endswith("Classifier")]
NUMERIC_X_COLUMNS = [{"name": "x", "kind": "number", "had_gaps": True}]
parametrize_databases = pytest.mark.parametrize("engine", DATABASES, indirect=True)
parametrize_all_engines = pytest.mark.parametrize("engine", [*DATABASES, "python", "node"], indirect=True)


@pytest.fixture(scope="module")
def get_engine(require_program):
    """A function that starts each engine on first use. All engines stop at the end of the module."""
    with contextlib.ExitStack() as stack:
        factories = {
            "sqlite": engines.connect_sqlite,
            "duckdb": engines.connect_duckdb,
            "postgresql": lambda: stack.enter_context(engines.start_postgresql(require_program)),
            "python": lambda: engines.run_python_export,
            "node": lambda: stack.enter_context(engines.start_node(require_program)),
        }
        yield functools.cache(lambda name: factories[name]())


@pytest.fixture
def engine(request, get_engine):
    return get_engine(request.param)


def assert_matches_predict(records, model, X):
    actual = pd.DataFrame(records)
    if not is_classifier(model):
        assert list(actual) == ["prediction"]
        np.testing.assert_allclose(actual["prediction"], model.predict(X), rtol=1e-12, atol=1e-20)
        return
    assert list(actual) == ["prediction", *(f"p_{label}" for label in model.classes_)]
    assert actual["prediction"].tolist() == [str(label) for label in model.predict(X)]
    np.testing.assert_allclose(actual.iloc[:, 1:], model.predict_proba(X), rtol=0, atol=1e-9)


def check_engine(engine, model, columns, rows):
    assert_matches_predict(engine(model, columns, rows), model, to_frame(columns, rows))


def build_chain_tree(thresholds, classes=("a", "b"), link="shares", predicate="at_most"):
    """Return the model file of a tree on x that is one level deeper for each threshold."""
    nodes, complement = [], {"at_most": "above", "above": "at_most"}[predicate]
    for depth, threshold in enumerate(thresholds):
        branches = [
            {"gate": build_gate("x", {predicate: threshold}), "child": 2 * depth + 2},
            {"gate": build_gate("x", {complement: threshold}, True), "child": 2 * depth + 1},
        ]
        proportions = [0.25 + 0.5 * (depth % len(classes) == index) for index in range(len(classes))]
        nodes += [
            {**build_leaf([], classes), "splits": [{"branches": branches}]},
            build_leaf(proportions, classes),
        ]
    nodes.append(build_leaf([0.5] * len(classes), classes))
    return build_model_file({"name": "y", "classes": list(classes)}, link, NUMERIC_X_COLUMNS, nodes)


def build_stumps(thresholds):
    """Return the model file of an alternating tree that predicts the number of thresholds below x."""
    nodes, splits = [build_leaf([0.0])], []
    for threshold in thresholds:
        gates = [build_gate("x", {"above": threshold}), build_gate("x", {"at_most": threshold}, True)]
        branches = [{"gate": gate, "child": len(nodes) + offset} for offset, gate in enumerate(gates)]
        splits.append({"branches": branches})
        nodes += [build_leaf([1.0]), build_leaf([0.0])]
    nodes[0]["splits"] = splits
    return build_model_file({"name": "y"}, "identity", NUMERIC_X_COLUMNS, nodes)


def build_boundary_rows(thresholds):
    """Return rows with x at each threshold, and at the adjacent float on each side."""
    return [
        {"x": x}
        for threshold in thresholds
        for x in (math.nextafter(threshold, -math.inf), threshold, math.nextafter(threshold, math.inf))
    ]


@parametrize_all_engines
@pytest.mark.parametrize("seed", SEEDS)
def test_random_models_agree_on_random_rows(engine, seed, tmp_path):
    case = RandomModel(seed)
    check_engine(engine, load_model(case.model_file, tmp_path), case.columns, case.generate_rows(120))


def build_clamped_stumps():
    """Return a model file whose totals run from 0 to 3, and rows with totals on both sides of its range."""
    model_file = build_stumps([1, 2, 3])
    model_file["target"]["range"] = [0.5, 2.25]
    return model_file, build_boundary_rows([1, 2, 3])


@parametrize_all_engines
def test_prediction_is_clamped_to_the_range(engine, tmp_path):
    model_file, rows = build_clamped_stumps()
    records = engine(load_model(model_file, tmp_path), NUMERIC_X_COLUMNS, rows)
    assert [record["prediction"] for record in records] == [0.5, 0.5, 1, 1, 1, 2, 2, 2, 2.25]


def test_prediction_is_clamped_in_spark(spark, tmp_path):
    model_file, rows = build_clamped_stumps()
    check_engine(engines.SparkEngine(spark), load_model(model_file, tmp_path), NUMERIC_X_COLUMNS, rows)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 7])
def test_random_models_agree_in_spark(spark, seed, tmp_path):
    case = RandomModel(seed)
    if any("${" in name for name in case.classes):
        with pytest.raises(ValueError, match="cannot be written safely"):
            load_model(case.model_file, tmp_path).export("sql", dialect="spark")
        case.model_file["target"]["classes"] = [name.replace("${", "$") for name in case.classes]
    model = load_model(case.model_file, tmp_path)
    check_engine(engines.SparkEngine(spark), model, case.columns, case.generate_rows(120))


@parametrize_all_engines
@pytest.mark.parametrize(
    "costs", [[], [[0, 5], [1, 0]], [[0, 0], [1, 0]], [[1, 0], [0, 3]], [[0, 1], [0, 2]]]
)
def test_score_threshold_is_where_predict_changes_class(engine, costs, tmp_path):
    def load_model_with_score(score):
        model_file = build_stumps([0, 1])
        model_file.update(link="logistic", target={"name": "y", "classes": ["a", "b"], "costs": costs})
        model_file["nodes"] = [{**node, **build_leaf([0.0], "ab")} for node in model_file["nodes"]]
        model_file["nodes"][0]["contribution"] = [score]
        return load_model(model_file, tmp_path)

    match = re.search(r"score > (\S+) THEN", load_model_with_score(0.0).export("sql", dialect="postgresql"))
    assert (match is None) == (costs == [[0, 1], [0, 2]])
    boundary_scores = [row["x"] for row in build_boundary_rows([float(match[1]) if match else 0.0])]
    for score in [*boundary_scores, -800.0, 0.0, 800.0]:
        check_engine(engine, load_model_with_score(score), NUMERIC_X_COLUMNS, [{"x": 0.5}])


@parametrize_all_engines
def test_every_learner_agrees_on_a_real_table(engine, penguins):
    X, y = penguins
    kinds = {name: "number" if X[name].dtype.kind in "if" else "text" for name in X}
    columns = [{"name": name, "kind": kind} for name, kind in kinds.items()]
    # Add rows with independently shuffled columns, to reach the branches that no real row does.
    shuffled = pd.concat(
        [X, X.apply(lambda column: column.sample(frac=1, random_state=len(column.name)).to_numpy())]
    )
    rows = shuffled.astype(object).where(shuffled.notna(), None).to_dict("records")
    models = [
        learner().fit(X, y == "Adelie" if learner is antwood.ADTreeClassifier else y)
        for learner in CLASSIFIERS
    ]
    models.append(antwood.AntTreeClassifier(shape="alternating", balanced=True).fit(X, y))
    models.append(antwood.AntTreeRegressor().fit(X.drop(columns="body_mass_g"), X["body_mass_g"]))
    for model in models:
        check_engine(engine, model, columns, rows)


@parametrize_all_engines
def test_boundary_and_missing_values_are_routed_as_in_training(engine):
    for learner in CLASSIFIERS:
        model = learner().fit(pd.DataFrame({"x": [0.1, 0.1, 0.3, 0.3]}), [0, 0, 1, 1])
        check_engine(engine, model, NUMERIC_X_COLUMNS, build_boundary_rows([0.1, 0.2, 0.3]))
    for sign in (1, -1):
        X = pd.DataFrame({"x": sign * np.array([0, np.nan, np.nan, 2, 3])})
        for learner in (antwood.AntTreeClassifier, antwood.CartClassifier):
            model = learner().fit(X, [0, 0, 0, 1, 1])
            records = engine(model, NUMERIC_X_COLUMNS, [{"x": None}, {"x": math.nan}, {"x": sign * 3.0}])
            assert [record["prediction"] for record in records] == ["0", "0", "1"]


@parametrize_all_engines
def test_thresholds_round_trip_exactly(engine, tmp_path):
    rng = random.Random(0)
    thresholds = [rng.random() * 10.0 ** rng.randint(-320, 308) for _ in range(280)]
    if getattr(engine, "dialect", None) == "sqlite":
        # Add the few short decimals, if any, that this version of SQLite parses inexactly.
        short_decimals = (round(rng.uniform(0, 1000), 6) for _ in range(60000))
        thresholds += [
            threshold
            for threshold in short_decimals
            if engine.connection.execute(f"SELECT {threshold}").fetchone()[0] != threshold
        ]
    model = load_model(build_stumps(thresholds), tmp_path)
    check_engine(engine, model, NUMERIC_X_COLUMNS, build_boundary_rows(thresholds))


@parametrize_all_engines
def test_deep_trees_and_long_chains_stay_within_parser_limits(engine, tmp_path):
    rows = [{"x": x} for x in (None, -1.0, 0.5, 7.0, 8.0, 120.5, 248.0, 1e4)]
    deep_tree = build_chain_tree(range(250), predicate="above")
    check_engine(engine, load_model(deep_tree, tmp_path), NUMERIC_X_COLUMNS, rows)
    chain = build_chain_tree(range(1100))
    for node in chain["nodes"][:-1:2]:
        inner_branch, leaf_branch = node["splits"][0]["branches"]
        leaf_branch["gate"], inner_branch["gate"] = inner_branch["gate"], "otherwise"
        node["splits"][0]["branches"].reverse()
    check_engine(engine, load_model(chain, tmp_path), NUMERIC_X_COLUMNS, rows)


@parametrize_databases
def test_columns_of_other_types_are_read_as_predict_reads_them(engine):
    days = [dt.date(2024, 1, day) for day in range(1, 9)]
    for sql_type, values in [
        ("integer", [8, 9, 10, 11]),
        ("text", ["8", "9", "10", "11"]),
        ("numeric(9, 2)", [0.1, 0.2, 0.3, 0.4]),
        ("boolean", [False, False, True, True]),
        ("date", days),
    ]:
        X, y = pd.DataFrame({"x": values}), [index >= len(values) / 2 for index in range(len(values))]
        model = antwood.CartClassifier().fit(X, y)
        rows = [{"x": str(value) if sql_type == "date" else value} for value in values]
        records = engine(model, None, rows, {"x": sql_type})
        assert [record["prediction"] for record in records] == [str(label) for label in y], sql_type


@pytest.mark.parametrize("engine", ["duckdb", "postgresql"], indirect=True)
def test_single_precision_and_time_zones_do_not_change_routing(engine, tmp_path):
    model = load_model(build_stumps([0.1]), tmp_path)
    records = engine(model, None, [{"x": 0.1}], {"x": "real"})
    assert_matches_predict(records, model, pd.DataFrame({"x": np.float32([0.1])}))

    noon_model = build_stumps([43200])
    noon_model["columns"] = [{"name": "x", "kind": "date", "had_gaps": False}]
    engine.connection.execute("SET TimeZone = 'Asia/Tokyo'")
    for sql_type, zone in [("timestamptz", "+00"), ("timestamp", "")]:
        rows = [{"x": f"1970-01-01 12:00:0{second}{zone}"} for second in (0, 1)]
        records = engine(load_model(noon_model, tmp_path), None, rows, {"x": sql_type})
        assert records == [{"prediction": 0}, {"prediction": 1}]


@parametrize_all_engines
def test_text_in_a_numeric_column_is_a_missing_token_a_number_or_an_error(engine):
    X = pd.DataFrame({"x": ["1", "2", "8", "9", "not taken", "-999"]})
    model = antwood.CartClassifier(missing=["not taken", "-999"]).fit(X, [0, 0, 1, 1, 2, 2])
    columns = [{"name": "x", "kind": "text"}]
    rows = [{"x": x} for x in ("1", " 10 ", " not taken", "-999.0", "NaN", None)]
    check_engine(engine, model, columns, rows)
    with pytest.raises(Exception, match="1 234 kg"):
        engine(model, columns, [{"x": "1 234 kg"}])


@pytest.mark.parametrize("engine", ["sqlite", "python", "node"], indirect=True)
def test_text_dates_must_be_iso_8601_with_an_optional_offset(engine):
    X = pd.DataFrame({"x": ["2024-03-01 11:00", "2024-03-01 11:59", "2024-03-01 12:01", "2024-03-01 13:00"]})
    model, columns = antwood.CartClassifier().fit(X, [0, 0, 1, 1]), [{"name": "x", "kind": "text"}]
    time_suffixes = ["", " 12:00", "T12:00:00.0004Z", " 17:20+05:30", "T08:40:00.5-03:30", " 11:59:59.9999"]
    rows = [{"x": f"2024-03-01{suffix}"} for suffix in time_suffixes] + [{"x": "NA"}, {"x": ""}]
    check_engine(engine, model, columns, rows)
    with pytest.raises(Exception, match="not a date"):
        engine(model, columns, [{"x": "01/03/2024"}])


@parametrize_all_engines
def test_an_absent_column_is_an_error(engine):
    model = antwood.CartClassifier().fit(pd.DataFrame({"height": [1, 2]}), [0, 1])
    with pytest.raises(Exception, match="height"):
        engine(model, NUMERIC_X_COLUMNS, [{"x": 1.0}])


@parametrize_databases
def test_the_query_is_one_select_that_can_be_a_view(engine, tmp_path):
    case = RandomModel(1)
    model, rows = load_model(case.model_file, tmp_path), case.generate_rows(5)
    engine(model, case.columns, rows)
    engine.connection.execute(f"CREATE VIEW decisions AS {engine.export_sql(model)}")
    assert_matches_predict(engine.run_query("SELECT * FROM decisions"), model, to_frame(case.columns, rows))
    engine.connection.execute("DROP VIEW decisions")


def test_crisp_tree_exports_as_a_nested_case_expression():
    X = pd.DataFrame({"age": [20, 20, 60, 60, 60], "debt": [1, 9, 1, 1, 9]})
    model = antwood.CartClassifier().fit(X, ["no", "no", "yes", "yes", "refer"])
    sql = re.sub(r"\s+", " ", model.export("sql", dialect="postgresql", table="risk.loans"))
    assert 'FROM "risk"."loans"' in sql
    inner = """CASE WHEN "debt" <= 5 OR "debt" IS NULL THEN 'yes' ELSE 'refer' END"""
    assert f"""SELECT CASE WHEN "age" <= 40 THEN 'no' ELSE {inner} END AS "prediction",""" in sql


@pytest.mark.parametrize("dialect", [*DATABASES, "spark"])
@pytest.mark.parametrize("shape", ["crisp", "fuzzy", "alternating"])
def test_rules_precede_value_parsing_in_sql(dialect, shape, penguins):
    X, y = penguins
    options = {"crisp": True} if shape == "crisp" else {} if shape == "fuzzy" else {"shape": shape}
    for target in (y, y == "Adelie"):
        model = antwood.AntTreeClassifier(max_conditions=3, **options)
        sql = model.fit(X[["island", "bill_length_mm"]], target).export("sql", dialect=dialect)
        rules, _ = sql.split("-- The rules end here.")
        assert "'Dream'" in rules or "'Biscoe'" in rules or "'Torgersen'" in rules
        assert not re.search("trim|lower|translate|nullif|replace", rules)


def test_rough_set_tree_on_numeric_columns_exports_as_a_case_expression():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 5))
    y = X[:, 0] * X[:, 1] + rng.normal(size=1500) > 0
    for learner in CLASSIFIERS:
        if learner._learner in ("rsh2", "hacrs", "id3"):
            assert "AS conditions" not in learner().fit(X, y).export("sql")


def test_exports_contain_no_control_characters_or_html_tags(tmp_path):
    for seed in SEEDS:
        model = load_model(RandomModel(seed).model_file, tmp_path)
        assert not re.search(r"<[^ =]", model.export("javascript"))
        for source in [model.export("python"), model.export("javascript"), model.export("sql")]:
            assert not re.search("[\x00-\x09\x0b-\x1f\u2028]", source)


@pytest.mark.parametrize(
    ("dialect", "names", "labels", "message"),
    [
        ("sqlite", ["age", "Age"], "ab", 'SQLite cannot tell the columns "[aA]ge" and'),
        ("duckdb", ["x", "y"], "aA", 'DuckDB cannot tell the columns "p_A" and "p_a" apart'),
        ("postgresql", ["é" * 32 + "a", "é" * 32 + "b"], "ab", "PostgreSQL cannot tell"),
        ("postgresql", ["x", "y"], ["a" * 62, "b"], "truncate the column name .* to 63 bytes"),
        ("spark", ["${x}", "y"], "ab", "cannot be written safely for Spark"),
        ("sqlite", ["\x1b[2J", "y"], "ab", r'"\\u\{1b\}\[2J" cannot be written safely'),
    ],
)
def test_ambiguous_or_unsafe_identifiers_are_rejected(dialect, names, labels, message):
    X = pd.DataFrame([[0, 0], [0, 1], [1, 0], [1, 1]] * 3, columns=names)
    model = antwood.CartClassifier().fit(X, [labels[0], labels[0], labels[0], labels[1]] * 3)
    with pytest.raises(ValueError, match=message):
        model.export("sql", dialect=dialect)


def test_models_that_exceed_engine_limits_are_rejected(tmp_path):
    with pytest.raises(ValueError, match="1,700 columns, and PostgreSQL allows 1664"):
        load_model(build_stumps(range(1700)), tmp_path).export("sql", dialect="postgresql")
    wide_model = build_chain_tree([0], [f"c{index:03}" for index in range(950)], "softmax")
    wide_model["nodes"][0]["splits"][0]["branches"][1]["gate"]["test"] = "present"
    wide_model["nodes"][0]["splits"][0]["branches"][1]["gate"]["takes_missing"] = False
    with pytest.raises(ValueError, match="operations deep"):
        load_model(wide_model, tmp_path).export("sql")


def test_invalid_options_are_rejected(penguins):
    model = antwood.CartClassifier(max_depth=1).fit(*penguins)
    with pytest.raises(ValueError, match="`to` takes one of sql, python, javascript"):
        model.export("cobol")
    with pytest.raises(ValueError, match="dialect.? takes one of sqlite"):
        model.export("sql", dialect="oracle")
    with pytest.raises(ValueError, match="only to SQL"):
        model.export("python", table="loans")
