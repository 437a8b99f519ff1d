"""Numbered columns, filled with an entity's distinct values, each beside its own label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from resolver.canonical.choosing.entities import Entities
from resolver.canonical.distinct import DistinctValues, identities, identity
from resolver.canonical.groups import Pins, choose_rows
from resolver.canonical.rules import ColumnSet, Rules
from resolver.core.arrays import Ints, Strings
from resolver.tables.header_parts import is_label
from resolver.tables.records import Records


def stacked(entities: Entities, fields: Sequence[Sequence[str]]) -> Entities:
    """The entities with one row per record and slot: row `slot * records + record`.

    Each field is a column of every slot, and keeps the name of its first. Placeholders are blank.
    """
    records, slots = entities.records, len(fields[0])
    cells = {
        names[0]: pd.concat(
            [records.cells[it].where(entities.codes(it) >= 0, "") for it in names],
            ignore_index=True,
        )
        for names in fields
    }
    profiles = [
        replace(entities.profiles[name], placeholders=(), usual_placeholders=False)
        for name in cells
    ]
    long = Records(np.tile(records.ids, slots), pd.DataFrame(cells))
    return Entities(long, np.tile(entities.labels, slots), profiles)


@dataclass(frozen=True, eq=False)
class FilledSet:
    """The distinct values of a set of numbered columns, for every entity."""

    entities: Entities
    slots: ColumnSet
    rules: Rules

    @cached_property
    def long(self) -> Entities:
        return stacked(self.entities, list(zip(*self.slots, strict=True)))

    @cached_property
    def distinct(self) -> DistinctValues:
        long, (lead, *others) = self.long, self.slots[0]
        position = np.arange(len(long.labels)) // max(len(self.entities.labels), 1)
        key = long.records.cells[lead]
        if parts := [it for it in others if not is_label(it)]:
            # An address without its street is still an address.
            for name in parts:
                key = key.where(key != "", long.records.cells[name])
            keyed = Records(long.records.ids, pd.DataFrame({lead: key}))
            long = Entities(keyed, long.labels, [long.profiles[lead]])
        return DistinctValues.of(long, lead, variants=True, position=position)

    @cached_property
    def rows(self) -> dict[str, Ints]:
        """Per column of the first slot and per distinct value, the row of `long` to show."""
        distinct, fields = self.distinct, self.slots[0]
        records = self.long.records.take(distinct.rows)
        values = Entities(records, distinct.value_of_row, list(self.long.profiles.values()))
        rules = Rules(common_words=self.rules.common_words, guessed_groups=(fields,))
        rows = choose_rows(values, rules, fields, {})
        return {name: np.append(distinct.rows, -1)[rows[name]] for name in fields}

    def places(self, pins: Pins) -> Ints:
        """Per entity and slot, a position in `distinct`, or -1. A pinned value keeps its slot."""
        distinct, width = self.distinct, len(self.slots)
        places = np.full((self.entities.count, width), -1)
        shown = np.flatnonzero((ranks := distinct.ranks) < width)
        places[distinct.labels[shown], ranks[shown]] = shown
        lead, pinned = self.slots[0][0], [pins.get(slot[0], {}) for slot in self.slots]
        kind, form = self.long.profiles[lead].kind, self.long.forms(lead).of_value
        for label in set().union(*pinned):
            own = np.arange(*np.searchsorted(distinct.labels, [label, label + 1]))
            rows = self.rows[lead][own]
            keys = identities(self.long, lead, self.long.codes(lead, rows[rows >= 0]))
            known = dict(zip(keys, own[rows >= 0], strict=True))
            fixed = {
                slot: known.get(identity(it[label], form(it[label]), kind), -1)
                for slot, it in enumerate(pinned)
                if label in it
            }
            if not all(map(is_label, self.slots[0][1:])):
                # A street that no record has corrects the address in its slot, which stays.
                taken = set(fixed.values())
                for slot, place in fixed.items():
                    if place < 0 and pinned[slot][label] and places[label, slot] not in taken:
                        fixed[slot] = places[label, slot]
            rest = iter([it for it in own if it not in fixed.values()])
            places[label] = [fixed[it] if it in fixed else next(rest, -1) for it in range(width)]
        return places

    def columns(self, pins: Pins) -> dict[str, tuple[Ints, Strings]]:
        """Per column, each entity's source row (or -1) and value."""
        count, found = max(len(self.entities.labels), 1), {}
        for slot, places in zip(self.slots, self.places(pins).T, strict=True):
            for name, field in zip(slot, self.slots[0], strict=True):
                rows = np.append(self.rows[field], -1)[places]
                values = self.long.records.distinct(field).at(rows)
                found[name] = np.where(rows < 0, -1, rows % count), values
        return found
