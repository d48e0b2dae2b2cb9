import linecache

import pandas as pd
import pytest
from view import View, only

import vswidget as vs
from vswidget.app.page import Page

PRICE, WEIGHT, COLOUR = "price", "weight", "colour"


def question(wording="", columns=(), continues=(), keeps=True):
    named = {"wording": wording, "automatic": not wording}
    return named | {"continues": continues, "keeps": keeps, "columns": columns, "must_fail": False}


def draft(view, **changes):
    """A question says which it continues by their wording, and the page by their ids."""
    view.refresh()
    edited = view.read("setup")["draft"] | changes
    ids = {question.wording: question.id for question in view.session._job.asked.questions}
    questions = [q | {"continues": [ids.get(old, old) for old in q["continues"]]} for q in edited["questions"]]
    return edited | {"questions": questions}


def outlook(view, **changes):
    return view.read("consequences", base=draft(view), draft=draft(view, **changes))


def apply(view, **changes):
    view.act("set up", base=draft(view), draft=draft(view, **changes))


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
    view.session.import_labels(pd.DataFrame({wording: shop.eval(test) for wording, test in truth.items()})[:16])
    apply(view, questions=edited)
    session = vs.label(shop).session
    assert list(session.questions) == [q["wording"] or f"{q['columns'][0]} OK?" for q in edited]
    assert session.labels.label.tolist() == wanted[:16].tolist()
    assert session.labels[wanted[:16]].all(axis=None)
    assert not session._job.training.review.size


def test_a_dropped_question_keeps_the_verdicts_and_does_not_grow_back(shop):
    view = View(vs.label(shop))
    session = view.session
    session.answer(0, False, because=["price"]), session.answer(1, False, because=["colour"]), session.answer(2, True)
    apply(view, questions=draft(view)["questions"][1:])
    session.answer(3, False)
    assert [q["wording"] for q in draft(view)["questions"]] == ["colour OK?"]
    assert session.labels.label.tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    "retyped", [question("Light?", [WEIGHT], ["Cheap?"]), question("Dear?", [PRICE], ["Cheap?"], False)]
)
def test_a_question_retyped_into_another_does_not_take_its_answers(shop, retyped):
    view = View(vs.label(shop, {"Cheap?": ["price"]}))
    view.session.import_labels(shop.price[:15] < 40)
    assert "another job" in outlook(view, questions=[retyped])["note"]
    apply(view, questions=[retyped])
    assert (len(view.session.labels), len(vs.label(shop, {"Cheap?": ["price"]}).session.labels)) == (0, 15)


@pytest.mark.parametrize("edit", ["add", "remove", "rename"])
def test_the_labels_put_in_doubt_are_counted_before_the_edit(shop, questions, edit):
    view = View(vs.label(shop, questions, path=None))
    session, (cheap, bright) = view.session, draft(view)["questions"]
    said = pd.DataFrame([[True, True], [True, True], [True, False], [False, True]], columns=list(questions))
    session.import_labels(said)
    edited, note, doubted = {
        "add": ([cheap, bright, question("Light?", [WEIGHT])], "They put 2 labeled a match in doubt", {0, 1}),
        "remove": ([cheap], "They put 1 labeled not a match in doubt", {2}),
        "rename": ([cheap | {"wording": "Low?"}, bright], "No label is put in doubt", set()),
    }[edit]
    assert note in outlook(view, questions=edited)["note"]
    apply(view, questions=edited)
    assert set(session._job.training.review) == doubted
    assert (view.row["position"] in doubted) == bool(doubted)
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
        assert source in outlook(view, embed=True, model=model)["python"]
    started = []
    monkeypatch.setattr(Page, "start_embedding", lambda page, embed: started.append(embed))
    apply(view, kinds={"zip": "category"}, about="late", embed=True)
    assert (started, draft(view)["embed"]) == ([True], False)  # left to the thread, so that Apply does not wait
    again = View(vs.label(table))
    assert (again.read("kinds", text="ZI")["columns"][0]["kind"], draft(again)["about"]) == ("category", "late")


def test_limits_are_set_shown_again_and_lifted(view, shop):
    limits = [only(PRICE, high="$30"), only(COLOUR, values=[3])]
    inside = (shop.price <= 30) & (shop.colour == "red")
    assert outlook(view, limits=limits)["rows"] == f"{inside.sum()} of 600 rows are inside."
    apply(view, limits=limits)
    assert draft(view)["limits"] == limits
    assert view.read("find", text="", filters=[], first=0, every=False)["total"] == inside.sum()
    assert len(view.read("values", column=COLOUR, text="", chosen=[])["values"]) == 4
    apply(view, limits=[])
    assert view.read("find", text="", filters=[], first=0, every=False)["total"] == 600


def test_a_limit_that_the_page_cannot_hold_is_kept(shop):
    view = View(vs.label(shop, where={"colour": ["red", "mauve"]}))
    edited = draft(view)
    edited["limits"].append(only(PRICE, low="10"))
    assert "where={'colour': ['red', 'mauve'], 'price': (10, None)}" in outlook(view, **edited)["python"]


