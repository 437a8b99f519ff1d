"""Write result tables to a database: all of them or none.

A table of ours has a constraint whose name is a digest of the table's name and columns. So a table
that someone else made, copied from ours, renamed or gave another column is never replaced.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from sqlalchemy.dialects.mysql import LONGTEXT
from sqlalchemy.exc import DBAPIError, NoSuchTableError

from resolver.core.staging import check_outputs
from resolver.core.wording import quoted
from resolver.errors import OutputError
from resolver.tables.databases import urls
from resolver.tables.databases.connecting import connected, reason
from resolver.tables.databases.database import Database, Inputs
from resolver.tables.writing.files import Frames, arrow_batches

_INSERT_ROWS = 10_000
_TRANSACTIONAL_DDL = ("sqlite", "postgresql", "mssql")
_TEXT = sa.Text().with_variant(LONGTEXT(), "mysql", "mariadb").with_variant(sa.NVARCHAR(), "mssql")
# PostgreSQL alone has decimals of any length, and alone cannot add up text.
_SPECIAL_TYPES = {"totals": {"total": _TEXT.with_variant(sa.Numeric(), "postgresql")}}
_OTHER_PREFIX = "Choose another prefix. Nothing was written."


def check_tables(names: Iterable[str], url: str, prefix: str = "", inputs: Inputs = ()) -> None:
    """Refuse a database that cannot be reached, or tables that may not be replaced."""
    place = urls.parse(url)
    if (file := urls.sqlite_file(place)) and not file.exists():
        check_outputs([file])
        return
    with connected(place, writing=True) as connection:
        target = _Target(connection, place, prefix, inputs)
        for name in names:
            target.earlier(name)


def write_tables(
    tables: Mapping[str, Frames], url: str, prefix: str = "", inputs: Inputs = ()
) -> list[str]:
    """Write each table as `<prefix><name>`, a blank as NULL. Returns notes for the user."""
    place = urls.parse(url)
    with _no_empty_file(place), connected(place, writing=True) as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        target, waiting = _Target(connection, place, prefix, inputs), []
        earlier = {name: target.earlier(name) for name in tables}
        # Tables are made before any row is touched, because MySQL commits with each CREATE.
        for name, frames in tables.items():
            batches = arrow_batches(frames, keep_numbers=True)
            first = next(batches)
            table = target.prepared(name, first.schema, earlier[name])
            waiting.append((table, chain([first], batches)))
        for table, rows in waiting:
            _replace_rows(connection, table, map(_blanks_as_nulls, rows))
        try:
            connection.commit()
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            raise OutputError(
                f"The connection to {urls.public(place)} was lost as the results were committed: "
                f"{reason(error, urls.with_password(place, writing=True))}. "
                "The tables are either all new or all as they were. Write them again."
            ) from None
    return target.notes


class _Target:
    """The tables under one prefix. A prefix may start with a schema's name and a dot."""

    def __init__(self, connection: sa.Connection, url: sa.URL, prefix: str, inputs: Inputs) -> None:
        if file := urls.sqlite_file(url):
            check_outputs([file], [it for it in inputs if isinstance(it, Path)])
        sources = [it for it in inputs if isinstance(it, Database)]
        self.connection, self.inspector = connection, sa.inspect(connection)
        self.notes: list[str] = []
        schema, dot, rest = prefix.partition(".")
        in_schema = dot and schema in self.inspector.get_schema_names()
        self.schema: str | None
        self.schema, self.prefix = (schema, rest) if in_schema else (None, prefix)
        self.longest = connection.dialect.max_identifier_length
        if connection.dialect.name in ("mysql", "mariadb"):
            self.longest = 64  # The dialect gives the limit of an alias.
        self.input_sql = self._with_views(
            [it.table or it.query or "" for it in sources if _may_be_same(urls.parse(it.url), url)]
        )

    def earlier(self, name: str) -> list[str] | None:
        """The columns of the table that this one would replace, if there is one."""
        name = self.prefix + name
        if len(name.encode()) > self.longest:
            raise OutputError(f"The name {quoted(name)} is too long for a table. {_OTHER_PREFIX}")
        if not self.inspector.has_table(name, self.schema):
            return None
        if any(_mentions(sql, name) for sql in self.input_sql):
            raise OutputError(f"Writing {quoted(name)} would replace the input. {_OTHER_PREFIX}")
        table = sa.Table(name, sa.MetaData(), schema=self.schema, quote=True)
        no_rows: sa.Select[Any] = (
            sa.select(sa.literal_column("*")).select_from(table).where(sa.false())
        )
        with self.connection.execute(no_rows) as result:
            columns = [it[0] for it in result.cursor.description]
        try:
            marks = [it["name"] for it in self.inspector.get_check_constraints(name, self.schema)]
        except NoSuchTableError:  # SQLite has a table of this name in another letter case.
            marks = []
        if _mark(name, columns) not in marks:
            raise OutputError(
                f"The database has a table {quoted(name)} that Entity Curator did not write, or "
                f"whose columns were changed since. {_OTHER_PREFIX}"
            )
        return columns

    def prepared(self, name: str, schema: pa.Schema, earlier: list[str] | None) -> sa.Table:
        """The table, ready for rows. An earlier one stays if it can, with its views and grants."""
        special, name = _SPECIAL_TYPES.get(name, {}), self.prefix + name
        names = self._column_names(name, schema.names)
        columns = [
            sa.Column(own, special.get(own, _type(kind)), key=f"c{at}", quote=True)
            for at, (own, kind) in enumerate(zip(names, schema.types, strict=True))
        ]
        mark = sa.CheckConstraint("1 = 1", name=_mark(name, names))
        table = sa.Table(name, sa.MetaData(), *columns, mark, schema=self.schema, quote=True)
        if earlier is not None and earlier != names:
            if self.connection.dialect.name not in _TRANSACTIONAL_DDL:
                raise OutputError(
                    f"The table {quoted(name)} needs other columns now, and this database cannot "
                    "change them within a transaction. Drop the table, or choose another prefix."
                )
            table.drop(self.connection)
        if earlier != names:
            table.create(self.connection)
        return table

    def _column_names(self, table: str, wanted: Sequence[str]) -> list[str]:
        """Names that fit the database's limit, and differ in more than letter case."""
        names: dict[str, str] = {}
        reserved = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
        taken = reserved if self.connection.dialect.name == "postgresql" else ()
        for own in wanted:
            for copy in range(1, len(wanted) + 2):
                ending = f" ({copy})" * (copy > 1)
                cut = own.encode()[: self.longest - len(ending)].decode(errors="ignore")
                name = cut.rstrip() + ending
                if name.casefold() not in names and name not in taken:
                    break
            names[name.casefold()] = name
            if name != own:
                self.notes.append(f"In {table}, the column {quoted(own)} is named {name!r}.")
        return list(names.values())

    def _with_views(self, texts: list[str]) -> list[str]:
        """These names and queries, and the definitions of the views that they read."""
        schemas = self.inspector.get_schema_names() if texts else []
        seen = set[tuple[str | None, str]]()
        for text in texts:
            for schema in (None, *(it for it in schemas if _mentions(text, it))):
                for view in self.inspector.get_view_names(schema):
                    if _mentions(text, view) and (schema, view) not in seen:
                        seen.add((schema, view))
                        texts.append(self.inspector.get_view_definition(view, schema))
        return texts


