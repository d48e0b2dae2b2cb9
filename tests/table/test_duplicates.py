import numpy as np
import pandas as pd
import pytest

from vswidget.table.table import Table

TITLE = "Sleep and long-term memory in older adults"


def groups(frame, columns=None):
    table = Table(frame, copy=False)
    found = table.duplicates(table.questions(columns, "all")).of(np.arange(len(frame)))
    return sorted({tuple(sorted([row, *others.tolist()])) for row, others in found.items()})


def papers(*titles):
    others = [f"A study of the {word} in northern lakes" for word in ["pike", "perch", "trout", "carp", "eel", "bream"]]
    return pd.DataFrame({"title": [*titles, *others]}).assign(accession=lambda frame: frame.index * 7)


@pytest.mark.parametrize(
    "copy",
    [TITLE.upper(), f"{TITLE}.", f"[{TITLE}].", TITLE.replace("-", " "), TITLE.replace(" ", "\xa0 "), f"“{TITLE}”"],
)
def test_a_text_typed_in_another_way_is_a_duplicate(copy):
    assert groups(papers(TITLE, copy), ["title"]) == [(0, 1)]


@pytest.mark.parametrize(
    ("first", "second"),
    [("rose by 1.5", "rose by 15"), ("moved -3", "moved 3"), ("so :)", "so :("), ("in C++", "in C")],
)
def test_marks_that_carry_meaning_keep_texts_apart(first, second):
    assert groups(papers(f"{TITLE} {first}", f"{TITLE} {second}"), ["title"]) == []


def test_a_column_that_the_model_reads_keeps_them_apart():
    assert groups(papers(TITLE, TITLE), ["title", "accession"]) == []


@pytest.mark.parametrize("stock", [["[No abstract available]"] * 3, ["There is no abstract for this paper."] * 11])
def test_a_stock_phrase_makes_no_duplicates(stock):
    frame = papers(*stock, *(f"{TITLE}, part {word}" for word in "abcdefghijklmnopqrstuvwxyz"))
    assert groups(frame, ["title"]) == []


def test_without_text_rows_must_be_alike_in_every_column():
    frame = pd.DataFrame({"colour": ["red", "red", " red", None, None], "size": [1, 2, 1, np.nan, np.nan]})
    assert groups(frame, ["colour"]) == [(0, 2), (3, 4)]
