"""Spread work over processes."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import joblib

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], processes: int | None, share: int
) -> Iterator[Result]:
    """Each item's result, in order, from so many processes (None: one per core).

    A process costs seconds to start, so none is started for fewer than `share` items.
    """
    count = min(processes or joblib.cpu_count(), len(items) // share)
    if count <= 1:
        return map(work, items)
    results: Iterator[Result] = joblib.Parallel(count, return_as="generator")(
        joblib.delayed(work)(item) for item in items
    )
    return results
