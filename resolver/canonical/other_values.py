"""The values of an entity's records that its row does not show, other than as spellings."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from resolver.canonical.choose import Canonical, sets_among, unshown_columns
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.choosing.shortening import are_variants
from resolver.canonical.choosing.value_index import ValueIndex
from resolver.canonical.distinct import DistinctValues, identities, identity
from resolver.canonical.rules import Rules
from resolver.canonical.sets import stacked
from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.kinds import Kind
from resolver.settings import Rule


class OtherValues(NamedTuple):
    """One item per value, sorted by entity and then by column, with the most frequent first."""

    labels: Ints
    attributes: Strings
    values: Strings
    rows: Ints


def other_values(canonical: Canonical, shown: Mapping[str, Strings] | None = None) -> OtherValues:
    """Every real alternative: another phone or address, but not a typo or an abbreviation.

    `shown` has the entities' rows if pins have changed them.
    """
    entities = canonical.entities
    pools = {name: (name,) for name in entities.profiles}
    for slots in sets_among(entities, canonical.chosen_by):
        for field in zip(*slots, strict=True):
            pools = {key: it for key, it in pools.items() if key not in field} | {field[0]: field}

    for name in unshown_columns(entities.profiles.values(), canonical.chosen_by):
        pools.pop(name, None)

    def find(name: str) -> tuple[Ints, Ints]:
        if name in canonical.sums:
            rows = entities.by_id[0]
            rows = rows[~canonical.sums[name].added[rows] & (entities.codes(name, rows) >= 0)]
        else:
            showing = (*pools[name], *_other_name_parts(canonical, name))
            values = [shown[it] if shown else canonical.column(it) for it in showing]
            rows = _hidden_rows(entities, canonical.chosen_by, pools[name], values)
        slot, rows = np.divmod(rows, max(len(entities.labels), 1))
        return rows, np.array([names.index(it) for it in pools[name]])[slot]

    names, none = list(canonical.rows), np.zeros(0, np.int64)
    found = [(none, none), *entities.each_column(find, pools).values()]
    rows, columns = (np.concatenate(it) for it in zip(*found, strict=True))
    order = np.lexsort((columns, entities.labels[rows]))
    rows, columns = rows[order], columns[order]
    values = np.empty(len(rows), object)
    for at in np.unique(columns):
        values[columns == at] = entities.records.distinct(names[at]).at(rows[columns == at])
    others = OtherValues(entities.labels[rows], np.array(names, object)[columns], values, rows)
    return _without_listed(others, canonical, shown)


def _without_listed(
    others: OtherValues, canonical: Canonical, shown: Mapping[str, Strings] | None
) -> OtherValues:
    """Less the values that a row has among several in one cell."""
    kept = np.ones(len(others.labels), bool)
    for each in canonical.lists:
        columns = {it: shown[it] if shown else canonical.column(it) for it in chain(*each.slots)}
        concerned = np.isin(others.labels, each.labels) & np.isin(others.attributes, list(columns))
        for at in np.flatnonzero(concerned):
            row = {name: column[others.labels[at]] for name, column in columns.items()}
            kept[at] = not each.shows(others.attributes[at], others.values[at], row)
    return OtherValues(
        others.labels[kept], others.attributes[kept], others.values[kept], others.rows[kept]
    )


def _other_name_parts(canonical: Canonical, name: str) -> list[str]:
    """The columns in which a part of a name is shown if a record has swapped them."""
    profiles = canonical.entities.profiles
    group = next((it for it in canonical.chosen_by.groups if name in it), ())
    parts = [it for it in group if it in profiles and profiles[it].kind is Kind.NAME]
    return [it for it in parts if it != name] if name in parts else []


def _hidden_rows(
    entities: Entities, rules: Rules, names: Sequence[str], shown: Sequence[Strings]
) -> Ints:
    """A row for each value of these columns that is not `shown`; if several, of `stacked`."""
    name = names[0]
    if len(names) > 1:
        entities = stacked(entities, [names])
    index, typed = entities.value_index(name), entities.records.distinct(name).values
    held = index.values
    hidden = np.ones(len(held.codes), bool)
    for values in shown:
        hidden &= typed[held.codes] != values[held.groups]
    at = np.flatnonzero(hidden)
    for values in shown:
        keys = identities(entities, name, held.codes[at])
        at = at[~_is_shown(keys, values, held.groups[at], ~hidden, entities, name)]

    rows, value = index.rows_of(at)
    rest = ValueIndex.of(rows, held.groups[at][value].astype(np.int64), held.codes[at][value])
    joined = rules[name].rule is Rule.ALL
    distinct = DistinctValues.of(entities, name, rest, variants=not joined)
    best = distinct.best_rows(entities, name, rules.common_words.get(name, ""))
    if joined:
        pairs = zip(
            entities.records.distinct(name).at(best), shown[0][distinct.labels], strict=True
        )
        best = best[np.array([value not in text for value, text in pairs], bool)]
    return best


def _is_shown(
    keys: Strings,
    values: Strings,
    labels: Ints,
    visible: Bools,
    entities: Entities,
    name: str,
) -> Bools:
    """Whether each identity is that of its entity's item of `values`, or a variant of it."""
    held, typed = entities.value_index(name).values, entities.records.distinct(name).values
    kind = entities.profiles[name].kind
    wanted = np.zeros(entities.count, bool)
    wanted[labels] = True
    wanted &= values != ""
    # A shown value is nearly always one of the entity's, whose form is found with all the others.
    own = held.where(visible & wanted[held.groups])
    own = own.where(typed[own.codes] == values[own.groups])
    shown = np.full(entities.count, "", object)
    shown[own.groups] = identities(entities, name, own.codes)
    wanted[own.groups] = False
    form = entities.forms(name).of_value
    shown[wanted] = [identity(it, form(it), kind) for it in values[wanted]]
    same: Bools = keys == shown[labels]
    near = ~same & (shown[labels] != "")
    same[near] = are_variants(keys[near], shown[labels[near]], kind)
    return same
