"""A session of each kind, on a table that the stored samples also use. It must never change."""

import io
from decimal import Decimal

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse

import vswidget as vs

THINGS = ["kettle", "toaster", "blender", "lamp", "heater", "radio", "clock"]
FATES = ["broke after", "still works after", "looks fine after"]
WHENS = ["a week", "two months", "one winter", "some years", "daily use"]


def picture(level, tilt):
    Image.new("RGB", (8, 8), (level, 255 - level, tilt)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def goods(rows=120):
    a, b, c, d = (np.arange(1, rows + 1) * np.sqrt(prime) % 1 for prime in (2, 3, 5, 7))
    columns = {
        "price": (100 * a).round(1),
        "colour": np.array(["red", "green", "blue", "grey"])[(4 * b).astype(int)],
        "stars": (1 + 5 * c).astype(int),
        "review": [f"My {THINGS[n % 7]} {FATES[n % 3]} {WHENS[n % 5]}" for n in range(rows)],
        "vector": list(np.column_stack([d, a * b, b * c]).round(3)),
        "photo": [picture(int(255 * level), int(80 * tilt)) for level, tilt in zip(d, c, strict=True)],
    }
    return pd.DataFrame(columns)


def oddities():
    """With the kinds of column that Parquet does not hold, and enough others to make a table wide."""
    table = goods()
    columns = {
        "code": [f"c{n}x" for n in range(len(table))],
        "sparse": [sparse.csr_array(vector[None]) for vector in table.vector],
        "rate": pd.Categorical(table.stars.map(lambda stars: Decimal(stars) / 2)),
    }
    wide = pd.DataFrame(np.add.outer(table.price.to_numpy() > 50, np.zeros(300))).add_prefix("w")
    return pd.concat([table.assign(**columns), wide], axis=1)


def _taught(columns, truth, **options):
    def session(source, table, **more):
        made = vs.Session(source, columns, **options, **more)
        rows = made.predict().index[:45]
        made.import_labels(truth(table.loc[rows])[table.loc[rows].price <= 90])
        return made

    return session


def _reasons(source, table, **more):
    session = vs.Session(source, show=["review", "vector", "photo"], **more)
    for index in session.predict().index[:24]:
        row = table.loc[index]
        faults = ["price"] * int(row.price > 60) + ["colour"] * (row.colour == "grey")
        session.answer(index, not faults, because=faults[:1] or None)
    return session


def _cheap(table):
    return (table.price < 60) & (table.colour != "grey")


def _broke(table):
    return table.review.str.contains("broke")


def _high(table):
    return table.vector.str[0] > 0.5


def _band(table):
    return pd.cut(table.price, [-1, 30, 60, 100], labels=["low", "middle", "high"]).astype(str)


LIMITS = {"price": (None, 90)}
SESSIONS = {
    "limits": _taught(["price", "colour"], _cheap, where=LIMITS | {"colour": ["red", "green", "blue", "grey"]}),
    "reasons": _reasons,
    "text": _taught(["review"], _broke, where=LIMITS),
    "text and numbers": _taught(["review", "price"], lambda table: _broke(table) & (table.price < 70)),
    "finding": _taught(["review"], _broke, goal="find", about="it broke"),
    "vectors": _taught(["vector"], _high),
    "pictures": _taught(["photo"], _high),
    "classes": _taught(["price", "colour"], _band, classes=["low", "middle", "high"], where=LIMITS),
    "classes of text": _taught(["review"], lambda table: table.review.str.split().str[2], classes=[]),
}
