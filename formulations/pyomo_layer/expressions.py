"""Sums built the way Pyomo reads them fastest: Python floats, flat lists of terms, no zeros."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.core.expr import LinearExpression, MonomialTermExpression
from scipy import sparse

from formulations.problems import Factor, Matrix, Vector


def dot(coefficients: Vector, variable: pyo.Var) -> LinearExpression:
    return _linear(coefficients.tolist(), variable.values())


def products(matrix: Matrix, variable: pyo.Var) -> list[LinearExpression]:
    """The entries of matrix @ variable."""
    rows, entries = sparse.csr_array(matrix), list(variable.values())
    values, terms = rows.data.tolist(), [entries[j] for j in rows.indices.tolist()]
    spans = zip(rows.indptr[:-1].tolist(), rows.indptr[1:].tolist(), strict=True)
    return [_linear(values[start:end], terms[start:end]) for start, end in spans]


def half_quadratic_form(model: pyo.ConcreteModel, Q: Vector | Factor, alpha: pyo.Var) -> Any:
    """½ αᵀQα. A factor adds the variable `v` and the rows `link`, whose multipliers are -w."""
    if isinstance(Q, Factor):
        sums, roots = products(Q.Z.T, alpha), np.sqrt(Q.weights).tolist()
        v = model.v = pyo.Var(range(len(roots)))
        model.link = pyo.Constraint(range(len(roots)), rule=lambda _, j: sums[j] - roots[j] * v[j] == 0)
        return pyo.quicksum(0.5 * v[j] ** 2 for j in v)
    # Q is symmetric, so one triangle with half the diagonal says it all.
    triangle = np.triu(Q)
    np.fill_diagonal(triangle, Q.diagonal() / 2)
    return pyo.quicksum(alpha[i] * row for i, row in enumerate(products(triangle, alpha)))


def _linear(coefficients: list[float], variables: Iterable[Any]) -> LinearExpression:
    return LinearExpression(list(map(MonomialTermExpression, zip(coefficients, variables, strict=True))))
