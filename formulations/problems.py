"""Typed inputs of the three formulations, and what a layer returns for them."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = Any
"""A two-dimensional NumPy array or a SciPy sparse array."""


@dataclass(frozen=True, eq=False)
class HingePrimal:
    """min ½ Σ weights_j w_j² + Σ C_i ξ_i, with Z_i·w + y_i b + ξ_i ≥ 1 and ξ ≥ 0. Row Z_i is y_i x_i."""

    Z: Matrix
    y: Vector
    C: Vector
    weights: Vector


@dataclass(frozen=True, eq=False)
class Factor:
    """The matrix Z diag(1 / weights) Zᵀ, never multiplied out."""

    Z: Matrix
    weights: Vector


@dataclass(frozen=True, eq=False)
class HardMarginDual:
    """min ½ αᵀQα + p·α, with y·α = r and α ≥ 0. A whole SVM has p = -1 and r = 0."""

    Q: Vector | Factor
    p: Vector
    y: Vector
    r: float


@dataclass(frozen=True, eq=False)
class KernelDual:
    """min ½ αᵀQα + p·α, with y·α = r and 0 ≤ α ≤ C."""

    Q: Vector | Factor
    p: Vector
    y: Vector
    r: float
    C: Vector


Dual: TypeAlias = HardMarginDual | KernelDual
Problem: TypeAlias = HingePrimal | Dual


@dataclass(frozen=True, eq=False)
class Solution:
    """What a route says. None of it is believed before the certificate has seen it."""

    alpha: Vector | None = None
    w: Vector | None = None
    b: float | None = None
    objective: float | None = None
    """The value of the problem that was stated, so negative for a dual."""
    status: str = ""
    claimed_optimal: bool = False
    iterations: int | None = None
    native_seconds: float | None = None
    """The solver's own clock, where the layer's solve call does more than solve."""


@dataclass(frozen=True)
class Request:
    """How to solve. The caller owns the clock: a layer only names the phase that it is in."""

    solver: str
    options: Mapping[str, Any] = field(default_factory=dict)
    verbose: bool = False
    phase: Callable[[str], AbstractContextManager[object]] = nullcontext
    start: Solution | None = None
    """A feasible α and an intercept near the optimum, for a solver that can use them."""


class OptionError(ValueError):
    """A solver would reject or ignore an option."""
