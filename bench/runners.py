"""antwood and its peers behind one fit-and-predict interface. Each fits on one thread by default."""

import io
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor  # type: ignore[import-not-found]
from imodels import FIGSClassifier
from interpret import glassbox  # type: ignore[import-not-found]
from lightgbm import LGBMClassifier, LGBMRegressor
from numpy.typing import NDArray
from pycontree import ConTree
from pystreed import STreeDClassifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

ANTWOOD_BINARY = Path(
    os.environ.get("ANTWOOD", Path(__file__).resolve().parents[1] / "target/release/antwood")
)
OPTIMAL_TREE_TIMEOUT_SECONDS = 10
RIDGE_PENALTIES = (0.1, 1, 10, 100, 1000)


class FitResult(NamedTuple):
    """The result of one fit. `seconds` excludes reading and encoding the table."""

    predictions: NDArray[Any]
    condition_count: float
    seconds: float
    node_count: float = np.nan
    parameter_count: float = np.nan
    probabilities: pd.DataFrame | None = None
    """A column for each class."""
    model_file: dict[str, Any] | None = None
    """The parsed JSON of antwood's saved model."""


class Runner(Protocol):
    """Fits on `train` and predicts `test`. The last column is `class` or, for regression, `target`."""

    def __call__(self, train: pd.DataFrame, test: pd.DataFrame) -> FitResult: ...


def is_regression(table: pd.DataFrame) -> bool:
    return bool(table.columns[-1] == "target")


def run_process(*command: str | Path) -> str:
    """Return the stdout of `command`. If it fails, raise RuntimeError with its stderr."""
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        raise RuntimeError(process.stderr)
    return process.stdout


def run_antwood(*arguments: str | Path) -> str:
    return run_process(ANTWOOD_BINARY, *arguments)


@dataclass
class AntwoodRunner:
    """Runs the `antwood` command on CSV files, without encoding."""

    options: str = ""
    thread_count: int = 1

    def __call__(self, train: pd.DataFrame, test: pd.DataFrame) -> FitResult:
        task = "regression" if is_regression(train) else "classification"
        flags = ["--target", str(train.columns[-1]), "--task", task, f"--threads={self.thread_count}"]
        flags += ["--json", *self.options.split()]
        with tempfile.TemporaryDirectory() as directory:
            data_path, model_path = Path(directory, "data.csv"), Path(directory, "model.json")
            train.to_csv(data_path, index=False)
            report = json.loads(run_antwood("fit", data_path, "-o", model_path, *flags))
            model_file = json.loads(model_path.read_text())
            test.to_csv(data_path, index=False)
            csv = io.StringIO(run_antwood("predict", model_path, data_path))
        dtype = float if is_regression(train) else str
        output = pd.read_csv(csv, dtype={"prediction": dtype}, keep_default_na=False)
        predictions = output.pop("prediction").to_numpy()
        return FitResult(
            predictions,
            condition_count=report["conditions"],
            seconds=report["fit_seconds"],
            node_count=report["nodes"],
            parameter_count=report["numbers"],
            probabilities=output.filter(regex="^p_").rename(columns=lambda name: name.removeprefix("p_")),
            model_file=model_file,
        )


def encode_one_hot(features: pd.DataFrame) -> NDArray[np.float64]:
    """Encode each category as a column, and a binary feature without missing values as a single column."""
    encoded_columns = [
        pd.get_dummies(column, drop_first=column.nunique() == 2 and bool(column.notna().all()))
        if isinstance(column.dtype, pd.CategoricalDtype)
        else column.to_frame()
        for _, column in features.items()
    ]
    return pd.concat(encoded_columns, axis=1).to_numpy(dtype=np.float64)


@dataclass
class PeerRunner:
    """Runs an estimator on the richest `encoding` it supports.

    "native" is pandas categoricals, "strings" is CatBoost's form of them, and "imputed" is one-hot with
    training medians.
    """

    create_estimator: Callable[[], Any]
    count_conditions: Callable[[Any], float]
    encoding: Literal["native", "strings", "one-hot", "imputed"]
    has_probabilities: bool = True
    class_weights: Mapping[str, float] | None = None

    def __call__(self, train: pd.DataFrame, test: pd.DataFrame) -> FitResult:
        features, train_row_count = pd.concat([train, test]).iloc[:, :-1], len(train)
        X: Any = features.set_axis(range(features.shape[1]), axis=1)
        fit_arguments: dict[str, Any] = {}
        if self.encoding == "strings":
            fit_arguments["cat_features"] = list(X.select_dtypes("category").columns)
            X = X.astype(dict.fromkeys(fit_arguments["cat_features"], str))
        elif self.encoding != "native":
            X = encode_one_hot(features)
        if self.encoding == "imputed":
            X = np.where(np.isnan(X), np.nanmedian(X[:train_row_count], axis=0), X)
        X_train, X_test, y_train = X[:train_row_count], X[train_row_count:], train.iloc[:, -1].to_numpy()
        classes, class_indices = np.unique(y_train, return_inverse=True)
        model = self.create_estimator()
        if self.class_weights:
            fit_arguments["sample_weight"] = np.array([self.class_weights[label] for label in y_train])
        start = time.perf_counter()
        model.fit(X_train, y_train if is_regression(train) else class_indices, **fit_arguments)
        seconds = time.perf_counter() - start
        predictions = np.ravel(model.predict(X_test))
        if is_regression(train):
            return FitResult(predictions, self.count_conditions(model), seconds)
        result = FitResult(classes[predictions.astype(int)], self.count_conditions(model), seconds)
        if self.has_probabilities:
            return result._replace(probabilities=pd.DataFrame(model.predict_proba(X_test), columns=classes))
        return result


