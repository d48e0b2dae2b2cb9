import pickle
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import vswidget as vs


def test_progress_adds_up_the_probabilities(sorter):
    session = sorter(30)
    progress, chances, predicted = session.progress(), session.predict_proba(), session.predict()
    assert progress.accuracy == pytest.approx(chances.max(axis=1).mean(), abs=0.03)
    assert progress.accuracy_range[0] <= progress.accuracy <= progress.accuracy_range[1]
    assert progress.by_class["rows"].tolist() == predicted.value_counts(sort=False).tolist()
    assert progress.in_doubt == (chances.max(axis=1) < 0.9).sum()
    first, second, rows = progress.confused[0]
    assert rows == round(chances[first][predicted == second].sum() + chances[second][predicted == first].sum())
    assert not progress.done


def test_progress_is_never_sure_of_one_class_or_with_one_unmet(parcels, sorter):
    table, truth = parcels
    session = vs.Session(table, classes=[])
    session.import_labels(truth[truth == "box"][:50])
    assert (session.progress().accuracy, session.progress().done) == (None, False)
    session = sorter(100)
    session.add_class("pallet")
    assert 'looking for "pallet"' in session.progress().advice


def test_progress_says_stop_on_clean_classes():
    truth = np.arange(300) % 3
    session = vs.Session(np.random.default_rng(0).normal(size=(300, 2)) + 12 * truth[:, None], classes=[0, 1, 2])
    session.import_labels(pd.Series(truth[:80]))
    assert session.progress().done
    assert session.predict().tolist() == truth.tolist()


def test_an_audit_of_every_row_is_exact_even_if_a_class_is_renamed(parcels, sorter):
    truth, session = parcels[1], sorter(12)
    predicted, audit = session.predict(), session.audit(400)
    assert audit.ask().guesses == {}
    session.import_labels(truth[12:])
    session.rename_class("box", "carton")
    assert audit.ask() is None
    assert audit.accuracy == pytest.approx([(predicted == truth).mean()] * 3)
    assert audit.by_class["precision"]["carton"].value == pytest.approx((truth[predicted == "box"] == "box").mean())
    assert audit.by_class["recall"]["carton"].value == pytest.approx((predicted[truth == "box"] == "box").mean())
    assert "Accuracy" in str(audit)


def test_an_audit_is_resumed_after_a_restart(parcels, sorter):
    audit = sorter(12, path="j.jsonl").audit(12)
    for _ in range(5):
        audit.answer(query := audit.ask(), parcels[1][query.index])
    again = sorter(0, path="j.jsonl").audit(12)
    assert (again.remaining, again.ask().index, again.accuracy) == (7, audit.ask().index, audit.accuracy)


def test_an_audit_follows_a_merge(parcels, sorter):
    truth, session = parcels[1].replace("box", "crate"), sorter(12)
    predicted, audit = session.predict().astype(str).replace("box", "crate"), session.audit(400)
    session.merge_classes("box", into="crate")
    session.import_labels(truth[12:])
    assert audit.accuracy.value == pytest.approx((predicted == truth).mean())
    assert audit.by_class["precision"]["crate"].value == pytest.approx((truth[predicted == "crate"] == "crate").mean())


@pytest.mark.parametrize("where", [None, {"length": (40, None)}])
def test_the_case_gives_what_the_rules_predict(parcels, sorter, where):
    session = sorter(100, where=where)
    session.rename_class("box", "it's a box")
    rules, table = pickle.loads(pickle.dumps(session.rule())), parcels[0]
    database = sqlite3.connect(":memory:")
    table.to_sql("parcels", database)
    selected = [name for (name,) in database.execute(f"SELECT {rules.to_sql('sqlite')} FROM parcels")]
    database.close()
    assert selected == [None if pd.isna(name) else name for name in rules.predict(table)]
    inside = session.predict().notna()
    assert rules.agreement == pytest.approx((rules.predict(table) == session.predict())[inside].mean())
    assert rules.faithful
    assert "red" in str(rules["fragile"])


def test_the_classifier_and_the_export_carry_the_classes(parcels, sorter, tmp_path):
    table, session = parcels[0], sorter()
    rest, expected = table[60:], session.predict_proba()[60:]
    session.classifier().save(tmp_path / "model.vsw")
    for classifier in (vs.load(tmp_path / "model.vsw"), pickle.loads(pickle.dumps(session.classifier()))):
        pd.testing.assert_frame_equal(classifier.predict_proba(rest), expected, atol=1e-3)
    estimator = session.classifier().to_sklearn()
    assert estimator.classes_[estimator.predict_proba(rest).argmax(axis=1)].tolist() == session.predict()[60:].tolist()
    assert estimator.predict(rest).tolist() == session.predict()[60:].tolist()
    exported = pd.read_parquet(session.export(tmp_path / "sorted.parquet"))
    assert exported["class"].tolist() == session.predict().tolist()
    assert (exported["labeled_by"] == "user").sum() == 60


def test_a_model_saved_by_an_earlier_release_scores_as_it_did():
    model = vs.load(Path(__file__).parents[1] / "samples" / "classes.vsw")
    chances = model.predict_proba(pd.DataFrame({"weight": [8.0, 20.0], "colour": ["r", "w"]}))
    assert list(chances) == ["letter", 2, pd.Interval(20, 30)]
    assert chances.to_numpy() == pytest.approx(np.array([[0.414, 0.501, 0.085], [0.087, 0.282, 0.632]]), abs=0.001)


def test_a_class_of_three_rows_among_thousands_does_not_hold_up_the_advice():
    size = np.r_[np.random.default_rng(0).uniform(0, 1, 6000) + np.repeat([0, 2], 3000), 20, 20.1, 20.2]
    truth = pd.cut(pd.Series(size), [0, 1.5, 10, 30], labels=["small", "large", "huge"])
    session = vs.Session(pd.DataFrame({"size": size}), classes=[])
    for _ in range(50):
        query = session.ask()
        session.answer(query, truth[query.index])
    assert session.progress().done
    assert (session.predict().astype(str) == truth).all()


def test_the_expected_accuracy_allows_for_classes_that_have_not_been_named():
    table, said = pd.DataFrame({"x": np.arange(1_000) // 100 + np.arange(1_000) / 1e4}), [*range(0, 800, 100), 1, 2]
    labels = table.x.astype(int)[said]
    sessions = [vs.Session(table, classes=names) for names in ([], list(range(8)))]
    for session in sessions:
        session.import_labels(labels)
    growing, fixed = (session.progress().accuracy for session in sessions)
    assert growing / fixed == pytest.approx(1 - 7 / 11 / 2, abs=0.08)  # seven of ten answers are their class's only one
