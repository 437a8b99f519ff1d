"""The records, each a JSON array of its cells as typed, with a checksum.

A record's first cells stand in the table `records`, and any later ones in `revisions`.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints, Strings
from resolver.project.errors import Damage
from resolver.project.store.roster import Roster
from resolver.tables.cells import TEXT
from resolver.tables.records import Records

_CHUNK = 50_000
_Stored = tuple[int, int, str, str | None, str, int]
"""A position, a step (0 for the first cells), an id, a source, the cells, and their checksum."""
_FIRST = "SELECT position, 0, r.id, source, cells, checksum FROM"
_LATER = "SELECT position, step, id, source, cells, checksum FROM revisions"


@dataclass(frozen=True)
class Layout:
    """The table's shape. Positions from `end` on belong to an addition that was undone."""

    count: int
    columns: Sequence[str]
    id_column: str | None
    source_column: str | None
    sources: Sequence[str] | None
    """The distinct sources, if the table has any."""
    prefixed: bool
    """Whether ids start with the name of their file."""
    removed: int = 0
    """How many positions are those of removed records, which `count` leaves out."""

    @property
    def end(self) -> int:
        return self.count + self.removed

    other_ids: Sequence[str] = ()
    """The id columns of files that do not use `id_column`."""

    @classmethod
    def of(cls, records: Records) -> "Layout":
        return cls(
            count=len(records),
            columns=list(records.cells.columns),
            id_column=records.id_column,
            source_column=records.source_column,
            sources=None if records.sources is None else sorted(set(records.sources)),
            prefixed=_prefixed(records),
            other_ids=list(records.other_ids),
        )


def checksum(position: int, step: int, id: str, source: str | None, cells: str) -> int:
    return crc32(f"{position} {step} {id}\n{source}\n{cells}".encode())


def truncate(db: sqlite3.Connection, end: int) -> None:
    """Drop the records of additions that were undone and can no longer be redone."""
    db.execute("DELETE FROM records WHERE position >= ?", (end,))


def append(db: sqlite3.Connection, records: Records, first: int) -> None:
    positions = np.arange(first, first + len(records))
    query = "INSERT INTO records VALUES (?1, ?3, ?4, ?5, ?6)"
    db.executemany(query, _encoded(records, positions, 0))


def revise(db: sqlite3.Connection, records: Records, positions: Ints, step: int) -> None:
    """Give the records at these positions other cells from a step on."""
    query = "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?)"
    db.executemany(query, _encoded(records, positions, step))


def read(
    db: sqlite3.Connection, layout: Layout, roster: Roster, rows: Ints | None = None
) -> Records:
    """The records of these rows, in this order; all of them by default."""
    return _decoded(layout, _select(db, roster, rows))


def ids(db: sqlite3.Connection, roster: Roster, rows: Ints | None = None) -> list[str]:
    """The ids of these rows, without the cost of decoding their cells."""
    return [it[2] for chunk in _select(db, roster, rows) for it in chunk]


def column(db: sqlite3.Connection, layout: Layout, roster: Roster, name: str) -> "pd.Series[str]":
    at, chunks = layout.columns.index(name), _select(db, roster, None)
    return pd.Series([cells[at] for chunk in chunks for cells in _cells(chunk)], dtype=TEXT)


def sources(db: sqlite3.Connection, roster: Roster) -> Strings:
    """The source of every row; "" where there is none."""
    return np.array([it[3] or "" for chunk in _select(db, roster, None) for it in chunk], object)


def find(db: sqlite3.Connection, roster: Roster, wanted: Sequence[str]) -> Ints:
    """The row of each id, or -1."""
    positions = last_positions(db, roster, wanted)
    return np.where(positions < 0, -1, roster.rows_of(positions))


def last_positions(db: sqlite3.Connection, roster: Roster, wanted: Sequence[str]) -> Ints:
    """The position of each id, or -1. An id that was removed may have come back at a later one."""
    query = "SELECT max(position) FROM records WHERE id = ? AND position < ?"
    found = [db.execute(query, (name, roster.end)).fetchone()[0] for name in wanted]
    return np.array([-1 if it is None else it for it in found], dtype=np.int64)


def ids_at(db: sqlite3.Connection, positions: Ints) -> list[str]:
    """The ids of records that may have been removed, but not forgotten."""
    query = "SELECT r.id FROM json_each(?) CROSS JOIN records r ON position = value"
    return [it for (it,) in db.execute(query, (json.dumps(positions.tolist()),))]


def with_prefix(db: sqlite3.Connection, roster: Roster, prefix: str) -> Ints:
    """The rows whose ids start with a text."""
    query = "SELECT position FROM records WHERE id >= ? AND id < ? AND position < ?"
    found = db.execute(query, (prefix, prefix[:-1] + chr(ord(prefix[-1]) + 1), roster.end))
    rows = roster.rows_of(np.array([it for (it,) in found], dtype=np.int64))
    return rows[rows >= 0]


