"""The tables that the default model is fitted on: reshaped public sets, and generated ones."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.sets import LOOKUPS, SETS, PublicSet
from resolver.aliases import Dictionary
from resolver.canonical import Rules
from resolver.clustering.hypotheses import provisional_rules
from resolver.core.arrays import Ints
from resolver.core.links import Links
from resolver.pipeline.preparing import Prepared, prepare
from resolver.pipeline.sources import exclusive_sources
from resolver.pipeline.steps import evidence
from resolver.pipeline.workers import Threads
from resolver.samples import Sample, citations, people
from resolver.samples.varied import generate
from resolver.tables.profile import profile
from training import labelled, shapes, tidy
from training.labelled import Labelled
from training.registers import register
from training.regulars import listings, regulars

# Each kind of table's share of the fitting, which its tables divide between them.
SHARES = {
    "citations": 7,
    "people": 8,
    "places": 4,
    "catalogues": 4,
    "offers": 6,
    "names": 6,
    "works": 5,
    "payments": 2,
    "lookups": 10,
    "varied": 15,
    "relatives": 8,
    "registers": 8,
    "large entities": 8,
    "containers": 6,
    "events": 5,
    "regulars": 3,
    "listings": 3,
    "contacts": 2,
    "tidy": 14,
    "ledgers": 4,
    "measurements": 2,
}
SHAPES = 14
ROWS = (4000, 2500, 1500, 800, 3000, 300, 100)
VARIED, CROWDED, COMMON_NAMES, WIDE, CHAINS = 260, 120, 24, 20, 24
TIDY, LEDGERS, MEASUREMENTS, LARGE, CONTACTS = 280, 60, 24, 70, 30
CONTAINERS, EVENTS, REGISTERS, REGULARS, LISTINGS = 48, 40, 180, 60, 60


@dataclass(frozen=True)
class Table:
    name: str
    kind: str
    fold: int | None
    prepared: Prepared
    gold: Ints
    """In the engine's order."""
    weight: float
    rules: Rules


def prepared(name: str, kind: str, fold: int | None, table: Labelled, weight: float = 1) -> Table:
    """A table as far as its candidate pairs, by the product's own steps."""
    records, settings = table.records, table.settings
    profiles, order, encoded = evidence(records, profile(records), settings)
    exclusive = exclusive_sources(records, settings.one_per_source, settings.reference)[order]
    found = prepare(order, encoded, exclusive, Dictionary(), Threads())
    # There is no model yet to suggest the entities that canonical rules are fitted to.
    alike = found.pairs.copies.spread(
        Links(found.pairs.left, found.pairs.right, found.pairs.cosine + 0.1)
    )
    rules = provisional_rules(records, order, alike, profiles, settings, {})
    return Table(name, kind, fold, found, table.gold[order], weight, rules)


def weighted(tables: list[Table]) -> list[float]:
    """Each table's share of a fit on these tables."""
    totals: defaultdict[str, float] = defaultdict(float)
    for table in tables:
        totals[table.kind] += table.weight
    return [SHARES[it.kind] * it.weight / totals[it.kind] / 100 for it in tables]


def _reshaped(public: PublicSet, whole: Labelled) -> Iterator[tuple[Labelled, float]]:
    dice = np.random.default_rng(list(public.name.encode()))
    yield whole, 4
    if public.is_lookup:
        yield labelled.smaller(whole, dice.choice([100, 400, 1000]), dice), 1
        yield labelled.without_sources(labelled.smaller(whole, dice.choice([200, 1000]), dice)), 1
        return
    for shape in range(SHAPES):
        table = labelled.smaller(whole, ROWS[shape % len(ROWS)], dice)
        table = labelled.with_fewer_duplicates(table, (1, 1, 0.15, 1, 0.5, 0)[shape % 6], dice)
        if shape >= len(ROWS):
            table = labelled.with_fewer_columns(table, dice)
        if shape in {"citations": (2, 4, 8, 11), "works": (4, 8)}.get(public.kind, ()):
            table = shapes.with_container_columns(table, dice) if shape % 4 else table
            table = shapes.in_containers(table, dice)
        if shape % 3 == 1:
            table = labelled.without_sources(table)
        if shape % 7 == 2:
            table = labelled.with_reference(table, dice)
        yield labelled.with_nothing_new(table, dice) if shape % 4 != 2 else table, 1


def public_tables(data: Path) -> Iterator[Table]:
    for public in SETS + LOOKUPS:
        whole = Labelled.of(*public.load(data), public.settings)
        for shape, (table, weight) in enumerate(_reshaped(public, whole)):
            yield prepared(f"{public.name} {shape}", public.kind, public.fold, table, weight)


