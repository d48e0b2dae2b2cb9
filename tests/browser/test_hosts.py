"""The same widget in each host."""

import psutil
import pytest
from playwright.sync_api import expect

from scripts.driver import Widget
from scripts.hosts import CARS, Notebook, serve, write_notebook

SECOND = "vs.label(vs.datasets.cars(), ['gears'], name='second')"
MARIMO = """import marimo

app = marimo.App()
"""


def marimo_app(cells):
    bodies = ["\n".join(f"    {line}" for line in cell.splitlines()) for cell in cells]
    return MARIMO + "".join(f"\n@app.cell\ndef _():\n{body}\n    return\n" for body in bodies)


def open_in(host, page, address, folder, cells):
    if host == "voila":
        write_notebook(folder / "job.ipynb", cells)
        page.goto(f"{address}/voila/render/job.ipynb")
    elif host == "marimo":
        page.goto(address)
    else:
        route = {"route": "notebooks"} if host == "notebook" else {}
        Notebook(page, address, folder, "job.ipynb", cells, **route).command("notebook:run-all-cells")


@pytest.mark.parametrize("host", ["lab", "notebook", "voila", "marimo"])
def test_two_views_two_widgets_and_a_dead_kernel(page, tmp_path, host):
    cells = [f"import os\nopen('pid', 'w').write(str(os.getpid()))\n{CARS}", "labeler", SECOND]
    (tmp_path / "app.py").write_text(marimo_app(cells))
    page.set_viewport_size({"width": 1400, "height": 3000})
    with serve(host, tmp_path) as address:
        open_in(host, page, address, tmp_path, cells)
        view, twin, other = (Widget(page, number) for number in range(3))
        view.press("y")
        twin.expect_answers(1)
        twin.press("n")
        view.expect_answers(2)
        assert view.position == twin.position
        other.press("y")
        other.expect_answers(1)
        view.expect_answers(2)
        for widget in (view, other):
            widget.wait_for_plots()

        psutil.Process(int((tmp_path / "pid").read_text())).kill()
        view.root.press("y")
        expect(view.root.get_by_role("alert")).to_contain_text("kernel is not responding")
        view.expect_answers(2)
