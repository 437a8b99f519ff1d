"""The one way that loops are compiled: cached on disk, and free to run on several threads.

Compiled code allocates nothing; its caller passes in every array. It can then do without
reference counts, which cost an atomic operation each time that an array is passed or sliced.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])
_COMMON: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a loop that Python calls."""
    return cast(Function, njit(cache=True, nogil=True, **_COMMON)(function))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    options: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
    return cast(Function, njit(**options, **_COMMON)(function))
