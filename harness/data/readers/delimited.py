"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from harness.data.limits import check_cells, check_columns
from harness.data.readers.packing import parsing
from harness.data.spec import DataSpec
from harness.data.tables import header
from harness.data.tables.table import Table
from harness.errors import InputError

# On a tie the earlier one wins: in 1,5;2,5 the commas are as regular as the semicolons.
SEPARATORS = "\t;|,"
HEAD_CHARACTERS = 2**22


def read(origin: str, text: str, spec: DataSpec) -> Table:
    with parsing(origin, "a table"):
        separator = _separator(text)
        text = _without_padding(text, separator)
        head, ends = _head(text, separator)
        width = _width(head)[0]
        if width < 2:
            raise InputError(
                f"{origin} has only one column. It needs features and a label, "
                "separated by commas, semicolons, tabs, bars or spaces."
            )
        check_columns(origin, width)
        top = header.find(head, spec.label)
        skipped = ends[top.first - 1] if top.first else 0
        body = text.split("\n", skipped)[skipped:]
        width = _width(head[top.first :])[0] or width
        columns, lines = _body(origin, "".join(body) or "\n", separator, width, skipped)
    return header.table(origin, top, columns, lines)


def _head(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each ends."""
    end = text.find("\n", HEAD_CHARACTERS)
    reader = csv.reader(
        io.StringIO(text[: end if end > 0 else None]), delimiter=separator, skipinitialspace=True
    )
    rows, ends = [], []
    try:
        for row in islice(reader, header.HEAD_ROWS):
            rows.append([cell.strip() for cell in row])
            ends.append(reader.line_num)
    except csv.Error:
        # Under the wrong separator, a wide row is one field that is too long.
        pass
    return rows, ends


def _width(rows: list[list[str]]) -> tuple[int, int]:
    """The usual number of fields, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1 and any(row) and not header.is_comment(row))
    return max(widths.items(), key=lambda item: item[1], default=(0, 0))


def _separator(text: str) -> str:
    if stated := re.match(r'"?sep=(.)', text):
        return stated[1]
    regular = {separator: _width(_head(text, separator)[0])[1] for separator in SEPARATORS + " "}
    best = max(SEPARATORS, key=regular.__getitem__)
    # Spaces occur in text, so they separate only where nothing else comes close.
    return " " if regular[" "] > 2 * regular[best] else best


def _without_padding(text: str, separator: str) -> str:
    """Arrow takes every space for a separator, and a quote after a space for a plain character."""
    if separator == " ":
        lines = (" ".join(line.split()) for line in text.split("\n"))
        return "\n".join(lines).replace("\n# ", "\n#").replace("# ", "#", 1)
    if ' "' in text:
        return re.sub(re.escape(separator) + ' +"', lambda _: separator + '"', text)
    return text


def _body(origin: str, text: str, separator: str, width: int, skipped: int) -> tuple[list[Any], Any]:
    """Every cell as text, and each row's number in the file."""
    check_cells(origin, text.count("\n"), width, "Save fewer rows or columns.")
    passed_over: list[int] = []
    ragged: list[Any] = []

    def irregular(row: Any) -> str:
        if row.text.strip(separator + ' \t"\x1a')[:1] in ("", "#", "`"):
            passed_over.append(row.number - 1)
            return "skip"
        ragged.append(row)
        return "error"

    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=irregular,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise
        row = ragged[0]
        raise InputError(
            f"{origin}, row {row.number + skipped} has {row.actual_columns} fields, not {width}: "
            f"{row.text[:80]!r}. Complete or delete the row, and quote text that holds {separator!r}."
        ) from error
    lines = np.delete(np.arange(table.num_rows + len(passed_over)), passed_over) + skipped + 1
    # Arrow lets a quote that is never closed swallow the rest of the file.
    if table.num_rows and "\n" in table.columns[-1][-1].as_py() and text.count('"') % 2:
        raise InputError(f"{origin}, row {lines[-1]} opens a quote that is never closed. Close or delete it.")
    return [column.combine_chunks() for column in table.columns], lines
