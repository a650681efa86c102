"""The test that any route gets for free."""

import math
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from formulations.problems import HingePrimal, Problem, Solution
from harness.routes import selection
from harness.routes.adapter import Adapter
from harness.routes.route import Formulation, Route
from harness.routes.solving import ALL_CORES, HEADROOM
from harness.routes.stopwatch import Stopwatch
from harness.svm import columns
from harness.svm.problem import Svm
from harness.testing import definition, reference
from harness.testing.assertions import assert_optimal, fail
from harness.testing.posing import formulations_of, random_problem
from harness.testing.reference import TOLERANCE
from harness.testing.samples import cases

__tracebackhide__ = True

Check = Callable[[], None]


def conformance_test(
    route: str | Path | Route, *, tolerance: float = TOLERANCE, without: Iterable[str] = ()
) -> Callable[[Check], None]:
    """A pytest test with one item for each check: `test_mine = conformance_test("mine.py")`."""
    checks = _checks(route, tolerance, without)

    @pytest.mark.parametrize("check", checks.values(), ids=list(checks))
    def test(check: Check) -> None:
        check()

    return test


def assert_conforms(
    route: str | Path | Route, *, tolerance: float = TOLERANCE, without: Iterable[str] = ()
) -> None:
    """The same checks as one assertion, which lists all that fail."""
    checks, failures = _checks(route, tolerance, without), []
    for name, check in checks.items():
        try:
            check()
        except Exception as error:
            kind = "" if isinstance(error, AssertionError) else f"{type(error).__name__}: "
            failures.append(f"{name}: {kind}{error}".replace("\n", "\n  "))
    if failures:
        fail(f"{len(failures)} of {len(checks)} conformance checks fail.", failures)


def _checks(wanted: str | Path | Route, tolerance: float, without: Iterable[str]) -> dict[str, Check]:
    without, checks = tuple(without), dict[str, Check]()
    for route in selection.select(wanted):
        for case in cases(kernels=route.kernels, formulations=route.formulations, without=without):
            for formulation in formulations_of(case.svm):
                if formulation in route.formulations:
                    check = partial(_solves_svm, route, case.svm, formulation, tolerance)
                    checks[f"{route.name}-{formulation}-{case.name}"] = check
        if route.takes == "model":
            for name, problem in _general_problems(route):
                checks[f"{route.name}-{name}"] = partial(_solves_problem, route, problem, tolerance)
    return checks


def _general_problems(route: Route) -> Iterator[tuple[str, Problem]]:
    for formulation in route.formulations:
        yield f"{formulation}-general", random_problem(formulation)
        if formulation != "hinge-primal":
            yield f"{formulation}-general-factor", random_problem(formulation, factored=True)


def _solves_svm(route: Route, svm: Svm, formulation: Formulation, tolerance: float) -> None:
    handed = deepcopy(svm)
    solution = reference.solve(handed, route, formulation, tolerance=tolerance).solution
    for name in ("X", "y", "C"):
        if not np.array_equal(columns.dense(getattr(handed, name)), columns.dense(getattr(svm, name))):
            fail(f"The route changes svm.{name} in place. Work on a copy.", [])
    assert_optimal(svm, solution, tolerance=tolerance)
    if solution.alpha is None:
        fail("The route returns no α, so a run has no lower bound to certify it with.", [])


def _solves_problem(route: Route, problem: Problem, tolerance: float) -> None:
    """Conditioning and the working set hand over problems that are no whole SVM, and have no certificate."""

    def solved(by: Route) -> Solution:
        return Adapter(by, True, ALL_CORES, Stopwatch()).solve(deepcopy(problem), tolerance / HEADROOM)

    found = _values(problem, solved(route))
    optimum = _values(problem, solved(reference.one_route(reference.ROUTES[0]))).objective
    amounts = {name: -values.min() for name, values in found.inequalities.items()}
    amounts |= {name: np.abs(values).max() for name, values in found.equalities.items()}
    lines = [
        f"{name} is broken by {amount:.3g}" for name, amount in amounts.items() if amount > 10 * tolerance
    ]
    if not math.isclose(found.objective, optimum, rel_tol=10 * tolerance):
        lines.append(f"objective is {found.objective:.9g}, not {optimum:.9g}")
    if lines:
        fail("The route does not solve a problem whose p, r, C and weights are not the usual ones.", lines)


def _values(problem: Problem, solution: Solution) -> definition.Values:
    if not isinstance(problem, HingePrimal):
        if solution.alpha is None:
            fail("The route returns no α.", [solution.status])
        return definition.values(problem, {"alpha": solution.alpha})
    if solution.w is None or solution.b is None:
        fail("The route returns no (w, b) for the primal.", [solution.status])
    return definition.values(problem, {"w": solution.w, "b": np.array([solution.b])})