def _with_relatives() -> Iterator[Sample]:
    seeds = count(VARIED)
    # Small tables of people, crowded with relatives.
    relatives = cycle(("twin", "junior", "spouse", "twin", "junior", "child", "namesake"))
    for rows in islice(cycle((10, 16, 25, 40, 70, 120, 300, 800)), CROWDED):
        yield generate(next(seeds), "people", rows, next(relatives))
    # Large tables in which different people share their whole name by chance.
    for rows, reach in islice(zip(cycle((1500, 3000, 5000)), cycle((0.45, 0.6))), COMMON_NAMES):
        yield generate(next(seeds), "patients", rows, reach=reach)
    # Wide tables, in which relatives share most of the columns.
    for rows in islice(cycle((30, 100, 400, 1000, 2500)), WIDE):
        sample = people(rows, 1000 + next(seeds))
        dropped = sample.records.columns[3:][np.random.default_rng(next(seeds)).random(8) < 0.15]
        yield replace(sample, records=sample.records.drop(columns=dropped))
    # Places that share their head office's name, phone and owner.
    for rows in islice(cycle((60, 300, 1000)), CHAINS):
        yield generate(next(seeds), "venues", rows, "outlet")


def _varied(sample: Sample, number: int) -> Labelled:
    """Some generated tables are garbled, reshaped, or lose all their duplicates."""
    table, dice = Labelled.of_sample(sample), np.random.default_rng(number)
    table = labelled.smaller(table, 5000 if sample.domain == "patients" else 2500, dice)
    if number % 3 == 2 and len(table) >= 200 and table.cells.shape[1] >= 4:
        table = labelled.garbled(table, dice)
    if sample.domain != "people" and number % 7 == 1:
        table = labelled.with_fewer_duplicates(table, 0, dice)
    if number % 5 == 1 and sample.domain not in ("people", "patients") and len(table) >= 100:
        table = shapes.in_containers(labelled.with_fewer_duplicates(table, 0.3, dice), dice)
    if number % 8 == 3 and len(table) >= 20:
        table = labelled.with_reference(table, dice)
    return labelled.with_nothing_new(table, dice) if number % 4 == 0 else table


def _plain(seed: int, rows: int) -> Labelled:
    return Labelled.of_sample(generate(seed, rows=rows))


def _contained(seed: int) -> Labelled:
    """Works that share a container: with few duplicates, or each cited many times."""
    dice = np.random.default_rng(seed)
    if seed % 3 == 0:
        source = Labelled.of_sample(citations(dice.choice([400, 1500]), seed))
    else:
        source = Labelled.of_sample(generate(seed, "citations", dice.choice([300, 800, 1500])))
    source = labelled.without_sources(source)
    if seed % 2:
        source = labelled.with_fewer_duplicates(source, dice.choice([0.1, 0.4, 1]), dice)
    source = shapes.with_container_columns(source, dice) if dice.random() < 0.6 else source
    table = shapes.in_containers(source, dice)
    if seed % 2 == 0:
        table = shapes.large_entities(labelled.smaller(table, 500, dice), Random(seed), 0.1)
    return labelled.smaller(table, 1500, dice)


def generated_tables() -> Iterator[Table]:
    for kind, samples in (
        ("varied", map(generate, range(VARIED))),
        ("relatives", _with_relatives()),
    ):
        for number, sample in enumerate(samples):
            weight = 2 if len(sample.records) >= 1000 else 1
            yield prepared(f"{sample.domain} {number}", kind, None, _varied(sample, number), weight)
    for seed, rows in zip(range(2000, 2000 + TIDY), cycle((40, 80, 120, 200, 600)), strict=False):
        yield prepared(f"tidy {seed}", "tidy", None, tidy.tidy(_plain(seed, rows), Random(seed)))
    for seed, rows in zip(range(3000, 3000 + LEDGERS), cycle((60, 150, 600)), strict=False):
        table = tidy.ledger(_plain(seed, rows), Random(seed))
        yield prepared(f"ledger {seed}", "ledgers", None, table)
    domains = cycle(("people", "citations", "patients", None, "people", "companies", None))
    for seed, domain in zip(range(4000, 4000 + LARGE), domains, strict=False):
        source = Labelled.of_sample(generate(seed, domain, (150, 300, 600)[seed % 3], reach=0.7))
        dice = np.random.default_rng(seed)
        table = labelled.smaller(shapes.large_entities(source, Random(seed)), 2500, dice)
        table = labelled.with_repeated_columns(table, dice) if seed % 5 < 2 else table
        yield prepared(f"large {seed}", "large entities", None, table, 2)
    for seed in range(6000, 6000 + CONTAINERS):
        yield prepared(f"containers {seed}", "containers", None, _contained(seed), 2)
    for seed in range(7000, 7000 + EVENTS):
        table = labelled.smaller(shapes.events(seed), 2000, np.random.default_rng(seed))
        yield prepared(f"events {seed}", "events", None, table, 2)
    sizes = cycle((10, 15, 20, 30, 40, 80, 150, 300, 2000, 6000))
    for seed, size in zip(range(8000, 8000 + REGISTERS), sizes, strict=False):
        weight = 3 if size > 1000 else 1
        yield prepared(f"register {seed}", "registers", None, register(seed, size), weight)
    for seed in range(9000, 9000 + REGULARS):
        yield prepared(f"regulars {seed}", "regulars", None, regulars(seed))
    for seed in range(9500, 9500 + LISTINGS):
        yield prepared(f"listings {seed}", "listings", None, listings(seed))
    for seed in range(5000, 5000 + CONTACTS):
        yield prepared(f"contacts {seed}", "contacts", None, shapes.contacts(seed))
    for seed in range(MEASUREMENTS):
        yield prepared(
            f"measurements {seed}", "measurements", None, tidy.measurements(Random(seed))
        )
