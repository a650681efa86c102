"""One support vector machine, before any formulation is chosen."""

from dataclasses import dataclass

import numpy as np

from formulations.problems import Matrix, Vector
from harness.svm.gram import gram_of
from harness.svm.kernel import Kernel


@dataclass(frozen=True, eq=False)
class Svm:
    """Rows X, labels y in {-1, +1}, and a bound on α for each row, which is infinite for a hard margin."""

    X: Matrix
    y: Vector
    C: Vector
    kernel: Kernel

    @property
    def hard(self) -> bool:
        return bool(np.isinf(self.C[0]))

    def kernel_matrix(self) -> Vector:
        gram = gram_of(self.X, self.kernel)
        return gram.block(gram.points, gram.points) + gram.offset

    def hessian(self) -> Vector:
        """Q = diag(y) K diag(y)."""
        return self.kernel_matrix() * np.outer(self.y, self.y)
