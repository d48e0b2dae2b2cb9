"""The job as a whole: where it is saved, the choice among jobs, and starting over."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.jobs.job import Job
from ..core.jobs.steps import started_over
from ..journal.lines import JournalError
from ..journal.location import DRIVE, automatic_folder
from ..table.display import plural, shorten
from ..table.notices import ColumnNotice
from .offers import Notice, Offer, Pause, offer
from .page import Page
from .routes import action, read

BRING_BACK = offer("Bring the answers back", "bring back")
START_OVER: Offer = offer("Start over", "start over") | {"confirm": "Set your answers aside?"}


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
    job = page.job
    path = page.session.path
    here = Path.cwd()
    path = path.relative_to(here) if path and path.is_relative_to(here) else path
    text = f"Every answer is saved to {path}." if path else "Nothing is saved: the answers are in memory only."
    text += f" You answer as {job.settings.who}." if job.who else ""
    has_own = job.who in job.tally.people
    offers = [START_OVER, offer("Start another job", "open job", id=None)] if has_own else []
    entries: list[Notice] = [{"text": text, "offers": offers}]
    if started_over(job):
        entries.append({"text": "Starting over has set some answers aside.", "offers": [BRING_BACK]})
    entries += about_unnamed(job)
    columns = (notice for notice in page.notices() if notice.category is ColumnNotice)
    change: Offer = {"text": "Change", "tab": "Set-up"}
    return [*entries, *_other_jobs(page), *(Notice(text=notice.text, offers=[change]) for notice in columns)]


def about_unnamed(job: Job) -> list[Notice]:
    if not job.who or "" not in job.tally.people:
        return []
    answers = plural(sum("" in row.opinions for row in job.answered.values()), "answer")
    confirm = f"Put “{shorten(job.settings.who, 30)}” on {answers}, for good?"
    claim: Offer = offer("They are mine", "claim unnamed") | {"confirm": confirm}
    return [{"text": "Some answers have no name, so they count as a colleague's.", "offers": [claim]}]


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


def _other_jobs(page: Page) -> list[Notice]:
    kind = page.job.task.kind
    found: list[Notice] = []
    for id, job in page.session.jobs.iterrows():
        copy = [offer("Copy its answers here", "copy job", id=id)] if job["kind"] == kind else []
        text = f"{shorten(job['title'], 80)} ({plural(job['answers'], 'answer')})"
        if not job["current"]:
            found.append({"text": text, "offers": [offer("Continue it", "open job", id=id), *copy]})
    return found
