"""The arrays that are solved, and what a reader should be told about them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from harness.data.encoder import Encoder


@dataclass(frozen=True, eq=False)
class Dataset:
    """X is a finite float64 C-ordered array or `scipy.sparse.csr_array`; y holds -1.0 and +1.0."""

    X: Any
    y: NDArray[np.float64]
    X_test: Any = None
    y_test: NDArray[np.float64] | None = None
    feature_names: tuple[str, ...] = ()
    classes: tuple[str, str] = ("-1", "1")
    """The user's names for the negative and the positive class."""
    image_shape: tuple[int, int] | None = None
    summary: str = ""
    """A line or two: rows, features, label, which class is positive, what was left out."""
    encoder: "Encoder | None" = None
    """Its `transform(rows)` encodes new rows as the training rows were."""
    padding: int = 0
    """How many all-zero columns X has only because a LIBSVM test file uses more features."""
