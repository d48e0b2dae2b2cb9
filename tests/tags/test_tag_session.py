import pickle

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.cli import main
from vswidget.tasks.tags.oracle import micro_and_macro_f

TAGS = ["big", "red", "left"]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    columns = {"size": rng.uniform(0, 10, 400), "x": rng.normal(size=400), "colour": rng.choice(["r", "g", "b"], 400)}
    return pd.DataFrame(columns, index=np.arange(400) + 1000)


@pytest.fixture(scope="module")
def truth(table):
    return pd.DataFrame({"big": table["size"] > 7, "red": table.colour == "r", "left": table.x < -0.5})


def lists(truth):
    return pd.Series([list(truth.columns[row]) for row in truth.to_numpy()], truth.index)


@pytest.fixture(scope="module")
def taught(table, truth):
    session = vs.Session(table, tags=TAGS)
    vs.simulate(session, truth, 40, marks=[])
    return session


def said(session, row):
    return {tag: None if pd.isna(it) else it for tag, it in session.labels.loc[row].items()}


def test_it_learns_every_tag(taught, truth):
    predicted = taught.predict()
    assert list(predicted) == TAGS == taught.tags
    assert (predicted.dtypes == "bool").all()
    assert min(micro_and_macro_f(predicted, truth)) > 0.9
    assert 0.8 < taught.progress().f_range[0] < micro_and_macro_f(predicted, truth)[0]


def test_a_list_is_complete_and_a_mapping_is_not(table):
    session = vs.Session(table, tags=TAGS)
    session.answer(1000, ["big"])
    session.answer(1001, {"red": False})
    session.answer(1001, {"left": True})
    session.answer(1002, [])
    session.answer(1003, "red")
    assert said(session, 1000) == {"big": True, "red": False, "left": False}
    assert said(session, 1001) == {"big": None, "red": False, "left": True}
    assert said(session, 1002) == dict.fromkeys(TAGS, False)
    session.answer(1003, None)
    assert said(session, 1003) == dict.fromkeys(TAGS)


@pytest.mark.parametrize(("given", "error"), [(["bog"], "tag.*'bog'"), (True, "as a list"), ({"big": "x"}, "answer")])
def test_a_bad_answer_is_refused(table, given, error):
    session = vs.Session(table, tags=TAGS)
    with pytest.raises(ValueError, match=error):
        session.answer(1000, given)
    assert session.labels.empty


def test_a_tag_added_later_is_unknown_and_its_likeliest_rows_are_asked_again(table, truth, tmp_path):
    session = vs.Session(table, tags=["big", "left"], path=tmp_path / "j.jsonl")
    session.import_labels(lists(truth[["big", "left"]])[:40])
    session.add_tag("red")
    assert session.labels["red"].isna().all()
    session.import_labels(lists(truth)[40:55])
    session = vs.Session(table, tags=["big", "left"], path=tmp_path / "j.jsonl")
    again = []
    while (query := session.ask()).reason == "review":
        again.append(query.index)
        session.answer(query, {"red": truth.red[query.index]})
    assert truth.red[again[:5]].all()
    assert len(set(again)) == len(again) < 30


def test_rename_merge_and_remove_are_one_step_each(table):
    session = vs.Session(table, tags=TAGS)
    session.answer_many({1000: ["big"], 1001: {"big": False}, 1002: []})
    before = session.labels
    session.rename_tag("left", "west")
    session.merge_tags("big", "red", into="loud")
    assert session.labels["loud"].tolist() == [True, pd.NA, False]
    session.remove_tag("west")
    assert list(session.predict()) == ["loud"]
    for _ in range(3):
        session.undo()
    pd.testing.assert_frame_equal(session.labels, before)


