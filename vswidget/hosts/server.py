"""The same page in a browser, with no notebook."""

import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self
from urllib.parse import urlsplit

import pandas as pd

from ..app.page import Page
from ..journal.ids import person_id
from ..session import Session
from .links import Links

LOOPBACK = "127.0.0.1"
EVERYWHERE = ("0.0.0.0", "::")


class Server:
    """A page that is being served. `vs.serve` makes these. In a `with` block it stops at the end."""

    url: str
    """The owner's link, with which one can also change the set-up and write files."""
    links: dict[str, str]
    """Each guest's link, by name."""

    def __init__(
        self,
        session: Session,
        people: Sequence[str],
        host: str,
        port: int | None,
        public: str | None,
        render: Callable[[pd.Series], str] | None,
    ) -> None:
        import uvicorn  # only a server needs these

        from .site import MAX_MESSAGE, Seat, site

        links = Links(session.path, people)
        seats: dict[str | None, Seat] = {None: Seat(partial(Page, session, render=render))}
        owner = seats[None].page
        if owner.job.who in map(person_id, people):
            raise ValueError(f"{owner.job.settings.who!r} is the owner's name, so no guest can have it.")
        seats |= {name: Seat(partial(owner.for_guest, name)) for name in links.tokens if name is not None}
        listening = _listen(host, links.port if port is None else port, insist=port is not None)
        links.keep(listening.getsockname()[1])
        name = socket.gethostname() if host in EVERYWHERE else f"[{host}]" if ":" in host else host
        base = f"{public.rstrip('/')}/" if public else f"http://{name}:{links.port}/"
        addresses = {person: f"{base}?token={token}" for person, token in links.tokens.items()}
        self.url = addresses[None]
        self.links = {person: it for person, it in addresses.items() if person is not None}
        hosts = [LOOPBACK, "localhost", name.lower(), urlsplit(base).hostname or LOOPBACK]
        # No log, because an address holds its token.
        quiet: dict[str, Any] = {"log_config": None, "log_level": "error", "access_log": False}
        application = site(seats, links, hosts, public)
        self._server = uvicorn.Server(
            uvicorn.Config(application, ws_max_size=MAX_MESSAGE, timeout_graceful_shutdown=2, **quiet)
        )
        self._thread = threading.Thread(
            target=self._server.run, args=[[listening]], name="vswidget server", daemon=True
        )
        self._thread.start()

    def __str__(self) -> str:
        return "\n".join([f"Your link: {self.url}", *(f"For {name}: {link}" for name, link in self.links.items())])

    def __repr__(self) -> str:
        return f"Server({self.url.partition('?')[0]!r}, people={list(self.links)})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Stop serving. Every answer is already saved."""
        self._server.should_exit = True
        self._thread.join()

    def wait(self) -> None:
        """Serve until Ctrl-C, and then stop."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(0.2)
        self.stop()


def serve(
    session: Session,
    people: Sequence[str] = (),
    *,
    host: str = LOOPBACK,
    port: int | None = None,
    url: str | None = None,
    browser: bool = False,
    render: Callable[[pd.Series], str] | None = None,
) -> Server:
    """Show a session's page in a browser, and print a link for you and for each of `people`.

    It returns at once, and serves in the background. A script ends with `vs.serve(session).wait()`.

    Args:
        session: Give it a `path=`, so that answers and links outlast the server.
        people: The guests' names. A guest can answer, search and undo their own steps, and nothing else.
        host: The address to listen on. By default only this machine can connect.
        port: By default the one that this journal was last served on, or a free one.
        url: The address that people use, if a proxy stands before the server.
        browser: Open your link at once.
        render: As for `vs.label`.
    """
    if not isinstance(session, Session):
        raise TypeError(f"serve takes a Session, not {type(session).__name__}.")
    server = Server(session, people, host, port, url, render)
    print(server, flush=True)
    if browser:
        webbrowser.open(server.url)
    return server


def _listen(host: str, port: int, insist: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if insist or not port:
            raise OSError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
        return socket.create_server((host, 0), family=family)
