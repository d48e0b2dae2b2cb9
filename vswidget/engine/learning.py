"""From a user's answers to evidence, and from evidence to narrowed spaces."""

from dataclasses import dataclass, replace

import numpy as np

from .answers import Answers, labels_of
from .arrays import Floats
from .caching import cached_property
from .factvs import Factored, Rows, given, take
from .reliability import UNRELIABLE, likeliest_rates, starting_rates
from .spaces.protocol import Evidence

SLIP_RATES = np.array([0.002, 0.015, 0.05])  # a careful, an ordinary and a hasty user
SLIP_PRIOR = np.array([0.8, 0.12, 0.08])  # a surprise is more often the model's fault than the user's
CONFIRMED_SLIP_RATE = 1e-6  # not zero, so that two confirmed answers may still conflict
WRONG_REASON = 0.05  # how likely a column is to be blamed if it is fine, against if it is not
COLD_SWEEPS = 2  # hints pass between questions once per sweep
SETTLED = 0.5  # a hint that is weaker, or has moved by less, in log odds, can wait for the next narrowing
LAG = 256  # a model may lack one in this many of the answers, if they are the latest and it expected them
EXPECTED = 0.05  # the least chance that it gave such an answer


@dataclass(frozen=True, eq=False)
class Fit:
    """A model, with what it was told and what it now believes about each answered row."""

    model: Factored
    answers: Answers
    slip_rate: float
    log_odds: Floats
    """Questions by rows: the evidence given to each space."""
    beliefs: Floats
    """Questions by rows: the probability that the truth is yes."""
    rates: Floats | None = None
    """Where there are several people, how often each is wrong."""
    presumed: tuple[Evidence, ...] = ()
    """Where the user gave examples, what each space was told of random rows before the answers."""
    answers_alone: Floats | None = None
    """Then the spaces' volumes move with the presumed noes, so this has the log chance that each gave the answers."""

    @classmethod
    def start(cls, model: Factored, slip_rate: float) -> "Fit":
        nothing = np.zeros((len(model.spaces), 0))
        return cls(model, Answers(np.zeros(0, int), nothing, np.zeros(0), nothing > 0), slip_rate, nothing, nothing)

    @cached_property
    def left_out(self) -> Floats:
        """The probability of yes given every answer but the row's own."""
        return _without(self.beliefs, self.log_odds)

    @cached_property
    def slips(self) -> Floats:
        """The probability that each answer is wrong; zero where there is none."""
        return np.nan_to_num(np.abs(self.answers.values - self.beliefs))

    @property
    def log_volumes(self) -> Floats:
        """Of each space, as the answers have shrunk it."""
        own = self.answers_alone
        return np.array([space.log_volume for space in self.model.spaces]) if own is None else own

    def weighed_labels(self, majority: Floats) -> Floats:
        """The labels that several people's votes give. The model overrules one that only the unreliable stand for."""
        assert self.rates is not None
        labels = labels_of(self.answers.values, self.answers.verdicts, self.model.logic)
        votes = self.answers.votes(self.model.logic)
        labels = np.where(np.isnan(votes).all(axis=0), majority, labels)
        doubtful = (votes == labels).any(axis=0) & ~(votes == labels)[self.rates < UNRELIABLE].any(axis=0)
        believed = self.model.logic.probability(np.where(self.answers.informative, self.beliefs, 0.5))
        return np.where(doubtful & (np.abs(labels - believed) > 0.5), np.nan, labels)

    @cached_property
    def verdict_chances(self) -> Floats:
        """The probability of each label without a reason, given all other rows; one where there is none."""
        match = self.model.logic.probability(
            np.where(np.isnan(self.answers.values), self.left_out, self.answers.values)
        )
        return np.nan_to_num(1 - np.abs(self.answers.verdicts - match), nan=1)


def learn(prior: Factored, earlier: Fit, answers: Answers, rows: Rows) -> Fit:
    """Narrow `earlier` wherever the answers continue it, and `prior` elsewhere. `rows` are the answered ones.

    A slip rate of zero stays zero. Any other is re-estimated, and a change of rate fits every question afresh.
    """
    if answers.ballots is not None and earlier.slip_rate:
        return _learn_from_several(prior, earlier, answers, answers.ballots, rows)
    if carried := _carried_over(earlier, answers, rows):
        return carried
    fit = _narrow(prior, earlier, answers, rows)
    if fit.slip_rate and (rate := _likeliest_rate(fit)) != fit.slip_rate:
        return _narrow(prior, replace(Fit.start(prior, rate), presumed=fit.presumed), answers, rows)
    return fit


def _learn_from_several(prior: Factored, earlier: Fit, answers: Answers, ballots: Floats, rows: Rows) -> Fit:
    rates = starting_rates(len(ballots)) if earlier.rates is None else earlier.rates
    if carried := _carried_over(earlier, answers.weighed(prior.logic, rates), rows):
        return carried
    fit = _narrow(prior, earlier, answers.weighed(prior.logic, rates), rows)
    chances = np.vstack([fit.left_out, prior.logic.probability(fit.left_out)])
    if (likeliest := likeliest_rates(ballots, chances, rates)).tolist() != rates.tolist():
        fit = _narrow(prior, fit, answers.weighed(prior.logic, likeliest), rows)
    return replace(fit, rates=likeliest)


