import pickle
import re
import threading
from contextvars import copy_context

import numpy as np
import pandas as pd
import pytest
from view import PLOTS, View

import vswidget as vs
from vswidget.cli import main
from vswidget.table.progress import on_progress, progress
from vswidget.tasks.pairs.candidates import search


def lists(rows, seed=0):
    left, right = vs.datasets.people(rows, seed=seed)
    left.index, right.index = "a" + left.index.astype(str), right.index + 5000
    truth = left.person.rename_axis("left").reset_index().merge(right.person.rename_axis("right").reset_index())
    return left.drop(columns="person"), right.drop(columns="person"), truth[["left", "right"]]


def as_set(pairs):
    return set(zip(pairs.left, pairs.right, strict=True))


def f_score(matches, truth):
    return 2 * len(as_set(matches) & as_set(truth)) / (len(matches) + len(truth))


def teach(session, truth, count):
    true = as_set(truth)
    for _ in range(count):
        query = session.ask()
        session.answer(query, (query.row["left"], query.row["right"]) in true)


@pytest.fixture(scope="module")
def people():
    return lists(200)


@pytest.fixture(scope="module")
def taught(people):
    session = vs.Session(vs.pairs(*people[:2]))
    teach(session, people[2], 25)
    return session


@pytest.fixture(scope="module")
def customers():
    left, right = vs.datasets.people(150)
    return pd.concat(
        [left, right.set_axis(left.columns, axis=1), right[:30].set_axis(left.columns, axis=1)], ignore_index=True
    )


def test_it_links_two_tables_with_other_column_names(taught, people):
    assert f_score(taught.matches(), people[2]) > 0.95
    assert taught.matches().probability.is_monotonic_decreasing
    assert as_set(taught.matches()) == set(taught.predict().loc[lambda match: match].index)
    assert taught.progress().one_to_one
    clusters = taught.clusters()
    assert len(clusters) == 400
    assert all(clusters["left", left] == clusters["right", right] for left, right in taught.matches().index)


def test_it_learns_that_a_row_may_have_many_matches(people):
    left, right, truth = people
    copies = [right.assign(city=right.city + "x" * n).set_axis(right.index + 1000 * n) for n in range(3)]
    truth = pd.concat([truth.assign(right=truth.right + 1000 * n) for n in range(3)])
    session = vs.Session(vs.pairs(left, pd.concat(copies)))
    teach(session, truth, 25)
    assert f_score(session.matches(), truth) > 0.93
    assert session.progress().one_to_one is False


def test_duplicates_come_as_groups_that_respect_every_answer(customers):
    session = vs.Session(vs.pairs(customers.drop(columns="person")))
    assert vs.simulate(session, customers.person, 25, marks=[25]).f_score[0] > 0.93
    copy, stranger = (150, 300), (0, 299)
    session.answer(copy[::-1], False)
    session.answer(stranger, True)
    clusters = session.clusters()
    for (left, right), label in session.labels.label.items():
        assert (clusters[left] == clusters[right]) == label
    rows = clusters.reset_index(name="cluster")
    within = rows.rename(columns={"index": "left"}).merge(rows.rename(columns={"index": "right"})).query("left < right")
    assert as_set(session.matches()) == as_set(within)


def test_a_rule_for_pairs_does_no_arithmetic(customers):
    session = vs.Session(vs.pairs(customers.drop(columns="person")))
    vs.simulate(session, customers.person, 25, marks=[])
    assert session.rule().faithful
    assert not re.search(r"[-+*/]", str(session.rule()))


def test_answers_that_contradict_each_other_are_raised(customers):
    session = vs.Session(vs.pairs(customers.drop(columns="person")))
    session.answer_many({(0, 1): True, (1, 2): True, (0, 2): False})
    assert session.suspects().query("contradicted").index.tolist() == [(0, 2)]
    assert session.clusters()[0] != session.clusters()[2]


