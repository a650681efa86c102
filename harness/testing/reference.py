"""The built-in routes' own answers, worked out in this process."""

from pathlib import Path

from harness.errors import InputError
from harness.routes import selection, solving
from harness.routes.route import Formulation, Route
from harness.routes.solving import Method, Outcome
from harness.svm.problem import Svm
from harness.testing.posing import fitting

TOLERANCE = 1e-6
ROUTES = ("cvxopt:structured", "cvxpy:clarabel")
"""The second is asked only where the first proves nothing."""


def one_route(wanted: str | Path | Route) -> Route:
    route, *others = selection.select(wanted)
    if others:
        raise InputError(f"{wanted} names {1 + len(others)} routes: pick one, such as {route.name}")
    return route


def solve(
    svm: Svm,
    route: str | Path | Route = ROUTES[0],
    formulation: Formulation | None = None,
    *,
    tuned: bool = True,
    tolerance: float = TOLERANCE,
) -> Outcome:
    """A route's `solution`, `certificate` and `witness`, whether or not they prove anything."""
    method = Method(one_route(route), fitting(svm, formulation), tuned=tuned, tolerance=tolerance)
    return solving.solve(svm, method)


def reference(svm: Svm, tolerance: float) -> Outcome:
    """Aims well inside the tolerance, so that a gap measured against it is the other answer's own."""
    aim, outcomes = min(tolerance, TOLERANCE) / 10, []
    for route in ROUTES:
        outcomes.append(outcome := solve(svm, route, tolerance=aim))
        if outcome.witness is not None or outcome.certificate.holds(aim):
            return outcome
    return min(outcomes, key=lambda each: each.certificate.relative_gap)
