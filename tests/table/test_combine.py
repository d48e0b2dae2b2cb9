from itertools import product

import numpy as np
import pytest

from vswidget.table.combine import Combine

NAMES = ["A", "B", "C"]


def random_spec(rng, depth=3):
    if not depth or rng.random() < 0.3:
        return str(rng.choice(NAMES))
    word = str(rng.choice(["all", "any", "not"]))
    return word, *(random_spec(rng, depth - 1) for _ in range(1 if word == "not" else 2))


def holds(spec, truths):
    if isinstance(spec, str):
        return truths[NAMES.index(spec)]
    operands = [holds(operand, truths) for operand in spec[1:]]
    return {"all": all(operands), "any": any(operands), "not": not operands[0]}[spec[0]]


@pytest.mark.parametrize("seed", range(25))
def test_any_logic_agrees_with_its_truth_table(seed):
    rng = np.random.default_rng(seed)
    spec, chances = ("any", random_spec(rng), ("all", random_spec(rng), *NAMES)), rng.random(3)
    combine, worlds = Combine.parse(spec, NAMES), list(product([False, True], repeat=3))
    exact = sum(np.where(world, chances, 1 - chances).prod() for world in worlds if holds(spec, world))
    assert combine.probability(chances[:, None])[0] == pytest.approx(exact)
    for answers in product([False, True, None], repeat=3):
        outcomes = {holds(spec, w) for w in worlds if all(a in (None, t) for a, t in zip(answers, w, strict=True))}
        assert combine.label(answers) == (outcomes.pop() if len(outcomes) == 1 else None)


@pytest.mark.parametrize(
    ("spec", "message"),
    [("al", "'all'"), (("all", "A", "B"), "leaves out the question 'C'"), (("not", "A", "B", "C"), "one operand")],
)
def test_bad_logic_is_named(spec, message):
    with pytest.raises(ValueError, match=message):
        Combine.parse(spec, NAMES)
