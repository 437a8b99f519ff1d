"""A large table as pieces of rows, from records in memory or straight from Parquet files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints, offsets, stable_order
from resolver.matching.comparing.values import Hashes
from resolver.tables.reading.parquet import Stretch, read_stretches
from resolver.tables.records import Records


@dataclass(frozen=True, eq=False)
class Piece:
    """Some records, and their rows in the whole table."""

    rows: Ints
    records: Records

    def __len__(self) -> int:
        return len(self.rows)

    def read(self) -> "Piece":
        return self

    def take(self, which: Ints) -> "Piece":
        return Piece(self.rows[which], self.records.take(which))

    def hashes(self) -> Hashes:
        """A hash of each record's cells, whatever their order."""
        hashes = np.zeros(len(self), np.uint64)
        for column in map(self.records.distinct, self.records.attributes):
            hashes += column.hashes[column.codes]
        return hashes

    @staticmethod
    def join(pieces: Sequence["Piece"], whole: int | None = None) -> "Piece":
        """One piece. If it is to stand for the table, `whole` gives the table's rows."""
        parts, rows = [it.records for it in pieces], np.concatenate([it.rows for it in pieces])
        sources = [it.sources for it in parts if it.sources is not None]
        records = replace(
            parts[0],
            ids=np.concatenate([it.ids for it in parts]),
            cells=pd.concat([it.cells for it in parts], ignore_index=True),
            sources=np.concatenate(sources) if sources else None,
            share=len(rows) / whole if whole else 1,
        )
        return Piece(rows, records)


def by_place(places: Ints) -> Iterator[tuple[int, Ints]]:
    """Each of these places, and the positions that have it."""
    order, starts = stable_order(places), offsets(np.bincount(places))
    for place in np.flatnonzero(np.diff(starts)).tolist():
        yield place, order[starts[place] : starts[place + 1]]


class Unread(Protocol):
    def read(self) -> Piece: ...


class LargeTable(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def files(self) -> Mapping[Path, int]:
        """The files that workers read, with their sizes. If none, the ids have been checked."""

    def __len__(self) -> int: ...

    def pieces(self, rows: int) -> Iterator[Unread]:
        """The table in order, about so many rows at a time."""


@dataclass(frozen=True, eq=False)
class InMemory:
    records: Records
    name: str = "The table"

    @property
    def files(self) -> Mapping[Path, int]:
        return {}

    def __len__(self) -> int:
        return len(self.records)

    def pieces(self, rows: int) -> Iterator[Unread]:
        for start in range(0, len(self), rows):
            own = np.arange(start, min(start + rows, len(self)))
            yield Piece(own, self.records.take(own))


@dataclass(frozen=True, eq=False)
class InParquet:
    """Stretches of Parquet files, the first of which begins at the row `start` of its table."""

    name: str
    columns: Sequence[str]
    stretches: Sequence[Stretch]
    id: str | None = None
    source: str | None = None
    start: int = 0

    @property
    def files(self) -> Mapping[Path, int]:
        return {it.part.path: it.part.size for it in self.stretches}

    def __len__(self) -> int:
        return sum(len(it.rows) for it in self.stretches)

    def pieces(self, rows: int) -> Iterator["InParquet"]:
        start, count, own = self.start, 0, list[Stretch]()
        for stretch in self.stretches:
            for first in range(0, len(stretch.rows), rows):
                own.append(replace(stretch, rows=stretch.rows[first : first + rows]))
                count += len(own[-1].rows)
                if count >= rows:
                    yield replace(self, stretches=own, start=start)
                    start, count, own = start + count, 0, []
        if own:
            yield replace(self, stretches=own, start=start)

    def read(self) -> Piece:
        rows = self.start + np.arange(len(self))
        table = replace(read_stretches(self.name, self.columns, self.stretches), lines=rows + 1)
        return Piece(
            rows, Records.from_table(table, self.id, self.source, first_number=self.start + 1)
        )
