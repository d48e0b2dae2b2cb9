"""Records the README's animation and the manual's pictures, from the built-in data.

Name some pictures to make only those, as in `python -m scripts.record_widget tags widget`.
"""

import io
import sys
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import Browser, expect

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import Notebook, lab

IMAGES = Path(__file__).parents[1] / "docs" / "images"
CELL = "import vswidget as vs\nvs.label(vs.datasets.cars())"
ANSWERS = 18
GUIDELINES = "A match is a car that you would take on a long trip with two children."
CARS = vs.datasets.cars()


class Scene(NamedTuple):
    """A page of the server, as wide as the widget is in JupyterLab on a laptop."""

    session: vs.Session
    prepare: Callable[[Widget], object] = Widget.wait_for_plots
    height: int = 552


def taught(session: vs.Session, truth: object, answers: int) -> vs.Session:
    """It stops at a row that shows the model's guess."""
    vs.simulate(session, truth, answers, marks=[])
    while (query := session.ask()) and query.reason not in ("informative", "likely"):
        vs.simulate(session, truth, 1, marks=[])
    return session


def classes() -> Scene:
    session = vs.Session(CARS, ["city_mpg", "engine_litres", "drive"], classes=["thrifty", "everyday", "thirsty"])
    return Scene(taught(session, pd.cut(CARS.city_mpg, [0, 17, 27, 99], labels=session.classes[::-1]), 20), height=480)


def colleagues() -> Scene:
    def prepare(widget: Widget) -> None:
        widget.tab("History")
        widget.field("Which rows").select_option("Disagreements")

    session = vs.Session(CARS, {"Thrifty?": ["city_mpg"]}, who="first", show=["make", "model"])
    for who, limit in (("first", 25), ("second", 28)):
        session.import_labels(CARS.city_mpg.sample(40, random_state=0) >= limit, who=who)
    return Scene(session, prepare, 400)


def guest() -> Scene:
    return Scene(
        vs.Session(CARS, ["hwy_mpg", "cylinders", "class"], show=["make", "model"], guidelines=GUIDELINES), id, 480
    )


def hints() -> Scene:
    truth = (CARS.hwy_mpg >= 30) & (CARS.cylinders <= 4)
    old = truth ^ (np.random.default_rng(0).random(len(CARS)) < 0.1)
    session = vs.Session(CARS, hints={"last year": old, "my guess": "hwy_mpg >= 27 and cylinders <= 4"})
    return Scene(taught(session, truth, 20), lambda widget: widget.tab("Hints"))


def pairs() -> Scene:
    members, donors = vs.datasets.people(300)
    same = members.reset_index(names="left").merge(donors.reset_index(names="right"), on="person")
    session = vs.Session(vs.pairs(members.drop(columns="person"), donors.drop(columns="person")))
    return Scene(taught(session, same[["left", "right"]], 10))


def results() -> Scene:
    questions = {"Thrifty?": ["hwy_mpg"], "A body I like?": ["class"]}
    truth = {"Thrifty?": "hwy_mpg >= 28", "A body I like?": "`class`.str.contains('Cars')"}
    return Scene(taught(vs.Session(CARS, questions, show="model"), truth, 20), lambda widget: widget.tab("Results"))


def review() -> Scene:
    functions = vs.datasets.functions()
    session = vs.Session(functions, ["text"], goal="find", about="spline interpolation", show="name")
    return Scene(taught(session, functions.module == "interpolate", 50))


def sources() -> Scene:
    def prepare(widget: Widget) -> None:
        widget.tab("Results")
        widget.tab("Files")
        widget.field("File name of the table").fill("labeled.xlsx")
        widget.button("Save the table").click()
        expect(widget.root).to_contain_text("Wrote labeled.xlsx")

    CARS.to_csv("cars.csv", sep=";", decimal=",", index=False)
    return Scene(taught(vs.Session("cars.csv", ["city_mpg", "hwy_mpg"]), "hwy_mpg >= 30", 10), prepare, 370)


def tags() -> Scene:
    truth = pd.DataFrame(
        {"thrifty": CARS.city_mpg >= 25, "powerful": CARS.cylinders >= 6, "many gears": CARS.gears >= 8}
    )
    return Scene(taught(vs.Session(CARS, tags=list(truth)), truth, 20))


def text() -> Scene:
    functions = vs.datasets.functions()
    session = vs.Session(functions, ["text"], about="a matrix decomposition", show="name")
    return Scene(taught(session, functions.module == "linalg", 12))


SCENES = {it.__name__: it for it in (classes, colleagues, guest, hints, pairs, results, review, sources, tags, text)}


def picture(widget: Widget) -> Image.Image:
    widget.page.wait_for_timeout(400)
    expect(widget.root.locator("[aria-busy=true]:visible")).to_have_count(0)
    widget.page.wait_for_timeout(1_000)
    return Image.open(io.BytesIO(widget.root.screenshot())).convert("RGB")


def save(image: Image.Image, name: str) -> None:
    """With a palette, at a third of the size."""
    small = image.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE)
    small.save(IMAGES / f"{name}.png", optimize=True)


def record_scene(browser: Browser, name: str) -> None:
    (session, prepare, height), is_phone = SCENES[name](), name == "guest"
    session.save_as(f"{name}.jsonl")
    with (
        vs.serve(session, ["guest"] if is_phone else []) as server,
        browser.new_page(viewport={"width": 390 if is_phone else 940, "height": height}, has_touch=is_phone) as page,
    ):
        page.goto(server.links["guest"] if is_phone else server.url)
        while (widget := Widget(page)).button("Dismiss").count():
            widget.click("Dismiss")
        prepare(widget)
        save(picture(widget), name)


def record_notebook(browser: Browser, address: str, folder: Path) -> None:
    """The animation, and one of its frames as a still."""
    passes = pd.DataFrame(
        {"city_mpg": CARS.city_mpg >= 24, "class": CARS["class"].isin(["Compact Cars", "Midsize Cars"])}
    )
    page = browser.new_page(viewport={"width": 1366, "height": 680})
    Notebook(page, address, folder, "cars.ipynb", [CELL]).run()
    widget, frames = Widget(page), []
    widget.wait_for_plots()
    for _ in range(ANSWERS):
        if not (row := passes.iloc[widget.position]).all():
            widget.cell(str(row.idxmin())).click()
        frames.append(picture(widget))
        if not row.all() and "teach the most" in widget.part("why").inner_text():
            still = frames[-1]
        widget.press("y" if row.all() else "n")
    save(still, "widget")
    palette = still.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "widget.gif", save_all=True, append_images=rest, duration=[900] * len(rest) + [3000], loop=0)


def main(names: list[str]) -> None:
    with lab() as (browser, address, folder), chdir(folder):
        for name in names or [*SCENES, "widget"]:
            if name == "widget":
                record_notebook(browser, address, folder)
            else:
                record_scene(browser, name)


if __name__ == "__main__":
    main(sys.argv[1:])
