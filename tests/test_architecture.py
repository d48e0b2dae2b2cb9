import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import vswidget as vs

PACKAGE = Path(vs.__file__).parent
LAYERS = ["engine", "table", "journal", "plots", "handover", "core", "tasks", "session", "app", "hosts"]


def imports(layer):
    for path in [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]:
        depth = len(path.relative_to(PACKAGE).parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level in (0, depth):
                yield node.module.split(".")[0]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    assert [name for name in imports(layer) if name in LAYERS[LAYERS.index(layer) + 1 :]] == []


def test_a_task_is_one_folder():
    """Finding is a way of learning matches, so it alone builds on another."""
    names = [path.parent.name for path in PACKAGE.glob("tasks/*/task.py")]
    for path in PACKAGE.rglob("*.py"):
        layer, *place = path.relative_to(PACKAGE).parts
        used = set(re.findall(rf"(?m)^from \.+(?:tasks\.)?({'|'.join(names)})\.", path.read_text(encoding="utf-8")))
        if layer == "tasks" and len(place) > 1:
            assert used <= ({"match"} if place[0] == "find" else set()), path
        elif place and layer != "tasks":
            assert not used, path


def test_the_engine_knows_only_arrays():
    assert set(imports("engine")) - sys.stdlib_module_names <= {"numpy", "scipy", "sklearn"}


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
