"""How long a guest waits for the next row, alone at a server and among twenty who each answer every two seconds."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Origin

import vswidget as vs

from .page import table
from .plan import Plan

PACE, SECONDS = 2.0, 60


class Guest:
    """Sends what the page does: its answer, what it considers next, and a request for the screen after any news."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._has_news = socket, False
        self.screen = self.send("screen")

    def send(self, kind: str, stamp: int = 0, **arguments: Any) -> Any:
        self._socket.send(json.dumps({"id": kind, "kind": kind, "arguments": arguments, "stamp": stamp}))
        while "id" not in (reply := json.loads(self._socket.recv())):
            self._has_news = True
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def read_until(self, moment: float) -> None:
        self.send("consider", position=self.screen["row"]["position"], said={})
        while (left := moment - time.monotonic()) > 0:
            if self._has_news:
                self._has_news, self.screen = False, self.send("screen")
                continue
            try:
                self._has_news = bool(self._socket.recv(left))
            except TimeoutError:
                return


def waits(truth: pd.Series, seed: int, link: str) -> list[float]:
    address, rng, found = link.replace("http", "ws").replace("/?", "/socket?"), np.random.default_rng(seed), []
    with connect(address, origin=Origin(f"http://{urlsplit(link).netloc}"), proxy=None) as socket:
        guest, start = Guest(socket), time.monotonic()
        for moment in start + np.arange(PACE, SECONDS, PACE) + rng.uniform(0, PACE):
            guest.read_until(moment)
            position, pressed = guest.screen["row"]["position"], time.monotonic()
            said = {"label": bool(truth[position])}
            guest.screen = guest.send("answer", guest.screen["stamp"], position=position, said=said)
            found.append(time.monotonic() - pressed)
    return found


def crowd(frame: pd.DataFrame, truth: pd.Series, people: int) -> list[float]:
    with TemporaryDirectory() as folder:
        frame.to_parquet(Path(folder, "table.parquet"))
        names = ",".join(f"guest {number}" for number in range(people))
        command = [sys.executable, "-m", "vswidget", "label", "table.parquet", "--people", names, "--no-browser"]
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout is not None
                _, *links = (re.findall(r"http\S+", server.stdout.readline())[0] for _ in range(people + 1))
                with ThreadPoolExecutor(people) as guests:
                    return [wait for own in guests.map(partial(waits, truth), range(people), links) for wait in own]
            finally:
                server.kill()


def report(plan: Plan) -> str:
    cars = vs.datasets.cars()
    frame = pd.concat([cars.assign(city_mpg=cars.city_mpg + step / 10) for step in range(10)], ignore_index=True)
    truth = (frame.city_mpg >= 22) & frame["class"].str.contains("Cars")
    alone, together = (np.quantile(crowd(frame, truth, people), [0.5, 0.95]) for people in (1, 20))
    rows = [
        ["1", *(f"{1000 * wait:.0f} ms" for wait in alone)],
        ["20", *(f"{1000 * wait:.0f} ms ({wait / least:.1f}×)" for wait, least in zip(together, alone, strict=True))],
    ]
    return table([f"People, on {len(frame):,} rows", "Median wait", "95th percentile"], rows)
