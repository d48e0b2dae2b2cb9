import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.tasks.match.methods.method import Method


@pytest.fixture
def slipped():
    """Rows 0 to 49 are wanted, but row 20 was answered no."""
    session = vs.Session(pd.DataFrame({"x": np.arange(100.0)}))
    rows = np.arange(0, 100, 4)
    session.import_labels(pd.Series((rows < 50) & (rows != 20), rows))
    return session


def test_a_slip_is_the_first_suspect_and_costs_little(slipped):
    suspects = slipped.suspects()
    assert suspects.index[0] == 20
    assert {16, 24} <= set(suspects.conflicts_with[20])
    assert slipped.predict()[:48].sum() >= 43


def test_a_second_look_corrects_it(slipped):
    query = slipped.ask()
    assert (query.index, query.second_look) == (20, True)
    assert not slipped.labels.label[20]
    slipped.answer(query, True)
    assert slipped.predict()[:48].all()


def test_a_confirmed_answer_is_believed_and_left_alone(slipped):
    slipped.answer(slipped.ask(), False)
    assert 20 not in slipped.suspects().index
    assert slipped.classifier().predict_proba(pd.DataFrame({"x": [20.0]}))[0] < 0.5
    assert 20 not in vs.simulate(slipped, "x < 50 and x != 20", 15).position.tolist()


def test_labels_without_reasons_teach_each_question(shop, questions, wanted):
    session = vs.Session(shop, questions, examples=wanted.index[wanted][:1])
    assert vs.simulate(session, wanted, 40, marks=[40]).f_score.item() > 0.95


@pytest.mark.parametrize("seed", range(2))
def test_old_labels_have_their_slips_ranked_and_looked_at_between_new_rows(shop, seed):
    truth, flipped = shop.price < 40, shop.index % 20 == 0
    session = vs.Session(shop, ["price", "weight"], seed=seed)
    session.import_labels((truth ^ flipped)[:300])
    assert np.mean(session.suspects().index[:15] % 20 == 0) > 0.85
    old = vs.simulate(session, truth, 6).position < 300
    assert old.any()
    assert (old.cumsum() <= (~old).cumsum() + 1).all()


def test_second_looks_at_many_old_labels_are_fitted_last_and_reopen_the_same(shop, tmp_path, monkeypatch):
    truth, path = shop.price < 40, tmp_path / "labels.jsonl"
    session = vs.Session(shop, ["price"], path=path)
    session.import_labels((truth ^ (shop.index % 8 == 0))[:136])
    before, fitted, fit = session.predict_proba(), [], Method.fit
    monkeypatch.setattr(Method, "fit", lambda *given: fitted.append(len(given[1].answers)) or fit(*given))
    session.answer(session.row(position=0), bool(truth[0]))
    assert not session.predict_proba().equals(before)
    assert fitted == [136]
    for row in range(8, 136, 8):  # past one batch
        session.answer(session.row(position=row), bool(truth[row]))
    assert session.suspects().empty
    assert session.predict_proba().equals(vs.Session(shop, ["price"], path=path).predict_proba())
