"""Records grouped into entities, and what the rules need to know about each record."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.arrays import Floats, Ints
from resolver.canonical.rules import ColumnRule
from resolver.settings import Rule
from resolver.tables.column import Column
from resolver.tables.column_profile import ColumnProfile
from resolver.tables.dates import parse_date, time_of_day
from resolver.tables.kinds import Kind
from resolver.tables.quantities import number_form
from resolver.tables.records import Records


class Entities:
    """`labels` numbers the entities from 0. No fact here depends on another entity's records."""

    def __init__(self, records: Records, labels: Ints, profiles: Sequence[ColumnProfile]) -> None:
        self.records = records
        self.labels = np.asarray(labels, np.int64)
        self.count = int(self.labels.max(initial=-1)) + 1
        self.profiles = {profile.name: profile for profile in profiles}
        self.columns = {name: _eligible(records, it) for name, it in self.profiles.items()}

    @cached_property
    def support(self) -> Floats:
        """Per record, how many cells of its entity equal one of its own: a measure of care."""
        support = np.zeros(len(self.labels))
        for column in self.columns.values():
            rows = np.flatnonzero(column.codes >= 0)
            cells = self.labels[rows] * len(column.values) + column.codes[rows]
            _, cell, counts = np.unique(cells, return_inverse=True, return_counts=True)
            support[rows] += counts[cell]
        return support

    @cached_property
    def by_id(self) -> Ints:
        """The rows by entity, then by record id, short ids first so that 9 precedes 10."""
        ids = pa.array(self.records.ids, pa.large_string())
        table = pa.table({"entity": self.labels, "length": pc.utf8_length(ids), "id": ids})
        order = pc.sort_indices(table, [(name, "ascending") for name in table.column_names])
        return np.asarray(order, np.int64)

    def priority(self, rule: ColumnRule) -> Floats | None:
        """Per record, its place under a rule that ranks records; the lowest comes first."""
        if rule.rule is Rule.MOST_RECENT and rule.date_column in self.records.cells:
            column = self.records.distinct(str(rule.date_column))
            profile = self.profiles.get(column.name) or ColumnProfile(column.name)
            return -np.array([_moment(it, profile) for it in column.values])[column.codes]
        if rule.rule is Rule.PREFERRED_SOURCE and self.records.sources is not None:
            names = [source.strip().casefold() for source in rule.sources]
            place = {
                source: names.index(name)
                if (name := source.strip().casefold()) in names
                else np.inf
                for source in set(self.records.sources)
            }
            return np.fromiter(map(place.get, self.records.sources), np.float64)
        return None


def _eligible(records: Records, profile: ColumnProfile) -> Column:
    """The column with the code -1 for blanks and placeholders."""
    column = records.distinct(profile.name)
    empty = profile.placeholders_in(column)
    return Column(column.name, np.where(empty[column.codes], -1, column.codes), column.values)


def _moment(value: str, profile: ColumnProfile) -> float:
    """A number that grows with time. A version number or a Unix time serves as it is."""
    if profile.is_placeholder(value):
        return -np.inf
    if profile.kind in (Kind.NUMBER, Kind.CODE, Kind.ROW_ID):
        return float(number_form(value, profile.decimal_comma) or "-inf")
    if not (date := parse_date(value, profile.day_first, profile.last_year)):
        return -np.inf
    return ((date.year * 100 + date.month) * 100 + date.day) * 86_400 + time_of_day(value)
