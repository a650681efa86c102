"""`harness.verify`: holds a folder's table against its stored solutions and the data, with no solver."""

import math
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from harness.api import recalling
from harness.data.dataset import Dataset
from harness.errors import InputError
from harness.runner import judging
from harness.runner.messages import SETTLED
from harness.store.folder import Folder
from harness.store.record import Record
from harness.store.table import RESULTS
from harness.svm.certificate import certify
from harness.svm.model import Model
from harness.svm.witness import is_witness

ROUNDING = 1e-10
"""Another BLAS may move a bound by this share of it, beyond the allowance that is in its gap."""
BOUNDS = ("primal_objective", "dual_objective", "duality_gap")
OTHERS = (
    *("intercept", "margin", "n_sv", "n_free_sv", "n_bound_sv", "reported_objective"),
    *("train_accuracy", "test_accuracy", "test_correct"),
)


def verify(folder: str | Path) -> pd.DataFrame:
    """A row for each cell, with its `finding`, which is empty where all is in order."""
    opened = Folder.open(folder)
    table = opened.table()
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    records = {record.row["cell"]: record for record in opened.records()}
    findings: dict[str, list[str]] = {row["cell"]: [] for row in rows}
    for row in rows:
        record = records.get(row["cell"])
        findings[row["cell"]] += _edits(row, record) if record else ["the row has no record"]
    for cell in table["cell"][table["cell"].duplicated()]:
        findings[cell].append("the row stands twice in results.csv")
    for cell in records.keys() - findings.keys():
        findings[cell] = ["the row is missing from results.csv"]

    for _, group in groupby(
        sorted(records.values(), key=lambda record: record.data), lambda record: record.data
    ):
        _recertify(opened, list(group), findings)
    return pd.DataFrame(
        {"cell": list(findings), "finding": ["; ".join(f) or None for f in findings.values()]}
    )


def _edits(row: dict[Any, Any], record: Record) -> Iterator[str]:
    for name in RESULTS:
        value, stored = row[name], record.row.get(name)
        if (stored if stored != "" else None) != value and not _close(value, stored, 0):
            yield f"{name} is {value} in results.csv, but {stored} was measured"


def _recertify(folder: Folder, records: list[Record], findings: dict[str, list[str]]) -> None:
    dataset: Dataset | InputError
    try:
        dataset = recalling.dataset_of(folder, records[0])
    except InputError as error:
        dataset = error
    for record in records:
        found = findings[record.row["cell"]]
        try:
            found += (
                [str(dataset)] if isinstance(dataset, InputError) else _differences(folder, record, dataset)
            )
        except InputError as error:
            found.append(str(error))


def _differences(folder: Folder, record: Record, dataset: Dataset) -> Iterator[str]:
    row = record.row
    if row["verdict"] not in SETTLED and row.get("primal_objective") is None:
        return
    if not (arrays := folder.solution(row["cell"])):
        yield "the solution is missing"
        return
    svm = recalling.svm_of(record, dataset)
    if row["verdict"] == "not_separable":
        if not ("witness" in arrays and is_witness(svm, arrays["witness"])):
            yield "the stored witness does not prove that the classes overlap"
        return
    solution = recalling.solution_of(arrays)
    certificate = certify(svm, solution)
    fresh = judging.columns(svm, solution, certificate, None, row["tolerance"])
    if fresh["verdict"] != row["verdict"]:
        yield f"the row says {row['verdict']}, but the solution is {fresh['verdict']}"
        return
    if certificate.decision_values is not None and dataset.y_test is not None:
        values = Model(svm, solution.alpha, certificate).decision_values(dataset.X_test)
        fresh |= judging.test_columns(values, dataset.y_test)
    sizes = (
        ROUNDING * abs(certificate.lower),
        ROUNDING * certificate.upper,
        (certificate.upper - certificate.lower) / 100,
    )
    slack = dict.fromkeys(BOUNDS, sum(filter(math.isfinite, sizes)))
    if row["verdict"] == "certified":
        slack |= {name: 1e-6 * abs(fresh.get(name) or 0) + 1e-9 for name in OTHERS}
        slack["relative_gap"] = slack["duality_gap"] / certificate.lower
    for name, allowed in slack.items():
        if row.get(name) != fresh.get(name) and not _close(row.get(name), fresh.get(name), allowed):
            yield f"{name} is {row.get(name)}, but the solution gives {fresh.get(name)}"


def _close(first: Any, second: Any, slack: float) -> bool:
    """Also allows for a table that a spreadsheet saved again with fifteen digits."""
    numbers = isinstance(first, int | float) and isinstance(second, int | float)
    return numbers and math.isclose(first, second, rel_tol=1e-13, abs_tol=slack)
