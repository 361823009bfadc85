"""Seeded random models, written as model files, and rows that test their boundaries."""

import datetime as dt
import json
import math
import random
import unicodedata

import pandas as pd

import antwood

EPOCH = dt.datetime(1970, 1, 1)
COLUMN_NAMES = [
    *["age", "Annual income", 'say "hi"', "it's", "back`tick", "a\\", "x); DROP TABLE rows; --", "select"],
    *["</script><!--", "收入", "größe", "100%s", "{x}", "__proto__", "constructor", "score", "total", "t"],
    *["prediction", "text", "step", "folded_1", "cleaned", "/* a", "a.b", "=1+1", "?", ":name", "$1"],
]
LEVEL_SETS = [
    ["north", "South", "EAST.", "far west", "NA"],
    [
        "it's",
        'a "b"',
        "c\\",
        "'); --",
        "</script>",
        "${x}",
        "%_",
        "two\nlines",
        "\x1b[31m",
        "a\u2028b",
        "\\N",
    ],
    ["Édith", "Straße", "ΟΔΟΣ", "İzmir", "Москва", "Việt", "한국", "Ångström", "😀", "ＷＩＤＥ", "izmir"],
    ["01234", "7", "0", "-3", "2.5", "12345678901234567890", "10"],
    ["yes", "no"],
    ["true", "false", "maybe"],
    ["AA", "Aa", "aa", "aa.", "1", "01"],
    ["__proto__", "constructor", "null", "None", "toString"],
]
CLASS_NAMES = ["bad", "good", "it's", '"q"', "</script>", "a\\", "是", "${x}", "a b"]
UNSEEN_TOKENS = [
    "unheard of",
    "",
    " ",
    "?",
    "NA",
    "N/A",
    "null",
    "NaN",
    "none",
    "Unknown",
    "N.A.",
    "Y",
    "1",
    "f",
    "0.0",
    "-0",
    "-",
    "1-",
    "1.01",
    "İ",
]


