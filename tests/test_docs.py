import inspect
import re
from pathlib import Path

import pytest

import vswidget as vs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
GUIDE = [page for page in PAGES if page.parent.name == "guide" or page.name == "README.md"]


def read(page):
    return page.read_text(encoding="utf-8")


def runs(page):
    name = page.stem
    yield pytest.param(page, False, id=name)
    if "<!-- slow -->" in read(page):
        yield pytest.param(page, True, id=f"{name}-whole", marks=pytest.mark.slow)


@pytest.mark.parametrize(("page", "whole"), [run for page in GUIDE for run in runs(page)])
def test_the_code_runs(page, whole):
    blocks, names = re.findall(r"(<!-- slow -->\s+)?```python\n(.*?)```", read(page), re.DOTALL), {}
    assert blocks
    for slow, code in blocks:
        if whole or not slow:
            exec(compile(code, str(page), "exec"), names)


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", read(page))
    }


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            assert not anchor or anchor in anchors(target), (page, anchor)


def test_every_public_name_is_documented():
    classes = [item for name in vs.__all__ if inspect.isclass(item := getattr(vs, name)) and item is not vs.Labeler]
    classes = [item for item in classes if not issubclass(item, Exception)]
    classes.append(type(vs.Session(vs.datasets.cars(), ["city_mpg"]).plot))
    names = {name for item in classes for name in (*vars(item), *vars(item).get("__annotations__", ()))}
    names |= {*vs.__all__, *dir(vs.Session), *inspect.signature(vs.Session).parameters}
    manual = set(re.findall(r"\w+", read(ROOT / "docs" / "api.md")))
    assert sorted(name for name in names - manual if name[0] != "_") == []
