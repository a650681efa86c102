"""What a name or path refers to."""

import os
import re
from pathlib import Path

from harness.data.builtin import BUILTIN
from harness.data.words import suggestion
from harness.errors import InputError


def is_builtin(source: object) -> bool:
    return isinstance(source, str) and source in BUILTIN


def expanded(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises on an unknown user)


def existing(source: str | os.PathLike[str]) -> Path:
    path = expanded(source)
    try:
        if os.fspath(source) and (path.is_file() or path.is_dir()):
            return path
        if os.fspath(source) and path.exists():
            raise InputError(f"{source} is not a regular file. Save the data to one first.")
        beside = [entry.name for entry in path.parent.iterdir()] if path.parent.is_dir() else []
    except OSError as error:
        raise unreadable(path, error) from error
    raise InputError(
        f"There is no file, folder or built-in data set '{source}'."
        f"{suggestion(path.name, {*beside, *BUILTIN})} The built-in sets are {', '.join(BUILTIN)}."
    )


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot read {path}: {error.strerror or error}.")


def idx_files(folder: Path) -> list[Path]:
    """The training images and labels, then the test images and labels if there are any."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if entry.is_file() and entry.name[0] != ".")
    except OSError as error:
        raise unreadable(folder, error) from error
    found: list[Path] = []
    for part in ("train", "t10k|test"):
        images, labels = (
            _idx_file(entries, rf"({part})[-_.]{kind}[-_.]idx") for kind in ("images", "labels")
        )
        if images and labels:
            found += [images, labels]
        elif images or labels or part == "train":
            lacking = part.split("|")[0] + ("-labels-idx1" if images else "-images-idx3")
            raise InputError(
                f"{folder} is a folder without {lacking}-ubyte. Name a data file, or a folder of IDX files."
            )
    return found


def _idx_file(entries: list[Path], pattern: str) -> Path | None:
    matches = [entry for entry in entries if re.search(pattern, entry.name)]
    # A file may lie beside its own packed copy, but two different sets leave the choice open.
    if len({entry.name.removesuffix(".gz").replace(".", "-") for entry in matches}) > 1:
        raise InputError(
            f"{matches[0].parent} holds both {matches[0].name} and {matches[-1].name}. Keep one set."
        )
    return matches[0] if matches else None
