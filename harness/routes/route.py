"""A way from an SVM to a solution: a modeling layer and a solver."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from harness.svm.kernel import KernelName

Formulation = Literal["hinge-primal", "hard-margin-dual", "kernel-dual"]
Strategy = Literal["auto", "direct", "working-set"]
Settings = Literal["tuned", "stock"]
FORMULATIONS: tuple[Formulation, ...] = get_args(Formulation)
KERNELS: tuple[KernelName, ...] = get_args(KernelName)


@dataclass(frozen=True, eq=False)
class Route:
    """Plain data, so that planning a run imports no layer."""

    layer: str
    solver: str
    module: str = ""
    """Has `solve`, `required_options` and `tuned_options`. A user's route has a `function` instead."""
    takes: Literal["model", "data"] = "model"
    """A formulation's problem, or the SVM's own rows."""
    packages: tuple[str, ...] = ()
    """Distributions whose versions can change the answer: the layer's first, the solver's last."""
    imports: tuple[str, ...] = ()
    """Modules that the layer would import only on its first solve."""
    default: bool = False
    install: str = "reinstall svm-harness with its dependencies"
    formulations: tuple[Formulation, ...] = FORMULATIONS
    kernels: tuple[KernelName, ...] = KERNELS
    direct_rows: int = 1000
    """Up to this many rows, `auto` hands over a dense dual whole."""
    subproblem_rows: int = 256
    bytes_per_entry: int = 8
    """The least memory that the route needs for each entry of the problem's matrix."""
    tuning: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    function: Callable[..., Any] | None = None
    source: str = ""
    """A digest of a user's code."""
    origin: str = ""
    """The file that a user's route came from."""

    @property
    def name(self) -> str:
        return f"{self.layer}:{self.solver}" + (f"@{self.tuning}" if self.tuning else "")

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """A decorated function can still be called."""
        if self.function is None:
            raise TypeError(f"{self.name} is built in: pass it to harness.run or harness.fit")
        return self.function(*arguments, **options)
