"""Records grouped into entities, and what the rules need to know about each record."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.canonical.choosing.lazy_forms import MANY_VALUES, LazyForms, comparing_forms
from resolver.canonical.choosing.priorities import record_priority
from resolver.canonical.choosing.value_index import ValueIndex
from resolver.canonical.rules import ColumnRule
from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.threads import map_columns
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records

Done = TypeVar("Done")


class Entities:
    """`labels` numbers the entities from 0. No fact here depends on another entity's records."""

    def __init__(self, records: Records, labels: Ints, profiles: Sequence[ColumnProfile]) -> None:
        self.records = records
        self.labels = np.asarray(labels, np.int64)
        self.count = int(self.labels.max(initial=-1)) + 1
        self.profiles = {profile.name: profile for profile in profiles}
        self._codes: dict[str, Ints] = {}
        self._indexes: dict[str, ValueIndex] = {}
        self._forms: dict[str, LazyForms] = {}
        self._priorities: dict[tuple[str, ColumnRule], Floats | None] = {}

    def placeholders(self, name: str) -> Bools:
        """Which of a column's distinct values are blanks or placeholders."""
        column, profile = self.records.distinct(name), self.profiles[name]
        if len(column.values) >= MANY_VALUES:
            return profile.placeholders_in(column)
        return np.fromiter(map(profile.is_placeholder, column.values), bool)

    def codes(self, name: str, rows: Ints | slice = slice(None)) -> Ints:
        """The code of each of these rows' values; -1 for a blank or a placeholder."""
        if name not in self._codes:
            empty = self.placeholders(name)
            self._codes[name] = np.where(empty, -1, np.arange(len(empty), dtype=np.int32))
        return self._codes[name][self.records.distinct(name).codes[rows]]

    def forms(self, name: str) -> LazyForms:
        """The comparing forms of a column's values."""
        if name not in self._forms:
            column, profile = self.records.distinct(name), self.profiles[name]
            self._forms[name] = comparing_forms(column, profile)
        return self._forms[name]

    def value_index(self, name: str) -> ValueIndex:
        """The entities' values in a column, without blanks and placeholders; rows are by id."""
        if name not in self._indexes:
            rows, labels = self.by_id
            self._indexes[name] = ValueIndex.of(rows, labels, self.codes(name, rows))
        return self._indexes[name]

    def disputed(self, name: str) -> Bools:
        """Per entity, whether its records hold more than one value in a column."""
        return np.bincount(self.value_index(name).values.groups, minlength=self.count) > 1

    def priority(self, name: str, rule: ColumnRule) -> Floats | None:
        """Per record, its rank under a rule that ranks records, lowest first; else None."""
        if (name, rule) not in self._priorities:
            self._priorities[name, rule] = record_priority(self.records, self.profiles, name, rule)
        return self._priorities[name, rule]

    def release(self) -> None:
        """Free what choosing has worked out about the values, until it is next asked for."""
        self._indexes.clear()
        self._forms.clear()
        self.records.release()

    def each_column(
        self, work: Callable[[str], Done], names: Iterable[str] | None = None
    ) -> dict[str, Done]:
        """`work(name)` for each column, on all cores if there are records enough to gain by it."""
        names, cells = list(self.profiles if names is None else names), self.records.cells
        # What all columns need is found first, so that no two threads set out to find it.
        _ = self.by_id
        map_columns(self.value_index, list(self.profiles), cells)
        return dict(zip(names, map_columns(work, names, cells), strict=True))

    @cached_property
    def support(self) -> Floats:
        """Per record, how many of its entity's cells equal its own, summed over the columns."""
        support = np.zeros(len(self.labels))
        for held in map(self.value_index, self.profiles):
            support[held.rows] += np.repeat(held.values.counts, np.diff(held.bounds))
        return support

    @cached_property
    def by_id(self) -> tuple[Ints, Ints]:
        """The rows by entity, then by id, short ids first so that 9 precedes 10; their labels."""
        ids = self.records.id_texts
        table = pa.table({"place": self.labels << 32 | np.asarray(pc.utf8_length(ids)), "id": ids})
        order = pc.sort_indices(table, [(name, "ascending") for name in table.column_names])
        rows = np.asarray(order, np.int32)
        return rows, self.labels[rows]
