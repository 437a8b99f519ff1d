"""The canonical record of every entity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from resolver.arrays import Bools, Ints, Strings
from resolver.canonical.ballot import Ballot
from resolver.canonical.centroid import lowest
from resolver.canonical.entities import Entities
from resolver.canonical.rules import ColumnRule, Rules
from resolver.tables.column_profile import ColumnProfile
from resolver.tables.records import Records


@dataclass(frozen=True, eq=False)
class Canonical:
    """For each attribute, one item per entity. Without a value, the value is "" and the row -1."""

    values: Mapping[str, Strings]
    rows: Mapping[str, Ints]
    rules: Mapping[str, Strings]
    disputed: Mapping[str, Bools]

    def record_ids(self, records: Records) -> dict[str, Strings]:
        """The id of the record that each value came from, or ""."""
        ids = np.append(records.ids.astype(object), "")
        return {name: ids[rows] for name, rows in self.rows.items()}


def canonicalize(
    records: Records, labels: Ints, profiles: Sequence[ColumnProfile], rules: Rules
) -> Canonical:
    """Choose each attribute's value, as typed, for the entities numbered by `labels`.

    An entity gets the same values whether it is passed alone or with its whole table.
    """
    entities = Entities(records, labels, profiles)
    values, rows, names, disputed = {}, {}, {}, {}
    for name, column in entities.columns.items():
        ballot = Ballot(entities, name, rules.common_words.get(name, ""))
        codes = ballot.codes(rules[name])
        values[name] = np.append(column.values, "")[codes]
        rows[name] = source_rows(entities, name, codes, rules[name])
        names[name] = np.array([rules[name].rule.value], object).repeat(entities.count)
        disputed[name] = np.bincount(ballot.candidates.groups, minlength=entities.count) > 0
    return Canonical(values, rows, names, disputed)


def source_rows(entities: Entities, name: str, codes: Ints, rule: ColumnRule) -> Ints:
    """Per entity, a record with the chosen value: the rule's favourite, then the first by id."""
    rows = entities.by_id
    own = entities.columns[name].codes[rows]
    rows = rows[(own >= 0) & (own == codes[entities.labels[rows]])]
    if (priority := entities.priority(rule)) is not None:
        rows = rows[lowest(entities.labels[rows], priority[rows])]
    rows = rows[np.diff(entities.labels[rows], prepend=-1) > 0]
    found = np.full(entities.count, -1, np.int64)
    found[entities.labels[rows]] = rows
    return found
