"""A workbook of one sheet. Text is always text, and what a workbook would round becomes text too."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import Any

from ...table import capacity
from .cells import Scored, as_text, joined, listed

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
DIGITS = 15  # that a workbook keeps of a number
_OTHER_FORMAT = "Export to .csv or .parquet instead."


def write_excel(batches: Iterable[Scored], path: Path) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "use_zip64": True}) as workbook:
        sheet, row = _Sheet(workbook), 0
        for whole, added in batches:
            columns = joined(whole, added)
            capacity.check(len(columns), MAX_COLUMNS, "columns in a sheet", _OTHER_FORMAT)
            capacity.check(row + len(added), MAX_ROWS, "rows in a sheet", _OTHER_FORMAT)
            if not row:
                sheet.write(0, list(columns))
            for cells in zip(*map(listed, columns.values()), strict=True):
                row += 1
                sheet.write(row, cells)


class _Sheet:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._sheet = workbook.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        self._formats: dict[str, Any] = {}

    def write(self, row: int, cells: Iterable[Any]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, bool):
                self._sheet.write_boolean(row, column, cell)
            elif pattern := _number_format(cell):
                self._sheet.write_number(row, column, cell, self._format(pattern))
            elif pattern := _time_format(cell):
                self._sheet.write_datetime(row, column, cell, self._format(pattern))
                self._sheet.set_column(column, column, len(pattern) + 1)  # or it shows as ####
            elif cell is not None:
                capacity.check(
                    len(text := as_text(cell)), MAX_CHARACTERS, "characters in a sheet's cell", _OTHER_FORMAT
                )
                self._sheet.write_string(row, column, text.encode(errors="replace").decode())

    def _format(self, pattern: str) -> Any:
        if pattern not in self._formats:
            self._formats[pattern] = self._workbook.add_format({"num_format": pattern})
        return self._formats[pattern]


def _number_format(cell: Any) -> str | None:
    if isinstance(cell, Decimal) and cell.is_finite() and len(cell.as_tuple().digits) <= DIGITS:
        return f"0.{'0' * -int(cell.as_tuple().exponent)}".removesuffix(".")
    if isinstance(cell, int):
        return "0" if abs(cell) < 10**DIGITS else None
    return "General" if isinstance(cell, float) and isfinite(cell) else None


def _time_format(cell: Any) -> str | None:
    """A workbook has no time zones, and no sound dates before March 1900."""
    if getattr(cell, "tzinfo", None) or (isinstance(cell, date) and (cell.year, cell.month) < (1900, 3)):
        return None
    if isinstance(cell, datetime) and cell.time() != time():
        return "yyyy-mm-dd hh:mm:ss"
    if isinstance(cell, timedelta):
        return "[h]:mm:ss" if cell >= timedelta() else None
    return "yyyy-mm-dd" if isinstance(cell, date) else "hh:mm:ss" if isinstance(cell, time) else None
