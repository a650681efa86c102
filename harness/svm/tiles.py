"""Runs tiles of a kernel matrix on all threads.

Each thread takes whole tiles with a single-threaded BLAS. The exponentials then run in parallel
too, on a product that is still in the cache.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

from formulations.threads import blas_threads

SIDE = 768
T = TypeVar("T")

_taken: ContextVar[tuple[ThreadPoolExecutor, int] | None] = ContextVar("taken", default=None)


def spans(length: int, side: int = SIDE) -> list[slice]:
    """An even number of near-equal slices, so that two threads finish together, or one if it is short."""
    count = 1 if length <= side // 4 else 2 * -(-length // (2 * side))
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]


def across(length: int, other: int) -> list[slice]:
    """Spans that make tiles of the usual area with a side of `other`."""
    return spans(length, max(SIDE**2 // max(other, 1), SIDE))


@contextmanager
def taking_threads() -> Iterator[tuple[ThreadPoolExecutor, int]]:
    """Takes the BLAS's threads for tiles. Left with it, they spin after each call and hold the cores."""
    if taken := _taken.get():
        yield taken
        return
    threads = max((library.num_threads for library in blas_threads().lib_controllers), default=1)
    with blas_threads().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        token = _taken.set((pool, threads))
        try:
            yield pool, threads
        finally:
            _taken.reset(token)


def lending_threads(wanted: bool) -> AbstractContextManager[object]:
    """Gives them back for a while."""
    taken = _taken.get()
    return blas_threads().limit(limits=taken[1]) if wanted and taken else nullcontext()


def each(work: Callable[[slice], T], pieces: Sequence[slice]) -> list[T]:
    if len(pieces) == 1:
        return [work(pieces[0])]
    with taking_threads() as (pool, threads):
        return list((pool.map if threads > 1 else map)(work, pieces))
