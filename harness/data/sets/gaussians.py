"""Mixtures of Gaussians in the plane."""

import math

import numpy as np

from harness.data.limits import check_cells
from harness.data.rows import Rows
from harness.data.spec import DataSpec
from harness.data.words import Words

DEFAULT_ROWS = 200
# Rows go to the centres in turn, and the centres alternate between the classes.
SEPARABLE = np.array([(-2.5, 0.0), (0.0, 2.5), (0.0, -2.5), (2.5, 0.0)])
OVERLAP = np.array([(-2.0, 1.0), (-2.0, -1.0), (0.0, -1.0), (0.0, 1.0), (2.0, 1.0), (2.0, -1.0)])
DEVIATION = 0.7
CLEARANCE = 0.5


def read(name: str, spec: DataSpec) -> Rows:
    count = max(DEFAULT_ROWS, math.ceil((spec.sample or 0) / (1 - (spec.test_fraction or 0))))
    check_cells(name, count, 2, "Ask for a smaller --sample.")
    separable = name == "gaussians-separable"
    turn = np.arange(count)
    centres = SEPARABLE if separable else OVERLAP
    y = 2 * (turn % 2) - 1
    X = np.random.default_rng(spec.seed).normal(centres[turn % len(centres)], DEVIATION)
    if separable:
        # Tails cross any line in the end, so strays are mirrored back to y (x₁ + x₂) ≥ CLEARANCE.
        X += (y * np.maximum(CLEARANCE - y * X.sum(axis=1), 0))[:, None]
    return Rows(name, X, Words.of_numbers(y))
