"""The built-in routes. Sizes come from `python -m benchmarks sizes`."""

from functools import partial

from harness.routes.route import Route

_HIGHS, _HIPO = ("highspy",), ("highspy-extras", "highspy")


def _layer(layer: str, solver: str, packages: tuple[str, ...], direct: int, step: int, memory: int) -> Route:
    return Route(
        layer,
        solver,
        f"formulations.{layer}_layer.solvers",
        packages=(layer, *packages),
        imports=packages if packages not in (_HIGHS, _HIPO) else (),
        default=f"{layer}:{solver}" in ("pyomo:hipo", "cvxpy:clarabel", "cvxopt:structured"),
        direct_rows=direct,
        subproblem_rows=step,
        bytes_per_entry=memory,
    )


_reference = partial(Route, "sklearn", module="harness.routes.references", takes="data", bytes_per_entry=0)

ROUTES = {
    route.name: route
    for route in (
        _layer("pyomo", "hipo", _HIPO, 600, 80, 200),
        _layer("pyomo", "highs", _HIGHS, 600, 80, 200),
        _layer("cvxpy", "clarabel", ("clarabel",), 1000, 96, 60),
        _layer("cvxpy", "piqp", ("piqp",), 1000, 160, 50),
        _layer("cvxpy", "osqp", ("osqp",), 1000, 128, 60),
        _layer("cvxpy", "scs", ("scs",), 1000, 128, 60),
        _layer("cvxpy", "hipo", _HIPO, 600, 96, 60),
        _layer("cvxpy", "highs", _HIGHS, 600, 96, 50),
        _layer("cvxopt", "structured", (), 1200, 320, 16),
        _layer("cvxopt", "qp", (), 1000, 256, 24),
        _layer("cvxopt", "hipo", _HIPO, 600, 96, 40),
        _layer("cvxopt", "highs", _HIGHS, 600, 96, 30),
        _reference("libsvm", packages=("scikit-learn",), default=True),
        _reference(
            "onedal",
            packages=("scikit-learn", "scikit-learn-intelex"),
            imports=("sklearnex.svm",),
            install="pip install scikit-learn-intelex",
        ),
    )
}
