import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from prose import reviews
from sklearn.feature_extraction.text import TfidfVectorizer

import vswidget as vs
from vswidget.table.embedding.words import Counts, Lexicon, spans, split
from vswidget.table.encoders.text import MAX_CHARACTERS
from vswidget.table.table import Table

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
TABLE, BROKE = reviews()


@pytest.fixture(scope="module")
def taught():
    session = vs.Session(TABLE, ["text"], about="broke", kinds={"text": "text"})
    vs.simulate(session, BROKE, 25, marks=[])
    return session


def test_text_is_learned_with_no_options(taught):
    assert (taught.predict() == BROKE).mean() > 0.98


def test_a_description_leads_to_a_first_match():
    for goal in ("learn", "find"):
        assert BROKE[vs.Session(TABLE, ["text"], about="It BROKE", goal=goal).ask().index]


def test_the_user_is_told_how_each_column_is_read_and_can_overrule_it():
    table = TABLE.assign(order=[f"A-{row}" for row in TABLE.index], currency="EUR", tags=[{"a": 1}] * len(TABLE))
    with pytest.warns(vs.ColumnNotice) as notices:
        session = vs.Session(table)
    told = " ".join(str(notice.message) for notice in notices)
    assert all(repr(name) in told for name in ("text", "order", "currency", "tags"))
    assert list(session.kinds.values()) == ["text", "number", "category", "id", "category", None]
    overruled = vs.Session(table, kinds={"text": "id", "order": "text"})
    assert list(*overruled.questions.values()) == ["price", "shop", "order"]


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["Small sport utility vehicle", "Standard pick-up truck with four doors"] * 50, "category"),
        ([f"Given{row} Family{row}" for row in range(100)], "id"),
        ([f"c{row:07x} {row * 7:04d} {row * 13:04d} 0000" for row in range(100)], "id"),
        ([f"这个水壶用了{chr(0x4E00 + row)}天就坏了" for row in range(100)], "text"),
        (TABLE.text[:12].tolist(), "text"),
    ],
)
def test_prose_is_told_from_categories_and_ids(values, kind):
    assert vs.Session(pd.DataFrame({"x": values})).kinds == {"x": kind}


def test_a_language_without_spaces_is_learned():
    rng = np.random.default_rng(0)
    parts = [
        ["水壶", "台灯", "风扇", "闹钟"],
        ["昨天", "今天", "上周"],
        ["坏了", "很好", "不错", "便宜"],
        list("啊呀吧呢哦"),
    ]
    table = pd.DataFrame({"text": ["我的" + "".join(map(rng.choice, parts)) for _ in range(200)]})
    session, truth = vs.Session(table, about="坏了"), table.text.str.contains("坏了")
    assert vs.simulate(session, truth, 20, marks=[20]).f_score.item() > 0.95
    assert session.rule().predict(table).equals(truth.rename("match"))


@pytest.mark.parametrize("text", ["Don't PAY £5!", "水壶坏了, really", "naïve हिन्दी 👍", "ไม่ดีเลย"])
def test_each_word_is_found_where_it_is_written(text):
    assert sorted(word for _, _, word in spans(text)) == sorted(split(text))
    assert all(text[start:stop].lower() == word for start, stop, word in spans(text))


def test_words_are_weighted_as_scikit_learn_does():
    counts = Counts.of(TABLE.text.tolist())
    expected = TfidfVectorizer(analyzer=split, sublinear_tf=True).fit_transform(TABLE.text)
    assert Lexicon.fit(counts).weighted(counts).toarray() == pytest.approx(expected.toarray(), abs=1e-6)


def test_text_numbers_and_categories_combine_with_reasons_and_limits():
    session = vs.Session(TABLE, where={"shop": ["north", "online"]}, about="broke")
    faults = pd.DataFrame({"text": ~BROKE, "price": TABLE.price > 60})
    for _ in range(45):
        query = session.ask()
        because = faults.columns[faults.loc[query.index]].tolist()
        session.answer(query, not because, because=because or None)
    wanted = ~faults.any(axis=1) & (TABLE.shop != "south")
    assert (session.predict() != wanted).sum() <= 2


def test_a_rule_is_words_and_selects_what_it_says(taught):
    rule = taught.rule()
    assert str(rule) in ("text contains 'broke'", "text contains 'down'")
    assert TABLE.query(rule.to_pandas(), engine="python").index.tolist() == TABLE.index[BROKE].tolist()


def test_a_saved_model_reads_new_texts(taught):
    taught.classifier().save("model.vsw")
    model = vs.load("model.vsw")
    assert model.predict_proba(TABLE).tolist() == taught.classifier().predict_proba(TABLE).tolist()
    new = pd.DataFrame({"text": ["The mixer broke down on Sunday.", "The mixer works well.", None]})
    assert model.predict(new).tolist()[:2] == [True, False]


def test_the_order_of_the_rows_and_the_dtype_change_nothing(taught):
    shuffled = vs.Session(TABLE.sample(frac=1, random_state=0).astype({"text": object}), ["text"], about="broke")
    shuffled.import_labels(taught.labels.label)
    assert shuffled.predict_proba().sort_index().to_numpy() == pytest.approx(taught.predict_proba(), abs=0.05)


