"""Compare adtree and ladtree with an installed Weka: their trees first, then their speed.

    python bench/weka.py target/release/antwood TABLES

TABLES holds dev/NAME.csv, with the class in the last column. Needs a JDK and Debian's `weka` package.
Exits with 1 if a tree differs from Weka's.
"""

import argparse
import io
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

WEKA_CLASSES = {"adtree": "weka.classifiers.trees.ADTree", "ladtree": "weka.classifiers.trees.LADTree"}
SEED = 7
WEKA_SEARCHES = {"all": -3, "heaviest": -2, "z-pure": -1, "random": SEED}
BINARY_TABLES = ["breast-cancer", "credit-g", "diabetes", "ionosphere", "labor", "vote"]
TABLES_WITHOUT_MISSING_VALUES = [
    "contact-lenses",
    "credit-g",
    "diabetes",
    "glass",
    "ionosphere",
    "iris",
    "segment-challenge",
]
TIMED_TABLES = ["spambase", "magic"]
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Case:
    """The configuration of one fit, which both programs run."""

    arff_path: Path
    learner: str
    iterations: int
    search: str = "all"


@dataclass(frozen=True)
class FitResult:
    """A fit's best time, its size, and the probability of each class for each training row."""

    seconds: float
    condition_count: int
    probabilities: pd.DataFrame


def run_process(*command: object) -> str:
    process = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False)
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{process.stderr}")
    return process.stdout


def get_last_attribute(arff_path: Path) -> str:
    names = re.findall(r"^@attribute\s+('[^']*'|\S+)", arff_path.read_text(), re.IGNORECASE | re.MULTILINE)
    return str(names[-1]).strip("'")


@dataclass(frozen=True)
class Programs:
    """The two programs, and a temporary directory for their files."""

    antwood: Path
    jar: Path
    temp_directory: Path

    def fit_weka(self, case: Case, repeat_count: int = 1) -> FitResult:
        options = ["-B", case.iterations]
        if case.learner == "adtree":
            options += ["-E", WEKA_SEARCHES[case.search]]
        java = ["java", "-cp", f"{self.jar}:{self.temp_directory}", "WekaFit"]
        output = run_process(*java, case.arff_path, repeat_count, WEKA_CLASSES[case.learner], *options)
        seconds, condition_count, table = output.split("\n", 2)
        probabilities = pd.read_csv(io.StringIO(table), sep="\t")
        if case.learner == "adtree":
            # Weka's ADTree applies the logistic function to half the log odds, so its odds need squaring.
            probabilities = probabilities.pow(2).div(probabilities.pow(2).sum(axis=1), axis=0)
        return FitResult(float(seconds), int(condition_count), probabilities)

    def fit_antwood(self, case: Case, repeat_count: int = 1) -> FitResult:
        model_path = self.temp_directory / "model.json"
        options = ["--learner", case.learner, "--iterations", case.iterations, "--threads", 1]
        if case.learner == "adtree":
            options += ["--search", case.search, "--seed", SEED]
        target = get_last_attribute(case.arff_path)
        command = [self.antwood, "fit", case.arff_path, "--target", target, *options]
        reports = [json.loads(run_process(*command, "-o", model_path, "--json")) for _ in range(repeat_count)]
        predicted = pd.read_csv(io.StringIO(run_process(self.antwood, "predict", model_path, case.arff_path)))
        probabilities = predicted.drop(columns="prediction").rename(columns=lambda name: name[len("p_") :])
        return FitResult(
            min(report["fit_seconds"] for report in reports), reports[0]["conditions"], probabilities
        )


def compare_fits(case: Case, antwood_fit: FitResult, weka_fit: FitResult) -> bool:
    """Print how two fits differ, and return whether they agree."""
    classes = antwood_fit.probabilities.columns
    differences = np.abs(antwood_fit.probabilities.to_numpy() - weka_fit.probabilities[classes].to_numpy())
    max_difference = float(differences.max())
    # A tie can put an equivalent test at another node, or merge it, and leave every probability as it is.
    has_same_size = antwood_fit.condition_count == weka_fit.condition_count
    status = "DIFFERENT" if max_difference > TOLERANCE else "same" if has_same_size else "tied"
    print(
        f"{case.learner:8} {case.arff_path.stem:18} {case.iterations:3} iterations  {case.search:9}"
        f"conditions {antwood_fit.condition_count:2} / {weka_fit.condition_count:2}  "
        f"max difference {max_difference:.0e}  {status}"
    )
    return max_difference <= TOLERANCE


