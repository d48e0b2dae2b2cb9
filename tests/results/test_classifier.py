import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance
from sklearn.metrics import get_scorer
from sklearn.pipeline import make_pipeline

import vswidget as vs


@pytest.mark.parametrize("method", ["auto", "factvs", "optvs"])
def test_it_pickles_without_the_table(method):
    table = pd.DataFrame(np.random.default_rng(0).random((20_000, 2)), columns=["a", "b"])
    session = vs.Session(table, method=method)
    vs.simulate(session, "a + b < 0.8", 8, marks=[])
    pickled = pickle.dumps(session.classifier())
    assert len(pickled) < 150_000
    unlabeled = table.index.difference(session.labels.index)
    assert pickle.loads(pickled).predict(table)[unlabeled].equals(session.predict()[unlabeled])


def test_it_is_frozen_at_the_latest_answer(shop):
    session, red = vs.Session(shop, ["colour"]), shop[shop.colour == "red"]
    session.answer(red.index[0], True)
    classifier = session.classifier()
    session.answer(red.index[0], False)
    assert classifier.predict(red).all()
    assert not session.classifier().predict(red).any()


def test_it_takes_other_tables(finished, shop):
    classifier = finished.classifier()
    assert classifier.predict_proba(shop.iloc[:, ::-1].assign(extra=1)).equals(classifier.predict_proba(shop))
    assert classifier.predict_proba(shop[:5].assign(colour="mauve", weight=None)).between(0, 1).all()
    with pytest.raises(ValueError, match="no column 'weight'"):
        classifier.predict(shop.drop(columns="weight"))


def test_scikit_learn_accepts_it(finished, shop, wanted):
    model = finished.classifier().to_sklearn()
    assert get_scorer("roc_auc")(model, shop, wanted) > 0.99
    assert np.array_equal(make_pipeline(model).predict(shop), model.predict(shop.to_numpy()))
    assert permutation_importance(model, shop, wanted, n_repeats=1, random_state=0).importances_mean.min() > 0
