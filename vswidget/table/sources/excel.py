"""One sheet of a workbook, read whole."""

from pathlib import Path
from typing import Any

import pandas as pd

from ..encoders.formats import agreed_mark, read_numbers
from ..frames import inferred
from ..names import unknown
from .file import File
from .header import HEAD, column_names, header_place, is_filled, without_totals
from .memory import FrameSource

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class WorkbookSource(FrameSource):
    """A number that was typed as text, such as 2.400, is read as in a CSV file, and exported as it was."""

    def __init__(self, path: Path, file: File) -> None:
        self._cells = _read(path, file.sheet)
        frame = self._cells.copy()
        columns = [cells.astype(object) for _, cells in frame.items()]
        texts = [cells.loc[[isinstance(cell, str) for cell in cells]] for cells in columns]
        decimal = file.decimal or agreed_mark(own.iloc[:HEAD] for own in texts)
        for place, (cells, own) in enumerate(zip(columns, texts, strict=True)):
            others = cells.drop(own.index).dropna()
            may_be_numbers = own.str.contains("[.,]").any() and all(type(cell) in (int, float) for cell in others)
            if may_be_numbers and (numbers := read_numbers(str(cells.name), own, decimal)) is not None:
                frame.isetitem(place, pd.concat([numbers, others]).reindex(cells.index).astype(float).array)
        super().__init__(frame, path)

    def _original(self) -> pd.DataFrame:
        return self._cells


def _read(path: Path, sheet: str | None) -> pd.DataFrame:
    """A formula gives the value that was saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as workbook:
            rows = workbook.get_sheet_by_name(_chosen(path, workbook, sheet), load_merged_cells=False).to_python()
    except CalamineError as error:
        raise ValueError(f"{path} cannot be read as a workbook: {error}.") from None
    cells = [list(map(_cell, row)) for row in rows]
    if not (cells := [row for row in cells if any(map(is_filled, row))]):
        raise ValueError(f"The sheet in {path} is empty.")
    cells = list(without_totals(cells[header_place(cells[:HEAD]) :]))
    used = [column for column in zip(*cells, strict=True) if any(map(is_filled, column))]
    frame = pd.concat([inferred(pd.Series(column[1:], dtype=object)) for column in used], axis=1)
    return frame.set_axis(column_names([column[0] for column in used]), axis=1)


def _chosen(path: Path, workbook: Any, sheet: str | None) -> str:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [found for found in workbook.sheets_metadata if found.typ == SheetTypeEnum.WorkSheet]
    names: list[str] = [found.name for found in sheets]
    if sheet is not None:
        if sheet not in names:
            raise ValueError(unknown("sheet", sheet, names))
        return sheet
    visible = [found.name for found in sheets if found.visible == SheetVisibleEnum.Visible]
    if len(visible) == 1:
        return str(visible[0])
    filled = [name for name in visible if workbook.get_sheet_by_name(name, load_merged_cells=False).height]
    if len(filled) > 1:
        raise ValueError(
            f"{path.name} has the sheets {', '.join(map(repr, filled))}. Choose one, as with "
            f"vs.File({path.name!r}, sheet={filled[0]!r}) or the command's --sheet."
        )
    return str([*filled, *workbook.sheet_names][0])


def _cell(value: Any) -> Any:
    """A workbook has only floats, and no missing value but an empty cell or an error."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if value == "" or type(value).__name__ == "CellError" else value
