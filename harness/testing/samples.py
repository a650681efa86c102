"""Small seeded SVMs, and pytest parametrisation over them and over routes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from scipy import sparse

from formulations.problems import Matrix, Vector
from harness.errors import InputError
from harness.routes import selection
from harness.routes.route import FORMULATIONS, KERNELS, Formulation, Route
from harness.svm.kernel import KernelName
from harness.svm.problem import Svm
from harness.testing.posing import formulations_of, make_svm


@dataclass(frozen=True, eq=False)
class Case:
    """`assert_solves(function, case.X, case.y, **case.options)` takes it as it is."""

    name: str
    X: Matrix
    y: Vector
    options: Mapping[str, Any]

    @cached_property
    def svm(self) -> Svm:
        return make_svm(self.X, self.y, **self.options)


def cases(
    *,
    kernels: Iterable[KernelName] = KERNELS,
    formulations: Iterable[Formulation] = FORMULATIONS,
    without: Iterable[str] = (),
) -> list[Case]:
    """Those that one of the formulations can state, but for the ones named in `without`."""
    every, kernels, formulations, without = _every_case(), set(kernels), set(formulations), set(without)
    names = [case.name for case in every]
    for given, known in ((kernels, KERNELS), (formulations, FORMULATIONS), (without, names)):
        if unknown := given - set(known):
            raise InputError(f"{min(unknown)!r} is not one of {', '.join(known)}")
    chosen = [
        case
        for case in every
        if case.name not in without
        and case.svm.kernel.name in kernels
        and formulations & set(formulations_of(case.svm))
    ]
    if not chosen:  # pytest would skip an empty parametrisation, and the test would never fail.
        raise InputError("no case has one of these kernels and one of these formulations")
    return chosen


def parametrize_cases(**selected: Any) -> pytest.MarkDecorator:
    """Runs a test for each `case` of `cases(**selected)`."""
    return pytest.mark.parametrize("case", cases(**selected), ids=lambda case: case.name)


def parametrize_routes(*wanted: str | Path | Route) -> pytest.MarkDecorator:
    """Runs a test for each `route` that these words after `--route` name; the default ones if none."""
    routes = [route for each in wanted or ["default"] for route in selection.select(each)]
    return pytest.mark.parametrize("route", routes, ids=[route.name for route in routes])


def _every_case() -> list[Case]:
    """No C or kernel parameter is a default or 1, behind which a dropped one could hide."""
    random = np.random.default_rng(0)
    y = np.resize([1.0, -1.0, -1.0, 1.0, -1.0], 40)
    noise = random.normal(size=(len(y), 3))
    # Unequal classes off the origin, so that the intercept matters.
    overlapping = noise + np.outer(y, [0.7, 0.4, 0]) + [1.5, -0.5, 0.3]
    apart = overlapping + np.outer(y, [2.5, 1, 0])
    wide = random.normal(size=(16, 30))
    thinned = sparse.csr_array(np.where(np.abs(overlapping) > 0.7, overlapping, 0))
    matrix = np.exp(-0.3 * np.abs(overlapping[:, None] - overlapping).sum(axis=2))
    rbf, poly = {"kernel": "rbf", "gamma": 0.35}, {"kernel": "poly", "gamma": 0.2, "degree": 2, "coef0": 1.5}
    soft, hard = {"C": 2.5}, {"C": math.inf}
    return [
        Case("linear", overlapping, y, soft),
        Case("small-C", overlapping, y, {"C": 0.04}),
        Case("wide", wide, y[:16], {"C": 0.03}),
        Case("class-weights", overlapping, y, soft | {"class_weight": {1: 3, -1: 0.5}}),
        Case("sparse", thinned, y, soft),
        Case("rbf", overlapping, y, soft | rbf),
        Case("poly", overlapping, y, soft | poly),
        Case("precomputed", matrix, y, soft | {"kernel": "precomputed"}),
        Case("hard-linear", apart, y, hard),
        Case("hard-rbf", apart, y, hard | rbf),
        Case("hard-poly", apart, y, hard | poly),
        Case("hard-precomputed", matrix, y, hard | {"kernel": "precomputed"}),
    ]
