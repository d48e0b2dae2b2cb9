import numpy as np
import pandas as pd
import pytest

import vswidget as vs


@pytest.fixture(scope="session")
def parcels():
    """A table and its classes: three stripes of weight, and one colour that overrules them."""
    rng = np.random.default_rng(0)
    columns = {
        "weight": rng.uniform(0, 30, 400).round(2),
        "length": rng.normal(50, 10, 400).round(1),
        "colour": rng.choice(["brown", "white", "red"], 400, p=[0.5, 0.42, 0.08]),
    }
    table = pd.DataFrame(columns, index=np.arange(400) * 3 + 1000)
    kinds = pd.cut(table.weight, [-1, 10, 20, 31], labels=["letter", "box", "crate"]).astype(str)
    return table, kinds.mask(table.colour == "red", "fragile")


@pytest.fixture
def sorter(parcels):
    """Opens a session that has the first rows' classes."""

    def opened(answers=60, classes=("letter", "box", "crate", "fragile"), **options):
        session = vs.Session(parcels[0], classes=list(classes), **options)
        if answers:
            session.import_labels(parcels[1].iloc[:answers])
        return session

    return opened
