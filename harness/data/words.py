"""Labels and categories: which spellings name the same thing."""

import difflib
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

MISSING = ("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null")
_TYPOGRAPHY = str.maketrans("−–—‘’“”", "---''\"\"")


@dataclass(frozen=True, eq=False)
class Words:
    """A column of labels or categories. Row i holds values[codes[i]], or nothing where the code is -1."""

    codes: NDArray[np.intp]
    values: tuple[str, ...]

    @classmethod
    def merged(cls, codes: NDArray[Any], spellings: Iterable[object]) -> "Words":
        """Gives one code to all the spellings of a value, which keeps the first as its name."""
        found: dict[str, tuple[int, str]] = {}
        new = [
            -1 if name.lower() in MISSING else found.setdefault(key(name), (len(found), name))[0]
            for name in map(tidy, spellings)
        ]
        return cls(np.array([*new, -1], dtype=np.intp)[codes], tuple(name for _, name in found.values()))

    @classmethod
    def of_numbers(cls, numbers: NDArray[Any]) -> "Words":
        values, codes = np.unique(numbers, return_inverse=True)
        return cls.merged(codes, values)

    def take(self, rows: NDArray[np.intp]) -> "Words":
        return Words(self.codes[rows], self.values)

    def counts(self) -> dict[str, int]:
        """The values that occur, numbers by size and then text by alphabet."""
        counts = np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:].tolist()
        present = [(value, count) for value, count in zip(self.values, counts, strict=True) if count]
        return dict(sorted(present, key=lambda item: (_number(item[0]), key(item[0]))))

    def positions(self, among: Sequence[str], missing: int = -1) -> NDArray[np.intp]:
        """Each row's position in `among`, or -1 where its value is not there."""
        index = {key(value): position for position, value in enumerate(among)}
        return np.array([*(index.get(key(value), -1) for value in self.values), missing], np.intp)[self.codes]


def tidy(value: object) -> str:
    """One spelling for what looks the same on screen, and for 1, 1.0 and +1."""
    text = " ".join(unicodedata.normalize("NFKC", str(value)).translate(_TYPOGRAPHY).split()).strip("\0")
    number = _number(text)
    # Past 2⁵³ a float would merge different serial numbers.
    return repr(number + 0.0).removesuffix(".0") if abs(number) < 2**53 else text


def key(name: str) -> str:
    # Case tells short codes apart, such as the genotypes AA, Aa and aa. In words it is an accident.
    folded = name.casefold()
    return folded if len(name) > 2 or folded == "no" else name


def _number(text: str) -> float:
    try:
        return math.inf if "_" in text else float(text)
    except ValueError:
        return math.inf


def listing(items: Iterable[str], most: int = 12) -> str:
    shown = [item if len(item) <= 60 else item[:60] + "…" for item in items]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def suggestion(name: str, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(name, list(known))
    return f" Did you mean {' or '.join(near)}?" if near else ""
