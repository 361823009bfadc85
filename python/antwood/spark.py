"""Fitting and predicting on a Spark DataFrame. It requires PySpark, and antwood on every worker."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import DoubleType, StructField, StructType
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._base import emit_warnings
from ._settings import build_settings
from ._tree import Tree
from ._trees import TreeClassifier

__all__ = ["fit", "predict"]

AnyTree = TypeVar("AnyTree", bound=Tree)


def _rename_by_position(table: DataFrame) -> DataFrame:
    """Rename the columns to `c0`, `c1` and so on, which are unique and need no quoting."""
    return table.toDF(*(f"c{position}" for position in range(len(table.columns))))


def _select_by_position(table: DataFrame, positions: Iterable[int]) -> DataFrame:
    return _rename_by_position(table).select(*(f"c{position}" for position in positions))


def _convert_batch(batch: pa.RecordBatch, column_names: list[str]) -> _native.Frame:
    return _native.Frame.from_arrow(pa.Table.from_batches([batch]), column_names)


def _create_empty_frame(column_names: list[str]) -> _native.Frame:
    frame = _native.Frame(0)
    for name in column_names:
        frame.add_levels(name, np.empty(0, np.int64), [], None)
    return frame


def fit(
    estimator: AnyTree,
    table: DataFrame,
    target: str,
    *,
    weight: str | None = None,
    count: str | None = None,
    group: str | None = None,
    time: str | None = None,
) -> AnyTree:
    """Return a copy of `estimator`, fitted to predict the column `target` from the other columns.

    `weight`, `count`, `group` and `time` name columns that have those roles, as in an estimator's `fit`.

    It takes two to five passes, and collects only a sample on the driver. Persist `table` first if it is
    expensive to compute, or if its rows could differ between passes.
    """
    fitted: AnyTree = clone(estimator)
    settings = fitted._build_settings() + fitted._get_fixed_settings()
    settings += build_settings(weight=weight, count=count, group=group, time=time)
    column_names = _create_empty_frame(table.columns).settle_names()

    def run_pass(request: bytes, requested_names: list[str] | None) -> list[bytes]:
        if requested_names is not None and set(requested_names) <= set(column_names):
            selected_names = list(dict.fromkeys(requested_names))
        else:
            # The reader resolves or rejects a name that has no exact match, so it gets all columns.
            selected_names = column_names

        def aggregate_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            task = TaskContext.get()
            aggregator = _native.PartitionSummary(request, settings, task.partitionId() if task else 0)
            try:
                for batch in batches:
                    aggregator.add(_convert_batch(batch, selected_names))
                result = [[aggregator.finish()], pa.nulls(1, pa.string())]
            except ValueError as error:
                # Spark would retry a task that raised, and then wrap the message in a Java stack trace.
                result = [pa.nulls(1, pa.binary()), [str(error)]]
            yield pa.record_batch(result, names=["summary", "error"])

        selected = _select_by_position(table, map(column_names.index, selected_names))
        results = selected.mapInArrow(aggregate_partition, "summary binary, error string").collect()
        for partition_index, result in enumerate(results):
            if result.error is not None:
                raise ValueError(f"partition {partition_index}: {result.error}")
        return [bytes(result.summary) for result in results]

    model, warnings = _native.fit_partitions(run_pass, target, settings)
    emit_warnings(warnings)
    return fitted._set_model(model)


def predict(model: Tree, table: DataFrame, *, carry: Sequence[str] | None = None) -> DataFrame:
    """Return the `carry` columns (by default all), then `prediction`, then `p_<class>` for each class.

    The result is evaluated lazily.
    """
    check_is_fitted(model)
    native_model, settings = model._model, model._build_prediction_settings()
    if "decimal" not in dict(settings):
        # Otherwise each batch would infer its own decimal separator for text such as 1.234.
        settings.append(("decimal", "point"))
    column_names, class_names = _create_empty_frame(table.columns).settle_names(), native_model.classes
    if unknown_names := [name for name in carry or [] if name not in table.columns]:
        raise ValueError(f"`carry` names {unknown_names[0]!r}, but the table has no such column")
    all_positions = list(range(len(column_names)))
    carry_positions = all_positions if carry is None else [table.columns.index(name) for name in carry]
    has_exact_names = set(native_model.columns) <= set(column_names)
    input_positions = (
        [column_names.index(name) for name in native_model.columns] if has_exact_names else all_positions
    )
    input_names = [column_names[position] for position in input_positions]
    # Report an absent column once on the driver, instead of in every task.
    native_model.predict(_create_empty_frame(input_names), settings, False)

    labels = pa.array(model._labels) if isinstance(model, TreeClassifier) else None
    prediction_type = DoubleType() if labels is None else from_arrow_type(labels.type)
    output_fields = [StructField("prediction", prediction_type)]
    output_fields += [StructField(f"p_{name}", DoubleType()) for name in class_names]
    schema = StructType([table.schema.fields[position] for position in carry_positions] + output_fields)
    carry_names = {table.columns[position] for position in carry_positions}
    if conflicts := {field.name for field in output_fields} & carry_names:
        raise ValueError(f"the table has a column {min(conflicts)!r} already; leave it out of `carry`")

    def predict_batch(batch: pa.RecordBatch, as_class_indices: bool) -> NDArray[Any]:
        inputs = batch.select(range(len(carry_positions), batch.num_columns))
        frame = _convert_batch(inputs, input_names) if input_positions else _native.Frame(batch.num_rows)
        return native_model.predict(frame, settings, as_class_indices)[0]

    def predict_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            carry_columns = batch.columns[: len(carry_positions)]
            label_columns = [] if labels is None else [labels.take(predict_batch(batch, True))]
            numeric_columns = predict_batch(batch, False).reshape(-1, max(len(class_names), 1)).T
            yield pa.record_batch([*carry_columns, *label_columns, *numeric_columns], names=schema.names)

    # Spark sends no batches if no column is selected.
    selected = _select_by_position(table, carry_positions + input_positions or [0])
    return _rename_by_position(selected).mapInArrow(predict_partition, schema)
