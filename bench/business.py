"""Skill on the business tables: antwood, its default tree read by path, and the peers, on the same folds."""

import argparse
import warnings

import numpy as np
import pandas as pd

from cross_validation import Selection, evaluate_folds, pivot_metric, print_results
from metrics import Metrics, compute_metrics
from path_audit import audit_leaves, predict_by_path
from peer_cache import evaluate_peer
from runners import (
    AntwoodRunner,
    FitResult,
    create_catboost,
    create_ebm,
    create_lightgbm,
    create_linear_model,
    create_tuned_cart,
    is_regression,
)
from suites import list_suite_tables

SUITES = {"Classes": "business", "Numbers": "business-reg"}
DEFAULT_TREE, DEFAULT_TREE_BY_PATH, BASELINE = "antwood", "antwood, by path", "cart16"
VARIANTS = {
    "antwood, crisp": AntwoodRunner("--crisp"),
    "antwood, alternating, 15": AntwoodRunner("--shape alternating --max-conditions 15"),
    "antwood, alternating, 30": AntwoodRunner("--shape alternating --max-conditions 30"),
}
PEERS = {
    BASELINE: create_tuned_cart,
    "linear": create_linear_model,
    "LightGBM": create_lightgbm,
    "EBM": create_ebm,
    "CatBoost": create_catboost,
}
AUDIT_METRICS = ["contradicted leaves", "leaves", "class is path's %"]


def read_by_path(result: FitResult, test: pd.DataFrame) -> FitResult:
    """Return `result` with the outputs of the leaves that the test rows reach by their heavier branches."""
    assert result.model_file is not None
    outputs = predict_by_path(result.model_file, test)
    if is_regression(test):
        return result._replace(predictions=outputs[:, 0])
    classes = np.array(result.model_file["target"]["classes"])
    probabilities = pd.DataFrame(outputs, columns=classes)
    return result._replace(predictions=classes[outputs.argmax(axis=1)], probabilities=probabilities)


def evaluate_default_tree(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, Metrics]:
    result = AntwoodRunner()(train, test)
    assert result.model_file is not None
    path_result = read_by_path(result, test)
    agreement = (
        np.nan if is_regression(test) else 100 * np.mean(result.predictions == path_result.predictions)
    )
    audit = dict(zip(AUDIT_METRICS, [*audit_leaves(result.model_file, train), agreement], strict=True))
    return {
        DEFAULT_TREE: compute_metrics(result, train, test) | audit,
        DEFAULT_TREE_BY_PATH: compute_metrics(path_result, train, test),
    }


def evaluate_peers(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, Metrics]:
    runners = {name: create_runner(is_regression(train)) for name, create_runner in PEERS.items()}
    return {name: evaluate_peer(runner, train, test) for name, runner in runners.items()}


def evaluate_all_models(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, Metrics]:
    variants = {name: compute_metrics(runner(train, test), train, test) for name, runner in VARIANTS.items()}
    return evaluate_default_tree(train, test) | variants | evaluate_peers(train, test)


def print_audit(results: pd.DataFrame) -> None:
    aggregations = dict(zip(AUDIT_METRICS, ["sum", "sum", "mean"], strict=True))
    audits = results.dropna(subset="leaves")
    by_table = audits.groupby("table").agg(aggregations).dropna(axis=1).rename_axis(None)
    print(f"\nThe default tree by path, over all folds\n{by_table.to_string(float_format='{:.4g}'.format)}")


def summarize_results(results: pd.DataFrame) -> dict[str, str]:
    mean_skill = pivot_metric(results, "skill").mean()
    contradicted_counts, leaf_counts, agreements = (results[metric].dropna() for metric in AUDIT_METRICS)
    return {
        f"Skill over {BASELINE}": f"{mean_skill[DEFAULT_TREE] - mean_skill[BASELINE]:+.2f}",
        "... read by path": f"{mean_skill[DEFAULT_TREE_BY_PATH] - mean_skill[BASELINE]:+.2f}",
        "Leaves that their rows contradict": f"{contradicted_counts.sum():.0f} of {leaf_counts.sum():.0f}",
        "Rows whose class is their path's class": "" if agreements.empty else f"{agreements.mean():.2f}%",
    }


def report_skill(selection: Selection) -> None:
    summaries = {}
    for title, suite in SUITES.items():
        if paths := list_suite_tables(suite, selection.table_names):
            results = evaluate_folds(paths, evaluate_all_models, selection)
            print_results(suite, results.drop(columns=AUDIT_METRICS))
            print_audit(results)
            summaries[title] = summarize_results(results)
    print(f"\nThe default tree on {selection.fold_limit} fold(s). For numbers, skill is R² in percent.")
    print(pd.DataFrame(summaries).to_string(), flush=True)


def fill_peer_cache(selection: Selection) -> None:
    for suite in SUITES.values():
        for path in list_suite_tables(suite, selection.table_names):
            evaluate_folds([path], evaluate_peers, selection)
            print(f"{path.stem}: {selection.fold_limit} fold(s) cached", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--fill-cache", action="store_true", help="fit only the peers, and cache their metrics"
    )
    Selection.add_arguments(parser)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    (fill_peer_cache if arguments.fill_cache else report_skill)(Selection.from_arguments(arguments))
