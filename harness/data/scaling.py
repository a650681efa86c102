"""Imputing and scaling of the numeric columns: x becomes (x - shift) / spread."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.data.limits import check_cells
from harness.data.spec import Scale

_FIX = "Shifting sparse columns fills them in: use --scale none or a smaller --sample."


@dataclass(frozen=True, eq=False)
class Scaling:
    fill: NDArray[np.float64]
    shift: NDArray[np.float64]
    spread: NDArray[np.float64]
    columns: NDArray[Any] | None = None
    """Of sparse data, the columns that the vectors describe. The others are left as they are."""

    def apply(self, X: Any) -> Any:
        if self.columns is None:
            scaled = _filled(X, self.fill) - self.shift
            scaled /= self.spread
            return scaled
        from harness.data import sparse

        shifted = np.flatnonzero(self.shift)
        check_cells("Scaling", X.shape[0], len(shifted), _FIX)
        data = _filled(X.data, sparse.per_entry(X, self.columns, self.fill, 0))
        scaled = sparse.build(data, X.indices, X.indptr, X.shape[1])
        scaled = scaled - sparse.repeated(self.shift[shifted], self.columns[shifted], X.shape)
        scaled.data /= sparse.per_entry(scaled, self.columns, self.spread, 1)
        return sparse.canonical(scaled)


def learn(X: Any, scale: Scale) -> Scaling:
    """A column with no value at all is filled with 0, and a constant one is only shifted."""
    if not isinstance(X, np.ndarray):
        return _learn_sparse(X, scale)
    present = ~np.isnan(X)
    fill = X.sum(axis=0, where=present) / np.maximum(present.sum(axis=0), 1)
    # A constant column's mean may round away from it, and the gaps would then make it vary.
    low, high = np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    low, high = np.nan_to_num(low), np.nan_to_num(high)
    fill = np.clip(fill, low, high)
    if scale == "standard":
        deviation = np.sqrt(np.square(_filled(X, fill) - fill).mean(axis=0))
        return Scaling(fill, fill, np.where(deviation > 0, deviation, 1))
    return _by_range(fill, low, high, scale)


def _learn_sparse(X: Any, scale: Scale) -> Scaling:
    from harness.data import sparse

    columns, used = sparse.compact(X)
    if scale == "standard":
        check_cells("Scaling", X.shape[0], len(columns), _FIX)
        learnt = learn(used.toarray(), scale)
    else:
        gaps = np.isnan(used.data)
        total = np.bincount(used.indices, np.where(gaps, 0, used.data), len(columns))
        fill = total / np.maximum(X.shape[0] - np.bincount(used.indices[gaps], minlength=len(columns)), 1)
        low, high = (np.nan_to_num(end(axis=0).toarray().ravel()) for end in (used.nanmin, used.nanmax))
        learnt = _by_range(np.clip(fill, low, high), low, high, scale)
    if 2 * np.count_nonzero(learnt.shift) <= X.shape[1]:
        return Scaling(learnt.fill, learnt.shift, learnt.spread, columns)
    # Most columns fill in, and a dense array holds them in less room.
    check_cells("Scaling", X.shape[0], X.shape[1], _FIX)
    vectors = np.zeros((3, X.shape[1]))
    vectors[2] = 1
    vectors[:, columns] = learnt.fill, learnt.shift, learnt.spread
    return Scaling(*vectors)


def _by_range(fill: NDArray[Any], low: NDArray[Any], high: NDArray[Any], scale: Scale) -> Scaling:
    if scale == "minmax":
        return Scaling(fill, low, np.where(high > low, high - low, 1))
    return Scaling(fill, np.zeros_like(fill), np.ones_like(fill))


def _filled(values: NDArray[Any], fill: NDArray[Any]) -> NDArray[Any]:
    gaps = np.isnan(values)
    return np.where(gaps, fill, values) if gaps.any() else values
