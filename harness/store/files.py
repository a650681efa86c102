"""Writes that leave a file either as it was or complete."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

COMPRESS_FROM = 1_000_000
"""Entries of a vector. One that long is the w of sparse data, and mostly zeros."""


@contextlib.contextmanager
def replacing_path(path: Path, suffix: str = "") -> Iterator[Path]:
    """A scratch name, which takes the place of `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial{suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partial(folder: Path) -> None:
    """What a killed process left under scratch names."""
    for path in folder.glob(".*.partial"):
        path.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing_path(path) as partial:
        partial.write_bytes(content)


def write_json(path: Path, value: Any) -> None:
    write_bytes(path, json.dumps(value, indent=1, default=_plain).encode())


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    save: Any = np.savez_compressed if np.size(arrays.get("w", 0)) >= COMPRESS_FROM else np.savez
    with replacing_path(path) as partial, partial.open("wb") as file:
        save(file, **arrays)


def append(path: Path, content: bytes) -> None:
    """All of it or none, even on a full disk."""
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(content)
    except BaseException:
        os.truncate(path, size)
        raise


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)