def write_arff(table: pd.DataFrame, path: Path) -> None:
    """Write a table of numbers whose last column is the class."""
    lines = ["@relation table", *(f"@attribute '{name}' numeric" for name in table.columns[:-1])]
    classes = ",".join(sorted(table.iloc[:, -1].astype(str).unique()))
    lines += [f"@attribute '{table.columns[-1]}' {{{classes}}}", "@data"]
    path.write_text("\n".join([*lines, table.to_csv(header=False, index=False, na_rep="?")]))


def remove_empty_classes(arff_path: Path, output_directory: Path) -> Path:
    """Copy an ARFF file without the classes that no row has. Weka would give them a probability."""
    header, rows = re.split(
        r"^@data\b", arff_path.read_text(), maxsplit=1, flags=re.IGNORECASE | re.MULTILINE
    )
    prefix, declared_classes = header[: header.rindex("}")].rsplit("{", 1)
    observed_classes = [name for name in declared_classes.split(",") if name.strip(" '") in rows]
    copy_path = output_directory / arff_path.name
    copy_path.write_text(f"{prefix}{{{','.join(observed_classes)}}}\n@data{rows}")
    return copy_path


def compare_trees(programs: Programs, examples_directory: Path) -> bool:
    def prepare_arff(name: str) -> Path:
        return remove_empty_classes(examples_directory / f"{name}.arff", programs.temp_directory)

    cases = [
        Case(prepare_arff(name), "adtree", 10, search) for name in BINARY_TABLES for search in WEKA_SEARCHES
    ]
    cases += [Case(prepare_arff(name), "adtree", 50) for name in BINARY_TABLES]
    cases += [Case(prepare_arff(name), "ladtree", 10) for name in TABLES_WITHOUT_MISSING_VALUES]
    match_count = sum(
        compare_fits(case, programs.fit_antwood(case), programs.fit_weka(case)) for case in cases
    )
    print(f"{match_count} of {len(cases)} fits give Weka's scores")
    return match_count == len(cases)


def compare_speed(programs: Programs, tables_directory: Path) -> bool:
    """Time both on one thread. Weka's second fit runs on a warm JVM."""
    all_agree = True
    for name in TIMED_TABLES:
        case = Case(programs.temp_directory / f"{name}.arff", "adtree", 30)
        write_arff(pd.read_csv(tables_directory / "dev" / f"{name}.csv", dtype=str), case.arff_path)
        antwood_fit = programs.fit_antwood(case, repeat_count=7)
        weka_fit = programs.fit_weka(case, repeat_count=2)
        all_agree &= compare_fits(case, antwood_fit, weka_fit)
        ratio = weka_fit.seconds / antwood_fit.seconds
        times = f"Weka {weka_fit.seconds:.2f} s, antwood {antwood_fit.seconds * 1000:.1f} ms"
        print(f"  {times}: {ratio:.0f} times as fast")
    return all_agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("antwood", type=Path, help="the antwood binary, from a release build")
    parser.add_argument("tables", type=Path, help="the directory that holds dev/NAME.csv")
    parser.add_argument("--jar", type=Path, default=Path("/usr/share/java/weka.jar"))
    parser.add_argument("--examples", type=Path, default=Path("/usr/share/doc/weka/examples"))
    parser.add_argument("--only", choices=["trees", "speed"], help="run one of the two comparisons")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temp_directory:
        programs = Programs(arguments.antwood.resolve(), arguments.jar, Path(temp_directory))
        run_process(
            "javac", "-cp", programs.jar, "-d", temp_directory, Path(__file__).with_name("WekaFit.java")
        )
        trees_agree = arguments.only == "speed" or compare_trees(programs, arguments.examples)
        timed_fits_agree = arguments.only == "trees" or compare_speed(programs, arguments.tables)
    return 0 if trees_agree and timed_fits_agree else 1


if __name__ == "__main__":
    sys.exit(main())
