"""Run antwood beside its peers. Start it through `bench/run`, which prepares everything."""

import argparse
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import business
import colony
import costs
import curve
import features
import min_error
import scale
import speed
from cross_validation import ALL_FOLDS, Selection, compare_runners
from runners import (
    ANTWOOD_BINARY,
    AntwoodRunner,
    Runner,
    create_cart,
    create_contree,
    create_figs,
    create_lightgbm,
    create_streed,
    is_regression,
)
from suites import TABLES_DIRECTORY, list_suite_tables, read_table

BENCH_DIRECTORY = Path(__file__).resolve().parent
TIMED_TABLES = [
    TABLES_DIRECTORY / "dev/spambase.csv",
    TABLES_DIRECTORY / "dev/magic.csv",
    TABLES_DIRECTORY / "large/flights.csv",
]
LARGE_MODEL_OPTIONS = "--max-conditions 30 --shape alternating"
SEED_COUNT = 3
DEFAULT_SECTIONS = ["business", "classification", "regression", "lightgbm", "speed"]
MIN_TIMED_ROW_COUNT = 4000


def run_classification() -> None:
    scores = compare_runners(
        "dev",
        list_suite_tables("dev"),
        {
            "antwood": AntwoodRunner(),
            "antwood, 7": AntwoodRunner("--max-conditions 7"),
            "antwood, alternating, 7": AntwoodRunner("--max-conditions 7 --shape alternating"),
            "antwood, alternating, 30": AntwoodRunner(LARGE_MODEL_OPTIONS),
            "antwood, crisp": AntwoodRunner("--crisp"),
            "scikit-learn, 7": create_cart(7),
            "scikit-learn, 15": create_cart(15),
            "FIGS, 7": create_figs(7),
            "FIGS, 15": create_figs(15),
            "LightGBM": create_lightgbm(),
        },
        Selection(seed_count=SEED_COUNT),
        "accuracy",
    )
    for name in ["antwood, 7", "antwood, alternating, 7"]:
        margins = (scores[name] - scores["scikit-learn, 7"]).nsmallest(2).round(2)
        print(f"The smallest margins of {name} over scikit-learn: {margins.to_dict()}")


def run_regression() -> None:
    compare_runners(
        "dev-reg",
        list_suite_tables("dev-reg"),
        {
            "antwood": AntwoodRunner(),
            "antwood, alternating, 30": AntwoodRunner(LARGE_MODEL_OPTIONS),
            "scikit-learn, 15": create_cart(15, regression=True),
            "LightGBM": create_lightgbm(regression=True),
        },
    )


def run_optimal() -> None:
    runners: dict[str, Runner] = {
        "antwood, 7": AntwoodRunner("--max-conditions 7"),
        "ConTree, depth 3": create_contree(),
        "STreeD, 7": create_streed(),
    }
    compare_runners("dev", list_suite_tables("dev"), runners, metric="accuracy")


def run_methods() -> None:
    def compare_learners(metric: str, paths: list[Path], *learners: str) -> None:
        runners = {learner: AntwoodRunner(f"--learner {learner}") for learner in learners}
        compare_runners(learners[0], paths, runners, metric=metric)

    binary_tables = [path for path in list_suite_tables("dev") if read_table(path)["class"].nunique() == 2]
    cart_baselines = ["cart --max-conditions 10", "cart --max-conditions 30"]
    compare_learners("accuracy", binary_tables, "adtree", "adtree --iterations 30", *cart_baselines)
    compare_learners(
        "accuracy", list_suite_tables("dev"), "ladtree", "ladtree --iterations 30", *cart_baselines
    )
    compare_learners(
        "accuracy",
        list_suite_tables("dev"),
        "ant-classic",
        "cart",
        "ant-classic --max-conditions 7",
        "cart --max-conditions 7",
    )
    compare_learners("skill", list_suite_tables("dev-reg"), "ant-classic", "cart")
    variants = ["rsh2 --selection first", "rsh2 --purity 0.9 --min-support 5 --max-attributes 3"]
    compare_learners(
        "accuracy",
        list_suite_tables("dev"),
        "rsh2",
        *variants,
        "hacrs",
        "id3",
        "cart --max-conditions 100000",
    )


def run_weka() -> None:
    subprocess.run(
        [sys.executable, BENCH_DIRECTORY / "weka.py", ANTWOOD_BINARY, TABLES_DIRECTORY], check=True
    )


def run_lightgbm() -> None:
    speed.report_fit_times(
        [path for path in list_suite_tables("*") if len(read_table(path)) > MIN_TIMED_ROW_COUNT],
        {
            "LightGBM": lambda train, test: create_lightgbm(is_regression(train))(train, test),
            "antwood": AntwoodRunner(),
            "antwood, two threads": AntwoodRunner(thread_count=2),
            "alternating, 30": AntwoodRunner(LARGE_MODEL_OPTIONS),
        },
    )


def run_speed() -> None:
    speed.report_fit_times(TIMED_TABLES, {"antwood": AntwoodRunner(), "FIGS, 15": create_figs(15)})
    speed.report_fit_times(
        TIMED_TABLES,
        {"antwood, cart, 15": AntwoodRunner("--learner cart"), "scikit-learn, 15": create_cart(15)},
    )
    speed.report_read_times(TIMED_TABLES)
    speed.report_predict_times(TIMED_TABLES[:2])
    speed.report_rough_set_times(TABLES_DIRECTORY / "dev/balance-scale.csv")
    speed.report_cli_times(
        {BENCH_DIRECTORY.parent / "examples/penguins.csv": "species"} | dict.fromkeys(TIMED_TABLES, "class")
    )


def build_sections(selection: Selection) -> dict[str, Callable[[], None]]:
    return {
        "business": lambda: business.report_skill(selection),
        "classification": run_classification,
        "regression": run_regression,
        "speed": run_speed,
        "lightgbm": run_lightgbm,
        "scale": lambda: scale.main(TABLES_DIRECTORY / "large/flights.csv"),
        "features": features.main,
        "colony": lambda: colony.report_searches(selection),
        "curve": lambda: curve.plot_accuracy_by_size(
            list_suite_tables("dev"), BENCH_DIRECTORY.parent / "docs/accuracy-by-size.svg"
        ),
        "costs": lambda: costs.main(TABLES_DIRECTORY / "dev/credit-data.csv"),
        "fewest": min_error.main,
        "optimal": run_optimal,
        "methods": run_methods,
        "weka": run_weka,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description="Run antwood beside its peers.")
    section_names = list(build_sections(ALL_FOLDS))
    parser.add_argument(
        "sections",
        nargs="*",
        help=f"any of {', '.join(section_names)} (default: {', '.join(DEFAULT_SECTIONS)})",
    )
    Selection.add_arguments(parser)
    arguments = parser.parse_args()
    if unknown_sections := set(arguments.sections) - set(section_names):
        parser.error(f"there is no section called {unknown_sections.pop()}")
    warnings.simplefilter("ignore")
    sections = build_sections(Selection.from_arguments(arguments))
    for name in arguments.sections or DEFAULT_SECTIONS:
        sections[name]()


if __name__ == "__main__":
    main()
