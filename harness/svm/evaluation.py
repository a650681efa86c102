"""Norms and scores of a route's vectors, each with a bound on its own rounding error."""

from dataclasses import dataclass

import numpy as np

from formulations.problems import Vector
from harness.svm import columns, features
from harness.svm.gram import gram_of
from harness.svm.problem import Svm


@dataclass(frozen=True, eq=False)
class Evaluation:
    feasible_squared_norm: float
    """At least ‖w(α)‖² for the feasible α."""
    squared_norm: float
    """At least ‖w‖² for the w that is judged."""
    scores: Vector
    """w·φ(x_i) - constant."""
    constant: float
    errors: Vector | float
    """How far each score may be off."""
    w: Vector | None


def evaluate(svm: Svm, feasible: Vector, alpha: Vector, w: Vector | None) -> Evaluation:
    """Judges `w` if it is given, and w(alpha) if not."""
    coefficients = np.column_stack([feasible, alpha]) * svm.y[:, None]
    if features.dimension(svm.X, svm.kernel):
        return _through_features(svm, coefficients, w)
    return _through_kernel(svm, coefficients)


def _through_features(svm: Svm, coefficients: Vector, w: Vector | None) -> Evaluation:
    phi = features.Features.of(svm.X, svm.kernel)
    m, n = phi.matrix.shape
    feasible_w, own_w = (phi.matrix.T @ coefficients).T
    doubt = (columns.rounding(m) * phi.sizes + phi.noise) * np.abs(coefficients[:, 0]).sum()
    w = phi.widened(own_w) if w is None else w
    used = w[phi.used]
    return Evaluation(
        feasible_squared_norm=float(np.sum((np.abs(feasible_w) + doubt) ** 2)),
        squared_norm=float(w @ w),
        scores=phi.matrix @ used,
        constant=float(phi.centres @ used),
        errors=float((columns.rounding(n) * phi.sizes + phi.noise) @ np.abs(used)),
        w=w,
    )


def _through_kernel(svm: Svm, coefficients: Vector) -> Evaluation:
    gram = gram_of(svm.X, svm.kernel)
    support = np.flatnonzero(coefficients.any(axis=1))
    scores = gram.times(gram.points, gram.points[support], coefficients[support])
    masses, totals = gram.sizes @ np.abs(coefficients), coefficients.sum(axis=0)
    doubt = columns.rounding(len(support)) + columns.EPS * gram.roundings
    squared_norms = (coefficients * scores).sum(axis=0) + gram.offset * totals**2 + doubt * masses**2
    return Evaluation(
        feasible_squared_norm=float(squared_norms[0]),
        squared_norm=float(squared_norms[1]),
        scores=scores[:, 1],
        constant=gram.offset * float(totals[1]),
        errors=doubt * masses[1] * gram.sizes,
        w=None,
    )
