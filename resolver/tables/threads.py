"""Work on several columns at once, where that is worth the start of threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_LEAST_ROWS = 20_000
# Part of the work holds the interpreter, and each column in hand takes memory.
_MOST_THREADS = 4


def map_columns(work: Callable[[Item], Result], columns: Iterable[Item], rows: int) -> list[Result]:
    """The result for each column of a table with this many rows, in order."""
    if rows < _LEAST_ROWS:
        return list(map(work, columns))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(work, columns))
