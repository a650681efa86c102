"""The check with no solver: a model has the definition's values at random points."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from formulations.problems import Factor, HingePrimal, Problem, Vector
from harness.testing import definition
from harness.testing.assertions import fail
from harness.testing.readers import reader_of

__tracebackhide__ = True

POINTS = 3
ROUNDING = 1e-10


def assert_states(model: Any, problem: Problem, *, seed: int = 0) -> None:
    """Asserts that a Pyomo model, a CVXPY problem or CVXOPT's (P, q, G, h, A, b) is this problem.

    The variables are named `w`, `b` and `xi`, or `alpha`, and matrices have them in that order. Constraints
    may come in any order, and as bounds or as rows, but not multiplied through.
    """
    expected = definition.sizes(problem)
    reader = reader_of(model, expected)
    if "v" in reader.sizes and not isinstance(problem, HingePrimal) and isinstance(problem.Q, Factor):
        expected["v"] = len(problem.Q.weights)
    if reader.sizes != expected:
        fail("The model has other variables.", [f"their sizes are {reader.sizes}, not {expected}"])
    random = np.random.default_rng(seed)
    for _ in range(POINTS):
        point = {name: random.normal(size=size) for name, size in expected.items()}
        found, wanted = reader.values(point), definition.values(problem, point)
        lines = [
            *_unmatched("inequality", found.inequalities["model"], wanted.inequalities),
            # An equality may be written either way round.
            *_unmatched(
                "equality",
                np.abs(found.equalities["model"]),
                {name: np.abs(values) for name, values in wanted.equalities.items()},
            ),
        ]
        if not np.isclose(found.objective, wanted.objective, rtol=ROUNDING, atol=ROUNDING):
            off = found.objective - wanted.objective
            lines.insert(
                0, f"objective is {found.objective:.9g}, not {wanted.objective:.9g}: off by {off:.3g}"
            )
        if lines:
            fail("The model differs from the definition at a random point.", lines)


def _unmatched(kind: str, found: Vector, wanted: Mapping[str, Vector]) -> Iterator[str]:
    """Pairs constraints by their values, which at a random point tell them apart."""
    spare, missing = found, []
    for name, values in wanted.items():
        slack = ROUNDING * max(np.abs(values).max(), 1)
        for index, value in enumerate(values):
            distances = np.abs(spare - value)
            if len(spare) and distances.min() <= slack:
                spare = np.delete(spare, distances.argmin())
            else:
                missing.append((f"{name} [{index}]", value))
    if missing and len(spare):
        name, value = missing[0]
        nearest = spare[np.abs(spare - value).argmin()]
        more = f" (and {len(missing) - 1} more)" if len(missing) > 1 else ""
        yield f"{kind} {name} is {nearest:.9g} at best, not {value:.9g}: off by {nearest - value:.3g}{more}"
    elif missing:
        yield f"{kind} {missing[0][0]} is missing ({len(missing)} in all)"
    elif len(spare):
        yield f"the model has an {kind} that the definition lacks ({len(spare)} in all)"
