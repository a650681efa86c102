"""Certified comparisons of modeling layers on support vector machines.

The public names load on first use, so that `import harness` and `svm-harness --help` stay quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from formulations.problems import Solution as Solution
    from harness.api.comparing import compare as compare
    from harness.api.fitting import NotCertified as NotCertified
    from harness.api.fitting import fit as fit
    from harness.api.reporting import load_report as load_report
    from harness.api.reporting import write_report as write_report
    from harness.api.running import run as run
    from harness.api.stored import export as export
    from harness.api.stored import load as load
    from harness.api.stored import load_model as load_model
    from harness.api.verifying import verify as verify
    from harness.errors import InputError as InputError
    from harness.routes.custom import route as route
    from harness.svm.certificate import certify as certify
    from harness.svm.kernel import Kernel as Kernel
    from harness.svm.problem import Svm as Svm

_HOMES = {
    "InputError": "harness.errors",
    "Kernel": "harness.svm.kernel",
    "NotCertified": "harness.api.fitting",
    "Solution": "formulations.problems",
    "Svm": "harness.svm.problem",
    "certify": "harness.svm.certificate",
    "compare": "harness.api.comparing",
    "export": "harness.api.stored",
    "fit": "harness.api.fitting",
    "load": "harness.api.stored",
    "load_model": "harness.api.stored",
    "load_report": "harness.api.reporting",
    "route": "harness.routes.custom",
    "run": "harness.api.running",
    "verify": "harness.api.verifying",
    "write_report": "harness.api.reporting",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
