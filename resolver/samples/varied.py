"""Seeded tables of widely different shapes, for fitting a model that suits any table.

The seed decides the domain, the size (2 to 6,000 rows), the columns, the duplicates, the noise, the
look-alikes and the language. Three rules keep the labels to what a reader could judge:

- A look-alike appears only if the table shows something that tells it apart.
- Entities whose clean records are equal in every identifying column are one entity.
- An entity moves or changes its number only while two other identifying facts stay the same.

Noise can still blank or spoil the telling value, as it does in real tables.
"""

import math
from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints
from resolver.samples import sizes
from resolver.samples.domain import Domain, Layout, domains, fields, word_lists
from resolver.samples.linked import TOWNS
from resolver.samples.recipe import Recipe, SourceStyle
from resolver.samples.sample import Sample
from resolver.samples.table import shuffled, write_table
from resolver.samples.templates import Facts, Writer, strings
from resolver.samples.vocabulary import LOCALES

MOST_ROWS = 6000
MOST_COLUMNS = 20
SOURCE_COLUMN = "source"


def generate(
    seed: int,
    domain: str | None = None,
    rows: int | None = None,
    relative: str | None = None,
    reach: float | None = None,
) -> Sample:
    """A table with its gold labels. What is not given follows from the seed.

    `relative` names one of the domain's kinds of look-alike, such as "twin", to make common.
    A low `reach` shrinks the vocabularies, so that different entities share names by chance.
    """
    dice = Random(f"shape {seed}")
    name = domain or dice.choices(list(domains()), [each.weight for each in domains().values()])[0]
    locale = dice.choice(LOCALES) if dice.random() < 0.45 else LOCALES[0]
    usual_reach = dice.choice([1.0, 1.0, 0.9, 0.7])
    writer = Writer.seeded(seed, locale, reach=reach or usual_reach)
    rows = rows or _row_count(dice)
    once = dice.random() < 0.25
    if once:
        entities, source_of = sizes.once_per_source(writer.rng, rows, _coverage(dice))
    else:
        entities = _entities(writer, rows)
        shares = writer.rng.dirichlet(np.full(dice.choice([1, 2, 3, 4, 6, 10]), 1.5))
        source_of = writer.rng.choice(len(shares), rows, p=shares)
    recipe = _recipe(domains()[name], entities, source_of, writer)
    if relative is not None:
        kinds = recipe.domain.relatives
        kinds = {**kinds, relative: kinds[relative].model_copy(update={"weight": 30})}
        crowded = recipe.domain.model_copy(update={"relatives": kinds})
        recipe = replace(recipe, domain=crowded, relative_share=_log_uniform(dice, 0.05, 0.4))
    cells, labels = write_table(replace(recipe, repeats=0) if once else recipe, writer)
    cells |= _record_columns(writer, rows, MOST_COLUMNS - len(cells))
    cells = _headed(cells, dice)
    sourced = once or (len(recipe.sources) > 1 and dice.random() < 0.2)
    if sourced:
        cells[SOURCE_COLUMN] = "list " + strings((source_of + 1).tolist())
    # Entities that turned out alike were joined, which must not add duplicates where none belong.
    keep = np.ones(rows, dtype=bool)
    if once or entities.max() + 1 == rows:
        keep = ~pd.Index(labels * len(recipe.sources) + source_of * once).duplicated()
    kept = {column: values[keep] for column, values in cells.items()}
    sample = shuffled(kept, labels[keep], writer, name)
    return replace(sample, source=SOURCE_COLUMN if sourced else None, one_per_source=once)


def _log_uniform(dice: Random, low: float, high: float) -> float:
    return math.exp(dice.uniform(math.log(low), math.log(high)))


def _row_count(dice: Random) -> int:
    spans = [(2, 5), (5, 100), (100, 1000), (1000, MOST_ROWS)]
    return round(_log_uniform(dice, *dice.choices(spans, [2, 24, 40, 34])[0]))


def _coverage(dice: Random) -> list[float]:
    sources = dice.choice([2, 2, 2, 2, 3, 4, 5, 8])
    if dice.random() < 0.3:
        return [dice.uniform(0.9, 1) for _ in range(sources)]
    return [dice.uniform(0.1, 0.9) for _ in range(sources)]


