"""The widget's page on a plain loopback server, with no Jupyter: `python -m scripts.serve` shows the cars."""

import base64
import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from typing import Any

import vswidget as vs

PAGE = """<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="widget.css"><link rel="icon" href="data:,">
<body><script type="module">
import widget from "./widget.js";
const events = new EventSource("events");
const decode = (text) => new DataView(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
const model = {
  send: (request) => fetch("request", { method: "POST", body: JSON.stringify(request) }),
  on: (name, listener) => events.addEventListener(name, ({ data }) => {
    const [reply, buffers] = JSON.parse(data);
    listener(reply, buffers.map(decode));
  }),
  off() {},
};
events.addEventListener("open", () => widget.render({ model, el: document.body }), { once: true });
</script>"""


class Server(ThreadingHTTPServer):
    """Like a notebook's kernel, it takes one request at a time and sends every reply to every view."""

    def __init__(self, labeler: vs.Labeler, plots: bool) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.labeler, self.plots = labeler, plots
        self.views: list[SimpleQueue[str]] = []
        self.turn = threading.Lock()
        labeler.send = self.broadcast

    def broadcast(self, reply: object, buffers: Sequence[bytes] = ()) -> None:
        message = json.dumps([reply, [base64.b64encode(buffer).decode() for buffer in buffers]], allow_nan=False)
        for view in self.views:
            view.put(message)

    def receive(self, request: dict[str, Any]) -> None:
        with self.turn:
            if request["kind"] == "plotly" and not self.plots:
                self.broadcast({"id": request["id"]})
            else:
                self.labeler._handle_custom_msg(request, [])


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        script, styles = str(vs.Labeler._esm), str(vs.Labeler._css)
        files = {"/": ("html", PAGE), "/widget.js": ("javascript", script), "/widget.css": ("css", styles)}
        if self.path in files:
            self._write(*files[self.path])
        elif self.path == "/events":
            self._stream()
        else:
            self.send_error(404)

    def do_POST(self) -> None:
        self.server.receive(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self._write("plain", "")

    def log_message(self, *_: Any) -> None:
        pass

    def _write(self, kind: str, text: str) -> None:
        with suppress(ConnectionError):  # the page has been closed
            self.send_response(200)
            self.send_header("Content-Type", f"text/{kind}; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode())

    def _stream(self) -> None:
        self.server.views.append(view := SimpleQueue[str]())
        self._write("event-stream", "\n")
        with suppress(ConnectionError):
            for message in iter(view.get, ""):
                self.wfile.write(f"event: msg:custom\ndata: {message}\n\n".encode())


@contextmanager
def serve_page(labeler: vs.Labeler, plots: bool = True) -> Iterator[str]:
    """Yields the page's address. Without `plots` it goes without plotly.js, which takes a second to load."""
    with Server(labeler, plots) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
            for view in server.views:
                view.put("")


if __name__ == "__main__":
    with serve_page(vs.label(vs.datasets.cars(), path=None)) as address:
        input(f"Open {address}, and press Enter here to stop. ")
