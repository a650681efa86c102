"""Expands a suite into its cells, without reading any data."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from harness.data import identity
from harness.data.spec import DataSpec
from harness.errors import InputError
from harness.routes import selection
from harness.routes.route import Formulation, Route
from harness.runner.cells import Cell, Parameters, Source
from harness.runner.options import Problems, Tuning, validated
from harness.runner.request import located
from harness.runner.suite import Suite
from harness.svm.kernel import KernelName

MAX_CELLS = 100_000


def expand(suite: Suite) -> list[Cell]:
    """In an order that keeps together the cells of a problem, and the problems of a data set."""
    plans = [(group, _routes(group)) for group in suite.problems]
    if (count := sum(_count(group, len(routes)) for group, routes in plans)) > MAX_CELLS:
        raise InputError(f"the grid has {count:,} cells and the limit is {MAX_CELLS:,}: split the suite")
    cells: dict[str, Cell] = {}
    meanings: dict[tuple[str, str], object] = {}
    for group, routes in plans:
        for cell in _cells(group, routes):
            cells.setdefault(cell.name, cell)
            _refuse_namesakes(cell, meanings)
    if not cells:
        raise InputError(
            "nothing to run: hinge-primal takes only the linear kernel, "
            "and a route only the formulations and kernels that it declares"
        )
    return list(cells.values())


def _refuse_namesakes(cell: Cell, meanings: dict[tuple[str, str], object]) -> None:
    """Rows are stored, grouped and compared by these names, so each must mean one thing."""

    def clashes(kind: str, name: str, *meaning: object) -> bool:
        return meanings.setdefault((kind, name), meaning) != meaning

    if clashes("data", cell.instance, cell.source.fingerprint):
        raise InputError(f"two different data sets are called {cell.source.name}: give one a `name`")
    if clashes("route", cell.route.name, repr(sorted(cell.route.options.items())), cell.route.source):
        raise InputError(f"two different routes are called {cell.route.name}: rename one")
    if clashes("cell", cell.name, cell.tolerance, cell.repeats, cell.time_limit):
        raise InputError(
            f"two groups ask for {cell.route.name} on {cell.source.name} and differ only in "
            "tolerance, repeats or time-limit: give one a `name`"
        )


def _routes(group: Problems) -> list[Route]:
    routes = []
    for wanted in group.route:
        if isinstance(wanted, Mapping):
            tuning = validated(Tuning, wanted, "route with options: ")
            routes += [
                replace(r, tuning=tuning.name, options=tuning.options) for r in selection.select(tuning.route)
            ]
        else:
            routes += selection.select(wanted)
    return routes


def _axes(group: Problems, kernel: KernelName, formulation: Formulation) -> dict[str, list[Any]]:
    axes: dict[str, list[Any]] = {}
    if kernel in ("poly", "rbf"):
        axes["gamma"] = group.gamma
    if kernel == "poly":
        axes |= {"degree": group.degree, "coef0": group.coef0}
    if formulation != "hard-margin-dual":
        axes |= {"lambda_": group.lambda_} if group.lambda_ else {"C": group.C}
        axes["class_weight"] = [group.class_weight]
    return axes


def _pairs(group: Problems) -> list[tuple[KernelName, Formulation]]:
    return [(k, f) for k in group.kernel for f in group.formulation if f != "hinge-primal" or k == "linear"]


def _count(group: Problems, routes: int) -> int:
    problems = sum(prod(map(len, _axes(group, *pair).values())) for pair in _pairs(group))
    data = len(group.data) * len(group.seed) * len(group.sample or [None])
    return data * problems * routes * len(group.strategy) * len(group.settings)


def sources(group: Problems) -> Iterator[Source]:
    values: dict[str, Any] = {field.name: getattr(group, field.name) for field in fields(DataSpec)}
    shared = replace(DataSpec(**values), positive=tuple(group.positive), ignore=tuple(group.ignore))
    names = [identity.name(replace(shared, data=data)) for data in group.data]
    counts = Counter(names)
    for index, (data, name) in enumerate(zip(group.data, names, strict=True)):
        if counts[name] > 1:
            name = (
                f"{Path(data).resolve().parent.name}/{name}"
                if isinstance(data, str | Path)
                else f"{name}-{index + 1}"
            )
        samples: list[Any] = sorted(group.sample) if group.sample else [None]
        for seed, sample in product(group.seed, samples):
            spec = replace(shared, data=located(data), test=located(group.test), seed=seed, sample=sample)
            yield Source(group.name or name, spec, identity.fingerprint(spec))


def _cells(group: Problems, routes: list[Route]) -> Iterator[Cell]:
    if "precomputed" in group.kernel and (group.sample or group.test_fraction or group.scale != "none"):
        raise InputError(
            "a precomputed kernel cannot be sampled, split or scaled: pass `test` as (K_test, y_test)"
        )
    protocol = group.tolerance, group.repeats, group.time_limit
    for source, (kernel, formulation) in product(sources(group), _pairs(group)):
        axes = _axes(group, kernel, formulation)
        for values in product(*axes.values()):
            parameters = Parameters(kernel, **dict(zip(axes, values, strict=True)))
            for settings, strategy, route in product(group.settings, group.strategy, routes):
                if formulation in route.formulations and kernel in route.kernels:
                    chooses = formulation != "hinge-primal" and route.takes == "model"
                    yield Cell(
                        source,
                        parameters,
                        formulation,
                        route,
                        strategy if chooses else "auto",
                        settings,
                        *protocol,
                    )
