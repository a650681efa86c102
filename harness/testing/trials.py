"""Tries a supposed mistake: it explains an answer only if undoing it makes the answer pass."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize_scalar

from formulations.problems import Solution, Vector
from harness.svm.problem import Svm
from harness.testing.judgement import Judgement
from harness.testing.reference import reference

Family = Callable[[float], tuple[Svm, Solution]]
"""The problem and the answer with a mistake of a given size undone."""

IMPROVEMENT = 1000
"""An answer that only just fails would pass under many a small change, so a cause must do much better."""
MAX_DOUBT_OF_ALPHA = 1e-2
"""Wide, since a mistaken model is seldom solved tightly."""
MAX_DOUBT_OF_W = 1e-5
EXACT_DOUBT = 1e-8
"""Far less than rounding a value to three digits leaves, unless it was round already."""
LEAST_CHANGE = 0.01
LEAST_FREE_ENTRIES = 3
DECADES = 4
"""How far the search goes on each side of the given value."""
MAX_SEARCHED_ENTRIES = 20_000
"""Each trial of a w solves the SVM again. On larger data only the usual values are tried."""


@dataclass(frozen=True, eq=False)
class Trials:
    """Of one vector, α or w, that has failed."""

    failed: Judgement

    @property
    def vector(self) -> Vector:
        solution = self.failed.solution
        found = solution.w if solution.alpha is None else solution.alpha
        assert found is not None
        return found

    @property
    def is_dual(self) -> bool:
        return self.failed.solution.alpha is not None

    @cached_property
    def limit(self) -> float:
        """The most doubt that a trial may leave."""
        before = self._doubt(self.failed.svm, self.failed.solution)
        return min(MAX_DOUBT_OF_ALPHA if self.is_dual else MAX_DOUBT_OF_W, before / IMPROVEMENT)

    def times(self, factor: float | Vector) -> Solution:
        return Solution(alpha=factor * self.vector) if self.is_dual else Solution(w=factor * self.vector)

    def passes(self, svm: Svm, solution: Solution) -> bool:
        return self._doubt(svm, solution) < self.limit

    def value(self, family: Family, given: float, usual: Iterable[float]) -> float | None:
        """Another value at which the answer passes. A whole range may, so the usual ones go first."""

        def first_passing(values: Iterable[float]) -> float | None:
            others = (value for value in values if not np.isclose(value, given, rtol=LEAST_CHANGE, atol=0))
            return next((value for value in others if self.passes(*family(value))), None)

        if (found := first_passing(usual)) is not None:
            return found
        if not self.is_dual and self.failed.svm.X.size > MAX_SEARCHED_ENTRIES:
            return None
        best = self._search(family, given if 0 < given < math.inf else 1.0)
        # Some value fits a w, or an α with few free entries, by chance. Then only a round one is evidence.
        if not self.is_dual:
            return first_passing([float(f"{best:.2g}")])
        support = self._judge(*family(best)).certificate.support
        if support is not None and np.count_nonzero(support == 1) >= LEAST_FREE_ENTRIES:
            return first_passing([best])
        rounded = float(f"{best:.3g}")
        return first_passing([rounded]) if self._doubt(*family(rounded)) < EXACT_DOUBT else None

    def _search(self, family: Family, centre: float) -> float:
        def distance(exponent: float) -> float:
            svm, solution = family(centre * 10**exponent)
            # An α's doubt levels off where its w is far too long, which would draw the search there.
            found = self._judge(svm, solution).misfit if self.is_dual else self._doubt(svm, solution)
            return min(found, 1e30)

        step = 1 / 8 if self.is_dual else 1 / 2
        start = min(np.arange(-DECADES, DECADES + step, step), key=distance)
        options = {"xatol": 1e-9 if self.is_dual else 1e-3}
        found = minimize_scalar(
            distance, bounds=(start - step, start + step), method="bounded", options=options
        )
        return float(centre * 10**found.x)

    def _doubt(self, svm: Svm, solution: Solution) -> float:
        """About ‖w - w*‖² / ‖w‖². Not the relative gap, which under a tiny C is small for any short w."""
        if self.is_dual:
            judged = self._judge(svm, solution)
            upper, margin = judged.certificate.upper, judged.certificate.margin or math.inf
            return judged.misfit * max(upper * margin**2 / 2, 1) if margin < math.inf else math.inf
        best, w = reference(svm, self.failed.tolerance).certificate, solution.w
        if w is None or best.w is None or not best.holds(self.failed.tolerance):
            return math.inf
        size = np.linalg.norm(w) * np.linalg.norm(best.w)
        return float(np.sum((w - best.w) ** 2) / size) if size else math.inf

    def _judge(self, svm: Svm, solution: Solution) -> Judgement:
        return Judgement.of(svm, solution, self.failed.tolerance)
