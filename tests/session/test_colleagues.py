from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.core.jobs.colleagues import krippendorff_alpha
from vswidget.engine.reliability import likeliest_rates, starting_rates

CHEAP = {"Cheap?": ["price"]}


def team(shop, *names, path="shared"):
    return [vs.Session(shop, CHEAP, path=path, who=name) for name in names]


def test_answers_are_kept_side_by_side_until_someone_settles(shop):
    first, second = team(shop, "first", "second")
    for row in range(4):
        first.answer(row, True)
        second.answer(row, row != 2)
    assert first.disagreements().to_dict("index") == {2: {"first": True, "second": False}}
    assert pd.isna(first.labels.label[2])
    second.settle(2, False)
    assert first.disagreements().empty
    assert not first.labels.label[2]
    assert not first.predict()[2]
    second.undo()
    assert len(first.disagreements()) == 1


def test_undo_and_starting_over_are_ones_own(shop):
    first, second = team(shop, "first", "second")
    first.answer(0, True)
    second.answer(0, True)
    second.answer(1, False)
    assert team(shop, "first")[0].undo()
    assert not first.undo()
    first.answer(2, True)
    first.start_over()
    assert second.labels.label.to_dict() == {0: True, 1: False}


def test_people_get_different_rows_but_for_one_in_ten(shop):
    people, seen = team(shop, "first", "second"), [set(), set()]
    for _ in range(20):
        queries = [person.ask() for person in people]
        assert queries[0].index != queries[1].index
        for person, query, rows in zip(people, queries, seen, strict=True):
            person.answer(query, shop.price[query.index] < 40)
            rows.add(query.index)
    assert len(seen[0] & seen[1]) == 4
    assert people[0].agreement() == 1


def test_the_result_does_not_depend_on_who_answered_first(shop):
    said = {"a": shop.price[:12] < 40, "b": shop.price[6:18] < 55, "c": shop.price[3:15] < 40}
    results = []
    for order in list(permutations(said))[::2]:
        session = vs.Session(shop, CHEAP)
        for name in order:
            session.import_labels(said[name], who=name)
        results.append(session.predict_proba())
    assert all(result.equals(results[0]) for result in results)


def test_someone_who_proves_unreliable_is_outweighed(shop):
    session, truth = vs.Session(shop, CHEAP), shop.price < 40
    session.import_labels(truth[:40], who="careful")
    session.import_labels(truth[20:80] ^ (np.arange(60) % 4 == 0), who="hasty")
    assert len(session.disagreements()) == 5
    assert (session.predict() != truth).sum() <= 8


def test_error_rates_are_recovered():
    rng, rates = np.random.default_rng(0), np.array([0.002, 0.05, 0.25])
    votes = ((rng.random(2000) < 0.5) ^ (rng.random((3, 2000)) < rates[:, None])).astype(float)
    found = likeliest_rates(votes, np.full(2000, 0.5), starting_rates(3))
    assert np.abs(found - rates).max() < 0.05


