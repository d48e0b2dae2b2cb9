"""Who may use a server. A link's token says who someone is, and still does after a restart."""

import hashlib
import hmac
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from ..journal.ids import person_id
from ..table.this_machine import recall, remember

MAX_PEOPLE = 200  # each has a page with caches of its own


class Links:
    """The secret and the port are kept on this machine. They are never in the journal, which people share."""

    def __init__(self, journal: Path | None, people: Sequence[str]) -> None:
        if isinstance(people, str) or not all(isinstance(name, str) and name.strip() for name in people):
            raise ValueError(f'people= takes a list of names, such as ["first", "second"], not {people!r}.')
        if len({person_id(name) for name in people}) < len(people) or len(people) > MAX_PEOPLE:
            raise ValueError(f"people= takes up to {MAX_PEOPLE} names, which must differ in more than letter case.")
        self._journal = journal
        self._secret = token_hex(32)
        self.port = 0
        with suppress(ValueError, TypeError):
            self._secret, self.port = json.loads(recall("server", journal))
        self.tokens = {name: self._token(name) for name in [None, *(name.strip() for name in people)]}
        """By person. None is the owner."""

    def keep(self, port: int) -> None:
        self.port = port
        remember("server", self._journal, json.dumps([self._secret, port]))

    def holders(self, token: str) -> list[str | None]:
        """One person, or nobody."""
        return [name for name, own in self.tokens.items() if hmac.compare_digest(own.encode(), token.encode())]

    def _token(self, name: str | None) -> str:
        subject = "owner" if name is None else f"guest {person_id(name)}"
        return hmac.new(self._secret.encode(), subject.encode(), hashlib.sha256).hexdigest()[:40]
