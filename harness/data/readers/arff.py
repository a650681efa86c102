"""Weka's ARFF files."""

import re

import arff
import numpy as np

from harness.data.limits import MAX_SHEET_CELLS, check_cells
from harness.data.readers.packing import parsing
from harness.data.tables.table import Table, column_of

_FLAGS = re.IGNORECASE | re.MULTILINE
_ATTRIBUTE = r"""^[ \t]*@attribute[ \t]+('.*?'|".*?"|[^\s{]+)[ \t]*"""


def read(origin: str, text: str) -> Table:
    start = re.search(r"^[ \t]*@data", text, _FLAGS)
    end = start.end() if start else len(text)
    # liac-arff has no dates, cuts the fraction off an "integer", and wants a space after each keyword.
    header = re.sub(_ATTRIBUTE, r"@attribute \1 ", text[:end], flags=_FLAGS)
    header = re.sub(
        _ATTRIBUTE + r" (integer|real|numeric)\b.*", r"@attribute \1 numeric", header, flags=_FLAGS
    )
    header = re.sub(_ATTRIBUTE + r" date\b.*", r"@attribute \1 string", header, flags=_FLAGS)
    header = re.sub(r"^[ \t]*@relation\s.*", "@relation data", header, flags=_FLAGS)
    body = text[end:].split("\n")
    first = header.count("\n") + 1
    lines = [number for number, line in enumerate(body, first) if line.strip()[:1] not in ("", "%")]
    check_cells(origin, len(lines), header.count("@attribute"), "Save it in LIBSVM format.", MAX_SHEET_CELLS)
    with parsing(origin, "ARFF"):
        file = arff.load([*header.split("\n"), *body[1:]])
    attributes = file["attributes"]
    cells = np.array(file["data"], dtype=object).reshape(-1, len(attributes))
    return Table(
        origin,
        tuple(name for name, _ in attributes),
        tuple(column_of(column.tolist()) for column in cells.T),
        np.array(lines, dtype=np.intp),
        categorical=frozenset(name for name, kind in attributes if isinstance(kind, list)),
    )
