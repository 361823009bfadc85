"""Conversion of arrays and data frames to native columns. Rust infers the types of text columns."""

import sys
from collections.abc import Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array

from ._native import Frame

# Every integer of smaller magnitude is exact in float64.
EXACT_INTEGER_LIMIT = 2**53


def is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and value is pandas.NA) or bool(value != value)


def format_value(value: object) -> str:
    """Format `value` as in a CSV file, so that 3.0 in a column with missing values is the same level as 3."""
    if (
        isinstance(value, float | np.floating)
        and value.is_integer()
        and abs(float(value)) < EXACT_INTEGER_LIMIT
    ):
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value)


def factorize(column: Any) -> tuple[NDArray[np.int64], list[Any]]:
    """Return a code for each row, with -1 for a missing value, and the distinct values that they index."""
    try:
        if hasattr(column, "factorize"):
            codes, distinct_values = column.factorize()
            return np.asarray(codes, np.int64), list(distinct_values)
        code_by_value: dict[Any, int] = {}
        codes = (
            -1 if is_missing(value) else code_by_value.setdefault(value, len(code_by_value))
            for value in column.tolist()
        )
        return np.fromiter(codes, np.int64, len(column)), list(code_by_value)
    except TypeError as error:
        raise TypeError(f"each cell of the argument must be a string, a date or a number: {error}") from None


def add_levels(frame: Frame, name: str, codes: Any, values: Sequence[Any], ordered: bool | None) -> None:
    """Add a column of `codes` into `values`: a categorical one, or text if `ordered` is None."""
    # Distinct values, such as 1 and "1", can have the same text, and then become one level.
    code_by_level: dict[str, int] = {}
    merged_codes = [code_by_level.setdefault(format_value(value), len(code_by_level)) for value in values]
    frame.add_levels(name, np.array([*merged_codes, -1], np.int64)[codes], list(code_by_level), ordered)


def is_exact_in_float64(column: Any) -> bool:
    """Whether `column` is numeric and fits float64. Larger integers are passed to the reader as text."""
    kind: str = column.dtype.kind
    return kind == "f" or (kind in "iu" and not (abs(column) >= EXACT_INTEGER_LIMIT).any())


def add_column(frame: Frame, name: str, column: Any) -> None:
    """Add a NumPy vector or a pandas series to `frame`."""
    kind, is_series = column.dtype.kind, hasattr(column, "to_numpy")
    if hasattr(column, "cat"):
        add_levels(frame, name, column.cat.codes.to_numpy(), column.cat.categories, bool(column.cat.ordered))
    elif kind in "Mm":
        dtype = f"{kind}8[us]"
        times = (
            column.to_numpy(dtype, na_value=np.dtype(dtype).type("NaT"))
            if is_series
            else column.astype(dtype)
        )
        seconds = np.where(np.isnat(times), np.nan, times.view(np.int64) / 1e6)
        frame.add_numbers(name, seconds, kind == "M")
    elif is_exact_in_float64(column):
        numbers = column.to_numpy(np.float64, na_value=np.nan) if is_series else column
        frame.add_numbers(name, np.require(numbers, np.float64, "A"), False)
    else:
        add_levels(frame, name, *factorize(column), None)


def extract_float_columns(table: Any, positions: list[int]) -> list[NDArray[np.float64]] | None:
    """Return the pandas columns at `positions` as float64, or None unless all are exact NumPy numbers."""
    columns = [table.iloc[:, position] for position in positions]
    if not all(isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiu" for column in columns):
        return None
    vectors = [column.to_numpy() for column in columns]
    if not all(map(is_exact_in_float64, vectors)):
        return None
    return [np.asarray(vector, np.float64) for vector in vectors]


class InputTable:
    """A validated `X`: a pandas, Polars or Arrow table, or anything that NumPy converts to a matrix."""

    def __init__(self, X: Any) -> None:
        self.is_pandas = nw.dependencies.is_pandas_dataframe(X)
        wrapped = None if self.is_pandas else nw.from_native(X, eager_only=True, pass_through=True)
        self.arrow_table = wrapped if isinstance(wrapped, nw.DataFrame) else None
        labels: list[Any] = []
        if self.is_pandas:
            labels = list(X.columns)
        elif self.arrow_table is not None:
            labels = self.arrow_table.columns
        else:
            # Without dtype object, NumPy would convert a list's numbers and missing values to strings.
            has_text = isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US"
            X = check_array(X, dtype=object if has_text else None, ensure_all_finite=False, input_name="X")
        self.table = X
        self.row_count, self.column_count = X.shape
        if self.row_count == 0:
            raise ValueError("X has no rows")
        self.column_names: list[str] | None = (
            labels if labels and all(isinstance(label, str) for label in labels) else None
        )

    def get_names_or_defaults(self) -> list[str]:
        return self.column_names or [f"x{position}" for position in range(self.column_count)]

    def to_frame(self, columns: Sequence[tuple[int, str]] | None = None) -> Frame:
        """Convert `columns`, given as `(position, name)` pairs, or by default all columns."""
        if columns is None:
            columns = list(enumerate(self.get_names_or_defaults()))
        if self.arrow_table is not None and columns:
            selected = self.arrow_table[:, [position for position, _ in columns]].to_native()
            return Frame.from_arrow(selected, [name for _, name in columns])
        frame = Frame(self.row_count)
        for position, name in columns:
            add_column(frame, name, (self.table.iloc if self.is_pandas else self.table)[:, position])
        return frame
