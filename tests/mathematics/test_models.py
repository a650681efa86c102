"""The nine models against the definition, with no solver."""

from dataclasses import replace
from importlib import import_module

import cvxopt
import numpy as np
import pytest
from scipy import sparse

from formulations.cvxopt_layer.solvers import MODELS
from formulations.problems import Factor, HingePrimal
from harness.testing import assert_states, random_problem

FORMS = [("hinge-primal", False)] + [
    (dual, factored) for dual in ("hard-margin-dual", "kernel-dual") for factored in (False, True)
]
every_layer = pytest.mark.parametrize("layer", ["pyomo", "cvxpy", "cvxopt"])


def model_of(layer, problem):
    return import_module(f"formulations.{layer}_layer.solvers").MODELS[type(problem)](problem)


@every_layer
@pytest.mark.parametrize(("formulation", "factored"), FORMS)
@pytest.mark.parametrize("seed", range(2))
def test_a_model_is_the_definition(layer, formulation, factored, seed):
    problem = random_problem(formulation, factored, seed)
    assert_states(model_of(layer, problem), problem, seed=seed)


@every_layer
@pytest.mark.parametrize("formulation", ["hinge-primal", "hard-margin-dual", "kernel-dual"])
def test_sparse_rows_with_an_empty_row_and_column(layer, formulation):
    problem = random_problem(formulation, factored=True)
    primal = isinstance(problem, HingePrimal)
    Z = (problem if primal else problem.Q).Z.copy()
    Z[np.abs(Z) < 0.7] = Z[2] = Z[:, 1] = 0
    Z = sparse.csr_array(Z)
    problem = replace(problem, Z=Z) if primal else replace(problem, Q=Factor(Z, problem.Q.weights))
    assert_states(model_of(layer, problem), problem)


@pytest.mark.parametrize(("formulation", "factored"), FORMS)
def test_cvxopts_matrices_act_the_same_unassembled(formulation, factored):
    """The structured solver never assembles them, so the check above would miss a fault there."""
    problem, random = random_problem(formulation, factored), np.random.default_rng(0)
    qp = MODELS[type(problem)](problem)
    for blocks in filter(None, (qp.P, qp.G, qp.A)):
        whole = np.array(cvxopt.matrix(blocks.to_cvxopt(len(qp.q))))
        for trans, matrix in (("N", whole), ("T", whole.T)):
            y, x = (random.normal(size=size) for size in matrix.shape)
            result = cvxopt.matrix(y)
            blocks(cvxopt.matrix(x), result, alpha=0.7, beta=-1.3, trans=trans)
            assert np.ravel(result) == pytest.approx(0.7 * matrix @ x - 1.3 * y)
