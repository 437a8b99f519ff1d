"""The tables that the default model is fitted on: public sets in several shapes, and a few
generated tables for what no public set shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.sets import FOLDS, PublicSet
from resolver.aliases import Dictionary
from resolver.core.arrays import Bools, Ints
from resolver.core.links import Links
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.pipeline.preparing import Prepared, prepare
from resolver.pipeline.stages import Stages
from resolver.samples import people
from resolver.samples.varied import generate
from training import careers, labelled, planting, registers, tidy
from training.labelled import Labelled

# Each kind of table's share of the fitting, which its tables divide between them.
SHARES = {
    "people": 11,
    "citations": 6,
    "places": 6,
    "catalogues": 3,
    "offers": 4,
    "names": 7,
    "works": 4,
    "payments": 1,
    "lookups": 8,
    "lists": 5,
    "parties": 4,
    "events": 8,
    "things": 10,
    "varied": 5,
    "households": 10,
    "contacts": 7,
    "look-alikes": 10,
    "spellings": 6,
    "noisy copies": 7,
    "careers": 4,
    "rewritten": 4,
}
_PLANTED = ("noisy copies", "look-alikes", "rewritten", "spellings")
REAL_TRUST = 3
MOST_ROWS = 10_000
Shape = tuple[Labelled, float]
"""A table, and its weight among those of its kind."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    kind: str
    fold: int
    is_public: bool
    weight: float
    prepared: Prepared
    gold: Ints
    """In the engine's order."""

    @staticmethod
    def of(name: str, kind: str, fold: int, is_public: bool, shape: Shape) -> "Table":
        (table, weight), stage = shape, Stages(silent)
        settings = replace(table.settings, each_row=True)
        found = prepare(table.records, settings, Dictionary(), Threads(1), stage)
        return Table(name, kind, fold, is_public, weight, found, table.gold[found.order])

    @property
    def is_linking(self) -> bool:
        return self.prepared.rates.is_linking

    @property
    def trust(self) -> float:
        """A factor on its share where trees learn how far to trust the evidence.

        The networks have met the planted noise, so only real noise shows how they fare on new data.
        """
        return REAL_TRUST if self.is_public and self.kind not in _PLANTED else 1

    def truth(self) -> Bools:
        """Whether most of the pairs of records that each candidate pair stands for are true."""
        pairs, count = self.prepared.pairs, len(self.prepared.pairs)
        spread = pairs.copies.spread(Links(pairs.left, pairs.right, np.arange(count, dtype=float)))
        origin, true = (
            spread.probability.astype(int),
            self.gold[spread.left] == self.gold[spread.right],
        )
        return 2 * np.bincount(origin, true, count) > np.bincount(origin, minlength=count)


def shares(tables: Sequence[Table]) -> list[float]:
    """Each table's share of a fit on these tables."""
    totals: defaultdict[str, float] = defaultdict(float)
    for table in tables:
        totals[table.kind] += table.weight
    return [SHARES[it.kind] * it.weight / totals[it.kind] / 100 for it in tables]


def public_tables(public: PublicSet, data: Path) -> list[Table]:
    whole = Labelled.of(*public.load(data), public.settings)
    rng, dice = np.random.default_rng(list(public.name.encode())), Random(public.name)
    shapes = {"lookups": _of_lookup, "distinct": _of_distinct}.get(public.group, _of_duplicates)
    made = [(public.kind, it) for it in shapes(whole, rng, dice)]
    if public.group != "lookups":
        few = labelled.without_sources(labelled.smaller(whole, dice.choice([60, 150, 400]), rng))
        made.append(("look-alikes", (tidy.tidy(few, dice), 1)))
        if public.kind in ("things", "places", "people"):
            made.append(("spellings", (tidy.ledger(labelled.without_sources(few), dice), 1)))
        for _ in range(2):
            noisy = planting.with_noisy_copies(labelled.smaller(whole, 1000, rng), dice)
            made.append(("noisy copies", (noisy, 1)))
    if public.kind in ("lookups", "names", "things") and dice.random() < 0.7:
        made.append(
            ("rewritten", (planting.rewritten(labelled.smaller(whole, 1500, rng), dice), 1))
        )
    return [
        Table.of(f"{public.name} {at}", kind, public.fold, True, shape)
        for at, (kind, shape) in enumerate(made)
        if len(shape[0]) > 1
    ]


def _of_lookup(whole: Labelled, rng: np.random.Generator, dice: Random) -> Iterator[Shape]:
    yield labelled.smaller(whole, 2000, rng), 4
    few = labelled.smaller(whole, dice.choice([100, 400]), rng)
    yield (labelled.without_sources(few) if dice.random() < 0.6 else few), 1


