"""The whole problem in each layer, on MNIST."""

from pathlib import Path

import harness
from benchmarks.problems import mnist, rbf
from benchmarks.timing import header, row

ROUTES = {
    1000: ["pyomo:hipo", "cvxpy:hipo", "cvxopt:hipo", "cvxpy:clarabel", "cvxpy:piqp", "cvxopt:qp"],
    2000: [],
}


def measure(scratch: Path) -> None:
    header("Route", "Rows", "RBF dual, s", "In the solver", "Primal, s", "In the solver")
    for rows, routes in ROUTES.items():
        shared = mnist(rows) | {"route": [*routes, "cvxopt:structured"], "strategy": "direct"}
        tables = harness.run(**shared, **rbf(0.02)), harness.run(**shared, formulation="hinge-primal")
        for cells in zip(*(table.itertuples() for table in tables), strict=True):
            figures = []
            for cell in cells:
                total = cell.seconds_total if cell.verdict == "certified" else cell.verdict
                figures += [total, f"{cell.seconds_solve / cell.seconds_total:.0%}"]
            row(cells[0].route, f"{rows:,}", *figures)
