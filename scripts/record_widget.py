"""Records the README's animation and the guide's screenshots from the widget in real JupyterLab."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import ViewportSize, expect, sync_playwright

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import CHROMIUM_FLAGS, Notebook, find_chromium, lab

IMAGES = Path(__file__).parents[1] / "docs" / "images"
CELL = "import vswidget as vs\nvs.label(vs.datasets.cars())"
ANSWERS = 18
GUIDELINES = "A match is a car that you would take on a long trip with two children."


def picture(notebook: Notebook, widget: Widget) -> Image.Image:
    notebook.wait_until_idle()
    expect(widget.root.locator("[aria-busy=true]:visible")).to_have_count(0)
    widget.page.wait_for_timeout(400)
    return Image.open(io.BytesIO(widget.root.screenshot())).convert("RGB")


def main() -> None:
    cars = vs.datasets.cars()
    passes = pd.DataFrame(
        {"city_mpg": cars.city_mpg >= 24, "class": cars["class"].isin(["Compact Cars", "Midsize Cars"])}
    )
    with lab() as (browser, address, folder):
        page = browser.new_page(viewport={"width": 1366, "height": 680})
        notebook = Notebook(page, address, folder, "cars.ipynb", [CELL])
        notebook.run()
        widget, frames = Widget(page), []
        widget.wait_for_plots()
        for _ in range(ANSWERS):
            if not (row := passes.iloc[widget.position]).all():
                widget.cell(str(row.idxmin())).click()
            frames.append(picture(notebook, widget))
            if not row.all() and "teach the most" in widget.part("why").inner_text():
                still = frames[-1]
            widget.press("y" if row.all() else "n")
        still.save(IMAGES / "widget.png")
        widget.tab("Results")
        notebook.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(widget.panel).to_contain_text("Predicted matches")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        picture(notebook, widget).save(IMAGES / "results.png")
    palette = still.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "widget.gif", save_all=True, append_images=rest, duration=[900] * len(rest) + [3000], loop=0)


def others() -> None:
    """The guide's other pictures, from the server, at the size that the page has in JupyterLab."""
    cars = vs.datasets.cars()
    truth = (cars.hwy_mpg >= 30) & (cars.cylinders <= 4)
    old = truth ^ (np.random.default_rng(0).random(len(cars)) < 0.1)
    hinted = vs.Session(cars, hints={"last year": old, "my guess": "hwy_mpg >= 27 and cylinders <= 4"})
    vs.simulate(hinted, truth, 20, marks=[])
    sorting = vs.Session(cars, ["city_mpg", "engine_litres", "drive"], classes=["thrifty", "everyday", "thirsty"])
    vs.simulate(sorting, pd.cut(cars.city_mpg, [0, 17, 27, 99], labels=sorting.classes[::-1]), 30, marks=[])
    team = vs.Session(cars, ["hwy_mpg", "cylinders", "class"], show=["make", "model"], guidelines=GUIDELINES)
    with sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        for name, session, tab in (("hints", hinted, "Hints"), ("classes", sorting, "Label"), ("guest", team, "Label")):
            with vs.serve(session, ["first"]) as server:
                is_guest = name == "guest"
                size: ViewportSize = {"width": 390, "height": 480} if is_guest else {"width": 980, "height": 552}
                page = browser.new_page(viewport=size, has_touch=is_guest, is_mobile=is_guest)
                page.goto(server.links["first"] if is_guest else server.url)
                (widget := Widget(page)).tab(tab)
                page.wait_for_timeout(4_000)
                widget.root.screenshot(path=IMAGES / f"{name}.png")
                page.close()


if __name__ == "__main__":
    main()
    others()
