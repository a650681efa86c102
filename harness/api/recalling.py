"""The data, SVM and solution behind a stored cell."""

from dataclasses import fields
from typing import Any

from formulations.problems import Solution
from harness.data.dataset import Dataset
from harness.data.loading import load
from harness.data.spec import DataSpec
from harness.errors import InputError
from harness.routes.function_adapter import as_solution
from harness.runner.cells import Parameters
from harness.runner.options import field_name
from harness.runner.posing import pose
from harness.store import datasets
from harness.store.folder import Folder
from harness.store.record import Record
from harness.svm.problem import Svm


def dataset_of(folder: Folder, record: Record) -> Dataset:
    """Read again from where it came, and refused if it is no longer what was solved."""
    about = folder.dataset(record.data)
    if "data" in record.request:
        dataset = load(DataSpec(**_options(record, DataSpec)))
    elif arrays := folder.arrays("datasets", record.data):
        dataset = datasets.from_arrays(arrays, about["classes"])
    else:
        raise InputError(f"the folder's copy of {record.row['dataset']} is missing")
    if datasets.digest(dataset) != about["digest"]:
        raise InputError(
            f"the data has changed since it was solved: {record.request.get('data', 'the copy')}"
        )
    return dataset


def svm_of(record: Record, dataset: Dataset) -> Svm:
    options = _options(record, Parameters)
    if options.get("class_weight") == "balanced":
        options["class_weight"] = {}
    return pose(dataset, Parameters(**options))


def solution_of(arrays: dict[str, Any]) -> Solution:
    return as_solution(
        Solution(arrays.get("alpha"), arrays.get("w"), arrays.get("b"), arrays.get("objective"))
    )


def _options(record: Record, kind: Any) -> dict[str, Any]:
    given = {field_name(flag): tuple(v) if isinstance(v, list) else v for flag, v in record.request.items()}
    return {field.name: given[field.name] for field in fields(kind) if field.name in given}
