"""Audit a saved ordinary tree as it is read by hand: take the heavier branch of each split, down to a leaf.

    python bench/path_audit.py MODEL.json TRAINING.csv

It implements docs/model-file.md for numeric and categorical columns, and shares no code with antwood.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# A leaf of n rows is contradicted if it is further from their mean than bias + noise / sqrt(n).
# The unit is probability for classes, and the target's standard deviation for numbers.
CLASS_BIAS_TOLERANCE, CLASS_NOISE_TOLERANCE = 0.1, 1.0
NUMBER_BIAS_TOLERANCE, NUMBER_NOISE_TOLERANCE = 0.25, 2.0
COMPLEMENTS = {"above": "at_most", "outside": "between", "is_not": "is", "not_in": "in", "missing": "present"}

JsonObject = dict[str, Any]
FloatArray = NDArray[np.float64]


class Leaf(NamedTuple):
    output: FloatArray
    """The printed value: a probability per class, or one number."""
    row_indices: NDArray[np.intp]
    """The rows whose path ends here."""


class LeafAudit(NamedTuple):
    contradicted_count: int
    leaf_count: int


def compute_membership(term: JsonObject, values: FloatArray) -> FloatArray:
    membership = np.ones(len(values))
    for side, end_values in {"rises": (0, 1), "falls": (1, 0)}.items():
        if ramp := term.get(side):
            membership = np.minimum(membership, np.interp(values, (ramp["from"], ramp["to"]), end_values))
    return membership


def evaluate_test(kind: str, argument: Any, column: "pd.Series[Any]") -> FloatArray:
    """Return the value of a test for each row. It is unspecified where `column` is missing."""
    if kind in COMPLEMENTS:
        return 1 - evaluate_test(COMPLEMENTS[kind], argument, column)
    match kind:
        case "present":
            return np.ones(len(column))
        case "in":
            levels = [level.lower() for level in argument]
            return np.asarray(column.astype(str).str.lower().isin(levels), np.float64)
        case "at_most":
            return np.asarray(column <= argument, np.float64)
        case "between":
            return np.asarray(column.between(argument[0], argument[1], inclusive="right"), np.float64)
        case "is":
            return compute_membership(argument, column.to_numpy(np.float64))
    raise ValueError(f"unsupported test {kind!r} on column {column.name!r}")


def evaluate_gate(gate: JsonObject, table: pd.DataFrame) -> FloatArray:
    """Return the fraction of each row that takes the branch."""
    column, test = table[str(gate["column"])], gate["test"]
    kind, argument = (test, None) if isinstance(test, str) else next(iter(test.items()))
    return np.where(column.isna(), float(gate["takes_missing"]), evaluate_test(kind, argument, column))


def apply_link(link: str, scores: FloatArray) -> FloatArray:
    match link:
        case "identity":
            return scores
        case "shares":
            return np.asarray(scores / scores.sum())
        case "softmax":
            return apply_link("shares", np.exp(scores - scores.max()))
        case "logistic":
            return apply_link("softmax", np.append(0.0, scores))
    raise ValueError(f"unsupported link {link!r}")


def iter_leaves(model: JsonObject, table: pd.DataFrame) -> Iterator[Leaf]:
    """Yield every leaf with its rows. A row that two branches share equally takes the first."""
    pending: list[tuple[int, FloatArray, NDArray[np.intp]]] = [(0, np.zeros(1), np.arange(len(table)))]
    while pending:
        node_index, parent_scores, row_indices = pending.pop()
        node = model["nodes"][node_index]
        scores, splits = parent_scores + node.get("contribution", 0.0), node.get("splits", [])
        if len(splits) > 1:
            raise ValueError(f"node {node_index} has {len(splits)} splits, so a row has no single path")
        if not splits:
            yield Leaf(apply_link(model["link"], scores), row_indices)
            continue
        branches = splits[0]["branches"]
        gate_values = [evaluate_gate(branch["gate"], table)[row_indices] for branch in branches]
        heaviest_branch = np.argmax(gate_values, axis=0)
        for branch_index, branch in enumerate(branches):
            pending.append((branch["child"], scores, row_indices[heaviest_branch == branch_index]))


def predict_by_path(model: JsonObject, table: pd.DataFrame) -> FloatArray:
    """Return the output of each row's leaf, with a column per class, or one column for a numeric target."""
    leaves = list(iter_leaves(model, table))
    outputs = np.empty((len(table), max(len(leaf.output) for leaf in leaves)))
    for leaf in leaves:
        outputs[leaf.row_indices] = leaf.output
    return outputs


def audit_leaves(model: JsonObject, training_table: pd.DataFrame) -> LeafAudit:
    """Count the leaves that their own training rows contradict. A leaf without rows counts as one."""
    target = training_table[model["target"]["name"]]
    if classes := model["target"].get("classes"):
        observed = (target.to_numpy(str)[:, None] == np.array(classes)).astype(np.float64)
        bias, noise = CLASS_BIAS_TOLERANCE, CLASS_NOISE_TOLERANCE
    else:
        observed = target.to_numpy(np.float64)[:, None]
        bias, noise = NUMBER_BIAS_TOLERANCE * observed.std(), NUMBER_NOISE_TOLERANCE * observed.std()

    def is_contradicted(leaf: Leaf) -> bool:
        if not (row_count := len(leaf.row_indices)):
            return True
        error = np.abs(leaf.output - observed[leaf.row_indices].mean(axis=0)).max()
        return bool(error > bias + noise / np.sqrt(row_count))

    leaves = list(iter_leaves(model, training_table))
    return LeafAudit(sum(map(is_contradicted, leaves)), len(leaves))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", type=Path, help="the model file")
    parser.add_argument("table", type=Path, help="the CSV file that the model was fitted on")
    arguments = parser.parse_args()
    model = json.loads(arguments.model.read_text())
    text_columns = [column["name"] for column in model["columns"] if "category" in column["kind"]]
    text_columns += [model["target"]["name"]] if model["target"].get("classes") else []
    column_types: dict[Any, str] = dict.fromkeys(text_columns, "category")
    table = pd.read_csv(arguments.table, keep_default_na=False, na_values=[""], dtype=column_types)
    audit = audit_leaves(model, table)
    print(f"{audit.contradicted_count} of {audit.leaf_count} leaves are contradicted by their training rows")


if __name__ == "__main__":
    main()