def test_options_are_kept_in_the_journal():
    vs.Session(TABLE, path="labels.jsonl", about="broke", kinds={"shop": "id"}, goal="find").answer(0, bool(BROKE[0]))
    again = vs.Session(TABLE, path="labels.jsonl")
    assert (again.kinds["shop"], again.ask().reason, BROKE[again.ask().index]) == ("id", "likely", True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": {"text": "prose"}}, "kind of column"),
        ({"kinds": {"txet": "text"}}, "txet"),
        ({"kinds": {"text": "number"}}, "should hold numbers"),
        ({"embed": {"price": True}}, "text and pictures"),
        ({"about": ["broke"]}, "a few words"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises((ValueError, TypeError, KeyError), match=message):
        vs.Session(TABLE, **options)


def test_an_option_with_nothing_to_act_on_gets_a_notice():
    with pytest.warns(vs.ColumnNotice, match="about= has no effect"):
        vs.Session(TABLE, ["price"], about="broke")


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="characters in one text"):
        vs.Session(TABLE.assign(text=TABLE.text.mask(TABLE.index == 3, "so " * MAX_CHARACTERS)), ["text"])


@pytest.mark.parametrize("word", ["schön", "плохо"])
def test_a_rule_may_use_words_of_any_alphabet(word):
    truth = pd.Series(np.arange(200) % 3 == 0)
    table = pd.DataFrame({"t": [f"order number {n} was {word if yes else 'fine'}" for n, yes in enumerate(truth)]})
    table["t"] = table.t.mask(table.index % 3 == 1, table.t.str.replace("fine", "good"))
    session = vs.Session(table, kinds={"t": "text"})
    session.import_labels(truth[:40])
    assert str(session.rule()) == f"t contains {word!r}"


@pytest.mark.parametrize(
    "texts",
    [
        TABLE.text[:40].tolist() * 10,
        [*TABLE.text[:60], *["[No abstract available]"] * 2000],
        [*(f"{text} {text}" for text in TABLE.text[:15]), *["[No abstract available]"] * 30],
    ],
)
def test_prose_that_repeats_is_still_prose(texts):
    assert vs.Session(pd.DataFrame({"x": texts})).kinds == {"x": "text"}


LISTED = {
    "words": [text.split() for text in TABLE.text],
    "chat": [[{"role": "user", "content": text}, {"role": "assistant", "content": None}] for text in TABLE.text],
    "parts": [[{"role": "user", "content": [{"type": "text", "text": text}]}] for text in TABLE.text],
}


@pytest.mark.parametrize("name", LISTED)
def test_lists_of_words_and_chats_are_learned_from_in_any_file(name):
    table = pd.DataFrame({"x": [*LISTED[name][:-2], [], None]})
    session = vs.Session(table)
    session.import_labels(BROKE[:60])
    assert (session.predict() == BROKE).mean() > 0.95
    assert "broke" in str(session.explain(BROKE[60:].idxmax()))
    model = vs.load(session.classifier().save("model.vsw"))
    table.to_csv("pandas.csv")
    for file in ("pandas.csv", *(session.export(f"out.{ending}") for ending in ("csv", "parquet", "jsonl"))):
        assert model.predict_proba(file).tolist() == model.predict_proba(table).tolist(), file
    rule = session.rule()
    assert (rule.predict(table) == BROKE).mean() > 0.95
    with pytest.raises(ValueError, match="holds lists"):
        rule.to_sql()


def test_a_chat_is_shown_as_its_messages():
    table = Table(pd.DataFrame({"x": LISTED["parts"][:1], "y": LISTED["words"][:1]}))
    assert [table.chat(field, 0) for field in table.fields] == [[("user", TABLE.text[0])], None]


@pytest.mark.slow
def test_a_text_at_the_limit_is_explained():
    table = TABLE.assign(
        text=TABLE.text.mask(TABLE.index == 99, ("fine " * MAX_CHARACTERS)[: MAX_CHARACTERS - 1] + ".")
    )
    session = vs.Session(table, ["text"])
    session.import_labels(BROKE[:40])
    assert session.explain(99).headline.startswith("Row 99 is")


ODD = [
    "\0",
    "\ud83d",
    "\x1b[0m",
    "\u2028",
    "\x85",
    "\r",
    "\ufeff",
    "\u202e",
    "\uffff",
    "İß",
    "e\u0301",
    "👩‍👩‍👧",
    '"',
    "\\",
    "<b>",
    "\x0b",
]


@pytest.mark.parametrize("ending", ["csv", "tsv", "parquet", "jsonl", "xlsx"])
def test_odd_characters_stop_nothing(ending):
    marks = pd.Series(ODD * 4, dtype=object)
    texts = pd.Series([f"{mark}{text}{mark}x" for mark, text in zip(marks, TABLE.text, strict=False)], dtype=object)
    table = pd.DataFrame({"text": texts, "shop": pd.Series([f"a{mark}b" for mark in marks], dtype=object)})
    session = vs.Session(table, path="labels.jsonl")
    session.import_labels(BROKE[:32])
    if ending == "csv":
        assert all(str(session.explain(row)) for row in range(40, 40 + len(ODD), 3))
        assert session.plot.hypotheses().to_json()
        assert len(session.rule().predict(table)) == len(table)
        assert len(vs.Session(table, path="labels.jsonl").labels) == 32
    model = vs.load(session.classifier().save("model.vsw"))
    with warnings.catch_warnings(action="ignore", category=vs.DriftWarning):
        back = model.predict_proba(session.export(f"out.{ending}"))
    sound = (marks != "\ud83d").to_numpy()  # half a character, which only JSON can hold
    assert back[sound].tolist() == pytest.approx(model.predict_proba(table)[sound].tolist())


def test_counting_by_runs_gives_each_text_its_own_words():
    texts = ["Don't\u00a0stop, don't!", "東京 に\u3000行く ΟΔΟΣ.", "", "a\x1fb\u2028a £5 (a)"]
    counts = Counts.of(texts)
    for text, line in zip(texts, counts.matrix.toarray(), strict=True):
        found = {word: round(np.exp(value - 1)) for word, value in zip(counts.words, line, strict=True) if value}
        assert found == Counter(split(text))