def _entities(writer: Writer, rows: int) -> Ints:
    dice, rng = writer.dice, writer.rng
    match dice.choices(["none", "few", "some", "skewed", "many"], [10, 25, 28, 24, 13])[0]:
        case "none":
            return np.arange(rows)
        case "few":
            return sizes.geometric(rng, rows, 1 + _log_uniform(dice, 0.02, 0.25))
        case "some":
            return sizes.geometric(rng, rows, _log_uniform(dice, 1.3, 5))
        case "skewed":
            return sizes.long_tailed(rng, rows, dice.uniform(1.5, 2.6), min(2 + rows // 6, 600))
    return sizes.all_repeated(rng, rows, _log_uniform(dice, 2, max(3, rows / 40)))


def _recipe(domain: Domain, entities: Ints, source_of: Ints, writer: Writer) -> Recipe:
    dice = writer.dice
    noise = 0.0 if dice.random() < 0.06 else _log_uniform(dice, 0.03, 0.7)
    layouts = _layouts(domain, dice)
    columns = {column: styles for layout in layouts for column, styles in layout.items()}
    relatives = {
        name: kind.model_copy(update={"weight": kind.weight * dice.expovariate(1)})
        for name, kind in domain.relatives.items()
    }
    first_town = dice.choice([0, 0, 5, 40, 400])
    return Recipe(
        domain=domain.model_copy(update={"relatives": relatives}),
        columns=columns,
        entities=entities,
        sources=_sources(domain, columns, int(source_of.max()) + 1, noise, dice),
        source_of=source_of,
        noise=noise,
        relative_share=0.0 if dice.random() < 0.35 else _log_uniform(dice, 0.03, 0.6),
        change=dice.choice([0, 0.3, 1, 2]) if noise else 0,
        repeats=dice.choice([0, 0, 0, 0.1, 0.3, 0.7]),
        towns=range(first_town, min(TOWNS, first_town + dice.choice([1, 6, 50, 600, TOWNS]))),
        absent=frozenset(name for name in domain.sometimes if dice.random() < 0.35),
    )


def _layouts(domain: Domain, dice: Random) -> list[Layout]:
    width = dice.choice([0.3, 0.6, 1, 1, 1.4, 2.5])
    chosen = [
        slot for slot in domain.slots if slot.chance == 1 or dice.random() < slot.chance * width
    ]
    layouts = [dice.choice(slot.layouts) for slot in chosen]
    if dice.random() < 0.15:  # The same facts again, in another form.
        layouts.append(dice.choice(dice.choice(chosen).layouts))
    while len({column for layout in layouts for column in layout}) > MOST_COLUMNS:
        layouts.pop()
    return layouts


def _sources(
    domain: Domain, columns: Layout, count: int, noise: float, dice: Random
) -> tuple[SourceStyle, ...]:
    """Variations of one common style. Columns that identify an entity are less often blank."""
    variety = dice.choice([0.1, 0.4, 0.8, 1]) if noise else 0
    gaps = dice.choice([0, 0.03, 0.1, 0.2, 0.35])
    names = list(columns)
    leading = {column for layout in domain.slots[0].layouts for column in layout}
    telling = [name for name in names if fields(columns[name][0]).intersection(domain.identity)]
    spare = {name: 1.0 if name not in telling else min(1, (len(telling) - 1) / 5) for name in names}
    spare |= {name: 0.1 * (len(telling) > 4) for name in names if name in leading}
    missing = {name: min(0.9, gaps * dice.expovariate(1) * spare[name]) for name in names}
    house = {name: dice.choice([0, dice.randrange(60)]) for name in names}

    def strays(chance: float) -> bool:
        return dice.random() < chance * variety

    def neighbours(chance: float, shares: list[float]) -> tuple[tuple[str, str, float], ...]:
        if len(names) < 2 or not strays(chance):
            return ()
        at = dice.choice([0, dice.randrange(len(names) - 1)])
        return ((names[at], names[at + 1], dice.choice(shares)),)

    def source() -> SourceStyle:
        whole = dice.choice(["upper", "upper", "lower", "unaccented", "unpunctuated"])
        return SourceStyle(
            styles={name: dice.randrange(60) if strays(1) else house[name] for name in names},
            formats=dict.fromkeys(names, whole) if strays(0.35) else {},
            missing={
                name: 1 if spare[name] > 0.7 and strays(0.08) else missing[name] for name in names
            },
            placeholder=dice.choice(word_lists()["placeholders"]) if dice.random() < 0.15 else "",
            merged=neighbours(0.2, [0.05, 0.4, 1]),
            swapped=neighbours(0.2, [0.01, 0.03, 0.1]),
            noise_scale=dice.uniform(0.4, 1.5),
        )

    return tuple(source() for _ in range(count))


def _record_columns(writer: Writer, rows: int, room: int) -> Facts:
    """Columns about the record itself, which say nothing about its entity."""
    kinds = [name for name in word_lists() if name.startswith("column_")]
    chosen = writer.dice.sample(kinds, min(room, writer.dice.choice([0, 0, 0, 0, 1, 1, 2, 3, 6])))
    return {name.removeprefix("column_"): writer.draw(name, rows) for name in chosen}


def _headed(cells: Facts, dice: Random) -> Facts:
    """The cells, in a fifth of the tables under meaningless headers such as `field_1`."""
    if dice.random() < 0.2:
        return {f"field_{number}": values for number, values in enumerate(cells.values(), 1)}
    return cells
