"""Move rows with PostgreSQL's COPY, which is quick and gives each value as the server shows it."""

import io
from collections.abc import Generator, Iterable
from itertools import islice
from typing import Any

import pyarrow as pa
import sqlalchemy
from psycopg import sql
from pyarrow import csv

from resolver.core.headers import unique_names
from resolver.errors import InputError
from resolver.tables.texts import TYPE

_BATCH_ROWS = 20_000


def copy_out(connection: sqlalchemy.Connection, query: str) -> Generator[pa.Table, None, None]:
    """A query's rows as text under unique names, in at least one batch."""
    driver: Any = connection.connection.driver_connection
    # Declaring a cursor runs nothing, and is refused unless the text is one statement that reads.
    with driver.cursor("columns") as cursor:
        cursor.execute(query)
        names = unique_names([it.name for it in cursor.description or ()])
    if not names:
        raise InputError("The table has no columns.")
    yield pa.table([pa.array([], TYPE)] * len(names), names=names)
    driver.execute("SET LOCAL DateStyle = ISO")
    with driver.cursor().copy(f"COPY ({query}\n) TO STDOUT (FORMAT csv)") as copy:
        rows = iter(copy)
        while lines := b"".join(islice(rows, _BATCH_ROWS)):
            yield _parsed(lines, names)


def copy_in(
    connection: sqlalchemy.Connection, table: sqlalchemy.Table, batches: Iterable[pa.Table]
) -> None:
    """Add these rows to a table that has their columns."""
    driver: Any = connection.connection.driver_connection
    name = sql.Identifier(*filter(None, (table.schema, table.name)))
    with driver.cursor().copy(sql.SQL("COPY {} FROM STDIN (FORMAT csv)").format(name)) as copy:
        for batch in batches:
            lines = io.BytesIO()
            csv.write_csv(batch, lines, csv.WriteOptions(include_header=False))
            copy.write(lines.getbuffer())


def _parsed(lines: bytes, names: list[str]) -> pa.Table:
    # The empty first line keeps Arrow from taking the start of a value for a byte-order mark.
    return csv.read_csv(
        pa.py_buffer(b"\n" + lines),
        csv.ReadOptions(column_names=names, skip_rows=1, block_size=min(len(lines) + 1, 1 << 30)),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, TYPE)),
    )
