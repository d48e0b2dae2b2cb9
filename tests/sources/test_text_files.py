"""CSV as people save it gives the clean table, or a message with the cause."""

import gzip
import os
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from awkward import answered
from prose import drawings

import vswidget as vs
from vswidget.cli import main
from vswidget.table.sources import delimited, open_source

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice", "ignore::vswidget.DriftWarning")
CLEAN = pd.DataFrame({"price": [2400, 950], "weight": [1.5, 12.25], "name": ["Größe, 5", "plain"]})


def read(contents, name="t.csv", **options):
    Path(name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return open_source(vs.File(name, **options)).table(None, [], 100).frame.reset_index(drop=True)


@pytest.mark.parametrize(
    "contents",
    [
        'price,weight,name\n2400,1.5,"Größe, 5"\n950,12.25,plain',
        '\ufeffprice , weight,name\r\n"2,400",1.5,"Größe, 5"\r\n\r\n,,\r\n950, 12.25 ,plain\r\n , ,\r\n',
        "price;weight;name\n2.400;1,5;Größe, 5\n;;\n950;12,25;plain\n",
        "sep=;\nprice;weight;name\n2400;1.5;Größe, 5\n950;12.25;plain\n",
        "Stock, as of May;;\n;;\nprice;weight;name\n2 400;1,5;Größe, 5\n950;12,25;plain\n",
        "Stock\n\nprice\tweight\tname\r2400\t1.5\tGröße, 5\r950\t12.25\tplain\r",
        'price,weight,name\n2400,1.5,"Größe, 5"\n950,12.25,plain\nTotal,13.75,\n',
        'price, weight, name\n2400, 1.5, "Größe, 5"\n950, 12.25, plain',
        "price|weight|name\n2400|1.5|Größe, 5|\nprice|weight|name\n950|12.25|plain|\n",
    ],
)
def test_the_clean_table(contents):
    pd.testing.assert_frame_equal(read(contents), CLEAN)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("price;name\n2.400;a\n950;b", r"'2\.400'.*thousands or for decimals.*decimal="),
        ("price\n1,5\n2,5", "line 2"),
        ("a,b\n1,2\n3", "line 3"),
        ('a,b\n1,"2\n3,4', "line 3"),
        ("a,b\n1,grün".encode("cp1252"), "encoding"),
        ("a,b\n1,2".encode("utf-16"), "utf-16"),
        (",,\n\n", "empty"),
    ],
)
def test_a_message_with_the_cause(contents, message):
    with pytest.raises(ValueError, match=message):
        read(contents)


def test_the_user_can_say_what_the_file_does_not():
    frame = read("price;name\n2.400;grün".encode("cp1252"), decimal=",", encoding="cp1252")
    assert frame.to_dict("records") == [{"price": 2400, "name": "grün"}]
    with pytest.raises(ValueError, match="no sheet"):
        read("a\n1", sheet="First")


def test_one_column_of_prose_is_not_split():
    assert read('text\nfine; thanks\n"well, no"\nyes | no').text.tolist() == ["fine; thanks", "well, no", "yes | no"]


def test_a_quote_in_a_tsv_cell_is_text_unless_it_holds_a_line_end():
    texts = ['"Never again', 'a 5" nail', 'he said"']
    assert read("".join(f"{n}\t{t}\n" for n, t in [("n", "t"), *enumerate(texts)]), "t.tsv").t.tolist() == texts
    for own in (texts, [*texts, "two\nlines", "a\ttab"]):
        written = pd.DataFrame({"n": range(len(own)), "t": own}).to_csv(sep="\t", index=False)
        assert read(written, "t.tsv").t.tolist() == own


@pytest.fixture
def model():
    table = pd.DataFrame({"price": range(0, 4000, 50)})
    session = vs.Session(table)
    session.import_labels(table.price > 2000)
    return str(session.classifier().save("model.vsw"))


def test_the_command_finds_the_separator_and_the_decimal_mark(model, capsys):
    Path("in.csv").write_text("price;weight\n2.400;1,5\n;\n950;2\n")
    assert main(["predict", model, "in.csv", "out.csv"]) == 0
    out = pd.read_csv("out.csv", dtype={"price": str})
    assert (out.price.tolist(), out.match.tolist()) == (["2.400", "950"], [True, False])
    Path("in.csv").write_text("price;weight\n2.400;1\n950;2\n")
    assert main(["predict", model, "in.csv", "out.csv"]) == 1
    assert "--decimal" in capsys.readouterr().err
    assert main(["predict", model, "in.csv", "out.csv", "--decimal", ","]) == 0


def test_cells_are_only_carried_into_a_format_with_types(model, monkeypatch):
    monkeypatch.setattr(delimited, "ROWS", 1)
    Path("in.csv").write_text(
        "price,version,code,zip,paid,share,count\n1,1.1,12,501,12.50,0.5,7\n2,1.10,2310009E13,00501,3.00,2,\n"
    )
    assert main(["predict", model, "in.csv", "out.parquet"]) == 0
    out = pd.read_parquet("out.parquet")
    assert out.iloc[:, 1:4].to_numpy().tolist() == [["1.1", "12", "501"], ["1.10", "2310009E13", "00501"]]
    assert (out.paid.tolist(), out.share.tolist()) == ([Decimal("12.50"), Decimal("3.00")], [0.5, 2])
    assert out["count"].tolist() == [7, pd.NA]


