"""Real notebook hosts on loopback, and a widget in a page as its user sees it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import expect

TOKEN = "vswidget-tests"
_JUPYTER = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--IdentityProvider.token={TOKEN}"]
CARS = """import vswidget as vs
questions = {"Thrifty?": ["city_mpg", "hwy_mpg"], "A body I like?": ["class"]}
labeler = vs.label(vs.datasets.cars(), questions, show=["make", "model"])
labeler"""
COMMANDS = {
    "lab": ["jupyterlab", *_JUPYTER, "--expose-app-in-browser", "--LabApp.news_url=None"],
    "notebook": ["notebook", *_JUPYTER, "--expose-app-in-browser"],
    "voila": ["voila", "--no-browser", "--Voila.ip=127.0.0.1"],
    "marimo": ["marimo", "run", "app.py", "--headless", "--host=127.0.0.1"],
}
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-sync"]

expect.set_options(timeout=30_000)


def find_chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def serve(host, folder):
    """Yields the address of a server whose files and settings are all in `folder`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {f"JUPYTER_{name}_DIR": str(folder / f".{name.lower()}") for name in ("CONFIG", "DATA", "RUNTIME")}
    path = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
    environment = {**os.environ, **settings, "PATH": path, "MARIMO_SKIP_UPDATE_CHECK": "1"}
    options = ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"] if host == "lab" else []
    with (folder / f"{host}.log").open("w") as log:
        command = [sys.executable, "-m", *COMMANDS[host], *options, f"--port={port}"]
        server = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=subprocess.STDOUT)
    try:
        for _ in range(600):
            with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/?token={TOKEN}", timeout=30):
                break
            assert server.poll() is None, (folder / f"{host}.log").read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        for process in [*server.children(recursive=True), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


def write_notebook(path, cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, path)


class Notebook:
    """A notebook open in JupyterLab or Notebook 7."""

    def __init__(self, page, address, folder, name, cells, route="lab/workspaces/{stem}/tree"):
        path = folder / name
        self.page, self.folder = page, path.parent
        write_notebook(path, cells)
        page.goto(f"{address}/{route.format(stem=path.stem)}/{name}?token={TOKEN}")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        idle = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        self.page.wait_for_function(f"() => {idle}", timeout=90_000)

    def evaluate(self, script):
        """`panel` is the notebook."""
        return self.page.evaluate(f"async () => {{ const panel = jupyterapp.shell.currentWidget; {script} }}")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def run(self, cell=0):
        self.evaluate(f"panel.content.activeCellIndex = {cell}")
        self.command("notebook:run-cell")

    def cells(self):
        return self.evaluate("return panel.model.toJSON().cells.map(cell => [cell.cell_type, cell.source])")


class Widget:
    def __init__(self, page, number=0):
        self.page, self.root = page, page.locator(".vsw-root").nth(number)
        expect(self.root).to_have_attribute("data-stamp", re.compile(r"\d+"), timeout=90_000)

    def part(self, name):
        return self.root.locator(f".vsw-{name}")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def tab(self, name):
        self.root.get_by_role("tab", name=name).click()

    @property
    def position(self):
        return int(self.part("card").get_attribute("data-position"))

    @contextmanager
    def acting(self):
        """Leaves time to have read the row before, and waits for the next screen after."""
        stamp = self.root.get_attribute("data-stamp")
        self.page.wait_for_timeout(200)
        yield
        expect(self.root).not_to_have_attribute("data-stamp", stamp)

    def press(self, *keys):
        with self.acting():
            self.root.focus()
            for key in keys:
                self.page.keyboard.press(key)

    def click(self, name):
        with self.acting():
            self.button(name).first.click()

    def answer(self, *answers):
        """By keyboard: flip the toggles that are wrong, and submit."""
        groups = self.root.get_by_role("radiogroup").all()
        shown = [[radio.is_checked() for radio in group.get_by_role("radio").all()] for group in groups]
        flips = [
            (0 if yes else 1) if answer else (0 if no else 2 - yes)
            for answer, (yes, no, _) in zip(answers, shown, strict=True)
        ]
        self.press(*(str(number) for number, count in enumerate(flips, 1) for _ in range(count)), "Enter")

    def expect_answers(self, count):
        expect(self.part("answers")).to_have_text(f"{count} answer{'s' * (count != 1)}")

    def drawn(self, name):
        return self.part(name).evaluate("box => JSON.stringify(box.firstChild.data)")

    def wait_for_change(self, name, before):
        changed = "([box, before]) => JSON.stringify(box.firstChild.data) !== before"
        self.page.wait_for_function(changed, arg=[self.part(name).element_handle(), before])

    def wait_for_plots(self):
        for name in ("hypotheses", "shrinkage"):
            expect(self.part(name).locator(".main-svg").first).to_be_visible()
