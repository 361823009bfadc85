"""Runs every page under docs/tutorials, from top to bottom, in a directory that holds a copy of examples/.

The info string of a fenced block determines how it is handled. The rendered page uses only its first word.

    ```toml write=NAME    The block is written to that file, whatever its language. `append=NAME` appends.
    ```console            Each `$ command` runs in a shell, with the wheel's `antwood` first on PATH. A
                          backslash continues it. The lines up to the next command are its complete expected
                          output, on stdout and stderr. It must succeed, unless one of those lines starts
                          with `error:`, and then it must fail.
    ```python             The block is executed. The blocks of a page share one namespace.
    ```text output        The complete expected output of the last Python block.

Any other block is ignored. `needs=PROGRAM` on any block skips the page if that program is absent.
In expected output, a line of `…` matches any number of lines, and trailing whitespace is ignored.

An SVG figure on a page must equal the file that the page's commands write under that name.

With ANTWOOD_UPDATE_DOCS=1, stale output and figures are rewritten. Each segment of expected lines is
replaced by the most similar actual lines, and `…` is kept. The prose is not updated, so review the diff.
"""

import os
import re
import shutil
import subprocess
import sysconfig
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

import pytest
from conftest import REPOSITORY_ROOT

import antwood

FENCED_BLOCK_PATTERN = re.compile(r"^```(\S*)(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
COMMAND_PATTERN = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
FIGURE_PATTERN = re.compile(r'(?:src="|\]\()([\w-]+\.svg)')
UPDATE_HINT = "If the change is intended, ANTWOOD_UPDATE_DOCS=1 rewrites the docs."


def split_lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def update_expected_output(actual, expected):
    """Return `expected`, with each segment between `…` lines replaced by the most similar one in `actual`."""
    actual_lines, updated_lines = split_lines(actual), []
    segments = [list(segment) for _, segment in groupby(split_lines(expected), key="…".__eq__)]
    for segment in segments:
        if segment[0] != "…":
            # The first and last segments stay anchored to the ends of the output. Others may change length.
            is_last, line_count = segment is segments[-1], len(actual_lines)
            starts = [0] if segment is segments[0] else range(line_count)
            spans = [
                (start, end)
                for start in starts
                for end in ([line_count] if is_last else range(start + 1, line_count + 1))
                if is_last or end - start <= 2 * len(segment) - 1
            ]
            start, end = max(
                spans,
                key=lambda span: compute_similarity(segment, actual_lines[slice(*span)]),
                default=(0, 0),
            )
            segment, actual_lines = actual_lines[start:end], actual_lines[end:]
        updated_lines += segment
    return "".join(f"{line}\n" for line in (updated_lines if segments else actual_lines))


def compute_similarity(expected_lines, actual_lines):
    """Compare the tokens of two segments, and again of their first and last lines. All numbers are equal."""

    def tokenize(lines):
        return re.sub(r"\d[\d.,]*", "0", " ".join(lines)).split()

    ratios = (
        SequenceMatcher(None, tokenize(expected_lines[part]), tokenize(actual_lines[part])).ratio()
        for part in [slice(None), slice(1), slice(-1, None)]
    )
    return sum(ratios), expected_lines == actual_lines


def check_output(actual, expected, source, update):
    """Return `expected` if it matches `actual`. Otherwise fail or, with `update`, return its replacement."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "…" else re.escape(line) + "\n" for line in split_lines(expected)
    )
    if re.fullmatch(pattern, "".join(f"{line}\n" for line in split_lines(actual))):
        return expected
    if not update:
        pytest.fail(f"{source}\nprinted\n{actual}\nbut the page shows\n{expected}\n{UPDATE_HINT}")
    return check_output(actual, update_expected_output(actual, expected), source, update=False)


def check_figures(page, page_directory, update):
    for name in FIGURE_PATTERN.findall(page):
        actual_path, expected_path = Path(name), page_directory / name
        assert actual_path.exists(), f"no command on the page writes {name}"
        if update:
            shutil.copyfile(actual_path, expected_path)
        elif not expected_path.exists() or expected_path.read_text("utf-8") != actual_path.read_text("utf-8"):
            pytest.fail(f"{expected_path} differs from the figure that the page writes. {UPDATE_HINT}")


def run_console_block(block, update):
    scripts_directory = sysconfig.get_path("scripts")
    assert shutil.which("antwood", path=scripts_directory), "the wheel is not installed"
    environment = os.environ | {
        "PATH": os.pathsep.join([scripts_directory, os.environ["PATH"]]),
        # A relative PYTHONPATH would break in the new working directory, and another antwood be imported.
        "PYTHONPATH": str(Path(antwood.__file__).parents[1]),
    }
    preamble, *parts = COMMAND_PATTERN.split(block)
    assert parts and not preamble, f"a console block must start with `$ `:\n{block}"
    updated_block = ""
    for command, expected in zip(parts[::2], parts[1::2], strict=True):
        process = subprocess.run(
            command,
            shell=True,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        expects_failure = any(line.startswith("error:") for line in split_lines(expected))
        if (process.returncode != 0) != expects_failure:
            pytest.fail(f"{command}\nexited with status {process.returncode}:\n{process.stdout}")
        updated_block += f"$ {command}\n{check_output(process.stdout, expected, command, update)}"
    return updated_block


@pytest.fixture
def run_tutorial(tmp_path, monkeypatch, capsys, require_program):
    shutil.copytree(REPOSITORY_ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def run_page(page, update=False):
        """Run the blocks of `page`, and return its text with up-to-date output."""
        namespace, python_output, has_run = {}, "", False
        updated_page, offset = "", 0
        for match in FENCED_BLOCK_PATTERN.finditer(page):
            language, info_string, block = match.groups()
            directives = dict(token.partition("=")[::2] for token in info_string.split())
            unknown_directives = directives.keys() - {"write", "append", "output", "needs"}
            assert not unknown_directives, f"unknown directive in {info_string}"
            if "needs" in directives:
                require_program(directives["needs"])
            if file_name := directives.get("write") or directives.get("append"):
                with Path(file_name).open("a" if "append" in directives else "w", encoding="utf-8") as file:
                    file.write(block)
            elif "output" in directives:
                block = check_output(python_output, block, "The Python block", update)
            elif language == "console":
                block = run_console_block(block, update)
                has_run = True
            elif language == "python":
                exec(block, namespace)
                python_output, has_run = capsys.readouterr().out, True
            updated_page += page[offset : match.start(3)] + block
            offset = match.end(3)
        assert has_run, "the page has nothing to run"
        return updated_page + page[offset:]

    return run_page


@pytest.mark.parametrize(
    "path", sorted(REPOSITORY_ROOT.glob("docs/tutorials/**/*.md")), ids=lambda path: path.stem
)
def test_tutorial_output_is_up_to_date(run_tutorial, path):
    update = os.environ.get("ANTWOOD_UPDATE_DOCS") == "1"
    updated_page = run_tutorial(path.read_text(encoding="utf-8"), update)
    check_figures(updated_page, path.parent, update)
    if update:
        path.write_text(updated_page, encoding="utf-8")


SAMPLE_PAGE = """
```text write=list.txt
one
two
```
```text append=list.txt
three
```
```console
$ cat \\
    list.txt
one
…
three
$ echo error: no >&2; false
error: no
```
```python
answer = 6 * 7
```
```python
print(answer)
```
```text output
42
```
"""


@pytest.mark.parametrize(
    ("original", "replacement"),
    [
        ("…\n", ""),
        ("…\nthree", "…\ntwo"),
        ("; false", ""),
        ("    list.txt", "    list.txt; false"),
        ("42", "4"),
    ],
)
def test_stale_page_fails(run_tutorial, original, replacement):
    run_tutorial(SAMPLE_PAGE)
    with pytest.raises(pytest.fail.Exception):
        run_tutorial(SAMPLE_PAGE.replace(original, replacement))


def test_update_rewrites_output_but_still_fails_on_a_failing_command(run_tutorial):
    stale_page = SAMPLE_PAGE.replace("…\nthree", "…\nthree 3").replace("42", "41\n40")
    assert run_tutorial(stale_page, update=True) == SAMPLE_PAGE
    with pytest.raises(pytest.fail.Exception):
        run_tutorial(SAMPLE_PAGE.replace("    list.txt", "    absent.txt"), update=True)


def test_update_selects_the_most_similar_lines():
    actual = "a note\nrows 9\nthe cost is 0.6\nleaf a\nleaf c\nleaf b\nthe end\n"
    assert update_expected_output(actual, "…\nthe cost is 0.5\n…\n") == "…\nthe cost is 0.6\n…\n"
    assert update_expected_output(actual, "…\nleaf a\nleaf b\n…\n") == "…\nleaf a\nleaf c\nleaf b\n…\n"
    assert update_expected_output(actual, "") == actual


def test_stale_figure_fails_until_it_is_updated(run_tutorial, tmp_path):
    page = '```console\n$ echo new > tree.svg\n```\n<img src="tree.svg">'
    page_directory = tmp_path / "docs"
    page_directory.mkdir()
    (page_directory / "tree.svg").write_text("old\n")
    run_tutorial(page)
    with pytest.raises(pytest.fail.Exception):
        check_figures(page, page_directory, update=False)
    check_figures(page, page_directory, update=True)
    check_figures(page, page_directory, update=False)
