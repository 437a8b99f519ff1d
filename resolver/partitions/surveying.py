"""The first pass over a large table: read it, check its ids, and draw a sample by content."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints, Strings, scramble
from resolver.matching.comparing.values import Hashes
from resolver.partitions.pieces import LargeTable, Piece, Unread, by_place
from resolver.partitions.pools import Held, Pool, Sent, Tell
from resolver.tables.cells import TEXT
from resolver.tables.records import Records
from resolver.tables.table import Table

# The sample has at most this many copies of one record.
MOST_COPIES = 20


@dataclass(frozen=True, eq=False)
class Survey:
    pieces: list[Held]
    rows: list[range]
    """The rows of each piece."""
    hashes: Hashes
    """Of each row's content."""
    sample: Records
    distinct: float
    """About how many different rows the table has."""
    sources: list[str]


@dataclass(frozen=True)
class _Job:
    pieces: int
    sampled: float
    checks_ids: bool


@dataclass(frozen=True, eq=False)
class _Seen:
    hashes: Hashes
    sample: Piece
    sources: set[str]


def survey(table: LargeTable, pool: Pool, piece_rows: int, tell: Tell) -> Survey:
    """The sample is about as large as a piece.

    Raises `BadIds` if the id column is blank somewhere, or repeats.
    """
    count = len(table) // piece_rows + 1
    job = _Job(count, piece_rows / len(table), bool(table.files))
    held = pool.exchange(_read, job, enumerate(table.pieces(piece_rows)), 3 * count, tell)
    pieces, ids, reports = (held[it * count : (it + 1) * count] for it in range(3))
    seen = [it for own in pool.map(_fetch, None, zip(reports)) for it in own]
    sample = _few_copies(Piece.join([it.sample for it in seen]))
    records = replace(sample.records, share=len(sample) / len(table))
    if job.checks_ids and records.id_column:
        list(pool.map(_check_ids, (table.name, records.id_column), zip(ids)))
    ends = np.cumsum([0, *(len(it.hashes) for it in seen)]).tolist()
    return Survey(
        pieces[: len(seen)],
        list(map(range, ends, ends[1:])),
        np.concatenate([it.hashes for it in seen]),
        records,
        len(np.unique(sample.hashes())) / min(job.sampled, 1),
        sorted(set().union(*(it.sources for it in seen))),
    )


def _read(job: _Job, number: int, unread: Unread) -> Sent:
    piece = unread.read()
    everything, records, hashes = np.arange(len(piece)), piece.records, piece.hashes()
    drawn = _few_copies(piece.take(everything[scramble(hashes) / 2.0**64 < job.sampled]))
    seen = _Seen(hashes, drawn, set(() if records.sources is None else records.sources))
    # `take` leaves the columns' caches behind.
    yield number, piece.take(everything)
    yield 2 * job.pieces + number, seen
    if job.checks_ids and records.id_column:
        places = pd.util.hash_array(records.ids, categorize=False) % np.uint64(job.pieces)
        for place, own in by_place(places.astype(np.int64)):
            yield job.pieces + place, (piece.rows[own], records.ids[own])


def _few_copies(piece: Piece) -> Piece:
    hashes = pd.Series(piece.hashes())
    return piece.take(np.flatnonzero(hashes.groupby(hashes).cumcount() < MOST_COPIES))


def _fetch(_: None, items: list[_Seen]) -> list[_Seen]:
    return items


def _check_ids(named: tuple[str, str], parts: Sequence[tuple[Ints, Strings]]) -> None:
    if not parts:
        return
    (name, column), (rows, ids) = named, map(np.concatenate, zip(*parts, strict=True))
    for repeated in ids[pd.Index(ids).duplicated()][:1]:
        cells = pd.DataFrame({column: ids[ids == repeated]}, dtype=TEXT)
        Records.from_table(Table(name, cells, "parquet", lines=rows[ids == repeated] + 1), column)
