"""The page as an ASGI application. It carries messages between each person's sockets and their `Page`."""

import asyncio
import json
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..app.page import Page
from ..app.routes import respond
from .links import Links

MAX_MESSAGE, MAX_GUEST_MESSAGE = 2**26, 2**18
"""Bytes. Only the owner uploads a journal."""
RATE, BURST = 60, 240  # messages a second from one link, and at once; a page sends a few for each answer
MAX_SOCKETS = 16  # for one link
NEWS = 0.25  # seconds for each open page, between telling one of its colleagues' answers: four screens a second in all
TURN = 0.25  # seconds after which a slow message no longer holds up the others
POLICY_VIOLATION, TOO_LARGE = 1008, 1009
STATIC = Path(__file__).parent / "static"
HEADERS = {
    # plotly writes its own styles into the page.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data: blob: https:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
INDEX = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>vswidget</title><link rel="icon" href="data:,"><link rel="stylesheet" href="served.css?token={token}">
<script type="module" src="served.js?token={token}"></script></head>
<body class="vsw-served"><main></main></body></html>"""


class Seat:
    """One person's page, and the sockets that show it."""

    def __init__(self, open_page: Callable[[Callable[[], None]], Page]) -> None:
        self.sockets: set[WebSocket] = set()
        self.has_news = False
        self.page = open_page(self._hear)
        self._allowance = float(BURST)
        self._counted_at = monotonic()

    async def pace(self) -> None:
        """Too many messages are slowed, not dropped, since one of them may be an answer."""
        now = monotonic()
        self._allowance, self._counted_at = min(self._allowance + RATE * (now - self._counted_at), BURST) - 1, now
        await asyncio.sleep(max(-self._allowance, 0) / RATE)

    async def send(self, message: object, sockets: Sequence[WebSocket]) -> None:
        text = json.dumps(message, allow_nan=False)
        for socket in sockets:
            with suppress(WebSocketDisconnect, RuntimeError):  # it has just closed
                await socket.send_text(text)

    def _hear(self) -> None:
        self.has_news = True


def site(seats: dict[str | None, Seat], links: Links, hosts: Sequence[str], public: str | None) -> Starlette:
    """`hosts` are the names that it may be reached by, and `public` is the address of a proxy before it."""
    turns = asyncio.Lock()

    def guarded(content: Callable[[str], str | bytes], media_type: str) -> Callable[[Request], Response]:
        def endpoint(request: Request) -> Response:
            if not links.holders(token := request.query_params.get("token", "")):
                return PlainTextResponse("This page needs the whole link that you were given.", 403, HEADERS)
            return Response(content(token), 200, HEADERS, media_type)

        return endpoint

    async def socket(connection: WebSocket) -> None:
        holders = links.holders(connection.query_params.get("token", ""))
        origins = {connection.headers.get("host"), urlsplit(public or "").netloc or None} - {None}
        is_ours = urlsplit(connection.headers.get("origin", "")).netloc in origins
        if not holders or not is_ours or len(seats[holders[0]].sockets) >= MAX_SOCKETS:
            await connection.close(POLICY_VIOLATION)
        else:
            await _converse(seats[holders[0]], connection, seats.values(), turns)

    routes = [
        Route("/", guarded(lambda token: INDEX.format(token=token), "text/html")),
        Route("/served.js", guarded(partial(_static, "served.js"), "text/javascript")),
        Route("/served.css", guarded(partial(_static, "served.css"), "text/css")),
        Route("/plotly.js", guarded(_plotly, "text/javascript")),
        WebSocketRoute("/socket", socket),
    ]
    return Starlette(routes=routes, middleware=[Middleware(TrustedHostMiddleware, hosts, www_redirect=False)])


async def _converse(seat: Seat, socket: WebSocket, everyone: Collection[Seat], turns: asyncio.Lock) -> None:
    await socket.accept()
    seat.sockets.add(socket)
    news = asyncio.create_task(_tell_news(seat, everyone))
    try:
        while (received := await socket.receive())["type"] == "websocket.receive":
            text = received.get("text") or ""
            if not seat.page.is_owner and len(text) > MAX_GUEST_MESSAGE:
                return await socket.close(TOO_LARGE)
            await seat.pace()
            stamp = seat.page.stamp
            reply = await _in_turn(turns, seat.page, _parsed(text))
            await seat.send(reply, [socket] if seat.page.stamp == stamp else list(seat.sockets))
    finally:
        seat.sockets.discard(socket)
        news.cancel()


async def _in_turn(turns: asyncio.Lock, page: Page, message: object) -> object:
    """Threads that share the interpreter all finish late, so messages are answered one at a time."""
    async with turns:
        reply = asyncio.ensure_future(run_in_threadpool(respond, page, message))
        await asyncio.wait([reply], timeout=TURN)
    return await reply


async def _tell_news(seat: Seat, everyone: Collection[Seat]) -> None:
    while True:
        await asyncio.sleep(NEWS * sum(len(other.sockets) for other in everyone))
        if seat.has_news:
            seat.has_news = False
            await seat.send({"changed": True}, list(seat.sockets))


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _static(name: str, token: str) -> bytes:
    return (STATIC / name).read_bytes()


def _plotly(token: str) -> str:
    from plotly.offline import get_plotlyjs  # slow to import

    return str(get_plotlyjs())
