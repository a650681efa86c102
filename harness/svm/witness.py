"""Checks a proof that no hard margin exists: weights on each class whose means coincide in feature space."""

import numpy as np
from scipy import linalg, sparse

from formulations.problems import Matrix, Vector
from harness.svm import columns, features
from harness.svm.certificate import make_feasible
from harness.svm.problem import Svm

MAX_ENTRIES = 60_000_000
"""The largest system that is projected on. Beyond it only a row under both labels is a witness."""
CUTOFFS = (1e-3, 1e-6, 1e-10)
"""Weights below these shares of the largest are taken as zero, in turn."""


@np.errstate(all="ignore")
def find_witness(svm: Svm, alpha: Vector | None) -> Vector | None:
    """A route's α as a witness, if it is one but for the solver's feasibility tolerance."""
    if alpha is None or alpha.shape != svm.y.shape or not np.isfinite(alpha).all() or alpha.max() <= 0:
        return None
    weights = alpha.clip(min=0) / alpha.max()
    if (twins := _twins(svm, weights > 0)) is not None:
        return twins
    if (space := _coordinates(svm)) is None:
        return None
    for cutoff in CUTOFFS:
        projected = _project(space[0], svm.y, np.where(weights > cutoff, weights, 0))
        if _means_coincide(*space, svm.y, projected):
            return np.asarray(projected / projected[svm.y > 0].sum())
    return None


def is_witness(svm: Svm, weights: Vector) -> bool:
    if weights.shape != svm.y.shape or not (weights >= 0).all():
        return False
    space = _coordinates(svm)
    return _twins(svm, weights > 0) is not None or (
        space is not None and _means_coincide(*space, svm.y, weights)
    )


def _twins(svm: Svm, chosen: np.ndarray) -> Vector | None:
    """A chosen row that stands under both labels, which no kernel can separate."""
    seen: dict[tuple[float, bytes], int] = {}
    for i in range(len(svm.y)):
        if sparse.issparse(svm.X):
            span = slice(*svm.X.indptr[i : i + 2])
            stored = svm.X.data[span] != 0
            row = svm.X.indices[span][stored].tobytes() + svm.X.data[span][stored].tobytes()
        else:
            row = (svm.X[i] + 0.0).tobytes()  # Adding 0 turns -0.0 into 0.0.
        if (other := seen.get((-svm.y[i], row))) is not None and (chosen[i] or chosen[other]):
            return np.isin(np.arange(len(svm.y)), [i, other]).astype(np.float64)
        seen[svm.y[i], row] = i
    return None


def _coordinates(svm: Svm) -> tuple[Matrix, Vector] | None:
    """Rows whose class means coincide just when those in feature space do, and their columns' rounding."""
    if svm.kernel.name == "precomputed":
        K = columns.dense(svm.X)  # w = 0 exactly when K(αy) = 0.
        return K, columns.EPS * np.abs(K).max(axis=0)
    if not features.dimension(svm.X, svm.kernel):
        return None
    phi = features.Features.of(svm.X, svm.kernel)
    if (phi.noise > 1e3 * columns.EPS * phi.sizes)[phi.sizes > 0].any():
        return None  # Monomials of far-off columns: their rounding could hide a real margin.
    return phi.matrix, phi.noise


def _project(rows: Matrix, y: Vector, weights: Vector) -> Vector:
    """Moves each weight in proportion to itself onto Σ weight_i y_i (row_i, 1) = 0, by least squares."""
    for _ in range(3):
        kept = np.flatnonzero(weights)
        if not 0 < len(kept) * rows.shape[1] <= MAX_ENTRIES:
            break
        system = np.column_stack([columns.dense(rows[kept]), np.ones(len(kept))]).T * (weights * y)[kept]
        system /= np.abs(system).max(axis=1, keepdims=True).clip(min=1e-300)
        cutoff = columns.rounding(len(kept))
        change = linalg.lstsq(system, system.sum(axis=1), cond=cutoff, lapack_driver="gelsy")[0]
        weights = weights.copy()
        weights[kept] *= (1 - change).clip(min=0)
    return make_feasible(weights, y, np.inf)


def _means_coincide(rows: Matrix, noise: Vector, y: Vector, weights: Vector) -> bool:
    kept = np.flatnonzero(weights)
    positive, negative = weights[y > 0].sum(), weights[y < 0].sum()
    if not (0 < positive < np.inf and 0 < negative < np.inf):
        return False
    shares, rows = (weights / np.where(y > 0, positive, -negative))[kept], rows[kept]
    allowed = 2 * columns.rounding(len(kept)) * (abs(rows).T @ np.abs(shares)) + 2 * noise
    return bool((np.abs(rows.T @ shares) <= allowed).all())
