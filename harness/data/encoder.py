"""What was learnt from the training rows, applied alike to them and to any later rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.data import gaps, scaling, sources
from harness.data.limits import MAX_CATEGORIES, check_cells
from harness.data.readers import arrays
from harness.data.rows import Layout, Rows
from harness.data.spec import DataSpec
from harness.data.words import Words
from harness.errors import InputError


@dataclass(frozen=True)
class Categories:
    column: str
    values: tuple[str, ...]
    commonest: int


@dataclass(frozen=True, eq=False)
class Encoder:
    """The numeric columns come first, then a 0/1 column for each category."""

    layout: Layout | None
    width: int
    """The number of numeric columns."""
    sparse: bool
    imputes: bool
    scaling: scaling.Scaling | None
    categories: tuple[Categories, ...]

    @property
    def feature_names(self) -> tuple[str, ...]:
        indicators = (f"{text.column}={value}" for text in self.categories for value in text.values)
        return (*self.layout.numeric, *indicators) if self.layout else ()

    def transform(self, rows: Any) -> Any:
        """A DataFrame, array or sparse matrix of new rows as a matrix like the training one."""
        read = sources.conformed(
            arrays.features("The new data", rows), self.layout, self.width, labelled=False
        )
        fix = "Fill them in, or train with missing='impute'."
        return self.encode(gaps.settle(read, "impute" if self.imputes else "refuse", fix))

    def encode(self, rows: Rows) -> Any:
        X = _floats(rows)
        if self.sparse and not rows.sparse:
            from harness.data.sparse import canonical

            X = canonical(X)
        elif rows.sparse and not self.sparse:
            check_cells(rows.origin, len(rows), self.width, "The training data is dense, so pass fewer rows.")
            X = X.toarray()
        if self.scaling:
            X = self.scaling.apply(X)
        return self._with_indicators(X, rows) if self.categories else X

    def _with_indicators(self, numbers: Any, rows: Rows) -> Any:
        width = self.width + sum(len(text.values) for text in self.categories)
        widest = max(self.categories, key=lambda text: len(text.values))
        fix = (
            f"Column {widest.column} alone has {len(widest.values):,} categories: leave it out with --ignore."
        )
        check_cells(f"{rows.origin} with a column per category", len(rows), width, fix)
        X = np.zeros((len(rows), width))
        X[:, : self.width] = numbers
        start = self.width
        for text, words in zip(self.categories, rows.text, strict=True):
            # A category that training never saw sets no column.
            position = words.positions(text.values, missing=text.commonest)
            seen = np.flatnonzero(position >= 0)
            X[seen, start + position[seen]] = 1
            start += len(text.values)
        return X


def learn(rows: Rows, spec: DataSpec) -> Encoder:
    imputes = spec.missing == "impute"
    learnt = scaling.learn(_floats(rows), spec.scale) if imputes or spec.scale != "none" else None
    names = rows.layout.text if rows.layout else ()
    return Encoder(
        rows.layout,
        rows.width,
        sparse=rows.sparse and (learnt is None or learnt.columns is not None),
        imputes=imputes,
        scaling=learnt,
        categories=tuple(_categories(rows.origin, *column) for column in zip(names, rows.text, strict=True)),
    )


def _categories(origin: str, name: str, words: Words) -> Categories:
    counts = words.counts()
    if len(counts) > MAX_CATEGORIES:
        raise InputError(
            f"{origin}, column {name} has {len(counts):,} categories, over the limit of {MAX_CATEGORIES:,}. "
            "Leave it out with --ignore."
        )
    return Categories(name, tuple(counts), int(np.argmax(list(counts.values()))) if counts else -1)


def _floats(rows: Rows) -> Any:
    if rows.sparse:
        return rows.numbers
    if rows.divisor == 1:
        return np.ascontiguousarray(rows.numbers, dtype=np.float64)
    return np.divide(rows.numbers, rows.divisor, dtype=np.float64, order="C")