class RandomModel:
    """`shape` is "crisp" or "fuzzy" for an ordinary tree, or "alternating"."""

    def __init__(self, seed, shape=None):
        self.rng = random.Random(seed)
        choice = self.rng.choice
        self.shape = shape or ["crisp", "fuzzy", "alternating"][seed % 3]
        self.link = choice(["identity", "logistic", "softmax", "shares"])
        class_count = {"identity": 0, "logistic": 2}.get(self.link, choice([1, 2, 3, 3, 5]))
        self.classes = sorted(self.rng.sample(CLASS_NAMES, class_count))
        column_names = self.rng.sample(COLUMN_NAMES, self.rng.randint(1, 5))
        self.columns = [self.generate_column(name) for name in column_names]
        self.thresholds = {
            column["name"]: [self.generate_threshold(column) for _ in range(6)] for column in self.columns
        }
        self.nodes = []
        self.add_subtree(self.rng.randint(0, 4) if seed % 10 == 9 else 4)
        target = {"name": "y", "classes": self.classes}
        if self.rng.random() < 0.3:
            target["costs"] = [
                [0 if actual == predicted else choice([1, 1, 5, 0.3]) for predicted in self.classes]
                for actual in self.classes
            ]
        if self.link == "identity" and seed % 2:
            target["range"] = [-0.05, 0.35]
        self.model_file = build_model_file(target, self.link, self.columns, self.nodes)

    def generate_column(self, name):
        kind = self.rng.choice(["number"] * 3 + ["category"] * 3 + ["date", "time"])
        missing_tokens = {"number": ["-999", "not taken"], "category": ["no answer", "Dünno"]}.get(kind, [])
        if kind == "category":
            matching = self.rng.choice(["exact", "ignore_case", "ignore_case"])
            kind = {"category": {"levels": self.rng.choice(LEVEL_SETS), "matching": matching}}
        declared_tokens = self.rng.choice([[], missing_tokens])
        return {"name": name, "kind": kind, "had_gaps": True, "gap_spellings": declared_tokens}

    def generate_threshold(self, column):
        choice, uniform = self.rng.choice, self.rng.uniform
        if column["kind"] == "date":
            return self.rng.randint(-9000, 20000) * 86400 + choice([0, 0, 43200, 3601, 0.25])
        if column["kind"] == "time":
            return self.rng.randint(1, 1438) * 60 + choice([0, 0, 30, 0.5])
        extreme = uniform(-1, 1) * 10.0 ** self.rng.randint(-310, 300)
        return choice([0.0, 0.1, round(uniform(-50, 50)), round(uniform(0, 9), 3), uniform(-1, 1), extreme])

    def generate_partition(self, column):
        """Return crisp predicates such that every non-missing value satisfies exactly one."""
        if levels := get_levels(column):
            subset = self.rng.sample(levels, self.rng.randint(1, len(levels) - 1))
            groups = self.rng.choice([[subset], [[level] for level in subset]])
            return [{"in": group} for group in groups] + [{"not_in": subset}]
        low, high = sorted(self.rng.sample(self.thresholds[column["name"]], 2))
        partitions = [[{"at_most": low}, {"above": low}]]
        if low < high:
            between = {"between": [low, high]}
            partitions += [[between, {"outside": [low, high]}], [{"at_most": low}, between, {"above": high}]]
        return self.rng.choice(partitions)

    def generate_fuzzy_predicates(self, column):
        thresholds = self.thresholds[column["name"]]
        endpoints = sorted({value for value in thresholds if value == 0 or 1e-9 < abs(value) < 1e12})
        if len(endpoints) < 4:
            return self.generate_partition(column)
        a, b, c, d = sorted(self.rng.sample(endpoints, 4))
        lower_ramp, upper_ramp = {"from": a, "to": b}, {"from": c, "to": d}
        low, high = {"word": "low", "falls": lower_ramp}, {"word": "*/ high\n", "rises": lower_ramp}
        middle = {"word": "middling", "rises": lower_ramp, "falls": upper_ramp}
        return self.rng.choice(
            [
                [{"is": low}, {"is": high}],
                [{"is_not": middle}, {"is": middle}],
                [{"is": low}, {"is": middle}, {"is": {"word": "high", "rises": upper_ramp}}],
                [{"is_not": low}, {"is_not": high}],
            ]
        )

    def generate_multi_column_gates(self):
        columns = self.rng.sample(self.columns, min(2, len(self.columns)))
        partitions = [[*self.generate_partition(column), "missing"] for column in columns]
        serialized = {json.dumps([self.rng.choice(partition) for partition in partitions]) for _ in range(5)}
        conjunctions = [json.loads(conjunction) for conjunction in sorted(serialized)]
        names = [column["name"] for column in columns]
        groups = [group for group in (conjunctions[:2], conjunctions[2:]) if group]
        return [*({"columns": names, "any_of": group} for group in groups), "otherwise"]

    def generate_gates(self):
        column, variate = self.rng.choice(self.columns), self.rng.random()
        if variate < 0.2:
            return self.generate_multi_column_gates()
        if variate < 0.3:
            return [build_gate(column["name"], "missing", True), build_gate(column["name"], "present")]
        is_fuzzy = self.shape != "crisp" and not get_levels(column) and variate < 0.8
        predicates = self.generate_fuzzy_predicates(column) if is_fuzzy else self.generate_partition(column)
        if len(predicates) > 2 and self.rng.random() < 0.2:
            predicates.pop()
        # The index can be past the end, and then no branch takes missing values.
        missing_branch_index = self.rng.randint(0, len(predicates))
        return [
            build_gate(column["name"], predicate, index == missing_branch_index)
            for index, predicate in enumerate(predicates)
        ]

    def add_subtree(self, max_depth):
        """Append a random subtree to `nodes`, and return the index of its root."""
        index, node = len(self.nodes), build_leaf([], self.classes)
        node["training"]["rows"] = self.rng.randint(0, 50)
        self.nodes.append(node)
        split_count = self.rng.choice([1, 1, 2] if self.shape == "alternating" else [1])
        if max_depth == 0 or index > 0 and self.rng.random() < 0.4 or index > 30:
            split_count = 0
        if split_count == 0 or self.shape == "alternating":
            # Sums of these values tie, but only in some orders of summation.
            values = (
                [0.1, 0.2, 0.3, 0.5] if self.link == "shares" else [-0.3, -0.1, 0.0, 0.1, 0.2, 0.3, 800.0]
            )
            score_count = 1 if self.link in ("identity", "logistic") else len(self.classes)
            node["contribution"] = [self.rng.choice([*values, self.rng.random()]) for _ in range(score_count)]
        node["splits"] = [
            {
                "branches": [
                    {"gate": gate, "child": self.add_subtree(max_depth - 1)} for gate in self.generate_gates()
                ]
            }
            for _ in range(split_count)
        ]
        return index

    def generate_category_value(self, column):
        """Return a level of `column`, a variant spelling of one, or an unseen or missing token."""
        choice = self.rng.choice
        level = choice(get_levels(column))
        full_width = "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in level)
        variants = [level.upper(), level.lower(), f" {level}\t", f"\u00a0{level}\ufeff", f"{level}."]
        variants += [full_width, *(unicodedata.normalize("NFD", text) for text in (level, level.upper()))]
        variants += [level.rstrip("."), level.replace(" ", "\u00a0"), f"00{level}", f"{level}.00", level[1:]]
        tokens = UNSEEN_TOKENS + column["gap_spellings"]
        return choice([level, choice(variants), choice(variants), choice(tokens)])

    def generate_value(self, column):
        choice, kind = self.rng.choice, column["kind"]
        if self.rng.random() < 0.12:
            return None
        if get_levels(column):
            return self.generate_category_value(column)
        threshold, other_threshold = self.rng.sample(self.thresholds[column["name"]], 2)
        between = threshold + (other_threshold - threshold) * self.rng.random()
        if kind == "number":
            special_value = choice([math.inf, -math.inf, math.nan, 1e308, -999.0, -0.0])
            above, below = math.nextafter(threshold, math.inf), math.nextafter(threshold, -math.inf)
            return choice([threshold, above, below, between, between, special_value])
        seconds = choice([threshold, threshold + 1e-6, threshold - 1e-6, threshold + 1, round(between)])
        timestamp = EPOCH + dt.timedelta(seconds=seconds)
        return timestamp if kind == "date" else timestamp.time()

    def generate_rows(self, row_count):
        return [
            {column["name"]: self.generate_value(column) for column in self.columns} for _ in range(row_count)
        ]


