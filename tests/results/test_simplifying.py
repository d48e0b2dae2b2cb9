import itertools
import re

import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.handover.rules.conditions import Among, Compare, Contains, Junction, Measure, Missing
from vswidget.handover.rules.conditions import tests_in as leaves
from vswidget.handover.rules.simplifying import simplified
from vswidget.table.encoders.categories import CategoryEncoder
from vswidget.table.encoders.numbers import NumberEncoder
from vswidget.table.encoders.text import WordEncoder
from vswidget.table.frames import Field

CELLS = {"x": [np.nan, *np.arange(-0.5, 3, 0.5)], "c": ["a", "b", "c", "new", None], "t": ["", "cat", "cats"]}
TABLE = pd.DataFrame(itertools.product(*CELLS.values()), columns=list(CELLS))
NUMBER = NumberEncoder(Field("x"))
CATEGORIES = [CategoryEncoder(Field("c"), categories=names) for names in (("a", "b", "c"), ("c", "a", "b"))]
WORDS = [WordEncoder(Field("t"), word=word) for word in ("cat", "cats")]
VALUES = {column: column.encode(column.field.read(TABLE)) for column in [NUMBER, *CATEGORIES, *WORDS]}


def drawn(rng, depth):
    kind, negated = rng.integers(9 if depth else 6), bool(rng.integers(2))
    if kind < 3:
        sign = str(rng.choice(["<", "<=", ">", ">=", "=="]))
        return Compare(Measure("value", (NUMBER,)), sign, float(rng.integers(3)), rng.random() < 0.3)
    if kind == 3:
        codes = tuple(sorted(rng.choice([-1, 0, 1, 2], rng.integers(1, 4), replace=False).tolist()))
        return Among(CATEGORIES[rng.integers(2)], codes, negated)
    if kind < 6:
        return Missing(NUMBER, negated) if kind == 4 else Contains(WORDS[rng.integers(2)], negated)
    return junction(rng, depth - 1)


def junction(rng, depth):
    return Junction(str(rng.choice(["and", "or"])), tuple(drawn(rng, depth) for _ in range(rng.integers(2, 5))))


def test_a_simpler_condition_selects_the_same_rows():
    rng, before, after = np.random.default_rng(0), 0, 0
    for _ in range(400):
        condition = junction(rng, 2)
        simpler = simplified(condition)
        assert simpler.holds(VALUES).tolist() == condition.holds(VALUES).tolist(), condition
        before, after = before + len(list(leaves(condition))), after + len(list(leaves(simpler)))
    assert after < before / 2


def test_a_limit_and_a_learned_bound_read_as_one_range(shop):
    session = vs.Session(shop, ["price", "colour"], where={"price": (20, 90), "colour": ["red", "green", "blue"]})
    vs.simulate(session, "price <= 50 and colour == 'red'", 40, marks=[])
    assert re.fullmatch(r"20 <= price <=? (49|50)[.\d]* and colour == 'red'", str(session.rule()))
    assert session.rule().comparisons == 3
