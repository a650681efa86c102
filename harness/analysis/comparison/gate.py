"""One or more runs held against the same old run, and whether they pass."""

from dataclasses import dataclass

import pandas as pd

from harness.analysis.comparison.changes import FAILURES, SLOWER, Comparison


@dataclass(frozen=True, eq=False)
class Gate:
    old: str
    """The old run's name."""
    comparisons: dict[str, Comparison]
    """By the name of each new run."""
    max_slowdown: float | None = None

    @property
    def table(self) -> pd.DataFrame:
        """Every comparison's rows, with the name of their `run` and whether each `fails` the gate."""
        table = pd.concat(
            [each.table.assign(run=name) for name, each in self.comparisons.items()], ignore_index=True
        )
        fails = table["category"].isin(FAILURES)
        if self.max_slowdown is not None:
            fails |= (table["category"] == SLOWER) & (table["time_ratio"] > self.max_slowdown)
        return table.assign(fails=fails)

    @property
    def passed(self) -> bool:
        return not self.table["fails"].any()
