"""From plain arrays to an SVM, and from an SVM or a seed to a formulation's problem."""

import math
from typing import Any

import numpy as np

from formulations.problems import Factor, HingePrimal, Problem
from harness.api.kernel_function import as_precomputed
from harness.data.loading import load
from harness.errors import InputError
from harness.routes.route import Formulation
from harness.runner import grid, posing, suite
from harness.svm import conditioning
from harness.svm.problem import Svm

OPTIONS = ("C", "lambda_", "class_weight", "kernel", "gamma", "degree", "coef0")


def make_svm(X: Any, y: Any, **options: Any) -> Svm:
    """Takes `OPTIONS` as `harness.run` does, and `C=math.inf` for a hard margin.

    The greater of the two labels is the positive one.
    """
    if unknown := options.keys() - set(OPTIONS):
        raise InputError(f"an SVM has no option {min(unknown)}; it has {', '.join(OPTIONS)}")
    hard = np.isscalar(options.get("C")) and options["C"] == math.inf
    options |= {"formulation": "hard-margin-dual", "C": None} if hard else {"formulation": "kernel-dual"}
    options |= {"data": (X, y), "route": "cvxopt:structured"}
    cell, *others = grid.expand(
        suite.load(None, as_precomputed(options) if callable(options.get("kernel")) else options)
    )
    if others:
        raise InputError("an SVM takes one value for each option; class_weight gives each class its own C")
    return posing.checked(load(cell.source.spec), cell.parameters)


def formulations_of(svm: Svm) -> tuple[Formulation, ...]:
    if svm.hard:
        return ("hard-margin-dual",)
    return ("hinge-primal", "kernel-dual") if svm.kernel.name == "linear" else ("kernel-dual",)


def fitting(svm: Svm, formulation: Formulation | None) -> Formulation:
    """The formulation asked for if it can state this SVM, or else the first that can if none is asked for."""
    possible = formulations_of(svm)
    if formulation not in (None, *possible):
        raise InputError(f"this SVM is stated as {' or '.join(possible)}, not as {formulation}")
    return formulation or possible[0]


def problem_of(svm: Svm, formulation: Formulation) -> Problem:
    """The textbook problem, with no conditioning."""
    return conditioning.as_given(svm, fitting(svm, formulation) == "hinge-primal").problem


def random_problem(formulation: Formulation, factored: bool = False, seed: int = 0) -> Problem:
    """A solvable problem in which no vector has its usual value, so that a model cannot drop one unseen."""
    random, rows, features = np.random.default_rng(seed), 12, 4
    y = np.resize([1.0, -1.0, 1.0], rows)
    # The classes lie well apart, which keeps the hard margin bounded.
    Z = random.normal(size=(rows, features)) + np.r_[4.0, np.zeros(features - 1)]
    C, weights = random.uniform(0.02, 0.2, rows), random.uniform(0.5, 3, features)
    if formulation == "hinge-primal":
        return HingePrimal(Z, y, C, weights)
    Q = Factor(Z, weights) if factored else (Z / weights) @ Z.T + np.diag(random.uniform(0.1, 1, rows))
    bounds = C if formulation == "kernel-dual" else np.full(rows, np.inf)
    return conditioning.dual(Q, -random.uniform(0.5, 3, rows), y, float(y @ C) / 2, bounds)
