"""Errors, warnings, signals and forks."""

import _thread
import multiprocessing
import threading

import numpy as np
import pandas as pd
import pytest

import antwood


def test_errors_have_python_exception_types_and_parameter_names(penguins, tmp_path):
    with pytest.raises(ValueError, match="`max_depth` takes an integer"):
        antwood.AntTreeClassifier(max_depth=2.5).fit(*penguins)
    with pytest.raises(ValueError, match="`random_state`"):
        antwood.AntTreeClassifier(random_state=-1).fit(*penguins)
    with pytest.raises(FileNotFoundError):
        antwood.load(tmp_path / "absent.json")
    (tmp_path / "damaged.json").write_text("{")
    with pytest.raises(ValueError, match="damaged"):
        antwood.load(tmp_path / "damaged.json")


def test_messages_write_options_as_keywords_and_keep_user_text(penguins):
    X, y = penguins
    with pytest.raises(ValueError, match='^objective="error" does not support shape="alternating"'):
        antwood.AntTreeClassifier(objective="error", shape="alternating").fit(X, y)
    with pytest.raises(ValueError, match='^`min_sensitivity` "--seed" is not a class'):
        antwood.AntTreeClassifier(min_sensitivity={"--seed": 0.9}).fit(X, y)
    report = antwood.compare(X, y, learner="cart", max_conditions=1, folds=2)
    assert 'with learner="cart", max_conditions=1,' in str(report)


def test_native_warnings_are_emitted_as_antwood_warnings(penguins):
    X, y = penguins
    with pytest.warns(antwood.AntwoodWarning, match=r'"id" is left out.*use_column=\["id"\]'):
        model = antwood.CartClassifier().fit(X[["island"]].assign(id=range(len(X))), y)
    with pytest.warns(antwood.AntwoodWarning, match="1 unseen value"):
        model.predict(pd.DataFrame({"island": ["Atlantis"]}))
    with pytest.warns(antwood.AntwoodWarning, match="left out 1 row"):
        antwood.CartClassifier().fit(X[["island"]], y.mask(y.index == 0))


def test_ctrl_c_interrupts_a_fit_while_other_threads_run():
    X = np.random.default_rng(0).random((9000, 8))
    model = antwood.AntTreeClassifier(effort=1000)
    # The timer can fire during the fit only if the fit releases the GIL.
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, (9 * X.mean(axis=1)).astype(int))
    assert not hasattr(model, "classes_")


def test_ctrl_c_interrupts_a_reduct_search():
    table = np.random.default_rng(0).integers(2, size=(300, 61))
    # Enumerating all reducts of this table would take hours.
    selector = antwood.ReductSelector(max_reducts=10_000_000)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        selector.fit(table[:, 1:], table[:, 0])
    assert not hasattr(selector, "support_")


def fit_on_two_threads(dataset):
    model = antwood.AntTreeClassifier(n_jobs=2).fit(*dataset)
    selector = antwood.ReductSelector(n_jobs=2).fit(*dataset)
    return str(model), selector.report_["reduct"]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_can_fit_after_its_parent_has(penguins):
    expected = fit_on_two_threads(penguins)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit_on_two_threads, [penguins]).get(timeout=120) == expected
