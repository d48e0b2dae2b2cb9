"""The tables that the built-in tasks name. The seeds are fixed, so figures stay comparable.

Any parameter but `rows` names a public table that the function is given.
"""

import numpy as np
import pandas as pd
from sklearn import datasets

import vswidget as vs


def square() -> pd.DataFrame:
    """Uniform points of unit variance."""
    return pd.DataFrame(np.random.default_rng(0).uniform(-(3**0.5), 3**0.5, (40_000, 2)), columns=["a", "b"])


def cloud() -> pd.DataFrame:
    """Eight independent Gaussian columns."""
    return pd.DataFrame(np.random.default_rng(1).standard_normal((20_000, 8)), columns=list("abcdefgh"))


def orders(rows: int = 30_000) -> pd.DataFrame:
    """Skewed, correlated and patchy columns, as in a shop's database."""
    rng = np.random.default_rng(2)
    weight = rng.lognormal(0, 1, rows)
    shares = 1 / np.arange(1, 13)
    return pd.DataFrame(
        {
            "weight": weight,
            "price": 30 * weight**0.7 * rng.lognormal(0, 0.8, rows),
            "items": rng.geometric(0.3, rows),
            "rating": np.where(rng.random(rows) < 0.2, np.nan, rng.beta(5, 2, rows) * 5),
            "days": rng.gamma(2, 3, rows),
            "region": rng.choice([f"r{number}" for number in range(12)], rows, p=shares / shares.sum()),
            "channel": rng.choice(["web", "shop", "phone"], rows, p=[0.6, 0.3, 0.1]),
        }
    )


def sky_simulated(sky: pd.DataFrame, rows: int = 1_900_000) -> pd.DataFrame:
    """For want of the paper's SDSS sample: uniform pixels, real positions with jitter, and heavy-tailed velocities."""
    rng = np.random.default_rng(0)
    picks = rng.integers(len(sky), size=rows)
    velocity = rng.standard_normal((rows, 2)) * (0.016 / np.sqrt(rng.chisquare(2, rows) / 2))[:, None]
    return pd.DataFrame(
        {
            "rowc": rng.uniform(0, 1365, rows),
            "colc": rng.uniform(0, 2045, rows),
            "ra": (sky["ra"].to_numpy()[picks] + rng.normal(0, 0.5, rows)) % 360,
            "dec": sky["dec"].to_numpy()[picks] + rng.normal(0, 0.5, rows),
            "rowv": velocity[:, 0],
            "colv": velocity[:, 1],
        }
    )


def epa_cars() -> pd.DataFrame:
    return vs.datasets.cars()


def breast_cancer() -> pd.DataFrame:
    return datasets.load_breast_cancer(as_frame=True).frame


def diabetes() -> pd.DataFrame:
    return datasets.load_diabetes(as_frame=True, scaled=False).frame


def digits() -> pd.DataFrame:
    return datasets.load_digits(as_frame=True).frame
