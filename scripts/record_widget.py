"""Records the README's animation and the guide's screenshots from the widget in real JupyterLab."""

import io
from pathlib import Path

import pandas as pd
from PIL import Image
from playwright.sync_api import expect

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import Notebook, lab

IMAGES = Path(__file__).parents[1] / "docs" / "images"
CELL = "import vswidget as vs\nvs.label(vs.datasets.cars())"
ANSWERS = 18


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
        page = browser.new_page(viewport={"width": 1400, "height": 790})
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


if __name__ == "__main__":
    main()
