"""The widget in real JupyterLab, beside the same widget with an engine that does nothing."""

import pickle
import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright
from tqdm import trange

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import CHROMIUM_FLAGS, Notebook, find_chromium, serve
from vswidget.engine.spaces.union import UnionSpace
from vswidget.methods.choosing import Choice
from vswidget.methods.method import Method

from .page import table
from .plan import Plan
from .speed import large_task
from .tasks import Task

ANSWERS = 60
CELL = """import sys, pickle, pathlib, os
sys.path.insert(0, {root!r})
from benchmarks.browser import labeler
pathlib.Path("pid").write_text(str(os.getpid()))
labeler(pickle.loads(pathlib.Path("task").read_bytes()), {name!r})"""
STOPWATCH = """root => {
  window.times = [];
  let pressed;
  root.addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
  const painted = () => requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - pressed)));
  new MutationObserver(painted).observe(root, { attributeFilter: ["data-stamp"] });
}"""


def labeler(task: Task, name: str) -> vs.Labeler:
    """Runs in the notebook. The floor shows the rows in order and learns nothing, but still saves and plots."""
    if name == "floor":
        patch.object(Method, "choose", lambda _, situation, *__: Choice(len(situation.seen), "informative")).start()
        patch.object(UnionSpace, "narrow", _unmoved).start()
        patch("vswidget.ui.answering.look_ahead").start()
        patch("vswidget.ui.results.assess", lambda _: _NO_PROGRESS).start()
    return vs.label(task.table, task.questions, name=name)


def _unmoved(space: UnionSpace, evidence: Any) -> UnionSpace:
    simplest = UnionSpace(tuple(member for member in space.members if member.space.shape == "a straight boundary"))
    vars(simplest)["beliefs"] = evidence.if_yes
    return simplest


_NO_PROGRESS = SimpleNamespace(matches=0, matches_range=(0, 0), in_doubt=0, done=False, advice="")


def report(plan: Plan) -> str:
    task = large_task(plan)
    with (
        tempfile.TemporaryDirectory() as name,
        serve("lab", folder := Path(name)) as address,
        sync_playwright() as tool,
    ):
        (folder / "task").write_bytes(pickle.dumps(task))
        browser, times = tool.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS), {}
        for kind in ("floor", "real"):
            for old in browser.contexts:
                old.close()
            page, frames = browser.new_page(viewport={"width": 1400, "height": 1200}), list[int]()
            page.on("websocket", partial(_count_bytes, frames))
            cell = CELL.format(root=str(Path(__file__).parents[1]), name=kind)
            Notebook(page, address, folder, f"{kind}.ipynb", [cell]).run()
            widget = Widget(page)
            widget.wait_for_plots()
            widget.root.evaluate(STOPWATCH)
            times[kind], sizes = _label(widget, task, ANSWERS, 1.0, frames)
        hurried, _ = _label(widget, task, 100 - ANSWERS, 0.3, frames)
        before = _holdings(page, folder)
        _label(widget, task, 400, 0.3, frames)
        after = _holdings(page, folder)

    floor = np.median(times["floor"])
    timings = [
        [title, *(f"{value:.0f} ms ({value / floor:.1f}×)" for value in np.quantile(values, [0.5, 0.95]))]
        for title, values in (
            ("The floor: no engine", times["floor"]),
            ("After a pause of a second (targets 1.5× and 2.5×)", times["real"]),
            ("After a pause of 0.3 seconds", hurried),
        )
    ]
    held = [[name, f"{before[name]:,.0f}", f"{after[name]:,.0f}"] for name in before]
    return "\n\n".join(
        [
            table(["Key press to next row painted", "Median", "95th percentile"], timings),
            f"The most that one answer sent to the page, plots included, was {max(sizes) / 1e3:.0f} kB (target 100).",
            table(["Held", "After 100 answers", "After 500"], held),
        ]
    )


def _count_bytes(frames: list[int], socket: Any) -> None:
    socket.on("framereceived", lambda frame: frames.append(len(frame)))


def _label(widget: Widget, task: Task, count: int, pause: float, frames: list[int]) -> tuple[list[float], list[int]]:
    sizes = []
    for _ in trange(count, desc="answers", mininterval=10):
        frames.clear()
        widget.page.wait_for_timeout(1000 * pause - 200)  # `answer` waits the rest
        widget.answer(*task.answers[:, widget.position])
        sizes.append(sum(frames))
    widget.page.wait_for_timeout(1000)
    return widget.page.evaluate("times.splice(0)"), sizes


def _holdings(page: Page, folder: Path) -> dict[str, float]:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")
    devtools.send("HeapProfiler.collectGarbage")
    metrics = {metric["name"]: metric["value"] for metric in devtools.send("Performance.getMetrics")["metrics"]}
    return {
        "Event listeners in the page": metrics["JSEventListeners"],
        "DOM nodes": metrics["Nodes"],
        "JavaScript heap, MB": metrics["JSHeapUsedSize"] / 1e6,
        "Kernel, MB": psutil.Process(int((folder / "pid").read_text())).memory_info().rss / 1e6,
    }
