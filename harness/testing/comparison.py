"""The quantities in which two answers to one SVM differ."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from harness.svm.certificate import Certificate
from harness.svm.problem import Svm


def differences(svm: Svm, first: Certificate, second: Certificate, tolerance: float) -> Iterator[str]:
    """α is left out, since it need not be unique. Near the optimum, w moves with the root of the gap."""
    loose = 10 * math.sqrt(tolerance)
    yield from _differ("objective", first.upper, second.upper, 2 * tolerance, 0)
    if svm.kernel.name == "linear":
        yield from _differ("w", first.w, second.w, loose, _negligible_w(svm))
    yield from _differ("decision value", first.decision_values, second.decision_values, loose, 1)


def _negligible_w(svm: Svm) -> float:
    """A w this small moves no score by more than about 1, which gives w = 0 a scale."""
    return 1 / (float(abs(svm.X).max()) or 1)


def _differ(name: str, first: Any, second: Any, share: float, least_size: float) -> Iterator[str]:
    first, second = np.atleast_1d(first, second)
    if np.array_equal(first, second):
        return
    distances = np.abs(first - second)
    worst = int(distances.argmax())
    size = max(min(np.abs(first).max(), np.abs(second).max()), least_size)
    if not distances[worst] <= share * size:
        where = f"{name} [{worst}]" if len(first) > 1 else name
        yield f"{where} is {first[worst]:.9g} against {second[worst]:.9g}, off by {distances[worst]:.3g}"
