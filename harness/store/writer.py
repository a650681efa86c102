"""Writes a results folder, so that a stop at any moment loses no finished cell."""

import shutil
from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from types import TracebackType
from typing import Any

from filelock import FileLock, Timeout

from harness.data.dataset import Dataset
from harness.errors import InputError
from harness.store import datasets, files, table
from harness.store.folder import MARKER, STAMP, Folder, exhibit_name
from harness.store.record import Measurement, Record

OURS = (
    *(MARKER, "results.csv", "repeats.csv", "environment.json", "report.html", "report.md", "report.tex"),
    *("cells", "solutions", "logs", "datasets", "exhibits", "figures", "superseded"),
)
LOCK = ".svm-harness.lock"
MAX_FEATURE_NAMES = 10


class Writer:
    """The only one on its folder. A new folder is made by `begin`, so bad input leaves nothing behind."""

    def __init__(self, path: Path) -> None:
        self.folder = Folder(path)
        self._path = self.folder.path
        self._lock = FileLock(self._path / LOCK, timeout=0)
        self._resumes = False

    def __enter__(self) -> "Writer":
        self._resumes = self._is_ours()
        if self._resumes:
            self._acquire()
            self._rebuild()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        self._lock.release(force=True)

    def begin(self, environment: dict[str, Any]) -> None:
        if not self._resumes:
            self._path.mkdir(parents=True, exist_ok=True)
            self._acquire()
            if self._is_ours():
                raise InputError(f"another run has just written to {self._path}: run again to resume it")
            files.write_json(self._path / MARKER, STAMP)
            self._rebuild()
        self.describe(environment)

    def describe(self, environment: dict[str, Any]) -> None:
        files.write_json(self._path / "environment.json", environment)

    def add_dataset(self, fingerprint: str, dataset: Dataset, keep_arrays: bool) -> None:
        path = self.folder.file("datasets", fingerprint, ".json")
        if path.exists():
            return
        if keep_arrays:
            files.write_arrays(path.with_suffix(".npz"), datasets.to_arrays(dataset))
        names = dataset.feature_names if dataset.X.shape[1] <= MAX_FEATURE_NAMES else ()
        about = {"summary": dataset.summary, "classes": dataset.classes, "feature_names": list(names)}
        files.write_json(path, about | {"digest": datasets.digest(dataset)})

    def add(self, measured: Measurement) -> None:
        """The record goes last of a cell's files: a cell with a record is whole."""
        record, file = measured.record, self.folder.file
        cell = record.row["cell"]
        file("solutions", cell, ".npz").unlink(missing_ok=True)
        if measured.arrays:
            files.write_arrays(file("solutions", cell, ".npz"), measured.arrays)
        if measured.exhibit:
            name = exhibit_name(record.row["instance"], record.data)
            files.write_arrays(file("exhibits", name, ".npz"), measured.exhibit)
        files.write_bytes(file("logs", cell, ".log"), measured.log.encode())
        files.write_json(file("cells", cell, ".json"), asdict(record))
        files.append(self._path / "repeats.csv", table.lines(_repeats([record]), table.REPEATS))
        files.append(self._path / "results.csv", table.lines([record.row], table.RESULTS))

    def supersede(self, cells: list[str]) -> Path:
        """Moves these cells into a results folder of their own, which `compare` can read."""
        place = self._path / "superseded" / datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
        with Writer(place) as archive:
            archive.begin(self.folder.environment())
            for cell in cells:
                record = self.folder.record(cell)
                exhibit = self.folder.exhibit(record.row["instance"], record.data)
                archive.add(Measurement(record, self.folder.solution(cell), self.folder.log(cell), exhibit))
                for path in self._path.glob(f"datasets/{record.data}.*"):
                    (place / "datasets").mkdir(exist_ok=True)
                    if not (place / "datasets" / path.name).exists():
                        shutil.copy(path, place / "datasets")
        for cell in cells:
            self.folder.file("cells", cell, ".json").unlink()
        self._rebuild()
        return place

    def _is_ours(self) -> bool:
        if self._path.exists() and not self._path.is_dir():
            raise InputError(f"{self._path} is a file, and --out takes a folder")
        taken = [name for name in OURS if (self._path / name).exists()]
        if self.folder.is_ours():
            return True
        if taken:
            raise InputError(
                f"{self._path} holds a {taken[0]} that svm-harness did not write: choose another --out"
            )
        return False

    def _acquire(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"another run is writing to {self._path}: wait, or choose another --out"
            ) from None

    def _rebuild(self) -> None:
        """Makes the tables agree with the records, and touches neither if they already do."""
        records = sorted(self.folder.records(), key=lambda record: record.row["measured_at"])
        for name, rows, columns in (
            ("repeats.csv", _repeats(records), table.REPEATS),
            ("results.csv", [record.row for record in records], table.RESULTS),
        ):
            path, content = self._path / name, table.lines(rows, columns, header=True)
            if not path.exists() or sorted(path.read_bytes().splitlines()) != sorted(content.splitlines()):
                files.write_bytes(path, content)


def _repeats(records: Iterable[Record]) -> list[dict[str, Any]]:
    return [
        {"cell": record.row["cell"], "repeat": number, **timing}
        for record in records
        for number, timing in enumerate(record.timings, 1)
    ]
