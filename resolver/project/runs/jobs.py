"""Long work in a process of its own. The job lives in the project file, so anyone finds it again.

A worker stores its result and marks its job as done in one transaction. However it ends, the
project holds either all of the result or none.
"""

import json
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from resolver.core.processes import detached, module_call
from resolver.core.staging import staged
from resolver.errors import ResolverError
from resolver.project.store import database, history
from resolver.project.store.state import Session, State

_MODULE = "resolver.project.worker"
_DIED = (
    "The worker stopped before it had finished, perhaps for lack of memory or disk space. "
    "The project is as it was; start the job again."
)


class Cancelled(ResolverError):
    """The job was cancelled, so its result is dropped."""


@dataclass(frozen=True)
class Job:
    """`state` is running, done, failed or cancelled; `done` is the share of the work done."""

    id: int
    kind: str
    state: str
    stage: str
    done: float
    seconds: float
    seconds_left: float | None
    error: str | None

    @property
    def running(self) -> bool:
        return self.state == "running"


def without_project(session: Session) -> Session:
    """Make sure of a file for jobs that belong to no project: a project file with no records."""
    if not session.path.exists():
        with staged([session.path]) as (temporary,), database.creating(temporary) as db:
            history.start(db, session.path.stem)
    return session


def start(session: Session, kind: str, expected: int | None, **options: Any) -> Job:
    with session.writing(expected) as state:
        job = _latest(state)
        if job is not None and job.running:
            raise ResolverError("A job is already running here. Wait for it, or cancel it.")
        now = time.time()
        number = state.db.execute(
            """INSERT INTO jobs (kind, options, who, state, stage, done, started, updated)
               VALUES (?, ?, ?, 'running', 'Starting', 0, ?, ?)""",
            (kind, json.dumps(options), session.who, now, now),
        ).lastrowid
        worker = _spawn(session.path, number)
        state.db.execute(
            "UPDATE jobs SET pid = ?, born = ? WHERE id = ?",
            (worker.pid, _start_time(worker), number),
        )
        threading.Thread(target=worker.wait, daemon=True).start()
    return Job(number or 0, kind, "running", "Starting", 0.0, 0.0, None, None)


def latest(session: Session) -> Job | None:
    """The latest job. One whose worker has died counts as failed."""
    for _ in range(2):
        # A worker may finish between our view of its job and our look at its process.
        with session.reading() as state:
            job = _latest(state)
        if job is None or job.error != _DIED:
            break
    return job


def wait(session: Session, timeout: float | None = None) -> Job | None:
    """The latest job, once it has ended or the seconds have passed."""
    deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
    while (job := latest(session)) and job.running and time.monotonic() < deadline:
        time.sleep(0.1)
    return job


def cancel(session: Session) -> None:
    """Stop the running job, if any. The project stays as it is."""
    with session.writing() as state:
        query = "SELECT id, pid, born FROM jobs WHERE state = 'running'"
        running = state.db.execute(query).fetchall()
        state.db.execute(
            "UPDATE jobs SET state = 'cancelled', updated = ? WHERE state = 'running'",
            (time.time(),),
        )
    for worker in filter(None, (_worker(session.path, *row) for row in running)):
        with suppress(psutil.Error):
            # The file may come from elsewhere, so its word alone ends no process. A worker that
            # is missed here stops at its next report.
            if _MODULE not in worker.cmdline():
                continue
            for process in [worker, *worker.children(recursive=True)]:
                process.kill()
            worker.wait(timeout=2)


def claim(path: Path, number: int) -> tuple[Session, str, dict[str, Any]]:
    """For a worker: who asked for which job, with what options."""
    # Writing waits for the transaction that started this process.
    with Session(path, "").writing() as state:
        found = state.db.execute(
            "SELECT who, kind, options FROM jobs WHERE id = ? AND state = 'running'", (number,)
        ).fetchone()
    if found is None:
        raise Cancelled
    return Session(path, found[0]), found[1], json.loads(found[2])


def report(state: State, number: int, stage: str, done: float) -> None:
    _update(state, number, "running", stage, done, None)


def change_kind(state: State, number: int, kind: str) -> None:
    """Change a running job's kind, in the transaction that stores its first part's result."""
    query = "UPDATE jobs SET kind = ? WHERE id = ? AND state = 'running'"
    if not state.db.execute(query, (kind, number)).rowcount:
        raise Cancelled


def finish(state: State, number: int | None) -> None:
    """Mark a job as done, in the transaction that stores its result."""
    if number is not None:
        _update(state, number, "done", "Done", 1.0, None)


def fail(state: State, number: int, message: str) -> None:
    _update(state, number, "failed", "Failed", 0.0, message)


def _update(
    state: State, number: int, status: str, stage: str, done: float, error: str | None
) -> None:
    changed = state.db.execute(
        """UPDATE jobs SET state = ?, stage = ?, done = ?, error = ?, updated = ?
           WHERE id = ? AND state = 'running'""",
        (status, stage, done, error, time.time(), number),
    )
    if not changed.rowcount:
        raise Cancelled


def _latest(state: State) -> Job | None:
    found = state.db.execute(
        """SELECT id, kind, state, stage, done, started, updated, pid, born, error
           FROM jobs ORDER BY id DESC LIMIT 1"""
    ).fetchone()
    if found is None:
        return None
    number, kind, status, stage, done, started, updated, pid, born, error = found
    if status == "running" and _worker(state.session.path, number, pid, born) is None:
        status, error = "failed", _DIED
    seconds = max((time.time() if status == "running" else updated) - started, 0.0)
    left = None
    if status == "running" and done >= 0.05:
        # The pace up to the last report; a stage that overruns it stretches the estimate.
        left = max((updated - started) / done - seconds, seconds * (1 - done))
    return Job(number, kind, status, stage, done, seconds, left, error)


def _arguments(path: Path, number: int | None) -> list[str]:
    return [_MODULE, str(path.resolve()), str(number)]


def _spawn(path: Path, number: int | None) -> psutil.Popen:
    call = module_call(*_arguments(path, number))
    return psutil.Popen(**call, **detached(), stdout=subprocess.DEVNULL)


def _start_time(process: psutil.Process) -> float:
    """When a process began, in seconds since boot. On some systems, setting the clock moves it."""
    return float(process.create_time() - psutil.boot_time())


def _worker(path: Path, number: int, pid: int, born: float) -> psutil.Process | None:
    """The job's process, if it lives.

    Its arguments tell it from a later one with the same pid. So does its start, which can also be
    read for another user's process, and for one that has only just begun.
    """
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE and (
            abs(_start_time(process) - born) < 2
            or process.cmdline()[-3:] == _arguments(path, number)
        ):
            return process
    return None
