"""Write the benchmark's tables as CSV files: `python tables.py OUTPUT_DIRECTORY`.

Each CSV has a header. Categories are never numeric strings, a missing value is an
empty field, and the last column is `class` or `target`.
"""

import sys
from pathlib import Path

import pandas as pd

from business_datasets import load_business_classification_suite, load_business_regression_suite
from datasets import convert_to_nominal, load_classification_suite, load_large_suite, load_regression_suite


def write_csv(frame: pd.DataFrame, path: Path, regression: bool) -> None:
    """Write one dataset in the format that the module docstring describes."""
    target = "target" if regression else "class"
    frame = frame.set_axis([*(name.replace(" ", "_") for name in frame.columns[:-1]), target], axis=1)
    frame = convert_to_nominal(frame, list(frame.select_dtypes(exclude="number").columns))
    if not regression:
        frame = convert_to_nominal(frame, [target])
        frame[target] = frame[target].str.replace(r"^v(?=-?\d)", "c", regex=True)
    frame.to_csv(path, index=False, lineterminator="\n")


def main() -> None:
    output_directory = Path(sys.argv[1])
    loaders = {
        "business": load_business_classification_suite,
        "business-reg": load_business_regression_suite,
        "dev": load_classification_suite,
        "dev-reg": load_regression_suite,
        "large": load_large_suite,
    }
    for suite, load_suite in loaders.items():
        (output_directory / suite).mkdir(parents=True, exist_ok=True)
        for name, frame in load_suite().items():
            write_csv(frame, output_directory / suite / f"{name}.csv", regression=suite.endswith("-reg"))


if __name__ == "__main__":
    main()
