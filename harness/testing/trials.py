"""Tries a supposed mistake: it explains an answer only if undoing it makes the answer pass."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from formulations.problems import Solution, Vector
from harness.svm.problem import Svm
from harness.testing.judgement import Judgement

Family = Callable[[float], tuple[Svm, Solution]]
"""The problem and the answer with a mistake of a given size undone."""

IMPROVEMENT = 1000
"""An answer that only just fails would pass under many a small change, so a cause must do much better."""
LEAST_CHANGE = 0.01
DECADES = 4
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

    @property
    def limit(self) -> float:
        return min(self.failed.tolerance, self.failed.misfit / IMPROVEMENT)

    def times(self, factor: float | Vector) -> Solution:
        return Solution(alpha=factor * self.vector) if self.is_dual else Solution(w=factor * self.vector)

    def passes(self, svm: Svm, solution: Solution) -> bool:
        return self._misfit(svm, solution) <= self.limit

    def value(self, family: Family, given: float, usual: Iterable[float]) -> float | None:
        """Another value at which the answer passes. A whole range may, so the usual ones go first."""

        def first_passing(values: Iterable[float]) -> float | None:
            others = (value for value in values if not np.isclose(value, given, rtol=LEAST_CHANGE, atol=0))
            return next((value for value in others if self.passes(*family(value))), None)

        if (found := first_passing(usual)) is not None:
            return found
        if not self.is_dual and self.failed.svm.X.size > MAX_SEARCHED_ENTRIES:
            return None
        best = self._search(family, given if 0 < given < np.inf else 1.0)
        # A w has few entries, so some value fits it by chance. Only a round one is evidence.
        return first_passing(float(f"{best:.{digits}g}") for digits in range(1, 9 if self.is_dual else 3))

    def _search(self, family: Family, centre: float) -> float:
        def misfit(exponent: float) -> float:
            return min(self._misfit(*family(centre * 10**exponent)), 1e30)

        step = 1 / 8 if self.is_dual else 1.0
        start = min(np.arange(-DECADES, DECADES + step, step), key=misfit)
        options = {"xatol": 1e-9 if self.is_dual else 1e-3}
        found = minimize_scalar(
            misfit, bounds=(start - step, start + step), method="bounded", options=options
        )
        return float(centre * 10**found.x)

    def _misfit(self, svm: Svm, solution: Solution) -> float:
        return Judgement.of(svm, solution, self.failed.tolerance).misfit
