"""Sizes past which input is refused, each checked before the memory is asked for."""

from harness.errors import InputError

MAX_BYTES = 4 * 2**30
MAX_CELLS = 250_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_COLUMNS = 100_000
MAX_INDEX = 100_000_000
MAX_CATEGORIES = 10_000
MAX_MAGNITUDE = 1e150
"""Squares of larger numbers overflow."""
MAX_RATIO = 200
ANY_RATIO_BYTES = 64 * 2**20


def check_cells(what: str, rows: int, columns: int, fix: str, limit: int = MAX_CELLS) -> None:
    if rows * columns > limit:
        raise InputError(
            f"{what}: {rows:,} rows by {columns:,} columns is over the limit of {limit:,} cells. {fix}"
        )


def check_columns(origin: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{origin} has {columns:,} columns, over a table's limit of {MAX_COLUMNS:,}. "
            "Save it as .npz or in LIBSVM format."
        )


def check_size(origin: str, unpacked: int, packed: int) -> None:
    if unpacked > MAX_BYTES:
        raise InputError(f"{origin} holds more than the limit of {MAX_BYTES // 2**30} GiB. Save fewer rows.")
    if unpacked > max(ANY_RATIO_BYTES, MAX_RATIO * packed):
        raise InputError(
            f"{origin} unpacks to more than the limit of {MAX_RATIO} times its size. "
            "If it is what you meant, save it without compression."
        )
