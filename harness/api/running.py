"""`harness.run`."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from harness.report.files import refresh
from harness.runner import grid
from harness.runner.cells import Cell, slug
from harness.runner.listener import Listener
from harness.runner.study import conduct
from harness.runner.suite import Suite, load
from harness.store.folder import Folder
from harness.store.writer import Writer


@dataclass(frozen=True)
class Plan:
    suite: Suite
    cells: list[Cell]

    @classmethod
    def of(cls, suite: str | Path | None, options: Mapping[str, Any]) -> "Plan":
        if callable(options.get("kernel")):
            from harness.api.kernel_function import as_precomputed

            options = as_precomputed(options)
        loaded = load(suite, options)
        return cls(loaded, grid.expand(loaded))

    @property
    def title(self) -> str:
        return self.suite.name or self.cells[0].source.name

    @property
    def default_folder(self) -> Path:
        return Path("results", "runs", slug(self.title))

    def carry_out(self, out: Path, listener: Listener, report: bool = True) -> pd.DataFrame:
        """This plan's rows, in its order. The folder may hold those of other runs too."""
        with Writer(out) as writer:
            conduct(self.cells, self.suite.run, self.title, writer, listener)
            if report:
                listener.working("writing the report")
                refresh(Folder(out))
            table = writer.folder.table()
        position = {name: index for index, name in enumerate(table["cell"])}
        return table.take([position[cell.name] for cell in self.cells]).reset_index(drop=True)


def run(suite: str | Path | None = None, **options: Any) -> pd.DataFrame:
    """Measures and certifies every cell of a suite, or of `data`, and returns a row for each.

    The options are those of `svm-harness run`, with `_` for `-` and `lambda_` for lambda. A list spans
    a grid. `data` may also be a DataFrame or a pair (X, y), `kernel` a function of two matrices, and
    `scheduler` a `distributed.Client`. With `out` the run is saved there with its report, and resumes.
    """
    plan = Plan.of(suite, options)
    if plan.suite.run.out:
        return plan.carry_out(plan.suite.run.out, Listener())
    with tempfile.TemporaryDirectory() as scratch:
        return plan.carry_out(Path(scratch), Listener(), report=False)
