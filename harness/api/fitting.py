"""`harness.fit`: one SVM on one route, in this process."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from formulations.problems import OptionError, Vector
from harness.api import kernel_function
from harness.data.dataset import Dataset
from harness.data.loading import load
from harness.errors import InputError
from harness.routes import solving
from harness.runner import environment, grid, judging, posing, suite
from harness.runner.options import Run
from harness.svm.certificate import Certificate
from harness.svm.model import Model


class NotCertified(RuntimeError):
    """The route gave no answer that the certificate accepts."""


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """A model and its certificate. New rows are given as the training rows were, and encoded alike."""

    model: Model
    dataset: Dataset
    kernel: kernel_function.KernelFunction | None = None

    def __repr__(self) -> str:
        svm, gap = self.model.svm, self.certificate.relative_gap
        return f"<Fitted {svm.kernel.name} SVM on {len(svm.y):,} rows, relative gap {gap:.1e}>"

    @property
    def feature_names(self) -> tuple[str, ...]:
        """Of the encoded features, in the order of `w`, if the data is a table."""
        return self.dataset.feature_names

    @property
    def certificate(self) -> Certificate:
        return self.model.certificate

    @property
    def alpha(self) -> Vector | None:
        return self.model.alpha

    @property
    def w(self) -> Vector | None:
        """For the linear kernel, over the encoded features."""
        return self.certificate.w if self.model.svm.kernel.name == "linear" else None

    @property
    def intercept(self) -> float | None:
        return self.certificate.intercept

    def decision_function(self, rows: Any) -> Vector:
        assert self.dataset.encoder
        X = self.dataset.encoder.transform(rows)
        if self.kernel:
            X = kernel_function.evaluate(self.kernel, X, self.dataset.X)
        return self.model.decision_values(X)

    def predict(self, rows: Any) -> Any:
        """The user's own labels: numbers if they are numbers, and the list of them for a merged class."""
        labels = np.array(self.dataset.classes)
        for kind in (int, float):
            with suppress(ValueError):
                labels = labels.astype(kind)
                break
        if set(np.char.lower(self.dataset.classes)) == {"true", "false"}:
            labels = np.char.lower(self.dataset.classes) == "true"
        return labels[(self.decision_function(rows) > 0).astype(int)]


def fit(data: Any, labels: Any = None, **options: Any) -> Fitted:
    """Solves one SVM with no isolation or limits, and raises `NotCertified` unless the answer is proved.

    `fit(X, y)` is `fit((X, y))`. It takes the problem options of `harness.run`.
    The route is `cvxopt:structured` unless one is named.
    """
    data = data if labels is None else (data, labels)
    if misplaced := options.keys() & {*Run.model_fields, "repeats", "time_limit"}:
        raise InputError(f"{min(misplaced)} is an option of harness.run: fit solves once, in this process")
    function = options["kernel"] if callable(options.get("kernel")) else None
    options = {"data": data, "route": "cvxopt:structured", **options}
    options.setdefault(
        "formulation", "hinge-primal" if options.get("kernel", "linear") == "linear" else "kernel-dual"
    )
    cells = grid.expand(suite.load(None, kernel_function.as_precomputed(options) if function else options))
    if len(cells) > 1:
        raise InputError(
            f"fit takes one problem and one route, and these options span {len(cells)}: use harness.run"
        )
    (cell,) = cells
    dataset = load(cell.source.spec)
    svm = posing.checked(dataset, cell.parameters)
    try:
        outcome = solving.solve(svm, judging.method_of(cell, solving.ALL_CORES, environment.free_bytes()))
    except OptionError as error:
        raise InputError(f"route {cell.route.name}: {error}") from error
    row = judging.columns(svm, outcome.solution, outcome.certificate, outcome.witness, cell.tolerance)
    if row["verdict"] != "certified":
        raise NotCertified(f"{cell.route.name}: {row['message']}")
    fitted = Fitted(Model(svm, outcome.solution.alpha, outcome.certificate), dataset)
    return (
        replace(fitted, dataset=kernel_function.read_one(options)[1], kernel=function) if function else fitted
    )
