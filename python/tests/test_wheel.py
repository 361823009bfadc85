"""The wheel that scripts/test builds, installed in a new virtual environment outside the checkout."""

import re
import shutil
import subprocess
import sys


def test_wheel_runs_the_readme_example_and_the_cli(repository_root, tmp_path):
    def run_command(*arguments):
        return subprocess.run(
            arguments, cwd=tmp_path, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        ).stdout

    (wheel,) = (repository_root / "target/test-wheel").glob("*.whl")
    shutil.copytree(repository_root / "examples", tmp_path / "examples")
    run_command(sys.executable, "-m", "venv", "clean")
    bin_directory = tmp_path / "clean/bin"
    run_command(bin_directory / "pip", "install", "--quiet", wheel, "pandas")
    assert "pyarrow" not in run_command(bin_directory / "pip", "freeze")

    readme = (repository_root / "README.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    tree, score = run_command(bin_directory / "python", "-c", example).rstrip().rsplit("\n", 1)
    assert tree in readme and float(score) > 0.9
    assert tree == run_command(
        bin_directory / "antwood", "fit", "examples/penguins.csv", "--target", "species"
    )
