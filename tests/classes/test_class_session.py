import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import vswidget as vs


def test_an_empty_list_grows_into_the_classes_and_survives_a_restart(parcels, tmp_path):
    table, truth = parcels
    session = vs.Session(table, classes=[], path=tmp_path / "j.jsonl")
    assert session.predict().isna().all()
    assert session.predict_proba().shape == (400, 0)
    for _ in range(30):
        query = session.ask()
        session.answer(query, truth[query.index])
    chances, predicted = session.predict_proba(), session.predict()
    assert set(session.classes) == set(truth)
    assert list(chances) == list(predicted.cat.categories) == session.classes
    assert chances.sum(axis=1).to_numpy() == pytest.approx(1)
    assert chances.idxmax(axis=1).tolist() == predicted.tolist()
    assert (predicted == truth).mean() > 0.85
    again = vs.Session(table, classes=[], path=tmp_path / "j.jsonl")
    assert again.predict_proba().equals(chances)
    assert again.ask().index == session.ask().index


@pytest.mark.parametrize(
    "names", [[10, 20, 30, 40], ["a", 2, "c", 4], list(pd.cut([0, 1, 2, 3], 4)), pd.Categorical(list("wxyz"))], ids=str
)
def test_names_come_back_as_given(parcels, names):
    table, truth = parcels
    session = vs.Session(table, classes=names)
    for index, number in zip(table.index[:12], pd.factorize(truth)[0], strict=False):
        session.answer(index, names[number])
    assert session.classes == list(session.predict_proba()) == list(names)
    assert type(session.predict().tolist()[0]) is type(names[0])
    assert vs.load(session.classifier().save("model.vsw")).predict(table).cat.categories.tolist() == list(names)


def test_renaming_and_merging_lose_no_answer_and_can_be_undone(sorter):
    session = sorter()
    labels, chances = session.labels, session.predict_proba()
    session.rename_class("box", "carton")
    assert session.predict_proba().equals(chances.rename(columns={"box": "carton"}))
    session.merge_classes("carton", into="crate")
    assert session.labels["label"].tolist() == labels["label"].astype(str).replace("box", "crate").tolist()
    assert set(session.predict()) == {"letter", "crate", "fragile"}
    session.add_class("pallet")
    assert "pallet" not in set(session.predict())
    assert [session.undo() for _ in range(3)] == [True] * 3
    assert session.labels.equals(labels)
    assert session.predict_proba().equals(chances)


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_answers_changes_and_undos_matches_a_plain_record(parcels, seed):
    rng, table = np.random.default_rng(seed), parcels[0][:12]
    session, past = vs.Session(table, classes=[], path="j.jsonl"), [{}]
    for act in rng.choice(["answer", "move", "undo"], 30, p=[0.5, 0.3, 0.2]):
        row, (old, new) = int(rng.choice(table.index)), rng.choice(list("abcd"), 2, replace=False).tolist()
        if act == "answer":
            session.answer(row, new)
            past.append(past[-1] | {row: new})
        elif act == "undo" and session.undo():
            past.pop()
        elif act == "move" and old in session.classes:
            session.merge_classes(old, into=new) if new in session.classes else session.rename_class(old, new)
            past.append({row: new if name == old else name for row, name in past[-1].items()})
        assert session.labels["label"].to_dict() == past[-1]
    assert vs.Session(table, classes=[], path="j.jsonl").labels.equals(session.labels)


