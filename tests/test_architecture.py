import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import vswidget as vs

PACKAGE = Path(vs.__file__).parent
RATING = Path(__file__).parent / "tasks" / "rating.py"
LAYERS = ["engine", "table", "journal", "plots", "handover", "core", "tasks", "session", "app", "hosts"]


def imported(path):
    """The full name of all that a file imports, in whichever form."""
    package = ["vswidget", *path.relative_to(PACKAGE).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else []
            yield from (".".join(filter(None, [*start, node.module, alias.name])) for alias in node.names)


def imports(layer):
    """The layers and the other packages that it imports."""
    paths = [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]
    assert paths
    return {name.removeprefix("vswidget.").split(".")[0] for path in paths for name in imported(path)} - {layer}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    assert [name for name in imports(layer) if name in LAYERS[LAYERS.index(layer) + 1 :]] == []


def test_a_task_is_one_folder():
    """Finding is a way of learning matches, so it alone builds on another."""
    names = {path.parent.name for path in PACKAGE.glob("tasks/*/task.py")}
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        used = names & {name.split(".")[2] for name in imported(path) if name.startswith("vswidget.tasks.")}
        if parts not in [("__init__",), ("tasks", "__init__"), ("cli",)]:
            own = {"find": {"find", "match"}}.get(parts[1], {parts[1]}) if parts[0] == "tasks" else set()
            assert used <= own, path


def test_the_map_of_the_code_names_only_what_is_there():
    page = (PACKAGE.parent / "docs" / "architecture.md").read_text(encoding="utf-8").partition("## Traps")[0]
    paths = re.findall(r"`([\w/]+(?:/|\.py))`", page)
    assert [path for path in paths if not any((root / path).exists() for root in (PACKAGE, PACKAGE.parent))] == []
    source = "".join(path.read_text(encoding="utf-8") for path in [*PACKAGE.rglob("*.py"), RATING])
    assert [name for name in re.findall(r"`([A-Z][a-z]\w+)`", page) if name not in source] == []


def test_the_engine_knows_only_arrays():
    assert imports("engine") - sys.stdlib_module_names <= {"numpy", "scipy", "sklearn"}


def test_the_page_changes_a_session_only_as_a_program_does():
    for path in (PACKAGE / "app").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        private = [
            ast.unparse(n)
            for n in attributes
            if re.match("_(?!replace)[a-z]", n.attr) and ast.unparse(n.value) != "self"
        ]
        assert path.name == "page.py" or private == [], path
        calls = {node.func.attr for node in nodes if isinstance(node, ast.Call) and node.func in attributes}
        assert calls.isdisjoint({"writing", "record", "take_up"}), path
    assert {"anywidget", "ipywidgets", "traitlets", "IPython"}.isdisjoint(imports("app"))


def test_a_session_loads_no_optional_package():
    script = (
        "import sys, vswidget as vs; vs.Session(vs.datasets.cars()).ask();"
        "print([name for name in ('sklearn', 'dask', 'polars', 'torch', 'starlette') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_encoders_are_asked_and_never_inspected():
    """Or a new kind of column would mean a change at every such test."""
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            tests_class = isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass")
            if tests_class or isinstance(node, ast.Compare | ast.MatchClass):
                assert not re.search(r"\wEncoder\b", ast.unparse(node)), f"{path}:{node.lineno}"


def test_the_reader_of_old_pickles_waits_until_one_is_opened():
    importers = [
        path.name
        for path in PACKAGE.rglob("*.py")
        if re.search(r"\breleased import|^from \.+results\b", path.read_text(encoding="utf-8"), re.M)
    ]
    assert importers == ["results.py"]