@pytest.mark.parametrize("is_one_table", [False, True])
def test_answers_survive_a_shuffle_and_a_file(people, customers, is_one_table):
    tables = (
        [customers.drop(columns="person").drop_duplicates(ignore_index=True)]
        if is_one_table
        else [it.reset_index(drop=True) for it in people[:2]]
    )
    first = vs.Session(vs.pairs(*tables), path="auto")
    for label in [True, False] * 4:
        first.answer(first.ask(), label)
    first.answer((3, 170), False)
    orders = [np.random.default_rng(n).permutation(len(it)) for n, it in enumerate(tables)]
    for number, (table, order) in enumerate(zip(tables, orders, strict=True)):
        table.iloc[order].to_csv(f"{number}.csv", index=False)
    second = vs.Session(vs.pairs(*(f"{number}.csv" for number in range(len(tables)))), path="auto")

    def back(pair):
        pair = orders[0][pair[0]], orders[-1][pair[1]]
        return tuple(sorted(pair)) if is_one_table else pair

    assert {back(pair): label for pair, label in second.labels.label.items()} == first.labels.label.to_dict()
    assert set(map(back, second.matches().index)) == set(first.matches().index)
    assert vs.read_labels(first.path).label.to_dict() == first.labels.label.to_dict()


@pytest.mark.filterwarnings("ignore:.*follow their key")
def test_a_key_keeps_the_answers_of_an_edited_row(people):
    left, right = (table.reset_index(names="code") for table in people[:2])
    session = vs.Session(vs.pairs(left, right, key="code"), path="labels.jsonl")
    session.answer((0, 1), True)
    again = vs.Session(vs.pairs(left.assign(town="moved"), right, key="code"), path="labels.jsonl")
    assert again.labels.label.to_dict() == {(0, 1): True}
    assert "code" not in again.ask().row


def test_a_match_beyond_the_candidates_widens_the_search(people, monkeypatch):
    monkeypatch.setattr(search, "LINKING", search.Allowance(1, 1, 1))
    monkeypatch.setattr(search, "SCOUTS", 40)
    left, right, truth = people
    left, right = (pd.concat([it.set_axis(it.index.astype(str) + f"-{n}") for n in range(3)]) for it in (left, right))
    truth = pd.concat([truth.astype(str) + np.array([f"-{a}", f"-{b}"], object) for a in range(3) for b in range(3)])
    session = vs.Session(vs.pairs(left, right), path="labels.jsonl")
    session.answer_many({pair: pair in as_set(truth) for pair in session.matches().index[:40:5]})
    before, progress = len(as_set(session.matches()) & as_set(truth)) / len(truth), session.progress()
    assert before < 0.7
    assert progress.recall_range[0] < 0.7
    assert progress.beyond > 0.1 * len(truth)
    teach(session, truth, 24)
    assert f_score(session.matches(), truth) > 0.9
    assert as_set(vs.Session(vs.pairs(left, right), path="labels.jsonl").matches()) == as_set(session.matches())


def test_the_lining_up_can_be_corrected_and_is_kept(people):
    left, right, _ = people
    right = right.assign(name=right.first_name + " " + right.last_name).drop(columns=["first_name", "last_name"])
    given = vs.pairs(left, right, columns={"given": "name", "surname": "name", "town": None})
    assert "given + surname ↔ name" in repr(given)
    assert "born ↔ birth_date (date)" in repr(given)
    session = vs.Session(given, path="labels.jsonl")
    session.answer(session.ask(), False, because="given + surname")
    again = vs.Session(vs.pairs(left, right), path="labels.jsonl")
    assert "given + surname" in again.ask().row
    assert "town" not in again.ask().row
    again.configure(compare={})
    assert "town" in again.ask().row
    assert len(again.labels) == 1


def test_a_reason_gives_its_field_more_weight(people):
    weights = []
    for because in (None, "given"):
        session = vs.Session(vs.pairs(*people[:2]))
        rows = session._job.table.frame.query("surname > 0.95 and street > 0.9 and given < 0.6").index[:4]
        for row in rows[:3]:
            session.answer(row, False, because=because)
        weights.append(session.explain(rows[3]).weights["given"])
    assert weights[1] > weights[0] + 0.2


