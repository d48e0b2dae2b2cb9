import sys
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from prose import drawings, png, reviews

import vswidget as vs
from vswidget.table.embedding import embedder, models

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
pretrained = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs vswidget[embed]")
TABLE, BROKE = reviews()


class Letters:
    """Embeds a text by its letters. It counts the texts, and can be interrupted."""

    def __init__(self, patience=np.inf):
        self.seen, self.patience = 0, patience

    def __call__(self, texts):
        if self.seen >= self.patience:
            raise KeyboardInterrupt
        self.seen += len(texts)
        return [[text.count(letter) for letter in "abdekorw"] for text in texts]


def test_an_interrupted_embedding_carries_on_and_a_rerun_takes_it_from_disk(monkeypatch):
    monkeypatch.setattr(embedder, "WORTH_KEEPING", 0)
    distinct, batch, probes = TABLE.text.nunique(), embedder.BATCH["text"], embedder.PROBES
    with pytest.raises(KeyboardInterrupt):
        vs.Session(TABLE, embed=Letters(patience=batch))
    for expected in (distinct - batch, 0):
        vs.Session(TABLE[::-1], embed=(letters := Letters()))
        assert letters.seen == probes + expected


def test_another_function_does_not_get_the_vectors_of_the_first(monkeypatch):
    monkeypatch.setattr(embedder, "WORTH_KEEPING", 0)
    digests, texts = [b"a", b"b"], ["x", "yy"]
    for power in (1, 2):
        embed = embedder.Embedder(lambda texts, power=power: [[len(text) ** power] for text in texts], "text")
        assert embed(digests, texts.__getitem__, "text").tolist() == [[1], [2**power]]


@pytest.mark.parametrize(
    ("function", "message"),
    [(lambda texts: np.ones(len(texts)), "shape"), (lambda texts: np.full((len(texts), 2), np.nan), "finite")],
)
def test_a_function_that_returns_something_else_is_named(function, message):
    with pytest.raises(ValueError, match=message):
        vs.Session(TABLE, embed=function)


def test_without_the_extra_the_error_gives_the_pip_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    models.load.cache_clear()
    with pytest.raises(ImportError, match=r"pip install sentence.transformers"):
        vs.Session(TABLE, embed=True)


@pretrained
def test_a_pretrained_model_finds_a_match_that_shares_no_word_with_the_description(tmp_path):
    texts = [*TABLE.text[~BROKE][:20], "The mixer died after two days."]
    session = vs.Session(pd.DataFrame({"text": texts}), embed=True, about="stopped functioning, defective")
    assert session.ask().index == 20
    session.import_labels(pd.Series({20: True, 0: False, 1: False, 2: False}))
    session.classifier().save("model.vsw")
    assert (tmp_path / "model.vsw").stat().st_size < 500_000
    new = pd.DataFrame({"text": ["My oven failed within a week.", "My oven is wonderful."]})
    assert vs.load("model.vsw").predict_proba(new).is_monotonic_decreasing


@pretrained
def test_a_model_is_loaded_from_a_folder_and_an_empty_one_is_refused(tmp_path):
    from huggingface_hub import hf_hub_download

    folder = hf_hub_download(models.DEFAULTS["text"], "config.json").removesuffix("config.json")
    by_name, by_folder = (embedder.Embedder(model, "text") for model in (models.DEFAULTS["text"], folder))
    assert by_name([b"a"], ["a kettle"].__getitem__, "") == pytest.approx(
        by_folder([b"a"], ["a kettle"].__getitem__, "")
    )
    (tmp_path / "empty").mkdir()
    with pytest.raises(ValueError, match="could not load"):
        vs.Session(TABLE, embed=tmp_path / "empty")


@pretrained
def test_a_pretrained_model_tells_pictures_apart():
    images, disc = drawings(7)
    session = vs.Session(pd.DataFrame({"photo": list(map(png, images))}), embed=True)
    session.import_labels(disc[:4])
    assert session.predict_proba()[6] > session.predict_proba()[[4, 5]].max()
