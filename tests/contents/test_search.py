import numpy as np
import pandas as pd
import pytest
from prose import reviews

import vswidget as vs
from vswidget.engine.recall import may_miss
from vswidget.tasks.find import method as finding

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
TABLE, BROKE = reviews()


def read_until_done(session, truth):
    while not session.progress().done:
        query = session.ask()
        session.answer(query, bool(truth[query.index]))
    return session.progress()


@pytest.mark.parametrize(("found", "recall", "allowed"), [(18, 0.95, 0), (19, 0.95, 1), (95, 0.95, 5), (9, 1, 0)])
def test_the_matches_that_may_be_missed(found, recall, allowed):
    assert may_miss(found, recall) == allowed


def test_a_search_of_text_reads_the_matches_first_and_stops_early():
    session = vs.Session(TABLE, ["text"], goal="find", recall=0.8, about="broke")
    progress = read_until_done(session, BROKE)
    assert progress.found == BROKE.sum() == progress.matches_range[0]
    assert session.labels.label[: progress.found].mean() > 0.9
    assert progress.unread > len(TABLE) / 2
    assert session.ask().reason == "likely"
    assert progress.recall_at_least >= 0.8
    assert "You can stop: with 95% confidence" in progress.advice


def test_a_search_of_numbers_in_a_large_table_finds_its_matches(shop, questions, wanted, monkeypatch):
    monkeypatch.setattr(finding, "SLICE", 50)
    session = vs.Session(shop, questions, goal="find", examples=[wanted.idxmax()])
    assert vs.simulate(session, wanted, 40, marks=[]).empty
    assert session.labels.label.sum() > 25


def test_the_row_asked_is_the_likeliest_and_results_keep_read_matches_apart():
    session = vs.Session(TABLE, ["text"], goal="find", about="broke")
    session.import_labels(BROKE[:60])
    assert session.predict_proba()[session.ask().index] == pytest.approx(session.predict_proba()[60:].max())
    matches = session.matches()
    assert sorted(matches.index[matches.labeled_by == "user"]) == BROKE.index[:60][BROKE[:60]].tolist()
    assert (matches.labeled_by == "model").sum() == session.progress().matches - session.progress().found > 0


def test_rows_that_the_user_picked_are_no_evidence():
    session = vs.Session(TABLE, ["text"], goal="find", recall=0.5)
    session.import_labels(pd.concat([BROKE[BROKE][:5], BROKE[~BROKE][:240]]))
    assert not session.progress().done


def test_only_random_rows_end_a_search_and_they_still_count_after_reopening():
    session, reasons = vs.Session(TABLE, ["text"], goal="find", recall=0.7, about="broke", path="find.jsonl"), []
    while not session.progress().done:
        reasons.append((query := session.ask()).reason)
        session.answer(query, bool(BROKE[query.index]))
    assert (reasons[0], reasons[-1]) == ("likely", "sample")
    assert vs.Session(TABLE, path="find.jsonl").progress().done


def test_the_claim_leaves_out_skipped_rows():
    session = vs.Session(TABLE[:12], ["text"], goal="find")
    session.skip(session.ask())
    assert "leaves out 1 row" in read_until_done(session, BROKE).advice


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": "find", "classes": ["a", "b"]}, "classes="),
        ({"goal": "find", "method": "da2"}, 'use "auto"'),
        ({"goal": "find", "recall": 95}, "at most 1"),
        ({"recall": 0.9}, 'goal="find"'),
    ],
)
def test_options_that_do_not_go_together_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        vs.Session(TABLE, **options)


def test_early_advice_suggests_only_what_would_help(shop):
    def advice(table, **options):
        return vs.Session(table, goal="find", **options).progress().advice

    assert "about=" in advice(TABLE)
    assert "about=" not in advice(TABLE, about="it broke") + advice(shop)
    session = vs.Session(TABLE, goal="find", examples=[BROKE.idxmax()])
    session.answer(session.ask(), False)
    assert "random rows will show" in session.progress().advice


def test_a_rule_does_not_list_two_matches_by_their_rare_words():
    texts = [f"{text} serial{number % 200}x" for number, text in enumerate(TABLE.text[:400])]
    session = vs.Session(pd.DataFrame({"text": texts}), goal="find")
    session.import_labels(pd.Series(np.arange(400) % 200 == 0))
    assert not session.rule().faithful
