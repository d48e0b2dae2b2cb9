"""How often each of several people is wrong, and what their votes add up to. A vote that was not cast is NaN."""

import numpy as np
from scipy.special import expit, logit, softmax

from .arrays import Floats

RATES = np.array([0.002, 0.015, 0.05, 0.12, 0.25, 0.4])  # from a careful person to one who nearly guesses
PRIOR = np.array([0.55, 0.15, 0.1, 0.08, 0.1, 0.02])  # benchmarks/colleagues.py
UNRELIABLE = 0.1  # from here on, the model may overrule a person's label
MODEL_ERRS = 0.02  # however sure it is
ROUNDS = 3  # each person's rate depends on the others'


def margins(votes: Floats, rates: Floats) -> Floats:
    """The log odds of yes from the votes alone. People are the first axis."""
    return np.asarray(np.tensordot(-logit(rates), np.nan_to_num(2 * votes - 1), 1))


def likeliest_rates(votes: Floats, chances: Floats, rates: Floats) -> Floats:
    """Each person's, given their colleagues' votes and the model's `chances` of yes without any of them."""
    rates, model = rates.copy(), logit(chances.clip(MODEL_ERRS, 1 - MODEL_ERRS))
    for person in list(range(len(votes))) * ROUNDS:
        cast = ~np.isnan(votes[person])
        yes = expit(model + margins(votes, rates) - margins(votes[person, None], rates[person, None]))[cast]
        right = np.where(votes[person][cast] == 1, yes, 1 - yes)
        rates[person] = _nearest(np.log(right + RATES[:, None] * (1 - 2 * right)).sum(axis=1))
    return rates


def weigh_classes(votes: Floats, classes: int) -> tuple[Floats, Floats]:
    """Each row's class and the chance that it is right, from people by rows of class numbers (Dawid and Skene)."""
    chosen, rates, others = votes[:, :, None] == np.arange(classes), starting_rates(len(votes)), max(classes - 1, 1)
    for person in list(range(len(votes))) * ROUNDS:
        weights = np.where(np.arange(len(votes)) == person, 0, np.log(others) - logit(rates))
        right = softmax(np.tensordot(weights, chosen, 1), axis=1)[chosen[person]]
        likelihoods = (1 - RATES[:, None]) * right + RATES[:, None] * (1 - right) / others
        rates[person] = _nearest(np.log(likelihoods).sum(axis=1))
    chances = softmax(np.tensordot(np.log(others) - logit(rates), chosen, 1), axis=1)
    tied = np.isclose(chances, chances.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return np.where(tied | ~chosen.any(axis=(0, 2)), np.nan, chances.argmax(axis=1)), chances.max(axis=1)


def starting_rates(people: int) -> Floats:
    return np.full(people, _nearest(np.zeros(len(RATES))))


def _nearest(log_likelihoods: Floats) -> float:
    """The posterior mean, rounded so that a fit seldom has to start afresh."""
    mean = softmax(np.log(PRIOR) + log_likelihoods) @ RATES
    return float(RATES[np.abs(np.log(RATES / mean)).argmin()])
