"""Every form of hint reaches the right rows, now and after reopening."""

import numpy as np
import pandas as pd
import pytest

import vswidget as vs


def said(session, name):
    return session.suspects(hint=name)["hint"].sort_index()


def test_every_form_says_what_it_was_given(shop, wanted):
    table = shop.assign(old=wanted.map({True: "Yes", False: "no"}))
    hints = {
        "rule": "price < 40",
        "one side": ("colour == 'grey'", False),
        "series": wanted[::2],
        "chances": shop.price / 100,
        "array": wanted.to_numpy(),
        "column": "old",
        "function": lambda table: table.weight > 3,
    }
    session = vs.Session(table, hints=hints)
    expected = [shop.price < 40, (shop.price < 0)[shop.colour == "grey"], wanted[::2], shop.price > 50]
    for name, values in zip(hints, [*expected, wanted, wanted, shop.weight > 3], strict=True):
        pd.testing.assert_series_equal(said(session, name), values, check_names=False, check_index_type=False)
    assert session.hints.coverage.tolist() == [1, (shop.colour == "grey").mean(), 0.5, 1, 1, 1, 1]


def test_a_colleague_gets_old_labels_on_the_same_rows_of_a_shuffled_and_longer_copy(shop, wanted):
    table = pd.concat([shop, shop[:3]], ignore_index=True)
    old = pd.concat([wanted, wanted[:3]], ignore_index=True)
    vs.Session(table[:-50], hints={"old": old}, path="labels.jsonl").answer(0, bool(old[0]))
    theirs = table.sample(frac=1, random_state=0).astype({"colour": "category"})
    theirs = pd.concat([theirs[theirs.index < 553], theirs[theirs.index >= 553]])
    found = said(vs.Session(theirs, path="labels.jsonl", who="second"), "old")
    assert found.index.tolist() == list(range(1, 553))
    assert (found == old[1:553]).all()


@pytest.mark.parametrize("give", [lambda table: "old", lambda table: table["old"]])
def test_a_saved_model_does_without_the_old_labels(shop, wanted, give):
    table = shop.assign(old=wanted)
    session = vs.Session(table, hints={"last year": give(table)})
    vs.simulate(session, wanted, 12, marks=[])
    assert len(session.classifier().predict(shop)) == len(shop)


def test_hints_are_steps_and_a_rerun_keeps_those_added_since(shop):
    def opened(**hints):
        return vs.Session(shop, path="labels.jsonl", hints=hints)

    session = opened(first="price < 40", second="weight > 3")
    session.add_hint("third", shop.colour == "red")
    session.remove_hint("first")
    assert list(session.hints.index) == ["second", "third"]
    session.undo()
    assert set(session.hints.index) == {"first", "second", "third"}
    assert set(opened(first="price < 45").hints.index) == {"first", "third"}
    assert opened().hints.empty


def test_rerunning_with_the_same_series_writes_it_once(shop, wanted):
    for row in range(3):
        session = vs.Session(shop, path="labels.jsonl", hints={"old": wanted})
        session.answer(row, True)
    assert session.path.read_text().count('"hints"') == 1


def test_a_missing_function_is_named(shop):
    vs.Session(shop, path="labels.jsonl", hints={"mine": lambda table: table.price < 9}).answer(0, True)
    with pytest.warns(vs.JournalNotice, match="'mine' is not used. It is a function"):
        assert vs.Session(shop, path="labels.jsonl").hints.coverage["mine"] == 0


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        ("prise < 3", "Did you mean 'price'"),
        ([True, False], "2 values for 600 rows"),
        (pd.Series([True], ["elsewhere"]), "None of its index labels"),
        (pd.Series(["yes", "perhaps"]), "perhaps"),
        (pd.Series([0.5, 17.0]), "17"),
        (3, "A hint is a rule"),
    ],
)
def test_a_bad_hint_is_named_and_saves_nothing(shop, hint, message):
    with pytest.raises((ValueError, TypeError), match=f"The hint 'bad': .*{message}"):
        vs.Session(shop, hints={"bad": hint})
    session = vs.Session(shop, path="labels.jsonl")
    with pytest.raises((ValueError, TypeError), match=message):
        session.add_hint("bad", hint)
    assert not session.path.exists()


def test_hints_for_classes_follow_a_renaming(shop):
    classes = {"cheap": "under forty", "dear": ""}
    old = pd.Series(np.where(shop.price < 40, "Cheap", "dear"))
    session = vs.Session(shop, classes=classes, hints={"old": old, "top": ("price > 90", "dear")})
    session.rename_class("cheap", "low")
    assert (said(session, "old") == old.replace("Cheap", "low")).all()
    assert session._job.training.descriptions == ("under forty", "")
    with pytest.raises(ValueError, match="which label the rule suggests"):
        session.add_hint("bare", "price > 3")


def test_an_export_says_which_labels_were_kept_from_a_hint(shop, wanted):
    old = wanted ^ (np.arange(len(shop)) % 10 == 0)
    session = vs.Session(shop, hints={"old": old})
    vs.simulate(session, wanted, 20, marks=[])
    exported = pd.read_csv(session.export("labeled.csv")).drop(session.labels.index)
    assert ((exported.labeled_by == "hint") == (exported.match == old[exported.index])).all()
    assert set(exported.labeled_by) == {"hint", "model"}


@pytest.mark.parametrize("option", ["classes", "tags"])
def test_a_table_with_a_column_for_each_label_is_a_hint(option):
    table = pd.DataFrame({"x": [0.0, 1, 2, 3]})
    chances = {
        "classes": [[0.9, 0.1], [0.4, 0.6], [None, None], [0.2, 0.8]],
        "tags": [[1, 1], [0, 0], [None, None], [0, 1]],
    }
    old = pd.DataFrame(chances[option], columns=["a", "b"], dtype=float)
    session = vs.Session(table, hints={"old": old[::-1]}, **{option: ["a", "b"]})
    expected = {"classes": ["a", "b", "b"], "tags": [["a", "b"], [], ["b"]]}
    assert session.suspects(hint="old").sort_index()["hint"].to_dict() == dict(
        zip([0, 1, 3], expected[option], strict=True)
    )
