"""The same tasks on a Dask cluster. Dask shuffles their data, spills it, and makes it again when a
worker is lost."""

import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import pandas as pd
import pyarrow as pa
from threadpoolctl import threadpool_limits

from resolver.core.memory import LEAST_ROWS, release_unused
from resolver.core.threads import on_one_core
from resolver.partitions.pools import Done, Held, Sent, Task, Tell
from resolver.pipeline.dask_workers import DaskWorkers, Sealed

_WAITING_RESULTS = 4
# An exchange is shuffled in rounds, each for some of the places. All at once, a worker would
# receive data faster than it spills.
_MOST_ROUNDS, _LEAST_PLACES = 10, 12


@dataclass(frozen=True, eq=False)
class DaskPool:
    workers: DaskWorkers

    def sees(self, sizes: Mapping[Path, int]) -> bool:
        return all(self.workers.client.run(_finds, sizes).values())

    def map(self, work: Callable[..., Done], shared: Any, tasks: Iterable[Task]) -> Iterator[Done]:
        held, pending = self.workers.share(shared), deque[Any]()
        for task in tasks:
            arguments = self._arguments(task)
            pending.append(self.workers.client.submit(_call, work, held, *arguments, pure=False))
            if len(pending) > _WAITING_RESULTS:
                yield self.workers.result(pending.popleft())
        while pending:
            yield self.workers.result(pending.popleft())

    def exchange(
        self,
        work: Callable[..., Sent],
        shared: Any,
        tasks: Iterable[Task],
        places: int,
        tell: Tell,
    ) -> list[Held]:
        held, client = self.workers.share(shared), self.workers.client
        step = max(-(-places // _MOST_ROUNDS), _LEAST_PLACES)
        rounds = [range(it, min(it + step, places)) for it in range(0, places, step)]
        parts = []
        for number, task in enumerate(tasks):
            sent = client.submit(_send, number, work, held, *self._arguments(task), pure=False)
            parts.append([client.submit(_going_to, own, sent) for own in rounds])
            del sent  # Dask may free it once its parts are made.
        for done, own in enumerate(parts):
            self.workers.wait(own[-1])
            tell(done + 1)
        return [it for own in rounds for it in self._shuffled([it.pop(0) for it in parts], own)]

    def _shuffled(self, sent: list[Any], places: range) -> list[Held]:
        import dask.dataframe

        client = self.workers.client
        with dask.config.set({"dataframe.convert-string": False}):
            frame = cast(Any, dask.dataframe).from_delayed(sent, _frame(0, ()), verify_meta=False)
            # The other method, p2p, has buffers that a worker cannot spill.
            frame = frame.set_index(
                "place", divisions=[*places, places[-1]], shuffle_method="tasks"
            )
            futures = client.futures_of(client.persist(frame))
        gathered: list[Held] = sorted(futures, key=lambda it: it.key[1])
        for future in gathered:
            self.workers.wait(future)
        return gathered

    def _arguments(self, task: Task) -> list[Any]:
        from distributed import Future

        return [it if isinstance(it, Future) else Sealed(it) for it in task]


def _finds(sizes: Mapping[Path, int]) -> bool:
    return all(path.is_file() and path.stat().st_size == size for path, size in sizes.items())


def _call(work: Callable[..., Done], shared: Sealed, *task: Sealed | pd.DataFrame) -> Done:
    def opened(argument: Sealed | pd.DataFrame) -> Any:
        if isinstance(argument, Sealed):
            return argument.content
        return list(map(_unpacked, argument.sort_values("sender")["item"]))

    threadpool_limits(1, user_api="blas")
    if sys.platform == "linux":  # As for the command, so that Arrow and NumPy share freed memory.
        pa.set_memory_pool(pa.system_memory_pool())
    with on_one_core():
        return work(shared.content, *map(opened, task))


def _send(number: int, work: Callable[..., Sent], shared: Sealed, *task: Any) -> pd.DataFrame:
    frame = _call(lambda *it: _frame(number, work(*it)), shared, *task)
    release_unused(LEAST_ROWS)
    return frame


def _going_to(places: range, sent: pd.DataFrame) -> pd.DataFrame:
    return sent[sent["place"].between(places[0], places[-1])]


def _frame(sender: int, items: Sent) -> pd.DataFrame:
    """A row for each item, since Dask shuffles rows."""
    rows = [(place, sender, _packed(item)) for place, item in items]
    frame = pd.DataFrame(rows, columns=["place", "sender", "item"])
    return frame.astype({"place": "int64", "sender": "int64", "item": object})


def _packed(item: Any) -> bytes:
    """Compressed, since a worker holds several copies of what it shuffles."""
    data = pickle.dumps(item, protocol=5)
    return len(data).to_bytes(8) + bytes(pa.compress(data, "zstd", asbytes=True))


def _unpacked(data: bytes) -> Any:
    return pickle.loads(pa.decompress(memoryview(data)[8:], int.from_bytes(data[:8]), "zstd"))
