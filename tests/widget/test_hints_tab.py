import numpy as np
from view import View, positions

import vswidget as vs


def test_a_hint_is_counted_as_it_is_typed_and_can_be_edited_and_removed(shop):
    view = View(vs.label(shop))
    assert view.read("try hint", text="price < 40") == f"It holds for {(shop.price < 40).sum()} of 600 rows."
    assert "error" in view.send("try hint", text="price <")
    draft = {"name": "grey", "text": "colour == 'grey'", "option": "no"}
    view.act("add hint", draft=draft, replaces=None)
    assert "already a hint" in view.send("add hint", draft=draft, replaces=None)["error"]
    assert view.read("hints")[0]["draft"] == draft
    view.act("add hint", draft={"name": "", "text": "price < 40", "option": ""}, replaces="grey")
    assert view.session.hints.coverage.to_dict() == {"price < 40": 1}
    view.act("remove hint", name="price < 40")
    assert view.read("hints") == []


def test_the_card_walks_through_the_likely_errors_of_old_labels(shop):
    truth = shop.price < 40
    old = truth ^ (np.arange(len(shop)) % 10 == 3)
    view = View(vs.label(shop.assign(old=old), hints={"last year": "old"}))
    view.session.import_labels(truth[:60])
    view.refresh()
    listed = positions(view.read("hint errors", name="last year", first=0)["listing"])
    view.act("check hint", name="last year")
    assert view.row["position"] == listed[0]
    view.act("skip", position=listed[0])
    for _ in range(3):
        position = view.row["position"]
        assert (position != listed[0], old[position] != truth[position]) == (True, True)
        assert f"says: {'' if old[position] else 'not '}a match" in view.row["form"]["conflict"][0]
        assert "old" not in [cell["name"] for cell in view.row["cells"]]
        view.say(bool(truth[position]))
    view.act("open", position=None)
    assert not view.row["aside"]


def test_an_audit_that_follows_a_check_shows_nothing_of_the_hint(shop):
    view = View(vs.label(shop, ["price"], hints={"guess": "price < 60"}))
    view.session.import_labels(shop.price[:20] < 40)
    view.act("check hint", name="guess")
    view.act("audit found rows", text="grey", filters=[])
    assert (view.row["blind"], view.row["form"]["conflict"]) == (True, [])
