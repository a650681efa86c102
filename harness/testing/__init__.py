"""Assertions that hold an SVM of your own against the certificate and the built-in routes."""

from harness.testing.assertions import assert_agree, assert_optimal, assert_solves
from harness.testing.conformance import assert_conforms, conformance_test
from harness.testing.posing import make_svm, problem_of, random_problem
from harness.testing.reference import solve
from harness.testing.samples import Case, cases, parametrize_cases, parametrize_routes
from harness.testing.statements import assert_states

__all__ = [
    "Case",
    "assert_agree",
    "assert_conforms",
    "assert_optimal",
    "assert_solves",
    "assert_states",
    "cases",
    "conformance_test",
    "make_svm",
    "parametrize_cases",
    "parametrize_routes",
    "problem_of",
    "random_problem",
    "solve",
]
