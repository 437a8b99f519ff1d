"""Where the tasks on partitions run, and where their data waits between two steps."""

import multiprocessing
import os
import pickle
import signal
import threading
import uuid
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import psutil
from threadpoolctl import threadpool_limits

from resolver.core.scratch import scratch
from resolver.core.threads import cores, on_one_core
from resolver.errors import ResolverError

Done = TypeVar("Done")
Held = Any
"""What an exchange sent to one place. As a task's argument it arrives as the list of those items,
in the order of the tasks that sent them."""
Task = tuple[Any, ...]
Sent = Iterable[tuple[int, Any]]
"""Items, each after its place. They are packed one by one, so a task need not hold them all."""
Tell = Callable[[int], None]
"""Is told how many tasks are done."""

BYTES_PER_PROCESS = 1_000_000_000


class Pool(Protocol):
    def sees(self, sizes: Mapping[Path, int]) -> bool:
        """Whether every worker finds files of these sizes at these paths."""

    def map(self, work: Callable[..., Done], shared: Any, tasks: Iterable[Task]) -> Iterator[Done]:
        """`work(shared, *task)` for each task, in order. Only a few results wait at a time."""

    def exchange(
        self,
        work: Callable[..., Sent],
        shared: Any,
        tasks: Iterable[Task],
        places: int,
        tell: Tell,
    ) -> list[Held]:
        """Run tasks that each send items to places, and gather what goes to each place."""


class _File:
    """What one task sent. The file is removed when nothing refers to it any more."""

    def __init__(self, path: Path) -> None:
        self.path = path
        weakref.finalize(self, path.unlink, missing_ok=True)


@dataclass(frozen=True, eq=False)
class _InFiles:
    starts: list[tuple[_File, int]]

    def read(self) -> list[Any]:
        items = []
        for file, start in self.starts:
            with file.path.open("rb") as stream:
                stream.seek(start)
                items.append(pickle.load(stream))
        return items


@dataclass(frozen=True, eq=False)
class Processes:
    """Processes of this machine, which exchange data through a folder."""

    executor: ProcessPoolExecutor
    count: int
    folder: Path

    def sees(self, sizes: Mapping[Path, int]) -> bool:
        return True

    def map(self, work: Callable[..., Done], shared: Any, tasks: Iterable[Task]) -> Iterator[Done]:
        pending: deque[tuple[Future[Done], Task]] = deque()
        for task in tasks:
            pending.append((self.executor.submit(_call, work, shared, task), task))
            if len(pending) > 2 * self.count:
                yield pending[0][0].result()
                pending.popleft()
        yield from (future.result() for future, _ in pending)

    def exchange(
        self,
        work: Callable[..., Sent],
        shared: Any,
        tasks: Iterable[Task],
        places: int,
        tell: Tell,
    ) -> list[Held]:
        held = [_InFiles([]) for _ in range(places)]
        for done, (path, starts) in enumerate(self.map(_send, (work, shared, self.folder), tasks)):
            file = _File(path)
            for place, start in starts.items():
                held[place].starts.append((file, start))
            tell(done + 1)
        return held


def _call(work: Callable[..., Done], shared: Any, task: Task) -> Done:
    with threadpool_limits(1, user_api="blas"), on_one_core():
        return work(shared, *(it.read() if isinstance(it, _InFiles) else it for it in task))


def _send(job: tuple[Callable[..., Sent], Any, Path], *task: Any) -> tuple[Path, dict[int, int]]:
    work, shared, folder = job
    items, path, starts = work(shared, *task), folder / uuid.uuid4().hex, {}
    try:
        with path.open("wb") as stream:
            for place, item in items:
                starts[place] = stream.tell()
                pickle.dump(item, stream, protocol=5)
    except OSError as error:
        raise ResolverError(
            f"Cannot keep the partitions in {folder.parent}: {error.strerror or error}. "
            "Set TMPDIR to a folder with more room."
        ) from None
    return path, starts


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def processes() -> Iterator[Processes]:
    """One process for each core, as far as the memory goes."""
    room = psutil.virtual_memory().available // BYTES_PER_PROCESS
    count, others = max(min(cores(), room), 1), multiprocessing.active_children()
    context = multiprocessing.get_context("spawn")
    with scratch() as folder, ProcessPoolExecutor(count, context, _follow_parent) as executor:
        try:
            yield Processes(executor, count, folder)
        except BrokenProcessPool:
            raise ResolverError(
                "A process of this run was ended, perhaps for lack of memory. Nothing was written."
            ) from None
        except BaseException:
            for child in set(multiprocessing.active_children()) - set(others):
                child.kill()
            raise