def _of_distinct(whole: Labelled, rng: np.random.Generator, dice: Random) -> Iterator[Shape]:
    yield whole, 3
    yield planting.with_planted(labelled.smaller(whole, 1500, rng), 0.03, dice), 2
    yield planting.with_planted(labelled.smaller(whole, 500, rng), 0.25, dice, changes=2), 1
    yield planting.with_planted(labelled.smaller(whole, 70, rng), 0.1, dice), 1
    share = dice.choice([0.01, 0.05, 0.3])
    yield planting.in_two_sources(labelled.smaller(whole, 800, rng), share, dice), 0.7
    recurring = planting.with_recurrences(labelled.smaller(whole, 600, rng), dice)
    yield (planting.with_planted(recurring, 0.02, dice) if dice.random() < 0.5 else recurring), 2
    for columns in (2, 3, 3, 5):
        narrow = labelled.smaller(whole, dice.choice([300, 1000]), rng)
        names = dice.sample(list(whole.cells), min(columns, whole.cells.shape[1]))
        narrow = replace(narrow, cells=narrow.cells[names])
        narrow = narrow.take(np.flatnonzero(~narrow.cells.duplicated()))
        if len(narrow) >= 100:
            yield (planting.with_planted(narrow, 0.03, dice) if columns == 3 else narrow), 0.7


def _of_duplicates(whole: Labelled, rng: np.random.Generator, dice: Random) -> Iterator[Shape]:
    def smaller(rows: int) -> Labelled:
        return labelled.smaller(whole, rows, rng)

    yield smaller(MOST_ROWS), 5
    yield labelled.with_nothing_new(labelled.without_sources(smaller(1200)), rng), 1
    yield labelled.with_nothing_new(labelled.with_fewer_columns(smaller(800), rng), rng), 1
    yield smaller(dice.choice([60, 250])), 1
    rare = labelled.with_fewer_duplicates(smaller(2500), dice.choice([0.03, 0.1, 0.3]), rng)
    yield rare, 1
    if whole.has_exclusive_sources:
        yield labelled.with_fewer_duplicates(smaller(1500), 0.6, rng), 1
    else:
        yield labelled.with_reference(smaller(800), rng), 0.5
        yield labelled.in_sloppy_sources(smaller(3000), rng), 1


def _generated(seed: int, domain: str | None, rows: int, relative: str | None = None) -> Labelled:
    return Labelled.of_sample(generate(seed, domain, rows, relative))


def _household(seed: int) -> Shape:
    """People with their relatives, namesakes and former addresses."""
    dice = Random(seed)
    rows = dice.choice([12, 20, 40, 80, 150, 300])
    match seed % 8:
        case 0 | 1:
            relative = dice.choice(["twin", "junior", "spouse", "child", "namesake"])
            return _generated(seed, "people", rows, relative), 1
        case 3 if seed % 3 == 0:
            return registers.register(seed, dice.choice([2000, 5000])), 3
        case 3:
            return Labelled.of_sample(people(dice.choice([100, 400, 1500]), seed)), 2
        case 4:
            return planting.with_regulars(registers.register(seed, rows), dice), 1
    return registers.register(seed, rows), 1


def _contacts(seed: int) -> Shape:
    return registers.contacts(seed), 1


def _varied(seed: int) -> Shape:
    rng = np.random.default_rng(seed)
    table = _generated(seed, None, rng.choice([4, 10, 30, 100, 300, 1000]))
    return (labelled.with_nothing_new(table, rng) if seed % 4 == 0 else table), 1


def _look_alikes(seed: int) -> Shape:
    domain = ("venues", "companies", None, None, None)[seed % 5]
    return tidy.tidy(_generated(seed, domain, (40, 80, 120, 300)[seed % 4]), Random(seed)), 1


def _spellings(seed: int) -> Shape:
    return tidy.ledger(_generated(seed, None, (40, 60, 150, 300)[seed % 4]), Random(seed)), 1


def _careers(seed: int) -> Shape:
    return labelled.smaller(careers.careers(seed), 1000, np.random.default_rng(seed)), 1


GENERATED = {
    "varied": (_varied, range(100)),
    "households": (_household, range(1000, 1200)),
    "contacts": (_contacts, range(5000, 5045)),
    "look-alikes": (_look_alikes, range(2000, 2240)),
    "spellings": (_spellings, range(3000, 3120)),
    "careers": (_careers, range(4000, 4030)),
}


def generated_tables(kind: str) -> list[Table]:
    """Every network sees these. Their folds only say which network scores them for the trees."""
    make, seeds = GENERATED[kind]
    return [
        Table.of(f"{kind} {seed}", kind, fold, False, make(seed))
        for seed, fold in zip(seeds, cycle(FOLDS), strict=False)
    ]