def test_known_pairs_are_imported_and_hints_are_evidence(people):
    left, right, truth = people
    session = vs.Session(vs.pairs(left, right))
    known = pd.concat([truth[:5].assign(label=True), pd.DataFrame({"left": ["a0"], "right": [5001], "label": False})])
    assert session.import_labels(known).added == 6
    teach(session, truth, 10)
    before = session.predict_proba()
    session.add_hint("same day", ("born == 1", True))
    same_day = session._job.table.frame.born == 1
    assert (session.predict_proba() - before)[same_day].mean() > 0
    assert session.hints.coverage["same day"] == pytest.approx(same_day.mean())
    assert f_score(pickle.loads(pickle.dumps(session.classifier())).matches(vs.pairs(left, right)), truth) > 0.9
    session.use_rule("born == 1")
    assert session.predict().drop(session.labels.index).equals(same_day.drop(session.labels.index))


def test_an_export_joins_the_tables_or_numbers_the_groups(taught, people, customers):
    joined = pd.read_parquet(taught.export("joined.parquet"))
    assert set(joined.left) == set(people[0].index)
    matched = joined.dropna(subset="right")
    assert as_set(matched) == as_set(taught.matches())
    assert matched.right_city.fillna("").tolist() == people[1].city[matched.right].fillna("").tolist()
    assert (matched.labeled_by == "user").sum() == taught.labels.label.sum()
    assert len(pd.read_csv(taught.export("inner.csv", only_matches=True))) == len(matched)
    session = vs.Session(vs.pairs(customers.drop(columns="person")))
    assert pd.read_csv(session.export("groups.csv")).cluster.tolist() == session.clusters().tolist()


def test_the_saved_model_links_new_files(taught):
    left, right, truth = lists(150, seed=1)
    model = vs.load(taught.classifier().save("link.vsw"))
    matches = model.matches(vs.pairs(left, right))
    assert f_score(matches, truth) > 0.93
    left.reset_index(names="code").to_csv("left.csv", index=False)
    right.reset_index(names="code").to_csv("right.csv", index=False)
    assert main(["predict", "link.vsw", "left.csv", "out.csv", "--pairs", "right.csv", "--only-matches"]) == 0
    out = pd.read_csv("out.csv")
    assert set(zip(out.left_code, out.right_code, strict=True)) == as_set(matches)
    for wrong, message in (
        (left, "vs.pairs"),
        (vs.pairs(left), "left, right"),
        (vs.pairs(left, right[["city"]]), "lacks"),
    ):
        with pytest.raises(ValueError, match=message):
            model.predict(wrong)


def test_audit_rule_explanation_and_plots(people):
    session = vs.Session(vs.pairs(*people[:2]))
    teach(session, people[2], 10)
    right = len(as_set(session.matches()) & as_set(people[2]))
    precision, recall, audit = right / len(session.matches()), right / len(people[2]), session.audit(30)
    while query := audit.ask():
        audit.answer(query, query.index in as_set(people[2]))
    assert audit.precision.low <= precision <= audit.precision.high
    assert audit.recall.low <= recall <= audit.recall.high
    assert session.rule().agreement > 0.85
    explanation = session.explain(session.matches().drop(session.labels.index, errors="ignore").index[0])
    assert "are a match" in explanation.headline
    assert explanation.weights.sum() > 0
    assert session.plot.hypotheses(x="born").layout.xaxis.title.text == "born"
    assert len(session.plot.shrinkage().data[0].x) > 5


