"""Control of the BLAS libraries' threads."""

from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def blas_threads() -> ThreadpoolController:
    """Found once: looking for the libraries takes longer than a small factorisation."""
    return ThreadpoolController().select(user_api="blas")
