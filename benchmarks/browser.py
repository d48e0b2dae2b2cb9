"""From a key press to the next row in real JupyterLab, beside a widget that only replays the same replies."""

import json
import os
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import anywidget
import numpy as np
import pandas as pd
from playwright.sync_api import Page

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import Notebook, lab
from vswidget.app.routes import Reply, Request, respond

from .page import table
from .plan import Plan
from .tasks import BUILTIN, load_table

BLOCKS, BLOCK = 6, 10  # the widget and its floor take turns, a block of answers each
READING, POINTING = 550, 200  # milliseconds; with the driver's own waits, a second and 0.4 s
CELLS = [
    f"""import sys, pickle, pathlib
sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from benchmarks.browser import Replay
floor = Replay()
floor.record(**pickle.loads(pathlib.Path({{name!r}}).read_bytes()))""",
    "floor",
]
STOPWATCH = """root => {
  root.times = [];
  let pressed;
  root.addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
  const painted = () => requestAnimationFrame(() => setTimeout(() => root.times.push(performance.now() - pressed)));
  new MutationObserver(painted).observe(root, { attributeFilter: ["data-stamp"] });
}"""


class Replay(anywidget.AnyWidget):
    """The floor: the same page, on a kernel that flushes each answer to disk and sends a reply that it has ready."""

    _esm, _css = str(vs.Labeler._esm), str(vs.Labeler._css)

    def __init__(self) -> None:
        super().__init__()
        self._replies: dict[tuple[int, str], Reply] = {}
        self._stamp = -1
        self.on_msg(Replay._receive)

    def record(self, **arguments: Any) -> vs.Labeler:
        patch("vswidget.hosts.labeler.respond", self._respond).start()
        return vs.label(**arguments)

    def _respond(self, page: Any, request: Request) -> Reply:
        stamp, start, reply = page.stamp, time.thread_time(), respond(page, request)
        if "stamp" in request:
            with Path("cpu").open("a") as file:
                print(1000 * (time.thread_time() - start), file=file)
        self._stamp = stamp if self._stamp < 0 else self._stamp
        if reply.get("result", True) is not None:
            self._replies.setdefault((stamp, request["kind"]), reply)
        return reply

    def _receive(self, request: Request, buffers: object) -> None:
        reply = self._replies.get((self._stamp, request["kind"]), {})
        if "stamp" in request:
            self._stamp += 1
            with Path("floor.jsonl").open("a") as file:
                print(json.dumps(request), file=file, flush=True)
                os.fsync(file)
        self.send({**reply, "id": request["id"]})


class Unwatched(Widget):
    """The driver's polling runs on the page's thread, where it would hold up the reply that is being timed."""

    @contextmanager
    def acting(self) -> Iterator[None]:
        with super().acting():
            yield
            self.page.wait_for_timeout(READING)


@dataclass
class Job:
    title: str
    arguments: dict[str, Any]
    answer: Callable[[Widget], None]


def report(plan: Plan) -> str:
    rows = []
    with lab() as (browser, address, folder):
        for number, job in enumerate(_jobs(plan)):
            (folder / (name := f"job{number}")).write_bytes(pickle.dumps(job.arguments | {"name": name}))
            with browser.new_page(viewport={"width": 1366, "height": 1700}) as page:
                frames: list[int] = []
                page.on("websocket", partial(_count_bytes, frames))
                notebook = Notebook(page, address, folder, f"{name}.ipynb", [CELLS[0].format(name=name), CELLS[1]])
                rows.append(_measure(page, notebook, job, frames))
                notebook.shut_down()
    heads = [
        "Key press to next row painted",
        "Median",
        "The floor's",
        "95th percentile",
        "The floor's",
        "Slowest",
        "Kernel CPU",
        "Most sent",
    ]
    return table(heads, rows)


def _jobs(plan: Plan) -> list[Job]:
    cars, digits = vs.datasets.cars(), load_table(BUILTIN.parent, "digits", None)
    passes = pd.DataFrame({"city_mpg": cars.city_mpg >= 24, "class": cars["class"].str.contains("Cars")})
    jobs = [
        Job("No set-up, a reason for each no: 1,108 cars", {"table": cars}, partial(_point, passes)),
        Job(
            "Ten classes: 1,797 digits of 64 columns",
            {"table": digits.drop(columns="target"), "classes": list(range(10))},
            lambda widget: widget.press(str(digits.target[widget.position])),
        ),
    ]
    for path in {task.folder / "labeled/text_sms_spam.parquet" for task in plan.tasks}:
        if path.exists():
            texts = pd.read_parquet(path)
            answer = partial(_say, texts.label)
            jobs.insert(1, Job(f"Text: {len(texts):,} SMS messages", {"table": texts[["text"]]}, answer))
    return jobs


def _point(passes: pd.DataFrame, widget: Widget) -> None:
    row = passes.iloc[widget.position]
    if not row.all():
        widget.cell(str(row.idxmin())).click()
        widget.page.wait_for_timeout(POINTING)
    widget.press("y" if row.all() else "n")


def _say(labels: pd.Series, widget: Widget) -> None:
    widget.press("y" if labels[widget.position] else "n")


def _measure(page: Page, notebook: Notebook, job: Job, frames: list[int]) -> list[str]:
    widgets, sizes = [], []
    for block, number in np.ndindex(BLOCKS, 2):
        if not block:
            notebook.run(number)
            widgets.append(Unwatched(page, number))
            widgets[number].root.evaluate(STOPWATCH)
            widgets[0].wait_for_plots()
        for _ in range(BLOCK):
            frames.clear()
            job.answer(widgets[number])
            notebook.wait_until_idle()
            sizes.append(sum(frames))
    times = [widget.root.evaluate("root => root.times") for widget in widgets]
    real, floor = np.quantile(times, [0.5, 0.95], axis=1).T
    cpu = np.quantile(np.loadtxt(notebook.folder / "cpu"), [0.5, 0.95])
    (notebook.folder / "cpu").unlink()
    pairs = [
        (f"{ours:.0f} ms ({ours / least:.1f}×)", f"{least:.0f} ms") for ours, least in zip(real, floor, strict=True)
    ]
    return [
        job.title,
        *pairs[0],
        *pairs[1],
        f"{max(times[0]):.0f} ms",
        "{:.0f}, {:.0f} ms".format(*cpu),
        f"{max(sizes) / 1e3:.0f} kB",
    ]


def _count_bytes(frames: list[int], socket: Any) -> None:
    socket.on("framereceived", lambda frame: frames.append(len(frame)))
