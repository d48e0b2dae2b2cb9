"""The notices above the card, and what their buttons do."""

from ..core.jobs.new_rows import new_rows
from ..core.jobs.steps import started_over
from ..table.display import plural, shorten
from ..table.notices import ColumnNotice
from .cells import field_named
from .job_menu import BRING_BACK, START_OVER, about_unnamed
from .offers import Notice, offer
from .page import Page
from .routes import action, background

_BUTTONS = {"merge": "Carry on with them", "embed": "Use meaning too", "allow": "Allow", "audit": "Audit them"}
_UNDER_WAY = {
    "embedding": "You can go on labeling while the model reads every row.",
    "search": "Your answers call for another search for pairs. You can go on labeling meanwhile.",
}
_FAILED = {"embedding": "The rows could not be read for their meaning.", "search": "The new search for pairs failed."}


def notices(page: Page) -> list[Notice]:
    """Those that ask for attention, the most pressing first. How the columns were read is in the menu."""
    job, found = page.job, _about_long_work(page)
    if page.last_answered is not None and (text := job.task.view.warning(*page.recent(), page.last_answered)):
        found.append({"text": text, "offers": [], "dismissible": True})
    if page.is_owner:
        for notice in page.notices():
            what = notice.offer[0] if notice.offer else None
            if what in _BUTTONS or (notice.category is not ColumnNotice and what is None):
                offers = [offer(_BUTTONS[what], "follow", notice=notice.text)] if what else []
                found.append({"text": notice.text, "offers": offers, "dismissible": True})
        found += [notice | {"dismissible": True} for notice in about_unnamed(job)]
    if page.is_new and page.is_owner and started_over(job) and job.who not in job.tally.people:
        found.append({"text": "Your earlier answers are set aside.", "offers": [BRING_BACK]})
    elif page.is_new and job.answered and page.session.path:
        offers = [START_OVER] if page.is_owner and job.who in job.tally.people else []
        text = f"Resumed with {plural(len(job.answered), 'saved answer')}."
        found.append({"text": text, "offers": offers, "dismissible": True})
    return [notice for notice in found if (job.who, notice["text"]) not in job.saved.dismissed]


@background("suggestions", rank=9)
def suggestions(page: Page) -> list[Notice]:
    """Columns that the answers point to, though the user has not."""
    job, snapshot = page.fitted()
    found: list[Notice] = []
    for fields in job.task.view.suggestions(job, snapshot):
        names = [field.name for field in fields]
        text = f"{shorten(' with '.join(names), 80)} seems to matter."
        accept = offer("Make it a question", "add question", columns=names)
        refuse = offer("It does not", "dismiss", text=text)
        if (job.who, text) not in job.saved.dismissed:
            found.append({"text": text, "offers": [accept | {"key": "+"}, refuse | {"key": "-"}]})
    return found


@action("add question")
def add_question(page: Page, columns: list[str]) -> None:
    """As a reason would."""
    job = page.job
    grown = job.asked.grown([tuple(columns)])
    questions = {q.wording: q.columns and [field_named(job.table, name) for name in q.columns] for q in grown.questions}
    page.session.configure(questions=questions, combine=grown.logic.spec(list(questions)), continues={})


@action("dismiss", guests=True)
def dismiss(page: Page, text: str) -> None:
    page.session.dismiss(text[:1_000])


@action("follow")
def follow(page: Page, notice: str) -> None:
    """Do what a notice offers. The page names only the notice, so it can ask for nothing else."""
    offered = {found.text: found for found in page.notices()}
    settings = page.job.settings
    match offered[notice].offer if notice in offered else None:
        case "merge", path:
            page.session.merge(path)
            page.arrive()
        case "audit", _ if new := new_rows(page.job):
            page.turn_to(page.session.audit(rows=new.mask))
        case "embed", _:
            page.start_embedding(True)
        case "allow", "kinds":
            page.session.configure(kinds=settings.kinds)
        case "allow", _:
            page.start_embedding(settings.embed)


@action("stop work")
def stop_work(page: Page, name: str) -> None:
    page.long_work[name].stop()


@action("work again")
def work_again(page: Page, name: str) -> None:
    if page.long_work[name].has_failed:
        page.long_work[name].start()


def _about_long_work(page: Page) -> list[Notice]:
    found: list[Notice] = []
    for name, work in list(page.long_work.items()):
        if work.is_shown and work.has_failed:
            offers = [offer("Try again", "work again", name=name), offer("Do without", "stop work", name=name)]
            found.append({"text": f"{_FAILED[name]} {work.text}", "offers": offers})
        elif work.is_shown:
            found.append({"text": f"{_UNDER_WAY[name]} {work.text}", "offers": [offer("Stop", "stop work", name=name)]})
    return found
