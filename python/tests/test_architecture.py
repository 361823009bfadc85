"""Checks the rules in ARCHITECTURE.md that the compiler cannot, by reading the Rust sources."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

CRATES = sorted((Path(__file__).resolve().parents[2] / "crates").iterdir())
LIBRARY_CRATES = [crate for crate in CRATES if crate.name != "antwood-cli"]
STRING_OR_COMMENT = re.compile(r"""r#".*?"#|'(?:\\.|[^\\'])'|"(?:\\.|[^"\\])*"|//[^\n]*""", re.DOTALL)
INLINE_TESTS = re.compile(r"^#\[cfg\(test\)\]\n(?:pub\S* )?mod \w+ \{.*", re.DOTALL | re.MULTILINE)
USE_DECLARATION = re.compile(r"(pub\S* )?\buse ([^;]+);")


def read_modules(crate):
    """Maps each module's path, as a tuple, to its source without unit tests."""
    modules = {}
    for path in (crate / "src").rglob("*.rs"):
        parts = path.relative_to(crate / "src").with_suffix("").parts
        if "tests" not in parts and parts != ("main",):
            module = parts[:-1] if parts[-1] in ("mod", "lib") else parts
            modules[module] = INLINE_TESTS.sub("", path.read_text(encoding="utf-8"))
    return modules


def expand_use_tree(tree):
    """Expands `a::{b, c::{d as e}}` to `(path, bound name)` pairs."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        items = [group[1] + item.strip() for item in group[2].split(",") if item.strip()]
        tree = tree[: group.start()] + ",".join(items) + tree[group.end() :]
    for item in tree.split(","):
        path, _, alias = item.strip().removesuffix("::self").partition(" as ")
        yield path.split("::"), alias or path.split("::")[-1]


def find_imports(modules):
    """Yields `(importer, defining module)`. A re-export is followed to its definition, and is no import."""
    code = {module: STRING_OR_COMMENT.sub("", source) for module, source in modules.items()}
    bindings, references = defaultdict(dict), []
    for module, source in code.items():
        for visibility, tree in USE_DECLARATION.findall(source):
            for path, name in expand_use_tree(tree):
                bindings[module][name] = path
                references += [] if visibility else [(module, path)]
        inline_paths = re.findall(r"\b\w+(?:::\w+)+", USE_DECLARATION.sub("", source))
        references += [(module, path.split("::")) for path in inline_paths]

    def resolve_path(module, path, followed=()):
        match path:
            case []:
                return module
            case ["crate", *rest]:
                return resolve_path((), rest, followed)
            case ["super", *rest]:
                return resolve_path(module[:-1], rest, followed)
            case ["self", *rest]:
                return resolve_path(module, rest, followed)
        name, *rest = path
        if (*module, name) in modules:
            return resolve_path((*module, name), rest, followed)
        if name not in bindings[module] or (module, name) in followed:
            return module
        return resolve_path(module, bindings[module][name] + rest, (*followed, (module, name)))

    return {(module, resolve_path(module, path)) for module, path in references}


def find_directory_cycles(modules):
    """Returns one import cycle for each directory in which a subdirectory is part of one."""
    directories = {module[:-1] for module in modules if module}
    graphs = defaultdict(lambda: defaultdict(set))
    for importer, imported in find_imports(modules):
        for directory in directories:
            depth = len(directory)
            source, target = importer[: depth + 1], imported[: depth + 1]
            if importer[:depth] == imported[:depth] == directory and source != target:
                graphs[directory][source].add(target)
    cycles = []
    for directory, graph in graphs.items():
        for start in sorted(directories & set(graph) - {directory}):
            routes, visited = [[start]], set()
            for route in routes:
                if start in graph.get(route[-1], ()):
                    cycles.append(" -> ".join("::".join(("crate", *node)) for node in [*route, start]))
                    break
                routes += [[*route, node] for node in graph.get(route[-1], set()) - visited]
                visited |= graph.get(route[-1], set())
    return cycles


def test_cycle_through_a_reexport_is_detected():
    modules = {
        (): "pub use first::Item;",
        ("first",): "pub use inner::Item;",
        ("first", "inner"): "use crate::second::{run, Other as Alias};",
        ("second",): "fn run() { crate::Item::new(); }",
    }
    assert find_directory_cycles(modules) == ["crate::first -> crate::second -> crate::first"]
    assert find_directory_cycles({**modules, ("second",): "fn run() {}"}) == []


@pytest.mark.parametrize("crate", CRATES, ids=lambda crate: crate.name)
def test_no_import_cycle_crosses_directories(crate):
    assert find_directory_cycles(read_modules(crate)) == []


@pytest.mark.parametrize("crate", LIBRARY_CRATES, ids=lambda crate: crate.name)
def test_library_crates_spell_no_flags(crate):
    # CSS custom properties also start with two dashes.
    flag = re.compile(r"(?<![\w!-])(?<!var\()--[a-z{].*")
    assert [found for source in read_modules(crate).values() for found in flag.findall(source)] == []


def test_messages_name_only_declared_options():
    source = "".join(source for crate in CRATES for source in read_modules(crate).values())
    declarations = "".join(re.findall(r"^declare_options! \{.*?^\}", source, re.DOTALL | re.MULTILINE))
    # `target` is an argument of every job, and not a field of its options.
    declared = {"target", *re.findall(r"^ {8}(\w+):", declarations, re.MULTILINE)}
    named = set(re.findall(r'\boption\("(\w+)"\)', source))
    assert named and named <= declared, named - declared


def test_only_the_registry_names_a_learner():
    variant = re.compile(r"\b(?:Learner|Objective)::[A-Z][a-z]\w*")
    modules = {
        (crate.name, *name): source for crate in CRATES for name, source in read_modules(crate).items()
    }
    naming = {name for name, source in modules.items() if variant.search(STRING_OR_COMMENT.sub("", source))}
    assert naming == {("antwood-learn", "registry")}
