"""The cost per row on the credit table, where a false negative costs five false positives."""

import io
import shutil
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cross_validation import split_folds
from runners import AntwoodRunner, FitResult, Runner, create_cart, create_figs, run_antwood
from suites import read_table

FALSE_NEGATIVE_COST = 5
MAX_CONDITIONS = 7
SEED_COUNT = 3
# The loss matrix has a row per actual class. The largest pruned tree within MAX_CONDITIONS is kept.
RPART_SCRIPT = f"""
paths <- commandArgs(TRUE)
tables <- lapply(paths, read.csv, na.strings = "", stringsAsFactors = TRUE)
losses <- matrix(c(0, 1, {FALSE_NEGATIVE_COST}, 0), 2)
tree <- rpart::rpart(class ~ ., tables[[1]], parms = list(loss = losses), cp = 0, xval = 0)
steps <- tree$cptable[tree$cptable[, "nsplit"] <= {MAX_CONDITIONS}, , drop = FALSE]
tree <- rpart::prune(tree, cp = 1.0001 * min(steps[, "CP"]))
output <- data.frame(prediction = predict(tree, tables[[2]], type = "class"), predict(tree, tables[[2]]))
write.csv(cbind(output, conditions = max(steps[, "nsplit"])), row.names = FALSE)
"""


def run_rpart(train: pd.DataFrame, test: pd.DataFrame) -> FitResult:
    with tempfile.TemporaryDirectory() as directory:
        script_path, train_path, test_path = (
            Path(directory, name) for name in ["fit.R", "train.csv", "test.csv"]
        )
        script_path.write_text(RPART_SCRIPT)
        train.to_csv(train_path, index=False)
        test.to_csv(test_path, index=False)
        csv = subprocess.check_output(["Rscript", script_path, train_path, test_path], text=True)
    output = pd.read_csv(io.StringIO(csv))
    return FitResult(output["prediction"].to_numpy(), output["conditions"][0], np.nan, probabilities=output)


def compute_metrics(runner: Runner, train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    result, is_bad = runner(train, test), test["class"].to_numpy() == "bad"
    is_predicted_bad = result.predictions == "bad"
    is_false_negative, is_false_positive = is_bad & ~is_predicted_bad, ~is_bad & is_predicted_bad
    assert result.probabilities is not None
    return {
        "cost per row": np.mean(FALSE_NEGATIVE_COST * is_false_negative + is_false_positive),
        "conditions": result.condition_count,
        "mean risk %": 100 * result.probabilities["bad"].mean(),
        "true rate %": 100 * is_bad.mean(),
    }


def main(path: Path) -> None:
    class_weights, cost = {"bad": FALSE_NEGATIVE_COST, "good": 1}, f"bad:good={FALSE_NEGATIVE_COST}"
    options = f"--max-conditions {MAX_CONDITIONS} --cost {cost}"
    runners: dict[str, Runner] = {
        "antwood": AntwoodRunner(options),
        "antwood, alternating": AntwoodRunner(f"{options} --shape alternating"),
        "antwood, fitted without costs": AntwoodRunner(f"--max-conditions {MAX_CONDITIONS}"),
        "scikit-learn, weighted": replace(create_cart(MAX_CONDITIONS), class_weights=class_weights),
        "FIGS, weighted": replace(create_figs(MAX_CONDITIONS), class_weights=class_weights),
    }
    if shutil.which("Rscript"):
        runners["rpart, loss matrix"] = run_rpart
    else:
        print("rpart is skipped: it needs Debian's r-cran-rpart")
    table = read_table(path)
    folds = [fold for seed in range(SEED_COUNT) for fold in split_folds(table, seed)]
    means = {
        name: pd.DataFrame(compute_metrics(runner, *fold) for fold in folds).mean()
        for name, runner in runners.items()
    }
    print(f"\n{path.stem}, {SEED_COUNT} fold seeds\n{pd.DataFrame(means).T.round(3).to_string()}")
    print(f"Refusing everyone costs {(table['class'] == 'good').mean():.3f}")
    start = time.perf_counter()
    run_antwood("compare", path, "--target", "class", "--cost", cost)
    print(f"`compare` takes {time.perf_counter() - start:.1f} s on all cores", flush=True)
