"""What only a real notebook host can show. Everything else is tested on a plain server."""

import psutil
import pytest
from playwright.sync_api import expect

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import TOKEN, Notebook, serve, write_notebook

FIRST = """import os, vswidget as vs
open("pid", "w").write(str(os.getpid()))
labeler = vs.label(vs.datasets.cars(), {"Thrifty?": ["city_mpg"]}, name="first")
labeler"""
CELLS = [FIRST, "labeler", "vs.label(vs.datasets.cars(), ['gears'], name='second')"]


@pytest.fixture(scope="module")
def jupyter(browser, tmp_path_factory):
    """One server for JupyterLab, Notebook and Voilà."""
    folder = tmp_path_factory.mktemp("jupyter")
    with serve("lab", folder) as address:
        yield address, folder


@pytest.fixture
def tall(page):
    page.set_viewport_size({"width": 1400, "height": 2600})
    return page


def two_views_and_two_widgets(page):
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
    return view


def refuses_answers(widget, count):
    widget.root.press("y")
    expect(widget.root.get_by_role("alert")).to_contain_text("kernel is not responding")
    widget.expect_answers(count)


def kill_kernel(folder):
    psutil.Process(int((folder / "pid").read_text())).kill()


def test_jupyterlab_keeps_its_cells_and_the_widget_survives_a_reload_and_a_restart(tall, jupyter):
    notebook = Notebook(tall, *jupyter, "lab/job.ipynb", CELLS)
    notebook.command("notebook:run-all-cells")
    widget, cells = two_views_and_two_widgets(tall), notebook.cells()
    with widget.acting():
        widget.root.focus()
        tall.keyboard.type("mxabzdd")
    assert notebook.cells() == cells

    notebook.command("docmanager:save")
    tall.reload()
    notebook.wait_for_kernel()
    widget = Widget(tall)
    widget.press("n")
    widget.expect_answers(3)

    on_screen = widget.position
    notebook.evaluate("await panel.sessionContext.restartKernel()")
    refuses_answers(widget, 3)
    notebook.wait_for_kernel()
    notebook.run()
    expect(widget.root).to_contain_text("Resumed with 3 saved answers", timeout=90_000)
    assert widget.position == on_screen
    widget.press("y")
    assert len(vs.read_labels(next(notebook.folder.glob("vswidget-labels/first*.jsonl")))) == 4
    kill_kernel(notebook.folder)
    refuses_answers(widget, 4)


def test_notebook(tall, jupyter):
    notebook = Notebook(tall, *jupyter, "notebook/job.ipynb", CELLS, route="notebooks")
    notebook.command("notebook:run-all-cells")
    widget = two_views_and_two_widgets(tall)
    kill_kernel(notebook.folder)
    refuses_answers(widget, 2)


def test_voila(tall, jupyter):
    address, folder = jupyter
    write_notebook(folder / "voila/job.ipynb", CELLS)
    tall.goto(f"{address}/voila/render/voila/job.ipynb?token={TOKEN}")
    widget = two_views_and_two_widgets(tall)
    kill_kernel(folder / "voila")
    refuses_answers(widget, 2)


def test_marimo(tall, tmp_path):
    bodies = ["\n".join(f"    {line}" for line in cell.splitlines()) for cell in CELLS]
    cells = "".join(f"\n@app.cell\ndef _():\n{body}\n    return\n" for body in bodies)
    (tmp_path / "app.py").write_text(f"import marimo\n\napp = marimo.App()\n{cells}")
    with serve("marimo", tmp_path) as address:
        tall.goto(address)
        widget = two_views_and_two_widgets(tall)
        kill_kernel(tmp_path)
        refuses_answers(widget, 2)
