"""Reads a results folder."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from harness.data.paths import expanded
from harness.errors import InputError
from harness.store import table
from harness.store.record import Record

FORMAT = 1
MARKER = "format.json"
STAMP = {"tool": "svm-harness", "format": FORMAT}


class Folder:
    """Each cell's record is the truth; the two CSV files are made from the records."""

    def __init__(self, path: str | Path) -> None:
        self.path = expanded(path)

    @classmethod
    def open(cls, path: str | Path) -> "Folder":
        folder = cls(path)
        if not folder.is_ours():
            raise InputError(f"{path} is not a results folder: it has no {MARKER} from svm-harness")
        return folder

    def is_ours(self) -> bool:
        stamp = _json(self.path / MARKER)
        if not isinstance(stamp, dict) or stamp.get("tool") != STAMP["tool"]:
            return False
        if stamp.get("format") != FORMAT:
            raise InputError(
                f"{self.path} has format {stamp.get('format')}, not {FORMAT}: upgrade svm-harness"
            )
        return True

    def table(self) -> pd.DataFrame:
        return table.read(self.path / "results.csv", table.RESULTS)

    def repeats(self) -> pd.DataFrame:
        return table.read(self.path / "repeats.csv", table.REPEATS)

    def environment(self) -> dict[str, Any]:
        """Of the latest run that measured anything."""
        return dict(_json(self.path / "environment.json") or {})

    def dataset(self, fingerprint: str) -> dict[str, Any]:
        """Its `summary`, `classes`, `feature_names` if they are few, and the `digest` of its arrays."""
        blank = {"summary": "", "classes": ["-1", "1"], "feature_names": [], "digest": None}
        return blank | (_json(self.file("datasets", fingerprint, ".json")) or {})

    def find(self, cell: str) -> Record | None:
        """None if there is no record, or only a damaged one."""
        try:
            return Record(**_json(self.file("cells", cell, ".json")))
        except TypeError:
            return None

    def record(self, cell: str) -> Record:
        if (found := self.find(cell)) is None:
            raise InputError(f"{self.path} has no readable record of {cell}")
        return found

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.path.glob("cells/*.json"))

    def records(self) -> Iterator[Record]:
        return filter(None, map(self.find, self.names()))

    def resolve(self, words: str) -> str:
        """The cell with this name, or the only one whose name holds these words."""
        names = self.names()
        matching = [words] if words in names else [name for name in names if words.replace(":", "-") in name]
        if len(matching) != 1:
            some = "\n  ".join((matching or names)[:15])
            raise InputError(f"{len(matching) or 'no'} cells match {words!r}. Among the names are:\n  {some}")
        return matching[0]

    def log(self, cell: str) -> str:
        path = self.file("logs", cell, ".log")
        return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""

    def solution(self, cell: str) -> dict[str, Any]:
        """Any of alpha, w, b, objective, witness, decision_values, test_decision_values and diameter."""
        return self.arrays("solutions", cell)

    def exhibit(self, instance: str, fingerprint: str) -> dict[str, Any]:
        """What `harness.svm.exhibit` kept of this SVM on this data, if anything."""
        return self.arrays("exhibits", exhibit_name(instance, fingerprint))

    def arrays(self, kind: str, name: str) -> dict[str, Any]:
        path = self.file(kind, name, ".npz")
        if not path.exists():
            return {}
        try:
            with np.load(path) as stored:
                return dict(stored)
        except (BadZipFile, EOFError, ValueError) as error:
            raise InputError(f"{path} is damaged: {error}") from error

    def file(self, kind: str, name: str, suffix: str) -> Path:
        # A name may come from an edited table, and must not lead out of the folder.
        return self.path / kind / Path(f"{name}{suffix}").name


def exhibit_name(instance: str, fingerprint: str) -> str:
    return f"{instance}-{fingerprint[:8]}"


def _json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
