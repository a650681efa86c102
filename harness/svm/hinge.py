"""The primal objective as a function of the intercept alone."""

import numpy as np

from formulations.problems import Vector


def best_intercepts(scores: Vector, y: Vector, C: Vector, tilt: float = 0.0) -> tuple[float, float]:
    """The interval of b that minimises Σ C_i max(0, 1 - y_i (scores_i + b)) + tilt × b.

    The slope starts at minus the positive rows' total C and gains C_i at each y_i - scores_i, so
    this is a weighted quantile. For a hard margin it is the b midway between the classes.
    """
    if np.isinf(C[0]):
        middle = -float(scores[y > 0].min() + scores[y < 0].max()) / 2
        return middle, middle
    kinks = y - scores
    order = np.argsort(kinks)
    weights = C / C.max()
    slopes = np.cumsum(weights[order]) - weights[y > 0].sum() + tilt / C.max()
    flat = 1e-7 * weights.min()
    first, last = np.searchsorted(slopes, [-flat, flat]).clip(max=len(y) - 1)
    return float(kinks[order[first]]), float(kinks[order[last]])


def primal_value(squared_norm: float, margins: Vector, C: Vector, max_stretch: float) -> float:
    """The objective of a (w, b) with this ‖w‖² and these margins y_i (w·φ(x_i) + b).

    If every row is on its own side, (w, b) may instead be stretched until the worst has margin 1.
    """
    worst = float(margins.min())
    stretched = squared_norm / 2 / worst / worst if worst > 0 else np.inf
    if np.isinf(C[0]):
        return stretched
    hinge = squared_norm / 2 + float(C @ np.maximum(1 - margins, 0))
    return min(hinge, stretched) if 1 / max_stretch <= worst < 1 else hinge


def relative_gap(lower: float, upper: float) -> float:
    return (upper - lower) / lower if 0 < lower < np.inf and np.isfinite(upper) else np.inf
