"""A cell as the options that ask for it again."""

from pathlib import Path
from typing import Any

from harness.data.builtin import BUILTIN
from harness.data.spec import is_in_memory
from harness.runner.cells import Cell
from harness.runner.options import flag_name


def request_of(cell: Cell, threads: int, memory_limit: float | None) -> dict[str, Any]:
    """Keys and values as a suite file has them. Data that came from Python has no `data`."""
    spec, route = cell.source.spec, cell.route
    options: dict[str, Any] = {}
    if not (is_in_memory(spec.data) or is_in_memory(spec.test)):
        options = {"data": spec.data, "test": spec.test}
    options |= {"name": cell.source.name, **cell.source.options, "formulation": cell.formulation}
    options |= cell.parameters.options
    if options.get("class_weight") == {}:
        options["class_weight"] = "balanced"
    name = (f"{route.origin}::" if route.origin else "") + f"{route.layer}:{route.solver}"
    options |= {
        "route": {"name": route.tuning, "route": name, "options": dict(route.options)}
        if route.tuning
        else name,
        "strategy": cell.strategy,
        "settings": cell.settings,
        "tolerance": cell.tolerance,
        "repeats": cell.repeats,
        "time_limit": cell.time_limit,
        "memory_limit": memory_limit,
        "threads": threads,
    }
    return {flag_name(key): value for key, value in options.items() if value is not None}


def located(source: Any) -> Any:
    """A path made absolute, so that a stored request means the same from any folder."""
    if is_in_memory(source) or source is None or (isinstance(source, str) and source in BUILTIN):
        return source
    path = Path(source).expanduser()
    return str(path.absolute()) if path.exists() else source
