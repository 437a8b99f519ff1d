"""Move rows with PostgreSQL's COPY, which is quick and gives each value as the server shows it."""

import io
import selectors
from collections.abc import Generator, Iterable, Iterator
from typing import Any

import pyarrow as pa
import sqlalchemy
from psycopg import DatabaseError, pq, sql
from pyarrow import csv

from resolver.core.headers import unique_names
from resolver.errors import InputError
from resolver.tables.texts import TYPE

_BATCH_BYTES = 4_000_000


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
    with driver.cursor().copy(f"COPY ({query}\n) TO STDOUT (FORMAT csv)"):
        for lines in _whole_lines(driver.pgconn):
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


def _whole_lines(link: pq.abc.PGconn) -> Iterator[bytearray]:
    """The output of a running COPY, in batches. Psycopg's own iterator takes ten times as long."""
    lines, next_line = bytearray(), link.get_copy_data
    with selectors.DefaultSelector() as arrival:
        arrival.register(link.socket, selectors.EVENT_READ)
        while True:
            size, line = next_line(1)
            if size > 0:
                lines += line
                if len(lines) >= _BATCH_BYTES:
                    yield lines
                    lines = bytearray()
            elif size == 0:
                arrival.select()
                link.consume_input()
            else:
                break
    for result in list(iter(link.get_result, None)):
        if result.status != pq.ExecStatus.COMMAND_OK:
            raise DatabaseError(result.get_error_message())
    if lines:
        yield lines


def _parsed(lines: bytearray, names: list[str]) -> pa.Table:
    # The empty first line keeps Arrow from taking the start of a value for a byte-order mark.
    return csv.read_csv(
        pa.py_buffer(b"\n" + lines),
        csv.ReadOptions(column_names=names, skip_rows=1, block_size=min(len(lines) + 1, 1 << 30)),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, TYPE)),
    )
