"""The part each column plays: label, number, category or nothing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from harness.data.rows import Layout, Rows
from harness.data.spec import DataSpec
from harness.data.tables import cells
from harness.data.tables.header import LABEL_NAMES
from harness.data.tables.table import Table, name_key
from harness.data.words import Words, listing
from harness.errors import InputError

FEW_CODES = 12
KEY = re.compile(r"(?i:[\s_.-]id)$|[a-z]I[Dd]$")
"""customer_id, Customer ID, customerId."""
DATE = re.compile(r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})($|[ T]\d)")


def training_rows(table: Table, spec: DataSpec) -> Rows:
    columns = dict(zip(table.names, table.columns, strict=True))
    ignored = {table.find(name, "--ignore") for name in spec.ignore}
    label = _label(table, spec, ignored)
    reasons = {name: "identifier" for name in table.names if name_key(name) == "id" and name != label}
    reasons |= {name: "ignored" for name in table.names if name in ignored}
    candidates = [name for name in table.names if name != label and name not in reasons]
    mark = cells.decimal_mark([columns[name] for name in table.names if name not in reasons])
    numeric: dict[str, NDArray[np.float64]] = {}
    text: dict[str, Words] = {}
    for name in candidates:
        with _column(table, name):
            values = _typed(table, name, columns[name], mark)
        if reason := _useless(values, name == table.names[0] == "Unnamed: 0" or bool(KEY.search(name))):
            reasons[name] = reason
        elif isinstance(values, Words):
            text[name] = values
        else:
            numeric[name] = values
    left_out = (*table.left_out, *(f"column {name} ({reason})" for name, reason in reasons.items()))
    if not numeric and not text:
        raise InputError(
            f"{table.origin} has no feature columns. Left out: {listing(left_out) or 'nothing'}."
        )
    layout = Layout(table.names, table.named, label, tuple(numeric), tuple(text), mark)
    labels = table.labels if label is None else _words(table, label, columns[label], mark)
    return replace(
        _rows(table, layout, list(numeric.values()), list(text.values()), labels), left_out=left_out
    )


def later_rows(table: Table, layout: Layout, labelled: bool) -> Rows:
    """Test rows or rows to predict, read as the training rows were."""
    label = layout.label if labelled and table.labels is None else None
    wanted = (*layout.numeric, *layout.text, *([label] if label else []))
    columns = _matched(table, layout, wanted)
    mark = cells.decimal_mark(list(columns.values())) or layout.decimal_mark
    numeric = []
    for name in layout.numeric:
        with _column(table, name):
            parsed = cells.parse(columns[name], mark)
        if len(parsed.others):
            raise _stray(table, name, columns[name], parsed, mark)
        numeric.append(parsed.numbers)
    text = [_words(table, name, columns[name], mark) for name in layout.text]
    labels = _words(table, label, columns[label], mark) if label else table.labels
    if labelled and labels is None:
        raise InputError(f"{table.origin} has no labels. Pass it as a pair (X, y), like the training data.")
    return _rows(table, layout, numeric, text, labels)


def _rows(table: Table, layout: Layout, numeric: list[Any], text: list[Words], labels: Words | None) -> Rows:
    numbers = np.array(numeric, dtype=np.float64).reshape(len(numeric), len(table)).T
    return Rows(table.origin, numbers, labels, tuple(text), layout, table.lines)


def _label(table: Table, spec: DataSpec, ignored: set[str]) -> str | None:
    if table.labels is not None:
        return None
    if spec.label is not None:
        label = table.find(spec.label, "--label")
        if label in ignored:
            raise InputError(f"Column {label} is given to both --label and --ignore.")
        return label
    names = [name for name in table.names if name not in ignored and name_key(name) != "id"]
    if not names:
        raise InputError(f"{table.origin} has no columns but identifiers and those given to --ignore.")
    keys = {name_key(name): name for name in names}
    return next((keys[usual] for usual in LABEL_NAMES if usual in keys), names[-1])


def _matched(table: Table, layout: Layout, wanted: tuple[str, ...]) -> dict[str, Any]:
    if table.named and layout.named:
        found = dict(zip(wanted, table.matches(wanted), strict=True))
        if absent := [name for name, match in found.items() if match is None]:
            raise InputError(
                f"{table.origin} lacks the training data's column {listing(absent)}. "
                f"Its columns are {listing(table.names)}."
            )
        columns = dict(zip(table.names, table.columns, strict=True))
        return {name: columns[str(match)] for name, match in found.items()}
    needed = set(wanted)
    used = [name for name in layout.columns if name in needed]
    unlabelled = [name for name in layout.columns if name in needed or name != layout.label]
    for names in (used, unlabelled, layout.columns):
        if len(names) == len(table.names):
            return {name: column for name, column in zip(names, table.columns, strict=True) if name in needed}
    raise InputError(
        f"{table.origin} has {len(table.names)} columns, but {len(used)} are needed: {listing(used)}. "
        "Without a header on both sides, columns are matched by position."
    )


@contextmanager
def _column(table: Table, name: str) -> Iterator[None]:
    try:
        yield
    except pa.ArrowException as error:
        raise InputError(
            f"{table.origin}, column {name} holds neither numbers nor text. Leave it out with --ignore."
        ) from error


def _words(table: Table, name: str, column: Any, mark: str | None) -> Words:
    with _column(table, name):
        return cells.words(column, mark)


def _typed(table: Table, name: str, column: Any, mark: str | None) -> Words | NDArray[np.float64]:
    if name in table.categorical:
        return cells.words(column, mark)
    parsed = cells.parse(column, mark)
    others = len(parsed.others)
    if not others:
        if mark is None and (row := cells.thousands_point(column)) is not None:
            raise InputError(
                f"{_place(table, name, column, row)} may have a decimal or a thousands point. "
                "Save it without thousands separators, or with a fourth decimal."
            )
        return parsed.numbers
    numbers = int(np.count_nonzero(~np.isnan(parsed.numbers)))
    present = numbers + others
    words = cells.words(column, mark)
    # A few codes that all recur, such as 2, 4 and "more", are categories rather than spoilt numbers.
    codes = len(words.values) <= min(FEW_CODES, present // 2) and others >= max(5, present / 5)
    mostly_numbers = 2 * (numbers + parsed.almost) >= present and not (codes and not _is_fractional(words))
    # A word such as "unknown" may stand in most rows of what is still a measurement.
    stand_ins = len(np.unique(words.codes[parsed.others]))
    if mostly_numbers or (stand_ins <= 3 and len(words.values) - stand_ins > FEW_CODES):
        raise _stray(table, name, column, parsed, mark)
    return words


def _is_fractional(words: Words) -> bool:
    return any(re.search(r"\d[.,]\d|^\(\d+\)$|^\d+-$", value) for value in words.values)


def _useless(values: Words | NDArray[np.float64], maybe_key: bool) -> str | None:
    if isinstance(values, Words):
        counts = values.counts()
        present = sum(counts.values())
        # A rare remark also differs wherever it occurs, but leaving it out would hide its gaps.
        distinct = _all_differ(len(counts), present) and 2 * present > len(values.codes)
        if len(counts) > FEW_CODES and all(map(DATE.match, counts)):
            return "dates"
        return "empty" if not present else "identifier" if distinct else None
    if np.isnan(values).all():
        return "empty"
    whole = maybe_key and bool(np.all(values == np.round(values)))
    return "identifier" if whole and _all_differ(len(np.unique(values)), len(values)) else None


def _all_differ(distinct: int, rows: int) -> bool:
    """But for the odd row that was entered twice."""
    return rows - distinct <= rows // 20


def _place(table: Table, name: str, column: Any, row: int) -> str:
    return f"{table.origin}, row {table.lines[row]}, column {name}: {str(column[row].as_py()).strip()[:60]!r}"


def _stray(table: Table, name: str, column: Any, parsed: cells.Parsed, mark: str | None) -> InputError:
    row = int(parsed.others[0])
    place, value = _place(table, name, column, row), str(column[row].as_py()).strip()
    if mark is None and re.match(cells.NOTATION["."], value):
        return InputError(
            f"{place} may have a decimal or a thousands comma. Save it with decimal points only."
        )
    if any(re.match(notation, value) for notation in cells.NOTATION.values()):
        return InputError(f"{place} does not use the decimal mark of the other numbers. Use one throughout.")
    more = f", nor are {len(parsed.others) - 1:,} more cells" if len(parsed.others) > 1 else ""
    return InputError(
        f"{place} is not a plain number{more}. Correct it, empty it and use --missing, "
        "or leave the column out with --ignore."
    )
