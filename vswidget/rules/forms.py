"""The stored forms of a rule's parts."""

from ..stored.columns import storable
from ..stored.forms import form
from .conditions import Among, Compare, Junction, Missing
from .measures import Measure
from .storage import Storage


def _storage(storage: Storage) -> list[object]:
    spellings = {code: [storable(value) for value in values] for code, values in storage.spellings.items()}
    return [str(storage.dtype), storage.kind, storage.has_namesake, spellings, storage.replacements]


def _read_storage(dtype: object, kind: str | None = None, **fields: object) -> Storage:
    """A released pickle has the dtype itself."""
    return Storage(str(dtype), kind or dtype.kind, **fields)  # type: ignore[attr-defined, arg-type]


form("compare", Compare, "measure sign bound or_missing")
form("among", Among, "column codes negated")
form("missing", Missing, "column negated")
form("junction", Junction, "word parts")
form("measure", Measure, "form columns numbers")
form("storage", Storage, "dtype kind has_namesake spellings replacements", write=_storage, read=_read_storage)
