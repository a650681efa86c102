"""Calls a route's module with the right options, and keeps the books of those calls."""

import gc
from dataclasses import replace
from importlib import import_module
from typing import Any

from formulations.problems import Problem, Request, Solution
from harness.routes.function_adapter import FunctionAdapter
from harness.routes.route import Route
from harness.routes.stopwatch import Stopwatch
from harness.svm.problem import Svm


class Adapter:
    def __init__(self, route: Route, tuned: bool, threads: int, watch: Stopwatch) -> None:
        self._route, self._tuned, self._threads, self._watch = route, tuned, threads, watch
        self._module: Any = FunctionAdapter(route.function) if route.function else import_module(route.module)
        self.options: dict[str, Any] = {}
        """Those of the latest call."""

    def solve(
        self, problem: Problem | Svm, accuracy: float, verbose: bool = False, start: Solution | None = None
    ) -> Solution:
        module, solver, watch = self._module, self._route.solver, self._watch
        self.options = {
            **module.required_options(solver, self._threads),
            **(module.tuned_options(solver, problem, accuracy) if self._tuned else {}),
            **self._route.options,
        }
        with watch.phase("build"):
            gc.collect(0)  # The previous call's model, since the collector is paused.
        before = watch.seconds["solve"]
        request = Request(solver, self.options, verbose, watch.phase, start if self._tuned else None)
        solution: Solution = module.solve(problem, request)
        if solution.native_seconds:
            watch.move(
                max(watch.seconds["solve"] - before - solution.native_seconds, 0), "solve", "translate"
            )
        return replace(solution, native_seconds=None)
