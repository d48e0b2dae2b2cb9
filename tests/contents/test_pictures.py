import base64
import io
import pickle
import threading
import warnings
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from awkward import answered
from PIL import Image, ImageDraw, ImageOps
from prose import drawings, png

import vswidget as vs
from vswidget.cli import main
from vswidget.handover.files.cells import portable
from vswidget.table import pictures

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
IMAGES, DISC = drawings()


def predicted(cells, **options):
    session = vs.Session(pd.DataFrame({"photo": cells}), **options)
    session.import_labels(DISC[:12])
    return session.predict_proba()


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
@pytest.mark.parametrize("held", [png, lambda image: {"bytes": png(image), "path": None}])
def test_a_model_scores_the_pictures_in_its_own_export(held, ending):
    table = pd.DataFrame({"photo": [held(image) for image in IMAGES[:20]]})
    session = vs.Session(table)
    session.import_labels(DISC[:12])
    model = session.classifier()
    assert model.predict_proba(session.export(f"out.{ending}")).tolist() == pytest.approx(
        model.predict_proba(table).tolist()
    )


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
            server.gate()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(png(IMAGES[int(Path(self.path).stem)]))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.urls = [], [f"http://127.0.0.1:{server.server_port}/{row}.png" for row in DISC.index]
        server.gate = lambda: None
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


def test_urls_are_fetched_together_and_once_even_with_spaces_and_accents(server):
    urls = [url.replace("/0.png", "/my photos/é%20è/0.png") for url in server.urls[:8]]
    server.gate = threading.Barrier(2, timeout=10).wait  # one request alone would never be answered
    session = vs.Session(pd.DataFrame({"photo": urls * 2}), kinds={"photo": "picture url"})
    assert all(pictures.thumbnail(url, 32, True) for url in urls)
    assert sorted(server.asked) == sorted(["/my%20photos/%C3%A9%20%C3%A8/0.png", *(f"/{n}.png" for n in range(1, 8))])
    assert session.kinds == {"photo": "picture url"}


def test_a_saved_model_from_elsewhere_fetches_only_once_it_is_trusted(server, monkeypatch):
    table = pd.DataFrame({"photo": server.urls[:6]})
    answered(vs.Session(table, kinds={"photo": "picture url"})).classifier().save("model.vsw")
    table.to_csv("in.csv")
    vs.load("model.vsw").predict(table)
    monkeypatch.setenv("VSWIDGET_CACHE", "another machine")
    server.asked.clear()
    vs.load("model.vsw").save("copy.vsw")
    for model in (vs.load("model.vsw"), vs.load("copy.vsw"), pickle.loads(pickle.dumps(vs.load("model.vsw")))):
        with pytest.raises(ValueError, match=r"fetch the pictures in 'photo' from 127\.0\.0\.1.*trust=True"):
            model.predict(table)
    assert main(["predict", "model.vsw", "in.csv", "out.csv"]) == 1
    assert server.asked == []
    assert main(["predict", "model.vsw", "in.csv", "out.csv", "--trust"]) == 0
    assert len(vs.load("model.vsw").predict(table)) == 6


@pytest.mark.parametrize(
    "path",
    [
        "//host/share/a.png",
        r"\\host\share\a.png",
        r"/\host/share/a.png",
        r"\\?\UNC\host\share\a.png",
        r"\??\UNC\host\share\a.png",
        "file://host/share/a.png",
        "file:////host/share/a.png",
        "file:///%2Fhost/share/a.png",
    ],
)
def test_a_path_on_another_computer_is_refused_without_a_look(path, monkeypatch):
    monkeypatch.setattr(pictures, "Path", lambda *_: pytest.fail("The path was looked up."))
    with pytest.raises(pictures.Unreadable, match="another computer"):
        pictures.content(path, fetch=True)


def decoded(cell):
    return np.asarray(pictures.decode(pictures.content(cell, False), 100), int)


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_every_way_to_hold_a_picture_gives_its_pixels():
    image = IMAGES[0].convert("RGB")
    Path("my photos").mkdir()
    image.save(path := Path("my photos/é 1.PNG"))
    ways = [
        path,
        r"my photos\é 1.PNG",
        path.resolve().as_uri(),
        {"bytes": None, "path": str(path)},
        np.asarray(image) / 255,
    ]
    for cell in [*ways, "data:image/png;base64," + base64.b64encode(png(image)).decode()]:
        assert np.array_equal(decoded(cell), np.asarray(image)), cell


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("turn", range(1, 9))
def test_a_photo_is_upright_also_after_an_export(turn, kind):
    (exif := Image.Exif())[0x0112] = turn
    photo = saved(IMAGES[1].convert("RGB").crop((0, 0, 30, 20)), kind, exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(photo))))
    for cell in (photo, Image.open(io.BytesIO(photo)), portable(Image.open(io.BytesIO(photo)))):
        assert np.array_equal(decoded(cell), upright)