def test_a_session_gives_a_semicolon_file_back_as_it_was_written():
    Path("in.csv").write_text("price;note\n1,50;Größe\n-2,5;b\n", encoding="utf-8")
    lines = answered(vs.Session("in.csv")).export("out.csv").read_bytes().decode().splitlines()
    assert lines[0].startswith("\ufeffprice;note;match;probability")
    assert lines[1].startswith("1,50;Größe;False;0,")
    assert lines[2].startswith("-2,5;b;")


@pytest.mark.skipif(os.name == "nt", reason="Windows has other permissions.")
def test_exporting_again_keeps_the_permissions_and_the_link():
    Path("real.csv").touch()
    Path("real.csv").chmod(0o640)
    Path("link.csv").symlink_to("real.csv")
    answered(vs.Session(CLEAN)).export("link.csv")
    assert Path("link.csv").is_symlink()
    assert (len(pd.read_csv("real.csv")), Path("real.csv").stat().st_mode & 0o777) == (2, 0o640)


def test_a_journal_is_neither_a_table_nor_a_place_to_export_to():
    vs.Session(CLEAN, path="labels.jsonl").answer(0, True)
    with pytest.raises(ValueError, match="is a journal"):
        answered(vs.Session(CLEAN)).export("labels.jsonl")
    with pytest.raises(ValueError, match="is a journal"):
        vs.Session("labels.jsonl")


@pytest.mark.parametrize(("contents", "message"), [('{"a": 1}\n{"a": ', "Line 2"), ("[1]", "not an object")])
def test_a_bad_line_of_json_is_named(contents, message):
    with pytest.raises(ValueError, match=message):
        read(contents, "t.jsonl")


def test_json_lines_keep_their_cells():
    lines = '{"n": 9007199254740993, "chat": [{"role": "user", "content": "é\\ud83d"}]}\n\n{"late": true, "x": 1.0}\n'
    Path("in.jsonl").write_text(lines, encoding="utf-8")
    first, second = answered(vs.Session("in.jsonl", ["n"])).export("out.jsonl").read_text(encoding="utf-8").splitlines()
    assert first.startswith(lines.partition("}\n")[0] + ', "late": null')
    assert second.startswith('{"n": null, "chat": null, "late": true, "x": 1.0, "match"')


def test_a_company_called_total_is_a_row():
    assert read("name,sales\nShell,5\nTotal,7").name.tolist() == ["Shell", "Total"]


def test_a_model_reads_other_capitals_in_the_header_other_dates_and_accents_from_a_mac():
    table = pd.DataFrame({"day": [f"2024-03-{day}" for day in range(11, 31)], "city": ["Köln", "Oslo"] * 10})
    session = vs.Session(table, ["day", "city"])
    session.import_labels((table.day > "2024-03-20") & (table.city == "Köln"))
    rows = [f"{day[8:]}.03.2024,{city.replace('ö', 'o' + chr(0x308))}" for day, city in table.to_numpy()]
    Path("in.csv").write_text("\n".join(["DAY,CITY", *rows]), encoding="utf-8")
    assert session.predict_proba("in.csv").tolist() == session.predict_proba(table).tolist()


def test_two_spellings_of_a_category_are_named():
    with pytest.warns(vs.ColumnNotice, match=r"'Oslo' and 'oslo\.'"):
        vs.Session(pd.DataFrame({"city": ["Oslo", "Bergen", "oslo."] * 5}))


def test_only_matches_says_where_each_row_was(model, monkeypatch):
    monkeypatch.setattr(delimited, "ROWS", 2)
    Path("in.csv").write_text("price\n1\n2\n3\n3000\n")
    assert main(["predict", model, "in.csv", "out.csv", "--only-matches"]) == 0
    assert pd.read_csv("out.csv")["index"].tolist() == [3]


def test_pictures_are_found_beside_the_file_that_lists_them():
    images, disc = drawings(20)
    Path("set").mkdir()
    for number, image in enumerate(images):
        image.save(f"set/{number}.png")
    Path("set/list.csv").write_text("photo\n" + "".join(f"{number}.png\n" for number in range(20)))
    session = vs.Session("set/list.csv")
    session.import_labels(disc[:12])
    assert session.predict("set/list.csv").tolist() == disc.tolist()
    assert pd.read_csv(session.export("out.csv")).photo[0] == "0.png"


def test_an_unknown_format_and_a_cut_archive_are_named():
    with pytest.raises(ValueError, match="Cannot tell the format"):
        read("a,b", "t.sav")
    with pytest.raises(ValueError, match="cut short"):
        read(gzip.compress(b"a,b\n1,2\n")[:-9], "t.csv.gz")
