"""The colony beside greedy growth, and beside ants that ignore the pheromone and get the same time."""

import argparse
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from cross_validation import Selection, compare_runners, cross_validate, pivot_metric
from runners import AntwoodRunner
from suites import list_suite_tables, read_table

SUITES = ["business", "business-reg", "dev"]
WIDE_FEATURE_COUNT = 200
MAX_WIDE_ROW_COUNT = 2000
# Bounds the calibrated effort, which is a ratio of two noisy differences.
MAX_EFFORT_FACTOR = 4


def calibrate_effort(paths: list[Path], options: str) -> float:
    """Return the `--effort` at which `--no-pheromone` takes as long as the default, on the first folds.

    A fit's time is taken as that of `--effort 0`, plus a term that is proportional to the effort.
    """
    variants = ["", "--effort 0", "--no-pheromone"]
    runners = {variant: AntwoodRunner(f"{options} {variant}") for variant in variants}
    seconds = pivot_metric(cross_validate(paths, runners, Selection(fold_limit=1)), "seconds")
    colony_time, greedy_time, no_pheromone_time = seconds.apply(np.log).mean().apply(np.exp)
    if min(colony_time, no_pheromone_time) <= greedy_time:
        return 1.0
    effort = (colony_time - greedy_time) / (no_pheromone_time - greedy_time)
    return float(np.clip(effort, 1 / MAX_EFFORT_FACTOR, MAX_EFFORT_FACTOR))


def compare_searches(title: str, paths: list[Path], shape: str, selection: Selection) -> None:
    options = f"--shape {shape}"
    effort = f"{calibrate_effort(paths, options):.2f}"
    runners = {
        "colony": AntwoodRunner(options),
        "greedy, effort 0": AntwoodRunner(f"{options} --effort 0"),
        f"no pheromone, effort {effort}": AntwoodRunner(f"{options} --no-pheromone --effort {effort}"),
        "colony, effort 4": AntwoodRunner(f"{options} --effort 4"),
    }
    skill = compare_runners(f"{title}, {shape}", paths, runners, selection)
    margins = skill.drop(columns="colony").rsub(skill["colony"], axis=0)
    summary = pd.DataFrame(
        {
            "mean": margins.mean(),
            "standard error": margins.sem(),
            "tables won": (margins > 0).sum(),
            "tables lost": (margins < 0).sum(),
        }
    )
    print(f"\nThe colony's skill over\n{summary.rename_axis(None).round(2).to_string()}", flush=True)


def add_noise_features(path: Path, directory: Path) -> Path:
    """Write a copy of the table with row-shuffled copies of its features, up to WIDE_FEATURE_COUNT in all."""
    table, rng = read_table(path), np.random.default_rng(0)
    X = table.iloc[:, :-1]
    noise_features = [
        X.sample(frac=1, random_state=rng, ignore_index=True).add_suffix(f" {copy_index}")
        for copy_index in range(WIDE_FEATURE_COUNT // X.shape[1] - 1)
    ]
    all_features = pd.concat([X, *noise_features], axis=1).sample(frac=1, axis=1, random_state=rng)
    all_features.join(table.iloc[:, -1]).to_csv(directory / path.name, index=False)
    return directory / path.name


def report_searches(selection: Selection) -> None:
    suites = {suite: list_suite_tables(suite, selection.table_names) for suite in SUITES}
    with tempfile.TemporaryDirectory() as directory:
        suites[f"dev among {WIDE_FEATURE_COUNT} columns"] = [
            add_noise_features(path, Path(directory))
            for path in suites["dev"]
            if len(read_table(path)) < MAX_WIDE_ROW_COUNT
        ]
        for title, paths in suites.items():
            for shape in ["tree", "alternating"] if paths else []:
                compare_searches(title, paths, shape, selection)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    Selection.add_arguments(parser)
    warnings.simplefilter("ignore")
    report_searches(Selection.from_arguments(parser.parse_args()))