@pytest.mark.parametrize("layout", ["columns", "list", "text"])
@pytest.mark.parametrize("ending", [".csv", ".parquet", ".jsonl"])
def test_every_layout_can_be_read_back(taught, table, tmp_path, layout, ending):
    path = taught.export(tmp_path / f"out{ending}", layout=layout)
    read = {".csv": pd.read_csv, ".parquet": pd.read_parquet, ".jsonl": lambda p: pd.read_json(p, lines=True)}[ending]
    rows = read(path).set_index("index")
    assert (rows.labeled_by == "user").sum() == 40
    labels = rows[TAGS] if layout == "columns" else rows["tags"].fillna("none").map(lambda it: it if len(it) else [])
    session = vs.Session(table, tags=TAGS)
    session.import_labels(labels)
    pd.testing.assert_frame_equal(session.predict(), taught.predict())


def test_an_import_names_the_tags_and_rules_out_those_of_other_rows(table):
    session = vs.Session(table, tags=[])
    cells = ["big, red", "Big", "none", None, "['left' 'red']", np.array(["left"])]
    session.import_labels(pd.Series(cells, table.index[:6]))
    assert session.tags == TAGS
    assert session.labels.astype(int).to_numpy().tolist() == [[1, 1, 0], [1, 0, 0], [0, 0, 0], [0, 1, 1], [0, 0, 1]]
    assert session.import_labels(pd.Series(cells, table.index[:6])).unchanged == 5


def test_colleagues_disagree_only_where_both_spoke(table, tmp_path):
    first, second = (vs.Session(table, tags=TAGS, path=tmp_path / "j.jsonl", who=who) for who in ("first", "second"))
    first.answer_many({1000: {"big": True}, 1001: ["big"]})
    second.answer_many({1000: {"big": True, "red": True}, 1001: ["big", "red"]})
    assert first.disagreements().index.tolist() == [1001]
    assert said(first, 1000) == {"big": True, "red": True, "left": None}
    assert said(first, 1001) == {"big": True, "red": None, "left": False}
    assert first.team().agreement.tolist() == [0.75, 0.75]
    first.settle(1001, ["big"])
    assert first.disagreements().empty
    second.answer(1001, ["left"])
    assert first.disagreements().index.tolist() == [1001]
    assert list(vs.read_labels(tmp_path / "j.jsonl")) == TAGS


def test_thresholds_go_by_tag(taught):
    chances = taught.predict_proba()
    own = taught.predict(threshold={"red": 0.999})
    pd.testing.assert_series_equal(own.red, chances.red > 0.999)
    pd.testing.assert_series_equal(own.big, taught.predict().big)
    pd.testing.assert_frame_equal(taught.predict(), chances > taught.progress().by_tag.threshold, check_names=False)
    with pytest.raises(ValueError, match="tag"):
        taught.predict(threshold={"rod": 0.5})


def test_the_saved_model_tags_new_files(taught, table, tmp_path):
    new = table.drop(taught.labels.index)
    expected = taught.predict().loc[new.index]
    model = taught.classifier().save(tmp_path / "tags.vsw")
    pd.testing.assert_frame_equal(vs.load(model).predict(new), expected)
    assert np.array_equal(taught.classifier().to_sklearn().predict(new), expected)
    new.to_csv(tmp_path / "in.csv", index=False)
    assert main(["predict", str(model), str(tmp_path / "in.csv"), str(tmp_path / "out.csv")]) == 0
    assert np.array_equal(pd.read_csv(tmp_path / "out.csv")[TAGS], expected)


def test_rules_explanations_and_plots(taught, truth):
    rules = pickle.loads(pickle.dumps(taught.rule()))
    assert "size >" in str(rules["big"])
    assert rules.faithful
    assert rules.to_sql().count("CASE") == 3
    row = truth.drop(taught.labels.index).query("red and not big and not left").index[0]
    explanation = taught.explain(row)
    assert "tagged 'red'" in explanation.headline
    assert explanation.weights.index[0] == "colour"
    assert taught.plot.hypotheses().layout.yaxis.ticktext == tuple(TAGS)
    assert [line.name for line in taught.plot.shrinkage().data] == TAGS


