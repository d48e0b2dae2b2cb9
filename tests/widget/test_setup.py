import linecache

import pandas as pd
import pytest
from test_messages import View
from vswidget.core.port import Port

import vswidget as vs
from vswidget.app import meaning

PRICE, WEIGHT, COLOUR = range(3)


def question(wording="", columns=(), continues=(), keeps=True):
    named = {"wording": wording, "automatic": not wording}
    return named | {"continues": continues, "keeps": keeps, "columns": columns, "mustFail": False}


def limit(column, **wanted):
    return {"column": column, "low": "", "high": "", "values": [], "text": "", "missing": False} | wanted


def draft(view, **changes):
    view.send("screen")
    return view.read("setup")["draft"] | changes


def apply(view, **changes):
    reply = view.send("set up", draft=draft(view, **changes))
    assert "error" not in reply, reply["error"]


def run_cell(source, names):
    """As a notebook does, which keeps each cell's source."""
    name = f"<cell {len(linecache.cache)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), names)


@pytest.fixture
def view(shop, questions, truth):
    labeler = vs.label(shop, questions)
    labeler.session.import_labels(pd.DataFrame({wording: shop.eval(test) for wording, test in truth.items()})[:4])
    return View(labeler)


@pytest.mark.parametrize(
    "edited",
    [
        [question("Bright?", [PRICE, WEIGHT], ["Cheap?"]), question("Cheap?", [COLOUR], ["Bright?"])],
        [question("Good?", [PRICE, WEIGHT, COLOUR], ["Cheap?", "Bright?"])],
        [question("", [PRICE], ["Cheap?"]), question("", [WEIGHT], ["Cheap?"]), question("B?", [COLOUR], ["Bright?"])],
    ],
    ids=["renamed", "merged", "split"],
)
def test_earlier_answers_count_after_an_edit(view, shop, truth, wanted, edited):
    view.labeler.session.import_labels(pd.DataFrame({wording: shop.eval(test) for wording, test in truth.items()})[:16])
    apply(view, questions=edited)
    session = vs.label(shop).session
    assert list(session.questions) == [q["wording"] or f"{shop.columns[q['columns'][0]]} OK?" for q in edited]
    assert session.labels.label.tolist() == wanted[:16].tolist()
    assert session.labels[wanted[:16]].all(axis=None)
    assert not Port(session).status.situation.review.size


def test_a_dropped_question_keeps_the_verdicts_and_does_not_grow_back(shop):
    view = View(vs.label(shop))
    session = view.labeler.session
    session.answer(0, False, because=["price"]), session.answer(1, False, because=["colour"]), session.answer(2, True)
    apply(view, questions=draft(view)["questions"][1:])
    session.answer(3, False)
    assert [q["wording"] for q in draft(view)["questions"]] == ["colour OK?"]
    assert session.labels.label.tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    "retyped", [question("Light?", [WEIGHT], ["Cheap?"]), question("Dear?", [PRICE], ["Cheap?"], False)]
)
def test_a_question_retyped_into_another_is_a_new_job(shop, retyped):
    view = View(vs.label(shop, {"Cheap?": ["price"]}))
    view.labeler.session.import_labels(shop.price[:15] < 40)
    assert "another job" in view.read("outlook", draft=draft(view, questions=[retyped]))["note"]
    apply(view, questions=[retyped])
    assert (len(view.labeler.session.labels), len(vs.label(shop, {"Cheap?": ["price"]}).session.labels)) == (0, 15)


@pytest.mark.parametrize("edit", ["add", "remove", "rename"])
def test_the_labels_put_in_doubt_are_counted_before_the_edit(shop, questions, edit):
    view = View(vs.label(shop, questions, path=None))
    session, (cheap, bright) = view.labeler.session, draft(view)["questions"]
    said = pd.DataFrame([[True, True], [True, True], [True, False], [False, True]], columns=list(questions))
    session.import_labels(said)
    edited, note, doubted = {
        "add": ([cheap, bright, question("Light?", [WEIGHT])], "They put 2 matches in doubt", {0, 1}),
        "remove": ([cheap], "They put 1 non-match in doubt", {2}),
        "rename": ([cheap | {"wording": "Low?"}, bright], "No label is put in doubt", set()),
    }[edit]
    assert note in view.read("outlook", draft=draft(view, questions=edited))["note"]
    apply(view, questions=edited)
    assert set(Port(session).status.situation.review) == doubted
    assert (view.screen["row"]["position"] in doubted) == bool(doubted)
    assert session.labels.label.tolist() == [True, True, False, False]


