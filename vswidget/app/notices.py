"""The job as a whole: its notices, where it is saved, the choice among jobs, and starting over."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.jobs import notices as core
from ..core.jobs.new_rows import new_rows
from ..core.jobs.steps import started_over
from ..journal.lines import JournalError
from ..journal.location import DRIVE, automatic_folder
from ..table.display import plural, shorten
from ..table.notices import ColumnNotice
from .cells import field_named
from .offers import Notice, Offer, Pause, offer
from .page import Page
from .routes import action, background, read

_BRING_BACK = offer("Bring the answers back", "bring back")
_START_OVER: Offer = offer("Start over", "start over") | {"confirm": "Set your answers aside?"}
_CLAIM: Offer = offer("They are mine", "claim unnamed") | {"confirm": "Put your name to them, for good?"}
_BUTTONS = {"merge": "Carry on with them", "embed": "Use meaning too", "allow": "Allow", "audit": "Audit them"}


def notices(page: Page) -> list[Notice]:
    """Those that ask for attention, the most pressing first. How the columns were read is in the menu."""
    job, found = page.job, _about_long_work(page)
    if page.last_answered is not None and (text := job.task.view.warning(*page.recent(), page.last_answered)):
        found.append({"text": text, "offers": [], "dismissible": True})
    for notice in page.notices() if page.is_owner else ():
        what = notice.offer[0] if notice.offer else None
        if what in _BUTTONS or (notice.category is not ColumnNotice and what is None):
            offers = [offer(_BUTTONS[what], "follow", notice=notice.text)] if what else []
            found.append({"text": notice.text, "offers": offers, "dismissible": True})
    if page.is_owner and job.who and "" in job.tally.people:
        found.append({"text": "Some answers were given without a name.", "offers": [_CLAIM], "dismissible": True})
    if page.is_new and page.is_owner and started_over(job) and job.who not in job.tally.people:
        found.append({"text": "Your earlier answers are set aside.", "offers": [_BRING_BACK]})
    elif page.is_new and job.answered and page.session.path:
        offers = [_START_OVER] * (page.is_owner and job.who in job.tally.people)
        text = f"Resumed with {plural(len(job.answered), 'saved answer')}."
        found.append({"text": text, "offers": offers, "dismissible": True})
    return [notice for notice in found if (job.who, notice["text"]) not in job.saved.dismissed]


def question_first(page: Page) -> Pause | None:
    """What must be decided before the first answer."""
    pending = {notice.offer[0]: notice for notice in page.notices() if notice.offer} if page.is_owner else {}
    if "drive" in pending and page.is_new:
        mount = offer("Mount Google Drive", "mount drive") | {"key": "M"}
        go_on = offer("Go on without", "dismiss", text=pending["drive"].text) | {"key": "G"}
        text = "On Google Drive they are kept. Without it, download them from the menu before you leave."
        return {"title": pending["drive"].text, "text": text, "choices": [{"text": "", "offers": [mount, go_on]}]}
    if "job" in pending and page.is_new:
        new = offer("Start it", "dismiss", text=pending["job"].text) | {"key": "N"}
        text = "This table has answers from other jobs. They are never mixed into a new one unasked."
        return {
            "title": "Which job?",
            "text": text,
            "choices": [{"text": "A new job", "offers": [new]}, *_other_jobs(page)],
        }
    return None


@read("menu")
def menu(page: Page) -> list[Notice]:
    job, path, here = page.job, page.session.path, Path.cwd()
    path = path.relative_to(here) if path and path.is_relative_to(here) else path
    text = f"Every answer is saved to {path}." if path else "Nothing is saved: the answers are in memory only."
    text += f" You answer as {job.settings.who}." * bool(job.who)
    has_own = job.who in job.tally.people
    entries: list[Notice] = [
        {"text": text, "offers": [_START_OVER, offer("Start another job", "open job", id=None)] * has_own}
    ]
    if started_over(job):
        entries.append({"text": "Starting over has set some answers aside.", "offers": [_BRING_BACK]})
    columns = (notice for notice in page.notices() if notice.category is ColumnNotice)
    change: Offer = {"text": "Change", "tab": "Set-up"}
    return [*entries, *_other_jobs(page), *(Notice(text=notice.text, offers=[change]) for notice in columns)]


@background("suggestions", rank=9)
def suggestions(page: Page) -> list[Notice]:
    """Columns that the answers point to, though the user has not."""
    job, snapshot = page.fitted()
    found: list[Notice] = []
    for fields in job.task.view.suggestions(job, snapshot):
        names = [field.name for field in fields]
        text = f"{shorten(' with '.join(names), 80)} seems to matter."
        accept, refuse = (
            offer("Make it a question", "add question", columns=names),
            offer("It does not", "dismiss", text=text),
        )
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
    offered: dict[str, core.Notice] = {found.text: found for found in page.notices()}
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


@action("start over")
def start_over(page: Page) -> None:
    page.session.start_over()
    page.arrive()


@action("bring back")
def bring_back(page: Page) -> None:
    page.session.bring_back()
    page.arrive()


@action("claim unnamed")
def claim_unnamed(page: Page) -> None:
    page.session.claim_unnamed()


@action("open job")
def open_job(page: Page, id: str | None) -> None:
    page.session.open_job(id)
    page.arrive()
    page.is_new = id is not None  # whoever asks for a new job need not be asked again


@action("copy job")
def copy_job(page: Page, id: str) -> None:
    with TemporaryDirectory() as folder:
        Path(folder, "journal").write_bytes(page.journal_text())
        page.session.import_labels(Path(folder, "journal"), job=id)
    page.is_new = False


@action("upload journal")
def upload_journal(page: Page, text: str) -> None:
    with TemporaryDirectory() as folder:
        Path(folder, "upload.jsonl").write_text(text, "utf-8")
        try:
            page.session.merge(Path(folder, "upload.jsonl"))
        except JournalError as error:
            raise JournalError(str(error).replace(str(Path(folder, "upload.jsonl")), "that file")) from None
    page.arrive()


@action("mount drive")
def mount_drive(page: Page) -> None:
    import_module("google.colab.drive").mount(str(DRIVE))
    assert page.session.path is not None
    page.session.save_as(automatic_folder() / page.session.path.name)
    page.arrive()


def _about_long_work(page: Page) -> list[Notice]:
    found: list[Notice] = []
    for name, work in list(page.long_work.items()):
        if work.is_shown and work.has_failed:
            offers = [offer("Try again", "work again", name=name), offer("Do without", "stop work", name=name)]
            found.append({"text": work.text, "offers": offers})
        elif work.is_shown:
            found.append({"text": work.text, "offers": [offer("Stop", "stop work", name=name)]})
    return found


def _other_jobs(page: Page) -> list[Notice]:
    kind, found = page.job.task.kind, list[Notice]()
    for id, job in page.session.jobs.iterrows():
        copy = [offer("Copy its answers here", "copy job", id=id)] * (job["kind"] == kind)
        text = f"{shorten(job['title'], 80)} ({plural(job['answers'], 'answer')})"
        if not job["current"]:
            found.append({"text": text, "offers": [offer("Continue it", "open job", id=id), *copy]})
    return found
