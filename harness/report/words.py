"""Numbers and names as a reader sees them. What is unknown is a dash."""

import math
from collections.abc import Callable, Iterable
from functools import wraps

UNKNOWN = "–"
Format = Callable[[float | None], str]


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
    return f"{value:.2g}×" if value < 0.1 else f"{value:.2f}×" if value < 10 else f"{figure(value)}×"


@_number
def exponent(value: float) -> str:
    return f"{value:z.1f}"


def first_of(shown: int, total: int) -> list[str]:
    """A paragraph, if some problems have no figure."""
    return [f"Figures are drawn for {shown} of {total:,} problems."] if total > shown else []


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
    """One line, free of the control characters that a terminal would obey and XML forbids."""
    plain = " ".join(str(text).split())
    if not plain.isprintable():
        plain = "".join(each if each.isprintable() else "\ufffd" for each in plain)
    return plain if most is None or len(plain) <= most else plain[: most - 1] + "…"


def verdict(name: str) -> str:
    return name.replace("_", " ")
