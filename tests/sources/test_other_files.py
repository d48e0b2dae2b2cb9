"""Workbooks, references, folders, lists, and Parquet as other programs write it."""

import datetime as dt
import shutil
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rispy
from awkward import answered
from prose import drawings, reviews

import vswidget as vs

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
RIS = """Provider: a database

TY  - JOUR
TI  - Sleep and memory in older adults
AB  - We followed older adults for a year
and measured how sleep helps memory.
AU  - First, A.
AU  - Second, B.
PY  - 2021///
ZZ  - a tag of its own
ER  - 

TY  - JOUR
T1  - Soil bacteria of the northern plains
N2  - Samples were taken from forty fields in spring.
UR  - https://example.org/a;b
ER  -
"""  # noqa: W291


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


def test_a_sheet_with_a_title_a_margin_and_gaps_comes_back_cell_for_cell():
    rows = [
        ["code", "day", "count", "note", "paid"],
        ["007", dt.datetime(2024, 5, 1), 3, "+44 20", True],
        ["1.10", dt.datetime(2024, 5, 2, 9, 30), None, 2.5, False],
    ]
    laid_out = [[None, "Orders in May"], [], [None, *rows[0]], [None, *rows[1]], [], [None, *rows[2]]]
    session = answered(vs.Session(workbook(Orders=laid_out), ["day", "count"]))
    assert (session.kinds["day"], session.kinds["count"]) == ("date", "number")
    written = openpyxl.load_workbook(session.export("out.xlsx")).active
    assert [list(row[:5]) for row in written.values] == rows


def test_numbers_typed_as_text_in_a_sheet_are_not_guessed():
    assert vs.Session(workbook(One=[["price", "weight"], ["2.400", "1,5"]])).row(0).row.tolist() == [2400, 1.5]
    mixed = workbook(One=[["price", "weight"], [950, None], ["2.400", "1,5"]])
    assert vs.Session(mixed).row(1).row.tolist() == [2400, 1.5]
    with pytest.raises(ValueError, match="decimal="):
        vs.Session(workbook(One=[["price"], ["2.400"], [950]]))


def test_several_sheets_are_named_and_one_is_chosen():
    book = workbook(Orders=[["a"], [1]], Returns=[["b"], [2]])
    with pytest.raises(ValueError, match=r"'Orders', 'Returns'.*sheet="):
        vs.Session(book)
    with pytest.raises(ValueError, match="Did you mean 'Returns'"):
        vs.Session(vs.File(book, sheet="Return"))
    assert list(vs.Session(vs.File(book, sheet="Returns")).kinds) == ["b"]


def test_a_workbook_gets_no_formula_and_rounds_nothing():
    table = pd.DataFrame({"x": [1, 2], "=a": ["=1+1", "https://example.org"], "id": [2**62 + 1, 5]})
    cells = list(openpyxl.load_workbook(answered(vs.Session(table, ["x"])).export("out.xlsx")).active.rows)
    assert [(cell.value, cell.data_type) for cell in cells[1][1:3]] == [("=1+1", "s"), (str(2**62 + 1), "s")]
    assert cells[0][1].data_type == "s"
    with pytest.raises(ValueError, match="limit of 32,767"):
        answered(vs.Session(table.assign(long="a" * 40_000), ["x"])).export("long.xlsx")
    assert not Path("long.xlsx").exists()


def test_references_go_back_as_they_came_with_their_decisions():
    Path("in.ris").write_bytes(("\ufeff" + RIS.replace("\n", "\r\n")).encode())
    session = vs.Session("in.ris")
    assert list(*session.questions.values()) == ["title", "abstract"]
    first = session.row(0).row
    assert (first["authors"], first["year"]) == ("First, A.; Second, B.", 2021)
    assert first["abstract"].endswith("a year and measured how sleep helps memory.")
    session.answer(0, True)
    again = vs.Session(session.export("out.ris"))
    again.answer(1, False)
    for name, decisions in (
        ("out.ris", ["included", "predicted"]),
        (again.export("two.ris"), ["predicted", "excluded"]),
    ):
        text = Path(name).read_text(encoding="utf-8")
        assert [[word.split()[1] for word in entry["keywords"]] for entry in rispy.loads(text)] == [
            [d] for d in decisions
        ]
        kept = [line.rstrip() for line in text.splitlines() if line and "vswidget" not in line]
        assert kept == [line.rstrip() for line in RIS.splitlines()[1:] if line]


def test_any_table_of_papers_can_be_written_as_references():
    table = pd.DataFrame({"Title": ["One\nER  - ", "Two"], "authors": ["A; B", None], "year": [2020, None]})
    first, second = rispy.load(answered(vs.Session(table, ["year"])).export("out.ris"), encoding="utf-8")
    assert (first["title"], first["authors"], first["year"], second["title"]) == ("One ER -", ["A", "B"], "2020", "Two")
    with pytest.raises(ValueError, match="no column called title"):
        answered(vs.Session(table[["year"]])).export("out.ris")


@pytest.mark.parametrize(("text", "message"), [("PMID- 1", "no references"), (RIS[:-30], "cut short")])
def test_a_file_that_is_not_whole_ris_is_refused(text, message):
    Path("in.ris").write_text(text)
    with pytest.raises(ValueError, match=message):
        vs.Session("in.ris")


