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
        if solution.alpha is not None or solution.w is None:
            return cls(svm, solution, certify(svm, solution), tolerance)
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
        return max(gap, (found.infeasibility or 0) ** 2, (self._scale - 1) ** 2 / 4)

    @property
    def optimal(self) -> bool:
        """Of the vectors alone, whatever intercept and objective came with them."""
        return self.certificate.holds(self.tolerance) and self.misfit <= self.tolerance

    def faults(self) -> Iterator[str]:
        found, tolerance = self.certificate, self.tolerance
        if found.decision_values is None:
            yield self._malformation()
        elif self.optimal:
            row = judging.columns(self.svm, self.solution, found, None, tolerance)
            if row["mismatch"]:
                yield row["message"].replace("the route's own", "the returned")
        else:
            if found.relative_gap > tolerance:
                yield (
                    f"the relative gap is {found.relative_gap:.2e}, above the tolerance of {tolerance:g} "
                    f"(lower bound {found.lower:.9g}, upper bound {found.upper:.9g})"
                )
            yield from self._violations()
            if (self._scale - 1) ** 2 / 4 > tolerance:
                yield f"the smallest y·f(x) is {self._scale:.6g}, where a hard margin has 1"

    @property
    def _scale(self) -> float:
        """A hard margin's upper bound rescales w, so it cannot see a w that is too long or too short."""
        values = self.certificate.decision_values
        return float((self.svm.y * values).min()) if self.svm.hard and values is not None else 1.0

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
