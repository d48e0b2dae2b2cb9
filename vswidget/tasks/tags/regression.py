"""A Gaussian process for each tag, on the rows where that tag is known.

For tag t, y = h(x)·βₜ + f(x) + noise. h is 1 and the row's cues for that tag, f has the kernel that all tags share,
and βₜ ~ N(w, B) varies about weights w that are learned from all tags together. So a tag with no answer yet trusts its
name as far as the other names have proved right (Rasmussen and Williams, sections 2.7 and 5.4.2).
"""

from dataclasses import dataclass

import numpy as np

from ...engine.arrays import Floats
from ...engine.interruption import checkpoint
from ...engine.process.kernel import noisy_inverse


@dataclass(frozen=True)
class Prior:
    """For each entry of h. Variances are in units of the kernel's."""

    mean: Floats
    shared: Floats
    """The variance of w."""
    own: Floats
    """The diagonal of B."""


@dataclass(frozen=True, eq=False)
class Regression:
    dual: Floats
    """Rows by tags."""
    slopes: Floats
    """Tags by entries of h."""
    held_out: Floats
    """Rows by tags: each score, as the other rows give it."""


def regress(gram: Floats, noise: float, values: Floats, basis: Floats, prior: Prior) -> Regression:
    """`values` is rows by tags, with NaN for unknown, and `basis` is rows by tags by entries of h."""
    known = ~np.isnan(values)
    targets = np.nan_to_num(values)
    both = np.concatenate([basis, targets[:, :, None]], axis=2)
    solved, diagonals = _solved(gram, noise, known, both)
    solved_basis = solved[:, :, :-1]
    solved_targets = solved[:, :, -1]
    products = np.einsum("rti,rtj->tij", basis, solved)
    seen, pull = products[:, :, :-1], products[:, :, -1:]
    spread = np.linalg.inv(np.diag(1 / prior.own) + seen)

    precision = np.diag(1 / prior.shared) + (seen - seen @ spread @ seen).sum(axis=0)
    shared = np.linalg.solve(precision, prior.mean / prior.shared + (pull - seen @ spread @ pull).sum(axis=0)[:, 0])
    slopes = shared + (spread @ (pull - seen @ shared[:, None]))[:, :, 0]
    dual = solved_targets - np.einsum("rti,ti->rt", solved_basis, slopes)

    diagonals -= np.einsum("rti,tij,rtj->rt", solved_basis, spread, solved_basis)
    elsewhere = gram @ dual + np.einsum("rti,ti->rt", basis, slopes)
    return Regression(dual, slopes, np.where(known, targets - dual / np.where(known, diagonals, 1), elsewhere))


def _solved(gram: Floats, noise: float, known: np.ndarray, sides: Floats) -> tuple[Floats, Floats]:
    """(K + noise)⁻¹·sides, and that inverse's diagonal, over each tag's known rows. Tags known alike share the work."""
    solved = np.zeros(sides.shape)
    diagonals = np.zeros(known.shape)
    alike: dict[bytes, list[int]] = {}
    for tag, pattern in enumerate(known.T):
        alike.setdefault(pattern.tobytes(), []).append(tag)
    for tags in alike.values():
        checkpoint()
        rows = np.flatnonzero(known[:, tags[0]])
        inverse = noisy_inverse(gram[np.ix_(rows, rows)], np.full(len(rows), noise))
        cells = (rows[:, None], tags)
        solved[cells] = np.tensordot(inverse, sides[cells], 1)
        diagonals[cells] = inverse.diagonal()[:, None]
    return solved, diagonals
