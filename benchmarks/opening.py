"""In real JupyterLab: the time to the first row, and the memory that running a cell again holds."""

import time

import numpy as np
from playwright.sync_api import expect

from scripts.driver import Widget
from scripts.hosts import Notebook, lab

from .page import table
from .plan import Plan

RUNS = 20
EMPTY = """import pandas, anywidget
class Empty(anywidget.AnyWidget):
    _esm = "export default { render({ el }) { el.textContent = 'Shown.'; } }"
Empty()"""
FIRST = "import vswidget as vs\nvs.label(vs.datasets.cars())"
LARGE = """import numpy as np, pandas as pd, vswidget as vs
table = pd.DataFrame(np.random.default_rng(0).random((1_000_000, 20))).add_prefix("x")
vs.label(table, ["x0", "x1"])"""


def report(plan: Plan) -> str:
    with lab() as (browser, address, folder):
        page = browser.new_page(viewport={"width": 1366, "height": 1700})
        notebook = Notebook(page, address, folder, "opening.ipynb", [EMPTY, FIRST, LARGE])
        _open(notebook, 1)  # the first run also compiles the modules
        times = np.median([[_open(notebook, cell) for cell in (0, 1)] for _ in range(plan.seeds)], axis=0)
        notebook.restart()
        held = [_hold(notebook) for _ in range(RUNS)]
    floor = ["Import pandas and anywidget, and show an empty widget", *(f"{seconds:.1f} s" for seconds in times[0])]
    ratios = (f"{ours:.1f} s ({ours / least:.1f}×)" for least, ours in times.T)
    opening = table(
        ["In a new kernel", "Until it shows", "Kernel CPU"], [floor, ["Import vswidget, and show a row", *ratios]]
    )
    runs = (1, 2, 10, RUNS)
    memory = table(
        ["Runs of the cell", *map(str, runs)], [["The kernel holds", *(f"{held[n - 1]:.0f} MB" for n in runs)]]
    )
    return f"{opening}\n\n{memory}"


def _open(notebook: Notebook, cell: int) -> tuple[float, float]:
    """Seconds by the clock, and of the kernel's CPU."""
    notebook.restart()
    kernel = notebook.kernel()
    start, spent = time.perf_counter(), sum(kernel.cpu_times()[:2])
    notebook.run(cell)
    shown = (
        "document.querySelector('.vsw-card[data-position]')"
        if cell
        else "document.querySelector('.jp-OutputArea')?.textContent.includes('Shown.')"
    )
    notebook.page.wait_for_function(f"() => {shown}", timeout=120_000)
    return time.perf_counter() - start, sum(kernel.cpu_times()[:2]) - spent


def _hold(notebook: Notebook) -> float:
    notebook.command("notebook:clear-all-cell-outputs")
    expect(notebook.page.locator(".vsw-root")).to_have_count(0)
    notebook.run(2)
    Widget(notebook.page).press("n")
    notebook.wait_until_idle()
    megabytes: float = notebook.kernel().memory_info().rss / 1e6
    return megabytes
