"""Whatever is done in whatever order, the journal agrees with a plain dictionary of who said what about which row."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import vswidget as vs

TABLE = pd.DataFrame({"id": 1234567890123456789 + np.arange(14), "a": [1.0, 2.0] * 7, "b": list("xxyyzzw") * 2})
SET_UPS = {
    "one": {"questions": {"One?": ["a"]}},
    "two": {"questions": {"Two?": ["a"], "Also?": ["b"]}},
    "sort": {"classes": ["p", "q", "r"], "questions": ["a", "b"]},
}
PEOPLE = ("first", "second")


class Office:
    """Two people on three jobs. `steps` has, for each job, who did what, in order."""

    def __init__(self, rng):
        self.rng, self.steps, self.sessions = rng, {job: [] for job in SET_UPS}, {}
        for job in SET_UPS:
            for who in PEOPLE:
                self.reopen(job, who)

    def reopen(self, job, who):
        """With the set-up as it first was, on a file that has been written again in another order."""
        path = Path(f"{job}-{who}.parquet")
        TABLE.sample(frac=1, random_state=self.rng).to_parquet(path, index=False, compression=None)
        name = self.rng.choice([who, who.title()]).item()
        self.sessions[job, who] = vs.Session(path, **SET_UPS[job], key="id", path="journal", who=name)

    def answer(self, job, who):
        session = self.sessions[job, who]
        query = session.ask() if self.rng.random() < 0.5 else None
        self._say(job, who, query or self._any_row(session), session.answer)

    def settle(self, job, who):
        session = self.sessions[job, who]
        self._say(job, who, self._any_row(session), session.settle, author=None)

    def audit(self, job, who):
        if (
            self.expected(job)[0]
            and any(self.expected(job)[0].values())
            and (query := (audit := self.sessions[job, who].audit(4)).ask())
        ):
            self._say(job, who, query, audit.answer)

    def batch(self, job, who):
        session = self.sessions[job, who]
        if len(batch := session.batch(2)):
            label = self._any_label(job, session)
            session.import_labels(batch.assign(label=label, a=batch.a.astype(str) + ",0").drop(columns="id"))
            self.steps[job].append((who, "said", who, dict.fromkeys(batch.id, label)))

    def undo(self, job, who):
        own = [number for number, step in enumerate(self.steps[job]) if step[0] == who]
        if job == "sort" and own and self.steps[job][own[-1]][1] == "moved" and own[-1] < len(self.steps[job]) - 1:
            return  # a plain dictionary cannot say what later answers with the new name then mean
        assert self.sessions[job, who].undo() == bool(own)
        if own:
            del self.steps[job][own[-1]]

    def start_over(self, job, who):
        self.sessions[job, who].start_over()
        self.steps[job] = [step for step in self.steps[job] if step[:2] != (who, "said")]

    def edit(self, job, who):
        session, fresh = self.sessions[job, who], f"name {self.rng.integers(10**9)}"
        if job != "sort":
            session.rename(self.rng.choice(list(session.questions)).item(), fresh)
        elif len(session.classes) > 1:
            olds = self.rng.choice(session.classes, 1 + (len(session.classes) > 2), replace=False).tolist()
            session.edit_classes({fresh: olds, f"{fresh}+": []})
            self.steps[job].append((who, "moved", olds, fresh))

    def limit(self, job, who):
        self.sessions[job, who].configure(where=[{}, {"a": (2, None)}, {"b": ["x", "y"]}][self.rng.integers(3)])

    def work_apart(self, job, who):
        """Answers on a copy, which is then appended to the journal."""
        if Path("journal").exists():
            apart = vs.Session(TABLE, **SET_UPS[job], key="id", path=shutil.copy("journal", "copy"), who=who)
            self._say(job, who, self._any_row(apart), apart.answer, session=apart)
            with Path("journal").open("ab") as file:
                file.write(Path("copy").read_bytes())
            self.reopen(job, who)

    def expected(self, job):
        """By id, the labels and the open disagreements."""
        said, settled = {}, {}
        for _, what, first, second in self.steps[job]:
            if what == "moved":
                said = {key: second if label in first else label for key, label in said.items()}
                settled = {id: (second if label in first else label, since) for id, (label, since) in settled.items()}
                continue
            for id, label in second.items():
                if first is None:
                    settled[id] = label, set()
                    continue
                if id in settled and said.get((id, first)) != label:
                    settled[id][1].add(first)
                said[id, first] = label
        labels, disputed = {}, {}
        for id in {id for id, _ in said} | settled.keys():
            votes = {who: said[id, who] for who in PEOPLE if (id, who) in said}
            if id in settled and all(votes[who] == settled[id][0] for who in settled[id][1]):
                labels[id] = settled[id][0]
            elif len(set(votes.values())) > 1:
                labels[id], disputed[id] = None, votes
            else:
                (labels[id],) = set(votes.values())
        return labels, disputed

    def check(self):
        for (job, _), session in self.sessions.items():
            labels, disputed = self.expected(job)
            labeled = session.labeled()
            assert {id: None if pd.isna(it) else it for id, it in zip(labeled.id, labeled.label, strict=True)} == labels
            found = session.disagreements().rename(columns=str.lower)
            assert dict(zip(labeled.id[found.index], found.to_dict("records"), strict=True)) == disputed

    def _any_row(self, session):
        return session.row(position=int(self.rng.integers(len(TABLE))))

    def _any_label(self, job, session):
        return self.rng.choice(session.classes if job == "sort" else [True, False]).item()

    def _say(self, job, who, query, say, author="", session=None):
        session = session or self.sessions[job, who]
        label = self._any_label(job, session)
        by_question = job != "sort" and self.rng.random() < 0.5
        say(query, dict.fromkeys(session.questions, label) if by_question else label)
        self.steps[job].append((who, "said", who if author == "" else None, {query.row["id"]: label}))


ACTIONS = ["answer"] * 5 + [
    "settle",
    "audit",
    "batch",
    "undo",
    "undo",
    "start_over",
    "edit",
    "edit",
    "limit",
    "reopen",
    "work_apart",
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 30))])
def test_the_journal_agrees_with_a_dictionary(seed):
    rng = np.random.default_rng(seed)
    office = Office(rng)
    for action in rng.choice(ACTIONS, 70):
        getattr(office, action)(rng.choice(list(SET_UPS)).item(), rng.choice(PEOPLE).item())
        office.check()
