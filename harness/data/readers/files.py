"""Which reader a file goes to. Its contents decide, since names such as a1a.t or .data say nothing."""

import codecs
import re
from pathlib import Path
from typing import TYPE_CHECKING

from harness.data.readers import packing
from harness.data.rows import Rows
from harness.data.spec import DataSpec
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.data.tables.table import Table

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
ARFF = re.compile(r"^[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)
# A row without features is a bare label, so the first row with any may come later.
LIBSVM = re.compile(r"^[ \t]*[-+\w.,]+[ \t]+(qid:\d+[ \t]+)?-?\d+:[-+\w.]+(?=\s|#|$)", re.MULTILINE)
# After a byte-order mark, if there is one. Latin-1 takes any bytes, and keeps different words different.
TEXT_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]


def read(path: Path, spec: DataSpec) -> "Rows | Table":
    origin, data = path.name, packing.contents(path)
    if data.startswith(b"PAR1"):
        from harness.data.readers import parquet

        return parquet.read(origin, data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06", OLD_EXCEL)):
        archive = None if data.startswith(OLD_EXCEL) else packing.archive(origin, data)
        if archive and not any(name.startswith("xl/") for name in archive.namelist()):
            from harness.data.readers import npz

            return npz.read(origin, data)
        from harness.data.readers import workbook

        return workbook.read(origin, data, archive, spec)
    return _read_text(origin, _text(origin, data), spec)


def _text(origin: str, data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    if not data.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16 + b" \t\r\n\0"):
        raise InputError(f"{origin} is empty.")
    text = UnicodeDammit(data, user_encodings=TEXT_ENCODINGS).unicode_markup or ""
    if text.count("\0", 0, 1000) > 3:
        raise InputError(
            f"{origin} is not a kind of file that can be read. Save it as UTF-8 text (CSV, ARFF or LIBSVM), "
            "xlsx, Parquet or .npz; for IDX files, name their folder."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_text(origin: str, text: str, spec: DataSpec) -> "Rows | Table":
    head = text[: 2**17]
    if ARFF.search(head):
        from harness.data.readers import arff

        return arff.read(origin, text)
    lines = [line for line in head.split("\n", 1000)[:1000] if len(line.partition("#")[0].split()) > 1]
    if 2 * sum(bool(LIBSVM.match(line)) for line in lines) >= max(len(lines), 1) and not _has_commas(head):
        from harness.data.readers import libsvm

        return libsvm.read(origin, text)
    from harness.data.readers import delimited

    return delimited.read(origin, text, spec)


def _has_commas(head: str) -> bool:
    """A table whose title is "Exported 12:30" is no LIBSVM file."""
    lines = [line.partition("#")[0] for line in head.split("\n", 20)[:20]]
    return any(re.search(r"[,;|]", line) and ":" not in line for line in lines)
