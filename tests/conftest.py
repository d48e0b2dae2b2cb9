import numpy as np
import pandas as pd
import pytest

import vswidget as vs


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VSWIDGET_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def shop():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "price": rng.uniform(0, 100, 600).round(2),
            "weight": rng.uniform(0, 10, 600).round(3),
            "colour": rng.choice(["red", "green", "blue", "grey"], 600),
        }
    )


@pytest.fixture
def questions():
    return {"Cheap?": ["price", "weight"], "Bright?": ["colour"]}


@pytest.fixture
def truth():
    return {"Cheap?": "price < 40 and weight > 3", "Bright?": "colour in ['red', 'green']"}


@pytest.fixture
def wanted(shop, truth):
    return shop.eval(" and ".join(truth.values()))


@pytest.fixture
def trained(shop, questions, truth):
    session = vs.Session(shop, questions)
    vs.simulate(session, truth, 35, marks=[])
    return session
