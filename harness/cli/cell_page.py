"""The text of `svm-harness show`."""

import json
from collections.abc import Iterator
from typing import Any

from harness.store.command import repeat_command
from harness.store.folder import Folder
from harness.store.table import REPEATS, RESULTS

HEADINGS = {
    "dataset": "Cell",
    "verdict": "Outcome",
    "primal_objective": "Answer",
    "layer_version": "Origin",
    "route": "Further columns",
}


def lines(folder: Folder, cell: str) -> Iterator[str]:
    record = folder.record(cell)
    row = record.row
    yield cell
    yield folder.dataset(record.data)["summary"]
    for name in RESULTS:
        if name in HEADINGS:
            yield f"\n{HEADINGS[name]}"
        if name not in (*REPEATS, "options") and row.get(name) is not None:
            yield _pair(name, row[name])
    yield "\nOptions passed to the solver"
    for name, value in json.loads(row.get("options") or "{}").items():
        yield _pair(name, value)
    yield "\nCost: the row, then each repeat"
    for name in list(REPEATS)[2:]:
        values = [each[name] for each in (row, *record.timings) if each.get(name) is not None]
        if values:
            yield _pair(name, "".join(f"{value:<11.4g}" for value in values).rstrip())
    yield "\nSolver log"
    yield folder.log(cell).rstrip() or "  (empty)"
    yield "\nTo repeat it"
    yield "  " + (repeat_command(record) or "call harness.run again: its data or route came from Python")


def _pair(name: str, value: Any) -> str:
    return f"  {name:<30}{value:.10g}" if isinstance(value, float) else f"  {name:<30}{value}"
