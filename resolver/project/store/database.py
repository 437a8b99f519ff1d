"""Connections and transactions. A change is on disk before its transaction returns.

Each operation has a connection of its own, so any thread or process may use a project, and the
write-ahead log is folded into the one file whenever nobody is using it. Only SQLite may open
the file: on POSIX, closing any other handle to it would drop all of this process's locks.
"""

import json
import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from resolver.core.sqlite import PROJECT_APPLICATION, address
from resolver.errors import InputError
from resolver.project.errors import Damage, StoreError
from resolver.project.store import seal

FORMAT = 4
BUSY_SECONDS = 60
_SEALED_FROM = 2


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to an existing project, which raises SQLite's errors as `StoreError`."""
    if not path.is_file():
        raise InputError(f"There is no project at {path}.")
    with _explained(path):
        uri = f"{address(path.absolute())}?{_access(path)}"
        db = sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)
        with closing(db):
            try:
                _configure(db)
            except UnicodeDecodeError as error:  # SQLite's message quotes the damaged schema.
                raise Damage from error
            _check_format(path, _pragma(db, "application_id"), format_of(db))
            yield db


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One consistent view of the project; with `write`, all of its changes or none."""
    with connected(path) as db:
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with seal.kept(db) if write and is_sealed(db) else nullcontext():
            yield db
        db.execute("COMMIT")


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """Fill a new file. The caller moves it into place afterwards, so it needs no journal."""
    with _explained(path), closing(_new_file(path)) as db:
        _configure(db)
        db.execute("PRAGMA page_size = 16384")
        db.execute("PRAGMA journal_mode = OFF")
        db.execute(f"PRAGMA application_id = {PROJECT_APPLICATION}")
        set_format(db, FORMAT)
        db.executescript(files("resolver.project.store").joinpath("schema.sql").read_text("utf-8"))
        db.execute("BEGIN")
        yield db
        seal.renew(db)
        db.execute("COMMIT")
        db.execute("PRAGMA journal_mode = WAL")


def is_writable(path: Path) -> bool:
    """Whether a project can be changed. That takes its folder too, for the write-ahead log."""
    return _may_write(path) and _may_write(path.resolve().parent)


def format_of(db: sqlite3.Connection) -> int:
    return int(_pragma(db, "user_version"))


def set_format(db: sqlite3.Connection, version: int) -> None:
    """Like any other write, this is part of the open transaction."""
    db.execute(f"PRAGMA user_version = {version}")


def check_pages(db: sqlite3.Connection, indexes: bool = False) -> None:
    """Read the whole file to find damage to its structure."""
    if _pragma(db, "integrity_check(1)" if indexes else "quick_check(1)") != "ok":
        raise Damage


def is_sealed(db: sqlite3.Connection) -> bool:
    """Whether the file is of a format whose records and decisions have checksums."""
    return format_of(db) >= _SEALED_FROM


def compact(path: Path) -> bool:
    """Rebuild the file and empty its log, so that nothing deleted is left in either.

    False if a reader kept the log from being emptied.
    """
    with connected(path) as db:
        db.execute("VACUUM")
        # This kind of checkpoint holds the write lock, so it is safe from the race in `_configure`.
        return not _pragma(db, "wal_checkpoint(TRUNCATE)")


def copy(path: Path, target: Path) -> None:
    """Write a consistent copy, also while others work on the project. Jobs are not copied."""
    with connected(path) as db, closing(_new_file(target)) as twin:
        db.backup(twin)
        twin.execute("DELETE FROM jobs")


def companions(path: Path) -> list[Path]:
    """The files that SQLite keeps beside a project while it is in use, or after a crash."""
    return [path.with_name(path.name + ending) for ending in ("-wal", "-shm")]


def get(db: sqlite3.Connection, key: str, default: int | None = None) -> Any:
    """A value of the `meta` table, which undo does not affect."""
    found = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    if found is None and default is None:
        raise Damage
    return found[0] if found else default


def put(db: sqlite3.Connection, key: str, value: str | int) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def _new_file(path: Path) -> sqlite3.Connection:
    """Create a file that only its owner may read. SQLite gives its companions the same mode."""
    path.touch(0o600)
    return sqlite3.connect(path, isolation_level=None)


def _may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _access(path: Path) -> str:
    """How to open a project. Nothing is created beside one that cannot be changed."""
    log, _ = others = companions(path.resolve())
    if not is_writable(path):
        with suppress(FileNotFoundError):
            if log.stat().st_size:
                return "mode=ro"
        return "mode=ro&immutable=1"
    # SQLite gives these the mode of the project, so they may date from when that was read-only.
    for other in others:
        with suppress(OSError):
            if not _may_write(other):
                other.chmod(stat.S_IMODE(path.stat().st_mode))
    return "mode=rw"


def _configure(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA trusted_schema = OFF")
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive's cache.
    # Up to SQLite 3.51.2, a checkpoint that starts while another connection resets the log can
    # lose committed pages. So only the last connection checkpoints, as it closes, under its lock.
    db.execute("PRAGMA wal_autocheckpoint = 0")
    db.execute("PRAGMA secure_delete = FAST")
    db.execute("PRAGMA cache_size = -65536")


def _pragma(db: sqlite3.Connection, name: str) -> Any:
    return db.execute(f"PRAGMA {name}").fetchone()[0]


def _foreign(path: Path) -> StoreError:
    return StoreError(
        f"{path.name} is not an Entity Curator project, or its start is damaged. "
        "It was left untouched."
    )


def _check_format(path: Path, application: int, version: int) -> None:
    if application != PROJECT_APPLICATION or version < 1:
        raise _foreign(path)
    if version > FORMAT:
        raise StoreError(
            f"{path.name} was saved by a newer Entity Curator (project format {version}; this "
            f"one reads up to {FORMAT}). Upgrade to open it. It was left untouched."
        )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    damaged = f"{path.name} is damaged. It was left untouched; restore it from a copy."
    try:
        yield
    except (Damage, json.JSONDecodeError) as error:
        raise StoreError(damaged) from error
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        # Python itself raises, with no code, on text that is not UTF-8.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code == sqlite3.SQLITE_CORRUPT:
            raise StoreError(damaged) from error
        if code == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from error
        cause = {
            sqlite3.SQLITE_FULL: "the disk is full",
            sqlite3.SQLITE_IOERR: "the disk failed or is full",
            sqlite3.SQLITE_BUSY: "another program is holding it",
            sqlite3.SQLITE_READONLY: "it or its folder is read-only",
            sqlite3.SQLITE_CANTOPEN: "it or its folder cannot be opened for writing",
        }.get(code, str(error))
        raise StoreError(
            f"Cannot use {path.name}: {cause}. The project is as it was after its last decision."
        ) from error
    except OSError as error:
        raise StoreError(f"Cannot use {error.filename or path}: {error.strerror}.") from error
