"""`harness.load`, `harness.load_model` and `harness.export`: using a results folder."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from harness.errors import InputError
from harness.store.folder import Folder

if TYPE_CHECKING:
    from harness.api.fitting import Fitted

MAX_EXPORTED_ROWS = 10_000


def load(folder: str | Path) -> pd.DataFrame:
    """The table of a results folder."""
    return Folder.open(folder).table()


def load_model(folder: str | Path, cell: str) -> "Fitted":
    """The model that a certified cell found."""
    from harness.api import recalling
    from harness.api.fitting import Fitted, NotCertified
    from harness.svm.certificate import certify
    from harness.svm.model import Model

    opened = Folder.open(folder)
    record = opened.record(name := opened.resolve(cell))
    dataset = recalling.dataset_of(opened, record)
    svm, solution = recalling.svm_of(record, dataset), recalling.solution_of(opened.solution(name))
    certificate = certify(svm, solution)
    if not certificate.holds(record.row["tolerance"]):
        raise NotCertified(f"{name} has no certified solution")
    return Fitted(Model(svm, solution.alpha, certificate), dataset)


def export(folder: str | Path, cell: str, path: str | Path | None = None, conditioned: bool = False) -> Path:
    """Writes a cell's QP as MPS, and returns the file. A dual is a minimum, so its value is minus the row's.

    With `conditioned` it is the QP of a tuned route's first attempt, in that attempt's own units.
    """
    from formulations.cvxopt_layer import native_highs
    from formulations.cvxopt_layer.solvers import MODELS
    from harness.api import recalling
    from harness.store.files import replacing_path
    from harness.svm import conditioning

    opened = Folder.open(folder)
    record = opened.record(name := opened.resolve(cell))
    target = Path(path) if path else opened.path / f"{name}.mps"
    if path and target.exists():
        raise InputError(f"{target} exists: remove it, or name another file")
    svm = recalling.svm_of(record, recalling.dataset_of(opened, record))
    primal = record.row["formulation"] == "hinge-primal"
    if not (primal or conditioning.is_factored(svm, conditioned)) and len(svm.y) > MAX_EXPORTED_ROWS:
        raise InputError(
            f"a dense dual is exported up to {MAX_EXPORTED_ROWS:,} rows: run the cell with --sample"
        )
    stated = (
        conditioning.conditioned(svm, primal, conditioning.Scale())
        if conditioned
        else conditioning.as_given(svm, primal)
    )
    with replacing_path(target, ".mps") as partial:
        if not native_highs.write(MODELS[type(stated.problem)](stated.problem), str(partial)):
            raise InputError(f"HiGHS could not write {target}")
    return target