def get_levels(column):
    return None if isinstance(column["kind"], str) else column["kind"]["category"]["levels"]


def build_gate(column_name, predicate, takes_missing=False):
    return {"column": column_name, "test": predicate, "takes_missing": takes_missing}


def build_leaf(contribution, classes=()):
    statistics = {"shares": [1 / len(classes) for _ in classes]} if classes else {"mean": 0}
    return {"contribution": contribution, "training": {"rows": 1, **statistics}}


def build_model_file(target, link, columns, nodes):
    provenance = {"learner": "ant", "seed": 0, "size_validated": False, "cut_short": None}
    fields = {"provenance": provenance, "target": target, "link": link, "columns": columns, "nodes": nodes}
    return {"format": "antwood-model", "version": 2, **fields}


def load_model(model_file, directory):
    """Write the dict `model_file` to `directory` as JSON, and load it as an estimator."""
    path = directory / "model.json"
    path.write_text(json.dumps(model_file))
    return antwood.load(path)


def to_frame(columns, rows):
    dtypes = {"number": float, "date": "datetime64[us]"}
    return pd.DataFrame(
        {
            column["name"]: pd.Series(
                [row[column["name"]] for row in rows], dtype=dtypes.get(str(column["kind"]), object)
            )
            for column in columns
        }
    )
