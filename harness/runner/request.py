"""A cell as the options that ask for it again."""

from typing import Any

from harness.data import paths
from harness.data.spec import is_in_memory
from harness.routes.custom import FROM_PYTHON
from harness.runner.cells import Cell
from harness.runner.options import flag_name


def request_of(cell: Cell, threads: int, memory_limit: float | None) -> dict[str, Any]:
    """Keys and values as a suite file has them."""
    options = {"name": cell.source.name, **cell.source.options, "formulation": cell.formulation}
    options |= cell.parameters.options
    if options.get("class_weight") == {}:
        options["class_weight"] = "balanced"
    options |= {
        "strategy": cell.strategy,
        "settings": cell.settings,
        "tolerance": cell.tolerance,
        "repeats": cell.repeats,
        "time_limit": cell.time_limit,
        "memory_limit": memory_limit,
        "threads": threads,
    }
    return whereabouts(cell) | {flag_name(key): value for key, value in options.items() if value is not None}


def whereabouts(cell: Cell) -> dict[str, Any]:
    """The options that may name files: `data`, `test` and `route`, unless they came from Python."""
    spec, route = cell.source.spec, cell.route
    options: dict[str, Any] = {}
    if not (is_in_memory(spec.data) or is_in_memory(spec.test)):
        options = {"data": spec.data} | ({} if spec.test is None else {"test": spec.test})
    if route.origin != FROM_PYTHON:
        name = (f"{route.origin}::" if route.origin else "") + f"{route.layer}:{route.solver}"
        tuning = {"name": route.tuning, "route": name, "options": dict(route.options)}
        options["route"] = tuning if route.tuning else name
    return options


def located(source: Any) -> Any:
    """A path made absolute, so that a stored request means the same from any folder."""
    if is_in_memory(source) or source is None or paths.is_builtin(source):
        return source
    return str(paths.existing(source).absolute())
