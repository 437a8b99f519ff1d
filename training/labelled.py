"""A table with its true entities, and the changes to it that fitting draws at random.

Some changes make another table of the same kind: fewer rows, duplicates or columns. The others
say nothing new, and so must not change the result: copies, idle columns, columns joined, split
or repeated.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.random import Generator

from resolver.core.arrays import Ints, Strings
from resolver.samples import Sample
from resolver.settings import Settings
from resolver.tables.records import Records


@dataclass(frozen=True)
class Labelled:
    cells: pd.DataFrame
    gold: Ints
    sources: Strings | None = None
    settings: Settings = field(default_factory=Settings)

    @staticmethod
    def of(records: Records, gold: Ints, settings: Settings) -> "Labelled":
        cells = records.cells[list(settings.only or records.attributes)]
        return Labelled(cells, gold, records.sources, replace(settings, only=()))

    @staticmethod
    def of_sample(sample: Sample) -> "Labelled":
        records = Records.from_frame(sample.records, id="record_id", source=sample.source)
        return Labelled.of(records, sample.labels, Settings(one_per_source=sample.one_per_source))

    def __len__(self) -> int:
        return len(self.gold)

    @property
    def records(self) -> Records:
        return replace(Records.from_frame(self.cells), sources=self.sources)

    @property
    def has_exclusive_sources(self) -> bool:
        return self.settings.one_per_source or self.settings.reference is not None

    def take(self, rows: Ints) -> "Labelled":
        return replace(
            self,
            cells=self.cells.iloc[rows].reset_index(drop=True),
            gold=pd.factorize(self.gold[rows])[0],
            sources=None if self.sources is None else self.sources[rows],
        )


def one_each(table: Labelled) -> pd.DataFrame:
    """The first record of each entity."""
    return table.take(np.unique(table.gold, return_index=True)[1]).cells


def smaller(table: Labelled, rows: int, dice: Generator) -> Labelled:
    """About this many rows, in whole entities. Half the time they are alphabetical neighbours, so
    that the table keeps its look-alikes."""
    if rows >= len(table):
        return table
    if dice.random() < 0.5:
        order = dice.permutation(table.gold.max() + 1)
    else:
        texts = table.cells[table.cells.nunique().idxmax()].str.lower()
        order = pd.unique(table.gold[np.argsort(texts.to_numpy(), kind="stable")])
        order = np.roll(order, -dice.integers(len(order)))
    enough = np.searchsorted(np.cumsum(np.bincount(table.gold)[order]), rows)
    return table.take(np.flatnonzero(np.isin(table.gold, order[: max(enough, 8)])))


def with_fewer_duplicates(table: Labelled, share: float, dice: Generator) -> Labelled:
    """Only this share of the entities keep more than one record."""
    shuffled, first = dice.permutation(len(table)), np.zeros(len(table), dtype=bool)
    first[shuffled[np.unique(table.gold[shuffled], return_index=True)[1]]] = True
    return table.take(np.flatnonzero(first | (dice.random(len(table)) < share)[table.gold]))


def with_fewer_columns(table: Labelled, dice: Generator) -> Labelled:
    if table.cells.shape[1] <= 3:
        return table
    dropped = [name for name in table.cells.columns[1:] if dice.random() < 0.2][:-1]
    return replace(table, cells=table.cells.drop(columns=dropped))


def without_sources(table: Labelled) -> Labelled:
    return replace(table, settings=Settings())


def with_reference(table: Labelled, dice: Generator) -> Labelled:
    """A list with one record of most entities, and all the others to be matched to it."""
    shuffled = dice.permutation(len(table))
    if table.sources is not None:
        shuffled = shuffled[np.argsort(table.sources[shuffled], kind="stable")]
    first = shuffled[np.unique(table.gold[shuffled], return_index=True)[1]]
    sources = np.full(len(table), "other", dtype=object)
    sources[first[dice.random(len(first)) < dice.uniform(0.5, 1)]] = "list"
    return replace(table, sources=sources, settings=Settings(reference="list"))


def in_sloppy_sources(table: Labelled, dice: Generator) -> Labelled:
    """Two sources that are said to list each entity once, though one repeats some."""
    table = table.take(dice.permutation(len(table)))
    place = pd.Series(table.gold).groupby(table.gold).cumcount().to_numpy()
    alone = dice.random(len(table)) < dice.uniform(0.2, 0.7)
    kept = np.flatnonzero((place < 4) & ((place > 0) | ~alone[table.gold]))
    sources = np.where(place[kept] == 0, "a", "b").astype(object)
    return replace(table.take(kept), sources=sources, settings=Settings(one_per_source=True))


def with_copies(table: Labelled, dice: Generator) -> Labelled:
    """Some rows again, as when two exports overlap."""
    if table.has_exclusive_sources:
        return table
    again = np.flatnonzero(dice.random(len(table)) < dice.choice([0.1, 0.3, 0.6, 1]))
    return table.take(np.append(np.arange(len(table)), again))


def with_joined_columns(table: Labelled, dice: Generator) -> Labelled:
    """Neighbouring columns in one cell; three numbers at the end, as a date."""
    cells, names = table.cells, list(table.cells.columns)
    if len(names) < 2:
        return table
    last = cells[names[-3:]]
    if len(names) > 3 and last.apply(lambda it: it.str.fullmatch(r"[0-9]{1,4}")).all(axis=None):
        parts, separator = last.apply(lambda it: it.str.zfill(2)), "-"
    else:
        start = dice.integers(len(names) - 1)
        parts, separator = cells[names[start : start + dice.choice([2, 2, 3, 6])]], ", "
    joined = [separator.join(filter(None, row)) for row in parts.to_numpy().tolist()]
    return replace(table, cells=cells.drop(columns=parts.columns).assign(joined=joined))


def with_repeated_columns(table: Labelled, dice: Generator) -> Labelled:
    """The first columns again in another form, as a full name beside its parts."""
    cells, again = table.cells, {}
    if cells.shape[1] < 3:
        return table
    first, second = cells.iloc[:, 0], cells.iloc[:, 1]
    if first.str.contains(" ").mean() > 0.6:
        words = first.str.split()
        again = {"start": words.str[0], "end": words.str[-1], "short": words.str[:2].str.join(" ")}
    else:
        whole = (first + " " + second).str.strip()
        again = {"whole": whole, "filed as": (second + " " + first).str.strip()}
    kept = dice.permutation(list(again))[: dice.integers(1, len(again) + 1)]
    return replace(table, cells=cells.assign(**{it: again[it].fillna("") for it in kept}))


def with_split_column(table: Labelled, dice: Generator) -> Labelled:
    """A column cut at its first comma or space, or a date cut into its parts."""
    cells = table.cells
    for mark, most in [("-", 2), (",", 1), (" ", 1)][dice.choice([0, 1, 1]) :]:
        pattern = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$" if mark == "-" else mark
        names = [name for name in cells if cells[name].str.contains(pattern).mean() > 0.3]
        if names:
            name = names[dice.integers(len(names))]
            parts = cells[name].str.split(mark, n=most, expand=True).fillna("")
            parts.columns = [name, *(f"{it} of {name}" for it in ("rest", "end"))][: parts.shape[1]]
            return replace(table, cells=pd.concat([cells.drop(columns=name), parts], axis=1))
    return table


def with_idle_columns(table: Labelled, dice: Generator) -> Labelled:
    """Columns about the row alone, of kinds that could as well be about the entity."""
    count, cells = len(table), table.cells
    days = np.datetime64("2015-01-01") + dice.integers(dice.choice([30, 3000]), size=count)
    values = [
        days.astype(str),
        np.round(dice.lognormal(4, 1, count), 2).astype(str),
        dice.choice(["open", "closed", "new", "sent", "held"][: dice.integers(2, 6)], count),
        np.char.add("T", dice.integers(10**5, 10**8, count).astype(str)),
    ]
    # Beside one column, another that differs is as likely to tell entities apart.
    chosen = dice.permutation(len(values))[: min(dice.choice([1, 1, 2]), cells.shape[1] // 3)]
    return replace(table, cells=cells.assign(**{f"extra {it}": values[it] for it in chosen}))


def with_nothing_new(table: Labelled, dice: Generator) -> Labelled:
    """One of the changes that must not matter."""
    changes = {
        with_copies: 0.15,
        with_joined_columns: 0.2,
        with_split_column: 0.25,
        with_repeated_columns: 0.15,
        with_idle_columns: 0.25,
    }
    return list(changes)[dice.choice(len(changes), p=list(changes.values()))](table, dice)
