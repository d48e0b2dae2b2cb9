import inspect
import re
from collections.abc import Mapping
from pathlib import Path

import pytest

import vswidget as vs
from scripts import api_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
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


def test_the_api_page_is_that_of_the_docstrings_and_has_every_public_name():
    page = api_page.page()
    assert read(api_page.TARGET) == page, "Run: python -m scripts.api_page"
    sections = dict(section.split("\n", 1) for section in page.split("\n## ")[1:])
    for name in set(vs.__all__) - {"datasets"}:
        thing, section = getattr(vs, name), sections[f"vs.{name}"]
        is_ours = inspect.isclass(thing) and not issubclass(thing, Exception) and thing is not vs.Labeler
        for member in set(dir(thing)) - set(dir(Mapping)) if is_ours else ():
            assert member.startswith("_") or f"`{member}`" in section or f"{name}.{member}\n" in section, (name, member)
    for option in inspect.signature(vs.Session).parameters:
        assert f"| `{option}` | " in sections["vs.Session"]
