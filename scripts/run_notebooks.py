"""Runs the tutorials and stores their outputs, with figures as pictures so that they read without running."""

import re
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import Page, sync_playwright
from plotly.offline import get_plotlyjs

from scripts.hosts import CHROMIUM_FLAGS, find_chromium

FIGURE = "application/vnd.plotly.v1+json"
WIDGET = "application/vnd.jupyter.widget-view+json"
CELL_FILE = re.compile(r"^\S*ipykernel_\S+ ", re.MULTILINE)  # the temporary path that a warning starts with
DRAW = "({data, layout}) => Plotly.toImage({data, layout}, {width: 760, height: layout.height ?? 420})"


def refresh(path: Path, page: Page) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(notebook, record_timing=False, store_widget_state=False).execute(cwd=folder)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if "text" in output:
                output.text = CELL_FILE.sub("", output.text)
            data = output.get("data", {})
            data.pop(WIDGET, None)
            if FIGURE in data:
                output.data = {"image/png": page.evaluate(DRAW, data[FIGURE]).partition(",")[2]}
    nbformat.write(notebook, path)


def main() -> None:
    with sync_playwright() as tool:
        page = tool.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS).new_page()
        page.add_script_tag(content=get_plotlyjs())
        for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
            refresh(path, page)


if __name__ == "__main__":
    main()