@pytest.mark.parametrize("seed", range(5))
def test_agreement_is_krippendorffs_alpha_by_its_pairs(seed):
    rng = np.random.default_rng(seed)
    rows = [rng.integers(3, size=rng.integers(1, 5)).tolist() for _ in range(20)]
    paired = [row for row in rows if len(row) > 1]
    values = [value for row in paired for value in row]
    observed = sum(a != b for row in paired for a, b in permutations(row, 2) for _ in range(6 // (len(row) - 1))) / 6
    expected = np.mean([a != b for a, b in permutations(values, 2)])
    assert krippendorff_alpha(rows) == pytest.approx(1 - observed / len(values) / expected)


def test_another_journal_is_imported_by_content_and_reported(shop):
    theirs = vs.Session(shop[::-1].reset_index(drop=True), CHEAP, path="theirs")
    for row in (599, 598, 597, 0):
        theirs.answer(row, True)
    ours = vs.Session(shop[:-1], CHEAP)
    ours.import_labels(pd.Series({0: True, 1: False}), who="second")
    with pytest.warns(UserWarning, match="Could not place 1 row"):
        report = ours.import_labels("theirs", who="second")
    assert (report.added, report.changed, report.unchanged, report.unplaced) == (1, 1, 1, [0])
    assert ours.labels.label.to_dict() == {0: True, 1: True, 2: True}


def test_a_batch_is_unlike_rows_that_come_back_from_a_spreadsheet(trained, shop, wanted):
    before, batch = trained.labels, trained.batch(10)
    assert batch.drop(columns="vswidget_row").equals(shop.loc[batch.index])
    assert len(batch.index.difference(before.index)) == 10
    batch.assign(label=wanted.map({True: "yes", False: "no"})).sample(frac=1).to_csv("batch.csv", index=False)
    assert trained.import_labels(pd.read_csv("batch.csv"), who="second").added == 10
    assert (trained.labels.label[batch.index] == wanted[batch.index]).all()


def test_one_questions_column_leaves_the_others(shop, questions):
    session = vs.Session(shop, questions)
    session.answer(0, {"Cheap?": True, "Bright?": True})
    session.answer(1, {"Bright?": False})
    session.import_labels(pd.DataFrame({"Cheap?": [False, True]}))
    assert session.labels.to_numpy().tolist() == [[False, True, False], [True, False, False]]


def test_labels_of_a_table_whose_index_repeats_go_out_and_in(shop):
    table = shop.set_axis(shop.index % 3)
    session, other = vs.Session(table, CHEAP), vs.Session(table[::-1], CHEAP)
    for position in (0, 3, 4):
        session.answer(session.row(position=position), position == 3)
    with pytest.raises(ValueError, match="labeled"):
        other.import_labels(session.labels[1:])
    other.import_labels(session.labeled())
    assert other.labeled().equals(session.labeled())
    assert session.labeled().price.tolist() == shop.price[[0, 3, 4]].tolist()


def test_old_labels_of_rows_that_are_gone_are_reported(shop):
    with pytest.warns(UserWarning, match="2 rows"):
        report = vs.Session(shop).import_labels(pd.Series({1: True, 900: False, 901: True}))
    assert (report.added, report.unplaced) == (1, [900, 901])


@pytest.mark.parametrize("columns", [[], ["colour"]])
@pytest.mark.parametrize("own", [False, True], ids=["plain table", "table with its own leftover index"])
def test_a_file_read_without_its_index_labels_the_rows_that_were_written(shop, wanted, columns, own):
    session, rows = vs.Session(shop.rename_axis("Unnamed: 0").reset_index() if own else shop, CHEAP), [531, 2, 48]
    shop.loc[rows, columns].assign(label=wanted).to_csv("labels.csv")
    session.import_labels(pd.read_csv("labels.csv"))
    assert session.labels.label.to_dict() == wanted[rows].to_dict()


def test_a_column_that_may_be_the_index_or_the_tables_own_is_refused(shop):
    table = shop.assign(**{"Unnamed: 0": shop.index + 1})
    session, labels = vs.Session(table, CHEAP), table.loc[[7, 9], ["Unnamed: 0"]].assign(label=True)
    with pytest.raises(ValueError, match="index_col=0"):
        session.import_labels(labels.reset_index(drop=True))
    session.import_labels(labels)
    assert session.labels.index.tolist() == [7, 9]


def test_cells_that_fit_rows_which_the_model_tells_apart_place_no_label():
    table = pd.DataFrame({"name": list("aabbc"), "price": [10, 90, 20, 20, 30]}, index=list("vwxyz"))
    session = vs.Session(table, CHEAP)
    with pytest.warns(UserWarning, match="or several do"):
        report = session.import_labels(pd.DataFrame({"name": list("abc"), "label": True}))
    assert (report.unplaced, session.labels.index.tolist()) == ([0], ["x", "z"])


def test_an_explanation_says_whose_label_it_is(shop):
    first, second = (vs.Session(shop, CHEAP, path="shared.jsonl", who=who) for who in ("first", "second"))
    first.import_labels(pd.Series({0: True, 1: False, 2: True, 3: True}))
    second.import_labels(pd.Series({0: False, 2: True, 3: False}))
    second.settle(3, True)
    headlines = [second.explain(row).headline for row in range(4)]
    assert ["you said so" in headline for headline in headlines] == [False, False, True, False]
    assert ("disagree" in headlines[0] or "disputed" in headlines[0], "colleague" in headlines[1]) == (True, True)
    assert "settled" in headlines[3]


def test_the_advice_to_stop_waits_until_disagreements_are_settled(shop):
    first, cheap = vs.Session(shop, CHEAP, who="first"), shop.price < 40
    while not first.progress().done:
        query = first.ask()
        first.answer(query, cheap[query.index])
    row = shop.price[first.labels.index].idxmax()
    first.import_labels(pd.Series({row: True}), who="second")
    assert "settle the 1 row" in first.progress().advice
    first.settle(row, False)
    assert "settle" not in first.progress().advice


def test_the_row_numbers_of_a_parquet_source_come_back_from_a_spreadsheet(shop):
    shop.to_parquet("shop.parquet")
    session = vs.Session("shop.parquet", CHEAP)
    batch = session.batch(3).assign(label=True)
    batch.label.to_csv("labels.csv")
    session.import_labels(pd.read_csv("labels.csv"))
    assert session.labels.index.tolist() == batch.index.tolist()


def test_a_name_is_one_person_in_any_letter_case(shop):
    capital, small = team(shop, "First", " first")
    capital.answer(0, True)
    small.answer(0, False)
    assert (capital.labels.label.to_dict(), capital.team().index.tolist()) == ({0: False}, ["First"])


def test_keeping_ones_own_answer_leaves_a_row_settled_and_changing_it_does_not(shop):
    first, second = team(shop, "first", "second")
    first.answer(0, True)
    second.answer(0, False)
    second.settle(0, False)
    first.answer(0, True)
    assert (first.labels.label.to_dict(), len(first.disagreements())) == ({0: False}, 0)
    second.answer(0, True)
    assert first.labels.label.to_dict() == {0: True}


def test_each_person_has_their_own_audit_and_starting_over_leaves_it(shop):
    first, second = team(shop, "first", "second")
    first.import_labels(shop.price[:20] < 40)
    second.answer(30, True)
    audit = first.audit(8)
    audit.answer(audit.ask(), True)
    assert second.audit(8).remaining == 8
    second.start_over()
    assert first.audits[0].remaining == 7


def test_batches_and_screens_never_share_a_row(shop):
    first, second = team(shop, "first", "second")
    rows = [*first.batch(5).index, *first.batch(5).index, *second.batch(5).index, second.ask().index]
    assert len(set(rows)) == 16


@pytest.mark.parametrize("own_journal", [True, False])
def test_a_batch_finds_its_rows_whatever_a_spreadsheet_does_to_their_cells(shop, own_journal):
    table = shop.assign(day=pd.date_range("2024-01-01", periods=600), label="theirs")
    session = vs.Session(table, CHEAP)
    batch = session.batch(12)
    filled = batch.assign(day=batch.day.dt.strftime("%d.%m.%y"), vswidget_label=batch.price < 40, note="seen", by="me")
    filled.sample(frac=1).to_csv("batch.csv", sep=";", decimal=",", index=False, float_format="%.1f")
    session = session if own_journal else vs.Session(table[::-1], CHEAP)
    with pytest.warns(vs.JournalNotice, match="Not read: 'by'"):
        assert session.import_labels(pd.read_csv("batch.csv", sep=";")).added == 12
    labeled = session.labeled().loc[batch.index]
    assert (labeled.vswidget_label.tolist(), set(labeled.label)) == ((batch.price < 40).tolist(), {"theirs"})
    assert pd.read_csv(session.export("out.csv")).note.count() == 12


def test_a_tables_own_labels_are_not_taken_for_a_batchs_answers(shop):
    session = vs.Session(shop.assign(label=shop.weight > 5), CHEAP)
    with pytest.raises(ValueError, match="the table's own"):
        session.import_labels(session.batch(8))
    batch = session.batch(8)
    assert session.import_labels(batch.assign(label=~batch.label)).added == 8


def test_an_export_says_who_answered_and_calls_no_unsure_row_the_models(shop):
    first, second = team(shop, "first", "second")
    first.answer_many({0: True, 1: None, 2: True})
    second.answer(2, False, note="too heavy")
    added = pd.read_csv(first.export("out.csv"), keep_default_na=False)[:4]
    assert added.labeled_by.tolist() == ["user", "unsure", "disputed", "model"]
    assert added.answered_by.tolist() == ["first", "first", "first, second", ""]
    assert added.note.tolist() == ["", "", "second: too heavy", ""]
    assert first.disagreements().note.tolist() == ["second: too heavy"]


@pytest.mark.parametrize(("overlap", "shared"), [(0, 0), (0.5, 10), ("everyone", 10)])
def test_the_owner_chooses_how_many_rows_two_people_see(shop, overlap, shared):
    people = [vs.Session(shop, CHEAP, path="shared", who=who, overlap=overlap) for who in "ab"]
    for person in people * 10:
        query = person.ask()
        person.answer(query, shop.price[query.index] < 40)
    assert people[0].team().shared.tolist() == [shared, shared]
