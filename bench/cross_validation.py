"""Five-fold skill, accuracy, size and time, for several runners on the same folds."""

import argparse
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold

from metrics import Metrics, compute_metrics
from runners import Runner, is_regression
from suites import list_suite_tables, read_table

FOLD_COUNT = 5

# Takes the training and test rows of a fold, and returns the metrics of each model by name.
FoldEvaluator = Callable[[pd.DataFrame, pd.DataFrame], Mapping[str, Metrics]]


@dataclass(frozen=True)
class Selection:
    """The folds and tables that a run covers."""

    fold_limit: int = FOLD_COUNT
    seed_count: int = 1
    table_names: Sequence[str] = ()
    """Empty for all tables."""

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        group = parser.add_argument_group("options of the business and colony sections")
        group.add_argument(
            "--folds",
            type=int,
            choices=range(1, FOLD_COUNT + 1),
            default=FOLD_COUNT,
            metavar="N",
            help=f"run only the first N of the {FOLD_COUNT} folds",
        )
        group.add_argument(
            "--seeds",
            type=int,
            choices=range(1, 101),
            default=1,
            metavar="N",
            help="repeat with N fold seeds (default: 1)",
        )
        group.add_argument(
            "--tables",
            nargs="+",
            choices=[path.stem for path in list_suite_tables("*")],
            default=(),
            metavar="NAME",
            help="run only these tables",
        )

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Self:
        return cls(arguments.folds, arguments.seeds, arguments.tables)


ALL_FOLDS = Selection()


def split_folds(table: pd.DataFrame, seed: int) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield the training and test rows of each fold. Classification tables are stratified."""
    splitter_class = KFold if is_regression(table) else StratifiedKFold
    splitter, target = splitter_class(FOLD_COUNT, shuffle=True, random_state=seed), table.iloc[:, -1]
    for train_indices, test_indices in splitter.split(target, target):
        yield table.iloc[train_indices], table.iloc[test_indices]


def evaluate_folds(paths: list[Path], evaluate_fold: FoldEvaluator, selection: Selection) -> pd.DataFrame:
    """Return the metrics of each fit, indexed by runner, table, fold seed and fold."""
    records = {}
    for path in paths:
        table = read_table(path)
        for seed in range(selection.seed_count):
            for fold, (train, test) in enumerate(islice(split_folds(table, seed), selection.fold_limit)):
                for name, metrics in evaluate_fold(train, test).items():
                    records[name, path.stem, seed, fold] = metrics
    index = pd.MultiIndex.from_tuples(records, names=["runner", "table", "seed", "fold"])
    return pd.DataFrame(list(records.values()), index=index)


def cross_validate(
    paths: list[Path], runners: Mapping[str, Runner], selection: Selection = ALL_FOLDS
) -> pd.DataFrame:
    def evaluate_fold(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, Metrics]:
        return {name: compute_metrics(runner(train, test), train, test) for name, runner in runners.items()}

    return evaluate_folds(paths, evaluate_fold, selection)


def pivot_metric(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Return the mean of `metric` over the folds, with a row per table and a column per runner."""
    by_table = results.pivot_table(metric, "table", "runner", dropna=False, sort=False)
    return by_table[results.index.unique("runner")]


def print_results(title: str, results: pd.DataFrame, metric: str = "skill") -> None:
    """Print `metric` by table, and then the means of all metrics.

    Times are geometric means of the ratios to the first runner's.
    """
    scores, condition_counts, seconds = (
        pivot_metric(results, name) for name in [metric, "conditions", "seconds"]
    )
    cells = scores.map("{:.1f}".format) + condition_counts.map(" ({:.1f})".format).replace(" (nan)", "")
    cells = cells.set_axis(range(1, scores.shape[1] + 1), axis=1).rename_axis(None)
    print(f"\n{title}: {metric} % (conditions), by table\n{cells.to_string()}")

    means = results.groupby("runner", sort=False).mean().drop(columns="seconds")
    means["time ratio"] = seconds.div(seconds.iloc[:, 0], axis=0).apply(np.log).mean().apply(np.exp)
    if len(results.index.unique("seed")) > 1:
        means = means.join(results.pivot_table(metric, "runner", "seed").add_prefix("seed "))
    means = means.set_axis([f"{number}. {name}" for number, name in enumerate(means.index, 1)])
    print(f"\n{means.round(3).to_string(na_rep='')}", flush=True)


def compare_runners(
    title: str,
    paths: list[Path],
    runners: Mapping[str, Runner],
    selection: Selection = ALL_FOLDS,
    metric: str = "skill",
) -> pd.DataFrame:
    """Cross-validate and print the results. Return `metric` with a row per table and a column per runner."""
    results = cross_validate(paths, runners, selection)
    print_results(title, results, metric)
    return pivot_metric(results, metric)
