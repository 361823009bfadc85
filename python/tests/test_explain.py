"""Contributions sum to the score, counterfactuals change the prediction, and `ask` skips unneeded values."""

import json
import sys

import numpy as np
import pandas as pd
import pexpect
import polars as pl
import pyarrow as pa
import pytest
from random_models import RandomModel, get_levels, load_model, to_frame
from sklearn.base import is_classifier

import antwood

SEEDS = range(45)


def compute_expected_score(case, model, X, explanation):
    """Return the score that the predictions imply, or None if the probabilities do not determine it."""
    if case.link == "identity":
        return model.predict(X)[0]
    probabilities = dict(zip(model.classes_, model.predict_proba(X)[0], strict=True))
    predicted_probability = probabilities.pop(explanation["prediction"])
    if case.link == "shares" or min(predicted_probability, max(probabilities.values(), default=0)) < 1e-100:
        return None
    return np.log(predicted_probability / max(probabilities.values()))


@pytest.mark.parametrize("seed", SEEDS)
def test_contributions_sum_to_the_score_that_predict_implies(seed, tmp_path):
    case = RandomModel(seed)
    model, X = load_model(case.model_file, tmp_path), to_frame(case.columns, case.generate_rows(300))
    table = model.reasons(X, top=2)
    assert table["prediction"].tolist() == model.predict(X).tolist()
    totals = table.filter(regex="points|start").sum(axis=1)
    np.testing.assert_allclose(totals, table["score"], atol=1e-9)
    for row in (0, 127, 128, 299):
        explanation = model.explain(X, row)
        contributions = [reason["points"] for reason in explanation["reasons"]]
        assert explanation["score"] == table["score"][row]
        assert explanation["start"] + sum(contributions) == pytest.approx(explanation["score"], abs=1e-9)
        # A clamp has no columns, and is last whatever its size.
        ranked = [reason["points"] for reason in explanation["reasons"] if reason["columns"]]
        assert ranked == sorted(ranked, key=abs if case.link == "identity" else None, reverse=True)
        expected = compute_expected_score(case, model, X[row : row + 1], explanation)
        assert expected is None or explanation["score"] == pytest.approx(expected, abs=1e-9)
        first_tokens = [
            line.split()[0].rstrip("%")
            for line in explanation["text"].split("\n\n")[1].splitlines()
            if line[2:9].strip()
        ]
        printed_values = [
            float(token) for token in first_tokens if token.strip("+-").replace(".", "").isdigit()
        ]
        assert sum(printed_values[:-1]) == pytest.approx(printed_values[-1], abs=1e-9)
        assert not set(explanation["text"]) & set("\x1b\u2028")


@pytest.mark.parametrize("seed", SEEDS)
def test_counterfactuals_change_the_prediction_and_are_minimal(seed, tmp_path):
    case = RandomModel(seed)
    model, names = load_model(case.model_file, tmp_path), [column["name"] for column in case.columns]
    if not is_classifier(model):
        assert model.explain(to_frame(case.columns, case.generate_rows(1)))["flips"] == []
        return

    def predict_rows(rows):
        return model.predict(to_frame(case.columns, rows))

    def generate_present_value(column):
        value = case.rng.choice(levels) if (levels := get_levels(column)) else case.generate_value(column)
        return generate_present_value(column) if pd.isna(value) or value == -999 else value

    for row in case.generate_rows(4):
        explanation = model.explain(to_frame(case.columns, [row]))
        counterfactuals = [
            {change["column"]: change["to"] for change in counterfactual["changes"]}
            for counterfactual in explanation["flips"]
        ]
        for changes, counterfactual in zip(counterfactuals, explanation["flips"], strict=True):
            [prediction] = predict_rows([row | changes])
            assert prediction == counterfactual["prediction"] != explanation["prediction"]

        change_counts = [case.rng.randint(1, len(names)) for _ in range(150)]
        random_changes = [
            {
                column["name"]: generate_present_value(column)
                for column in case.rng.sample(case.columns, count)
            }
            for count in change_counts
        ]
        predictions = predict_rows([row | changes for changes in random_changes])
        for changes, prediction in zip(random_changes, predictions, strict=True):
            # The search samples values along a ramp, so it is exhaustive only for crisp trees.
            if prediction != explanation["prediction"] and case.shape == "crisp":
                assert len(counterfactuals[0]) <= len(changes)
                assert len(changes) > 1 or changes.keys() in map(dict.keys, counterfactuals)


@pytest.mark.parametrize("seed", SEEDS)
def test_ask_gives_the_same_score_as_explain(seed, tmp_path):
    case = RandomModel(seed)
    model = load_model(case.model_file, tmp_path)
    for row in case.generate_rows(5):

        def answer_question(question, row=row):
            [name] = [name for name in row if question.splitlines()[-1].startswith(f"{name} (")]
            return row[name]

        dialog_explanation = model.ask(answer_question)
        row_explanation = model.explain(to_frame(case.columns, [row]))
        assert dialog_explanation["score"] == pytest.approx(row_explanation["score"])
        for counterfactual in dialog_explanation["flips"]:
            changed_row = row | {change["column"]: change["to"] for change in counterfactual["changes"]}
            assert model.predict(to_frame(case.columns, [changed_row]))[0] == counterfactual["prediction"]


