"""Where a table begins in a grid of cells, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from harness.data.tables.cells import NUMBER_LIKE
from harness.data.tables.table import Table, name_key, positions
from harness.data.words import MISSING
from harness.errors import InputError

HEAD_ROWS = 200
LABEL_NAMES = ("label", "class", "target", "y")
TOTALS = ("total", "totals", "sum", "grand total")
_NUMBER = re.compile(NUMBER_LIKE)


@dataclass(frozen=True)
class Top:
    names: tuple[str, ...] | None
    first: int
    """The index of the first row of data."""
    left_out: tuple[str, ...] = ()


def is_comment(row: list[str]) -> bool:
    return bool(row) and row[0].startswith("#")


def has_number(row: list[str]) -> bool:
    return any(map(_NUMBER.match, row))


def find(head: list[list[str]], label: str | None) -> Top:
    """The header is the fullest row of names above the first full row of data."""
    rows = {index: row for index, row in enumerate(head) if any(row)}
    body = [row for row in rows.values() if _filled(row) > 1]
    body = body[len(body) // 2 :]
    if not body:
        return Top(None, 0)
    usual = Counter(map(_filled, body)).most_common(1)[0][0]
    numeric = [_is_numeric(column) for column in zip_longest(*body[-20:], fillvalue="")]
    headers = []
    for index, row in rows.items():
        needed = usual if is_comment(row) else usual // 2 + 1
        if _filled(row) >= needed and _holds_names(row, head[index + 1 :], numeric, label):
            headers.append(index)
        elif _filled(row) >= usual:
            break
    if not headers:
        first = next(index for index, row in rows.items() if not _is_title(row, usual))
        return Top(None, first, _above(rows, first))
    at = max(headers, key=lambda index: (not is_comment(head[index]), _filled(head[index]), -index))
    names = (head[at][0].lstrip("# ") or head[at][0], *head[at][1:])
    if _holds_units(head[at + 1 :], numeric):
        return Top(names, at + 2, (*_above(rows, at), "a row of units"))
    return Top(names, at + 1, _above(rows, at))


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _above(rows: dict[int, list[str]], index: int) -> tuple[str, ...]:
    count = sum(above < index for above in rows)
    return (f"{count} row{'s' * (count > 1)} above the table",) if count else ()


def _is_title(row: list[str], usual: int) -> bool:
    return _filled(row) < usual and (is_comment(row) or (_filled(row) == 1 and not has_number(row)))


def _is_numeric(column: tuple[str, ...]) -> bool:
    present = [cell for cell in column if cell.lower() not in MISSING]
    return 2 * sum(bool(_NUMBER.match(cell)) for cell in present) > len(present)


def _recurs(row: list[str], column: int, below: list[list[str]]) -> bool:
    return any(other[column : column + 1] == row[column : column + 1] for other in below)


def _holds_names(row: list[str], below: list[list[str]], numeric: list[bool], label: str | None) -> bool:
    present = [column for column, cell in enumerate(row) if cell.lower() not in MISSING]
    words = {column for column in present if not _NUMBER.match(row[column])}
    # Names may be numbers, such as wavelengths, years or the 0, 1, 2 that pandas writes.
    known = {*LABEL_NAMES, name_key(str(label or "id"))}
    if any(name_key(row[column]) in known and not _recurs(row, column, below) for column in words):
        return True
    if _counts_up(row, present, below):
        return True
    over_numbers = [column in words for column in present if column < len(numeric) and numeric[column]]
    if all(over_numbers) and over_numbers:
        return True
    new = [not _recurs(row, column, below) for column in words]
    if over_numbers:
        # One word among numbers is a stray cell of the first row, unless it stands above the label.
        return any(over_numbers) and all(new) and (sum(over_numbers) > 1 or present[-1] in words)
    return 2 * sum(new) > len(present)


def _counts_up(row: list[str], present: list[int], below: list[list[str]]) -> bool:
    """Whether rising whole numbers end in a name that is not one of the labels beneath it."""
    if len(present) < 3:
        return False
    *names, last = (row[column] for column in present)
    labels = {other[present[-1]] for other in below if len(other) > present[-1]} - {""}
    if last in labels or not 1 < len(labels) <= len(below) / 2 or not all(map(str.isdecimal, names)):
        return False
    rising = all(float(left) < float(right) for left, right in pairwise(names))
    return rising and (not _NUMBER.match(last) or (names[0], last) == ("0", str(len(names))))


def _holds_units(rows: list[list[str]], numeric: list[bool]) -> bool:
    if len(rows) < 2 or has_number(rows[0]):
        return False
    words = [column for column, cell in enumerate(rows[0]) if cell.lower() not in MISSING]
    over_numbers = sum(numeric[column] for column in words if column < len(numeric))
    return over_numbers > 1 and not any(_recurs(rows[0], column, rows[1:]) for column in words)


def table(origin: str, top: Top, columns: list[Any], lines: NDArray[np.intp]) -> Table:
    """The table without its blank rows, its blank nameless columns and a closing row of totals."""
    filled = [_has_content(column) for column in columns]
    used = [bool(column.any()) for column in filled]
    rows = np.flatnonzero(np.any(filled, axis=0))
    if not len(rows):
        raise InputError(f"{origin} has no data rows.")
    left_out = top.left_out
    if _ends_in_totals(columns[used.index(True)].take(rows)):
        rows, left_out = rows[:-1], (*left_out, "a row of totals")
    titles = _titles(origin, top.names, used) if top.names else ("",) * len(columns)
    kept = [index for index, title in enumerate(titles) if title or used[index]]
    unnamed = [f"Unnamed: {index}" for index in range(len(columns))] if top.names else positions(len(columns))
    return Table(
        origin,
        tuple(titles[index] or unnamed[index] for index in kept),
        tuple(columns[index] if len(rows) == len(lines) else columns[index].take(rows) for index in kept),
        lines[rows],
        named=top.names is not None,
        left_out=left_out,
    )


def _has_content(column: Any) -> NDArray[np.bool_]:
    if not pa.types.is_string(column.type):
        return np.ones(len(column), dtype=bool)
    blank = pc.or_(pc.equal(pc.binary_length(column), 0), pc.utf8_is_space(column))
    return ~np.asarray(blank)


def _ends_in_totals(column: Any) -> bool:
    last = column[-1]
    return str(last.as_py()).strip(" :").lower() in TOTALS and pc.sum(pc.equal(column, last)).as_py() == 1


def _titles(origin: str, names: tuple[str, ...], used: list[bool]) -> tuple[str, ...]:
    width = len(used)
    if any(names[width:]) or any(used[len(names) :]):
        raise InputError(
            f"{origin} has {len(names)} names in its header but {width} fields in its rows. "
            "Name each column (id for row names), and put quotes around cells that hold the separator."
        )
    return (*names, *[""] * width)[:width]
