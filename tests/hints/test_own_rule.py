"""A rule that the user dictates is the result everywhere."""

import pandas as pd
import pytest

import vswidget as vs

RULE = "price <= 50 and colour in ('red', 'blue')"


@pytest.fixture
def session(shop):
    session = vs.Session(shop, ["weight"], path="labels.jsonl")
    session.answer(shop.query(RULE).index[0], False)
    session.use_rule(RULE)
    return session


def test_it_drives_every_result_and_a_labeled_row_keeps_its_label(session, shop):
    by_rule, answered = shop.eval(RULE), session.labels.index[0]
    wanted = by_rule.mask(shop.index == answered, False)
    assert (session.predict() == wanted).all()
    assert session.matches().index.tolist() == shop.index[wanted].tolist()
    assert (vs.load(session.classifier().save("model.vsw")).predict(shop) == by_rule).all()
    assert (session.rule().predict(shop) == by_rule).all()
    exported = pd.read_csv(session.export("labeled.csv"))
    assert (exported.match == wanted).all()
    assert exported.labeled_by.value_counts().to_dict() == {"rule": len(shop) - 1, "user": 1}
    assert "labeled so, though it meets your rule" in str(session.explain(answered))
    assert "✗ price <= 50" in str(session.explain(shop.price.idxmax()))


def test_it_is_one_step_and_is_kept(session, shop):
    with pytest.warns(vs.JournalNotice, match="result is the rule"):
        assert (vs.Session(shop, path="labels.jsonl").predict() == session.predict()).all()
    ruled = session.predict()
    session.undo()
    learned = session.predict()
    assert (learned != ruled).any()
    session.redo()
    assert (session.predict() == ruled).all()
    session.use_rule(None)
    assert (session.predict() == learned).all()


def test_an_audit_measures_the_rule(session, shop):
    truth, audit = shop.eval("price <= 25 and colour in ('red', 'blue')"), session.audit(90)
    precision = truth[session.predict()].mean()
    while query := audit.ask():
        audit.answer(query, bool(truth[query.index]))
    assert audit.precision.low < precision < audit.precision.high < 0.8
    assert audit.recall.value > 0.9


def test_a_bad_rule_changes_nothing(session, shop):
    before = session.path.read_bytes()
    with pytest.raises(ValueError, match="Did you mean 'price'"):
        session.use_rule("prize < 3")
    assert session.path.read_bytes() == before
    with pytest.raises(ValueError, match="says yes or no"):
        vs.Session(shop, classes=["a", "b"]).use_rule(RULE)


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
def test_the_model_never_stands_in_unasked_for_a_rule_that_cannot_be_read(session, shop):
    reopened = vs.Session(shop.drop(columns="colour"), path="labels.jsonl")
    with pytest.raises(ValueError, match="does not fit this table"):
        reopened.predict()
    reopened.use_rule(None)
    assert len(reopened.predict()) == len(shop)
