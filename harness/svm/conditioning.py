"""States an SVM as a formulation's problem, after changes that leave its optimum exactly as it is.

Each change is undone on the solution, so the certificate only ever sees the user's own problem.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from formulations.problems import (
    Dual,
    Factor,
    HardMarginDual,
    HingePrimal,
    KernelDual,
    Matrix,
    Problem,
    Solution,
    Vector,
)
from harness.svm import columns, features
from harness.svm.gram import gram_of
from harness.svm.problem import Svm

MAX_BOUND = 1e7
MAX_OFFSET = 64
MAX_ROTATED_COLUMNS = 1000
MAX_ROTATED_ENTRIES = 5_000_000


@dataclass(frozen=True, eq=False)
class Scale:
    """What is known about the size of the answer. A first attempt knows nothing."""

    unit: float | None = None
    """α and the objective are stated in multiples of this."""
    ceiling: float = np.inf
    """A bound above which C is never active: Σα is at most twice the optimum."""
    rotate: bool = False
    """Turn the features to their principal axes, which lets column scaling cope with collinear ones."""
    focus: Vector | None = None
    """A positive weight for each row in those axes. A thin margin is an axis of its support vectors alone."""


@dataclass(frozen=True, eq=False)
class Statement:
    problem: Problem
    restore: Callable[[Solution], Solution]
    unit: float = 1.0


def dual(Q: Vector | Factor, p: Vector, y: Vector, r: float, C: Vector) -> Dual:
    return HardMarginDual(Q, p, y, r) if np.isinf(C[0]) else KernelDual(Q, p, y, r, C)


def is_factored(svm: Svm, tuned: bool) -> bool:
    """Whether the dual's quadratic term is smaller through φ than through K."""
    if svm.kernel.name == "linear":
        return len(columns.nonzero_columns(svm.X)) < len(svm.y)
    return tuned and (features.dimension(svm.X, svm.kernel) or np.inf) <= len(svm.y) / 2


def as_given(svm: Svm, primal: bool) -> Statement:
    """The textbook problem, untouched."""
    if not (primal or is_factored(svm, tuned=False)):
        return Statement(dual(svm.hessian(), -np.ones(len(svm.y)), svm.y, 0.0, svm.C), lambda same: same)
    ones = np.ones(svm.X.shape[1])
    problem = _explicit(columns.scaled(svm.X, svm.y, ones), svm.y, svm.C, ones, primal)
    return Statement(problem, lambda same: same)


def conditioned(svm: Svm, primal: bool, scale: Scale) -> Statement:
    C = svm.C if svm.hard else np.minimum(svm.C, scale.ceiling)
    explicit = features.dimension(svm.X, svm.kernel)
    if (
        primal
        or is_factored(svm, tuned=True)
        or (scale.rotate and explicit and explicit <= MAX_ROTATED_COLUMNS)
    ):
        return _through_features(svm, C, primal, scale)
    return _through_kernel(svm, C, scale)


def moved_to_origin(svm: Svm) -> tuple[Svm, Callable[[Solution], Solution]]:
    """For routes that take the data itself: far-off columns shifted, where the kernel allows it."""
    if svm.kernel.name not in ("linear", "rbf") or svm.X.shape[1] > MAX_ROTATED_ENTRIES:
        return svm, lambda same: same
    centres = columns.far_centres(*columns.ranges(svm.X))
    moved = replace(svm, X=columns.shifted(svm.X, centres))

    def restore(solution: Solution) -> Solution:
        if svm.kernel.name == "rbf" or solution.b is None or not centres.any():
            return solution
        w = (
            solution.w
            if solution.alpha is None or solution.w is not None
            else moved.X.T @ (solution.alpha * svm.y)
        )
        return solution if w is None else replace(solution, b=solution.b - float(w @ centres))

    return moved, restore


def centre(K: Vector) -> Vector:
    """Moves the origin of feature space to the rows' mean, in place, if they lie far from it.

    Returns what was taken from each row. With y·α fixed, the objective changes by a linear term only.
    """
    means: Vector = K.mean(axis=1)
    overall = means.mean()
    if 0 <= overall <= 0.9 * K.diagonal().mean():
        return np.zeros(len(K))
    # The added constant is a new orthogonal coordinate. It keeps rounding from making K indefinite along 1.
    means -= overall / 2 + (K.diagonal().mean() - overall) / 20
    K -= means[:, None] + means
    return means


