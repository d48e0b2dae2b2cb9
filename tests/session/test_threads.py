"""Slow work is held at a gate, so nothing here depends on timing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import vswidget as vs
from vswidget.engine.factvs import Factored
from vswidget.engine.interruption import checkpoint
from vswidget.tasks.match.methods.method import Method

STUCK = 30


@contextmanager
def held(monkeypatch, owner, name, call):
    """Runs `call` on another thread, and keeps it inside `owner.name` for the length of the block."""
    inside, release, original = threading.Event(), threading.Event(), getattr(owner, name)

    def gate(*arguments, **options):
        if not inside.is_set():
            inside.set()
            assert release.wait(STUCK)
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, gate)
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(call)
        assert inside.wait(STUCK)
        yield
        assert not outcome.done()
        release.set()
        outcome.result()


def test_an_export_holds_up_no_answer(trained, monkeypatch):
    with held(monkeypatch, Factored, "probability", lambda: trained.export("out.csv")):
        trained.answer(trained.ask(), False)
        assert trained.ask() is not None


def test_a_fit_holds_up_neither_an_answer_nor_another_session(shop, questions, monkeypatch):
    slow, other = (vs.Session(shop, questions, method="factvs") for _ in range(2))
    slow.answer(0, True)
    with held(monkeypatch, Method, "fit", slow.ask):
        slow.answer(1, False)
        other.answer(other.ask(), True)
        assert other.ask() is not None
    assert slow.ask().position not in (0, 1)


def test_a_slow_prediction_holds_up_no_other_session(shop, monkeypatch):
    slow, other = vs.Session(shop), vs.Session(shop)
    with held(monkeypatch, Factored, "probability", slow.predict_proba):
        assert len(other.predict_proba()) == len(shop)


def test_background_work_gives_way_to_its_own_session_alone(trained, shop, questions):
    started, asked, passed = threading.Event(), threading.Event(), []

    def work():
        started.set()
        assert asked.wait(STUCK)
        checkpoint()
        passed.append(True)

    for session, finishes in ((trained, []), (vs.Session(shop, questions), [True])):
        started.clear(), asked.clear()
        thread = threading.Thread(target=trained._priority.background, args=[work])
        thread.start()
        assert started.wait(STUCK)
        with session._priority.foreground():
            asked.set()
            thread.join()
        assert passed == finishes


def test_an_interrupted_fit_changes_nothing(shop, questions, truth, monkeypatch):
    calm, troubled = (vs.Session(shop, questions) for _ in range(2))
    for session in (calm, troubled):
        vs.simulate(session, truth, 6, marks=[])

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Method, "fit", interrupt)
        with pytest.raises(KeyboardInterrupt):
            troubled.ask()
    assert vs.simulate(troubled, truth, 4).equals(vs.simulate(calm, truth, 4))


def test_the_blas_limit_is_given_back(trained):
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        trained.predict()
        assert threadpool_info() == before
