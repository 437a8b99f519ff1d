"""Work on several columns at once, where that is worth the start of threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pandas as pd

Result = TypeVar("Result")

_LEAST_ROWS = 20_000
# Part of the work holds the interpreter, and each column in hand takes memory.
_MOST_THREADS = 4


def map_columns(
    work: Callable[[str], Result], names: Sequence[str], cells: pd.DataFrame
) -> list[Result]:
    """The result for each named column, in order."""
    if len(cells) < _LEAST_ROWS:
        return list(map(work, names))
    # The largest go first, so that none is left to run alone at the end.
    order = sorted(names, key=lambda name: -cells[name].nbytes if name in cells else 0)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        results = dict(zip(order, pool.map(work, order), strict=True))
    return [results[name] for name in names]
