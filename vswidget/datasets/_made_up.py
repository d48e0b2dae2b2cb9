"""Records of people who do not exist, with the errors of real ones."""

import string

import numpy as np
import pandas as pd

from ..engine.arrays import Rng

SYLLABLES = [
    a + b + c
    for a in ["b", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "t", "v", "w", "br", "ch", "st"]
    for b in "aeiou"
    for c in ("", "", *"nrl")
]
SHARED, MISTYPED, MOVED, BLANK = 0.6, 0.25, 0.15, 0.08
HOME = ["street", "town", "postcode"]
RENAMED = {
    "given": "first_name",
    "surname": "last_name",
    "street": "address",
    "town": "city",
    "postcode": "zip",
    "born": "birth_date",
}


def people(rows: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    rng = np.random.default_rng(seed)
    count = 2 * rows - round(SHARED * rows)
    homes = _homes(count * 2 // 3 + 1, rng)
    everyone = homes.iloc[rng.integers(len(homes), size=count)].reset_index(drop=True)
    everyone.insert(0, "given", _names(400, 2, count, rng))
    everyone["born"] = (np.datetime64("1940-01-01") + rng.integers(23_000, size=count)).astype(str)
    second = _spoilt(everyone[-rows:], rng).rename(columns=RENAMED).sample(frac=1, random_state=rng)
    first, second = (part.assign(person=part.index).reset_index(drop=True) for part in (everyone[:rows], second))
    return first, second


def _homes(count: int, rng: Rng) -> pd.DataFrame:
    streets = zip(
        rng.integers(1, 200, count),
        _names(count // 8 + 30, 2, count, rng),
        rng.choice(["Street", "Road", "Lane"], count),
        strict=True,
    )
    columns = {
        "surname": _names(count // 3 + 50, 3, count, rng),
        "street": [f"{number} {name} {kind}" for number, name, kind in streets],
        "town": _names(60, 3, count, rng),
        "postcode": rng.integers(10_000, 99_999, count),
    }
    return pd.DataFrame(columns)


def _names(distinct: int, syllables: int, count: int, rng: Rng) -> np.ndarray:
    """A few are common, and most are rare."""
    names = ["".join(parts).title() for parts in rng.choice(SYLLABLES, (distinct, syllables))]
    shares = 1 / (np.arange(distinct) + 8)
    return rng.choice(names, count, p=shares / shares.sum())


def _spoilt(records: pd.DataFrame, rng: Rng) -> pd.DataFrame:
    records, moved = records.copy(), rng.random(len(records)) < MOVED
    for name in HOME:
        records[name] = np.where(moved, np.roll(records[name], 7), records[name])
    for name in ("given", "surname", "street", "town"):
        records[name] = [_mistyped(text, rng) if rng.random() < MISTYPED else text for text in records[name]]
    records["born"] = [
        f"{day[:3]}{rng.integers(10)}{day[4:8]}1{day[9]}" if rng.random() < MOVED else day for day in records["born"]
    ]
    return records.astype({"postcode": "Int64"}).mask(rng.random(records.shape) < BLANK)


def _mistyped(text: str, rng: Rng) -> str:
    """A letter is replaced, left out, or swapped with the next."""
    at = int(rng.integers(len(text)))
    others = string.digits if text[at].isdigit() else string.ascii_lowercase
    middles = [
        others[rng.integers(len(others))] + text[at + 1 : at + 2],
        text[at + 1 : at + 2],
        text[at : at + 2][::-1],
    ]
    return text[:at] + middles[rng.integers(3)] + text[at + 2 :]