def spread_of(K: Vector) -> float:
    """The mean squared distance of the rows from their mean, in feature space."""
    return max(float(K.diagonal().mean() - K.mean()), 0.0)


def first_unit(C: Vector, spread: float, reach: float) -> float:
    """C, unless α is likely to stay far below it: α is near 1 / spread when the classes are well apart."""
    natural = 1 / spread if spread > 0 else 1.0
    return natural if np.isinf(C[0]) else min(float(C.mean()), reach * natural)


def bounds(C: Vector, unit: float) -> Vector:
    """C in units. Solvers founder on a bound far beyond the answer, so that is brought in.

    It changes nothing unless α reaches it, and then the certificate, which has the true C, objects.
    """
    return C if np.isinf(C[0]) else np.minimum(C / unit, MAX_BOUND)


def _explicit(Z: Matrix, y: Vector, C: Vector, weights: Vector, primal: bool) -> Problem:
    return HingePrimal(Z, y, C, weights) if primal else dual(Factor(Z, weights), -np.ones(len(y)), y, 0.0, C)


def _through_features(svm: Svm, C: Vector, primal: bool, scale: Scale) -> Statement:
    phi = features.Features.of(svm.X, svm.kernel)
    X, centres, sizes, axes = phi.matrix, phi.centres, phi.sizes, None
    m, n = X.shape
    if scale.rotate and min(m, n) <= MAX_ROTATED_COLUMNS and m * n <= MAX_ROTATED_ENTRIES:
        share = np.ones(m) if scale.focus is None else scale.focus
        mean = X.T @ share / share.sum()
        X, centres, emphasis = columns.dense(X) - mean, centres + mean, np.sqrt(share / share.max())[:, None]
        # Largest columns first: the SVD then resolves the small ones too.
        order = np.argsort(-sizes)
        axes = np.linalg.svd(X[:, order] * emphasis, full_matrices=False)[2].T[np.argsort(order)]
        X = X @ axes
        sizes = np.abs(X * emphasis).max(axis=0)
    unit = scale.unit or (first_unit(C, columns.spread(X), 1.0) if svm.hard else float(C.mean()))
    # A column is scaled to entries of at most 1, or only as far as keeps its weight at 1.
    stretch = np.maximum(sizes, unit**-0.5)
    if primal:
        # HiPO scales a column up until its weight is 1, and then founders. Smaller entries offset that.
        stretch *= np.minimum((unit * stretch**2) ** 0.25, MAX_OFFSET)
    stretch = 2.0 ** np.round(np.log2(stretch))
    problem = _explicit(
        columns.scaled(X, svm.y, 1 / stretch), svm.y, bounds(C, unit), 1 / (unit * stretch**2), primal
    )

    def restore(solution: Solution) -> Solution:
        solution = _in_units(solution, unit)
        if solution.w is None or solution.b is None:
            return solution
        w = solution.w / stretch if axes is None else axes @ (solution.w / stretch)
        return replace(solution, w=phi.widened(w), b=solution.b - float(w @ centres))

    return Statement(problem, restore, unit)


def _through_kernel(svm: Svm, C: Vector, scale: Scale) -> Statement:
    moved, undo = moved_to_origin(svm)
    gram = gram_of(moved.X, svm.kernel)
    Q = gram.block(gram.points, gram.points)
    means = centre(Q)
    unit = scale.unit or first_unit(C, spread_of(Q), 10.0)
    Q *= unit * svm.y[:, None]
    Q *= svm.y

    def restore(solution: Solution) -> Solution:
        solution = _in_units(solution, unit)
        if solution.alpha is not None and solution.b is not None:
            solution = replace(solution, b=solution.b - float(means @ (solution.alpha * svm.y)))
        return undo(solution)

    return Statement(dual(Q, -np.ones(len(Q)), svm.y, 0.0, bounds(C, unit)), restore, unit)


def _in_units(solution: Solution, unit: float) -> Solution:
    return replace(
        solution,
        alpha=None if solution.alpha is None else solution.alpha * unit,
        objective=None if solution.objective is None else solution.objective * unit,
    )