def test_meaning_finds_pairs_that_share_no_letters():
    left = pd.DataFrame({"name": [f"{chr(97 + n) * 5} thing" for n in range(12)]})
    right = pd.DataFrame({"name": [f"{chr(945 + n) * 5} είδος" for n in range(12)]})

    def embed(texts):
        return np.eye(12)[[(ord(text[0]) - 97) % 848 for text in texts]]

    session = vs.Session(vs.pairs(left, right), embed=embed)
    session.answer_many({(0, 0): True, (1, 1): True, (0, 1): False, (2, 3): False})
    assert as_set(session.matches()) == {(n, n) for n in range(12)}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda a, b: vs.pairs(a[:0], b), "left table is empty"),
        (lambda a, b: vs.pairs(a, pd.concat([b, b])), "reset_index"),
        (lambda a, b: vs.pairs(a, b, columns={"given": "frist_name"}), "first_name"),
        (lambda a, b: vs.pairs(a[["town"]], b[["birth_date"]]), "Say which do"),
        (lambda a, b: vs.pairs(a, key="town"), "there twice"),
        (lambda a, b: vs.Session(vs.pairs(a), classes=[]), "no classes"),
        (lambda a, b: vs.Session(vs.pairs(a), key="given"), "goes to vs.pairs"),
        (lambda a, b: vs.Session(a, ["town"]).clusters(), "vs.pairs"),
    ],
)
def test_mistakes_are_named(people, make, message):
    with pytest.raises(ValueError, match=message):
        make(*people[:2])


@pytest.mark.parametrize("rows", [[["x", 1.5]], [["abc", None], ["xyz", None]], [["abc", 1.5]] * 3])
@pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
def test_tiny_tables(rows):
    table = pd.DataFrame(rows, columns=["name", "price"])
    for session in (vs.Session(vs.pairs(table)), vs.Session(vs.pairs(table, table))):
        while query := session.ask():
            session.answer(query, table.name[query.row["left"]] == table.name[query.row["right"]])
        assert session.progress().done
        assert session.clusters().nunique() == table.name.nunique()
        session.export("out.csv")


def test_colleagues_get_other_pairs_and_see_those_that_were_named(people):
    first, second = (vs.Session(vs.pairs(*people[:2]), path="labels.jsonl", who=who) for who in ("first", "second"))
    assert first.ask().index != second.ask().index
    first.answer(("a0", 5001), False)
    second.answer(("a0", 5001), True)
    assert first.disagreements().index.tolist() == [("a0", 5001)]
    first.undo()
    assert ("a0", 5001) in first.matches().index
    batch = first.batch(3).assign(label=False)
    assert second.import_labels(batch).added == 3


def test_the_widget_shows_every_tab(taught):
    view = View(vs.Labeler(taught))
    assert [cell["heading"] for cell in view.row["cells"]][:2] == ["given / first_name", "surname / last_name"]
    assert view.read("plots", **PLOTS | {"question": None, "steps": 5})["answers"] == 5
    assert view.read("summary")["advice"] == taught.progress().advice
    assert view.read("history", show="All", text="", first=0)["listing"]["columns"][:2] == [
        "left record",
        "right record",
    ]
    for group in view.read("overview", threshold=0.4)["groups"]:
        assert view.read("rows", group=group["id"], threshold=0.4, first=0)["total"] < len(taught.predict())
    assert view.read("why", position=0, threshold=None)["headline"].startswith("Rows 'a")
    draft = view.read("setup")["draft"]
    assert "key" not in view.read("consequences", base=draft, draft=draft)["python"]


def test_examples_and_labels_of_several_levels(people):
    left = people[0][:40].set_axis(pd.MultiIndex.from_product([range(4), range(10)]))
    clusters = vs.Session(vs.pairs(left, people[1]), examples=[((1, 2), 5000)]).clusters().to_dict()
    assert clusters["left", (1, 2)] == clusters["right", 5000]


@pytest.fixture
def held_search(monkeypatch):
    """A wider search waits, after its first records, until the test lets it go on."""
    begun, allowed, partners = threading.Event(), threading.Event(), search.partners

    def held(directions, seekers, others, reach, advance):
        found = partners(directions, seekers, others, reach, advance)
        if threading.current_thread() is not threading.main_thread():
            begun.set()
            assert allowed.wait(30)
        return found

    monkeypatch.setattr(search, "partners", held)
    yield begun, allowed
    allowed.set()


def beyond(session):
    """A pair that the first search passed over."""
    return session._job.table.frame.query("vswidget_search == 1").index[0]


