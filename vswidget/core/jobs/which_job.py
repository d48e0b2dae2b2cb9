"""Which of a journal's jobs a call continues. In doubt it is none: answers are never mixed by likeness."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...journal.ids import content_id, folded, unused
from ...journal.lines import Name
from ...journal.questions import Wanted
from ...journal.state import JobState, State
from ...table.questions import DEFAULT_WORDING, REST_WORDING


@dataclass(frozen=True)
class WantedJob:
    """What a call says of its job."""

    kind: str | None = None
    """None if it would suit several."""
    questions: Wanted | None = None
    combine: Any = "all"
    names: Mapping[Name, Any] | None = None
    """Its classes or tags: by its name in the journal, each as it was given."""

    @property
    def is_empty(self) -> bool:
        return self.questions is None and not self.names

    def new_id(self, state: State) -> str:
        """From the set-up, so that colleagues who begin apart or at the same moment begin the same job."""
        if self.names is None:
            return unused(content_id("j", sorted(_identities(self.questions or {}), key=str)), state.jobs)
        return unused(content_id("j", [self.kind, sorted(map(folded, self.names))]), state.jobs)


def jobs_for(request: WantedJob, jobs: Iterable[JobState], alone_will_do: bool = True) -> list[JobState]:
    """Those that fit equally well. A call continues a job only if there is just one."""
    jobs = [job for job in jobs if request.kind in (None, job.kind)]
    if request.is_empty:
        jobs = [job for job in jobs if job.is_begun] or jobs
        alone = len(jobs) == 1 and (alone_will_do or request.names is not None)
        return jobs if alone else [job for job in jobs if _began_empty(job, request)]
    relations = {job: _relation(request, job) for job in jobs}
    best = max(relations.values(), default=0)
    fitting = [job for job in jobs if relations[job] == best > 0]
    return [job for job in fitting if job.is_begun] or fitting[:1]


def _began_empty(job: JobState, request: WantedJob) -> bool:
    if request.names is not None:
        return not job.vocabulary.declared
    return not job.vocabulary.names and all(first.is_plain for first in job.setup.question_sets[:1])


def _relation(request: WantedJob, job: JobState) -> int:
    """2 if the call's questions or classes are the job's, 1 if a subset or a superset of them, and otherwise 0."""
    if request.names is not None:
        vocabulary = job.vocabulary
        ids = [vocabulary.find(name) for name in request.names]
        asked = {name if id is None else vocabulary.now(id) for name, id in zip(request.names, ids, strict=True)}
        return _compared(asked - {None}, set(vocabulary.present()), vocabulary.names)
    by_identity = {_identity(question.wording, question.columns): question.id for question in job.every_question}
    asked = {by_identity.get(identity, identity) for identity in _identities(request.questions or {})}
    sets = [*job.setup.question_sets, job.grown_questions]
    return max(_compared(asked, {q.id for q in questions.visible}, by_identity.values()) for questions in sets)


def _compared(asked: set[Any], present: set[str], known: Collection[str]) -> int:
    return 2 if asked == present else int(asked >= present or asked.issubset(known))


def _identities(wanted: Wanted) -> list[Any]:
    return [_identity(wording, columns) for wording, columns in wanted.items() if wording != REST_WORDING or columns]


def _identity(wording: str, columns: Iterable[str] | None) -> Any:
    """A list of columns has no wording of its own, so the columns are all that tells it from another."""
    return (wording, *sorted(columns or ())) if wording == DEFAULT_WORDING else wording
