"""A disk cache of the peers' metrics, with a file per fit. It holds no times, so none is ever stale."""

import hashlib
import json
import re
import sys
from pathlib import Path

import pandas as pd

from metrics import MIN_PROBABILITY, Metrics, compute_metrics
from runners import PeerRunner

CACHE_DIRECTORY = (Path(__file__).parent / ".cache").resolve()
# Increment this after a change to the definition of a metric or of an encoding.
CACHE_VERSION = 1


def hash_rows(table: pd.DataFrame) -> str:
    digest = hashlib.sha256(repr(list(table.columns)).encode())
    digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
    return digest.hexdigest()


def format_setting(value: object) -> str:
    """Return `repr(value)` without memory addresses, which differ between runs."""
    return re.sub(r" at 0x\w+", "", repr(value))


def compute_cache_key(runner: PeerRunner, train: pd.DataFrame, test: pd.DataFrame) -> str:
    """Hash the fold's rows, the estimator's settings and the version of its package."""
    estimator = runner.create_estimator()
    package = sys.modules[type(estimator).__module__.partition(".")[0]]
    fields = {
        "cache": [CACHE_VERSION, MIN_PROBABILITY],
        "rows": [hash_rows(train), hash_rows(test)],
        "estimator": [package.__name__, package.__version__, type(estimator).__name__],
        "settings": [estimator.get_params(), runner.encoding, runner.class_weights],
    }
    return hashlib.sha256(json.dumps(fields, sort_keys=True, default=format_setting).encode()).hexdigest()


def evaluate_peer(runner: PeerRunner, train: pd.DataFrame, test: pd.DataFrame) -> Metrics:
    """Return the metrics of `runner` without its time. It is fitted only on a cache miss."""
    path = CACHE_DIRECTORY / f"{compute_cache_key(runner, train, test)}.json"
    try:
        metrics: Metrics = json.loads(path.read_text())
    # An interrupted write leaves invalid JSON.
    except (FileNotFoundError, json.JSONDecodeError):
        metrics = compute_metrics(runner(train, test), train, test)
        del metrics["seconds"]
        CACHE_DIRECTORY.mkdir(exist_ok=True)
        path.write_text(json.dumps(metrics))
    return metrics
