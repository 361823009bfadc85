"""Times every feature through Rust, the command line and Python, at three sizes, on one core.

Rust and Python start from input in memory, except for the readers and Rust's `describe`. The command is
timed as a whole process, which also reads its files.
"""

import gzip
import io
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from openpyxl import Workbook  # type: ignore[import-untyped]
from scipy.io.arff import loadarff  # type: ignore[import-untyped]
from sklearn.model_selection import cross_val_score
from sklearn.tree import export_text, plot_tree

import antwood
from runners import ANTWOOD_BINARY, create_cart, create_lightgbm, encode_one_hot, run_antwood, run_process
from speed import measure_best_time, time_call, time_fit
from suites import read_table

ROW_COUNTS = (2_000, 20_000, 200_000)
NODE_COUNTS = (10, 100, 1_000)
TOTAL_BUDGET_SECONDS = 220
CELL_BUDGET_SECONDS = 0.1
FRONT_ENDS = ("Rust", "Command", "Python")

# Runs a measurement, and returns its seconds.
Timer = Callable[[], float]


class Benchmark(NamedTuple):
    """The timers for one feature at one size."""

    name: str
    rust_timer: Timer
    cli_timer: Timer
    python_timer: Timer | None
    peer_name: str
    peer_timer: Timer


@dataclass
class Measurement:
    timer: Timer
    seconds: float | None = None
    placeholder: str = "–"
    """The text to print if `seconds` is None."""

    def run(self) -> None:
        try:
            self.seconds = self.timer()
        except (RuntimeError, ValueError) as error:
            # The largest tree exceeds this documented limit. Any other error is unexpected.
            if "too large for a PNG" not in str(error):
                raise
            self.placeholder = "refused"


# The measurements of one timer at each size. Empty if the front end lacks the feature.
Series = list[Measurement]


def repeat_timer(timer: Timer) -> Timer:
    """Return a timer for the minimum of repeated runs of `timer`."""
    return partial(measure_best_time, timer, budget_seconds=CELL_BUDGET_SECONDS)


def create_timer(function: Callable[..., object], *arguments: Any) -> Timer:
    return repeat_timer(partial(time_call, function, *arguments))


def create_cli_timer(*arguments: str | Path) -> Timer:
    return create_timer(run_antwood, *arguments)


def create_rust_timer(*arguments: str | Path) -> Timer:
    return lambda: float(run_process(ANTWOOD_BINARY.parent / "examples/time_feature", *arguments))


