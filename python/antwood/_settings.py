"""Conversion of Python arguments to settings: the `(option name, text)` pairs that Rust parses."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._tables import format_value

Settings = list[tuple[str, str]]


def build_settings(**options: object) -> Settings:
    """Return one setting for each scalar option that is not None."""
    return [(name, str(value)) for name, value in options.items() if value is not None]


def format_class_key(key: Any) -> str:
    """Format a class label as `label`, or a pair of labels as `actual:predicted`."""
    return ":".join(map(format_value, key if isinstance(key, tuple) else [key]))


def format_option_value(value: object) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    return text.lower() if isinstance(value, bool | np.bool_) else text


def convert_parameter(name: str, value: object) -> Settings:
    """Return the settings for an estimator parameter: one per item of a collection, and none for None."""
    if value is None:
        return []
    if name == "positive":
        return [(name, format_value(value))]
    if isinstance(value, Mapping):
        value = [f"{format_class_key(key)}={amount}" for key, amount in value.items()]
    items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [(name, format_option_value(item)) for item in items]
