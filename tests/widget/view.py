"""Speaks to the kernel's side of the widget as the page would."""

import json
import time

from vswidget.app.routes import ROUTES

PLOTS = {"position": 0, "question": 0, "x": None, "y": None, "view": None, "whole": False, "steps": None}


class View:
    def __init__(self, labeler):
        self.labeler, self.session, self.inbox, self.screen = labeler, labeler.session, [], {}
        labeler.send = lambda content, buffers=None: self.inbox.append(json.dumps(content, allow_nan=False))
        self.refresh()

    @property
    def row(self):
        return self.screen["row"]

    def refresh(self):
        self.screen = self.read("screen")

    def send(self, kind, /, **arguments):
        request = {"id": "x", "kind": kind, "arguments": arguments, "stamp": self.screen.get("stamp", 0)}
        self.labeler._handle_custom_msg(json.loads(json.dumps(request)), [])
        reply = next(reply for reply in map(json.loads, reversed(self.inbox)) if "id" in reply)
        if kind in ROUTES and ROUTES[kind].mode == "action":
            self.screen = reply.get("result", self.screen)
        return reply

    def act(self, kind, /, **arguments):
        reply = self.send(kind, **arguments)
        assert "error" not in reply, reply["error"]

    def wait(self, kind, /, **arguments):
        while (reply := self.send(kind, **arguments)).get("result", True) is None:
            time.sleep(0.01)
        return reply

    def read(self, kind, /, **arguments):
        reply = self.wait(kind, **arguments)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def toggled(self, *answers):
        ids = [question["id"] for question in self.row["form"]["questions"]]
        return dict(zip(ids, answers, strict=True))

    def answer(self, *answers):
        return self.send("answer", position=self.row["position"], said={"answers": self.toggled(*answers)})

    def say(self, label, *because, position=None, **said):
        position = self.row["position"] if position is None else position
        self.act("answer", position=position, said={"label": label, "because": because, **said})
        return position

    def take(self, holder, text, number=0):
        """Presses the button of that text in a notice, a pause or the job's menu."""
        offer = [offer for entry in holder for offer in entry["offers"] if offer["text"].startswith(text)][number]
        self.act(offer["kind"], **offer.get("arguments", {}))

    def option(self, name):
        return next(option["id"] for option in self.screen["options"] if option["name"] == name)


def only(column, **wanted):
    """A filter of Find, or a limit of Set-up."""
    return {"column": column, "low": "", "high": "", "values": [], "text": "", "missing": False} | wanted


def positions(listing):
    return [row["position"] for row in listing["rows"]]
