"""Refuses a kernel that is not positive semidefinite: its dual is not convex, and no bound would hold."""

import numpy as np
from scipy import linalg

from harness.errors import InputError
from harness.svm import columns
from harness.svm.problem import Svm

MAX_ROWS = 10_000
"""Beyond this many rows a polynomial kernel's matrix is not formed to be checked."""


def require_definite(svm: Svm) -> None:
    m, kernel = len(svm.y), svm.kernel
    if kernel.name == "precomputed":
        if svm.X.shape != (m, m):
            raise InputError(f"a precomputed kernel must be square, but this one is {m} × {svm.X.shape[1]}")
        K = columns.dense(svm.X)
        if not linalg.issymmetric(K, atol=1e-12 * np.abs(K).max()):
            raise InputError("the kernel matrix is not symmetric")
        _check(K, "Compute it in float64, or add that much to its diagonal")
    elif kernel.name == "poly" and kernel.coef0 < 0:
        if m > MAX_ROWS:
            raise InputError(
                f"with coef0 < 0 the kernel may be indefinite, which is checked up to {MAX_ROWS:,} rows"
            )
        _check(svm.kernel_matrix(), "Use coef0 ≥ 0")


def _check(K: np.ndarray, advice: str) -> None:
    noise = 4 * columns.rounding(len(K)) * np.abs(K.diagonal()).sum() + np.finfo(np.float64).tiny
    # A Cholesky factorisation settles the usual case at a fraction of the eigenvalue's cost.
    if linalg.lapack.dpotrf(K + np.diag(np.full(len(K), noise)), overwrite_a=True)[1]:
        smallest = linalg.eigvalsh(K, subset_by_index=(0, 0))[0]
        if smallest < -noise:
            raise InputError(f"the kernel is indefinite: its smallest eigenvalue is {smallest:.6g}. {advice}")
