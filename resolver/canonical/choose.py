"""The canonical record of every entity."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from resolver.canonical.choosing.entities import Entities
from resolver.canonical.combining import Sums, all_values
from resolver.canonical.contact_lists import ContactList, contact_lists
from resolver.canonical.events import first_and_last
from resolver.canonical.groups import Pins, choose_rows
from resolver.canonical.name_parts import without_family_names
from resolver.canonical.rules import ColumnSet, Rules
from resolver.canonical.sets import FilledSet
from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.threads import map_columns
from resolver.settings import Rule
from resolver.tables.header_parts import unit_column
from resolver.tables.lining_up import lined_up
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records
from resolver.tables.texts import TYPE


class CanonicalTexts(NamedTuple):
    """What the result tables show of each attribute, as Arrow text with one item per entity."""

    values: Mapping[str, pa.Array]
    record_ids: Mapping[str, pa.Array]
    rules: Mapping[str, pa.Array]


@dataclass(frozen=True, eq=False)
class Canonical:
    """For each attribute, one item per entity. `rows` is -1 where no one record gave the value."""

    entities: Entities
    chosen_by: Rules
    rows: Mapping[str, Ints]
    composed: Mapping[str, Strings]
    """The values of the columns in which a value need not be its row's cell of that column."""
    sums: Mapping[str, Sums]
    typed: Records
    """The records as they were given."""
    twins: Mapping[str, str]
    """The columns that only repeat another's values, since the two were guessed to be a pair."""
    lists: Sequence[ContactList] = ()
    """The phones and emails of which some entity may have several in one cell."""

    @property
    def records(self) -> Records:
        """The records with their paired columns lined up."""
        return self.entities.records

    @cached_property
    def disputed(self) -> dict[str, Bools]:
        """Whether the entity's records hold more than one value."""
        return {name: self.entities.disputed(self.twins.get(name, name)) for name in self.rows}

    @cached_property
    def values(self) -> dict[str, Strings]:
        """The values, as typed; "" where there is none."""
        return {name: self.column(name) for name in self.rows}

    @cached_property
    def rules(self) -> dict[str, Strings]:
        """The name of the rule that chose each value."""
        count = self.entities.count
        return {name: np.full(count, self._rule(name), object) for name in self.rows}

    def _rule(self, name: str) -> str:
        return self.chosen_by[self.twins.get(name, name)].rule.value

    @cached_property
    def figures(self) -> dict[str, Strings | Ints]:
        """What a party's row shows besides its values: currencies, unread amounts and dates."""
        profiles = self.entities.profiles
        found: dict[str, Strings | Ints] = {}
        for name in (it for it in self.sums if profiles[it].event):
            if unit_column(name, list(profiles)):
                found[f"currency_{name}"] = self.sums[name].units
            found[f"unread_{name}"] = self.sums[name].unread
        for name in (it.name for it in profiles.values() if it.event == "date"):
            found["first_date"], found["last_date"] = first_and_last(self.entities, name)
        return found

    @property
    def notes(self) -> list[str]:
        """What the sums leave out."""
        return [note for it in self.sums.values() for note in it.left_out.notes()]

    def column(self, name: str) -> Strings:
        """One attribute's values."""
        if name in self.composed:
            return self.composed[name]
        return self.records.distinct(name).at(self.rows[name])

    def record_ids(self) -> dict[str, Strings]:
        """The id of the record that each value came from, or ""."""
        ids = np.append(self.records.ids.astype(object, copy=False), "")
        return {name: ids[rows] for name, rows in self.rows.items()}

    def texts(self) -> CanonicalTexts:
        """The values, record ids and rules, taken from the cells without a Python string each."""
        ids = self.records.id_texts

        def take(name: str) -> tuple[pa.Array, pa.Array, pa.Array]:
            rows = self.rows[name]
            if name in self.composed:
                values = pa.array(self.composed[name], TYPE)
            else:
                column = self.records.distinct(name)
                values = _texts_at(column.texts, np.append(column.codes, -1)[rows])
            rule = pa.scalar(self._rule(name), TYPE)
            return values, _texts_at(ids, rows), pa.repeat(rule, len(rows))

        names = list(self.rows)
        taken = dict(zip(names, map_columns(take, names, self.records.cells), strict=True))
        return CanonicalTexts(*({name: it[n] for name, it in taken.items()} for n in range(3)))


def canonicalize(
    records: Records,
    labels: Ints,
    profiles: Sequence[ColumnProfile],
    rules: Rules,
    pins: Pins | None = None,
) -> Canonical:
    """Choose each attribute's value, as typed, for the entities numbered by `labels`.

    An entity gets the same values whether it is passed alone or with its whole table. `pins`
    are values that the caller will put in; the other columns of their group or set follow them.
    """
    names, pins = [it.name for it in profiles if not it.merged], pins or {}
    twins = {
        it.name: it.paired_with
        for it in profiles
        if it.paired_with and it.paired_with in names and not it.merged
        if it.name not in rules.chosen
    }
    own = [it for it in profiles if not it.merged and it.name not in twins]
    lined = without_family_names(lined_up(records, profiles), labels, profiles)
    entities = Entities(lined, labels, own)
    rows: dict[str, Ints] = {}
    composed: dict[str, Strings] = {}
    sums: dict[str, Sums] = {}
    for slots in sets_among(entities, rules):
        for name, filled in FilledSet(entities, slots, rules).columns(pins).items():
            rows[name], composed[name] = filled
    for name in entities.profiles:
        if rules[name].rule is Rule.ALL:
            common = rules.common_words.get(name, "")
            rows[name], composed[name] = all_values(entities, name, common)
        elif rules[name].rule is Rule.SUM:
            sums[name] = Sums.of(entities, name)
            rows[name], composed[name] = np.full(entities.count, -1), sums[name].totals
    rows |= {name: np.full(entities.count, -1) for name in unshown_columns(own, rules)}
    rows |= choose_rows(entities, rules, [it for it in entities.profiles if it not in rows], pins)
    lists = [it for it in contact_lists(entities, rules) if len(it.labels)]
    for each in lists:
        shown = {
            name: composed[name] if name in composed else lined.distinct(name).at(rows[name])
            for name in chain(*each.slots)
        }
        for name, values in each.completed(shown, pins).items():
            rows[name], composed[name] = np.where(values == shown[name], rows[name], -1), values
    rows = {name: rows[twins.get(name, name)] for name in names}
    composed |= {name: composed[it].copy() for name, it in twins.items() if it in composed}
    return Canonical(entities, rules, rows, composed, sums, records, twins, lists)


def unshown_columns(profiles: Iterable[ColumnProfile], rules: Rules) -> list[str]:
    """The columns of single events, in which a party has no value unless the user gave a rule."""
    return [it.name for it in profiles if it.event and it.name not in rules.chosen]


def sets_among(entities: Entities, rules: Rules) -> list[ColumnSet]:
    """The sets whose columns all have canonical values here."""
    return [it for it in rules.sets if entities.profiles.keys() >= set(chain(*it))]


def _texts_at(texts: pa.Array, places: Ints) -> pa.Array:
    """The texts at these places; "" for -1."""
    return texts.take(pa.array(places, mask=places < 0)).fill_null("")
