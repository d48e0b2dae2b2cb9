"""Who may do what, on a server that the test starts."""

import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from view import positions
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

import vswidget as vs
from vswidget.app.routes import ROUTES
from vswidget.core.learning import shared_model
from vswidget.hosts import site

FILES = ["", "served.js", "served.css", "plotly.js"]
FOR_GUESTS = {
    *("screen", "answer", "answer many", "consider", "skip", "undo", "redo", "open", "want", "dismiss"),
    *("history", "columns", "values", "find", "sure rows", "focus", "marked words"),
}


def get(link, path="", **headers):
    try:
        return build_opener(ProxyHandler({})).open(Request(link.replace("/?", f"/{path}?"), headers=headers))
    except HTTPError as refusal:
        return refusal


def socket(link, origin=None):
    address = link.replace("http", "ws").replace("/?", "/socket?")
    return connect(address, origin=origin or f"http://{urlsplit(link).netloc}", proxy=None)


class Client:
    def __init__(self, connection):
        self.connection, self.screen = connection, {"stamp": 0}
        self.send("screen")

    def send(self, kind, /, **arguments):
        reply = {"result": None}
        while reply.get("result", True) is None:
            self.connection.send(
                json.dumps({"id": "x", "kind": kind, "arguments": arguments, "stamp": self.screen["stamp"]})
            )
            reply = next(message for message in map(json.loads, self.connection) if "id" in message)
        if isinstance(reply.get("result"), dict) and "stamp" in reply["result"]:
            self.screen = reply["result"]
        return reply

    def say(self, label, position=None):
        position = self.screen["row"]["position"] if position is None else position
        assert "error" not in self.send("answer", position=position, said={"label": label})
        return position


@pytest.fixture
def session(shop):
    return vs.Session(shop, ["price"], path="labels.jsonl", who="owner")


@pytest.fixture
def server(session):
    with vs.serve(session, ["first", "second"]) as server:
        yield server


@pytest.fixture
def clients(server):
    with ExitStack() as sockets:
        yield [Client(sockets.enter_context(socket(link))) for link in (server.url, *server.links.values())]


def test_nothing_is_served_without_the_token(server, session, caplog):
    caplog.set_level(logging.INFO)
    base, token = server.url.split("?token=")
    assert (urlsplit(base).hostname, len(token) >= 32) == ("127.0.0.1", True)
    routes = site.site({}, None, [], None).routes
    assert [route.path for route in routes] == [f"/{path}" for path in [*FILES, "socket"]]
    for link in (f"{base}?", f"{base}?token=", f"{base}?token={token[:-1]}", f"{base}?token=%C3%A9"):
        assert {get(link, path).status for path in FILES} == {403}
        with pytest.raises(InvalidStatus, match="403"):
            socket(link)
    assert {get(server.url, path).status for path in FILES[:3]} == {200}
    assert token not in caplog.text


def test_another_site_can_neither_connect_nor_learn_the_link(server):
    assert get(server.url, Host="elsewhere.invalid").status == 400
    with pytest.raises(InvalidStatus, match="403"):
        socket(server.url, origin="http://elsewhere.invalid")
    headers = get(server.url).headers
    assert (headers["Referrer-Policy"], "script-src 'self';" in headers["Content-Security-Policy"]) == (
        "no-referrer",
        True,
    )


def test_a_guest_is_refused_every_route_but_answering_searching_and_undoing(clients, session):
    guest = clients[1]
    refused = {kind for kind in ROUTES if "Only the owner" in guest.send(kind).get("error", "")}
    assert ROUTES.keys() - refused == FOR_GUESTS
    assert str(session.path.name) not in json.dumps(guest.screen)


def test_a_link_decides_who_answers_and_each_undoes_their_own(clients, session):
    _, first, second = clients
    mine, theirs = first.say(True), second.say(False)
    first.send("undo")
    first.send("undo")
    assert (session.labels.index.tolist(), session.team().answers.to_dict()) == ([theirs], {"second": 1})
    assert first.screen["row"]["position"] == mine


def test_people_do_not_see_each_others_answers_first(clients, session):
    owner, first, second = clients
    session.configure(overlap="everyone")
    first.send("screen")
    position = first.say(True)
    for other in (owner, second):
        other.send("open", position=position)
        assert other.screen["row"]["form"]["earlier"] is None
        assert positions(other.send("history", show="All", text="", first=0)["result"]["listing"]) == []
        found = other.send("find", text="", filters=[], first=position, every=False)["result"]
        assert {row["label"] for row in found["rows"]} == {""}


def test_a_message_that_is_too_large_or_no_json_loses_nothing(clients, server, session):
    guest = clients[1]
    guest.say(True)
    guest.connection.send("{")
    assert "error" in next(message for message in map(json.loads, guest.connection) if "id" in message)
    with pytest.raises(ConnectionClosedError):
        guest.send("dismiss", text="x" * site.MAX_GUEST_MESSAGE)
    with socket(server.links["first"]) as again:
        assert Client(again).screen["answers"] == len(session.labels) == 1


def test_a_flood_of_messages_is_slowed(monkeypatch, session):
    waits, sleep = [], site.asyncio.sleep
    monkeypatch.setattr(site, "BURST", 3)
    monkeypatch.setattr(site, "RATE", 1e-3)
    monkeypatch.setattr(site.asyncio, "sleep", lambda seconds: sleep(waits.append(seconds) or 0.01))
    with vs.serve(session) as server, socket(server.url) as connection:
        client = Client(connection)
        client.send("columns"), client.send("columns")
        assert max(waits) <= site.NEWS
        client.send("columns")
        assert max(waits) > 900


def test_links_outlast_a_restart_and_stay_out_of_the_journal(shop):
    def links(people):
        session = vs.Session(shop, path="labels.jsonl")
        session.answer(0, True)
        with vs.serve(session, people) as server:
            assert server.url.split("=")[1] not in session.path.read_text()
            return server.url, server.links["first"]

    assert links(["first", "second"]) == links(["first"])
    with pytest.raises(ValueError, match="more than letter case"):
        links(["first", "First"])


def test_in_a_crowd_nobody_waits_for_the_model_until_the_set_up_changes(clients, session, monkeypatch):
    monkeypatch.setattr(shared_model, "RESTING", 10**6)
    monkeypatch.setattr(shared_model, "CROWDED", 10**6)
    monkeypatch.setattr(shared_model, "PATIENCE", 10**6)
    _, first, second = clients
    shared = session._learner.shared
    first.say(True)
    assert len(shared.recent(session._job).training.said) == 1
    for guest in (second, first) * 3:
        guest.say(False)
    assert len(shared.recent(session._job).training.said) < 7
    session.configure(questions=["price", "weight"], continues={})
    assert shared.recent(session._job).questions.columns == session._job.questions.columns


def test_a_slow_message_does_not_hold_up_the_others(clients, monkeypatch):
    _, first, second = clients
    started, released = threading.Event(), threading.Event()
    slow = replace(ROUTES["columns"], handler=lambda page: started.set() or released.wait(30))
    monkeypatch.setitem(ROUTES, "columns", slow)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(first.send, "columns")
        started.wait(30)
        second.say(True)
        released.set()
        assert waiting.result()["result"] is True
