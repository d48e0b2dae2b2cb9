import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import vswidget as vs

PACKAGE = Path(vs.__file__).parent
LAYERS = ["engine", "table", "journal", "methods", "stored", "rules", "results", "plots", "session", "ui", "hosts"]


def imports(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        depth = len(path.relative_to(PACKAGE).parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level in (0, depth):
                yield node.module.split(".")[0]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    assert [name for name in imports(layer) if name in LAYERS[LAYERS.index(layer) + 1 :]] == []


def test_the_engine_needs_only_numpy_and_scipy():
    assert set(imports("engine")) - sys.stdlib_module_names == {"numpy", "scipy"}


def test_every_public_name_is_documented(trained):
    manual = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
    objects = [trained, trained.ask(), trained.plot, trained.progress(), trained.audit(), trained.rule()]
    names = {name for item in [*objects, trained.classifier(), vs.Options()] for name in dir(item) if name[0] != "_"}
    names |= {*vs.__all__, *inspect.signature(vs.Session).parameters}
    assert [name for name in names if name not in manual] == []


def test_a_session_loads_no_optional_package():
    script = (
        "import sys, vswidget as vs; vs.Session(vs.datasets.cars(), ['city_mpg']).ask();"
        "print([name for name in ('sklearn', 'dask', 'polars') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
