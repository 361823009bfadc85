"""The estimators. Made by scripts/generate-python from the Rust options: do not edit."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

import numpy as np

from ._selector import Selector
from ._trees import TreeClassifier, TreeRegressor


class AntTreeClassifier(TreeClassifier):
    """A small tree of thresholds, fuzzy terms and category sets, searched by an ant colony.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    positive : str | float | bool | None, default=None
        The class, out of two, whose risk is printed [default: yes or true, and otherwise the
        rarer class]
    cost : Mapping[Any, float] | None, default=None
        Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost
        1
    balanced : bool, default=False
        Set the misclassification costs so that every class has the same total weight
    min_sensitivity : Mapping[Any, float] | None, default=None
        The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}
    min_precision : Mapping[Any, float] | None, default=None
        The minimum precision of a class on the training rows: {"sick": 0.8}
    max_conditions : int | None, default=None
        The maximum number of conditions in the model; ant may use fewer, and takes up to 100
        [default: 15]
    max_depth : int | None, default=None
        The maximum depth, which is the number of conditions on one path [default: no limit]
    shape : Literal["tree", "alternating"] | None, default=None
        An ordinary tree, or an alternating tree whose node scores are summed (ant only)
        [default: tree]
    crisp : bool, default=False
        Use crisp thresholds only, and no fuzzy terms (ant only)
    increasing : Sequence[str] | None, default=None
        Monotonic constraint: the predicted value or class probability never decreases as this
        column increases (ant only); takes a list
    decreasing : Sequence[str] | None, default=None
        Monotonic constraint: the predicted value or class probability never increases as this
        column increases (ant only); takes a list
    require : Sequence[str] | None, default=None
        A column that the model must use (ant only); takes a list
    max_columns : int | None, default=None
        The maximum number of distinct columns in the model (ant only) [default: no limit]
    min_leaf : int | None, default=None
        The minimum number of training rows in a leaf (ant only) [default: 5, or 1 under 100
        rows]
    objective : Literal["new-rows", "error"] | None, default=None
        Optimize for generalization to new rows, or for minimum training error (ant only)
        [default: new-rows]
    l2_regularization : float | None, default=None
        The L2 regularization, as a number of average rows added to each leaf; for a number,
        times the unexplained fraction of its variance (ant only) [default: 0.5]
    condition_penalty : float | None, default=None
        The reduction in loss, in nats, that each condition must achieve beyond its description
        length (ant only) [default: 0.3]
    effort : float | None, default=None
        Multiplies the number of ants (ant only) [default: 1]
    sample_rows : int | None, default=None
        The number of rows sampled from a larger table for the search, before the refit on all
        rows (ant only) [default: depends on the number of columns]
    no_pheromone : bool, default=False
        Make the ants ignore the pheromone, to measure its effect (ant only)
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "ant"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        positive: str | float | bool | None = None,
        cost: Mapping[Any, float] | None = None,
        balanced: bool = False,
        min_sensitivity: Mapping[Any, float] | None = None,
        min_precision: Mapping[Any, float] | None = None,
        max_conditions: int | None = None,
        max_depth: int | None = None,
        shape: Literal["tree", "alternating"] | None = None,
        crisp: bool = False,
        increasing: Sequence[str] | None = None,
        decreasing: Sequence[str] | None = None,
        require: Sequence[str] | None = None,
        max_columns: int | None = None,
        min_leaf: int | None = None,
        objective: Literal["new-rows", "error"] | None = None,
        l2_regularization: float | None = None,
        condition_penalty: float | None = None,
        effort: float | None = None,
        sample_rows: int | None = None,
        no_pheromone: bool = False,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.positive = positive
        self.cost = cost
        self.balanced = balanced
        self.min_sensitivity = min_sensitivity
        self.min_precision = min_precision
        self.max_conditions = max_conditions
        self.max_depth = max_depth
        self.shape = shape
        self.crisp = crisp
        self.increasing = increasing
        self.decreasing = decreasing
        self.require = require
        self.max_columns = max_columns
        self.min_leaf = min_leaf
        self.objective = objective
        self.l2_regularization = l2_regularization
        self.condition_penalty = condition_penalty
        self.effort = effort
        self.sample_rows = sample_rows
        self.no_pheromone = no_pheromone
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class AntTreeRegressor(TreeRegressor):
    """A small tree of thresholds, fuzzy terms and category sets, searched by an ant colony.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    max_conditions : int | None, default=None
        The maximum number of conditions in the model; ant may use fewer, and takes up to 100
        [default: 15]
    max_depth : int | None, default=None
        The maximum depth, which is the number of conditions on one path [default: no limit]
    shape : Literal["tree", "alternating"] | None, default=None
        An ordinary tree, or an alternating tree whose node scores are summed (ant only)
        [default: tree]
    crisp : bool, default=False
        Use crisp thresholds only, and no fuzzy terms (ant only)
    increasing : Sequence[str] | None, default=None
        Monotonic constraint: the predicted value or class probability never decreases as this
        column increases (ant only); takes a list
    decreasing : Sequence[str] | None, default=None
        Monotonic constraint: the predicted value or class probability never increases as this
        column increases (ant only); takes a list
    require : Sequence[str] | None, default=None
        A column that the model must use (ant only); takes a list
    max_columns : int | None, default=None
        The maximum number of distinct columns in the model (ant only) [default: no limit]
    min_leaf : int | None, default=None
        The minimum number of training rows in a leaf (ant only) [default: 5, or 1 under 100
        rows]
    l2_regularization : float | None, default=None
        The L2 regularization, as a number of average rows added to each leaf; for a number,
        times the unexplained fraction of its variance (ant only) [default: 0.5]
    condition_penalty : float | None, default=None
        The reduction in loss, in nats, that each condition must achieve beyond its description
        length (ant only) [default: 0.3]
    effort : float | None, default=None
        Multiplies the number of ants (ant only) [default: 1]
    sample_rows : int | None, default=None
        The number of rows sampled from a larger table for the search, before the refit on all
        rows (ant only) [default: depends on the number of columns]
    no_pheromone : bool, default=False
        Make the ants ignore the pheromone, to measure its effect (ant only)
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "ant"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        max_conditions: int | None = None,
        max_depth: int | None = None,
        shape: Literal["tree", "alternating"] | None = None,
        crisp: bool = False,
        increasing: Sequence[str] | None = None,
        decreasing: Sequence[str] | None = None,
        require: Sequence[str] | None = None,
        max_columns: int | None = None,
        min_leaf: int | None = None,
        l2_regularization: float | None = None,
        condition_penalty: float | None = None,
        effort: float | None = None,
        sample_rows: int | None = None,
        no_pheromone: bool = False,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.max_conditions = max_conditions
        self.max_depth = max_depth
        self.shape = shape
        self.crisp = crisp
        self.increasing = increasing
        self.decreasing = decreasing
        self.require = require
        self.max_columns = max_columns
        self.min_leaf = min_leaf
        self.l2_regularization = l2_regularization
        self.condition_penalty = condition_penalty
        self.effort = effort
        self.sample_rows = sample_rows
        self.no_pheromone = no_pheromone
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class AntClassicClassifier(TreeClassifier):
    """A fuzzy tree by the ant method as published.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    positive : str | float | bool | None, default=None
        The class, out of two, whose risk is printed [default: yes or true, and otherwise the
        rarer class]
    cost : Mapping[Any, float] | None, default=None
        Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost
        1
    balanced : bool, default=False
        Set the misclassification costs so that every class has the same total weight
    min_sensitivity : Mapping[Any, float] | None, default=None
        The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}
    min_precision : Mapping[Any, float] | None, default=None
        The minimum precision of a class on the training rows: {"sick": 0.8}
    max_conditions : int | None, default=None
        The maximum number of conditions in the model; ant may use fewer, and takes up to 100
        [default: 15]
    max_depth : int | None, default=None
        The maximum depth, which is the number of conditions on one path [default: no limit]
    iterations : int | None, default=None
        The number of iterations of boosting, each adding at most one condition (adtree,
        ladtree), or of the colony (ant-classic) [default: 10 and 40]
    terms : int | None, default=None
        The maximum number of automatic fuzzy terms per numeric column (ant-classic) [default: 5]
    memberships : str | None, default=None
        The separator in the names of columns that hold memberships, such as "." for income.high
        (ant-classic)
    ants : int | None, default=None
        The number of ants in each class's colony (ant-classic) [default: 100]
    paths_per_tree : int | None, default=None
        The number of ants that start at one term, and whose paths form one tree (ant-classic)
        [default: 5]
    path_length : int | None, default=None
        The maximum number of terms on an ant's path (ant-classic) [default: 4]
    min_coverage : float | None, default=None
        An ant stops when its path covers less than this fraction of its class (ant-classic)
        [default: 0.1]
    heuristic_weight : float | None, default=None
        The exponent of the heuristic in an ant's choice, the paper's alpha (ant-classic)
        [default: 1]
    pheromone_weight : float | None, default=None
        The exponent of the pheromone in an ant's choice, the paper's beta (ant-classic)
        [default: 1]
    initial_pheromone : float | None, default=None
        The initial pheromone on every term (ant-classic) [default: 1]
    evaporation : float | None, default=None
        The fraction of the pheromone that evaporates in each iteration (ant-classic) [default:
        0.1]
    deposit_threshold : float | None, default=None
        The minimum fraction of the best quality at which a tree deposits pheromone (ant-classic)
        [default: 0.98]
    elitism : float | None, default=None
        Multiplies the extra pheromone that the best tree so far deposits (ant-classic) [default:
        1]
    target_quality : float | None, default=None
        The training accuracy, or R², at which the search stops early (ant-classic) [default: 1]
    condition_price : float | None, default=None
        The penalty per condition: pruning removes a condition that adds less quality
        (ant-classic) [default: 0.002]
    trace : str | PathLike[str] | None, default=None
        A CSV file for the best quality and the pheromone after each iteration (ant-classic)
    purity : float | None, default=None
        The minimum fraction of one class at which a group of rows counts as pure (rsh2,
        ant-classic) [default: 1 and 0.9]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "ant-classic"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        positive: str | float | bool | None = None,
        cost: Mapping[Any, float] | None = None,
        balanced: bool = False,
        min_sensitivity: Mapping[Any, float] | None = None,
        min_precision: Mapping[Any, float] | None = None,
        max_conditions: int | None = None,
        max_depth: int | None = None,
        iterations: int | None = None,
        terms: int | None = None,
        memberships: str | None = None,
        ants: int | None = None,
        paths_per_tree: int | None = None,
        path_length: int | None = None,
        min_coverage: float | None = None,
        heuristic_weight: float | None = None,
        pheromone_weight: float | None = None,
        initial_pheromone: float | None = None,
        evaporation: float | None = None,
        deposit_threshold: float | None = None,
        elitism: float | None = None,
        target_quality: float | None = None,
        condition_price: float | None = None,
        trace: str | PathLike[str] | None = None,
        purity: float | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.positive = positive
        self.cost = cost
        self.balanced = balanced
        self.min_sensitivity = min_sensitivity
        self.min_precision = min_precision
        self.max_conditions = max_conditions
        self.max_depth = max_depth
        self.iterations = iterations
        self.terms = terms
        self.memberships = memberships
        self.ants = ants
        self.paths_per_tree = paths_per_tree
        self.path_length = path_length
        self.min_coverage = min_coverage
        self.heuristic_weight = heuristic_weight
        self.pheromone_weight = pheromone_weight
        self.initial_pheromone = initial_pheromone
        self.evaporation = evaporation
        self.deposit_threshold = deposit_threshold
        self.elitism = elitism
        self.target_quality = target_quality
        self.condition_price = condition_price
        self.trace = trace
        self.purity = purity
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class AntClassicRegressor(TreeRegressor):
    """A fuzzy tree by the ant method as published.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    max_conditions : int | None, default=None
        The maximum number of conditions in the model; ant may use fewer, and takes up to 100
        [default: 15]
    max_depth : int | None, default=None
        The maximum depth, which is the number of conditions on one path [default: no limit]
    iterations : int | None, default=None
        The number of iterations of boosting, each adding at most one condition (adtree,
        ladtree), or of the colony (ant-classic) [default: 10 and 40]
    terms : int | None, default=None
        The maximum number of automatic fuzzy terms per numeric column (ant-classic) [default: 5]
    memberships : str | None, default=None
        The separator in the names of columns that hold memberships, such as "." for income.high
        (ant-classic)
    ants : int | None, default=None
        The number of ants in each class's colony (ant-classic) [default: 100]
    paths_per_tree : int | None, default=None
        The number of ants that start at one term, and whose paths form one tree (ant-classic)
        [default: 5]
    path_length : int | None, default=None
        The maximum number of terms on an ant's path (ant-classic) [default: 4]
    min_coverage : float | None, default=None
        An ant stops when its path covers less than this fraction of its class (ant-classic)
        [default: 0.1]
    heuristic_weight : float | None, default=None
        The exponent of the heuristic in an ant's choice, the paper's alpha (ant-classic)
        [default: 1]
    pheromone_weight : float | None, default=None
        The exponent of the pheromone in an ant's choice, the paper's beta (ant-classic)
        [default: 1]
    initial_pheromone : float | None, default=None
        The initial pheromone on every term (ant-classic) [default: 1]
    evaporation : float | None, default=None
        The fraction of the pheromone that evaporates in each iteration (ant-classic) [default:
        0.1]
    deposit_threshold : float | None, default=None
        The minimum fraction of the best quality at which a tree deposits pheromone (ant-classic)
        [default: 0.98]
    elitism : float | None, default=None
        Multiplies the extra pheromone that the best tree so far deposits (ant-classic) [default:
        1]
    target_quality : float | None, default=None
        The training accuracy, or R², at which the search stops early (ant-classic) [default: 1]
    condition_price : float | None, default=None
        The penalty per condition: pruning removes a condition that adds less quality
        (ant-classic) [default: 0.002]
    trace : str | PathLike[str] | None, default=None
        A CSV file for the best quality and the pheromone after each iteration (ant-classic)
    purity : float | None, default=None
        The minimum fraction of one class at which a group of rows counts as pure (rsh2,
        ant-classic) [default: 1 and 0.9]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "ant-classic"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        max_conditions: int | None = None,
        max_depth: int | None = None,
        iterations: int | None = None,
        terms: int | None = None,
        memberships: str | None = None,
        ants: int | None = None,
        paths_per_tree: int | None = None,
        path_length: int | None = None,
        min_coverage: float | None = None,
        heuristic_weight: float | None = None,
        pheromone_weight: float | None = None,
        initial_pheromone: float | None = None,
        evaporation: float | None = None,
        deposit_threshold: float | None = None,
        elitism: float | None = None,
        target_quality: float | None = None,
        condition_price: float | None = None,
        trace: str | PathLike[str] | None = None,
        purity: float | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.max_conditions = max_conditions
        self.max_depth = max_depth
        self.iterations = iterations
        self.terms = terms
        self.memberships = memberships
        self.ants = ants
        self.paths_per_tree = paths_per_tree
        self.path_length = path_length
        self.min_coverage = min_coverage
        self.heuristic_weight = heuristic_weight
        self.pheromone_weight = pheromone_weight
        self.initial_pheromone = initial_pheromone
        self.evaporation = evaporation
        self.deposit_threshold = deposit_threshold
        self.elitism = elitism
        self.target_quality = target_quality
        self.condition_price = condition_price
        self.trace = trace
        self.purity = purity
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class ADTreeClassifier(TreeClassifier):
    """An alternating tree for two classes, grown by AdaBoost.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    positive : str | float | bool | None, default=None
        The class, out of two, whose risk is printed [default: yes or true, and otherwise the
        rarer class]
    cost : Mapping[Any, float] | None, default=None
        Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost
        1
    balanced : bool, default=False
        Set the misclassification costs so that every class has the same total weight
    min_sensitivity : Mapping[Any, float] | None, default=None
        The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}
    min_precision : Mapping[Any, float] | None, default=None
        The minimum precision of a class on the training rows: {"sick": 0.8}
    iterations : int | None, default=None
        The number of iterations of boosting, each adding at most one condition (adtree,
        ladtree), or of the colony (ant-classic) [default: 10 and 40]
    search : Literal["all", "heaviest", "z-pure", "random"] | None, default=None
        Where each iteration searches for its condition: at every node, or along one path
        (adtree) [default: all]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "adtree"
    _takes_many_classes = False

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        positive: str | float | bool | None = None,
        cost: Mapping[Any, float] | None = None,
        balanced: bool = False,
        min_sensitivity: Mapping[Any, float] | None = None,
        min_precision: Mapping[Any, float] | None = None,
        iterations: int | None = None,
        search: Literal["all", "heaviest", "z-pure", "random"] | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.positive = positive
        self.cost = cost
        self.balanced = balanced
        self.min_sensitivity = min_sensitivity
        self.min_precision = min_precision
        self.iterations = iterations
        self.search = search
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class LADTreeClassifier(TreeClassifier):
    """An alternating tree for any number of classes, grown by LogitBoost.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    positive : str | float | bool | None, default=None
        The class, out of two, whose risk is printed [default: yes or true, and otherwise the
        rarer class]
    cost : Mapping[Any, float] | None, default=None
        Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost
        1
    balanced : bool, default=False
        Set the misclassification costs so that every class has the same total weight
    min_sensitivity : Mapping[Any, float] | None, default=None
        The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}
    min_precision : Mapping[Any, float] | None, default=None
        The minimum precision of a class on the training rows: {"sick": 0.8}
    iterations : int | None, default=None
        The number of iterations of boosting, each adding at most one condition (adtree,
        ladtree), or of the colony (ant-classic) [default: 10 and 40]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "ladtree"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        positive: str | float | bool | None = None,
        cost: Mapping[Any, float] | None = None,
        balanced: bool = False,
        min_sensitivity: Mapping[Any, float] | None = None,
        min_precision: Mapping[Any, float] | None = None,
        iterations: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.positive = positive
        self.cost = cost
        self.balanced = balanced
        self.min_sensitivity = min_sensitivity
        self.min_precision = min_precision
        self.iterations = iterations
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class RoughSetTreeClassifier(TreeClassifier):
    """A chain of tests on several columns at once, by RSH2.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    positive : str | float | bool | None, default=None
        The class, out of two, whose risk is printed [default: yes or true, and otherwise the
        rarer class]
    cost : Mapping[Any, float] | None, default=None
        Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost
        1
    balanced : bool, default=False
        Set the misclassification costs so that every class has the same total weight
    min_sensitivity : Mapping[Any, float] | None, default=None
        The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}
    min_precision : Mapping[Any, float] | None, default=None
        The minimum precision of a class on the training rows: {"sick": 0.8}
    selection : Literal["first", "largest"] | None, default=None
        Which qualifying subset of columns a node tests (rsh2) [default: largest]
    min_attributes : int | None, default=None
        The minimum number of columns that a node tests (rsh2) [default: 1]
    max_attributes : int | None, default=None
        The maximum number of columns that a node tests (rsh2) [default: no limit]
    purity : float | None, default=None
        The minimum fraction of one class at which a group of rows counts as pure (rsh2,
        ant-classic) [default: 1 and 0.9]
    min_support : int | None, default=None
        The minimum number of rows in a pure group (rsh2) [default: 1]
    max_subsets : int | None, default=None
        The maximum number of column subsets that one node tries (rsh2) [default: 100000]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "rsh2"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        positive: str | float | bool | None = None,
        cost: Mapping[Any, float] | None = None,
        balanced: bool = False,
        min_sensitivity: Mapping[Any, float] | None = None,
        min_precision: Mapping[Any, float] | None = None,
        selection: Literal["first", "largest"] | None = None,
        min_attributes: int | None = None,
        max_attributes: int | None = None,
        purity: float | None = None,
        min_support: int | None = None,
        max_subsets: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.positive = positive
        self.cost = cost
        self.balanced = balanced
        self.min_sensitivity = min_sensitivity
        self.min_precision = min_precision
        self.selection = selection
        self.min_attributes = min_attributes
        self.max_attributes = max_attributes
        self.purity = purity
        self.min_support = min_support
        self.max_subsets = max_subsets
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class HACRsClassifier(TreeClassifier):
    """A tree that splits on the column with the largest positive region.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    positive : str | float | bool | None, default=None
        The class, out of two, whose risk is printed [default: yes or true, and otherwise the
        rarer class]
    cost : Mapping[Any, float] | None, default=None
        Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost
        1
    balanced : bool, default=False
        Set the misclassification costs so that every class has the same total weight
    min_sensitivity : Mapping[Any, float] | None, default=None
        The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}
    min_precision : Mapping[Any, float] | None, default=None
        The minimum precision of a class on the training rows: {"sick": 0.8}
    max_depth : int | None, default=None
        The maximum depth, which is the number of conditions on one path [default: no limit]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "hacrs"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        positive: str | float | bool | None = None,
        cost: Mapping[Any, float] | None = None,
        balanced: bool = False,
        min_sensitivity: Mapping[Any, float] | None = None,
        min_precision: Mapping[Any, float] | None = None,
        max_depth: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.positive = positive
        self.cost = cost
        self.balanced = balanced
        self.min_sensitivity = min_sensitivity
        self.min_precision = min_precision
        self.max_depth = max_depth
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class ID3Classifier(TreeClassifier):
    """A tree that splits on the column with the highest information gain.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    positive : str | float | bool | None, default=None
        The class, out of two, whose risk is printed [default: yes or true, and otherwise the
        rarer class]
    cost : Mapping[Any, float] | None, default=None
        Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost
        1
    balanced : bool, default=False
        Set the misclassification costs so that every class has the same total weight
    min_sensitivity : Mapping[Any, float] | None, default=None
        The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}
    min_precision : Mapping[Any, float] | None, default=None
        The minimum precision of a class on the training rows: {"sick": 0.8}
    max_depth : int | None, default=None
        The maximum depth, which is the number of conditions on one path [default: no limit]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "id3"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        positive: str | float | bool | None = None,
        cost: Mapping[Any, float] | None = None,
        balanced: bool = False,
        min_sensitivity: Mapping[Any, float] | None = None,
        min_precision: Mapping[Any, float] | None = None,
        max_depth: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.positive = positive
        self.cost = cost
        self.balanced = balanced
        self.min_sensitivity = min_sensitivity
        self.min_precision = min_precision
        self.max_depth = max_depth
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class CartClassifier(TreeClassifier):
    """The greedy baseline, with exact thresholds.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    positive : str | float | bool | None, default=None
        The class, out of two, whose risk is printed [default: yes or true, and otherwise the
        rarer class]
    cost : Mapping[Any, float] | None, default=None
        Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost
        1
    balanced : bool, default=False
        Set the misclassification costs so that every class has the same total weight
    min_sensitivity : Mapping[Any, float] | None, default=None
        The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}
    min_precision : Mapping[Any, float] | None, default=None
        The minimum precision of a class on the training rows: {"sick": 0.8}
    max_conditions : int | None, default=None
        The maximum number of conditions in the model; ant may use fewer, and takes up to 100
        [default: 15]
    max_depth : int | None, default=None
        The maximum depth, which is the number of conditions on one path [default: no limit]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "cart"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        positive: str | float | bool | None = None,
        cost: Mapping[Any, float] | None = None,
        balanced: bool = False,
        min_sensitivity: Mapping[Any, float] | None = None,
        min_precision: Mapping[Any, float] | None = None,
        max_conditions: int | None = None,
        max_depth: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.positive = positive
        self.cost = cost
        self.balanced = balanced
        self.min_sensitivity = min_sensitivity
        self.min_precision = min_precision
        self.max_conditions = max_conditions
        self.max_depth = max_depth
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class CartRegressor(TreeRegressor):
    """The greedy baseline, with exact thresholds.

    Parameters
    ----------
    ignore : Sequence[str] | None, default=None
        A column that the model must not use; takes a list
    max_conditions : int | None, default=None
        The maximum number of conditions in the model; ant may use fewer, and takes up to 100
        [default: 15]
    max_depth : int | None, default=None
        The maximum depth, which is the number of conditions on one path [default: no limit]
    random_state : int | np.random.RandomState | None, default=None
        The random seed; it gives the same model on any number of threads [default: 0]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    time_limit : float | None, default=None
        Stop the search after this many seconds, and keep the best model so far [default: no
        limit]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    _learner = "cart"

    def __init__(
        self,
        *,
        ignore: Sequence[str] | None = None,
        max_conditions: int | None = None,
        max_depth: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.ignore = ignore
        self.max_conditions = max_conditions
        self.max_depth = max_depth
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


class ReductSelector(Selector):
    """Keeps a reduct: columns that tell the classes apart as well as all of them do.

    Parameters
    ----------
    method : Literal["cebarknc", "cebarkcc"] | None, default=None
        Which reduct to report: cebarknc drops redundant columns, cebarkcc adds to the core
        [default: cebarknc]
    as_categories : bool, default=False
        Read every column as categories, so that each number is a value and no column is
        discretized
    ignore : Sequence[str] | None, default=None
        A column to exclude; takes a list
    only : Sequence[str] | None, default=None
        A column to use, excluding all that are not named; takes a list
    max_reducts : int | None, default=None
        The maximum number of reducts to list, which also bounds the search for them; 0 skips it
        [default: 1000]
    n_jobs : int | None, default=None
        The number of threads, or -1 for one per core [default: 1]
    decimal : Literal["point", "comma"] | None, default=None
        The decimal mark of numbers written as text. Default: found from the numbers.
    date_order : Literal["dmy", "mdy", "ymd"] | None, default=None
        The order of day, month and year in dates such as 01/02/2024. Default: found from the
        dates.
    missing : Sequence[str] | None, default=None
        Another spelling of a missing value, such as -999. Takes a list.
    column_type : Sequence[str] | None, default=None
        Read a column as number, category, date or time, as in zip=category; * is every column.
        Takes a list.
    keep_case : bool, default=False
        Keep apart categories that differ only in letter case, and merge no other spellings
        either.
    use_column : Sequence[str] | None, default=None
        Use a column that would be left out as an id, as free text or for its many levels. Takes
        a list.
    schema : str | PathLike[str] | None, default=None
        A TOML file that declares column types, ordered categories and linguistic terms.
    """

    def __init__(
        self,
        *,
        method: Literal["cebarknc", "cebarkcc"] | None = None,
        as_categories: bool = False,
        ignore: Sequence[str] | None = None,
        only: Sequence[str] | None = None,
        max_reducts: int | None = None,
        n_jobs: int | None = None,
        decimal: Literal["point", "comma"] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        missing: Sequence[str] | None = None,
        column_type: Sequence[str] | None = None,
        keep_case: bool = False,
        use_column: Sequence[str] | None = None,
        schema: str | PathLike[str] | None = None,
    ) -> None:
        self.method = method
        self.as_categories = as_categories
        self.ignore = ignore
        self.only = only
        self.max_reducts = max_reducts
        self.n_jobs = n_jobs
        self.decimal = decimal
        self.date_order = date_order
        self.missing = missing
        self.column_type = column_type
        self.keep_case = keep_case
        self.use_column = use_column
        self.schema = schema


__all__ = [
    "ADTreeClassifier",
    "AntClassicClassifier",
    "AntClassicRegressor",
    "AntTreeClassifier",
    "AntTreeRegressor",
    "CartClassifier",
    "CartRegressor",
    "HACRsClassifier",
    "ID3Classifier",
    "LADTreeClassifier",
    "ReductSelector",
    "RoughSetTreeClassifier",
]