def test_damaged_exif_costs_only_the_orientation():
    (exif := Image.Exif()).update({0x0112: 1, 0x010F: "maker", 0x011A: 72.0})
    whole, rng = exif.tobytes(), np.random.default_rng(0)
    for place in range(6, len(whole)):
        damaged = whole[:place] + rng.bytes(2) + whole[place + 2 :]
        with warnings.catch_warnings(action="ignore"):
            assert decoded(saved(IMAGES[0].convert("RGB"), "JPEG", exif=damaged)).std() > 10


@pytest.mark.parametrize("top", [60, 255])
def test_deep_pictures_look_as_they_do_in_eight_bits(top):
    levels = np.linspace(10, top, 64).reshape(8, 8).round()
    with_a_gap = np.where(levels == 10, np.nan, levels / 255)
    for deep in (
        (257 * levels).astype("u2"),
        (257 * levels).astype("i4"),
        levels.astype("f4"),
        with_a_gap.astype("f4"),
    ):
        assert decoded(saved(Image.fromarray(deep), "TIFF"))[1:, :, 0].tolist() == levels[1:].tolist()


@pytest.mark.parametrize("ink", ["white", "black"])
def test_a_drawing_on_nothing_can_be_seen(ink):
    ImageDraw.Draw(image := Image.new("RGBA", (20, 20))).ellipse((4, 4, 16, 16), ink)
    assert np.ptp(decoded(image)) == 255


def saved_as(name, images):
    for row, image in enumerate(images):
        Path(name.format(row)).parent.mkdir(exist_ok=True)
        image.save(name.format(row))
    return [name.format(row) for row in range(len(images))]


FEW = IMAGES[:8]
HELD = {
    "paths": lambda: saved_as("photos/{}.png", FEW),
    "moved and renamed": lambda: [Path(path).resolve() for path in saved_as("elsewhere/IMG_{}.png", FEW)],
    "names exchanged": lambda: saved_as("photos/{}.png", FEW[::-1])[::-1],
    "bytes": lambda: list(map(png, FEW)),
    "opened": lambda: [Image.open(io.BytesIO(png(image))) for image in FEW],
    "hugging face": lambda: [{"bytes": png(image), "path": f"{row}.png"} for row, image in enumerate(FEW)],
}


def photos(cells):
    return pd.DataFrame({"photo": pd.Series(cells, dtype=object)})


@pytest.mark.parametrize("then", HELD)
@pytest.mark.parametrize("first", ["paths", pytest.param("bytes", marks=pytest.mark.slow), "opened"])
def test_answers_follow_their_pictures(first, then):
    vs.Session(photos(HELD[first]()), ["photo"], path="labels.jsonl").import_labels(pd.Series({1: True, 2: False}))
    again = vs.Session(photos(HELD[then]()[::-1]), ["photo"], path="labels.jsonl")
    assert again.labels.label.to_dict() == {6: True, 5: False}


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
def test_a_name_keeps_its_answer_through_resizing_but_not_for_another_picture():
    table = photos(HELD["paths"]())
    vs.Session(table, path="labels.jsonl").import_labels(pd.Series({1: True, 2: False, 3: True}))
    FEW[1].resize((120, 120)).save("photos/1.png")
    IMAGES[20].save("photos/2.png")
    Path("photos/3.png").unlink()
    assert vs.Session(table, path="labels.jsonl").labels.label.to_dict() == {1: True, 3: True}


def test_a_folder_keeps_its_answers_when_it_moves_and_a_file_is_renamed():
    HELD["paths"]()
    vs.Session("photos", path="labels.jsonl").import_labels(pd.Series({1: True, 2: False}))
    Path("photos").rename("moved")
    Path("moved/1.png").rename("moved/best.png")
    labeled = vs.Session("moved", path="labels.jsonl").labeled()
    assert labeled.set_index("file").label.to_dict() == {"best.png": True, "2.png": False}


def test_a_journal_fetches_only_for_the_table_and_the_machine_that_agreed(server, monkeypatch):
    mine, other = photos(server.urls[:12]), photos(server.urls[20:32])
    vs.Session(mine, path="auto", kinds={"photo": "picture url"}).answer(0, True)
    assert vs.Session(photos(server.urls[:18][::-1]), path="auto").kinds == {"photo": "picture url"}
    server.asked.clear()
    with pytest.warns(vs.JournalNotice) as notices:
        vs.Session(other, path="auto").ask()
    assert any("would fetch the pictures in 'photo' from 127.0.0.1" in str(notice.message) for notice in notices)
    monkeypatch.setenv("VSWIDGET_CACHE", "another machine")
    with pytest.warns(vs.JournalNotice, match="waits for your word"):
        session = vs.Session(mine, path="auto")
    session.configure(classes=["disc", "square"])  # the new job takes over the saved options, but no word with them
    assert server.asked == []
    session.configure(kinds={"photo": "picture url"})
    assert (session.kinds, len(server.asked)) == ({"photo": "picture url"}, 12)