def test_label_and_table_types_are_preserved(penguins):
    X, y = penguins[0], penguins[1] == "Gentoo"
    model = antwood.CartClassifier(max_depth=2).fit(X, y)
    explanation = model.explain(X, -1)
    assert explanation["prediction"] is False and explanation["flips"][0]["prediction"] is True
    assert list(explanation["probabilities"]) == [False, True]
    assert str(explanation).startswith("species: False")

    expected = model.reasons(X[::2])
    assert expected.index.equals(X.index[::2]) and expected["prediction"].dtype == bool
    # A missing string is None in pandas 2 and NaN in pandas 3.
    expected_reasons = [None if pd.isna(reason) else reason for reason in expected["reason_2"]]
    for table in (pl.from_pandas(X[::2]), pa.table(X[::2])):
        actual = model.reasons(table)
        assert type(actual) is type(table)
        assert pa.table(actual)["reason_2"].to_pylist() == expected_reasons
    numbers = X.select_dtypes("number").to_numpy()
    assert antwood.CartClassifier().fit(numbers, y).reasons(numbers)["reason_1"][0].startswith("x")


def test_invalid_arguments_and_callback_errors_raise(penguins):
    X, y = penguins
    model = antwood.CartClassifier(max_depth=1).fit(X, y)
    with pytest.raises(IndexError, match="no row 344"):
        model.explain(X, 344)
    with pytest.raises(ValueError, match="`top`"):
        model.reasons(X, top=0)
    with pytest.raises(ZeroDivisionError):
        model.ask(lambda question: 1 / 0)


@pytest.fixture
def loan_model_path(tmp_path):
    """The file of a model that predicts "refuse" if `job` is "none", and otherwise splits on `income`."""
    X = pd.DataFrame({"job": ["none"] * 6 + ["fixed"] * 6, "income": [1000, 3000, 3000] * 4})
    decisions = np.where((X["job"] == "fixed") & (X["income"] > 2000), "approve", "refuse")
    antwood.CartClassifier().fit(X, pd.Series(decisions, name="decision")).save(tmp_path / "loans.json")
    return tmp_path / "loans.json"


def spawn_ask_command(model_path):
    return pexpect.spawn(
        sys.executable, ["-m", "antwood", "ask", str(model_path)], encoding="utf-8", timeout=60
    )


def test_terminal_dialog_prompts_again_after_invalid_input(loan_model_path):
    terminal = spawn_ask_command(loan_model_path)
    for expected, reply in [
        ("job (fixed, none)? ", "fixd"),
        ('"fixd" was absent or rare in training', None),
        ("job (fixed, none)? ", " FIXED "),
        ("income (a number)? ", "lots"),
        ('"lots" cannot be read; type a number', None),
        ("income (a number)? ", "1,500"),
        ("could mean two things", None),
        ("income (a number)? ", "$1,500.00"),
        ("decision: refuse", None),
        ("income from 1500 to 2001 → approve", None),
    ]:
        terminal.expect_exact(expected)
        if reply:
            terminal.sendline(reply)
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0


def test_terminal_dialog_skips_unneeded_columns_and_reads_blank_as_missing(loan_model_path):
    terminal = spawn_ask_command(loan_model_path)
    terminal.expect_exact("job (fixed, none)? ")
    terminal.sendline("none")
    output = terminal.read()
    assert "decision: refuse" in output
    assert "income (a number)?" not in output and "missing value" not in output

    terminal = spawn_ask_command(loan_model_path)
    for question, reply in [("job (", "fixed"), ("income (", "")]:
        terminal.expect_exact(question)
        terminal.sendline(reply)
    assert "income is missing" in terminal.read()


@pytest.mark.parametrize("key", ["c", "d"])
def test_interrupted_terminal_dialog_prints_no_prediction(loan_model_path, key):
    terminal = spawn_ask_command(loan_model_path)
    terminal.expect_exact("job (fixed, none)? ")
    terminal.sendcontrol(key)
    output = terminal.read()
    terminal.close()
    assert terminal.exitstatus != 0 and "decision" not in output and "Traceback" not in output


def test_explain_and_export_match_the_cli(loan_model_path, run_cli, tmp_path):
    X, model = pd.DataFrame({"job": ["fixed"], "income": [3000]}), antwood.load(loan_model_path)
    X.to_csv(tmp_path / "new.csv", index=False)
    cli_json = run_cli("explain", loan_model_path, tmp_path / "new.csv", "--row", 1, "--json")
    assert json.loads(cli_json) == model.explain(X)
    cli_sql = run_cli("export", loan_model_path, "--to", "sql", "--dialect", "spark")
    assert cli_sql == model.export("sql", dialect="spark")


def test_float_fast_path_matches_the_reader_and_warns_of_new_missing_values():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(size=9000), "b": rng.integers(0, 9, 9000), "c": np.float32(0.1)})
    y = (X["a"] + X["b"] / 3).round().clip(0, 2).astype(int)
    for model in (antwood.AntTreeClassifier(max_conditions=4), antwood.CartClassifier(max_conditions=9)):
        model.fit(X[:300], y[:300])
        # Nullable columns go through the reader.
        nullable = X.astype("Float64")
        for inputs in (X, X[["c", "b", "a"]], X.to_numpy(), np.ascontiguousarray(X)):
            np.testing.assert_array_equal(model.predict_proba(inputs), model.predict_proba(nullable))
            np.testing.assert_array_equal(model.predict(inputs), model.predict(nullable))
        with pytest.warns(antwood.AntwoodWarning, match="had none in training"):
            model.predict(X.assign(a=np.nan))
