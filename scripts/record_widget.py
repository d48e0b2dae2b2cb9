"""Records the README's animation and the guide's screenshots from the widget in real JupyterLab."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import CARS, CHROMIUM_FLAGS, Notebook, find_chromium, serve

IMAGES = Path(__file__).parents[1] / "docs" / "images"
TRUTH = ("city_mpg >= 24 and hwy_mpg >= 32", "`class` in ['Compact Cars', 'Midsize Cars', 'Small SUV 4WD']")


def picture(widget: Widget, wait: int = 900) -> Image.Image:
    widget.page.wait_for_timeout(wait)
    return Image.open(io.BytesIO(widget.root.screenshot())).convert("RGB")


def main() -> None:
    answers = [np.asarray(vs.datasets.cars().eval(expression)) for expression in TRUTH]
    with tempfile.TemporaryDirectory() as folder, serve("lab", Path(folder)) as address, sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1400, "height": 1200})
        notebook = Notebook(page, address, Path(folder), "cars.ipynb", [CARS])
        notebook.run()
        widget = Widget(page)
        widget.wait_for_plots()
        frames = []
        for _ in range(22):
            widget.answer(*(column[widget.position] for column in answers))
            frames.append(picture(widget))
        frames[13].save(IMAGES / "widget.png")
        widget.tab("Results")
        notebook.command("apputils:change-theme", theme="JupyterLab Dark")
        picture(widget, 4000).save(IMAGES / "results.png")
    palette = frames[13].quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "widget.gif", save_all=True, append_images=rest, duration=[800] * len(rest) + [3000], loop=0)


if __name__ == "__main__":
    main()