def test_a_folder_of_pictures_is_sorted_into_folders():
    images, disc = drawings(24)
    Path("photos/trip").mkdir(parents=True)
    for number, image in enumerate(images):
        image.save(f"photos/trip/{number}.PNG")
    Path("photos/README.txt").write_text("Drawings")
    Path("photos/._0.png").write_text("left by a Mac")
    session = vs.Session("photos")
    session.import_labels(disc[:12])
    session.export("sorted")
    assert {file.name for file in Path("sorted/match/trip").iterdir()} == {f"{n}.PNG" for n in disc.index[disc]}
    assert pd.read_csv("sorted/labels.csv").match.tolist() == disc.tolist()
    with pytest.raises(FileExistsError, match="not replaced"):
        session.export("sorted")


def test_a_class_cannot_name_a_folder_elsewhere():
    Path("notes").mkdir()
    for number, text in enumerate(reviews(6)[0].text):
        Path(f"notes/{number}.txt").write_text(text)
    session = vs.Session("notes", classes=["../up", "fine"])
    assert session.kinds["text"] == "text"
    session.import_labels(pd.Series(["../up", "fine"] * 3))
    session.export("sorted")
    assert sorted(path.name for path in Path("sorted").iterdir()) == ["_up", "fine", "labels.csv"]


@pytest.mark.parametrize("convert", [list, tuple, np.array, pd.Series, pl.Series])
def test_a_list_or_a_series_is_one_column(convert):
    texts = reviews(30)[0].text.tolist()
    session = answered(vs.Session(convert(texts)))
    assert session.kinds == {"value": "text"}
    assert pd.read_csv(session.export("out.csv")).value.tolist() == texts


def test_a_series_keeps_its_name_and_index():
    session = vs.Session(pd.Series([1.5, 2.5], ["a", "b"], name="price"))
    assert (session.kinds, session.predict().index.tolist()) == ({"price": "number"}, ["a", "b"])


@pytest.mark.parametrize("by", [["year"], ["shop", "day"]])
def test_a_folder_as_polars_partitions_it(by):
    table = pl.DataFrame(
        {"x": range(6), "year": [2023, 2024, None] * 2, "shop": ["a b", "007"] * 3, "day": [dt.date(2024, 1, 1)] * 6}
    )
    table.write_parquet("parts", partition_by=by)
    assert (
        pl.read_parquet(answered(vs.Session("parts", ["x"])).export("out.parquet"))
        .sort("x")[table.columns]
        .equals(table)
    )


def test_a_delta_table_is_refused_with_the_cause():
    Path("delta/_delta_log").mkdir(parents=True)
    Path("delta/year=2024").mkdir()
    pd.DataFrame({"x": [1]}).to_parquet("delta/year=2024/old.parquet")
    for folder in ("delta", "delta/year=2024"):
        with pytest.raises(ValueError, match="a Delta table"):
            vs.Session(folder)
    shutil.rmtree("delta/_delta_log")
    assert list(vs.Session("delta").kinds) == ["x", "year"]


def test_arrows_view_types():
    words = ["red", "green", None] * 10
    table = pa.table(
        {
            "colour": pa.array(words, pa.string_view()),
            "tags": pa.array([[w] for w in words], pa.list_(pa.string_view())),
        }
    )
    pq.write_table(table, "views.parquet")
    for source in (table, "views.parquet"):
        session = vs.Session(source, ["colour"], sample=20)
        session.answer(session.ask(), True)
        assert len(session.matches(all_rows=True)) == len(
            pd.read_parquet(session.export("m.parquet", only_matches=True))
        )
        assert pq.read_table(session.export("out.parquet")).select(["colour", "tags"]).to_pydict() == table.to_pydict()


@pytest.mark.parametrize("way", ["file", "pandas"])
def test_lists_in_dask(way):
    vectors = np.random.default_rng(0).normal(size=(40, 4))
    table = pd.DataFrame({"vector": vectors.tolist(), "tags": [["red", "big"], ["blue"]] * 20})
    table.to_parquet("lists.parquet")
    lazy = dd.read_parquet("lists.parquet") if way == "file" else dd.from_pandas(table, npartitions=2)
    session, clean = vs.Session(lazy), vs.Session(table)
    assert session.kinds == clean.kinds == {"vector": "vector", "tags": "text"}
    for each in (session, clean):
        each.import_labels(pd.Series(vectors[:10, 0] > 0))
    assert session.predict_proba(lazy).compute().tolist() == pytest.approx(
        clean.predict_proba(table).tolist(), abs=1e-3
    )
    assert pd.read_parquet(session.export("out.parquet")).match.tolist() == clean.predict().tolist()


def test_a_review_counts_the_copies_of_a_paper_once():
    first = RIS[RIS.index("TY") : RIS.index("ER  - ") + 7]
    third = "TY  - JOUR\nTI  - Tides of the southern seas and their causes\nPY  - 1990\nER  - \n"
    Path("in.ris").write_text(RIS + first.upper().replace("ADULTS\n", "ADULTS.\nDB  - another\n", 1) + third)
    session = vs.Session("in.ris", goal="find", where={"year": [2021, None]})
    session.answer(2, True)
    assert session.ask().index == 1
    assert session.predict()[0]
    assert session.prisma().tolist() == [4, 1, 1, 1, 1, 0, 0, 1]
    session.answer(1, False)
    assert session.ask() is None
    assert session.prisma()[["not screened", "screened", "excluded", "included"]].tolist() == [0, 2, 1, 1]
    decisions = [entry["keywords"][0] for entry in rispy.load(session.export("out.ris"), encoding="utf-8")]
    assert decisions[:3] == ["vswidget: included", "vswidget: excluded", "vswidget: included"]
