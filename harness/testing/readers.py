"""A model's objective and constraints at a point, as its own layer evaluates them.

Each reader imports its layer when it is made, since a user's test needs only one.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

import numpy as np

from formulations.problems import Vector
from harness.errors import InputError
from harness.svm import columns
from harness.testing.definition import Point, Values

INTEGERS = "the model has integer variables, and an SVM has none"
"""Refused apart, since no value at a point would show them."""


class Reader(Protocol):
    sizes: dict[str, int]

    def values(self, point: Point) -> Values: ...


def reader_of(model: Any, expected: Mapping[str, int]) -> Reader:
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    if "pyomo" in packages:
        return _Pyomo(model)
    if "cvxpy" in packages:
        return _Cvxpy(model)
    return _Matrices(model, expected)


def _values(objective: Any, inequalities: Iterable[Any], equalities: Iterable[Any]) -> Values:
    def joined(parts: Iterable[Any]) -> dict[str, Vector]:
        flat = np.concatenate([np.zeros(0), *map(np.ravel, parts)])
        return {"model": flat[~np.isposinf(flat)]}  # An infinite bound is none.

    return Values(float(np.asarray(objective).item()), joined(inequalities), joined(equalities))


class _Pyomo:
    def __init__(self, model: Any) -> None:
        import pyomo.environ as pyo

        self._pyo, self._model = pyo, model.clone()
        if any(each.is_integer() for each in self._model.component_data_objects(pyo.Var)):
            raise InputError(INTEGERS)
        self._variables = {each.name: list(each.values()) for each in self._model.component_objects(pyo.Var)}
        self._fixed = [
            (each, each.value) for each in self._model.component_data_objects(pyo.Var) if each.fixed
        ]
        self.sizes = {name: len(entries) for name, entries in self._variables.items()}

    def values(self, point: Point) -> Values:
        pyo, bounded = self._pyo, []
        for name, entries in self._variables.items():
            for entry, value in zip(entries, point[name].tolist(), strict=True):
                entry.set_value(value, skip_validation=True)
                bounded.append((entry.lb, value, entry.ub))
        bounded += [(fixed, entry.value, fixed) for entry, fixed in self._fixed]
        rows = self._model.component_data_objects(pyo.Constraint, active=True)
        bounded += [(row.lb, pyo.value(row.body), row.ub) for row in rows]
        inequalities, equalities = [], []
        for low, value, high in bounded:
            if low is not None and low == high:
                equalities.append(value - low)
            else:
                inequalities += [
                    np.inf if low is None else value - low,
                    np.inf if high is None else high - value,
                ]
        (cost,) = self._model.component_data_objects(pyo.Objective, active=True)
        return _values(pyo.value(cost) * (1 if cost.is_minimizing() else -1), inequalities, equalities)


class _Cvxpy:
    def __init__(self, model: Any) -> None:
        import cvxpy as cp

        if model.is_mixed_integer():
            raise InputError(INTEGERS)
        self._cp, self._model = cp, model
        self.sizes = {name: int(variable.size) for name, variable in model.var_dict.items()}

    def values(self, point: Point) -> Values:
        cp, model = self._cp, self._model
        before = {name: variable.value for name, variable in model.var_dict.items()}
        try:
            for name, variable in model.var_dict.items():
                variable.save_value(point[name].reshape(variable.shape))  # `value` would enforce the bounds.
            rows = [*model.constraints, *(row for variable in model.variables() for row in variable.domain)]
            equal = (cp.constraints.Equality, cp.constraints.Zero)
            return _values(
                model.objective.value * (1 if isinstance(model.objective, cp.Minimize) else -1),
                [
                    row.expr.value * (1 if isinstance(row, cp.constraints.NonNeg) else -1)
                    for row in rows
                    if not isinstance(row, equal)
                ],
                [row.expr.value for row in rows if isinstance(row, equal)],
            )
        finally:
            for name, variable in model.var_dict.items():
                variable.save_value(before[name])


class _Matrices:
    """(P, q, G, h) or (P, q, G, h, A, b), as `cvxopt.solvers.qp` takes them."""

    def __init__(self, model: Any, expected: Mapping[str, int]) -> None:
        import cvxopt

        from formulations.cvxopt_layer.matrices import QP

        if isinstance(model, QP):
            P, G, A = (blocks and blocks.to_cvxopt(len(model.q)) for blocks in (model.P, model.G, model.A))
            model = (P, model.q, G, model.h, A, model.b)
        if not isinstance(model, tuple | list) or len(model) not in (4, 6):
            raise InputError("a model is a Pyomo model, a CVXPY problem, or the matrices (P, q, G, h, A, b)")
        self._parts = [
            columns.dense(cvxopt.matrix(part) if isinstance(part, cvxopt.spmatrix) else part)
            for part in model
            if part is not None
        ]
        width = self._parts[1].size
        extra = width - sum(expected.values())
        self.sizes = {"x": width} if extra < 0 else {**expected, **({"v": extra} if extra else {})}

    def values(self, point: Point) -> Values:
        x = np.concatenate([point[name] for name in self.sizes])
        P, q, G, h, *equality = self._parts
        P = np.tril(P) + np.tril(P, -1).T  # CVXOPT reads no more.
        equalities = [equality[0] @ x - equality[1].ravel()] if equality else []
        return _values(x @ P @ x / 2 + q.ravel() @ x, [h.ravel() - G @ x], equalities)
