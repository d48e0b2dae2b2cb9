import base64
import io
import time
from pathlib import Path

import pandas as pd
import pytest
from test_messages import View

import vswidget as vs


@pytest.fixture
def view(shop, wanted):
    labeler = vs.label(shop, ["price", "weight", "colour"], path=None)
    labeler.session.import_labels(wanted[:40])
    return View(labeler)


def write(view, name, to="new file", what="table", threshold=None):
    order = {"what": what, "name": name, "to": to, "threshold": threshold}
    while (reply := view.send("write", ticket=name, order=order)).get("result", True) is None:
        time.sleep(0.01)
    return reply.get("error") or reply["result"]


def test_a_file_name_is_tidied_or_explained(view):
    assert write(view, " ") == "Type a name for the file, such as table.csv."
    assert write(view, "labeled") == "End the file's name with .csv or .parquet."
    assert write(view, "labeled.csv ")["name"] == "labeled.csv"
    assert len(pd.read_csv("labeled.csv")) == 600


def test_a_file_is_replaced_only_when_asked(view):
    Path("mine.csv").write_text("mine")
    assert write(view, "mine.csv")["outcome"] == "exists"
    assert Path("mine.csv").read_text() == "mine"
    write(view, "mine.csv", "existing file")
    assert len(pd.read_csv("mine.csv")) == 600


def test_a_download_leaves_no_file(view):
    content = base64.b64decode(write(view, "some/folder/t.parquet", "browser")["content"])
    assert pd.read_parquet(io.BytesIO(content)).match.tolist() == view.labeler.session.predict().tolist()
    assert not list(Path().iterdir())