def write_csv(row_count: int, path: Path) -> None:
    """Write four numeric features, one with missing values, and three categorical ones.

    The noisy binary class depends on five of them.
    """
    rng = np.random.default_rng(row_count)
    age, visits = rng.integers(18, 90, row_count), rng.poisson(3, row_count)
    income, score = rng.lognormal(10, 0.6, row_count).round(2), rng.normal(0, 1, row_count).round(3)
    region, plan, channel = (rng.integers(0, level_count, row_count) for level_count in (12, 4, 3))
    log_odds = 2 * score * (age > 45) - 1.5 * np.log(income / 22_000) + (region % 3 == 0) - (plan == 1)
    columns = {
        "age": age,
        "visits": visits,
        "income": np.where(rng.random(row_count) < 0.03, np.nan, income),
        "score": score,
        "region": [f"region{level}" for level in region],
        "plan": [f"plan{level}" for level in plan],
        "channel": [f"channel{level}" for level in channel],
        "class": np.where(log_odds > rng.logistic(size=row_count), "yes", "no"),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def write_other_formats(csv_path: Path, table: pd.DataFrame) -> None:
    csv_path.with_suffix(".csv.gz").write_bytes(gzip.compress(csv_path.read_bytes(), compresslevel=6))
    frame = pl.read_csv(csv_path)
    frame.write_parquet(csv_path.with_suffix(".parquet"))
    frame.write_ipc(csv_path.with_suffix(".arrow"))

    header = "@relation generated\n"
    for name, column in table.items():
        arff_type = f"{{{','.join(column.cat.categories)}}}" if column.dtype == "category" else "numeric"
        header += f"@attribute {name} {arff_type}\n"
    csv_path.with_suffix(".arff").write_text(
        f"{header}@data\n{frame.write_csv(include_header=False, null_value='?')}"
    )

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in [frame.columns, *frame.rows()]:
        sheet.append(row)
    workbook.save(csv_path.with_suffix(".xlsx"))


def build_reader_benchmarks(csv_path: Path) -> Iterator[Benchmark]:
    formats: list[tuple[str, str, str, Callable[[Path], object]]] = [
        ("CSV", ".csv", "Polars", pl.read_csv),
        ("gzipped CSV", ".csv.gz", "Polars", pl.read_csv),
        ("ARFF", ".arff", "SciPy", loadarff),
        ("xlsx", ".xlsx", "pandas, openpyxl", pd.read_excel),
        ("Parquet", ".parquet", "Polars", pl.read_parquet),
        ("Arrow", ".arrow", "Polars", pl.read_ipc),
    ]
    for name, extension, peer_name, peer_reader in formats:
        path = csv_path.with_suffix(extension)
        yield Benchmark(
            f"read {name}",
            create_rust_timer("read", path),
            create_cli_timer("describe", path),
            None,
            peer_name,
            create_timer(peer_reader, path),
        )


def build_learner_benchmarks(csv_path: Path, table: pd.DataFrame) -> Iterator[Benchmark]:
    lightgbm, small_cart = ("LightGBM", create_lightgbm()), ("scikit-learn, 15", create_cart(15))
    unpruned_cart = "scikit-learn, unpruned", create_cart(len(table))
    for name, (estimator_class, (peer_name, peer)) in {
        "ant": (antwood.AntTreeClassifier, lightgbm),
        "cart": (antwood.CartClassifier, small_cart),
        "ant-classic": (antwood.AntClassicClassifier, lightgbm),
        "adtree": (antwood.ADTreeClassifier, lightgbm),
        "ladtree": (antwood.LADTreeClassifier, lightgbm),
        "rsh2": (antwood.RoughSetTreeClassifier, unpruned_cart),
        "hacrs": (antwood.HACRsClassifier, unpruned_cart),
        "id3": (antwood.ID3Classifier, unpruned_cart),
    }.items():
        yield Benchmark(
            f"fit {name}",
            create_rust_timer(name, csv_path),
            create_cli_timer("fit", csv_path, "--target=class", "--threads=1", "--learner", name),
            create_timer(estimator_class().fit, table.iloc[:, :-1], table["class"]),
            peer_name,
            repeat_timer(partial(time_fit, peer, table)),
        )


def build_workflow_benchmarks(csv_path: Path, table: pd.DataFrame, model_path: Path) -> Iterator[Benchmark]:
    X, y, model = table.iloc[:, :-1], table["class"], antwood.load(model_path)
    X_encoded, read_baseline = encode_one_hot(X), ("reading the CSV", create_rust_timer("read", csv_path))
    peer_tree = create_cart(model.n_conditions_).create_estimator()
    peer_tree.fit(X_encoded[: ROW_COUNTS[0]], y[: ROW_COUNTS[0]])
    predict_arguments: list[str | Path] = [model_path, csv_path, "-o", csv_path.with_name("predictions.csv")]
    fit_arguments: list[str | Path] = [csv_path, "--target=class", "--threads=1"]

    def build_benchmark(
        name: str, arguments: Sequence[str | Path], function: Callable[[], object], peer: tuple[str, Timer]
    ) -> Benchmark:
        rust_timer = create_rust_timer(name, csv_path, model_path)
        return Benchmark(name, rust_timer, create_cli_timer(name, *arguments), create_timer(function), *peer)

    yield build_benchmark("describe", [csv_path], lambda: antwood.describe(table), read_baseline)
    yield build_benchmark(
        "predict",
        predict_arguments,
        lambda: model.predict(X),
        ("scikit-learn", create_timer(peer_tree.predict, X_encoded)),
    )
    yield build_benchmark("explain", predict_arguments, lambda: model.reasons(X), read_baseline)
    yield build_benchmark(
        "evaluate",
        fit_arguments,
        lambda: str(antwood.AntTreeClassifier().evaluate(X, y)),
        (
            "cross_val_score, LightGBM",
            create_timer(cross_val_score, create_lightgbm().create_estimator(), X, y),
        ),
    )
    yield build_benchmark(
        "compare",
        [*fit_arguments, "--max-conditions=3", "--folds=2"],
        lambda: str(antwood.compare(X, y, max_conditions=3, folds=2, n_jobs=1)),
        read_baseline,
    )
    yield build_benchmark("reduce", fit_arguments, lambda: antwood.ReductSelector().fit(X, y), read_baseline)


def build_show_and_export_benchmarks(model_path: Path, table: pd.DataFrame) -> Iterator[Benchmark]:
    model = antwood.load(model_path)
    read_baseline = "reading the model", create_rust_timer("read", model_path)
    peer_tree = create_cart(model.n_conditions_).create_estimator()
    peer_tree.fit(encode_one_hot(table.iloc[:, :-1]), table["class"])

    def plot_peer_tree(image_format: str) -> None:
        figure = FigureCanvasAgg(Figure()).figure
        plot_tree(peer_tree, ax=figure.subplots(), filled=True)
        figure.savefig(io.BytesIO(), format=image_format)

    export_text_timer = create_timer(lambda: export_text(peer_tree, max_depth=1000))
    renderers: dict[str, tuple[Callable[[], object], tuple[str, Timer]]] = {
        "text": (lambda: str(model.show()), ("export_text", export_text_timer)),
        "svg": (lambda: model.show().to_svg(), ("plot_tree", create_timer(plot_peer_tree, "svg"))),
        "png": (lambda: model.show().to_png(), ("plot_tree", create_timer(plot_peer_tree, "png"))),
        "html": (lambda: model.show().to_html(), read_baseline),
    }
    for format_name, (render, peer) in renderers.items():
        output_path = model_path.with_suffix(f".{format_name}")
        output_flags: list[str | Path] = [] if format_name == "text" else ["-o", output_path]
        yield Benchmark(
            f"show {format_name}",
            create_rust_timer(format_name, model_path),
            create_cli_timer("show", model_path, *output_flags),
            create_timer(render),
            *peer,
        )
    for language in ["sql", "python", "javascript"]:
        yield Benchmark(
            f"export {language}",
            create_rust_timer(language, model_path),
            create_cli_timer("export", model_path, "--to", language),
            create_timer(model.export, language),
            *read_baseline,
        )


def write_decision_file(node_count: int, path: Path) -> None:
    """Write a binary tree with alternating levels of decision and chance nodes, and one ranged variable."""
    rng, internal_node_count = np.random.default_rng(node_count), node_count // 2
    lines = ["[variables]", "price = { value = 10, low = 5, high = 20 }"]
    for node in range(1, internal_node_count + 1):
        is_chance = node.bit_length() % 2 == 0
        lines.append(f"[{'chance' if is_chance else 'decision'}.n{node}]")
        for child, probability in [(2 * node, f"{rng.uniform(0.1, 0.9):.2f}"), (2 * node + 1, "rest")]:
            fields = [f'p = "{probability}"'] if is_chance else []
            fields.append(f'payoff = "{rng.integers(100)} - {rng.integers(10)} * price"')
            if child <= internal_node_count:
                fields.append(f'then = "n{child}"')
            lines.append(f"b{child} = {{ {', '.join(fields)} }}")
    path.write_text("\n".join(lines))


def build_decision_benchmark(node_count: int, path: Path) -> Benchmark:
    write_decision_file(node_count, path)
    decision = antwood.Decision(path)
    return Benchmark(
        "decide",
        create_rust_timer("decide", path),
        create_cli_timer("decide", path),
        create_timer(lambda: str(decision.analyse())),
        "reading the file",
        create_rust_timer("read", path),
    )


def build_benchmarks(directory: Path) -> Iterator[list[Benchmark]]:
    """Yield the benchmarks of all features, for each size."""
    csv_paths = [directory / f"rows{row_count}.csv" for row_count in ROW_COUNTS]
    for row_count, csv_path in zip(ROW_COUNTS, csv_paths, strict=True):
        write_csv(row_count, csv_path)
    # One model predicts at every row count, and one table trains every tree, so that only one size varies.
    default_model_path, medium_table = directory / "model.json", read_table(csv_paths[1])
    fit_medium_table = partial(run_antwood, "fit", csv_paths[1], "--target=class")
    fit_medium_table("-o", default_model_path)
    for csv_path, node_count in zip(csv_paths, NODE_COUNTS, strict=True):
        table, tree_path = read_table(csv_path), directory / f"nodes{node_count}.json"
        write_other_formats(csv_path, table)
        fit_medium_table("--learner=cart", f"--max-conditions={node_count // 2}", "-o", tree_path)
        yield [
            *build_reader_benchmarks(csv_path),
            *build_learner_benchmarks(csv_path, table),
            *build_workflow_benchmarks(csv_path, table, default_model_path),
            *build_show_and_export_benchmarks(tree_path, medium_table),
            build_decision_benchmark(node_count, tree_path.with_suffix(".toml")),
        ]


def build_series(benchmarks: Sequence[Benchmark]) -> list[Series]:
    """Return a series for each front end and then the peer, from one feature's benchmark at each size."""
    timers_by_size = [
        (benchmark.rust_timer, benchmark.cli_timer, benchmark.python_timer, benchmark.peer_timer)
        for benchmark in benchmarks
    ]
    return [[Measurement(timer) for timer in timers if timer] for timers in zip(*timers_by_size, strict=True)]


def run_measurements(all_series: list[Series], deadline: float) -> None:
    """Run size by size, fastest first. Skip one if ten times its previous time would pass `deadline`."""
    for size_index in range(len(ROW_COUNTS)):
        estimates = [
            (10 * previous_seconds, series[size_index])
            for series in all_series
            if (previous_seconds := series[size_index - 1].seconds if size_index else 0) is not None
        ]
        for estimated_seconds, measurement in sorted(estimates, key=lambda pair: pair[0]):
            if time.monotonic() + estimated_seconds < deadline:
                measurement.run()


def format_number(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.2g}"


def format_milliseconds(series: Series) -> str:
    return " / ".join(
        measurement.placeholder if measurement.seconds is None else format_number(1000 * measurement.seconds)
        for measurement in series
    )


def format_ratio(series: Series, peer_series: Series) -> str:
    """Format the ratio of the times at the largest size that both series measured."""
    ratios = [
        measurement.seconds / peer_measurement.seconds
        for measurement, peer_measurement in zip(series, peer_series, strict=True)
        if measurement.seconds and peer_measurement.seconds
    ]
    return format_number(ratios[-1]) if ratios else "–"


def format_row(benchmark: Benchmark, feature_series: list[Series]) -> list[str]:
    *front_end_series, peer_series = feature_series
    rust_series, _, python_series = front_end_series
    growth_factors = [
        large_seconds / medium_seconds
        for series in front_end_series
        if series and (medium_seconds := series[1].seconds) and (large_seconds := series[2].seconds)
    ]
    return [
        benchmark.name,
        *map(format_milliseconds, front_end_series),
        format_number(max(growth_factors)) if growth_factors else "–",
        benchmark.peer_name,
        format_milliseconds(peer_series),
        ", ".join(format_ratio(series, peer_series) for series in (rust_series, python_series) if series),
    ]


def main() -> None:
    deadline, original_affinity = time.monotonic() + TOTAL_BUDGET_SECONDS, os.sched_getaffinity(0)
    # The readers have no option for their thread count. Child processes inherit the affinity.
    os.sched_setaffinity(0, {min(original_affinity)})
    try:
        with tempfile.TemporaryDirectory() as directory:
            benchmarks_by_feature = list(zip(*build_benchmarks(Path(directory)), strict=True))
            series_by_feature = [build_series(benchmarks) for benchmarks in benchmarks_by_feature]
            all_series = [
                series for feature_series in series_by_feature for series in feature_series if series
            ]
            run_measurements(all_series, deadline)
    finally:
        os.sched_setaffinity(0, original_affinity)

    row_counts, node_counts = (
        " / ".join(f"{size:,}" for size in sizes) for sizes in (ROW_COUNTS, NODE_COUNTS)
    )
    print(f"\nMilliseconds on one core, at {row_counts} rows, or from `show` down at {node_counts} nodes.")
    print("Growth is the worst front end's, from the middle size to the large. The ratios to the peer are")
    print(
        f"Rust's and Python's, at the largest size measured. A dash did not fit in {TOTAL_BUDGET_SECONDS} s."
    )
    print("`compare` has two folds and up to three conditions.\n")
    print(f"| Feature | {' | '.join(FRONT_ENDS)} | Growth | Peer | Its time | Ratios |")
    print("|---|--:|--:|--:|--:|---|--:|--:|")
    for benchmarks, feature_series in zip(benchmarks_by_feature, series_by_feature, strict=True):
        print(f"| {' | '.join(format_row(benchmarks[0], feature_series))} |", flush=True)
