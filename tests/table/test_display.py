import pytest

from vswidget.table.display import shorten_apart


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["short", "Standard pick-up trucks, 2WD"], ["short", "Standard pick-up truc…"]),
        (
            ["Sport utility vehicle 2WD", "Sport utility vehicle 4WD"],
            ["Sport u…ty vehicle 2WD", "Sport u…ty vehicle 4WD"],
        ),
    ],
)
def test_a_cut_keeps_what_tells_texts_apart(texts, expected):
    assert shorten_apart(texts, 22) == expected


def test_texts_that_differ_never_look_alike():
    parts = ["a long and common start", "the north", "a long and common middle", "first"]
    texts = [" ".join([parts[0], side, parts[2], end]) for side in ("north", "south") for end in ("first", "second")]
    assert len(set(shorten_apart([*texts, texts[0]], 18))) == 4