def test_skip_unsure_and_not_this_class(sorter):
    session = sorter(20)
    before, rows = session.predict_proba(), []
    for respond in (session.skip, lambda query: session.answer(query, None)):
        rows.append((query := session.ask()).index)
        respond(query)
    assert session.predict_proba().equals(before)
    query = session.ask()
    guess = max(query.guesses, key=query.guesses.get)
    session.answer(query, {guess: False})
    assert session.predict_proba().loc[query.index, guess] == 0
    assert session.predict()[query.index] != guess
    assert len({*rows, query.index, session.ask().index}) == 4
    session.answer(query, dict.fromkeys(session.classes, False))
    assert session.predict_proba().sum(axis=1).to_numpy() == pytest.approx(1)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda s: s.answer(s.ask(), "bxo"), "box"),
        (lambda s: s.answer(s.ask(), ["box", "crate"]), "one class"),
        (lambda s: s.add_class(" Box"), "case, spaces"),
        (lambda s: s.rename_class("crate", "BOX"), "case, spaces"),
        (lambda s: s.merge_classes("box", into="tub"), "tub"),
        (lambda s: s.import_labels(pd.Series({1300: "box", 1303: "tub"})), "Nothing was imported"),
        (lambda s: s.predict(threshold=0.3), "yes or no"),
        (lambda s: s.predict_proba(by_question=True), "no questions"),
        (lambda s: s.matches(), "no matches"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(sorter, act, message):
    session = sorter(8)
    before = session.labels, session.classes
    with pytest.raises(ValueError, match=message):
        act(session)
    assert session.labels.equals(before[0])
    assert session.classes == before[1]


def test_options_that_do_not_fit_classes_are_refused(parcels, tmp_path):
    table, path = parcels[0], tmp_path / "j.jsonl"
    vs.Session(table, path=path).answer(1000, True)
    saved = path.read_bytes()
    for options, message in [
        ({"classes": range(201)}, "200"),
        ({"classes": ["a b", "A  B"]}, "case, spaces"),
        ({"classes": [], "method": "optvs"}, "yes or no"),
    ]:
        with pytest.raises(ValueError, match=message):
            vs.Session(table, **options)
    assert path.read_bytes() == saved


def test_the_cell_cannot_bring_a_second_spelling_into_a_journal(sorter):
    sorter(20, classes=[], path="j.jsonl").rename_class("box", "Box")
    assert "Box" in sorter(0, classes=["box", "crate"], path="j.jsonl").classes
    for classes in (["letter", "CRATE"], ["Crate"]):
        with pytest.raises(ValueError, match="case, spaces"):
            sorter(0, classes=classes, path="j.jsonl")


def test_classes_merge_into_a_new_name(sorter):
    session = sorter(20)
    session.merge_classes("box", "crate", into="parcel")
    assert (set(session.classes), len(session.labels.dropna())) == ({"letter", "parcel", "fragile"}, 20)


def test_a_journal_is_imported_with_the_classes_that_it_rules_out(sorter):
    sorter(20, path="j.jsonl").answer(1300, {"box": False})
    session = sorter(0, classes=[])
    session.import_labels("j.jsonl")
    assert session.predict_proba().loc[1300, "box"] == 0


def test_a_batch_covers_every_border(sorter):
    weights = sorter(40).batch(8).weight
    assert weights.between(7, 13).sum() >= 2
    assert weights.between(17, 23).sum() >= 2


def test_rows_outside_the_limits_are_never_asked_and_have_no_class(parcels):
    table, truth = parcels
    session = vs.Session(table, classes=[], where={"weight": (5, None)})
    curve = vs.simulate(session, truth, 14, marks=[1, 14])
    assert (table.weight[session.labels.index] >= 5).all()
    for predicted in (session.predict(), session.classifier().predict(table), session.rule().predict(table)):
        assert predicted.isna().tolist() == (table.weight < 5).tolist()
    inside = table.weight >= 5
    expected = f1_score(truth[inside], session.predict()[inside].astype(str), average="macro")
    assert curve["macro_f"].iloc[-1] == pytest.approx(expected)


def test_da2_asks_the_papers_rows_whatever_the_answers(parcels):
    table, truth = parcels
    session = vs.Session(table, classes=[], method="da2", budget=12)
    assert table.index[vs.simulate(session, truth, 20)["position"]].equals(vs.da2(table, 12).index)


def test_a_small_class_apart_is_met_early():
    x = np.random.default_rng(0).normal(size=(2000, 3))
    truth = np.where(np.arange(2000) < 20, "rare", np.where(x[:, 0] > 0, "right", "left"))
    x[:20, 1] += 7
    assert "rare" in vs.simulate(vs.Session(x, classes=[]), truth, 10)["label"].tolist()


def test_a_slip_is_the_first_suspect_and_gets_a_second_look(parcels, sorter):
    table, truth = parcels
    session, slip = sorter(), table.weight[:60][truth == "letter"].nsmallest(3).index[-1]
    session.answer(slip, "crate")
    suspects = session.suspects()
    assert (suspects.index[0], suspects["likelier"].iloc[0]) == (slip, "letter")
    assert (session.ask().index, session.ask().reason) == (slip, "second look")
    session.answer(slip, "crate")
    assert slip not in session.suspects().index


def test_colleagues_share_the_classes_and_their_disagreements_show(parcels, tmp_path):
    table, truth = parcels
    first, second = (vs.Session(table, classes=[], path=tmp_path / "j.jsonl", who=who) for who in ("first", "second"))
    first.import_labels(truth[:30])
    second.answer(1000, "pallet")
    assert first.classes == second.classes
    assert first.disagreements().index.tolist() == [1000]
    assert first.predict_proba().equals(second.predict_proba())


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_a_tiny_table_is_finished(parcels, rows):
    table, truth = (part[:rows] for part in parcels)
    session = vs.Session(table, classes=[])
    vs.simulate(session, truth, 5)
    assert session.ask() is None
    assert session.predict().tolist() == truth.tolist()
    assert session.progress().done


def test_an_import_follows_classes_that_were_renamed_or_merged(parcels):
    session, old = vs.Session(parcels[0], classes=[]), pd.Series(list("abc"), parcels[0].index[:3])
    session.import_labels(old)
    session.rename_class("a", "x")
    session.merge_classes("b", "x", into="y")
    assert session.import_labels(old).unchanged == 3
    assert (session.classes, session.labels.label.tolist()) == (["y", "c"], ["y", "y", "c"])


@pytest.mark.parametrize(("classes", "cells"), [(["1", "2"], [2.0, None, 1.0]), (["Box", "tub"], ["tub ", " ", "box"])])
def test_an_import_knows_a_class_that_a_spreadsheet_has_rewritten(parcels, classes, cells):
    session = vs.Session(parcels[0], classes=classes)
    session.import_labels(pd.Series(cells, parcels[0].index[:3]))
    assert session.labels.label.tolist() == classes[::-1]