def test_a_focus_chooses_rows_for_its_tag(table, truth):
    session = vs.Session(table, tags=TAGS)
    session.import_labels(lists(truth)[:40])
    session.focus("left")
    session.rename_tag("left", "west")
    asked = []
    for _ in range(8):
        asked.append((query := session.ask()).index)
        session.answer(query, {"west": truth.left[query.index]})
    assert session.progress().focus == "west"
    assert (table.x[asked] + 0.5).abs().median() < 0.3


def test_an_audits_intervals_hold_over_all_tags_and_for_each(table, truth):
    held, widths = [], []
    for seed in range(8):
        session = vs.Session(table, tags=TAGS, seed=seed)
        session.import_labels(truth[8 * seed : 8 * seed + 8])
        session.focus("red" if seed % 2 else None)
        predicted, audit = session.predict(), session.audit(40)
        while query := audit.ask():
            audit.answer(query, truth.loc[query.index])
        right, by_tag = (predicted & truth).sum(), audit.by_tag
        for name, whole in (("precision", predicted.sum()), ("recall", truth.sum())):
            pairs = [(getattr(audit, name), right.sum() / whole.sum()), *zip(by_tag[name], right / whole, strict=True)]
            held += [it.low <= true <= it.high for it, true in pairs if not np.isnan(true)]
            widths.append(getattr(audit, name).high - getattr(audit, name).low)
    assert np.mean(held) > 0.87
    assert np.mean(widths) < 0.35


def test_a_slip_is_a_suspect(table, truth):
    session, wrong = vs.Session(table, tags=TAGS), truth[:80].copy()
    row = wrong.index[wrong.red][3]
    wrong.loc[row, "red"] = False
    session.import_labels(wrong)
    assert (session.suspects().index[0], session.suspects().tag.iloc[0]) == (row, "red")


def test_hints_are_evidence(table, truth, tmp_path):
    noisy = truth ^ (np.random.default_rng(1).random(truth.shape) < 0.05)
    hints = {"rule": {"big": ("size > 7.2", "big")}, "old": {"old": lists(noisy)}, "none": {}}
    hints["noise"] = {"noise": lists(truth).sample(frac=1, random_state=0).set_axis(table.index)}
    scores, new = {}, table.sample(50, random_state=0)
    for name, given in hints.items():
        session = vs.Session(table, tags=TAGS, hints=given)
        session.import_labels(truth[: 30 if name == "noise" else 6])
        scores[name] = (session.predict() == truth).mean()
        model = vs.load(session.classifier().save(tmp_path / "model.vsw"))
        assert name == "none" or (model.predict(new) == truth.loc[new.index]).big.mean() > 0.85
    assert scores["rule"].big > 0.96 > scores["none"].big
    assert scores["old"].mean() > 0.93 > scores["none"].mean()
    assert scores["noise"].mean() > 0.9


@pytest.mark.filterwarnings("ignore:Reading")
def test_names_and_descriptions_lead_before_any_answer():
    functions = vs.datasets.functions()[:500]
    session = vs.Session(functions[["text"]], tags={"spline": "", "other": "filters"})
    chances = session.predict_proba()
    for tag, word in (("spline", "spline"), ("other", "filter")):
        assert functions.text[chances[tag].nlargest(10).index].str.lower().str.contains(word).all()


def test_limits_and_empty_sessions(table):
    session = vs.Session(table, tags=[], where={"size": (5, None)})
    assert session.predict().shape == (400, 0)
    assert not session.progress().done
    session.answer(session.ask(), ["new"])
    assert not session.predict(threshold=0)[table["size"] < 5].any(axis=None)
    with pytest.raises(ValueError, match="not both"):
        vs.Session(table, tags=[], classes=[])
    with pytest.raises(ValueError, match="no tags"):
        vs.Session(table).add_tag("new")
