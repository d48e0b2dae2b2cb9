"""Fetching the benchmarks' tables, from a server on this machine whose files are made up."""

import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

from benchmarks import class_tasks, contents, filters, labeled, tasks
from benchmarks.fetch import __main__ as fetch
from benchmarks.fetch import readers
from benchmarks.fetch.checks import summarize

MESSAGES = 'ham\t"Late again\nspam\tWin a boat\nham\tSee you\n'
TABLE = pd.DataFrame({"text": ['"Late again', "Win a boat", "See you"], "label": [False, True, False]})
SOURCES = """
["labeled/text_sms_spam"]
publisher = "a shelf"
credit = "nobody"
licence = "CC0"
files = ["{address}/sms.zip"]

[pairs]
publisher = "a shelf"
credit = "nobody"
licence = "CC0"
files = ["{address}/a.csv", "{address}/b.csv", "{address}/truth.csv"]
reader = "linked"
parts = ["left", "right", "truth"]
"""


class Publisher(SimpleHTTPRequestHandler):
    def send_header(self, name, value):
        cut_short = name == "Content-Length" and Path(self.directory, "cut-short").exists()
        super().send_header(name, 10**6 if cut_short else value)


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    """The folder that is served."""
    shelf = tmp_path / "shelf"
    shelf.mkdir()
    publish(shelf, MESSAGES)
    for name, text in {"a": "id|name\n0|x\n", "b": "id|name\n0|y\n", "truth": "D1|D2\n0|0\n"}.items():
        (shelf / f"{name}.csv").write_text(text)
    expected = {
        "labeled/text_sms_spam": TABLE,
        "pairs_left": pd.DataFrame({"name": ["x"]}),
        "pairs_right": pd.DataFrame({"name": ["y"]}),
        "pairs_truth": pd.DataFrame({"left": [0], "right": [0]}),
    }
    with HTTPServer(("127.0.0.1", 0), partial(Publisher, directory=shelf)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(fetch, "SOURCES", tmp_path / "sources.toml")
        monkeypatch.setattr(fetch, "EXPECTED", tmp_path / "expected.json")
        fetch.SOURCES.write_text(SOURCES.format(address=f"http://127.0.0.1:{server.server_port}"))
        fetch.EXPECTED.write_text(json.dumps({name: summarize(table) for name, table in expected.items()}))
        yield shelf
        server.shutdown()


@pytest.fixture
def run(shelf, capsys):
    return lambda *options: (fetch.main(["--data", "data", *options]), capsys.readouterr().out)


def publish(shelf, messages):
    with ZipFile(shelf / "sms.zip", "w") as archive:
        archive.writestr("folder/SMSSpamCollection", messages)


def test_tables_are_fetched_once_and_credited(shelf, run):
    status, said = run()
    assert status == 0
    assert "From a shelf. Credit: nobody. Licence: CC0." in said
    assert "2 of 2" in said
    pd.testing.assert_frame_equal(pd.read_parquet("data/labeled/text_sms_spam.parquet"), TABLE)
    for file in [*shelf.iterdir(), *Path("data/downloads").iterdir()]:
        file.unlink()
    assert run() == (0, said)


@pytest.mark.parametrize(
    ("messages", "note"),
    [
        (MESSAGES + "ham\tBye\n", "4 rows, not 3; 3 labeled False, not 2"),
        (MESSAGES.replace("spam", "ham"), "0 labeled True, not 1"),
        (MESSAGES.replace("boat", "goat"), "other cells or another order"),
        ("".join(sorted(MESSAGES.splitlines(keepends=True))), "other cells or another order"),
    ],
)
def test_a_table_that_changed_is_kept_and_reported_until_it_is_recorded(shelf, run, messages, note):
    publish(shelf, messages)
    status, said = run()
    assert status == 0
    assert note in said
    assert "1 of 2" in said
    run("--record", "--only", "sms")
    assert "2 of 2" in run()[1]


def test_a_set_that_cannot_be_had_leaves_no_part_and_can_be_supplied_by_hand(shelf, run):
    kept = (shelf / "b.csv").rename("b.csv")
    status, said = run()
    assert status == 1
    assert "b.csv could not be downloaded: HTTP Error 404" in said
    assert [path.name for path in Path("data").rglob("*.parquet")] == ["text_sms_spam.parquet"]
    kept.rename(said.split("save it as ")[1].split(".\n")[0])
    assert "2 of 2" in run()[1]


def test_a_broken_download_is_not_kept(shelf, run):
    (shelf / "cut-short").touch()
    assert "0 of 2" in run()[1]
    (shelf / "cut-short").unlink()
    assert "2 of 2" in run()[1]


def test_a_page_in_place_of_the_file_is_reported(shelf, run):
    (shelf / "sms.zip").write_text("<html>Sign in</html>")
    status, said = run()
    assert status == 1
    assert "not in the form that it had" in said
    assert "Missing: labeled/text_sms_spam." in said


def test_every_table_that_a_suite_names_has_a_source_a_reader_and_a_summary():
    sources = fetch.load_sources()
    fetched = {table for source in sources for table in source.tables}
    assert fetched == set(json.loads(fetch.EXPECTED.read_text("utf-8")))
    assert all(hasattr(readers, source.reader or Path(source.name).name) for source in sources)
    named = {task.table_name for task in tasks.load_tasks(tasks.PUBLIC)} - {"square", "sky_simulated"}
    named |= {spec[0] for spec in [*labeled.FROM_FILES.values(), *class_tasks.FROM_FILES.values()]}
    named |= {f"labeled/{table}" for table, _ in (contents.TEXTS | contents.MORE_TEXTS | contents.OTHER_TEXTS).values()}
    named |= set("+".join(filters.TABLES["tuning"] + filters.TABLES["reporting"]).split("+"))
    assert named <= fetched


def test_public_tasks_come_with_their_tables_and_a_task_file_repeats_none(tmp_path):
    def groups(*paths):
        return pd.Series([task.group for task in tasks.all_tasks(*paths)]).value_counts().to_dict()

    assert groups(None) == {"further": 15}
    (tmp_path / "sky.parquet").touch()
    assert groups(tmp_path) == {"further": 15, "sky": 9, "circle": 1, "real": 1}
    (tmp_path / "cars.parquet").touch()
    own = tmp_path / "tasks.json"
    own.write_text(json.dumps(json.loads(tasks.PUBLIC.read_text("utf-8"))[:3]))
    assert groups(tmp_path, own) == groups(tmp_path)
