"""The minimum training error at a given depth: antwood beside optimal and near-optimal tree learners.

Every learner gets the whole table with one-hot columns and median imputation, and one thread.
"""

import argparse
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean, mean
from typing import NamedTuple

import numpy as np
import pandas as pd
from licketysplit import LicketySPLITClassifier, ThresholdGuessBinarizer
from pytrees import ConTreeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from runners import AntwoodRunner, PeerRunner, Runner, create_contree, encode_one_hot
from suites import TABLES_DIRECTORY, read_table

TABLE_NAMES = ["pima", "segment", "vehicle", "wdbc", "german", "credit-data", "spambase", "magic"]
DEPTHS = [3, 4, 5]
SEED_COUNT = 3
# ConTree does not finish at a greater depth.
MAX_OPTIMAL_DEPTH = 3
OPTIMAL_TIMEOUT_SECONDS = 3600
ANYTIME_TIMEOUT_FACTOR = 10


class Score(NamedTuple):
    error_count: float
    seconds: float


def read_encoded_table(path: Path) -> pd.DataFrame:
    table = read_table(path)
    features = pd.DataFrame(encode_one_hot(table.iloc[:, :-1])).add_prefix("x")
    return features.fillna(features.median()).assign(**{"class": table.iloc[:, -1].astype(str)})


def measure_errors(runner: Runner, table: pd.DataFrame) -> Score:
    result = runner(table, table)
    return Score(int(np.count_nonzero(result.predictions != table["class"].to_numpy())), result.seconds)


def measure_antwood(depth: int, table: pd.DataFrame) -> Score:
    """Return the mean over `SEED_COUNT` seeds."""
    options = (
        f"--crisp --objective error --max-depth {depth} --column-type *=number --column-type class=category"
    )
    scores = [measure_errors(AntwoodRunner(f"{options} --seed {seed}"), table) for seed in range(SEED_COUNT)]
    return Score(*map(mean, zip(*scores, strict=True)))


def measure_contree(depth: int, table: pd.DataFrame) -> Score:
    score = measure_errors(create_contree(depth, OPTIMAL_TIMEOUT_SECONDS), table)
    if score.seconds >= OPTIMAL_TIMEOUT_SECONDS:
        raise RuntimeError(f"ConTree proved no optimum in {OPTIMAL_TIMEOUT_SECONDS} seconds")
    return score


def measure_pytrees(depth: int, timeout_seconds: float, table: pd.DataFrame) -> Score:
    """Return the better of pytrees-rs's two search orders, each with a timeout of `timeout_seconds`."""

    def create_runner(sort_by_gini: bool) -> PeerRunner:
        return PeerRunner(
            lambda: ConTreeClassifier(
                max_depth=depth, max_time=timeout_seconds, use_lds=True, sort_by_heuristic=sort_by_gini
            ),
            lambda model: model.tree_.n_leaves - 1,
            "imputed",
            has_probabilities=False,
        )

    return min(measure_errors(create_runner(sort_by_gini), table) for sort_by_gini in [False, True])


def create_lickety_split(depth: int) -> PeerRunner:
    """Use the binarizer that its README recommends, included in the time, and a negligible leaf penalty."""
    return PeerRunner(
        lambda: make_pipeline(
            ThresholdGuessBinarizer(column_elimination=False),
            LicketySPLITClassifier(depth_budget=depth, lambda_leaf=1e-6),
        ),
        lambda model: len(model[-1].leaf_paths()) - 1,
        "imputed",
        has_probabilities=False,
    )


def create_greedy_cart(depth: int) -> PeerRunner:
    return PeerRunner(
        lambda: DecisionTreeClassifier(max_depth=depth, random_state=0),
        lambda model: model.get_n_leaves() - 1,
        "imputed",
        has_probabilities=False,
    )


def compare_learners(depth: int, table: pd.DataFrame) -> dict[str, Score]:
    scores = {"antwood": measure_antwood(depth, table)}
    if depth <= MAX_OPTIMAL_DEPTH:
        scores["ConTree (optimal)"] = measure_contree(depth, table)
    timeout_seconds = ANYTIME_TIMEOUT_FACTOR * scores["antwood"].seconds
    scores[f"pytrees-rs, {ANYTIME_TIMEOUT_FACTOR} x our time"] = measure_pytrees(
        depth, timeout_seconds, table
    )
    scores["LicketySPLIT"] = measure_errors(create_lickety_split(depth), table)
    scores["scikit-learn CART"] = measure_errors(create_greedy_cart(depth), table)
    return scores


def print_scores(
    depth: int, scores: Mapping[str, Mapping[str, Score]], row_counts: Mapping[str, int]
) -> None:
    learners = list(next(iter(scores.values())))
    lines = [["Table", *learners], ["---"] * (len(learners) + 1)]
    for name, row in scores.items():
        lines.append(
            [name, *(f"{round(result.error_count, 1):g} ({result.seconds:.3f} s)" for result in row.values())]
        )
    error_rates = [
        mean(100 * row[learner].error_count / row_counts[name] for name, row in scores.items())
        for learner in learners
    ]
    lines.append(["Mean error rate", *(f"{rate:.3f}%" for rate in error_rates)])
    times = [geometric_mean(row[learner].seconds for row in scores.values()) for learner in learners]
    lines.append(["Time over antwood's, geometric mean", *(f"{time / times[0]:.3g}" for time in times)])
    print(f"\nTraining errors at depth {depth}; antwood's are the mean of {SEED_COUNT} seeds.\n")
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)


def main(depths: Sequence[int] = DEPTHS, names: Sequence[str] = TABLE_NAMES) -> None:
    tables = {name: read_encoded_table(TABLES_DIRECTORY / f"dev/{name}.csv") for name in names}
    row_counts = {name: len(table) for name, table in tables.items()}
    for depth in depths:
        print_scores(
            depth, {name: compare_learners(depth, table) for name, table in tables.items()}, row_counts
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depths", nargs="+", type=int, default=DEPTHS)
    parser.add_argument("--tables", nargs="+", default=TABLE_NAMES)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    main(arguments.depths, arguments.tables)
