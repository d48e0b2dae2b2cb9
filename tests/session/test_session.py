import pandas as pd
import pytest

import vswidget as vs


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"loss": "greedy"},
        {"method": "factvs"},
        {"method": "factvs", "loss": "squared", "options": vs.Options(kernel="polynomial")},
        {"method": "optvs"},
        {"method": "da2"},
        {"combine": "any"},
        {"combine": ("all", "Cheap?", ("not", "Bright?"))},
    ],
    ids=str,
)
def test_it_learns_from_no_labels(shop, questions, truth, options):
    curve = vs.simulate(vs.Session(shop, questions, **options), truth, 45, marks=[45])
    assert curve.f_score.item() > (0.75 if options.get("method") in ("optvs", "da2") else 0.9)


def test_the_same_seed_asks_the_same_rows(shop, questions, truth):
    first, again, other = (
        vs.simulate(vs.Session(shop, questions, seed=s), truth, 12).position.tolist() for s in (0, 0, 1)
    )
    assert first == again != other


def test_asking_and_reading_change_nothing(shop, questions, truth):
    quiet, busy = vs.Session(shop, questions), vs.Session(shop, questions)
    for _ in range(8):
        assert busy.ask() == busy.ask()
        busy.progress(), busy.plot.hypotheses(), busy.suspects(), busy.predict()
        assert vs.simulate(busy, truth, 1).equals(vs.simulate(quiet, truth, 1))


def test_undo_brings_the_row_back_and_redo_the_next(trained):
    query, before = trained.ask(), trained.predict_proba()
    trained.answer(query, False)
    following = trained.ask()
    assert trained.undo()
    assert trained.ask() == query
    assert trained.predict_proba().equals(before)
    assert trained.redo()
    assert trained.ask() == following
    assert not trained.redo()


def test_a_bare_label_fixes_only_what_it_implies(shop, questions):
    session = vs.Session(shop, questions)
    session.answer(0, True)
    session.answer(1, False)
    session.answer(2, {"Cheap?": True})
    assert session.labels.astype(object).fillna("?").to_numpy().tolist() == [
        [True] * 3,
        ["?", "?", False],
        [True, "?", "?"],
    ]


@pytest.mark.parametrize("method", ["auto", "factvs", "optvs"])
@pytest.mark.parametrize("label", [True, False])
def test_one_sided_answers_keep_it_going(shop, questions, method, label):
    session = vs.Session(shop, questions, method=method)
    for _ in range(8):
        session.answer(session.ask(), label)
    assert len(session.labels) == 8
    assert (session.predict().mean() > 0.5) == label


@pytest.mark.parametrize("method", ["auto", "factvs", "optvs"])
def test_contradictions_are_pointed_out(method):
    session = vs.Session(pd.DataFrame({"year": [2020, 2020, 2021, 2022, 2023]}), method=method)
    session.answer(0, True)
    session.answer(1, False)
    assert session.ask() is not None
    assert session.suspects().identical.to_dict() == {0: True, 1: True}


def test_a_labeled_row_keeps_its_label(trained):
    surest = trained.matches().index.difference(trained.labels.index)[0]
    trained.answer(surest, False)
    assert not trained.predict()[surest]
    assert trained.predict_proba()[surest] == 0


def test_matches_come_surest_first_and_probabilities_show_why(trained):
    chances = trained.predict_proba()
    assert chances[trained.matches(0.2).index].is_monotonic_decreasing
    assert set(trained.matches(0.2).index) == set(chances.index[chances > 0.2])
    assert trained.predict_proba(by_question=True).prod(axis=1).to_numpy() == pytest.approx(chances, abs=1e-6)


def test_a_skipped_row_is_not_asked_again(shop):
    session, asked = vs.Session(shop[:6], ["price"]), []
    while query := session.ask():
        asked.append(query.position)
        session.skip(query)
    assert sorted(asked) == list(range(6))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"questions": ["prise"]}, "'prise'.*'price'"),
        ({"method": "fact"}, "'fact'.*'factvs'"),
        ({"sead": 1}, "'sead'.*'seed'"),
        ({"questions": {"label": ["price"]}}, 'called "label"'),
        ({"key": "colour"}, "twice"),
    ],
)
def test_a_mistake_is_named_with_the_nearest_right_thing(shop, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        vs.Session(shop, **options)


def test_a_bad_answer_changes_nothing(shop, questions):
    session = vs.Session(shop.set_axis([0, 0, *range(2, 600)]), questions)
    for row, answers, message in [
        (2, {"Chep?": True}, "'Cheap\\?'"),
        (2, "maybe", "not an answer"),
        (0, True, "position="),
    ]:
        with pytest.raises(ValueError, match=message):
            session.answer(row, answers)
    assert session.labels.empty


def test_labels_are_imported_in_any_spelling_as_one_step(shop, questions):
    session = vs.Session(shop, questions)
    session.import_labels(pd.Series(["YES", "no", 1, 0.0, True, "", None], dtype=object))
    assert session.labels.label.to_dict() == {0: True, 1: False, 2: True, 3: False, 4: True}
    with pytest.raises(ValueError, match=r"Row 9.*Nothing was imported"):
        session.import_labels(pd.Series({8: "yes", 9: "perhaps"}))
    session.undo()
    assert session.labels.empty
