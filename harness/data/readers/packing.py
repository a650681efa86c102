"""A file's bytes, unpacked within the limits."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness.data.limits import check_size
from harness.data.paths import unreadable
from harness.errors import InputError

OPENERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
CHUNK = 4 * 2**20


@contextmanager
def parsing(origin: str, form: str) -> Iterator[None]:
    """Around a library's reader, none of which lists the errors that a damaged file can cause."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{origin} cannot be read as {form}: {str(error)[:200].rstrip('.')}. Save it again."
        ) from error


def contents(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        check_size(path.name, size, size)
        data = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error
    opener = next((opener for magic, opener in OPENERS.items() if data.startswith(magic)), None)
    if opener is None:
        return data
    packed, unpacked = io.BytesIO(data), io.BytesIO()
    with parsing(path.name, "a compressed file"), opener(packed) as stream:
        while unpacked.write(stream.read(CHUNK)):
            check_size(path.name, unpacked.tell(), packed.tell())
    return unpacked.getvalue()


def archive(origin: str, data: bytes) -> zipfile.ZipFile:
    with parsing(origin, "a workbook or .npz file"):
        opened = zipfile.ZipFile(io.BytesIO(data))
    check_size(origin, sum(member.file_size for member in opened.infolist()), len(data))
    return opened
