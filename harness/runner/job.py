"""One repeat of one cell, inside its own process."""

import contextlib
import ctypes
import faulthandler
import json
import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from formulations.problems import OptionError
from harness.data.dataset import Dataset
from harness.routes import solving
from harness.runner import judging, practice
from harness.runner.messages import JOB, LOG, RESULT, Job, Repeat
from harness.runner.posing import pose
from harness.svm.exhibit import exhibit
from harness.svm.model import Model, diameter

Send = Callable[..., None]

WARM_UP_GRACE = 0.5
MIN_CERTIFY_SECONDS = 600.0


class _Reporter(solving.Observer):
    """Tells the supervisor which limit holds now."""

    def __init__(self, job: Job, send: Send) -> None:
        self._job, self._send = job, send

    def solving(self, seconds_spent: float) -> None:
        self._send(limit=self._job.cell.time_limit - seconds_spent, overdue=self._job.overdue)

    def certifying(self) -> None:
        limit = max(self._job.cell.time_limit, MIN_CERTIFY_SECONDS)
        self._send(limit=limit, overdue=f"certifying passed its limit of {limit:g} s")

    def progress(self, text: str) -> None:
        print(text)
        self._send(progress=text)


def run(folder: Path, send: Send) -> None:
    try:
        repeat = _measure(folder, send)
    except MemoryError as error:
        repeat = Repeat.failed("out_of_memory", str(error) or "an allocation failed")
    except BaseException as error:  # A route may even call sys.exit.
        traceback.print_exc()
        message = f"{type(error).__name__}: {error}".strip().partition("\n")[0][:500]
        repeat = Repeat.failed("error", message, bad_option=isinstance(error, OptionError))
    _flush()
    (folder / RESULT).write_bytes(pickle.dumps(replace(repeat, peak_bytes=_peak_bytes())))


def _measure(folder: Path, send: Send) -> Repeat:
    log = os.open(folder / LOG, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    faulthandler.enable()
    job: Job = pickle.loads((folder / JOB).read_bytes())
    with (folder / "dataset").open("rb") as file:
        dataset: Dataset = pickle.load(file)
    cell, svm = job.cell, pose(dataset, job.cell.parameters)
    method = judging.method_of(cell, job.threads, job.memory_bytes)

    send(limit=cell.time_limit + WARM_UP_GRACE, overdue=job.overdue)
    with contextlib.suppress(Exception):  # If it matters, it happens again on the real problem.
        practice.warm_up(svm, method)
    _flush()
    os.ftruncate(log, 0)

    outcome = solving.solve(svm, replace(method, verbose=True), _Reporter(job, send))
    columns = judging.columns(svm, outcome.solution, outcome.certificate, outcome.witness, cell.tolerance)
    columns |= {"options": json.dumps(outcome.options, default=repr), "attempts": outcome.attempts}
    columns["strategy"] = outcome.strategy
    repeat = Repeat(columns, dict(outcome.seconds))
    if job.first or columns["verdict"] == "inaccurate":
        _add_answer(repeat, Model(svm, outcome.solution.alpha, outcome.certificate), outcome, dataset, job)
    return repeat


def _add_answer(repeat: Repeat, model: Model, outcome: solving.Outcome, dataset: Dataset, job: Job) -> None:
    solution = outcome.solution
    arrays: dict[str, Any] = {name: getattr(solution, name) for name in ("alpha", "w", "b", "objective")}
    arrays["witness"] = outcome.witness
    if outcome.witness is None and model.certificate.decision_values is not None:
        arrays["decision_values"] = model.certificate.decision_values
        arrays["diameter"] = diameter(model.svm)
        if dataset.y_test is not None:
            start = time.perf_counter()
            arrays["test_decision_values"] = values = model.decision_values(dataset.X_test)
            repeat.seconds["predict"] = time.perf_counter() - start
            repeat.columns.update(judging.test_columns(values, dataset.y_test))
        if job.exhibit and repeat.columns["verdict"] == "certified":
            repeat.exhibit.update(exhibit(model, dataset.image_shape))
    repeat.arrays.update({name: np.asarray(value) for name, value in arrays.items() if value is not None})


def _flush() -> None:
    sys.stdout.flush()
    if os.name == "posix":
        ctypes.CDLL(None).fflush(None)  # Solvers print through C's own buffers.


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
