"""The name and parameters of a kernel."""

from dataclasses import dataclass
from typing import Literal

KernelName = Literal["linear", "poly", "rbf", "precomputed"]


@dataclass(frozen=True)
class Kernel:
    """linear: x·z. poly: (γ x·z + coef0)^degree. rbf: exp(-γ‖x - z‖²). precomputed: X is the matrix."""

    name: KernelName = "linear"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0
