"""Numbers and names as a reader sees them. What is unknown is a dash."""

import math
import re
from collections.abc import Callable, Iterable
from functools import wraps

UNKNOWN = "–"
Format = Callable[[float | None], str]
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def _number(show: Callable[[float], str]) -> Format:
    @wraps(show)
    def guarded(value: float | None) -> str:
        if value is None or math.isnan(value):
            return UNKNOWN
        return str(value) if math.isinf(value) else show(value)

    return guarded


@_number
def figure(value: float) -> str:
    """Three significant digits, or all of the whole part."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


@_number
def seconds(value: float) -> str:
    return f"{figure(value * 1000)} ms" if value < 0.9995 else f"{figure(value)} s"


@_number
def gap(value: float) -> str:
    return f"{value:.1e}" if value else "0"


@_number
def objective(value: float) -> str:
    return f"{value:.7g}"


@_number
def count(value: float) -> str:
    return f"{value:,.0f}"


@_number
def percent(value: float) -> str:
    return f"{value:.1%}"


@_number
def megabytes(value: float) -> str:
    return f"{value:,.0f} MB"


@_number
def times(value: float) -> str:
    return f"{value:.2f}×" if 0.1 <= value < 10 else f"{figure(value)}×"


def span(show: Format, low: float | None, high: float | None) -> str:
    return show(low) if show(low) == show(high) else f"{show(low)} to {show(high)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], most: int = 4) -> str:
    every = list(names)
    if len(every) > most:
        every = [*every[: most - 1], f"{len(every) - most + 1} others"]
    return " and ".join(filter(None, (", ".join(every[:-1]), *every[-1:])))


def line(text: object, most: int | None = None) -> str:
    """One line without control characters, whatever a user or a solver put in the text."""
    plain = _UNPRINTABLE.sub(" ", str(text)).strip()
    return plain if most is None or len(plain) <= most else plain[: most - 1] + "…"


def verdict(name: str) -> str:
    return name.replace("_", " ")
