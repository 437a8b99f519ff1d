"""The result tables of all partitions, in the order and with the ids that one run would give.

Entities are numbered by their first rows, which are known only when every partition is done. Until
then the first row stands for the id. The tables' rows are exchanged in blocks of the input's rows.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.canonical.notes import left_out_notes
from resolver.canonical.piece import Shape
from resolver.canonical.result_tables import TABLES, tables_of
from resolver.canonical.results import Results, entity_ids
from resolver.core.arrays import Ints, offsets, stable_order
from resolver.core.memory import release_unused
from resolver.partitions.pieces import Piece, by_place
from resolver.partitions.pools import Held, Pool, Sent, Tell
from resolver.partitions.resolving import Learned
from resolver.tables.cells import TEXT
from resolver.tables.texts import TYPE

Rows = tuple[Ints, pa.Table]
"""Rows of a result table, after the row of the input by which each is ordered."""


@dataclass(frozen=True, eq=False)
class _Job:
    learned: Learned
    rows: int
    block_rows: int

    @property
    def blocks(self) -> int:
        return -(-self.rows // self.block_rows)


@dataclass(frozen=True, eq=False)
class _Numbering:
    """A bit for each row: whether it is the first of its entity."""

    bits: Ints
    before: Ints
    """How many entities begin before each 64 rows."""

    @staticmethod
    def of(first_rows: Ints, count: int) -> "_Numbering":
        bits = np.zeros(count // 64 + 1, np.uint64)
        np.bitwise_or.at(bits, first_rows >> 6, np.uint64(1) << (first_rows & 63).astype(np.uint64))
        return _Numbering(bits, offsets(np.bitwise_count(bits)))

    def numbers(self, first_rows: Ints) -> Ints:
        up_to = self.bits[first_rows >> 6] << (63 - (first_rows & 63)).astype(np.uint64)
        return np.asarray(self.before[first_rows >> 6] + np.bitwise_count(up_to))


@dataclass(frozen=True, eq=False)
class PartitionedResults:
    """The result tables, while the pool holds them."""

    learned: Learned
    pool: Pool
    blocks: dict[str, list[Held]]
    numbering: _Numbering
    left_out: Counter[str]

    @staticmethod
    def of(
        learned: Learned,
        partitions: Sequence[Held],
        rows: int,
        block_rows: int,
        pool: Pool,
        tell: Tell,
    ) -> "PartitionedResults":
        """Resolve the partitions of a table with this many rows."""
        job, names = _Job(learned, rows, block_rows), tables_of(learned.shape)
        places = len(names) * job.blocks
        *held, totals = pool.exchange(_resolve, job, zip(partitions), places + 1, tell)
        ((numbering, left_out),) = pool.map(_add_up, rows, [(totals,)])
        blocks = {it: held[at * job.blocks : (at + 1) * job.blocks] for at, it in enumerate(names)}
        return PartitionedResults(learned, pool, blocks, numbering, left_out)

    @property
    def shape(self) -> Shape:
        return self.learned.shape

    @property
    def entity_count(self) -> int:
        return int(self.numbering.before[-1])

    def notes(self) -> list[str]:
        return left_out_notes(self.left_out, self.learned.rules)

    def table(self, name: str) -> pd.DataFrame:
        return pd.concat(self.frames(name), ignore_index=True)

    def frames(self, name: str) -> Iterator[pd.DataFrame]:
        blocks = self.pool.map(_finish, self.numbering, zip(self.blocks[name]))
        frames = (it.to_pandas(types_mapper={TYPE: TEXT}.get) for it in blocks if it is not None)
        if total := TABLES[name].total:
            yield total(pd.concat(frames, ignore_index=True), self.shape)
        else:
            yield from frames


def _resolve(job: _Job, pieces: list[Piece]) -> Sent:
    piece, names = Piece.join(pieces, job.rows), tables_of(job.learned.shape)
    pieces.clear()  # They would double the records in memory.
    canonical, confidence = job.learned.resolve(piece.records)
    first_rows = piece.rows[np.unique(canonical.entities.labels, return_index=True)[1]]
    results = Results(canonical, pa.array(first_rows).cast(TYPE), confidence)
    results.shape = job.learned.shape
    left_out = Counter(results.other_values.attributes.tolist())
    canonical.entities.release()
    release_unused(len(piece))
    yield len(names) * job.blocks, (first_rows, left_out)
    for at, name in enumerate(names):
        table = pa.Table.from_pandas(TABLES[name].build(results), preserve_index=False)
        table = table.replace_schema_metadata()
        rows = piece.rows if TABLES[name].per_record else _first_rows(table)
        # A table with no rows still has its columns.
        for block, own in [*by_place(rows // job.block_rows)] or [(0, rows)]:
            yield at * job.blocks + block, (rows[own], table.take(own))


def _first_rows(table: pa.Table) -> Ints:
    return np.asarray(table["entity_id"].cast(pa.int64()).to_numpy())


def _add_up(count: int, totals: list[tuple[Ints, Counter[str]]]) -> tuple[_Numbering, Counter[str]]:
    first_rows, left_out = zip(*totals, strict=True)
    return _Numbering.of(np.concatenate(first_rows), count), sum(left_out, Counter())


def _finish(numbering: _Numbering, parts: list[Rows]) -> pa.Table | None:
    if not parts:
        return None
    rows, tables = zip(*parts, strict=True)
    table = pa.concat_tables(tables).take(stable_order(np.concatenate(rows)))
    if "entity_id" not in table.column_names:
        return table
    ids = entity_ids(numbering.numbers(_first_rows(table)))
    return table.set_column(table.column_names.index("entity_id"), "entity_id", ids)