@pytest.mark.parametrize(
    "changes",
    [
        {"who": "first"},
        {"guidelines": "Ask if in doubt.", "overlap": "everyone"},
        {"method": "da2", "budget": "7"},
        {"method": "factvs", "loss": "greedy", "seed": "4"},
        {"task": "match find", "recall": "90"},
        {"show": [COLOUR]},
        {"combine": "any"},
        {"pointing": True},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_each_option_changes_and_its_python_opens_the_same_job(view, shop, changes):
    assert not outlook(view)["note"]
    apply(view, **changes)
    now = draft(view)
    assert now.items() >= changes.items()
    names = {"vs": vs, "shop": shop}
    exec(outlook(view)["python"].replace("labeler = ", "again = ").removesuffix("labeler"), names)
    assert draft(View(names["again"])) == now
    assert names["again"].session.labels.equals(view.session.labels)


def test_the_python_keeps_the_cells_own_words(shop):
    names = {"widgets": vs, "stock": shop, "folder": "jobs"}
    options = "path=f'{folder}.jsonl', render=lambda row: row.colour, examples=stock.index[:1], seed=3"
    run_cell(f"né = 'é'; first = widgets.label(stock.head(99), ['price'], {options})", names)
    before = names["first"]
    view = View(before)
    python = outlook(view, who="me")["python"]
    assert all(
        part in python for part in ["first = widgets.label(", "stock.head(99)", *options.split(", "), "who='me'"]
    )
    run_cell(python, names)
    assert (names["first"] is before, names["first"].session.path) == (False, before.session.path)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"questions": [question("Cheap?")]}, "Add the columns"),
        ({"questions": [question("A?", [PRICE]), question("A?", [WEIGHT])]}, "Two questions"),
        ({"questions": [question()]}, "Add a question"),
        ({"limits": [only(PRICE, low="cheap")]}, "needs a number"),
        ({"limits": [only(PRICE, low="500")]}, "No row is inside"),
        ({"task": "match find", "recall": "most"}, "must be a number from 1"),
    ],
)
def test_a_bad_draft_is_explained_and_changes_nothing(view, changes, problem):
    before = draft(view)
    assert problem in outlook(view, **changes)["problem"]
    assert problem in view.send("set up", base=before, draft=before | changes)["error"]
    assert draft(view) == before


def test_classes_are_added_merged_swapped_and_described(shop):
    def named(name, *continues, description=""):
        return {"name": name, "description": description, "continues": list(map(view.option, continues))}

    view = View(vs.label(shop))
    apply(view, task="class learn", classes=[named(name) for name in "abc"], columns=[COLOUR])
    session = view.session
    session.import_labels(pd.Series(list("abc")))
    apply(view, classes=[named("b", "a", "c"), named("a", "b", description="the second"), named("d")])
    assert (session.labels.label.tolist(), sorted(session.classes)) == (list("bab"), list("abd"))
    assert {option["name"]: option["description"] for option in view.screen["options"]}["a"] == "the second"
    assert draft(view)["columns"] == [COLOUR]


def test_an_edit_leaves_what_a_colleague_has_changed_meanwhile(view, shop):
    base = draft(view)
    vs.Session(shop, path="auto", who="second").configure(where={"price": (None, 50)}, guidelines="Be strict.")
    view.refresh()
    view.act("set up", base=base, draft=base | {"limits": [only(WEIGHT, low="2")]})
    assert (view.screen["limits"], view.screen["guidelines"]) == ("price <= 50 and weight >= 2", "Be strict.")


def test_ask_again_opens_an_old_answer(view):
    view.act("revisit", question=view.row["form"]["questions"][0]["id"])
    assert ("in doubt" in view.row["why"], view.row["position"] < 4) == (True, True)


def test_a_first_name_goes_on_the_answers_so_far_and_a_second_does_not(view):
    assert "get your name" in outlook(view, who="first")["note"]
    position = view.row["position"]
    apply(view, who="first")
    assert view.session.team().answers.to_dict() == {"first": 4}
    assert (view.row["position"], view.screen["undo"]) == (position, "the labels of 4 rows")
    assert "stay under “first”" in outlook(view, who="second")["note"]
    apply(view, who="second")
    assert view.session.team().answers.to_dict() == {"first": 4}


def test_unnamed_answers_from_before_are_claimed_only_on_request(shop):
    vs.Session(shop, path="labels.jsonl").answer_many({0: True, 1: False})
    view = View(vs.label(shop, path="labels.jsonl"))
    view.say(True)
    apply(view, who="first")
    assert view.session.team().answers.to_dict() == {"(unnamed)": 2, "first": 1}
    (notice,) = view.screen["notices"]
    assert "“first” on 2 answers" in notice["offers"][0]["confirm"]
    view.act("dismiss", text=notice["text"])
    view.take(view.read("menu"), "They are mine")
    colleague = vs.Session(shop, path="labels.jsonl", who="second")
    colleague.claim_unnamed()
    assert colleague.team().answers.to_dict() == {"first": 3}


def test_the_python_for_pairs_has_nothing_that_the_user_did_not_give():
    view = View(vs.label(vs.pairs(*vs.datasets.people(30)), path=None))
    assert "".join(outlook(view)["python"].split()) == "vs.label(vs.pairs(*vs.datasets.people(30)),path=None,)"
