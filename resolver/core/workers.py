"""Where a stage's tasks run. Stages cut their own chunks, so results never depend on this."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol, TypeVar

from resolver.core.threads import cores

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Done = TypeVar("Done")


class Workers(Protocol):
    def map(
        self, work: Callable[[Shared, Task], Done], shared: Shared, tasks: Sequence[Task]
    ) -> Iterator[Done]:
        """`work(shared, task)` for each task, in order."""


class Threads:
    """All the cores of this machine. The hot loops release the interpreter's lock."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count or cores()

    def map(
        self, work: Callable[[Shared, Task], Done], shared: Shared, tasks: Sequence[Task]
    ) -> Iterator[Done]:
        if len(tasks) < 2 or self._count == 1:
            yield from (work(shared, task) for task in tasks)
            return
        pool = ThreadPoolExecutor(self._count)
        try:
            yield from pool.map(partial(work, shared), tasks)
        finally:
            pool.shutdown(cancel_futures=True)
