"""Wall times of antwood and its peers on whole tables, on one thread."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from sklearn.tree import DecisionTreeClassifier

from antwood import AntTreeClassifier, ReductSelector
from runners import ANTWOOD_BINARY, AntwoodRunner, Runner, run_antwood
from suites import read_table

MAX_RUNS = 15


def measure_best_time(timer: Callable[[], float], budget_seconds: float = 3) -> float:
    """Return the minimum of up to `MAX_RUNS` runs, which stop once they total `budget_seconds`."""
    times = [timer()]
    while len(times) < MAX_RUNS and sum(times) < budget_seconds:
        times.append(timer())
    return min(times)


def print_times(title: str, seconds: Mapping[str, Mapping[str, float]]) -> None:
    table = pd.DataFrame(seconds)
    ratios = table / table.iloc[0]
    cells = (1000 * table).map("{:.1f}".format) + ratios.map(" ({:.2f}x)".format)
    cells["geometric mean"] = ratios.apply(np.log).mean(axis=1).apply(np.exp).map("{:.2f}x".format)
    cells["worst"] = ratios.max(axis=1).map("{:.2f}x".format)
    print(f"\n{title}: milliseconds, and the ratio to the first column\n{cells.T.to_string()}", flush=True)


def time_fit(runner: Runner, table: pd.DataFrame) -> float:
    return runner(table, table.head()).seconds


def report_fit_times(paths: list[Path], runners: Mapping[str, Runner]) -> None:
    tables = {path.stem: read_table(path) for path in paths}
    print_times(
        "Fitting",
        {
            name: {
                label: measure_best_time(partial(time_fit, runner, table))
                for label, runner in runners.items()
            }
            for name, table in tables.items()
        },
    )


def time_call(function: Callable[..., object], *arguments: str | Path) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def report_read_times(paths: list[Path]) -> None:
    def time_antwood_reader(path: Path) -> float:
        return float(subprocess.check_output([ANTWOOD_BINARY.parent / "examples/time_reading", path]))

    readers: dict[str, Callable[[Path], float]] = {
        "antwood": time_antwood_reader,
        "pandas": partial(time_call, pd.read_csv),
        "Polars": partial(time_call, pl.read_csv),
    }
    print_times(
        "Reading CSV",
        {
            path.stem: {name: measure_best_time(partial(reader, path)) for name, reader in readers.items()}
            for path in paths
        },
    )


def report_predict_times(paths: list[Path]) -> None:
    """Time `predict` on NumPy arrays, against a scikit-learn tree with as many conditions."""

    def time_predictions(model: Any, matrices: list[Any]) -> float:
        return time_call(lambda: [model.predict(matrix) for matrix in matrices])

    seconds = {}
    for path in paths:
        table = read_table(path)
        X, y = np.ascontiguousarray(table.iloc[:, :-1], np.float64), table.iloc[:, -1].cat.codes
        antwood_model = AntTreeClassifier().fit(X, y)
        peer_model = DecisionTreeClassifier(
            max_leaf_nodes=antwood_model.n_conditions_ + 1, random_state=0
        ).fit(X, y)
        resampled = X[np.random.default_rng(0).integers(0, len(X), 200_000)]
        for name, matrices in {
            "200,000 rows": [resampled],
            "1,000 x one row": np.split(resampled[:1000], 1000),
        }.items():
            models = {"antwood": antwood_model, "scikit-learn": peer_model}
            seconds[f"{path.stem}, {name}"] = {
                label: measure_best_time(partial(time_predictions, model, matrices))
                for label, model in models.items()
            }
    print_times("Predicting", seconds)


def report_rough_set_times(balance_scale_path: Path) -> None:
    monk = pd.DataFrame(product(*map(range, [3, 3, 2, 3, 4, 2]))).add_prefix("a")
    monk["class"] = (monk == 0).sum(axis=1) == 2
    runner = AntwoodRunner("--learner rsh2 --column-type *=category")
    for name, table in {"balance-scale": read_table(balance_scale_path), "MONK 2": monk}.items():
        print(f"rsh2 on {name}: {1000 * measure_best_time(partial(time_fit, runner, table)):.1f} ms")

    X = np.random.default_rng(0).integers(0, 4, (1_000_000, 30))
    y = (X[:, :4].sum(axis=1) + X[:, 4] * X[:, 5]) % 3
    for thread_count in [1, 2]:
        selector = ReductSelector(as_categories=True, max_reducts=0, n_jobs=thread_count)
        seconds = selector.fit(X, y).report_["seconds"]
        print(f"The core and both reducts of a million rows by 30, threads={thread_count}: {seconds:.2f} s")


def report_cli_times(target_by_path: Mapping[Path, str]) -> None:
    """Time whole processes. `target_by_path` gives the target column of each table."""
    seconds = {}
    with tempfile.TemporaryDirectory() as directory:
        model_path, output_path = Path(directory, "model.json"), Path(directory, "predictions.csv")
        for path, target in target_by_path.items():
            fit_arguments: list[str | Path] = ["fit", path, "--target", target, "-o", model_path, "--threads"]
            commands: dict[str, list[str | Path]] = {
                "fit, one thread": [*fit_arguments, "1"],
                "fit, two threads": [*fit_arguments, "2"],
                "predict": ["predict", model_path, path, "-o", output_path],
            }
            seconds[path.stem] = {
                name: measure_best_time(partial(time_call, run_antwood, *arguments))
                for name, arguments in commands.items()
            }
    print_times(f"The {ANTWOOD_BINARY.name} command", seconds)