def create_cart(max_conditions: int, regression: bool = False) -> PeerRunner:
    estimator_class = DecisionTreeRegressor if regression else DecisionTreeClassifier
    return PeerRunner(
        lambda: estimator_class(max_leaf_nodes=max_conditions + 1, random_state=0),
        lambda model: model.get_n_leaves() - 1,
        "one-hot",
    )


def create_tuned_cart(regression: bool = False) -> PeerRunner:
    """Choose among 4, 8, 12 and 16 leaves of at least 10 rows, by 3-fold Brier score or R²."""
    estimator_class, criterion, splitter_class, scoring = (
        (DecisionTreeRegressor, "squared_error", KFold, "r2")
        if regression
        else (DecisionTreeClassifier, "log_loss", StratifiedKFold, "neg_brier_score")
    )
    return PeerRunner(
        lambda: GridSearchCV(
            estimator_class(criterion=criterion, min_samples_leaf=10, random_state=0),
            {"max_leaf_nodes": [4, 8, 12, 16]},
            scoring=scoring,
            cv=splitter_class(3, shuffle=True, random_state=0),
            error_score="raise",
        ),
        lambda model: model.best_estimator_.get_n_leaves() - 1,
        "one-hot",
    )


def create_linear_model(regression: bool = False) -> PeerRunner:
    """Pool the rare levels, whose standardised indicators would escape the L2 penalty."""

    def create_pipeline() -> Any:
        level_encoder = OneHotEncoder(
            min_frequency=0.01, handle_unknown="infrequent_if_exist", sparse_output=False
        )
        encoder = make_column_transformer(
            (level_encoder, make_column_selector(dtype_include="category")),
            remainder=SimpleImputer(strategy="median", add_indicator=True),
        )
        estimator = RidgeCV(RIDGE_PENALTIES) if regression else LogisticRegression(C=0.3, max_iter=1000)
        return make_pipeline(encoder, StandardScaler(), estimator)

    return PeerRunner(create_pipeline, lambda _: np.nan, "native")


def create_ebm(regression: bool = False) -> PeerRunner:
    estimator_class = (
        glassbox.ExplainableBoostingRegressor if regression else glassbox.ExplainableBoostingClassifier
    )
    return PeerRunner(lambda: estimator_class(outer_bags=2, n_jobs=1), lambda _: np.nan, "native")


def create_catboost(regression: bool = False) -> PeerRunner:
    estimator_class = CatBoostRegressor if regression else CatBoostClassifier
    return PeerRunner(
        lambda: estimator_class(thread_count=1, verbose=False, allow_writing_files=False),
        lambda _: np.nan,
        "strings",
    )


def create_figs(max_conditions: int) -> PeerRunner:
    return PeerRunner(
        lambda: FIGSClassifier(max_rules=max_conditions, random_state=0),
        lambda model: model.complexity_,
        "imputed",
    )


def create_lightgbm(regression: bool = False) -> PeerRunner:
    def count_splits(model: Any) -> int:
        return sum(tree["num_leaves"] - 1 for tree in model.booster_.dump_model()["tree_info"])

    estimator_class = LGBMRegressor if regression else LGBMClassifier
    return PeerRunner(lambda: estimator_class(n_jobs=1, verbose=-1, random_state=0), count_splits, "native")


def create_contree(max_depth: int = 3, timeout_seconds: int = OPTIMAL_TREE_TIMEOUT_SECONDS) -> PeerRunner:
    return PeerRunner(
        lambda: ConTree(max_depth=max_depth, time_limit=timeout_seconds),
        lambda model: model.get_num_leaf_nodes() - 1,
        "imputed",
        has_probabilities=False,
    )


def create_streed() -> PeerRunner:
    return PeerRunner(
        lambda: STreeDClassifier(
            max_depth=4,
            max_num_nodes=7,
            time_limit=OPTIMAL_TREE_TIMEOUT_SECONDS,
            continuous_binarize_strategy="tree",
        ),
        lambda model: model.get_n_leaves() - 1,
        "imputed",
        has_probabilities=False,
    )
