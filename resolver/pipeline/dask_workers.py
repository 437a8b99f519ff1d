"""The same tasks on the workers of a Dask scheduler."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, cast

from threadpoolctl import threadpool_limits

from resolver.core.workers import Done, Shared, Task, Threads, Workers
from resolver.errors import ResolverError

SECONDS_TO_CONNECT = 10
SECONDS_FOR_WORKERS = 60
_SECONDS_BETWEEN_LOOKS = 1


@dataclass(frozen=True, eq=False)
class Sealed:
    """Keeps Dask from looking for tasks and keys inside our data."""

    content: Any


def _same(sealed: Sealed) -> Sealed:
    return sealed


def _work(work: Callable[[Any, Any], Any], shared: Sealed, task: Sealed) -> Any:
    threadpool_limits(1, user_api="blas")
    return work(shared.content, task.content)


class DaskWorkers:
    """Sends a stage's shared data once, and its tasks one by one."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self._address = client, address

    def wait_for_one(self) -> None:
        """Raise an error if the scheduler has no worker, and none joins in time."""
        try:
            self.client.wait_for_workers(1, timeout=SECONDS_FOR_WORKERS)
        except TimeoutError:
            raise ResolverError(
                f"The scheduler at {self._address} has no workers. Start one with "
                f"`dask worker {self._address}`, and run again."
            ) from None

    def map(
        self, work: Callable[[Shared, Task], Done], shared: Shared, tasks: Sequence[Task]
    ) -> Iterator[Done]:
        if not tasks:
            return
        held = self.share(shared)
        futures = [self.client.submit(_work, work, held, Sealed(it), pure=False) for it in tasks]
        try:
            while futures:
                yield self.result(futures.pop(0))
        finally:
            self.client.cancel(futures)

    def share(self, data: Any) -> Any:
        """A future of sealed data that many tasks read.

        It is a task's result, and not scattered: scattered data dies with the worker that holds it,
        while the scheduler can run a task again.
        """
        return self.client.submit(_same, Sealed(data), pure=False)

    def result(self, future: Any) -> Any:
        """Dask itself would wait for ever after the last worker has left."""
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=_SECONDS_BETWEEN_LOOKS)
            if future.status == "error":  # The timeout may be the task's own.
                return future.result()
            self.wait_for_one()

    def wait(self, future: Any) -> None:
        """As `result`, but the result stays on its worker."""
        while not future.done():
            self.wait_for_one()
            time.sleep(_SECONDS_BETWEEN_LOOKS / 20)
        if future.status in ("error", "cancelled"):
            future.result()


@contextmanager
def workers_at(scheduler: str | None) -> Iterator[Workers]:
    """This machine's cores, or the workers of the Dask scheduler at this address."""
    # Our tasks fill the cores already, and BLAS's sums depend on how many threads it has.
    with threadpool_limits(1, user_api="blas"):
        if scheduler is None:
            yield Threads()
        else:
            with connect(scheduler) as workers:
                yield workers


@contextmanager
def connect(address: str) -> Iterator[DaskWorkers]:
    """The workers of the scheduler at this address."""
    try:
        import dask
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError:
        raise ResolverError(
            'A scheduler needs the dask extra: run pip install ".[dask]" in the project\'s folder.'
        ) from None
    try:
        client = cast(Any, Client)(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ResolverError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Start one with "
            "`dask scheduler`, or leave the scheduler out to run on this machine."
        ) from None
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        workers = DaskWorkers(client, address)
        workers.wait_for_one()
        try:
            yield workers
        except (KilledWorker, FutureCancelledError) as error:
            raise ResolverError(f"The cluster at {address} lost the run: {error}") from None
