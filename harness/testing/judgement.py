"""What is wrong with an answer, and by how much."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from formulations.problems import Solution
from harness.runner import judging
from harness.svm import features
from harness.svm.certificate import Certificate, certify
from harness.svm.problem import Svm
from harness.testing.reference import reference


@dataclass(frozen=True, eq=False)
class Judgement:
    svm: Svm
    solution: Solution
    certificate: Certificate
    tolerance: float

    @classmethod
    def of(cls, svm: Svm, solution: Solution, tolerance: float) -> "Judgement":
        """An answer with no α borrows its lower bound from a built-in route."""
        own = certify(svm, solution)
        # Where the certificate can make nothing of w, it would judge the borrowed α in its place.
        if solution.alpha is not None or own.decision_values is None:
            return cls(svm, solution, own, tolerance)
        borrowed = certify(svm, replace(solution, alpha=reference(svm, tolerance).solution.alpha))
        return cls(svm, solution, replace(borrowed, infeasibility=None, support=None), tolerance)

    @property
    def misfit(self) -> float:
        """One number for how wrong the vectors are, on the scale of the tolerance."""
        found = self.certificate
        if found.decision_values is None or not found.upper > 0:
            return math.inf
        # Unlike the relative gap, this still tells better from worse where the lower bound is negative.
        gap = 1 - found.lower / found.upper
        return max(gap, (found.infeasibility or 0) ** 2, self._scale_misfit)

    @property
    def optimal(self) -> bool:
        """Of the vectors alone, whatever intercept and objective came with them."""
        return self.certificate.holds(self.tolerance) and self.misfit <= self.tolerance

    def intercept_distance(self, b: float) -> float:
        """From the best intercepts of these vectors."""
        assert self.certificate.intercept_range is not None
        low, high = self.certificate.intercept_range
        return max(low - b, b - high, 0) if math.isfinite(b) else math.inf

    @property
    def intercept_error(self) -> float:
        """That of the returned b, or 0 where the tolerance allows for it."""
        distance = 0.0 if self.solution.b is None else self.intercept_distance(self.solution.b)
        return distance if distance > math.sqrt(self.tolerance) else 0.0

    def faults(self) -> Iterator[str]:
        found, tolerance = self.certificate, self.tolerance
        if found.decision_values is None:
            yield self._malformation()
        elif self.optimal:
            if error := self.intercept_error:
                yield f"the intercept is {self.solution.b:.6g}, not {found.intercept:.6g}: off by {error:.3g}"
            # Without b, since a run's own check of it is too wide to see every wrong formula.
            row = judging.columns(self.svm, replace(self.solution, b=None), found, None, tolerance)
            if row["mismatch"]:
                yield row["message"].replace("the route's own", "the returned")
        else:
            if found.relative_gap > tolerance:
                yield (
                    f"the relative gap is {found.relative_gap:.2e}, above the tolerance of {tolerance:g} "
                    f"(lower bound {found.lower:.9g}, upper bound {found.upper:.9g})"
                )
            yield from self._violations()
            if self._scale_misfit > tolerance:
                yield f"the smallest y·f(x) is {self._scale:.6g}, where a hard margin has 1"

    @property
    def _scale(self) -> float:
        """A hard margin's upper bound rescales w, so it cannot see a w that is too long or too short."""
        values = self.certificate.decision_values
        return float((self.svm.y * values).min()) if self.svm.hard and values is not None else 1.0

    @property
    def _scale_misfit(self) -> float:
        return (self._scale - 1) ** 2 / 4

    def _violations(self) -> Iterator[str]:
        if (alpha := self.solution.alpha) is None:
            return
        amounts = {
            "α ≥ 0": -alpha.min(),
            "α ≤ C": (alpha - self.svm.C).max(),
            "y·α = 0": abs(self.svm.y @ alpha),
        }
        for constraint, amount in amounts.items():
            if amount > math.sqrt(self.tolerance) * np.abs(alpha).max():
                yield f"{constraint} is broken by {amount:.3g}"

    def _malformation(self) -> str:
        alpha, w, rows = self.solution.alpha, self.solution.w, len(self.svm.y)
        width = features.dimension(self.svm.X, self.svm.kernel)
        if alpha is None and w is None:
            return f"there is neither α nor w ({self.solution.status})"
        if alpha is not None and len(alpha) != rows:
            return f"α has {len(alpha)} entries for {rows} rows. Return α for every row, or (w, b)"
        if w is not None and len(w) != width and (width or alpha is None):
            wanted = f"there are {width} features" if width else "this kernel has no w"
            return f"w has {len(w)} entries, but {wanted}. To return α with b, write (alpha, None, b)"
        return "the answer holds NaN or infinity, or is so large that it overflows"
