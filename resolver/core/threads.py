"""Run work on several threads of this process."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import pandas as pd

Item = TypeVar("Item")
Result = TypeVar("Result")

_LEAST_ROWS = 20_000
# Part of the work holds the GIL, and each column in progress takes memory.
_MOST_THREADS = 4
_has_one_core = ContextVar("has_one_core", default=False)


@contextmanager
def on_one_core() -> Iterator[None]:
    """Start no threads, in a task that runs beside one for each other core."""
    token = _has_one_core.set(True)
    try:
        yield
    finally:
        _has_one_core.reset(token)


def cores() -> int:
    """How many cores the work of this thread may use."""
    return 1 if _has_one_core.get() else os.cpu_count() or 1


def both(first: Callable[[], Item], second: Callable[[], Result]) -> tuple[Item, Result]:
    """Call two independent functions at once, and return both results."""
    if cores() == 1:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(second)
        return first(), later.result()


def map_columns(
    work: Callable[[str], Result], names: Sequence[str], cells: pd.DataFrame
) -> list[Result]:
    """The result for each named column, in order."""
    if len(cells) < _LEAST_ROWS or cores() == 1:
        return list(map(work, names))
    # The largest go first, so that none is left to run alone at the end.
    order = sorted(names, key=lambda name: -cells[name].nbytes if name in cells else 0)
    with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as pool:
        results = dict(zip(order, pool.map(work, order), strict=True))
    return [results[name] for name in names]


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """An ordered `map` on threads, with a bounded queue. Only this thread iterates `items`."""
    count = min(cores(), _MOST_THREADS)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(count) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
