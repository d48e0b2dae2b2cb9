"""Hints as evidence. The mathematics is checked against enumeration and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from prose import reviews

import vswidget as vs
from vswidget.engine.hints.space import Opinion
from vswidget.engine.hints.teachers import teach
from vswidget.engine.scores import precision_recall_f
from vswidget.engine.spaces.protocol import Evidence
from vswidget.handover.rules.parsing import parse_rule
from vswidget.table.table import Table
from vswidget.tasks.match import near_rule
from vswidget.tasks.match.near_rule import NearRule

RNG = np.random.default_rng(0)
WIDE = pd.DataFrame(RNG.uniform(0, 100, (2_000, 8)).round(1), columns=list("abcdefgh"))
TRUTH = WIDE.eval("a < 40 and c > 30 and f > 55")
FLIPPED = pd.Series(RNG.random(2_000) < 0.1)


def f_after(answers, truth=TRUTH, **options):
    session = vs.Session(WIDE, **options)
    vs.simulate(session, truth, answers, marks=[])
    return session, precision_recall_f(session.predict().to_numpy(), truth.to_numpy())[2]


def points_of(frame):
    table = Table(frame)
    questions = table.questions(None, "all")
    return table, questions.columns, table.points(questions).placed()


def test_a_rule_with_moved_cuts_has_the_posterior_and_volume_that_enumeration_gives(monkeypatch):
    monkeypatch.setattr(near_rule, "FORGOTTEN_COLUMNS", 0)
    table, columns, points = points_of(WIDE[["a", "c"]])
    rule, said = parse_rule("a < 50 or c > 80", table), WIDE.eval("a < 42 or c > 85").to_numpy()[:14]
    evidence = Evidence(points.take(slice(14)), np.where(said, 0.99, 0.01), np.where(said, 0.01, 0.99))
    spaces = [
        NearRule.of(rule, columns, points, seed).narrow(evidence.take(slice(5))).narrow(evidence) for seed in range(8)
    ]

    first, second, _ = spaces[0].variants
    a, c = WIDE.a.to_numpy()[:60], WIDE.c.to_numpy()[:60]
    always_never = np.array([[True], [False]]).repeat(60, axis=1)
    holds = np.vstack([a < first.bounds[:, None], always_never])[:, None] | np.vstack(
        [c > second.bounds[:, None], always_never]
    )
    weights = np.exp(first.log_prior[:, None] + second.log_prior) * np.where(holds[..., :14] == said, 0.99, 0.01).prod(
        axis=2
    )
    assert np.mean([space.log_volume for space in spaces]) == pytest.approx(np.log(weights.sum()), abs=0.2)
    sampled = np.mean([space.probability(points.take(slice(60))) for space in spaces], axis=0)
    assert sampled == pytest.approx(np.tensordot(weights, holds, 2) / weights.sum(), abs=0.06)


def test_the_stored_trees_score_as_scikit_learn_did_and_no_row_scores_itself():
    points = points_of(WIDE)[2]
    teacher, scores = teach(points, np.arange(1_000), FLIPPED.to_numpy(float)[:, None])
    assert teacher(points)[1_000:] == pytest.approx(scores[1_000:], abs=1e-5)
    assert (
        abs(np.corrcoef(scores[:1_000, 0], FLIPPED[:1_000])[0, 1])
        < 0.1
        < np.corrcoef(teacher(points)[:1_000, 0], FLIPPED[:1_000])[0, 1]
    )


def test_the_rate_of_errors_in_old_labels_is_estimated_without_any_answer():
    own = Opinion.of(points_of(WIDE)[2], (TRUTH ^ FLIPPED).to_numpy(float), is_rule=False).known[1]
    assert 1 / (1 + np.exp(np.abs(own))) == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize("questions", [None, {"First?": list("abc"), "Second?": list("defgh")}])
def test_a_rough_rule_is_sharpened_by_a_few_answers_and_saved(questions):
    session, score = f_after(14, questions=questions, hints={"guess": "a < 50 and c > 20 and f > 62"})
    assert score > 0.85 > f_after(14, questions=questions)[1]
    fresh = WIDE.drop(session.labels.index)
    assert vs.load(session.classifier().save("model.vsw")).predict(fresh).equals(session.predict()[fresh.index])


def test_a_condition_that_the_rule_lacks_is_found():
    session, score = f_after(22, hints={"guess": "a < 45 and c > 30"})
    rules = session._job.task.view.hypotheses(session._learner.snapshot(), 0)
    assert (score > 0.9, all("f >" in rule for rule in rules), bool(rules)) == (True, True, True)


def test_old_labels_are_corrected_and_the_saved_model_does_without_them():
    session, score = f_after(30, hints={"old": TRUTH ^ FLIPPED})
    assert score > 0.9
    suspects, hint = session.suspects(hint="old"), session.hints.loc["old"]
    assert FLIPPED[suspects.index[:190]].mean() > 0.9
    assert suspects["wrong"].sum() == pytest.approx(FLIPPED.sum(), rel=0.2)
    assert hint.accuracy_low < 1 - FLIPPED.mean() < hint.accuracy_high
    model = vs.load(session.classifier().save("model.vsw"))
    assert model.predict_proba(WIDE).to_numpy() == pytest.approx(session.predict_proba(WIDE).to_numpy(), abs=1e-6)
    assert (model.predict(WIDE) == TRUTH).mean() > 0.96


@pytest.mark.parametrize("hint", [FLIPPED, ~TRUTH, "b > 50 and h < 20"], ids=["noise", "reversed", "wrong rule"])
def test_a_bad_hint_is_outvoted(hint):
    assert f_after(45, hints={"bad": hint})[1] > 0.9


@pytest.mark.parametrize("goal", ["learn", "find"])
def test_the_first_row_is_one_that_the_hint_calls_a_match(goal):
    assert vs.Session(WIDE, goal=goal, hints={"rare": "a < 10 and b < 10"}).ask().row[["a", "b"]].max() < 10


def test_old_labels_are_tested_on_rows_that_they_reject_too():
    session, _ = f_after(20, hints={"old": TRUTH})
    assert (~TRUTH[session.labels.index]).sum() >= 5


def test_the_published_methods_say_that_they_take_no_hints():
    with pytest.raises(ValueError, match="takes no hints"):
        vs.Session(WIDE, method="optvs", hints={"guess": "a < 50"})


def test_old_classes_are_corrected():
    truth = pd.cut(WIDE.a, [-1, 30, 70, 100], labels=["low", "middle", "high"]).astype(str)
    session = vs.Session(WIDE, classes=["low", "middle", "high"], hints={"old": truth.mask(FLIPPED, "low")})
    vs.simulate(session, truth, 8, marks=[])
    assert (session.predict() == truth).mean() > 0.96
    assert (vs.load(session.classifier().save("model.vsw")).predict(WIDE) == truth).mean() > 0.95


def test_descriptions_sort_text_before_the_first_answer_and_wrong_ones_are_unlearned():
    table, broke = reviews()
    truth = broke.map({True: "first", False: "second"})
    session = vs.Session(table[["text"]], classes={"first": "it broke down", "second": ""})
    assert (vs.load(session.classifier().save("model.vsw")).predict(table)[broke] == "first").mean() > 0.9
    misled = vs.Session(table[["text"]], classes={"first": "", "second": "it broke down"})
    assert vs.simulate(misled, truth, 40, marks=[40]).accuracy.item() > 0.9
