import csv
from pathlib import Path

import numpy as np
import pytest

CASES = Path(__file__).parents[1] / "cases"


def pytest_generate_tests(metafunc):
    if "line" in metafunc.fixturenames:
        with (CASES / "references.csv").open(newline="") as file:
            lines = list(csv.DictReader(file))
        names = [f"{Path(line['data']).stem}-{line['kernel']}-{line['C'] or 'hard'}" for line in lines]
        metafunc.parametrize("line", lines, ids=names)


@pytest.fixture(scope="session")
def read_case():
    def read(name):
        table = np.loadtxt((CASES / name).with_suffix(".csv"), delimiter=",", skiprows=1)
        return table[:, :-1], table[:, -1]

    return read


@pytest.fixture(scope="session")
def blobs():
    """Two Gaussian classes of unequal size, whose means lie `distance` apart."""

    def draw(seed, rows=30, features=3, distance=1.5):
        y = np.resize([1.0, -1.0, -1.0, 1.0, -1.0], rows)
        X = np.random.default_rng(seed).normal(size=(rows, features))
        return X + y[:, None] * distance / 2 / np.sqrt(features), y

    return draw