def _may_be_same(one: sa.URL, other: sa.URL) -> bool:
    """Hosts are not compared, because one server has many names."""
    files = urls.sqlite_file(one), urls.sqlite_file(other)
    if files[0] and files[1]:
        return files[0].resolve() == files[1].resolve()
    return (one.database or one.username) == (other.database or other.username)


def _mentions(sql: str, name: str) -> bool:
    return bool(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", sql))


def _mark(table: str, columns: Sequence[str]) -> str:
    digest = hashlib.sha256(json.dumps([table, *columns]).encode()).hexdigest()
    return f"entity_curator_{digest[:15]}"


def _type(kind: pa.DataType) -> sa.types.TypeEngine[Any]:
    if pa.types.is_integer(kind):
        return sa.BigInteger()
    if pa.types.is_floating(kind):
        return sa.Double()
    return sa.Boolean() if pa.types.is_boolean(kind) else _TEXT


def _blanks_as_nulls(batch: pa.Table) -> pa.Table:
    def nulled(cells: pa.ChunkedArray) -> pa.ChunkedArray:
        if pa.types.is_floating(cells.type):
            return pc.if_else(pc.is_nan(cells), None, cells)
        is_text = cells.type in (pa.string(), pa.large_string())
        return pc.if_else(pc.equal(cells, ""), None, cells) if is_text else cells

    return pa.table(list(map(nulled, batch.columns)), [f"c{at}" for at in range(batch.num_columns)])


def _replace_rows(connection: sa.Connection, table: sa.Table, batches: Iterable[pa.Table]) -> None:
    if connection.dialect.name == "postgresql":
        # Unlike DELETE, it waits for another writer, and never cascades to someone else's table.
        name = connection.dialect.identifier_preparer.format_table(table)
        connection.exec_driver_sql(f"TRUNCATE {name}")
    else:
        connection.execute(table.delete())
    if connection.dialect.driver == "psycopg":
        from resolver.tables.databases.postgresql import copy_in

        copy_in(connection, table, batches)
        return
    for batch in batches:
        for start in range(0, len(batch), _INSERT_ROWS):
            connection.execute(table.insert(), batch.slice(start, _INSERT_ROWS).to_pylist())


@contextmanager
def _no_empty_file(url: sa.URL) -> Iterator[None]:
    """Make the folder of a new SQLite file, and take the file away if nothing was written."""
    file = urls.sqlite_file(url)
    if file is None or file.exists():
        yield
        return
    check_outputs([file])
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        if file.exists() and not file.stat().st_size:
            file.unlink()
