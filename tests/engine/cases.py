"""Small inputs for the engine's tests."""

import numpy as np

from vswidget.engine.data.axes import CategoryAxis, NumberAxis
from vswidget.engine.data.points import Points
from vswidget.engine.spaces.protocol import Evidence


def numeric(*columns):
    columns = [np.asarray(column, float) for column in columns]
    return Points([NumberAxis.measure(column) for column in columns], columns)


def categorical(codes):
    return Points([CategoryAxis(int(max(codes)) + 1)], [np.asarray(codes, float)])


def side_by_side(left, right):
    return Points([*left.axes, *right.axes], [*left.columns, *right.columns])


def evidence(points, answers, slip=1e-6):
    """About the first points."""
    yes = np.where(answers, 1 - slip, slip)
    return Evidence(points.take(slice(len(yes))), yes, 1 - yes)


def one_by_one(space, given):
    for count in range(1, len(given) + 1):
        space = space.narrow(given.take(slice(count)))
    return space


def by_rejection(truths, given):
    """From prior hypotheses by points: the log volume, and each point's probability of yes."""
    weights = np.where(truths[:, : len(given)], given.if_yes, given.if_no).prod(axis=1)
    return np.log(weights.mean()), weights @ truths / weights.sum()
