"""The widget's side of jobs: choosing one, carrying on with a changed table, starting over, and notices."""

from test_messages import View

import vswidget as vs


def take(view, holder, text):
    """Presses the button of that text in a notice, a pause or the job's menu."""
    (offer,) = [offer for entry in holder for offer in entry["offers"] if offer["text"].startswith(text)]
    reply = view.send(offer["kind"], **offer.get("arguments", {}))
    assert "error" not in reply, reply


def two_jobs(shop):
    vs.Session(shop, {"Cheap?": ["price"]}, path="auto").import_labels((shop.price < 40).head(3))
    vs.Session(shop, {"Heavy?": ["weight"]}, path="auto").answer(9, True)


def test_with_several_jobs_and_no_questions_the_user_chooses(shop):
    two_jobs(shop)
    view = View(labeler := vs.label(shop))
    pause = view.screen["pause"]
    assert [offer["text"] for offer in pause["offers"][:2]] == ["Heavy? (1 answer)", "Cheap? (3 answers)"]
    take(view, [pause], "Cheap?")
    assert view.screen["row"]
    assert (list(labeler.session.questions), labeler.answers) == (["Cheap?"], 3)
    take(view, view.read("job"), "Open it")
    assert list(labeler.session.questions) == ["Heavy?"]
    take(view, view.read("job"), "Start another job")
    assert (labeler.answers, view.screen["layout"]["pointing"]) == (0, True)
    assert View(vs.label(shop, {"Cheap?": ["price"]})).screen["row"]


def test_a_table_that_lost_a_column_is_offered_its_answers(shop):
    vs.Session(shop, {"Cheap?": ["price"]}, path="auto").import_labels((shop.price < 40).head(5))
    view = View(labeler := vs.label(shop.drop(columns="colour")))
    assert "no longer on offer" in view.send("adopt", path="other.jsonl")["error"]
    take(view, view.screen["notices"], "Carry on")
    assert labeler.session.labels.label.tolist() == (shop.price < 40).head(5).tolist()
    assert [notice["text"] for notice in view.screen["notices"]] == ["Resumed with 5 saved answers."]


def test_starting_over_keeps_the_questions_and_other_jobs_and_can_be_taken_back_after_a_re_run(shop):
    two_jobs(shop)
    view = View(labeler := vs.label(shop, {"Cheap?": ["price"]}))
    take(view, view.screen["notices"], "Start over")
    assert (labeler.answers, list(labeler.session.questions)) == (0, ["Cheap?"])
    assert vs.label(shop, {"Heavy?": ["weight"]}).answers == 1
    view = View(labeler := vs.label(shop, {"Cheap?": ["price"]}))
    take(view, view.read("job"), "Bring the answers back")
    assert labeler.answers == 3


def test_a_dismissed_notice_stays_dismissed(shop):
    vs.Session(shop, ["price"], path="auto").import_labels((shop.price < 40).head(20))
    view = View(vs.label(shop.iloc[1:], ["price"]))
    texts = [notice["text"] for notice in view.screen["notices"]]
    assert len(texts) == 2
    for text in texts:
        view.send("dismiss", text=text)
    assert view.screen["notices"] == View(vs.label(shop.iloc[1:], ["price"])).screen["notices"] == []


def test_how_the_columns_were_read_is_said_until_the_first_answer_and_then_in_the_menu(shop):
    view = View(vs.label(shop.assign(sku=[f"item-{n}" for n in range(600)])))
    (notice,) = view.screen["notices"]
    assert "'sku'" in notice["text"]
    view.send("mark", position=0, label=True)
    assert view.screen["notices"] == []
    assert notice in view.read("job")
