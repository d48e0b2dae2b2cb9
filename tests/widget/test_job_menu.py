"""The widget's side of jobs: choosing one, carrying on with a changed table, starting over, and notices."""

import pandas as pd
import pytest
from view import View

import vswidget as vs


def two_jobs(shop):
    vs.Session(shop, {"Cheap?": ["price"]}, path="auto").import_labels((shop.price < 40).head(3))
    vs.Session(shop, {"Heavy?": ["weight"]}, path="auto").answer(9, True)


def test_with_several_jobs_and_no_questions_the_user_chooses(shop):
    two_jobs(shop)
    view = View(labeler := vs.label(shop))
    pause = view.screen["pause"]
    choices = {choice["text"]: choice for choice in pause["choices"]}
    assert choices.keys() == {"A new job", "Heavy? (1 answer)", "Cheap? (3 answers)"}
    view.take([choices["Cheap? (3 answers)"]], "Continue")
    assert view.row
    assert (list(labeler.session.questions), labeler.answers) == (["Cheap?"], 3)
    view.take(view.read("menu"), "Continue it")
    assert list(labeler.session.questions) == ["Heavy?"]
    view.take(view.read("menu"), "Start another job")
    assert (labeler.answers, view.row["form"]["pointing"]) == (0, True)
    assert View(vs.label(shop, {"Cheap?": ["price"]})).screen["row"]


def test_a_table_that_lost_a_column_is_offered_its_answers(shop):
    vs.Session(shop, {"Cheap?": ["price"]}, path="auto").import_labels((shop.price < 40).head(5))
    view = View(labeler := vs.label(shop.drop(columns="colour")))
    view.take(view.screen["notices"], "Carry on")
    assert labeler.session.labels.label.tolist() == (shop.price < 40).head(5).tolist()
    assert [notice["text"] for notice in view.screen["notices"]] == ["Resumed with 5 saved answers."]


def test_starting_over_keeps_the_questions_and_other_jobs_and_can_be_taken_back_after_a_re_run(shop):
    two_jobs(shop)
    view = View(labeler := vs.label(shop, {"Cheap?": ["price"]}))
    view.take(view.screen["notices"], "Start over")
    assert (labeler.answers, list(labeler.session.questions)) == (0, ["Cheap?"])
    assert vs.label(shop, {"Heavy?": ["weight"]}).answers == 1
    view = View(labeler := vs.label(shop, {"Cheap?": ["price"]}))
    view.take(view.read("menu"), "Bring the answers back")
    assert labeler.answers == 3


def test_a_dismissed_notice_stays_dismissed(shop):
    vs.Session(shop, ["price"], path="auto").import_labels((shop.price < 40).head(20))
    view = View(vs.label(shop.iloc[1:], ["price"]))
    texts = [notice["text"] for notice in view.screen["notices"]]
    assert len(texts) == 2
    for text in texts:
        view.send("dismiss", text=text)
    assert view.screen["notices"] == View(vs.label(shop.iloc[1:], ["price"])).screen["notices"] == []


@pytest.mark.filterwarnings("error")
def test_how_the_columns_were_read_is_in_the_menu_and_no_warning(shop):
    view = View(vs.label(shop.assign(sku=[f"item-{n}" for n in range(600)])))
    assert view.screen["notices"] == []
    assert any("'sku'" in entry["text"] for entry in view.read("menu"))


def test_another_jobs_answers_are_copied_only_when_asked(shop):
    vs.Session(shop, classes=["cheap", "other"], path="auto").answer(0, "other")
    view = View(vs.label(shop, classes=["heavy", "other"]))
    assert (view.screen["pause"]["title"], view.screen["answers"]) == ("Which job?", 0)
    view.take(view.screen["pause"]["choices"], "Copy its answers")
    assert view.session.labels.label.tolist() == ["other"]


def test_downloaded_answers_can_be_added_again_and_another_file_is_refused(shop):
    earlier = vs.Session(shop, path="earlier.jsonl")
    earlier.answer(3, True)
    view = View(vs.label(shop, path=None))
    assert view.send("upload journal", text="price,weight")["error"].startswith("Cannot open that file")
    view.act("upload journal", text=earlier.path.read_text())
    assert view.session.labels.equals(earlier.labels)


def test_on_colab_the_page_asks_first_because_answers_would_be_lost(shop, monkeypatch):
    monkeypatch.setattr("vswidget.core.jobs.notices.will_be_deleted", lambda path: True)
    view = View(vs.label(shop))
    assert (view.row, "Colab deletes" in view.screen["pause"]["title"]) == (None, True)
    view.take(view.screen["pause"]["choices"], "Go on without")
    assert view.row


def test_a_name_typed_in_the_page_is_still_ones_own_after_a_re_run(shop):
    view = View(vs.label(shop))
    base = view.read("setup")["draft"]
    view.act("set up", base=base, draft=base | {"who": "first"})
    view.say(True)
    again = View(vs.label(shop))
    assert (again.screen["who"], bool(again.screen["undo"])) == ("first", True)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda old, new: pd.concat([old, new]), "They look like the others."),
        (lambda old, new: pd.concat([new.assign(price=new.price * 2), old]), "They look different in 'price'."),
        (lambda old, new: pd.concat([old, new.assign(colour="red")]), "They look different in 'colour'."),
        (lambda old, new: pd.concat([old, new]).sort_values("price"), "It is also in another order"),
    ],
)
def test_new_rows_are_counted_compared_and_offered_for_an_audit(shop, change, said):
    vs.Session(shop[:400], path="auto").import_labels(shop.price[:20] < 40)
    view = View(vs.label(change(shop[:400], shop[400:])))
    notice = view.screen["notices"][0]
    assert notice["text"].startswith(f"The table has gained 200 rows. {said}")
    if notice["offers"]:
        view.take([notice], "Audit them")
        assert all(view.session.row(position=view.say(False)).index >= 400 for _ in range(4))


@pytest.mark.parametrize("key", ["id", None])
def test_rows_with_ids_are_known_to_be_new_wherever_they_are(shop, key):
    shop = shop.assign(id=[f"{number * 7919 % 601:x}" for number in range(len(shop))])
    shop = shop if key else shop.set_index("id")
    vs.Session(shop[:400], path="auto", key=key).import_labels(shop.price[:20] < 40)
    grown = pd.concat([shop[:150], shop[400:].assign(colour="red")]).sort_values("price")
    for _ in range(2):  # to look is not yet to work on them
        view = View(vs.label(grown, key=key))
        notice = view.screen["notices"][0]
        assert notice["text"] == "The table has gained 200 rows. They look different in 'colour'."
    view.take([notice], "Audit them")
    assert all(view.session.row(position=view.say(False)).index in shop.index[400:] for _ in range(4))
    assert not any("gained" in notice["text"] for notice in View(vs.label(grown, key=key)).screen["notices"])
