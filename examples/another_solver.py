import piqp

import harness
from formulations.problems import Factor


@harness.route("direct:piqp", takes="model", formulations=["kernel-dual"], packages=["piqp"])
def dense_piqp(dual, accuracy=1e-8):
    Q = (dual.Q.Z / dual.Q.weights) @ dual.Q.Z.T if isinstance(dual.Q, Factor) else dual.Q
    solver = piqp.DenseSolver()
    solver.settings.eps_abs = solver.settings.eps_duality_gap_abs = accuracy / 100
    Q = Q.toarray() if hasattr(Q, "toarray") else Q
    solver.setup(Q, dual.p, dual.y[None, :], [dual.r], x_l=0 * dual.C, x_u=dual.C)
    solver.solve()
    return solver.result.x
