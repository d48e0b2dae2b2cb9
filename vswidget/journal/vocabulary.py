"""A job's classes or tags, as adding, renaming and merging leave them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from .ids import content_id, folded, unused
from .lines import Answers, Edit, Name, NameChange, Step


@dataclass(frozen=True)
class Vocabulary:
    names: Mapping[str, Name] = field(default_factory=dict)
    """For every id that there has been, its latest name."""
    past: Mapping[str, str] = field(default_factory=dict)
    """For every name that there has been, folded, the id that last had it."""
    spellings: frozenset[Name] = frozenset()
    """The same names, as they were written."""
    gone: Mapping[str, str | None] = field(default_factory=dict)
    """The ids that were merged into another, or removed."""
    declared: tuple[str, ...] = ()
    """Those that the latest call listed."""
    used: tuple[str, ...] = ()
    """Those that were added or answered with, in that order."""
    since: Mapping[str, int] = field(default_factory=dict)
    """By id, the number of the step that brought it."""

    def present(self, listed: Iterable[str] = ()) -> list[str]:
        """The ids in force. One that was merged away stays away, though a call still lists it."""
        ids = [*listed, *self.declared, *self.used]
        return list(dict.fromkeys(filter(None, [*(id for id in ids if id not in self.gone), *map(self.now, ids)])))

    def now(self, id: str) -> str | None:
        """What an id has been merged into."""
        into = self.gone.get(id, id)
        return into if into is None or into == id else self.now(into)

    def find(self, name: Name) -> str | None:
        """The id that has, or last had, this name."""
        return self.past.get(folded(name))

    def new_id(self, name: Name) -> str:
        return unused(content_id("c", folded(name))[:9], self.names)

    def after(self, step: Step, number: int = 0) -> "Vocabulary":
        vocabulary = self
        if isinstance(step, Answers):
            names = {id: name for entry in step.entries if entry.answer for id, name in entry.answer.names.items()}
            if new := [id for id in names if id not in self.used]:
                vocabulary = replace(self._knowing(names), used=(*self.used, *new))
        elif isinstance(step, Edit):
            if step.declared is not None:
                vocabulary = replace(self._knowing(step.declared), declared=tuple(step.declared))
            for change in step.names:
                vocabulary = vocabulary._changed(change)
        if len(vocabulary.names) == len(self.names):
            return vocabulary
        return replace(vocabulary, since=dict.fromkeys(vocabulary.names, number) | dict(self.since))

    def _knowing(self, names: Mapping[str, Name]) -> "Vocabulary":
        return self._naming({id: name for id, name in names.items() if id not in self.names})

    def _naming(self, new: Mapping[str, Name]) -> "Vocabulary":
        past = {folded(name): id for id, name in new.items()}
        return replace(
            self, names={**self.names, **new}, past={**self.past, **past}, spellings=self.spellings | set(new.values())
        )

    def _changed(self, change: NameChange) -> "Vocabulary":
        if change.name is not None:
            return replace(self._naming({change.id: change.name}), used=tuple(dict.fromkeys([*self.used, change.id])))
        if change.into is not None and self.now(change.into) == change.id:  # two copies merged them in opposite ways
            return self
        return replace(self, gone={**self.gone, change.id: change.into})
