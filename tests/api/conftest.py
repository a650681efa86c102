import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def frame():
    """Unequal classes on a curved boundary, with a text column and columns of different scales."""
    random = np.random.default_rng(3)
    a, b = random.normal(size=(2, 60))
    kind, label = random.choice(["left", "right"], 60), np.where(a + b**2 > 1.5, "yes", "no")
    return pd.DataFrame({"a": a, "b": 100 * b + 50, "kind": kind, "label": label})
