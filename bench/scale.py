"""Tables with many rows, columns or classes, from file to model: time, memory, and the effect of sampling."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from pyspark.sql import SparkSession

import antwood.spark
from antwood import AntTreeClassifier
from cross_validation import compare_runners
from runners import ANTWOOD_BINARY, AntwoodRunner

LIGHTGBM_SCRIPT = """
import sys, lightgbm, polars
table = polars.read_csv(sys.argv[1])
table = table.with_columns(polars.col(polars.String).cast(polars.Categorical).to_physical())
inputs, target = table.drop("class").to_numpy(), table["class"].to_numpy()
lightgbm.LGBMClassifier(n_jobs=int(sys.argv[2]), verbose=-1).fit(inputs, target)
"""
# A child's peak memory includes its parent's, so a small intermediate process starts the command.
MEASURE_SCRIPT = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class ResourceUsage(NamedTuple):
    seconds: float
    peak_mebibytes: float


def measure_usage(*command: str | Path, thread_count: int) -> ResourceUsage:
    thread_limits = dict.fromkeys(
        ["OMP_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS"], str(thread_count)
    )
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", MEASURE_SCRIPT, *command], env=os.environ | thread_limits
    )
    return ResourceUsage(*map(float, output.split()))


def generate_loans(row_count: int, seed: int = 0) -> pl.DataFrame:
    """Generate nine features of mixed types, and a noisy class that depends on six of them."""
    rng = np.random.default_rng(seed)
    age, income = rng.integers(18, 80, row_count), rng.lognormal(10.5, 0.6, row_count).round(2)
    debt, years = rng.beta(2, 5, row_count).round(6), rng.exponential(6, row_count).round(1)
    job, late = rng.integers(0, 6, row_count), rng.poisson(0.4, row_count)
    score = 6 * debt - 1.2 * np.log(income / 36_000) + 0.9 * late * (age < 35) + (job == 2) - (years > 3.5)
    jobs = pl.Series(["fixed", "retired", "freelance", "student", "civil", "seasonal"])
    return pl.DataFrame(
        {
            "age": age,
            "income": pl.Series(np.where(rng.random(row_count) < 0.05, np.nan, income)).fill_nan(None),
            "debt": debt,
            "years": years,
            "job": jobs.gather(job),
            "late": late,
            **{name: rng.normal(size=row_count).round(4) for name in ["u", "v", "w"]},
            "class": pl.Series(["good", "bad"]).gather(
                (score + rng.logistic(size=row_count) > 2.5).astype(int)
            ),
        }
    )


def generate_numeric_table(row_count: int, column_count: int, class_count: int) -> pl.DataFrame:
    """Generate normal features. The class is a quantile bin of the sum of the first four columns."""
    values = np.random.default_rng(0).normal(size=(row_count, column_count)).round(2)
    class_indices = values[:, :4].sum(axis=1).argsort().argsort() * class_count // row_count
    return pl.DataFrame(values).with_columns(("c" + pl.Series(class_indices).cast(pl.String)).alias("class"))


def report_file_workloads(directory: Path) -> None:
    model_path, table = directory / "model.json", generate_loans(10_000_000)
    table.write_csv(directory / "10M.csv")
    table.write_parquet(directory / "10M.parquet")
    table.head(1_000_000).write_csv(directory / "1M.csv")
    generate_numeric_table(20_000, 5000, 2).write_csv(directory / "5,000 columns.csv")
    generate_numeric_table(1_000_000, 10, 100).write_csv(directory / "100 classes.csv")
    print("\nFrom file to model: seconds and peak MiB")

    def report_usage(label: str, thread_count: int, *command: str | Path) -> None:
        seconds, peak_mebibytes = measure_usage(*command, thread_count=thread_count)
        print(f"{label:<44}{thread_count} thread(s) {seconds:8.2f} {peak_mebibytes:8.0f}", flush=True)

    for thread_count in [1, 2]:
        for name in ["100 classes.csv", "5,000 columns.csv", "10M.parquet", "1M.csv", "10M.csv"]:
            fit_arguments: list[str | Path] = [directory / name, "--target", "class", "-o", model_path]
            report_usage(f"fit {name}", thread_count, ANTWOOD_BINARY, "fit", *fit_arguments)
        for name in ["1M.csv", "10M.csv"]:
            data_path = directory / name
            peer_command = sys.executable, "-c", LIGHTGBM_SCRIPT, data_path, str(thread_count)
            report_usage(f"Polars and LightGBM, {name}", thread_count, *peer_command)
            for subcommand in ["predict", "explain"]:
                command = ANTWOOD_BINARY, subcommand, model_path, data_path
                report_usage(f"{subcommand} {name}", thread_count, *command)


def report_sampling_accuracy(flights_path: Path) -> None:
    runners = {
        "no sample": AntwoodRunner("--sample-rows 1000000"),
        "defaults": AntwoodRunner(),
        "out of core, from a sample of 100,000": AntwoodRunner("--sample-rows 100000"),
        "out of core, from a sample of 20,000": AntwoodRunner("--sample-rows 20000"),
    }
    compare_runners("sampling", [flights_path], runners)


def report_spark_fits(directory: Path) -> None:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    spark = SparkSession.builder.master("local[2]").config(map=dict(settings)).getOrCreate()
    train, test = generate_loans(2_000_000), generate_loans(1_000_000, 1)
    train.write_parquet(directory / "spark.parquet")
    local_model = AntTreeClassifier().fit(train.drop("class"), train["class"])
    print(f"\n2 million rows: held-out accuracy\nlocal {100 * local_model.score(test, test['class']):.3f}")
    for partition_count in [1, 2, 16]:
        table = spark.read.parquet(str(directory / "spark.parquet")).repartition(partition_count).cache()
        table.count()
        start = time.perf_counter()
        model = antwood.spark.fit(AntTreeClassifier(), table, "class")
        seconds = time.perf_counter() - start
        accuracy = 100 * model.score(test, test["class"])
        print(f"Spark, {partition_count} partitions {accuracy:.3f} in {seconds:.1f} s")
        table.unpersist()
    spark.stop()


def main(flights_path: Path) -> None:
    with tempfile.TemporaryDirectory() as directory:
        report_file_workloads(Path(directory))
        report_spark_fits(Path(directory))
    report_sampling_accuracy(flights_path)