@pytest.mark.parametrize("is_stopped", [False, True])
def test_the_page_goes_on_while_the_search_widens(people, held_search, is_stopped):
    begun, allowed = held_search
    view = View(vs.label(vs.pairs(*people[:2]), path=None))
    session, size = view.session, len(view.session.predict())
    view.say(True, position=session.row(beyond(session)).position)
    assert begun.wait(30)
    view.say(False)
    (notice,) = view.screen["notices"]
    assert re.search(r"Finding pairs: [1-9]\d?%", notice["text"])
    if is_stopped:
        view.take([notice], "Stop")
    allowed.set()
    view.labeler._page.long_work["search"].thread.join()
    assert (len(session.predict()) == size) == is_stopped
    # Once the pairs have moved, the position on screen is another pair's.
    assert ("error" in view.send("answer", position=view.row["position"], said={"label": False})) != is_stopped
    view.say(False)
    assert (view.screen["notices"], len(session.labels)) == ([], 4 if is_stopped else 3)


def test_an_interrupted_widening_keeps_the_answer_and_is_not_begun_again(people, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    session = vs.Session(vs.pairs(*people[:2]), path="labels.jsonl")
    with monkeypatch.context() as patch:
        patch.setattr(search, "partners", interrupted)
        with pytest.raises(KeyboardInterrupt):
            session.answer(beyond(session), True)
        session.answer(session.ask(), False)
    assert session.labels.label.tolist() == [True, False]
    assert len(vs.Session(vs.pairs(*people[:2]), path="labels.jsonl").predict()) > len(session.predict())


def test_a_program_waits_for_the_wider_search_though_its_session_has_a_page(people):
    session = vs.label(vs.pairs(*people[:2]), path=None).session
    size = len(session.predict())
    session.answer(beyond(session), True)
    assert len(session.predict()) > size


def test_an_audit_keeps_its_pairs_when_the_search_widens(people):
    session = vs.Session(vs.pairs(*people[:2]))
    teach(session, people[2], 4)
    audit = session.audit(8)
    audit.answer(audit.ask(), True)
    second = audit.ask().index
    session.answer(beyond(session), True)
    assert (audit.remaining, audit.ask().index) == (7, second)


@pytest.fixture
def widening(people, held_search):
    """A page whose wider search is under way, and a function that lets that end."""
    begun, allowed = held_search
    view = View(vs.label(vs.pairs(*people[:2]), path=None))
    view.say(True, position=view.session.row(beyond(view.session)).position)
    assert begun.wait(30)

    def finish():
        allowed.set()
        view.labeler._page.long_work["search"].thread.join()

    return view, finish


def test_an_undo_stops_the_search_that_its_answer_called_for(widening):
    view, _ = widening
    view.act("undo")
    assert view.screen["notices"] == []


def test_a_search_that_ends_during_a_press_does_not_get_another_pair_labeled(widening, monkeypatch):
    view, finish = widening
    page = view.labeler._page
    begin = page.begin
    monkeypatch.setattr(page, "begin", lambda stamp: (begin(stamp), finish()))
    assert "moved on" in view.send("answer", position=view.row["position"], said={"label": False})["error"]
    assert len(view.session.labels) == 1


def test_a_search_that_fails_says_so_and_can_be_tried_again(widening, monkeypatch):
    def no_memory(*_):
        raise MemoryError

    view, finish = widening
    size = len(view.session.predict())
    with monkeypatch.context() as patch:
        patch.setattr(search, "_scouted", no_memory)
        finish()
    view.refresh()
    assert "MemoryError" in view.screen["notices"][0]["text"]
    view.take(view.screen["notices"], "Try again")
    finish()
    assert len(view.session.predict()) > size


def test_a_report_of_progress_may_wait_for_a_thread_that_shows_a_bar():
    def report(text):
        thread = threading.Thread(target=lambda: list(progress("Other work", range(2))), daemon=True)
        thread.start()
        thread.join(30)
        assert not thread.is_alive()
        told.append(text)

    told, context = [], copy_context()
    context.run(on_progress.set, report)
    assert context.run(lambda: list(progress("Work", "ab"))) == ["a", "b"]
    assert told == ["Work: 0%.", "Work: 50%.", "Work: 100%."]
