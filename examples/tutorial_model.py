import cvxpy as cp

import harness


@harness.route("tutorial:cvxpy", formulations=["kernel-dual"], packages=["cvxpy", "clarabel"])
def tutorial(svm, accuracy=1e-8):
    alpha = cp.Variable(len(svm.y))
    gain = cp.sum(alpha) - cp.quad_form(alpha, cp.psd_wrap(svm.hessian())) / 2
    problem = cp.Problem(cp.Maximize(gain), [alpha >= 0, alpha <= svm.C, svm.y @ alpha == 0])
    problem.solve(cp.CLARABEL, tol_gap_abs=accuracy / 100, tol_gap_rel=accuracy / 100)
    return alpha.value
