"""Excel workbooks."""

import io
import re
import zipfile
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum

from harness.data.limits import MAX_SHEET_CELLS, check_cells
from harness.data.readers.packing import CHUNK, parsing
from harness.data.spec import DataSpec
from harness.data.tables import header
from harness.data.tables.table import Table, column_of, text_of
from harness.data.words import listing
from harness.errors import InputError

# Cells that are only formatted close their own tag, and take no room.
_COLUMN = re.compile(rb"""r=["']([A-Za-z]+)\d+["'][^>/]*>""")
_ROW = re.compile(rb"""r=["'][A-Za-z]+(\d+)["'][^>/]*>""")


def read(origin: str, data: bytes, archive: zipfile.ZipFile | None, spec: DataSpec) -> Table:
    with parsing(origin, "a workbook"):
        if archive:
            _check_extents(origin, archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        wanted = [
            name for name in names if spec.sheet is None or name.casefold() == str(spec.sheet).casefold()
        ]
        if not wanted:
            raise InputError(f"{origin} has no sheet '{spec.sheet}'. Its sheets are {listing(names)}.")
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted}
        name = _choose(origin, sheets)
        grid = sheets[name].to_python(preserve_errors=True)
    top = header.find(_head(grid), spec.label)
    cells = np.array(grid, dtype=object)[top.first :]
    lines = np.arange(len(cells)) + top.first + 1 + sheets[name].start[0]  # type: ignore[index]
    columns = [column_of(column.tolist()) for column in cells.T]
    return header.table(f"{origin}, sheet {name}" if len(names) > 1 else origin, top, columns, lines)


def _check_extents(origin: str, archive: zipfile.ZipFile) -> None:
    """Calamine allocates the rectangle around a sheet's cells, and aborts the process if that fails."""
    for member in archive.infolist():
        xml = archive.read(member)
        rows = columns = 0
        for start in range(0, len(xml) if b"sheetData" in xml else 0, CHUNK):
            piece = xml[start : start + CHUNK + 200]
            rows = max([rows, *map(int, set(_ROW.findall(piece)))])
            columns = max([columns, *map(_column_number, set(_COLUMN.findall(piece)))])
        check_cells(origin, rows, columns, "Delete stray far-off cells, or save it as CSV.", MAX_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _choose(origin: str, sheets: dict[str, Any]) -> str:
    """Notes are told from data by having no two rows of several cells, or else no numbers."""
    heads = {
        name: _head(sheet.to_python(nrows=header.HEAD_ROWS)) for name, sheet in sheets.items() if sheet.start
    }
    wide = {name: [row for row in head if sum(map(bool, row)) > 1] for name, head in heads.items()}
    tables = [name for name, rows in wide.items() if len(rows) > 1]
    with_data = [
        name for name in tables if len(wide[name]) > 20 or sum(map(header.has_number, wide[name])) > 1
    ]
    found = with_data or tables
    if not found:
        raise InputError(f"{origin} has no data rows in {listing(sheets)}.")
    if len(found) > 1:
        raise InputError(f"{origin} has data in the sheets {listing(found)}. Choose one with --sheet.")
    return found[0]


def _head(grid: list[list[Any]]) -> list[list[str]]:
    return [list(map(text_of, row)) for row in grid[: header.HEAD_ROWS]]
