"""One route on one SVM: state it, solve it, certify it, and restate it if the scale was misjudged."""

import gc
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from formulations.problems import Solution, Vector
from harness.routes.adapter import Adapter
from harness.routes.route import Formulation, Route, Strategy
from harness.routes.stopwatch import Stopwatch
from harness.svm import conditioning, features
from harness.svm.certificate import Certificate, certify
from harness.svm.conditioning import Scale
from harness.svm.problem import Svm
from harness.svm.witness import find_witness
from harness.svm.working_set import driver

ALL_CORES = 0
"""The solvers' word for it. HiGHS refuses any other count once a process has solved with one."""
MAX_ATTEMPTS = 5
LAST_RESORT = 3
"""If the working set fails, `auto` hands over this many times the usual rows whole."""
HEADROOM = 100
"""A solver is asked for this much more than the certificate demands, as their measures differ."""


class Observer:
    """Told what a solve is doing. This one does not listen."""

    def solving(self, seconds_spent: float) -> None: ...

    def certifying(self) -> None: ...

    def progress(self, text: str) -> None: ...


@dataclass(frozen=True)
class Method:
    route: Route
    formulation: Formulation
    strategy: Strategy = "auto"
    tuned: bool = True
    tolerance: float = 1e-6
    threads: int = ALL_CORES
    verbose: bool = False
    cache_bytes: int = 2**31


@dataclass(frozen=True, eq=False)
class Outcome:
    solution: Solution
    certificate: Certificate
    options: dict[str, Any]
    strategy: Strategy
    seconds: dict[str, float] = field(default_factory=dict)
    attempts: int = 1
    witness: Vector | None = None


def strategy_for(svm: Svm, method: Method) -> Strategy:
    if method.formulation == "hinge-primal" or method.route.takes == "data":
        return "direct"
    if method.strategy != "auto":
        return method.strategy
    small = len(svm.y) <= method.route.direct_rows
    return "direct" if small or conditioning.is_factored(svm, method.tuned) else "working-set"


def solve(svm: Svm, method: Method, observer: Observer | None = None) -> Outcome:
    collecting = gc.isenabled()
    gc.disable()  # A layer builds millions of objects that all survive until it is done.
    try:
        return _Attempts(svm, method, observer or Observer()).run()
    finally:
        if collecting:
            gc.enable()


