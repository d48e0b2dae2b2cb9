import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.inspection import permutation_importance
from sklearn.metrics import get_scorer
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import estimator_checks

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


def test_an_array_has_the_tables_order_whatever_that_of_the_questions(shop, wanted):
    table = shop.assign(unused=1.0)[["weight", "unused", "price"]].mask(shop.price < 5)
    session = vs.Session(table, ["price", "weight"])
    session.import_labels(wanted[:40])
    model, expected = session.classifier().to_sklearn(), session.predict_proba(table).tolist()
    assert model.feature_names_in_.tolist() == ["weight", "price"]
    for cells in (table.iloc[:, ::-1], table.to_numpy(), table[["weight", "price"]].to_numpy().tolist()):
        assert model.predict_proba(cells)[:, 1].tolist() == expected
    fitted = pickle.loads(pickle.dumps(model.fit(table.iloc[:, ::-1])))
    assert fitted.predict_proba(table.to_numpy()[:, ::-1])[:, 1].tolist() == expected


@pytest.mark.parametrize("voting", ["hard", "soft"])
@pytest.mark.parametrize("classes", [None, ["low", "high", "middle"]])
def test_it_votes_in_an_ensemble(shop, classes, voting):
    table = shop[["price", "weight"]].mask(shop.weight > 9.5)
    truth = (
        pd.cut(shop.price, [-1, 30, 60, 101], labels=["low", "middle", "high"]).astype(str)
        if classes
        else shop.price < 40
    )
    session = vs.Session(table, classes=classes)
    session.import_labels(truth[:40])
    ours = session.classifier().to_sklearn()
    members = [("ours", ours), ("tree", DecisionTreeClassifier())]
    ensemble = VotingClassifier(members, voting=voting, weights=[1e6, 1]).fit(table, truth)
    assert ensemble.predict(table).tolist() == ours.predict(table).tolist()
    with pytest.raises(ValueError, match="but this model gives"):
        ours.fit(table, ["a", "b"] * 300)


@pytest.mark.filterwarnings("ignore::vswidget.DriftWarning")
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_estimators_fit_returns_self",
        "check_estimators_overwrite_params",
        "check_estimators_pickle",
        "check_pipeline_consistency",
        "check_fit_score_takes_y",
        "check_fit_idempotent",
        "check_n_features_in_after_fitting",
        "check_dict_unchanged",
        "check_readonly_memmap_input",
        "check_methods_subset_invariance",
        "check_methods_sample_order_invariance",
        "check_fit2d_predict1d",
        "check_classifiers_regression_target",
        "check_classifier_data_not_an_array",
        "check_estimators_dtypes",
        "check_f_contiguous_array_estimator",
    ],
)
def test_scikit_learns_own_checks(check, on_an_array):
    """The others want a model to start unfitted, to learn from their data, or to take their names for its classes."""
    getattr(estimator_checks, check)("Estimator", on_an_array.to_sklearn())


@pytest.fixture(scope="module")
def on_an_array():
    session = vs.Session(np.linspace(-3, 3, 40)[:, None])
    session.import_labels(pd.Series({0: False, 10: False, 30: True, 39: True}))
    return session.classifier()
