"""A run in partitions, step by step. It gives the same result on one machine and on any cluster."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from resolver.core.arrays import Ints
from resolver.core.progress import Progress, silent
from resolver.model import Model
from resolver.partitions.dask_pool import DaskPool
from resolver.partitions.outputs import PartitionedResults
from resolver.partitions.pieces import LargeTable, Piece, by_place
from resolver.partitions.pools import Held, Pool, Sent, processes
from resolver.partitions.resolving import Learned
from resolver.partitions.routing import find_groups
from resolver.partitions.surveying import Survey, survey
from resolver.pipeline.dask_workers import connect
from resolver.pipeline.preparing import relevant
from resolver.pipeline.stages import Stages
from resolver.settings import Settings
from resolver.tables.lining_up import entity_columns, is_grouped
from resolver.tables.profile import ColumnProfile, check_preferred_sources

PARTITION_ROWS = 200_000
# A partition is made of this many lots of whole groups. One lot teaches what holds for all.
LOTS = 4
# A table with a smaller share of distinct rows is small once its copies count as one.
LEAST_DISTINCT = 0.05
STAGES = {
    "survey": ("Reading the table", 0.06),
    "groups": ("Finding similar records", 0.18),
    "learn": ("Learning from a sample", 0.06),
    "partitions": ("Forming entities", 0.6),
}
CUT = (
    "More than {:,} records are much alike, which is too many for one partition. If they are one "
    "entity, it is in several parts."
)


@dataclass(frozen=True, eq=False)
class Partitioned:
    results: PartitionedResults
    notes: tuple[str, ...]
    seconds: dict[str, float]


@contextmanager
def pool_at(scheduler: str | None) -> Iterator[Pool]:
    """This machine's cores, or the workers of the Dask scheduler at this address."""
    if scheduler is None:
        with processes() as pool:
            yield pool
    else:
        with connect(scheduler) as workers:
            yield DaskPool(workers)


def run(
    table: LargeTable, settings: Settings, model: Model, pool: Pool, progress: Progress = silent
) -> Partitioned | None:
    """Resolve the table, or return None if its columns show that it must be resolved whole."""
    stage = Stages(progress, len(table), STAGES)
    lot_rows, piece_rows = PARTITION_ROWS // LOTS, PARTITION_ROWS // 2
    with stage("survey") as advance:
        seen = survey(table, pool, piece_rows, lambda it: advance(it * piece_rows / len(table)))
        check_preferred_sources(seen.sources, settings)
        if seen.distinct < LEAST_DISTINCT * len(table):
            return None
        profiles = relevant(seen.sample, settings)[0]
    if not _can_be_divided(profiles):
        return None
    with stage("groups") as advance:
        groups = find_groups(seen, profiles, 2 * PARTITION_ROWS, pool, advance)
        notes = (CUT.format(2 * PARTITION_ROWS),) * groups.is_cut
        lots = groups.lots(seen.hashes, lot_rows)
    with stage("learn"):
        sample, partitions = _deal(seen, lots, pool)
        sources = seen.sources
        del seen, groups, lots
        (learned,) = pool.map(_learn, (settings, model, len(table)), [(sample,)])
        learned = replace(learned, shape=replace(learned.shape, sources=sources))
    if not _can_be_divided(learned.profiles):
        return None
    with stage("partitions") as advance:
        results = PartitionedResults.of(
            learned,
            partitions,
            len(table),
            piece_rows,
            pool,
            lambda it: advance(it / len(partitions)),
        )
    return Partitioned(results, (*learned.notes, *notes), stage.seconds)


def _can_be_divided(profiles: Sequence[ColumnProfile]) -> bool:
    """One party of a ledger, or one spelling of a column, may have most of the rows."""
    return len(entity_columns(profiles)) > 1 and not is_grouped(profiles)


def _deal(seen: Survey, lots: Ints, pool: Pool) -> tuple[Held, list[Held]]:
    """A lot of usual size, and the partitions."""
    sizes = np.bincount(lots)
    usual, count = np.argsort(sizes, kind="stable")[len(sizes) // 2], -(-len(sizes) // LOTS)
    tasks = (
        (it, lots[own.start : own.stop]) for it, own in zip(seen.pieces, seen.rows, strict=True)
    )
    *partitions, sample = pool.exchange(_by_lot, (usual, count), tasks, count + 1, lambda it: None)
    return sample, partitions


def _by_lot(job: tuple[int, int], pieces: list[Piece], lots: Ints) -> Sent:
    (sampled, count), (piece,) = job, pieces
    yield from ((place, piece.take(own)) for place, own in by_place(lots // LOTS))
    yield count, piece.take(np.flatnonzero(lots == sampled))


def _learn(job: tuple[Settings, Model, int], pieces: list[Piece]) -> Learned:
    settings, model, rows = job
    return Learned.of(Piece.join(pieces, rows).records, settings, model)
