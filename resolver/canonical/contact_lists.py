"""Keep all of an entity's phones or emails in its row, by listing several in one cell.

That is done for numbered columns with more values than columns, for a column of Google Contacts
("Phone 1 - Value"), and in any column for an entity that has a cell with several values already.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import numpy as np

from resolver.canonical.choosing.entities import Entities
from resolver.canonical.distinct import DistinctValues, identity
from resolver.canonical.groups import Pins
from resolver.canonical.rules import ColumnSet, Rules
from resolver.canonical.sets import stacked
from resolver.core.arrays import Ints, Strings
from resolver.core.kinds import Kind
from resolver.tables.header_parts import is_label
from resolver.tables.normalising.members import members
from resolver.tables.texts import matches

MOST_LISTED = 50
_GOOGLE_HEADER = re.compile(r".* \d+ - Value", re.IGNORECASE)
_MAY_BE_SEVERAL = r"(?is).*(?:[;|,/\n\r；｜]|:::|\bor\b|@.*@).*"
_SEPARATOR = re.compile(r" ::: |[;|] ?| / ")

Listed = list[tuple[str, str]]
"""The values of one cell, each with its label."""


def contact_lists(entities: Entities, rules: Rules) -> Iterator["ContactList"]:
    """One for each set of phones or emails, and each such column that the user gave no rule."""
    in_sets = {name for slots in rules.sets for name in chain(*slots)}
    alone = [it for it in entities.profiles if it not in in_sets and it not in rules.chosen]
    groups = {name: group for group in rules.groups for name in group if is_label(group[-1])}
    for slots in (*rules.sets, *(((it, *groups.get(it, ())[1:]),) for it in alone)):
        present = entities.profiles.keys() >= set(chain(*slots))
        if present and entities.profiles[slots[0][0]].kind in (Kind.PHONE, Kind.EMAIL):
            yield ContactList(
                entities, tuple((it[0], *filter(is_label, it[1:]))[:2] for it in slots)
            )


@dataclass(frozen=True, eq=False)
class ContactList:
    """Each of `slots` is a column of values and, if it has one, the column of their labels."""

    entities: Entities
    slots: ColumnSet

    @cached_property
    def labels(self) -> Ints:
        """The entities whose row may need a list."""
        entities, names = self.entities, [it[0] for it in self.slots]
        found = np.zeros(entities.count, bool)
        for column in map(entities.records.distinct, names):
            several = matches(column.texts, _MAY_BE_SEVERAL)
            several[several] = [len(self._members(it)) > 1 for it in column.values[several]]
            found[entities.labels[several[column.codes]]] = True
        if len(names) > 1 or self._is_google:
            distinct = DistinctValues.of(stacked(entities, [names]), names[0])
            found |= np.bincount(distinct.labels, minlength=entities.count) > len(names)
        return np.flatnonzero(found)

    def completed(self, shown: Mapping[str, Strings], pins: Pins) -> dict[str, Strings]:
        """The columns that were `shown`, with each value once and the missing ones added."""
        result = {name: column.copy() for name, column in shown.items()}
        rows, labels = self.entities.by_id
        for label in self.labels.tolist():
            pinned = [pins.get(slot[0], {}).get(label) for slot in self.slots]
            if pinned[-1] is not None:
                continue
            own = rows[slice(*np.searchsorted(labels, [label, label + 1]))]
            typed = [cell for slot in self.slots for cell in self._typed(slot, own)]
            before = [
                self._listed(*(shown[it][label] for it in slot))
                if pin is None
                else self._listed(pin)
                for slot, pin in zip(self.slots, pinned, strict=True)
            ]
            held = [it for cell in typed for it in self._listed(*cell)]
            after = self._filled(before, held, [it is not None for it in pinned])
            separator = self._separator([cell[0] for cell in typed])
            for slot, old, new in zip(self.slots, before, after, strict=True):
                if new != old:
                    for name, text in zip(slot, _written(new, separator), strict=False):
                        result[name][label] = text
        return result

    def shows(self, name: str, value: str, row: Mapping[str, str]) -> bool:
        """Whether an entity's row has all that a record's cell in one of the columns has."""
        listed = [it for slot in self.slots for it in self._listed(*map(row.__getitem__, slot))]
        if is_label(name):
            return set(_SEPARATOR.split(value)) <= {kind for _, kind in listed}
        return set(map(self._identity, self._members(value))) <= {
            self._identity(it) for it, _ in listed
        }

    def _filled(
        self, cells: Sequence[Listed], held: Listed, pinned: Sequence[bool]
    ) -> list[Listed]:
        """A missing value goes to an empty cell, or else one of its label, or else the last."""
        seen = {
            self._identity(it)
            for cell, fixed in zip(cells, pinned, strict=True)
            if fixed
            for it, _ in cell
        }

        def is_new(value: str) -> bool:
            known = len(seen)
            seen.add(self._identity(value))
            return len(seen) > known

        result = [
            list(cell) if fixed else [it for it in cell if is_new(it[0])]
            for cell, fixed in zip(cells, pinned, strict=True)
        ]
        free = [cell for cell, fixed in zip(result, pinned, strict=True) if not fixed]
        counts, spellings = Counter(self._identity(it) for it, _ in held), Counter(held)
        for value, kind in sorted(
            spellings, key=lambda it: (-counts[self._identity(it[0])], -spellings[it], it)
        ):
            if len(seen) < MOST_LISTED and is_new(value):
                alike = (it for it in free if kind and {own for _, own in it} == {kind})
                next(chain((it for it in free if not it), alike), free[-1]).append((value, kind))
        return result

    def _typed(self, slot: Sequence[str], rows: Ints) -> Iterator[tuple[str, ...]]:
        rows = rows[self.entities.codes(slot[0], rows) >= 0]
        return zip(*(self.entities.records.distinct(it).at(rows) for it in slot), strict=True)

    def _listed(self, cell: str, label: str = "") -> Listed:
        values, kinds = self._members(cell), _SEPARATOR.split(label)
        return list(
            zip(values, kinds if len(kinds) == len(values) else [label] * len(values), strict=True)
        )

    def _separator(self, cells: Sequence[str]) -> str:
        """As the entity's own cells have it, or else as the kind of table does."""
        own = (_SEPARATOR.search(it) for it in cells if len(self._members(it)) > 1)
        return min((it[0] for it in own if it), default=" ::: " if self._is_google else "; ")

    @property
    def _is_google(self) -> bool:
        return bool(_GOOGLE_HEADER.fullmatch(self.slots[0][0]))

    @cached_property
    def _members(self) -> Callable[[str], list[str]]:
        profile = self.entities.profiles[self.slots[0][0]]
        return cache(
            lambda cell: [it for it in members(cell, profile) if not profile.is_placeholder(it)]
        )

    @cached_property
    def _identity(self) -> Callable[[str], str]:
        name = self.slots[0][0]
        form, kind = self.entities.forms(name).of_value, self.entities.profiles[name].kind
        return cache(lambda value: identity(value, form(value), kind))


def _written(cell: Listed, separator: str) -> tuple[str, str]:
    """The values, and their labels in the same order; just one label if they all have it."""
    values, kinds = [it[0] for it in cell], [it[1] for it in cell]
    return separator.join(values), separator.join(kinds if len(set(kinds)) > 1 else kinds[:1])
