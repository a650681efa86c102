"""The same matrices handed to highspy: HiGHS with no modeling layer in front of it."""

from dataclasses import dataclass

import highspy
import numpy as np
from scipy import sparse

from formulations.cvxopt_layer.matrices import QP, view
from formulations.highs import configured
from formulations.problems import Vector


@dataclass(frozen=True, eq=False)
class Rows:
    """Where the rows of G went: those with one entry became bounds, the others follow the rows of A."""

    equalities: int
    is_bound: np.ndarray

    def multipliers(self, row_dual: Vector) -> tuple[Vector, Vector]:
        """CVXOPT's y and z, whose sign is the opposite of HiGHS's. Those of bounds are left at 0."""
        z = np.zeros(len(self.is_bound))
        z[~self.is_bound] = -row_dual[self.equalities :]
        return -row_dual[: self.equalities], z


def load(highs: highspy.Highs, qp: QP) -> Rows | None:
    """None if HiGHS rejects the model, as it does one with huge coefficients."""
    n = len(qp.q)
    G, h = qp.G.to_scipy(n), view(qp.h)
    A, b = (qp.A.to_scipy(n), view(qp.b)) if qp.A else (sparse.csr_array((0, n)), np.zeros(0))

    is_bound = np.diff(G.indptr) == 1
    bounds = G[is_bound]
    limits, below = h[is_bound] / bounds.data, bounds.data < 0
    lower, upper = np.full(n, -np.inf), np.full(n, np.inf)
    np.maximum.at(lower, bounds.indices[below], limits[below])
    np.minimum.at(upper, bounds.indices[~below], limits[~below])

    rows = sparse.vstack([A, G[~is_bound]], format="csr")
    row_lower, row_upper = np.r_[b, np.full(np.sum(~is_bound), -np.inf)], np.r_[b, h[~is_bound]]
    hessian = sparse.triu(qp.P.to_scipy(n), format="csr")  # By symmetry, the lower triangle's columns.
    triangular = highspy.HessianFormat.kTriangular
    statuses = (
        highs.addVars(n, lower, upper),
        highs.changeColsCost(n, np.arange(n, dtype=np.int32), view(qp.q)),
        highs.addRows(len(row_upper), row_lower, row_upper, rows.nnz, rows.indptr, rows.indices, rows.data),
        highs.passHessian(n, hessian.nnz, triangular, hessian.indptr, hessian.indices, hessian.data),
    )
    return None if highspy.HighsStatus.kError in statuses else Rows(len(b), is_bound)


def write(qp: QP, name: str) -> bool:
    """Has HiGHS write the model, in the format that the name's ending says."""
    highs = configured({"small_matrix_value": 1e-12, "large_matrix_value": np.inf})
    return load(highs, qp) is not None and highs.writeModel(name) != highspy.HighsStatus.kError
