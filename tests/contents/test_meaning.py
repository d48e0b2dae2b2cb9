import shutil
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from awkward import answered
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
    models._commit.cache_clear()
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


@pytest.fixture
def loads(monkeypatch):
    """What is loaded, in place of loading it."""
    seen = []
    monkeypatch.setattr(models, "load", lambda *model: seen.append(model) or Letters())
    return seen


def test_a_saved_model_asks_the_hub_for_the_revision_that_it_learned_with(loads, monkeypatch):
    monkeypatch.setattr(models, "_commit", lambda *_: "first")
    answered(vs.Session(TABLE, embed="maker/model")).classifier().save("model.vsw")
    monkeypatch.setattr(models, "_commit", lambda *_: "second")
    loads.clear()
    vs.load("model.vsw").predict(TABLE.assign(text=TABLE.text + " again"))
    assert set(loads) == {("maker/model", "text", "first", True)}


def test_a_folder_that_has_changed_or_gone_is_refused_and_never_asked_of_the_hub(loads, monkeypatch):
    monkeypatch.setattr(models, "_commit", lambda *_: pytest.fail("The hub was asked."))
    Path("models/mine").mkdir(parents=True)
    Path("models/mine/weights").write_text("first")
    answered(vs.Session(TABLE, embed="models/mine")).classifier().save("model.vsw")
    Path("models/mine/weights").write_text("second")
    with pytest.raises(ValueError, match="is not the one"):
        vs.load("model.vsw").predict(TABLE)
    shutil.rmtree("models")
    with pytest.raises(ValueError, match="there is none at"):
        vs.load("model.vsw").predict(TABLE)
    with pytest.raises(ValueError, match="there is none at"):
        vs.Session(TABLE, embed=Path("models/mine"))


def test_a_saved_model_from_elsewhere_loads_nothing_until_it_is_trusted(loads, monkeypatch):
    monkeypatch.setattr(models, "_commit", lambda *_: "first")
    answered(vs.Session(TABLE, embed="maker/model")).classifier().save("model.vsw")
    monkeypatch.setenv("VSWIDGET_CACHE", "another machine")
    loads.clear()
    with pytest.raises(ValueError, match="download and load the model 'maker/model'"):
        vs.load("model.vsw").predict(TABLE)
    assert loads == []
    vs.load("model.vsw", trust=True)
    assert len(vs.load("model.vsw").predict(TABLE)) == len(TABLE)


def test_a_library_that_would_run_a_folders_code_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(__version__="5.1.0"))
    Path("mine").mkdir()
    with pytest.raises(ImportError, match="sentence-transformers>=6"):
        vs.Session(TABLE, embed="mine")


@pytest.mark.parametrize(
    ("name", "prompts", "prompt"),
    [
        ("intfloat/e5-small-v2", {"query": "", "document": ""}, "query: "),
        ("intfloat/multilingual-e5-large", {}, "query: "),
        ("maker/model", {"query": "q: ", "document": "d: "}, "d: "),
        ("sentence-transformers/all-MiniLM-L6-v2", {}, None),
    ],
)
def test_a_model_gets_its_own_prefix(name, prompts, prompt):
    assert models._prompt(name, prompts) == prompt


@pretrained
@pytest.mark.slow
@pytest.mark.parametrize("family", ["Swin", "ViT", "SiglipVision"])
def test_a_picture_model_is_pooled_in_its_own_way(family):
    import torch
    import transformers as hf

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    sizes = {"embed_dim": 8, "depths": [1], "num_heads": [1], "window_size": 2} if family == "Swin" else sizes
    config = getattr(hf, f"{family}Config")(image_size=32, patch_size=8, **sizes)
    model = getattr(hf, "ViTForImageClassification" if family == "ViT" else f"{family}Model")(config).eval()
    model.save_pretrained("model")
    Path("model/preprocessor_config.json").write_text('{"image_processor_type": "ViTImageProcessor", "size": 32}')
    image = drawings(1)[0][0].convert("RGB")
    with torch.inference_mode():
        pixels = hf.AutoImageProcessor.from_pretrained("model")(images=[image], return_tensors="pt")["pixel_values"]
        expected = model.vit(pixels).last_hidden_state[:, 0] if family == "ViT" else model(pixels).pooler_output
    found = embedder.Embedder("./model", "picture")([b"a"], [image].__getitem__, "")
    assert found == pytest.approx(expected.numpy(), abs=1e-5)


def test_a_journal_loads_a_model_only_for_the_table_and_the_machine_that_agreed(loads, monkeypatch):
    asked = []
    monkeypatch.setattr(models, "_commit", lambda name, _: asked.append(name) or "first")
    vs.Session(TABLE, embed="maker/model", path="auto").answer(0, True)
    for table, machine, allowed in [
        (TABLE[:200], None, True),
        (TABLE.assign(text=TABLE.text + "!"), None, False),
        (TABLE, "b", False),
    ]:
        asked.clear()
        if machine:
            monkeypatch.setenv("VSWIDGET_CACHE", machine)
        with warnings.catch_warnings(record=True, action="always") as notices:
            vs.Session(table, path="auto")
        assert bool(asked) == allowed
        assert any("load the model 'maker/model'" in str(notice.message) for notice in notices) != allowed
