"""From the user's label values to -1 and +1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from harness.data.rows import Rows
from harness.data.words import Words, key, listing, tidy
from harness.errors import InputError


@dataclass(frozen=True)
class Classes:
    negative: tuple[str, ...]
    positive: tuple[str, ...]

    @property
    def names(self) -> tuple[str, str]:
        return listing(self.negative), listing(self.positive)

    def signs(self, rows: Rows) -> NDArray[np.float64]:
        labels = _labels(rows)
        known = self.negative + self.positive
        unknown = np.flatnonzero(labels.positions(known) < 0)
        # Among many classes, a rare one may well occur in the test rows alone.
        if len(unknown) and (len(self.negative) == 1 or 10 * len(unknown) > len(rows)):
            value = labels.values[labels.codes[unknown[0]]]
            raise InputError(
                f"{rows.origin}, row {rows.line(unknown[0])}: the label '{value}' is not among "
                f"the training labels {listing(known)}. Spell the labels alike in both."
            )
        return np.where(labels.positions(self.positive) >= 0, 1.0, -1.0)


def classes(rows: Rows, positive: tuple[str, ...]) -> Classes:
    counts = _labels(rows).counts()
    column = rows.layout and rows.layout.label
    where = f"{rows.origin}, label column {column}," if column else rows.origin
    other_column = " If another column is the label, name it with --label." if column else ""
    found = listing(f"{value} ({count:,} row{'s' * (count > 1)})" for value, count in counts.items())
    if len(counts) < 2:
        raise InputError(f"{where} has only one class: {found}. Training needs two.{other_column}")
    if not positive and len(counts) > 2:
        if column and (pairs := _two_valued(rows)):
            other_column = f" Or did you mean --label {pairs[0]}, which has two values?"
        raise InputError(
            f"{where} has {len(counts):,} label values: {found}. "
            f"Say which are positive with --positive.{other_column}"
        )
    wanted = {key(tidy(value)): str(value) for value in positive or list(counts)[-1:]}
    present = set(map(key, counts))
    if absent := [value for name, value in wanted.items() if name not in present]:
        raise InputError(f"--positive: {where} has no label {listing(absent)}. Its labels are {found}.")
    if len(wanted) == len(counts):
        raise InputError(
            f"--positive names every label of {rows.origin}, which leaves only one class: {found}."
        )
    return Classes(
        tuple(value for value in counts if key(value) not in wanted),
        tuple(value for value in counts if key(value) in wanted),
    )


def _two_valued(rows: Rows) -> list[str]:
    assert rows.layout
    text = [name for name, words in zip(rows.layout.text, rows.text, strict=True) if len(words.counts()) == 2]
    numeric = zip(rows.layout.numeric, rows.numbers.T, strict=True)
    return text or [name for name, values in numeric if len(np.unique(values)) == 2]


def _labels(rows: Rows) -> Words:
    assert rows.labels is not None
    return rows.labels
