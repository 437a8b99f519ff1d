"""Open a connection, and turn each failure into a message without a password."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError, NoSuchModuleError, SQLAlchemyError

from resolver.core.sqlite import PROJECT_APPLICATION, address
from resolver.core.wording import quoted
from resolver.errors import InputError, OutputError
from resolver.tables.databases import urls

CONNECT_SECONDS = 20
_EXTRAS = {"psycopg": "postgresql", "pymysql": "mysql"}


@contextmanager
def connected(
    given: URL, *, writing: bool = False, name: str | None = None
) -> Iterator[Connection]:
    """A connection whose transaction is rolled back unless the caller commits it.

    Messages call the database `name`, or else by its URL.
    """
    url = urls.with_password(given, writing)
    engine, connection = _engine(url, writing), None
    try:
        with engine.connect() as connection:
            yield connection
    except (SQLAlchemyError, engine.dialect.loaded_dbapi.Error) as error:
        verb = "connect to" if connection is None else "write to" if writing else "read from"
        message = f"Cannot {verb} {name or urls.public(url)}: {reason(error, url)}."
        if connection is None and "password" in message.lower():
            message += f" A password is given in the URL or in {urls.PASSWORD}."
        # The driver's own exception may hold the URL, or the rows that were being written.
        if writing:
            raise OutputError(f"{message} Earlier results are as they were.") from None
        raise InputError(message) from None


def reason(error: Exception, url: URL) -> str:
    """The first line of what the driver or the database said."""
    cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
    text = urls.without_secrets(str(cause), url).strip() or type(cause).__name__
    return " ".join(text.splitlines()[0].split()).rstrip(".")


def _engine(url: URL, writing: bool) -> Engine:
    if file := urls.sqlite_file(url):
        if not writing and not file.is_file():
            raise InputError(f"{file}: there is no such file.")
        return create_engine(
            "sqlite://", creator=lambda: _sqlite(file, writing), poolclass=NullPool
        )
    try:
        if url.get_driver_name() in _EXTRAS:
            url = url.update_query_dict({"connect_timeout": str(CONNECT_SECONDS), **url.query})
        if url.get_driver_name() == "psycopg":
            url = url.update_query_dict({"client_encoding": "utf8"})
        if url.get_dialect().is_async:
            raise InputError(
                f"The driver {quoted(url.get_driver_name())} is asynchronous: name another."
            )
        if url.get_driver_name() == "pymysql":
            return create_engine(url, poolclass=NullPool, connect_args={"conv": _mysql_types()})
        return create_engine(url, poolclass=NullPool)
    except NoSuchModuleError:
        raise InputError(
            f"SQLAlchemy knows no database {quoted(url.drivername)}. Check the start of the URL."
        ) from None
    except ImportError:
        driver = url.get_driver_name()
        how = f"Entity Curator's extra [{_EXTRAS[driver]}]" if driver in _EXTRAS else "it with pip"
        raise InputError(f"The database driver {driver} is missing. Install {how}.") from None
    except (SQLAlchemyError, ValueError) as error:
        raise InputError(f"The database URL cannot be used: {reason(error, url)}.") from None


def _mysql_types() -> dict[object, object]:
    """PyMySQL's converters, but a TIME stays as it is shown, and a BIT is a number."""
    pymysql = import_module("pymysql")
    kinds = pymysql.constants.FIELD_TYPE
    return {**pymysql.converters.conversions, kinds.TIME: str, kinds.BIT: int.from_bytes}


def _sqlite(file: Path, writing: bool) -> sqlite3.Connection:
    uri = f"{address(file)}?mode={'rwc' if writing else 'ro'}"
    # Left to begin transactions itself, Python would commit each CREATE and DROP at once.
    db = sqlite3.connect(uri, uri=True, timeout=CONNECT_SECONDS, isolation_level=None)
    try:
        db.execute("PRAGMA trusted_schema = OFF")
        if db.execute("PRAGMA application_id").fetchone()[0] == PROJECT_APPLICATION:
            raise InputError(f"{file.name} is an Entity Curator project, not a database of tables.")
    except BaseException:
        db.close()
        raise
    return db
