"""A fitted SVM: decision values and predictions for new rows."""

from dataclasses import dataclass

import numpy as np

from formulations.problems import Matrix, Vector
from harness.svm.certificate import Certificate
from harness.svm.features import Features, dimension, feature_map
from harness.svm.gram import gram_of
from harness.svm.problem import Svm


@dataclass(frozen=True, eq=False)
class Model:
    """The function that a certificate judged: w·φ(x) + b, with w written down or as Σ α_i y_i φ(x_i)."""

    svm: Svm
    alpha: Vector | None
    certificate: Certificate

    def decision_values(self, X: Matrix) -> Vector:
        svm, w, b = self.svm, self.certificate.w, self.certificate.intercept
        assert b is not None, "only an answer with an intercept is a model"
        if w is not None:
            return np.asarray(feature_map(X, svm.kernel) @ w + b)
        assert self.alpha is not None
        support = np.flatnonzero(self.alpha)
        if not len(support):
            return np.full(X.shape[0], b)
        coefficients = (self.alpha * svm.y)[support]
        if svm.kernel.name == "precomputed":
            return np.asarray(X[:, support] @ coefficients + b)
        gram = gram_of(svm.X[support], svm.kernel)
        return (
            gram.times(gram.embed(X), gram.points, coefficients) + gram.offset * float(coefficients.sum()) + b
        )


def signs(decision_values: Vector) -> Vector:
    return np.where(decision_values > 0, 1.0, -1.0)


def diameter(svm: Svm) -> float:
    """No two training rows lie farther apart in feature space. It limits how far a gap moves a score."""
    if svm.kernel.name == "rbf":
        return 2**0.5
    if dimension(svm.X, svm.kernel):
        return 2 * float(np.linalg.norm(Features.of(svm.X, svm.kernel).sizes))
    return 2 * float(gram_of(svm.X, svm.kernel).sizes.max())
