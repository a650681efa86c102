"""Users' own routes: from a decorated function, a file of them, or an entry point."""

import hashlib
import importlib.util
import inspect
import io
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path
from types import CodeType
from typing import Any, Literal

import cloudpickle

from harness.errors import InputError
from harness.routes.route import FORMULATIONS, KERNELS, Formulation, Route
from harness.svm.kernel import KernelName

ENTRY_POINTS = "svm_harness.routes"
FROM_PYTHON = "<python>"
"""The origin of a route that no command line can name."""
SAFE_TO_FORK = ("clarabel", "cvxopt", "cvxpy", "highspy", "osqp", "piqp", "pyomo", "scipy", "scs", "sklearn")
"""Libraries that may be loaded before forking. Others may start threads, which a fork would lose."""


def route(
    name: str,
    *,
    takes: Literal["data", "model"] = "data",
    formulations: Iterable[Formulation] = FORMULATIONS,
    kernels: Iterable[KernelName] = KERNELS,
    packages: Iterable[str] = (),
) -> Callable[[Callable[..., Any]], Route]:
    """Makes a function the route `layer:solver`.

    With `takes="data"` it gets an `Svm`. With `takes="model"` it gets a formulation's problem, already
    conditioned, and can serve the working set. It returns α, (w, b), (α, w, b) or a `Solution`. Its
    keyword parameters are its options; one named `accuracy` is filled in under tuned settings.
    `packages` names the distributions whose versions are recorded: the layer's first, the solver's last.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[\w.+-]+:[\w.+-]+", name):
        raise InputError(
            f'a route is named "layer:solver", as in @harness.route("scipy:slsqp"), not {name!r}'
        )
    formulations, kernels, packages = _several(formulations), _several(kernels), _several(packages)
    for given, known in ((formulations, FORMULATIONS), (kernels, KERNELS), ((takes,), ("data", "model"))):
        if unknown := [value for value in given if value not in known]:
            raise InputError(f"route {name}: {unknown[0]!r} is not one of {', '.join(known)}")

    def decorate(function: Callable[..., Any]) -> Route:
        layer, solver = name.split(":")
        return Route(
            layer,
            solver,
            takes=takes,
            packages=tuple(packages),
            imports=_libraries(function),
            install=" ".join(["pip install", *packages]),
            formulations=tuple(formulations),
            kernels=tuple(kernels),
            bytes_per_entry=0,
            function=function,
        )

    return decorate


def _several(values: Any) -> tuple[Any, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _libraries(function: Callable[..., Any]) -> tuple[str, ...]:
    """Those that the function's module imports, which each repeat would otherwise load again."""
    names = (
        value.__name__ if inspect.ismodule(value) else value.__module__
        for value in getattr(function, "__globals__", {}).values()
        if inspect.ismodule(value) or inspect.isfunction(value) or inspect.isclass(value)
    )
    return tuple(sorted({name for name in names if str(name).partition(".")[0] in SAFE_TO_FORK}))


def from_file(path: Path) -> list[Route]:
    """Runs the file and takes every route in it."""
    if not path.is_file():
        raise InputError(f"no route file {path}")
    text = path.read_bytes()
    digest = hashlib.sha256(text).hexdigest()
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(f"route_{digest[:12]}", None))
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module
    try:
        exec(compile(text, module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} failed to load: {type(error).__name__}: {error}") from error
    cloudpickle.register_pickle_by_value(module)  # Workers need no copy of the file.
    found = [value for value in vars(module).values() if isinstance(value, Route) and value.function]
    if not found:
        raise InputError(f'{path} defines no route: put @harness.route("layer:solver") above a function')
    for each in found:
        _pickled(each)
    return [replace(each, source=digest, origin=module.__file__) for each in found]


def from_object(given: Route, origin: str = FROM_PYTHON) -> Route:
    """A route passed from Python. Its code is its file, and whatever else the pickled function holds."""
    if given.function is None or given.source:
        return given
    module = inspect.getmodule(given.function)
    file = Path(getattr(module, "__file__", None) or "")
    code = _pickled(given, _Fingerprinter) + (file.read_bytes() if file.is_file() else b"")
    return replace(given, source=hashlib.sha256(code).hexdigest(), origin=origin)


class _Fingerprinter(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out where code was compiled: a notebook's cells get new file names in every session."""

    def persistent_id(self, value: object) -> object:
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable
        if isinstance(value, set | frozenset) and all(isinstance(member, str) for member in value):
            return sorted(value)  # Their order changes from process to process.
        return None


def _pickled(given: Route, pickler: Any = cloudpickle.Pickler) -> bytes:
    try:
        pickler(content := io.BytesIO()).dump(given.function)
    except Exception as error:
        raise InputError(f"route {given.name} cannot be sent to a worker: {error}") from error
    return content.getvalue()


def installed_names() -> list[str]:
    """Entry points are named `layer:solver`, so that listing them imports nothing."""
    return sorted(point.name for point in entry_points(group=ENTRY_POINTS))


def from_entry_point(name: str) -> Route:
    point = entry_points(group=ENTRY_POINTS)[name]
    try:
        found = point.load()
    except Exception as error:
        raise InputError(f"the installed route {name} failed to load: {error}") from error
    if not isinstance(found, Route) or found.name != name:
        raise InputError(f'the entry point {name} must name a function under @harness.route("{name}")')
    return from_object(found, origin="")
