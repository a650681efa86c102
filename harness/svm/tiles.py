"""Runs tiles of a kernel matrix on all threads.

Each thread takes whole tiles with a single-threaded BLAS. The exponentials then run in parallel
too, on a product that is still in the cache.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from threadpoolctl import ThreadpoolController

SIDE = 768


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def spans(length: int, side: int = SIDE) -> list[slice]:
    """An even number of near-equal slices, so that two threads finish together, or one if it is short."""
    count = 1 if length <= side // 2 else 2 * -(-length // (2 * side))
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]


def each(work: Callable[[slice], None], pieces: Sequence[slice]) -> None:
    threads = max((library.num_threads for library in _blas().lib_controllers), default=1)
    if threads == 1 or len(pieces) == 1:
        for piece in pieces:
            work(piece)
        return
    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, pieces))
