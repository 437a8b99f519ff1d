"""Open a project file, and turn the functions that work on one into methods."""

import atexit
import getpass
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from resolver.core.scratch import scratch
from resolver.project import migrations
from resolver.project.forgetting import erasing
from resolver.project.store import database, parts, rows, seal
from resolver.project.store.keys import Key
from resolver.project.store.state import Session, State

CHECKED_BYTES = 64_000_000
"""A smaller file is read through for damage when a process first opens it."""

P = ParamSpec("P")
T = TypeVar("T")


class _Open(Protocol):
    @property
    def _session(self) -> Session: ...


def session_for(path: Path, who: str | None) -> Session:
    return Session(path.expanduser().absolute(), who or _login())


def prepare(session: Session) -> Session:
    """Refuse a foreign, newer or damaged file without changing it, and upgrade an older one."""
    path = session.path
    with session.reading() as state:
        status, version = path.stat(), database.format_of(state.db)
        check_seal(path)
        state.required(Key.LAYOUT).read()
        unfinished = erasing.is_unfinished(state)
    if status.st_size <= CHECKED_BYTES:
        _check_pages_once(path, status.st_ino)
    if not database.is_writable(path):
        is_older = version < database.FORMAT
        return (
            replace(session, stand_in=_upgraded_copy(path, _edition(path))) if is_older else session
        )
    if version < database.FORMAT:
        migrations.upgrade(session)
    if unfinished:
        erasing.finish(session)
    return session


def check_seal(path: Path) -> None:
    """Compare the checksum of the decisions and the history, if the file has changed since."""
    _check_seal_once(path, _edition(path))


def check_whole(path: Path) -> None:
    """Read all of a file, and compare every checksum."""
    with database.transaction(path) as db:
        database.check_pages(db, indexes=True)
        if database.is_sealed(db):
            seal.check(db)
            rows.check(db)
        parts.check(db)


def query(read: Callable[Concatenate[State, P], T]) -> Callable[Concatenate[_Open, P], T]:
    """A function of a project's state as a method that runs it on one consistent view."""

    @wraps(read)
    def method(project: _Open, /, *args: P.args, **options: P.kwargs) -> T:
        with project._session.reading() as state:
            return read(state, *args, **options)

    return method


def command(act: Callable[Concatenate[Session, P], T]) -> Callable[Concatenate[_Open, P], T]:
    """A function that runs its own transactions as a method."""

    @wraps(act)
    def method(project: _Open, /, *args: P.args, **options: P.kwargs) -> T:
        return act(project._session, *args, **options)

    return method


def _edition(path: Path) -> object:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=256)
def _check_pages_once(path: Path, inode: int) -> None:
    with database.transaction(path) as db:
        database.check_pages(db)


@lru_cache(maxsize=256)
def _check_seal_once(path: Path, edition: object) -> None:
    with database.transaction(path) as db:
        if database.is_sealed(db):
            seal.check(db)


@cache
def _upgraded_copy(path: Path, edition: object) -> Path:
    """An upgraded copy in a scratch folder, which is deleted when this process ends."""
    cleanup = ExitStack()
    atexit.register(cleanup.close)
    copy = cleanup.enter_context(scratch()) / path.name
    database.copy(path, copy)
    migrations.upgrade(Session(copy, ""))
    return copy


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"
