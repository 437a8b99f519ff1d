"""The rules that make one value from all of an entity's: `all` and `sum`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd

from resolver.canonical.adding import Amounts, add_up
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.distinct import DistinctValues
from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.wording import counted, quoted
from resolver.tables.normalising.amounts import Amount, currency_label, write_amount

SEPARATOR = "; "


def all_values(entities: Entities, name: str, common_words: str) -> tuple[Ints, Strings]:
    """Per entity, the row of its only value (else -1), and its distinct values joined."""
    distinct = DistinctValues.of(entities, name)
    rows = distinct.best_rows(entities, name, common_words)
    texts = entities.records.distinct(name).at(rows)
    sizes = np.bincount(distinct.labels, minlength=entities.count)
    ends = np.cumsum(sizes)
    joined = [
        SEPARATOR.join(texts[start:end]) for start, end in zip(ends - sizes, ends, strict=True)
    ]
    return np.where(sizes == 1, np.append(rows, -1)[ends - 1], -1), np.array(joined, object)


@dataclass(frozen=True)
class LeftOut:
    """How many cells of a summed column are no number, and how many entities mix currencies."""

    name: str
    unread: int = 0
    example: str = ""
    mixed: int = 0

    def __add__(self, other: "LeftOut") -> "LeftOut":
        example = self.example or other.example
        return LeftOut(self.name, self.unread + other.unread, example, self.mixed + other.mixed)

    def notes(self) -> list[str]:
        notes, column = [], f"Column {quoted(self.name)}"
        if self.unread:
            notes.append(
                f"{column}: {counted(self.unread, 'cell')} could not be read as a number, such as "
                f"{quoted(self.example)}. The sums leave such cells out."
            )
        if self.mixed:
            notes.append(
                f"{column}: no sum for {counted(self.mixed, 'entity', 'entities')} with amounts in "
                "several currencies or units. The amounts are among the other values."
            )
        return notes


@dataclass(frozen=True, eq=False)
class Sums:
    """A column's totals. Amounts in different currencies or units are never added up.

    A party then shows each currency's total, and any other entity shows none.
    """

    totals: Strings
    added: Bools
    """Per record, whether its cell is part of a total."""
    unread: Ints
    """Per entity, how many of its cells are no amount."""
    units: Strings
    """Per entity, the currency or unit of its total, if it has just one."""
    left_out: LeftOut

    @classmethod
    def of(cls, entities: Entities, name: str) -> "Sums":
        column, profile = entities.records.distinct(name), entities.profiles[name]
        amounts = Amounts.of(entities, name)
        rows = np.flatnonzero(amounts.read)
        units, names = pd.factorize(amounts.units[rows], sort=True)
        width = max(len(names), 1)
        keys, groups = np.unique(entities.labels[rows] * width + units, return_inverse=True)
        numbers = add_up(groups, amounts.numbers[rows], len(keys))
        styles = _styles(amounts, column.codes[rows], groups, len(keys))
        own: defaultdict[int, dict[str, Amount]] = defaultdict(dict)
        for key, number, style in zip(keys.tolist(), numbers, styles, strict=True):
            own[key // width][names[key % width]] = style._replace(number=number)

        totals, mixed = np.full(entities.count, "", object), np.zeros(entities.count, bool)
        only = totals.copy()
        for label, found in own.items():
            if len(found.keys() - {""}) <= 1:
                total = add_up(np.zeros(len(found), int), _numbers(found.values()), 1)[0]
                amount = found[max(found)]._replace(number=total)
                totals[label] = write_amount(amount, profile.decimal_comma)
                only[label] = currency_label(max(found))
            elif profile.event:
                each = (Amount(it.number, unit, currency_label(unit)) for unit, it in found.items())
                totals[label] = SEPARATOR.join(
                    write_amount(it, profile.decimal_comma) for it in each
                )
            else:
                mixed[label] = True
        unread = np.bincount(entities.labels[amounts.unread], minlength=entities.count)
        example = min(column.values[column.codes[amounts.unread]], default="")
        left_out = LeftOut(name, int(unread.sum()), example, int(mixed.sum()))
        return cls(totals, amounts.read & ~mixed[entities.labels], unread, only, left_out)


def _numbers(amounts: Iterable[Amount]) -> Strings:
    return np.array([it.number for it in amounts], object)


def _styles(amounts: Amounts, codes: Ints, groups: Ints, count: int) -> list[Amount]:
    """For each group, one of the ways in which its cells write their unit, if any does."""
    typed = [(it.written, it.unit_first) if it and it.unit else None for it in amounts.cells]
    ways = sorted(set(filter(None, typed)))
    places = {way: at for at, way in enumerate(ways)}
    first = np.full(count, len(ways))
    np.minimum.at(
        first, groups, np.array([places[it] if it else len(ways) for it in typed], int)[codes]
    )
    styles = [*(Amount(Decimal(0), "", *it) for it in ways), Amount(Decimal(0))]
    return [styles[it] for it in first]
