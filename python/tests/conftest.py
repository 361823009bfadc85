import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from browser import browser, chromium  # noqa: F401
from pyspark.sql import SparkSession

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def repository_root():
    return REPOSITORY_ROOT


@pytest.fixture
def penguins():
    table = pd.read_csv(REPOSITORY_ROOT / "examples/penguins.csv")
    return table.drop(columns="species"), table["species"]


@pytest.fixture
def run_cli():
    """A function that runs the `antwood` command, asserts that it succeeds, and returns its stdout."""

    def run_command(*arguments):
        process = subprocess.run(
            [sys.executable, "-m", "antwood", *map(str, arguments)], capture_output=True, encoding="utf-8"
        )
        assert process.returncode == 0, process.stderr
        return process.stdout

    return run_command


def skip_or_fail(reason):
    """Skip the test for lack of a dependency, or fail it if ANTWOOD_TEST_EVERYTHING is set."""
    (pytest.fail if os.environ.get("ANTWOOD_TEST_EVERYTHING") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def require_program():
    """A function that returns the path of an executable, or calls `skip_or_fail` if there is none."""

    def find_program(name, extra_directories=()):
        path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, extra_directories)]))
        if path is None:
            skip_or_fail(f"needs {name}")
        if name == "node":
            check_node_version(path)
        return path

    return find_program


def check_node_version(path):
    """Treat a `node` older than the major version in .node-version as absent."""

    def parse_major_version(version):
        return int(version.strip().removeprefix("v").partition(".")[0])

    required_version = parse_major_version((REPOSITORY_ROOT / ".node-version").read_text(encoding="utf-8"))
    installed_version = subprocess.check_output([path, "--version"], encoding="utf-8").strip()
    if parse_major_version(installed_version) < required_version:
        skip_or_fail(f"needs node {required_version} or later, but {path} is {installed_version}")


@pytest.fixture(scope="session")
def spark(require_program, tmp_path_factory):
    """A local Spark session with two workers, which listens on loopback only."""
    require_program("java")
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()
