"""LIBSVM and oneDAL through scikit-learn's `SVC`. They get the rows, and face the same certificate."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from formulations.problems import OptionError, Request, Solution
from harness.svm import columns
from harness.svm.problem import Svm

OPTIONS = ("cache_size", "max_iter", "shrinking", "tol")
HARD_MARGIN = 1e10
"""`SVC` needs a finite C. This one, in units of the kernel's scale, stands in for none."""


def required_options(solver: str, threads: int) -> dict[str, Any]:
    return {"max_iter": 10_000_000}  # With no cap it stalls on badly scaled data.


def tuned_options(solver: str, svm: Svm, accuracy: float) -> dict[str, Any]:
    return {"tol": 10 * accuracy, "cache_size": 2000, "max_iter": 300_000 + 300 * len(svm.y)}


def solve(svm: Svm, request: Request) -> Solution:
    if unknown := sorted(set(request.options) - set(OPTIONS)):
        raise OptionError(f"SVC takes no solver option {', '.join(unknown)}; it has {', '.join(OPTIONS)}")
    with request.phase("build"):
        kernel, C = svm.kernel, svm.C
        X = columns.dense(svm.X) if kernel.name == "precomputed" else svm.X
        if svm.hard:
            C = np.full(len(C), HARD_MARGIN / ((columns.spread(X) or 1) if kernel.name == "linear" else 1))
        machine = _estimator(request.solver)(
            C=C.max(), kernel=kernel.name, gamma=kernel.gamma, degree=kernel.degree, coef0=kernel.coef0
        ).set_params(verbose=request.verbose and request.solver == "libsvm", **request.options)
    with request.phase("solve"), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        machine.fit(X, svm.y, sample_weight=None if np.ptp(C) == 0 else C / C.max())
    with request.phase("extract"):
        alpha = np.zeros(len(C))
        alpha[machine.support_] = np.abs(columns.dense(machine.dual_coef_)[0])
        iterations = int(np.max(machine.n_iter_))
        converged = not 0 <= machine.max_iter <= iterations
        return Solution(
            alpha=alpha,
            b=float(machine.intercept_[0]),
            status="converged" if converged else "iteration limit",
            claimed_optimal=converged,
            iterations=iterations,
        )


def _estimator(solver: str) -> Any:
    if solver == "libsvm":
        return SVC
    from sklearnex.svm import SVC as OneDal  # An optional extra.

    return OneDal
