"""What an edit of the questions would do to the labels, before it is made."""

from ..journal.answers import Histories
from ..journal.lineage import Continues, carried
from ..journal.reading import Reader
from ..journal.reasons import Outline
from .job import Job


def put_in_doubt(job: Job, outline: Outline, continues: Continues) -> list[bool]:
    """This person's labels that the new questions would not explain. The caller holds `job.open()`."""
    saved, names, reader = job.saved, job.reader.names, Reader(outline, {})
    stored = {new: [names.get(old, old) for old in olds] for new, olds in continues.items() if olds}
    histories = Histories().after(carried(saved.steps[step], stored, outline.combine) for step in saved.active)
    own = (history for row, history in histories.people.get(job.by, {}).items() if row in job.tally.positions)
    answers = (reader.read(history) for history in own if not history.skipped)
    return [answer.label for answer in answers if answer.label is not None and reader.in_doubt(answer)]
