import numpy as np
import osqp
from scipy import sparse

import harness
from formulations.problems import Factor


@harness.route("direct:osqp", takes="model", formulations=["kernel-dual"], packages=["osqp"])
def direct_osqp(dual, accuracy=1e-8):
    Q = (dual.Q.Z / dual.Q.weights) @ dual.Q.Z.T if isinstance(dual.Q, Factor) else dual.Q
    solver, A = osqp.OSQP(), sparse.csc_matrix(sparse.vstack([dual.y[None, :], sparse.eye(len(dual.y))]))
    low, high = np.r_[dual.r, np.zeros(len(dual.y))], np.r_[dual.r, dual.C]
    solver.setup(sparse.csc_matrix(Q), dual.p, A, low, high, eps_abs=accuracy, eps_rel=0, verbose=False)
    return solver.solve(raise_error=False).x