def _carried_over(earlier: Fit, answers: Answers, rows: Rows) -> Fit | None:
    """The same model, where a few answers add too little to thousands to be worth a pass over them all."""
    known, stride = len(earlier.answers), 2 ** int(np.log2(max(len(answers) / LAG, 1)))
    if not known < len(answers) < (known // stride + 1) * stride or not answers.continues(earlier.answers).all():
        return None
    new, model = np.arange(known, len(answers)), earlier.model
    chances, said = model.chances(take(rows, new)), answers.values[:, new]
    surprises = np.vstack([said - chances, answers.verdicts[new] - model.logic.probability(chances)])
    if (np.abs(surprises) > 1 - EXPECTED).any():
        return None
    slip = _slip_chances(answers, earlier.slip_rate)[:, new].clip(CONFIRMED_SLIP_RATE)
    log_odds = np.nan_to_num(2 * said - 1) * np.log((1 - slip) / slip)
    beliefs = np.hstack([earlier.beliefs, _without(chances, -log_odds)])
    return replace(earlier, answers=answers, log_odds=np.hstack([earlier.log_odds, log_odds]), beliefs=beliefs)


def _narrow(prior: Factored, earlier: Fit, answers: Answers, rows: Rows) -> Fit:
    warm, known = answers.continues(earlier.answers), len(earlier.answers)
    spaces = [old if keep else new for old, new, keep in zip(earlier.model.spaces, prior.spaces, warm, strict=True)]
    slip = _slip_chances(answers, earlier.slip_rate)
    # A reason says that the row is no match, and leans towards one question as the cause.
    values, leaning = np.where(answers.blamed, np.nan, answers.values), np.where(answers.blamed, WRONG_REASON, 1)
    verdicts = np.where(answers.blamed.any(axis=0), 0, answers.verdicts)
    if_yes, if_no = (np.nan_to_num(np.abs(said - slip), nan=1) for said in (values, 1 - values))
    hinted = np.isnan(values) & answers.informative
    log_odds, beliefs = np.zeros_like(if_yes), np.full_like(if_yes, 0.5)
    if hinted.any():
        beliefs = replace(prior, spaces=tuple(spaces)).chances(rows)
        if warm.any():
            log_odds[warm, :known], beliefs[warm, :known] = earlier.log_odds[warm], earlier.beliefs[warm]

    # A label without a reason couples the questions. Each in turn takes it as a hint, given what the others
    # believe without it (loopy belief propagation).
    sweeps = 1 if not hinted.any() or (warm.all() and len(answers) <= known + 2) else COLD_SWEEPS
    narrowed = set(np.flatnonzero(warm & hinted.any()).tolist())
    for question in list(range(len(spaces))) * sweeps:
        hints, used = hinted[question], answers.informative[question]
        if hints.any():
            others = np.where(hinted, _without(beliefs, log_odds - np.log(leaning)), values)[:, hints]
            for likelihood, match in zip((if_yes, if_no), given(prior.logic, others, question), strict=True):
                agrees = 1 - np.abs(verdicts[hints] - match)
                likelihood[question, hints] = agrees + slip[question, hints] * (1 - 2 * agrees)
            if_yes[question, hints] *= leaning[question, hints]
        evidence = Evidence(rows[question].take(used), if_yes[question, used], if_no[question, used])
        moved = np.abs(evidence.log_odds - log_odds[question, used])
        if len(evidence) and (question not in narrowed or moved.max() > SETTLED):
            narrowed.add(question)
            whole = earlier.presumed[question].join(evidence) if earlier.presumed else evidence
            spaces[question] = spaces[question].narrow(whole)
            log_odds[question, used] = evidence.log_odds
            beliefs[question, used] = spaces[question].beliefs[-len(evidence) :]
    model = replace(prior, spaces=tuple(spaces))
    fit = Fit(model, answers, earlier.slip_rate, log_odds, beliefs, presumed=earlier.presumed)
    if not fit.presumed:
        return fit
    chances = earlier.model.chances(take(rows, np.arange(known, len(answers))))
    gained = np.log(chances * if_yes[:, known:] + (1 - chances) * if_no[:, known:]).sum(axis=1)
    return replace(fit, answers_alone=earlier.log_volumes + gained)


def _slip_chances(answers: Answers, rate: float) -> Floats:
    if answers.slips is None:
        return np.where(answers.confirmed, min(rate, CONFIRMED_SLIP_RATE), rate)
    # Whoever is often wrong is now and then wrong twice.
    return np.maximum(np.where(answers.confirmed, answers.slips**2, answers.slips), CONFIRMED_SLIP_RATE)


def _without(beliefs: Floats, log_odds: Floats) -> Floats:
    yes = beliefs.clip(0, 1) * np.exp(-log_odds)
    return yes / (yes + 1 - beliefs.clip(0, 1))


def _likeliest_rate(fit: Fit) -> float:
    given_answers = np.sum(~np.isnan(fit.answers.values)) + np.sum(~np.isnan(fit.answers.verdicts))
    wrong = fit.slips[~fit.answers.blamed].sum() + fit.answers.corrections
    log_weights = np.log(SLIP_PRIOR) + wrong * np.log(SLIP_RATES) + (given_answers - wrong) * np.log1p(-SLIP_RATES)
    # Changing the rate costs a full fit, so the present one has an advantage.
    return float(SLIP_RATES[np.argmax(log_weights + 0.5 * (fit.slip_rate == SLIP_RATES))])
