"""Real notebook hosts on loopback, for the browser tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import nbformat
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

TOKEN = "vswidget-tests"
# JupyterLab's own indicator shows idle before there is a kernel.
KERNEL_IS_IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
_JUPYTER = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--IdentityProvider.token={TOKEN}"]
COMMANDS = {
    # JupyterLab's server also serves Notebook, at /notebooks, and Voilà, at /voila.
    "lab": ["jupyterlab", *_JUPYTER, "--expose-app-in-browser", "--JupyterNotebookApp.expose_app_in_browser=True"],
    "marimo": ["marimo", "run", "app.py", "--headless", "--host=127.0.0.1"],
}
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-sync"]


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def serve(host: str, folder: Path) -> Iterator[str]:
    """Yields the address of a server whose files and settings are all in `folder`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {f"JUPYTER_{name}_DIR": str(folder / f".{name.lower()}") for name in ("CONFIG", "DATA", "RUNTIME")}
    notices = folder / ".config/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    notices.parent.mkdir(parents=True)
    notices.write_text('{"fetchNews": "false", "checkForUpdates": false}')
    path = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
    environment = {**os.environ, **settings, "PATH": path, "MARIMO_SKIP_UPDATE_CHECK": "1"}
    with (folder / f"{host}.log").open("w") as log:
        command = [sys.executable, "-m", *COMMANDS[host], f"--port={port}"]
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


@contextmanager
def lab() -> Iterator[tuple[Browser, str, Path]]:
    """Chromium, and the address and folder of a JupyterLab of its own."""
    with tempfile.TemporaryDirectory() as name, serve("lab", Path(name)) as address, sync_playwright() as tool:
        yield tool.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS), address, Path(name)


def write_notebook(path: Path, cells: Sequence[str]) -> None:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


def write_marimo_app(path: Path, cells: Sequence[str]) -> None:
    functions = "".join(f"\n@app.cell\ndef _():\n{textwrap.indent(cell, '    ')}\n    return\n" for cell in cells)
    path.write_text(f"import marimo\n\napp = marimo.App()\n{functions}")


class Notebook:
    """A notebook open in JupyterLab or Notebook 7."""

    def __init__(
        self,
        page: Page,
        address: str,
        folder: Path,
        name: str,
        cells: Sequence[str],
        lab: bool = True,
    ) -> None:
        path = folder / name
        self.page, self.folder = page, path.parent
        write_notebook(path, cells)
        route = f"lab/workspaces/{path.stem}/tree" if lab else "notebooks"
        page.goto(f"{address}/{route}/{name}?token={TOKEN}", wait_until="commit")
        self.wait_for_kernel()

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(f"() => {KERNEL_IS_IDLE}", timeout=180_000)

    def kernel(self) -> psutil.Process:
        id = self.evaluate("return panel.sessionContext.session.kernel.id")
        return next(child for child in psutil.Process().children(recursive=True) if id in " ".join(_command(child)))

    def wait_until_idle(self) -> None:
        """Until the kernel has also finished its work in the background, which its status does not show."""
        kernel = self.kernel()
        spent = -1.0
        while spent != (spent := sum(kernel.cpu_times()[:2])):
            self.page.wait_for_timeout(250)

    def restart(self) -> None:
        self.command("notebook:clear-all-cell-outputs")
        self.evaluate("await panel.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def shut_down(self) -> None:
        self.evaluate("await panel.sessionContext.shutdown()")

    def evaluate(self, script: str) -> Any:
        """`panel` is the notebook."""
        return self.page.evaluate(f"async () => {{ const panel = jupyterapp.shell.currentWidget; {script} }}")

    def command(self, name: str, **arguments: str) -> None:
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def run(self, cell: int = 0) -> None:
        self.evaluate(f"panel.content.activeCellIndex = {cell}")
        self.command("notebook:run-cell")

    def cells(self) -> Any:
        return self.evaluate("return panel.model.toJSON().cells.map(cell => [cell.cell_type, cell.source])")


def _command(process: psutil.Process) -> list[str]:
    with suppress(psutil.NoSuchProcess):
        return list(process.cmdline())
    return []
