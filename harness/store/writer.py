"""Writes a results folder, so that a stop at any moment loses no finished cell."""

import shutil
from contextlib import ExitStack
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

KINDS = ("cells", "solutions", "logs", "datasets", "exhibits")
OURS = (
    *(MARKER, "results.csv", "repeats.csv", "environment.json", "report.html", "report.md", "report.tex"),
    *(*KINDS, "figures", "superseded"),
)
TABLES = {"repeats.csv": table.REPEATS, "results.csv": table.RESULTS}
LOCK = ".svm-harness.lock"
MAX_FEATURE_NAMES = 10


class Writer:
    """The only one on its folder. A new folder is made by `begin`, so bad input leaves nothing behind."""

    def __init__(self, path: Path) -> None:
        self.folder = Folder(path)
        self._path = self.folder.path
        self._lock = FileLock(self._path / LOCK, timeout=0)
        self._resumes = False
        self._described: set[str] = set()

    def __enter__(self) -> "Writer":
        self._resumes = self._is_ours()
        if self._resumes:
            self._acquire()
            with ExitStack() as on_failure:
                on_failure.callback(self._lock.release)
                for kind in KINDS:
                    files.remove_partial(self._path / kind)
                self._rebuild()
                on_failure.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        try:
            if kind is KeyboardInterrupt and self._lock.is_locked:
                self._rebuild()  # It may have come between a record and its row.
        finally:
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
        """Once in each run, as another release of a library may make other arrays from the same source."""
        if fingerprint in self._described:
            return
        self._described.add(fingerprint)
        path = self.folder.file("datasets", fingerprint, ".json")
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
        self.amend(record)
        for name, content in zip(TABLES, _lines(record), strict=True):
            files.append(self._path / name, content)

    def amend(self, record: Record) -> None:
        files.write_json(self.folder.file("cells", record.row["cell"], ".json"), asdict(record))

    def supersede(self, cells: list[str]) -> Path:
        """Moves these cells into a results folder of their own, which `compare` can read."""
        place = self._path / "superseded" / datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
        with Writer(place) as archive:
            archive.begin(self.folder.environment())
            for cell in cells:
                record = self.folder.record(cell)
                for parts in (
                    ("datasets", record.data, ".json"),
                    ("datasets", record.data, ".npz"),
                    ("exhibits", exhibit_name(record.row["instance"], record.data), ".npz"),
                    ("solutions", cell, ".npz"),
                    ("logs", cell, ".log"),
                    ("cells", cell, ".json"),
                ):
                    source, target = self.folder.file(*parts), archive.folder.file(*parts)
                    if source.exists() and not target.exists():
                        with files.replacing_path(target) as partial:
                            shutil.copyfile(source, partial)
            archive._rebuild()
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
        entries = sorted((record.row["measured_at"], *_lines(record)) for record in self.folder.records())
        for index, (name, columns) in enumerate(TABLES.items(), 1):
            path = self._path / name
            content = table.lines([], columns, header=True) + b"".join(entry[index] for entry in entries)
            if not path.exists() or sorted(path.read_bytes().splitlines()) != sorted(content.splitlines()):
                files.write_bytes(path, content)


def _lines(record: Record) -> tuple[bytes, bytes]:
    """What the record adds to each of the tables."""
    repeats = (
        {"cell": record.row["cell"], "repeat": number, **timing}
        for number, timing in enumerate(record.timings, 1)
    )
    return table.lines(repeats, table.REPEATS), table.lines([record.row], table.RESULTS)
