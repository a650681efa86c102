from dataclasses import replace

import numpy as np
import pytest

import harness
from formulations.cvxopt_layer import solvers
from formulations.problems import Factor, Request
from harness.testing import assert_conforms, conformance_test, solve


def by_model(problem):
    return solvers.solve(problem, Request("structured", solvers.tuned_options("structured", problem, 1e-9)))


def by_data(svm):
    return solve(svm).solution


test_a_right_model_route = conformance_test(harness.route("mine:model", takes="model")(by_model))
test_a_right_data_route = conformance_test(harness.route("mine:data", kernels=["linear"])(by_data))


def failures(function, without=(), **declared):
    with pytest.raises(AssertionError) as failure:
        assert_conforms(harness.route("mine:faulty", **declared)(function), without=without)
    return str(failure.value)


def test_a_route_that_ignores_class_weights():
    def unweighted(svm):
        return by_data(replace(svm, C=np.full(len(svm.y), svm.C.max())))

    declared = {"formulations": ["kernel-dual"], "kernels": ["linear"]}
    found = failures(unweighted, **declared)
    assert found.startswith("1 of 5")
    assert "kernel-dual-class-weights" in found
    assert "no class weights" in found
    assert_conforms(harness.route("mine:plain", **declared)(unweighted), without=["class-weights"])


def test_a_route_that_raises_on_sparse_rows():
    found = failures(lambda svm: by_data(replace(svm, X=np.array(svm.X, float))), kernels=["linear"])
    assert "hinge-primal-sparse: ValueError" in found
    assert found.startswith("2 of 11")


def test_a_route_with_no_alpha():
    found = failures(lambda svm: replace(by_data(svm), alpha=None), formulations=["hinge-primal"])
    assert found.count("returns no α") == 5


def test_a_route_that_works_in_place():
    def scaling(svm):
        svm.X[:] *= 2
        return by_data(svm)

    assert any(text in failures(scaling, kernels=["rbf"]) for text in ("changes svm.X in place", "read-only"))


@pytest.mark.parametrize("assumed", [{"r": 0.0}, {"p": -np.ones(12)}], ids=["r", "p"])
def test_a_model_route_that_assumes_a_whole_svm(assumed):
    def assuming(problem):
        return by_model(replace(problem, **assumed) if len(problem.y) == 12 else problem)

    found = failures(assuming, takes="model", formulations=["kernel-dual"], kernels=["rbf"])
    assert found.startswith("2 of 3")
    assert ("y·α = r is broken" if "r" in assumed else "objective is") in found


def test_a_model_route_that_drops_the_weights():
    def unweighted(problem):
        if isinstance(problem.Q, Factor):
            problem = replace(problem, Q=Factor(problem.Q.Z, np.ones_like(problem.Q.weights)))
        return by_model(problem)

    found = failures(unweighted, takes="model", formulations=["hard-margin-dual"], kernels=["rbf"])
    assert found.startswith("1 of 3")
    assert "general-factor" in found
