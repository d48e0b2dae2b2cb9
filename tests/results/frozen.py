"""The table that the stored samples were learned from and are scored on. It must never change."""

from decimal import Decimal

import numpy as np
import pandas as pd


def frozen_table(rows=400):
    a, b, c, noise = (np.arange(1, rows + 1) * np.sqrt(prime) % 1 * 100 for prime in (2, 3, 5, 7))
    level = pd.Series(a.astype(int))
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(level, "D")
    grade = pd.cut(level, [-1, 29, 59, 79, 99], labels=["poor", "fair", "good", "best"])
    columns = {
        "a": a,
        "b": b,
        "c": c,
        "near a": a + noise / 10,
        "skewed": 1.05**b,
        "gaps": level.mask(noise < 10),
        "infinite": level.astype(float).replace({99: np.inf, 0: -np.inf}),
        "ids": level + 2**60,
        "decimal": level.map(lambda value: Decimal(value) / 10),
        "boolean": level >= 60,
        "colour": np.array(["red", "green", "blue", " red", "", None])[(c / 17).astype(int)],
        "ordered": grade,
        "category": grade.cat.as_unordered(),
        "bins": pd.cut(level, [-1, 29, 59, 99]),
        "date": days.mask(noise < 10),
        "zoned": days.dt.tz_localize("America/New_York"),
        "period": days.dt.to_period("D"),
        "duration": pd.to_timedelta(level, "h"),
        "time": (pd.Timestamp(0) + pd.to_timedelta(13 * level, "min")).dt.time,
        "money text": level.map(lambda value: f"${value * 100.5:,.2f}").mask(noise < 10, "N/A"),
        "comma text": level.map(lambda value: f"{value},5"),
        "iso text": days.dt.strftime("%Y-%m-%d"),
        "date text": days.dt.strftime("%d/%m/%y"),
        ("two", "levels"): b,
        7: c,
    }
    return pd.DataFrame(columns)
