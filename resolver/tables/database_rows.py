"""Read a table or a query in batches, as text. Reading never changes the database."""

import re
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from sqlalchemy import URL, Connection, inspect, literal_column, select, table
from sqlalchemy.sql import quoted_name

from resolver.core.headers import unique_names
from resolver.core.scratch import scratch
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.tables import limits
from resolver.tables.cells import cell_text, check_cells, text_frame
from resolver.tables.databases import urls
from resolver.tables.databases.connecting import connected
from resolver.tables.databases.database import Database
from resolver.tables.table import ReadOptions, Table
from resolver.tables.texts import TYPE

BATCH_ROWS = 20_000

Batches = Generator[pa.Table, None, None]
"""Text columns under unique names, in at least one batch."""

_READ_ONLY = {
    "sqlite": "PRAGMA query_only = ON",
    "postgresql": "SET TRANSACTION READ ONLY",
    "mysql": "SET SESSION TRANSACTION READ ONLY",
    "mariadb": "SET SESSION TRANSACTION READ ONLY",
}
# Comments and brackets may come before a query's first word.
_SELECTS = re.compile(r"(?is)(\s|\(|--[^\n]*+|/\*.*?\*/)*+(select|with|values|table)\b")
_FINAL_SEMICOLON = re.compile(r";(\s|;|--[^\n'\"]*+)*+\Z")


def read_database(source: Database) -> Table:
    """The rows of a table, view or query. NULL is blank."""
    with connected(urls.parse(source.url)) as connection:
        if read_only := _READ_ONLY.get(connection.dialect.name):
            connection.exec_driver_sql(read_only)
        if source.table is None:
            name, sql = "query", _checked_query(connection, source.query or "")
        else:
            name, sql = source.table, _select_all(connection, source.table)
        if connection.dialect.driver == "psycopg":
            from resolver.tables.databases.postgresql import copy_out

            batches = copy_out(connection, sql)
        else:
            batches = _fetched(connection, sql)
        return replace(_collected(name, batches), origin=source)


def table_names(url: str) -> list[str]:
    """The tables and views of the default schema."""
    with connected(urls.parse(url)) as connection:
        return _names(connection, None)


def read_sqlite(name: str, content: Path | bytes, wanted: str | None) -> Table:
    """A table of a SQLite file, by default its first. Its views are code, and are not run."""
    with scratch() as folder:
        if isinstance(content, bytes):
            path = Path(folder, Path(name).name or "upload")
            path.write_bytes(content)
        else:
            path = content.absolute()
        with connected(
            URL.create("sqlite", database=str(path)), name=f"the SQLite file {name}"
        ) as connection:
            names = inspect(connection).get_table_names()
            if not names:
                raise InputError(f"{name} is a SQLite database without tables.")
            chosen = names[0] if wanted is None else _spelling(names, wanted)
            if chosen is None:
                raise _no_table(name, wanted or "", names)
            found = _collected(name, _fetched(connection, _select_all(connection, chosen)))
    others = listed([quoted(it) for it in names if it != chosen])
    notes = (f"{name} also has {others}. To read one of those, choose it (--sheet).",)
    return replace(
        found,
        format="SQLite",
        assumed=ReadOptions(sheet=chosen),
        sheets=tuple(names),
        notes=notes if others and wanted is None else (),
    )


def _names(connection: Connection, schema: str | None) -> list[str]:
    found = inspect(connection)
    names = [*found.get_table_names(schema), *found.get_view_names(schema)]
    if connection.dialect.name == "postgresql":
        names += found.get_materialized_view_names(schema)
        names += found.get_foreign_table_names(schema)  # type: ignore[attr-defined]
    return sorted(names)


def _spelling(names: Sequence[str], wanted: str) -> str | None:
    alike = [it for it in names if it.casefold() == wanted.casefold()]
    return wanted if wanted in names else alike[0] if len(alike) == 1 else None


def _no_table(where: str, wanted: str, names: Sequence[str]) -> InputError:
    known = listed([quoted(it) for it in names], 20) or "none"
    return InputError(f"{where} has no table {quoted(wanted)}. It has {known}.")


def _select_all(connection: Connection, wanted: str) -> str:
    """The SQL that reads a table. A name with a dot may also be a schema's and a table's."""
    names, schema = _names(connection, None), None
    found = _spelling(names, wanted)
    if found is None and "." in wanted:
        first, _, rest = wanted.partition(".")
        if schema := _spelling(inspect(connection).get_schema_names(), first):
            found = _spelling(names := _names(connection, schema), rest)
    if found is None:
        raise _no_table("The database", wanted, names)
    place = table(quoted_name(found, True), schema=schema and quoted_name(schema, True))
    # Compiled for the driver's own style of parameters, each % in a name would be doubled.
    dialect = type(connection.dialect)(paramstyle="named")  # type: ignore[call-arg]
    return str(select(literal_column("*")).select_from(place).compile(dialect=dialect))


def _checked_query(connection: Connection, query: str) -> str:
    """The query, once it is sure that the database will take it as one statement that reads."""
    kind = connection.dialect.name
    if kind not in _READ_ONLY:
        raise InputError(
            f"A connection to {kind} cannot be made read-only, so it runs no query. "
            "Make the query a view, and name that as the table."
        )
    # MySQL writes a file on the server even in a read-only transaction.
    to_file = kind in ("mysql", "mariadb") and re.search(r"(?i)(out|dump)file\b", query)
    if to_file or not _SELECTS.match(query):
        raise InputError("The query must be one SELECT: it may only read.")
    query = _FINAL_SEMICOLON.sub("", query)
    # Other drivers may run several statements, of which one could end the read-only transaction.
    if ";" in query and connection.dialect.driver not in ("pysqlite", "psycopg"):
        raise InputError("With this driver, a query can have a semicolon only at its end.")
    return query


def _fetched(connection: Connection, sql: str) -> Batches:
    options = {"stream_results": True, "no_parameters": True}
    with connection.exec_driver_sql(sql, execution_options=options) as result:
        names = unique_names(list(result.keys()))
        yield pa.table([pa.array([], TYPE)] * len(names), names=names)
        for rows in result.partitions(BATCH_ROWS):
            yield pa.table([_text(cells) for cells in zip(*rows, strict=True)], names=names)


def _text(cells: Sequence[object]) -> pa.Array:
    return pa.array(
        [it if type(it) is str else "" if it is None else cell_text(it) for it in cells], TYPE
    )


def _collected(name: str, batches: Batches) -> Table:
    """The batches as one table. Reading stops at the first that passes a limit."""
    kept, rows, size = [], 0, 0
    with closing(batches):
        for batch in batches:
            check_cells(batch, name, rows + 1)
            rows, size = rows + len(batch), size + batch.nbytes - 8 * len(batch) * batch.num_columns
            limits.check_shape(name, rows, batch.num_columns)
            limits.check(
                name, size, limits.UNPACKED_BYTES, "bytes", "Select fewer rows or columns."
            )
            kept.append(batch)
    whole = pa.concat_tables(kept)
    return Table(name, text_frame(whole.column_names, whole.columns), "database")
