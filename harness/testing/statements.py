"""The check with no solver: a model has the definition's values at random points."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from formulations.problems import Factor, HingePrimal, Problem, Vector
from harness.errors import InputError
from harness.testing import definition
from harness.testing.assertions import fail
from harness.testing.readers import reader_of

__tracebackhide__ = True

SCALES = (1.0, 0.01, 10.0)
"""Of the points. Near the origin every hinge loss is positive, so that no row's numbers can hide."""
ROUNDING = 1e-10


def assert_states(model: Any, problem: Problem, *, seed: int = 0) -> None:
    """Asserts that a Pyomo model, a CVXPY problem or CVXOPT's (P, q, G, h, A, b) is this problem.

    Variables are known by the names `w`, `b`, `xi` and `alpha`, or else by their sizes, and matrices have
    them in that order. Constraints may come in any order, and as bounds or as rows, but not multiplied
    through. A primal may leave ξ out and have the hinge losses in its objective.
    """
    expected = definition.sizes(problem)
    reader = reader_of(model, expected)
    if isinstance(problem, HingePrimal):
        if len(reader.sizes) == 2:
            del expected["xi"]
    elif isinstance(problem.Q, Factor) and len(reader.sizes) == 2:
        expected["v"] = len(problem.Q.weights)
    names = _names(reader.sizes, expected)
    random = np.random.default_rng(seed)
    for scale in SCALES:
        point = {name: scale * random.normal(size=size) for name, size in expected.items()}
        found = reader.values({names[name]: values for name, values in point.items()})
        wanted = definition.values(problem, point)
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


def _names(found: Mapping[str, int], expected: Mapping[str, int]) -> dict[str, str]:
    """The model's name for each of the definition's variables."""
    if found == expected:
        return {name: name for name in expected}
    if sorted(found.values()) != sorted(expected.values()):
        fail("The model has other variables.", [f"their sizes are {found}, not {expected}"])
    by_size = {size: name for name, size in found.items()}
    if len(by_size) < len(found):
        raise InputError(f"two variables have one size, so name them {', '.join(expected)}")
    return {name: by_size[size] for name, size in expected.items()}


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
