"""The tables that the default model is fitted on: generated ones, and reshaped public sets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.sets import SETS, PublicSet
from resolver.aliases import Dictionary
from resolver.arrays import Ints
from resolver.pipeline.preparing import Prepared, in_content_order, prepare
from resolver.pipeline.workers import Threads
from resolver.samples.varied import generate
from resolver.tables.profile import profile
from resolver.tables.records import Records

MOST_ROWS = 7000
RESHAPINGS = 10
GENERATED, CROWDED = 400, 250
# The share of the fitting that goes to the public sets, which are few but real.
PUBLIC_SHARE = 0.4


@dataclass(frozen=True)
class Table:
    name: str
    fold: int | None
    prepared: Prepared
    gold: Ints
    """In the engine's order."""
    weight: float


def _table(
    name: str, fold: int | None, records: Records, gold: Ints, once: bool, weight: float
) -> Table:
    order, encoded = in_content_order(records, profile(records))
    return Table(
        name, fold, prepare(order, encoded, once, Dictionary(), Threads()), gold[order], weight
    )


def _reshaped(public: PublicSet, data: Path, weight: float) -> Iterator[Table]:
    """The set as it is, and with fewer rows, duplicates or columns, or its sources unknown."""
    records, gold = public.load(data)
    random = np.random.default_rng(list(public.name.encode()))
    for shape in range(RESHAPINGS):
        entities = gold.max() + 1
        share = min(1, MOST_ROWS / len(gold)) * (1, 1, 0.6, 1, 0.5, 0.3, 0.3, 0.1)[shape % 8]
        kept = (random.random(entities) < max(share, 20 / entities))[gold]
        with_duplicates = (1, 0, 1, 0.15, 0.5)[shape % 5]
        shuffled = random.permutation(len(gold))
        first = np.zeros(len(gold), dtype=bool)
        first[shuffled[np.unique(gold[shuffled], return_index=True)[1]]] = True
        rows = np.flatnonzero(kept & (first | (random.random(entities) < with_duplicates)[gold]))
        part = records.take(rows)
        if shape >= 5 and len(part.attributes) > 3:
            dropped = [name for name in part.attributes if random.random() < 0.2][:-1]
            part = replace(part, cells=part.cells.drop(columns=dropped))
        once = public.one_per_source and shape % 3 != 2
        own = weight * (3 if shape == 0 else 1) / (RESHAPINGS + 2)
        yield _table(f"{public.name} {shape}", public.fold, part, gold[rows], once, own)


def public_tables(data: Path) -> list[Table]:
    """The public sets that may be fitted on, each in several shapes."""
    public = [each for each in SETS if each.fold is not None]
    tables = [it for each in public for it in _reshaped(each, data, PUBLIC_SHARE / len(public))]
    return [table for table in tables if len(table.prepared.pairs)]


def generated_tables() -> list[Table]:
    """Tables of every domain, and small tables of people that are crowded with relatives."""
    samples = [generate(seed) for seed in range(GENERATED)]
    relatives = ("twin", "junior", "spouse", "twin", "junior", "child", "namesake")
    for seed in range(CROWDED):
        rows = (10, 16, 25, 40, 70, 120, 300, 800)[seed % 8]
        samples.append(generate(GENERATED + seed, "people", rows, relatives[seed % len(relatives)]))
    tables = []
    for number, sample in enumerate(samples):
        records = Records.from_frame(sample.records, id="record_id", source=sample.source)
        name, weight = f"{sample.domain} {number}", (1 - PUBLIC_SHARE) / len(samples)
        tables.append(_table(name, None, records, sample.labels, sample.one_per_source, weight))
    return [table for table in tables if len(table.prepared.pairs)]
