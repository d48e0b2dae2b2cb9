import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from vswidget.engine.logistic import fit_logistic
from vswidget.tasks.tags.regression import Prior, regress


def test_the_regression_is_one_joint_gaussian():
    rng, rows, tags = np.random.default_rng(0), 9, 3
    x, basis = rng.normal(size=(rows, 4)), rng.normal(size=(rows, tags, 2))
    values = np.where(rng.random((rows, tags)) < 0.25, np.nan, rng.random((rows, tags)) < 0.4)
    prior = Prior(np.array([0.1, 0.3]), np.array([1.0, 0.2]), np.array([0.3, 0.05]))
    found = regress(x @ x.T, 0.2, values, basis, prior)

    h, same_tag = basis.reshape(-1, 2), np.kron(np.ones((rows, rows)), np.eye(tags))
    covariance = h * prior.shared @ h.T + same_tag * (h * prior.own @ h.T) + np.kron(x @ x.T, np.eye(tags))
    known, y = ~np.isnan(values.ravel()), values.ravel()
    weights = np.linalg.solve(covariance[np.ix_(known, known)] + 0.2 * np.eye(known.sum()), (y - h @ prior.mean)[known])
    expected = h @ prior.mean + covariance[:, known] @ weights
    scores = x @ x.T @ found.dual + np.einsum("rti,ti->rt", basis, found.slopes)
    assert scores.ravel() == pytest.approx(expected)


def test_a_held_out_score_is_that_of_a_fit_without_the_row():
    rng = np.random.default_rng(1)
    x, basis, values = rng.normal(size=(8, 4)), rng.normal(size=(8, 2, 2)), rng.integers(2, size=(8, 2)).astype(float)
    prior = Prior(np.array([0.1, 0.3]), np.full(2, 1e-12), np.array([0.3, 0.05]))
    without = np.vstack([[np.nan, np.nan], values[1:]])
    whole, rest = (regress(x @ x.T, 0.2, said, basis, prior).held_out[0] for said in (values, without))
    assert whole == pytest.approx(rest)


def test_the_logistic_fit_is_that_of_scikit_learn():
    rng = np.random.default_rng(0)
    x, counts = rng.normal(size=(60, 3)), rng.integers(1, 4, 60)
    y = x @ [3, -1, 0] + rng.normal(size=60) > 0
    expected = LogisticRegression(C=4, fit_intercept=False, tol=1e-8).fit(x, y, counts).coef_[0]
    assert fit_logistic(x, y, np.zeros(3), np.full(3, 2.0), counts)[0] == pytest.approx(expected, abs=5e-3)
