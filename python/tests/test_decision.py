import json
import signal
import sys

import numpy as np
import pytest

import antwood


@pytest.fixture
def examples_directory(repository_root):
    return repository_root / "examples/decisions"


def test_analysis_matches_the_cli(examples_directory, run_cli):
    path = examples_directory / "shale-gas.toml"
    analysis = antwood.Decision(path).analyse(
        risk_tolerance=5000,
        set={"p_gas": np.float64(0.6)},
        vary={"test_cost": (10, 500)},
        draws=200,
        random_state=3,
    )
    flags = ["--risk-tolerance=5000", "--set=p_gas=0.6", "--vary=test_cost=10:500", "--draws=200", "--seed=3"]
    assert dict(analysis) == json.loads(run_cli("decide", path, *flags, "--json"))
    assert str(analysis) == run_cli("decide", path, *flags)
    assert antwood.Decision(path).value() == pytest.approx(1477)


def test_invalid_input_raises_and_unused_variables_warn(examples_directory):
    with pytest.raises(FileNotFoundError):
        antwood.Decision(examples_directory / "absent.toml")
    with pytest.raises(ValueError, match="line 2: .*sum to 0.9"):
        antwood.Decision.from_text("\nchance.coin = { heads = 0.5, tails = 0.4 }").value()
    with pytest.raises(ValueError, match="draws`? must be from 0"):
        antwood.Decision(examples_directory / "solomon.toml").analyse(draws=10**7)
    decision = antwood.Decision.from_text("variables.x = 1\ndecision.d.a = 2")
    for method in [decision.analyse, decision.dialog]:
        with pytest.warns(antwood.AntwoodWarning, match='no formula uses "x"'):
            method()


def test_pictures_are_saved_and_shown_in_notebooks(examples_directory, tmp_path):
    analysis = antwood.Decision(examples_directory / "migraine.toml").analyse(draws=0)
    analysis.save(tmp_path / "plane.png", "plane")
    analysis.save(tmp_path / "tree.svg")
    assert (tmp_path / "plane.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "tree.svg").read_text(encoding="utf-8") == analysis.to_svg()._repr_svg_()
    assert analysis._repr_html_().count("<svg") == 5
    with pytest.raises(ValueError, match="one of tree, risk"):
        analysis.to_svg("pie")


def test_the_page_opens_in_a_browser(examples_directory, tmp_path, browser):
    antwood.Decision(examples_directory / "migraine.toml").analyse(draws=100).save(tmp_path / "report.html")
    browser.get((tmp_path / "report.html").as_uri())
    assert "29,363.02" in browser.find_element("tag name", "main").text
    assert [svg.is_displayed() for svg in browser.find_elements("tag name", "svg")] == [True] * 5


def test_classifier_report_provides_test_likelihoods(penguins):
    X, y = penguins
    report = antwood.AntTreeClassifier(max_conditions=1).evaluate(X, y == "Chinstrap")
    text = """
        chance.chinstrap = { true = { p = 0.2, payoff = 50 }, false = { p = 0.8, payoff = -10 } }
        test.model.of = "chinstrap"
        decision.plan.ask = { observe = "model", then = { true = "chinstrap", false = 0 } }
    """
    positive_rates = [row[1] / sum(row) for row in report["confusion"]]
    expected = pytest.approx(0.2 * 50 * positive_rates[1] - 0.8 * 10 * positive_rates[0])
    assert antwood.Decision.from_text(text, classifiers={"model": report}).value() == expected
    minimal_report = {
        "classes": np.array([False, True]),
        "confusion": np.array(report["confusion"], dtype=int),
    }
    assert antwood.Decision.from_text(text, classifiers={"model": minimal_report}).value() == expected
    with pytest.raises(TypeError, match="evaluate"):
        antwood.Decision.from_text(text, classifiers={"model": antwood.AntTreeClassifier()})


def test_dialog_supports_answer_and_back(examples_directory):
    dialog = antwood.Decision(examples_directory / "oil-wildcatter.toml").dialog()
    assert "dry 73.2%" in str(dialog.answer().answer("none"))
    with pytest.raises(ValueError, match='did you mean "drill"'):
        dialog.answer("drll")
    assert not dialog.back().answer("closed").answer().finished
    assert dialog.answer("soaking").finished
    assert dialog.situation["totals"] == {"payoff": 190}


@pytest.fixture
def terminal(examples_directory):
    pexpect = pytest.importorskip("pexpect")
    if not hasattr(pexpect, "spawn"):
        pytest.skip("needs a pseudo-terminal")
    arguments = ["-m", "antwood", "decide", str(examples_directory / "oil-wildcatter.toml"), "--interactive"]
    with pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=60) as child:
        child.expect_exact("Your choice [test first]: ")
        yield child


def read_until_exit(terminal):
    output = terminal.read()
    terminal.wait()
    return output


def test_terminal_dialog_runs_to_completion(terminal):
    assert "22.5   ← advised" in terminal.before
    for answer, expected_output, prompt in [
        ("", "41%", "What did you observe? "),
        ("clsed", 'did you mean "closed"', "What did you observe? "),
        ("cl", "soaking 41.7%", "Your choice [drill]: "),
        ("back", "Chance: seismic", "What did you observe? "),
        ("1", "-40.49", "Your choice [walk away]: "),
        ("drill", "73.2%", "What did you observe? "),
    ]:
        terminal.sendline(answer)
        terminal.expect_exact(prompt)
        assert expected_output in terminal.before
    terminal.sendline("wet")
    final_output = read_until_exit(terminal)
    assert "site: drill (the advice was walk away, better by 30.49)" in final_output
    assert "total of 40." in final_output
    assert terminal.exitstatus == 0


@pytest.mark.parametrize(
    ("keys", "expected_status"), [("quit\n", (0, None)), ("\x04", (1, None)), ("\x03", (None, signal.SIGINT))]
)
def test_terminal_dialog_exits_on_quit_eof_and_sigint(terminal, keys, expected_status):
    terminal.send(keys)
    assert "Traceback" not in read_until_exit(terminal)
    assert (terminal.exitstatus, terminal.signalstatus) == expected_status
