"""Classes on text, vectors and pictures."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import vswidget as vs

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")

ROWS = 120
TRUTH = pd.Series(np.array(["billing", "bug", "sales"])[np.arange(ROWS) % 3])
WORDS = {
    "billing": ["invoice", "charged", "refund", "payment"],
    "bug": ["crash", "error", "frozen", "broken"],
    "sales": ["quote", "discount", "demo", "pricing"],
}
FILLER = ["please", "help", "today", "about", "our", "team", "again", "thanks", "hello", "soon"]


def texts(rng):
    return [" ".join([*rng.choice(FILLER, 4), *rng.choice(WORDS[name], 3)]) for name in TRUTH]


def vectors(rng):
    return list(rng.normal(size=(ROWS, 16)) + 6 * np.eye(16)[np.arange(ROWS) % 3])


def pictures(rng):
    pixels = rng.integers(0, 90, (ROWS, 12, 12, 3)) + 150 * np.eye(3)[np.arange(ROWS) % 3, None, None]
    return [Image.fromarray(picture) for picture in pixels.astype(np.uint8)]


@pytest.mark.parametrize("make", [texts, vectors, pictures])
def test_a_rich_column_beside_a_useless_number_is_learned_and_saved(make, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"content": pd.Series(make(rng), dtype=object), "noise": rng.random(ROWS)})
    session = vs.Session(table, classes=[])
    assert vs.simulate(session, TRUTH, 15, marks=[15])["macro_f"].item() > 0.9
    session.classifier().save(tmp_path / "model.vsw")
    unseen = table.drop(session.labels.index)
    loaded = vs.load(tmp_path / "model.vsw").predict_proba(unseen)
    pd.testing.assert_frame_equal(loaded, session.predict_proba().loc[unseen.index], atol=0.02)
    assert repr(str(session.predict()[unseen.index[0]])) in str(session.explain(unseen.index[0]))


def test_the_rules_of_a_text_name_its_words():
    table = pd.DataFrame({"text": texts(np.random.default_rng(0))})
    session = vs.Session(table, classes=[])
    session.import_labels(TRUTH[:30])
    rules = session.rule()
    assert any(word in str(rules["bug"]) for word in WORDS["bug"])
    assert (rules.predict(table) == TRUTH).mean() > 0.85
