import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from prose import drawings, png

import vswidget as vs
from vswidget.table import pictures

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
IMAGES, DISC = drawings()


def predicted(cells, **options):
    session = vs.Session(pd.DataFrame({"photo": cells}), **options)
    session.import_labels(DISC[:12])
    return session.predict_proba()


def test_a_model_scores_the_pictures_in_its_own_export():
    table = pd.DataFrame({"photo": [png(image) for image in IMAGES]})
    session = vs.Session(table)
    session.import_labels(DISC[:12])
    model = session.classifier()
    assert model.predict_proba(session.export("out.csv")).tolist() == pytest.approx(model.predict_proba(table).tolist())


@pytest.fixture
def paths():
    for row, image in enumerate(IMAGES):
        image.save(f"{row}.png")
    return [f"{row}.png" for row in range(len(IMAGES))]


@pytest.fixture
def server():
    """Serves the drawings on loopback, and notes what was asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(png(IMAGES[int(Path(self.path).stem)]))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.urls = [], [f"http://127.0.0.1:{server.server_port}/{row}.png" for row in DISC.index]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_paths_bytes_and_images_are_read_alike(paths):
    expected = predicted(list(map(png, IMAGES)))
    assert (expected > 0.5).tolist() == DISC.tolist()
    wrapped = [{"bytes": png(image), "path": None} for image in IMAGES]
    for cells in paths, list(map(Path, paths)), pd.Series(IMAGES, dtype=object), wrapped:
        assert predicted(cells).to_numpy() == pytest.approx(expected, abs=1e-3)


def test_a_missing_or_broken_file_is_a_missing_value_with_a_notice(paths):
    Path("20.png").unlink()
    Path("21.png").write_text("private notes")
    Path("22.png").write_bytes(png(IMAGES[22])[:80])
    with pytest.warns(vs.ColumnNotice, match="3 pictures in 'photo' could not be read, such as row 20.*no such file"):
        chances = predicted(paths)
    assert chances[20] == chances[21] == chances[22]
    assert [pictures.thumbnail(path, 32, False) for path in paths[20:23]] == [None] * 3


def test_a_picture_past_the_limit_is_missing(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 10**6)
    with pytest.warns(vs.ColumnNotice, match="past the limit of 1 million pixels"):
        predicted([png(Image.new("1", (2000, 2000))), *map(png, IMAGES[1:])])


def test_a_url_is_fetched_only_when_the_user_asks(server):
    predicted(server.urls)
    with pytest.warns(vs.ColumnNotice, match="'picture url'"):
        predicted(server.urls, kinds={"photo": "picture"}, questions=["photo"])
    assert server.asked == []
    assert (predicted(server.urls, kinds={"photo": "picture url"}) > 0.5).tolist() == DISC.tolist()


def test_answers_stay_on_their_pictures_when_the_table_is_reopened():
    table = pd.DataFrame({"photo": pd.Series(IMAGES, dtype=object)})
    vs.Session(table, path="labels.jsonl").answer(3, True)
    assert vs.Session(table[::-1].reset_index(drop=True), path="labels.jsonl").labels.index.tolist() == [56]
