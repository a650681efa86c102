import pandas as pd
import pytest

from harness.analysis.rows import annotate
from harness.store.table import RESULTS

ROW = {
    **{
        "dataset": "points",
        "rows": 50,
        "formulation": "kernel-dual",
        "kernel": "linear",
        "C": 3.0,
        "seed": 0,
    },
    **{"strategy": "direct", "requested_strategy": "auto", "settings": "tuned", "series": "s"},
    **{"verdict": "certified", "claimed_optimal": True, "relative_gap": 1e-9, "tolerance": 1e-6},
    **{"primal_objective": 10 + 1e-8, "dual_objective": 10.0, "repeats": 3},
    **{"hardware": "a processor", "threads": 2, "jobs": 1},
}


@pytest.fixture
def rows():
    """Annotated rows from (route, problem, seconds), each with an optional dict of other columns."""

    def build(*cells):
        table = []
        for route, problem, seconds, *changes in cells:
            layer, solver = route.split(":")
            names = {
                "cell": f"{problem}-{route}",
                "dataset": problem,
                "problem": problem,
                "instance": problem,
            }
            row = ROW | names | {"route": route, "layer": layer, "solver": solver, "seconds_total": seconds}
            table.append(dict.fromkeys(RESULTS) | row | dict(*changes))
        return annotate(pd.DataFrame(table).astype(RESULTS))

    return build
