"""Reading the journals of earlier releases. Version 1 is read as version 2, and that as today's."""

from typing import Any

from ..lines import Line
from .version1 import Version1
from .version2 import Version2


class OldLines:
    """Every reader gives the same lines the same ids, so an old copy can be merged with an upgraded one."""

    def __init__(self) -> None:
        self._version1: Version1 | None = None
        self._version2 = Version2()

    def begin(self, header: dict[str, Any]) -> None:
        self._version1 = Version1(str(header.get("id"))) if header["version"] == 1 else None
        self._version2.begin()

    def read(self, fields: dict[str, Any]) -> list[Line]:
        try:
            lines = self._version1.read(fields) if self._version1 else [fields]
            return list(map(self._version2.read, lines))
        except KeyError as error:
            raise ValueError(f"{error} is missing from it, or from the lines before it") from None
        except (TypeError, AttributeError, IndexError):
            raise ValueError("one of its fields is wrong") from None
