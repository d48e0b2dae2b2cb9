"""Ids. Each is given once and never changes; wordings and names are for display."""

import hashlib
import json
import unicodedata
from collections.abc import Container
from itertools import count
from secrets import token_hex


def random_id() -> str:
    return token_hex(6)


def content_id(prefix: str, content: object) -> str:
    """The same in every copy of a journal, so that merging the copies makes one thing of it."""
    return prefix + hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:14]


def unused(id: str, taken: Container[str]) -> str:
    variants = (f"{id}-{number}" if number else id for number in count())
    return next(variant for variant in variants if variant not in taken)


def folded(name: object) -> str:
    """Names that differ only in case, spaces or type are one name."""
    return "".join(unicodedata.normalize("NFC", str(name)).casefold().split())


def person_id(name: str) -> str:
    """Empty for someone who gave no name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