def check(db: sqlite3.Connection) -> None:
    """Read every record of every step to find damage."""
    for query in (f"{_FIRST} records r", _LATER):
        cursor = db.execute(query)
        while _checked(cursor.fetchmany(_CHUNK)):
            pass


def to_erase(db: sqlite3.Connection, layout: Layout, roster: Roster) -> Records:
    """Every version of each record that was removed or changed, or whose addition was undone."""
    removed = json.dumps(np.flatnonzero(roster.rows_of(np.arange(roster.end)) < 0).tolist())
    first = f"""{_FIRST} records r WHERE position >= ?
        OR position IN (SELECT value FROM json_each(?) UNION SELECT position FROM revisions)"""
    found = db.execute(first, (roster.end, removed)), db.execute(_LATER)
    return _decoded(layout, (_checked(it.fetchall()) for it in found))


def keep_only(db: sqlite3.Connection, layout: Layout, roster: Roster) -> None:
    """Erase all but this step's records, and make their present cells their first."""
    revised = np.flatnonzero(roster.revised_at[roster.positions])
    present = _encoded(read(db, layout, roster, revised), roster.positions[revised], 0)
    db.executemany("INSERT OR REPLACE INTO records VALUES (?1, ?3, ?4, ?5, ?6)", present)
    removed = np.flatnonzero(roster.rows_of(np.arange(roster.end)) < 0).tolist()
    db.executemany("DELETE FROM records WHERE position = ?", zip(removed))
    db.execute("DELETE FROM revisions")
    truncate(db, roster.end)


def _encoded(records: Records, positions: Ints, step: int) -> Iterator[_Stored]:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    for start in range(0, len(records), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        cells = map(encode, records.cells.iloc[chunk].to_numpy(object).tolist())
        sources = repeat(None) if records.sources is None else records.sources[chunk]
        for it in zip(positions[chunk].tolist(), repeat(step), records.ids[chunk], sources, cells):
            yield *it, checksum(*it)


def _decoded(layout: Layout, chunks: Iterator[list[_Stored]]) -> Records:
    names: list[str] = []
    sources: list[str | None] = []
    frames: list[pd.DataFrame] = []
    for chunk in chunks:
        names += [it[2] for it in chunk]
        sources += [it[3] for it in chunk]
        frames.append(_frame(_cells(chunk), layout.columns))
    return Records(
        ids=np.array(names, dtype=object),
        cells=frames[0] if len(frames) == 1 else pd.concat(frames, ignore_index=True),
        sources=None if layout.sources is None else np.array(sources, dtype=object),
        id_column=layout.id_column,
        source_column=layout.source_column,
        other_ids=tuple(layout.other_ids),
    )


def _frame(cells: list[list[str]], columns: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(cells, columns=list(columns), dtype=TEXT)


def _cells(chunk: list[_Stored]) -> Any:
    return json.loads("[" + ",".join([it[4] for it in chunk]) + "]")


def _checked(chunk: list[Any]) -> list[_Stored]:
    if any(checksum(at, step, id, source, it) != own for at, step, id, source, it, own in chunk):
        raise Damage
    return chunk


def _select(db: sqlite3.Connection, roster: Roster, rows: Ints | None) -> Iterator[list[_Stored]]:
    """The present version of each row, checked, in one chunk or more."""
    positions = roster.positions if rows is None else roster.positions_of(rows)
    # CROSS JOIN keeps the list as the outer loop, and so keeps its order.
    query = f"{_FIRST} json_each(?) CROSS JOIN records r ON position = value"
    for start in range(0, max(len(positions), 1), _CHUNK):
        wanted = positions[start : start + _CHUNK].tolist()
        chunk = db.execute(query, (json.dumps(wanted),)).fetchall()
        if [it[0] for it in chunk] != wanted:
            raise Damage
        steps = roster.revised_at[wanted] if roster.revisions else np.zeros(0)
        for at in np.flatnonzero(steps).tolist():
            key = wanted[at], int(steps[at])
            chunk[at] = db.execute(f"{_LATER} WHERE position = ? AND step = ?", key).fetchone()
            if chunk[at] is None:
                raise Damage
        yield _checked(chunk)


def _prefixed(records: Records) -> bool:
    """Whether the ids start with their file's name, judged by the first one."""
    if not len(records):
        return False
    first = str(records.ids[0])
    if records.id_column is None:
        return records.sources is not None and ":" in first
    return first.endswith(f":{str(records.cells[records.id_column].iloc[0]).strip()}")