def test_text_is_offered_a_model_and_a_kind_can_be_overruled(monkeypatch):
    table = pd.DataFrame({"zip": [501, 502, 10001] * 20, "note": [f"parcel {n} came late and wet" for n in range(60)]})
    view = View(vs.label(table))
    assert [found["kind"] for found in view.read("kinds", text="")["columns"]] == ["number", "text"]
    assert (view.read("setup")["rich"], View(vs.label(table, ["zip"], path=None)).read("setup")["rich"]) == (
        True,
        False,
    )
    for model, source in (("", "embed=True"), ("my/model", "embed='my/model'")):
        assert source in view.read("outlook", draft=draft(view, embed=True, model=model))["python"]
    started = []
    monkeypatch.setattr(meaning, "start", lambda controller, embed: started.append(embed))
    apply(view, kinds={"0": "category"}, about="late", embed=True)
    assert (started, draft(view)["embed"]) == ([True], False)  # left to the thread, so that Apply does not wait
    again = View(vs.label(table))
    assert (again.read("kinds", text="ZI")["columns"][0]["kind"], draft(again)["about"]) == ("category", "late")


def test_limits_are_set_shown_again_and_lifted(view, shop):
    limits = [limit(PRICE, high="$30"), limit(COLOUR, values=[3])]
    inside = (shop.price <= 30) & (shop.colour == "red")
    assert view.read("outlook", draft=draft(view, limits=limits))["rows"] == f"{inside.sum()} of 600 rows are inside."
    apply(view, limits=limits)
    assert draft(view)["limits"] == limits
    assert view.read("find", text="", filters=[], page=0)["total"] == inside.sum()
    assert len(view.read("values to limit", column=COLOUR, text="", chosen=[])["values"]) == 4
    apply(view, limits=[])
    assert view.read("find", text="", filters=[], page=0)["total"] == 600


def test_a_limit_that_the_page_cannot_hold_is_kept(shop):
    view = View(vs.label(shop, where={"colour": ["red", "mauve"]}))
    edited = draft(view)
    edited["limits"].append(limit(PRICE, low="10"))
    assert "where={'colour': ['red', 'mauve'], 'price': (10, None)}" in view.read("outlook", draft=edited)["python"]


@pytest.mark.parametrize(
    "changes",
    [
        {"who": "first"},
        {"method": "da2", "budget": "7"},
        {"method": "factvs", "loss": "greedy", "seed": "4"},
        {"goal": "find", "recall": "90"},
        {"show": [COLOUR]},
        {"combine": "any"},
        {"pointing": True},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_each_option_changes_and_its_python_opens_the_same_job(view, shop, changes):
    assert not view.read("outlook", draft=draft(view))["changed"]
    apply(view, **changes)
    now = draft(view)
    assert now.items() >= changes.items()
    names = {"vs": vs, "shop": shop}
    exec(view.read("outlook", draft=now)["python"].replace("labeler = ", "again = ").removesuffix("labeler"), names)
    assert draft(View(names["again"])) == now
    assert names["again"].session.labels.equals(view.labeler.session.labels)


def test_the_python_keeps_the_cells_own_words(shop):
    names = {"widgets": vs, "stock": shop, "folder": "jobs"}
    options = "path=f'{folder}.jsonl', render=lambda row: row.colour, examples=stock.index[:1], seed=3"
    run_cell(f"né = 'é'; first = widgets.label(stock.head(99), ['price'], {options})", names)
    before = names["first"]
    view = View(before)
    python = view.read("outlook", draft=draft(view, who="me"))["python"]
    assert all(
        part in python for part in ["first = widgets.label(", "stock.head(99)", *options.split(", "), "who='me'"]
    )
    run_cell(python, names)
    assert (names["first"] is before, names["first"].session.path) == (False, before.session.path)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"questions": [question("Cheap?")]}, "Add the columns"),
        ({"questions": [question("A?", [0]), question("A?", [1])]}, "Two questions"),
        ({"questions": [question()]}, "Add a question"),
        ({"limits": [limit(PRICE, low="cheap")]}, "needs a number"),
        ({"limits": [limit(PRICE, low="500")]}, "No row is inside"),
        ({"goal": "find", "recall": "most"}, "recall must be a number"),
    ],
)
def test_a_bad_draft_is_explained_and_changes_nothing(view, changes, problem):
    before = draft(view)
    assert problem in view.read("outlook", draft=before | changes)["problem"]
    assert problem in view.send("set up", draft=before | changes)["error"]
    assert draft(view) == before


def test_classes_are_added_merged_and_swapped(shop):
    view = View(vs.label(shop))
    apply(view, goal="classes", classes=[{"name": name, "continues": []} for name in "abc"], columns=[COLOUR])
    session = view.labeler.session
    session.import_labels(pd.Series(list("abc")))
    edited = [{"name": "b", "continues": [0, 2]}, {"name": "a", "continues": [1]}, {"name": "d", "continues": []}]
    apply(view, classes=edited)
    assert (session.labels.label.tolist(), sorted(session.classes)) == (list("bab"), list("abd"))
    assert draft(view)["columns"] == [COLOUR]


def test_ask_again_opens_an_old_answer(view):
    view.send("revisit", question="Cheap?")
    assert (view.screen["row"]["reason"], view.screen["row"]["position"] < 4) == ("review", True)