class _Attempts:
    def __init__(self, svm: Svm, method: Method, observer: Observer) -> None:
        self._svm, self._method, self._observer = svm, method, observer
        self._watch = Stopwatch()
        self._adapter = Adapter(method.route, method.tuned, method.threads, self._watch)
        self._strategy = strategy_for(svm, method)
        self._count = 0

    def run(self) -> Outcome:
        method, outcome = self._method, self._restating()
        stepped = method.strategy == "auto" and self._strategy == "working-set" and method.tuned
        settled = outcome.certificate.holds(method.tolerance) or outcome.witness is not None
        if stepped and not settled and len(self._svm.y) <= LAST_RESORT * method.route.direct_rows:
            self._strategy = "direct"
            outcome = self._restating()
        return replace(
            outcome, seconds=self._watch.seconds | {"total": self._watch.total}, attempts=self._count
        )

    def _restating(self) -> Outcome:
        svm, method = self._svm, self._method
        restatable = method.tuned and method.route.takes == "model" and self._strategy == "direct"
        scale, accuracy = Scale(), method.tolerance / HEADROOM
        outcomes: list[Outcome] = []
        witness, nudged = None, False
        for attempt in range(MAX_ATTEMPTS if restatable else 1):
            solution, unit = self._solve(svm, self._strategy, scale, accuracy)
            certificate = self._judge(certify, solution)
            outcomes.append(Outcome(solution, certificate, self._adapter.options, self._strategy))
            if certificate.holds(method.tolerance):
                break
            bounds = [outcome.certificate for outcome in outcomes]
            if svm.hard and all(math.isinf(bound.upper) for bound in bounds):
                witness = self._judge(find_witness, solution.alpha)
                if witness is None and attempt == 0 and method.route.takes == "model":
                    witness = self._judge(find_witness, self._solve_stiff(accuracy).alpha)
                if witness is not None:
                    break
            if nudged:
                break
            scale = _next_scale(svm, bounds, solution.objective, unit)
            if svm.hard and attempt % 2 == 0 and solution.alpha is not None and certificate.lower > 0:
                scale = replace(scale, focus=solution.alpha.clip(min=solution.alpha.max() * 1e-16))
            if attempt and scale.unit and 0.1 < scale.unit / unit < 10:
                # The scale was right. Solvers' tolerances are part absolute, so enlarge the objective.
                scale, nudged = replace(scale, unit=scale.unit / 100), True
            accuracy = method.tolerance / HEADROOM / (100 if attempt % 2 == 0 else 10_000)
        best = min(
            outcomes, key=lambda o: (not o.certificate.holds(method.tolerance), o.certificate.relative_gap)
        )
        return replace(best, witness=witness)

    def _solve_stiff(self, accuracy: float) -> Solution:
        stiff = _bounded(self._svm)
        factored = conditioning.is_factored(stiff, self._method.tuned)
        return self._solve(stiff, "direct" if factored else self._strategy, Scale(stiff.C[0]), accuracy)[0]

    def _solve(self, svm: Svm, strategy: Strategy, scale: Scale, accuracy: float) -> tuple[Solution, float]:
        method, adapter = self._method, self._adapter
        # A certificate that sent us back was part of the work of solving.
        self._watch.move(self._watch.seconds["certify"], "certify", "kernel")
        self._observer.solving(self._watch.total)
        self._count += 1
        if method.route.takes == "data":
            moved, restore = conditioning.moved_to_origin(svm) if method.tuned else (svm, lambda same: same)
            return restore(adapter.solve(moved, accuracy, method.verbose)), 1.0
        if strategy == "working-set":
            # The largest subproblem takes half as much memory as the cache.
            largest = math.isqrt(method.cache_bytes // 2 // (8 + method.route.bytes_per_entry))
            plan = driver.Plan(
                method.route.subproblem_rows, largest, method.tolerance, method.cache_bytes, method.tuned
            )
            return driver.solve(svm, adapter.solve, plan, self._observer.progress), 1.0
        primal = method.formulation == "hinge-primal"
        stated = (
            conditioning.conditioned(svm, primal, scale)
            if method.tuned
            else conditioning.as_given(svm, primal)
        )
        return stated.restore(adapter.solve(stated.problem, accuracy, method.verbose)), stated.unit

    def _judge(self, check: Callable[[Svm, Any], Any], answer: Any) -> Any:
        with self._watch.phase("certify"):
            self._observer.certifying()
            return check(self._svm, answer)


def _bounded(svm: Svm) -> Svm:
    """A soft margin so stiff that its α is close to a witness if there is one."""
    probe = svm.X[:: max(len(svm.y) // 200, 1)]
    K = replace(svm, X=probe[:, :: max(len(svm.y) // 200, 1)] if svm.kernel.name == "precomputed" else probe)
    spread = conditioning.spread_of(K.kernel_matrix())
    # K has half the digits of φ. With RBF only twins are a witness, and any C finds those.
    stiffness = 1e8 if features.dimension(svm.X, svm.kernel) else 1e5 if svm.kernel.name != "rbf" else 1.0
    return replace(svm, C=np.full(len(svm.y), stiffness / spread if spread > 0 else 1.0))


def _next_scale(svm: Svm, proven: list[Certificate], claimed: float | None, unit: float) -> Scale:
    """From the bounds so far, and what the last attempt made of the objective."""
    lower, upper = max(bound.lower for bound in proven), min(bound.upper for bound in proven)
    C = float(svm.C.mean())
    if math.isinf(upper):
        guess = max(lower, unit * 1e5) if unit < C else unit / 1e4
    else:
        guess = min(max(abs(claimed), lower) if claimed and math.isfinite(claimed) else upper, upper) / 10
    return Scale(min(guess, C), ceiling=4 * upper, rotate=True)
