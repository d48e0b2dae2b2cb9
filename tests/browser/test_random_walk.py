"""Random keys and clicks, with a slow kernel and a colleague at work."""

import time

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import vswidget as vs
from scripts.driver import IN_SIGHT
from vswidget.hosts import site

# It knows nothing of how the page tracks what was seen: it looks at every frame, and notes each answer that is sent.
WATCH = f"""() => {{
    const seen = {{}}, toggles = () => [...document.querySelectorAll(".vsw-toggle")];
    const position = () => document.querySelector(".vsw-card").dataset.position;
    const look = () => (seen[position()] = [...new Set([...(seen[position()] ?? []), ...({IN_SIGHT})(toggles())])]);
    (function everyFrame() {{ look(); requestAnimationFrame(everyFrame) }})();
    addEventListener("keydown", ({{ key }}) => {{ window.lastKey = key }}, true);
    window.sent = {{}};
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {{
        const pressed = toggles().map((it) => [it.ariaLabel, it.querySelector("[aria-pressed=true]")?.innerText]);
        sent[JSON.parse(text).id] = {{ seen: look(), shown: Object.fromEntries(pressed), key: lastKey }};
        send.call(this, text);
    }};
    window.lastKey = "";
}}"""
FIELDS = {"Find": "Search every column", "Set-up": "Guidelines"}
KEYS = ["Enter"] * 8 + ["y", "y", "n", "s", "u", "PageDown", "PageUp", "Shift+Digit2", *"1379"]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))])
def test_every_saved_value_was_on_screen_and_no_field_loses_its_text(page, show, monkeypatch, seed):
    rng, saved, respond = np.random.default_rng(seed), {}, site.respond
    table = pd.DataFrame(rng.random((300, 28))).add_prefix("column ")
    questions = {f"Question {n}?": list(table.columns[2 * n : 2 * n + 2]) for n in range(14)}
    session = vs.Session(table, questions, who="first", overlap=0, method="factvs", options=vs.Options(thinning=2))
    session.answer(0, True)
    colleague, delays = session._for("second"), np.random.default_rng(seed)

    def slowly(seat, request):
        time.sleep(delays.uniform(0, 0.25) * (request["kind"] in ("answer", "skip", "undo", "screen")))
        reply = respond(seat, request)
        if request["kind"] == "answer" and "error" not in reply:
            own = seat.job.own_answer(request["arguments"]["position"])
            saved[request["id"]] = {q.wording: own.answers[q.id] for q in seat.job.asked.questions}
        return reply

    monkeypatch.setattr(site, "respond", slowly)
    widget, typed = show(session), dict.fromkeys(FIELDS, "")
    page.evaluate(WATCH)
    while len(saved) < 6:
        move = rng.choice(["key", "click", "type", "colleague"], p=[0.7, 0.1, 0.1, 0.1])
        if move == "key":
            widget.root.press(rng.choice(KEYS))
        elif move == "click":
            widget.toggle(rng.choice(list(questions)), rng.choice(["Yes", "No"])).click()
        elif move == "colleague":
            colleague.answer(int(rng.integers(1, 300)), bool(rng.random() < 0.5))
        else:
            widget.tab(tab := rng.choice(list(FIELDS)))
            expect(widget.field(FIELDS[tab])).to_have_value(typed[tab])
            widget.field(FIELDS[tab]).press("End")
            page.keyboard.type("yn1")
            typed[tab] += "yn1"
            widget.tab("Label")
        page.wait_for_timeout(rng.uniform(20, 150))

    for tab, field in FIELDS.items():
        widget.tab(tab)
        expect(widget.field(field)).to_have_value(typed[tab])
    sent = page.evaluate("sent")
    for id, answers in saved.items():
        for wording, answer in answers.items():
            if answer is not None:
                assert wording in sent[id]["seen"]
                assert sent[id]["shown"][wording] == ("Yes" if answer else "No") or (answer and sent[id]["key"] == "y")
    assert any(answer is not None for answers in saved.values() for answer in answers.values())
