"""Whether a column's cells are numbers, and which."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from harness.data.words import MISSING, Words


def _notation(mark: str, groups: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)"
    return rf"(?i)^[-+]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|inf|infinity)$"


GROUPS = {".": ", '", ",": ". '"}
NOTATION = {mark: _notation(mark, groups) for mark, groups in GROUPS.items()}
# With no sign of which mark is decimal, 1.234 has its plain meaning and 1,234 has none.
UNDECIDED = _notation(".", " '")
NUMBER_LIKE = (
    r"^[-+−(]?[$€£¥]? ?[-+−]?([.,]?\d+|\d+([.,' \xa0]\d{3})*[.,]\d*|\d+([.,' \xa0]\d{3})+)([eE][-+]?\d+)?"
    r"([-)]| ?[%$€£]| [^\s\d]{1,8}|[a-zµμ°][a-zA-Z/]{0,3})?$"
)
"""Also what was meant as a number but carries a unit, a currency or an accountant's minus."""
SAMPLE_CELLS = 10_000


@dataclass(frozen=True, eq=False)
class Parsed:
    numbers: NDArray[np.float64]
    """NaN where the cell is missing or is not a number."""
    others: NDArray[np.intp]
    """The rows whose cells are neither."""
    almost: int = 0
    """How many of those look as if they were meant as numbers."""


def is_text(column: Any) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def decimal_mark(columns: list[Any]) -> str | None:
    """The mark that most of the telling cells use: 1,5 and 0.125 tell, while 1,234 does not."""
    stored = [column.dictionary if pa.types.is_dictionary(column.type) else column for column in columns]
    texts = [column for column in stored if is_text(column)]
    if not texts:
        return None
    each = max(SAMPLE_CELLS // len(texts), 5)
    marked = [_containing(column, mark, each) for column in texts for mark in ".,"]
    sample = _cleaned(pa.concat_arrays(marked))
    point, comma = (_matches(sample, NOTATION[mark]) for mark in ".,")
    lead = int(point.sum()) - int(comma.sum())
    return None if lead == 0 else "." if lead > 0 else ","


def _containing(column: Any, mark: str, most: int) -> Any:
    return column.take(pc.indices_nonzero(pc.match_substring(column, mark))[:most]).cast(pa.string())


def thousands_point(column: Any) -> int | None:
    """The first row of a column such as 850, 1.200, 975, whose points may well group thousands."""
    if not is_text(column) or not len(_containing(column, ".", 1)):
        return None
    cleaned = _cleaned(column)
    grouped = np.flatnonzero(_matches(cleaned, r"^[-+]?[1-9]\d{0,2}\.\d{3}$"))
    return int(grouped[0]) if len(grouped) and _matches(cleaned, r"^[-+]?\d{3}$").any() else None


def parse(column: Any, mark: str | None) -> Parsed:
    nowhere = np.empty(0, np.intp)
    if pa.types.is_decimal(column.type):
        # Arrow's own conversion from decimals is not correctly rounded.
        column, mark = column.cast(pa.string()), "."
    if is_text(column):
        if (numbers := _plain(column, mark)) is not None:
            return Parsed(numbers, nowhere)
    elif any(test(column.type) for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)):
        return Parsed(_floats(column), nowhere)
    codes, spellings = _distinct(column)
    cleaned = _cleaned(spellings)
    valid = _matches(cleaned, NOTATION[mark] if mark else UNDECIDED)
    digits = pc.replace_substring_regex(cleaned.filter(valid), f"[{GROUPS[mark or '.']}]", "")
    values = np.full(len(cleaned) + 1, np.nan)
    values[:-1][valid] = _floats(pc.replace_substring(digits, ",", "."))
    lower = pc.utf8_lower(cleaned)
    other = np.append(~valid & ~np.asarray(pc.is_in(lower, pa.array(MISSING))), False)
    truth = _floats(pc.index_in(lower, pa.array(["false", "true"])))
    if not valid.any() and not np.isnan(truth[other[:-1]]).any():
        return Parsed(np.append(truth, np.nan)[codes], nowhere)
    others = np.flatnonzero(other[codes])
    almost = int(_matches(cleaned, NUMBER_LIKE)[codes[others]].sum()) if len(others) else 0
    return Parsed(values[codes], others, almost)


def words(column: Any, mark: str | None) -> Words:
    codes, spellings = _distinct(column)
    if mark == ",":
        spellings = pc.replace_substring_regex(spellings, r"^(\s*[-+]?\d+),(\d+\s*)$", r"\1.\2")
    return Words.merged(codes, spellings.to_pylist())


def _plain(column: Any, mark: str | None) -> NDArray[np.float64] | None:
    """The common case, many times faster than patterns: bare numbers, some of them missing."""
    if mark == ",":
        if pc.any(pc.match_substring(column, ".")).as_py():
            return None
        column = pc.replace_substring(column, ",", ".")
    # A failing cast is slow, as it words an error for every cell. So the first few go ahead.
    for prepare in (_floats, _floats_with_gaps):
        try:
            prepare(column[:100])
            return prepare(column)
        except pa.ArrowInvalid:
            continue
    return None


def _floats_with_gaps(column: Any) -> NDArray[np.float64]:
    trimmed = pc.ascii_trim_whitespace(column)
    return _floats(pc.if_else(pc.is_in(pc.ascii_lower(trimmed), pa.array(MISSING)), None, trimmed))


def _floats(column: Any) -> NDArray[np.float64]:
    return np.asarray(column.cast(pa.float64(), safe=False))


def _distinct(column: Any) -> tuple[NDArray[Any], Any]:
    """Each row's index into the distinct cells, or -1, and those cells as text."""
    if pa.types.is_null(column.type):
        column = column.cast(pa.string())
    encoded = pc.dictionary_encode(column)
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return np.asarray(encoded.indices.cast(pa.int64()).fill_null(-1)), encoded.dictionary.cast(pa.string())


def _cleaned(cells: Any) -> Any:
    plain = pc.utf8_normalize(cells.fill_null(""), "NFKC")
    return pc.utf8_trim_whitespace(pc.replace_substring(pc.replace_substring(plain, "−", "-"), "’", "'"))


def _matches(cells: Any, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(cells, pattern))
