"""Keep the columns of a group together: their values describe one address, date or name.

Each column first chooses alone. If no record holds all the winners, one record wins the group, and
a column may then take its value only from the records that do not contradict that record.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from resolver.canonical.choosing.column_chooser import ColumnChooser
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.choosing.shortening import are_variants, is_variant
from resolver.canonical.choosing.stored_rules import chooser_for
from resolver.canonical.choosing.value_index import ValueIndex
from resolver.canonical.rules import Group, Rules
from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.kinds import Kind

Pins = Mapping[str, Mapping[int, str]]
"""By column and entity, the values that a curator has fixed."""


def in_mixed_entities(labels: Ints, codes: Ints, winners: Ints) -> Ints:
    """The rows of the entities in which no one row holds the winners of all the columns."""
    whole = np.zeros(len(winners), bool)
    whole[labels[(codes == winners[labels]).all(axis=1)]] = True
    return np.flatnonzero(~whole[labels])


def eligible_cells(
    labels: Ints,
    codes: Ints,
    winners: Ints,
    forms: Strings,
    kinds: Sequence[Kind],
    pinned: Bools | None = None,
) -> Bools:
    """Which cells of a group's columns may give their entity its value.

    `codes` has a row per record and `winners` a row per entity. They hold positions in `forms`,
    which ascend in alphabetical order within a column, or -1. A winner that agrees with the
    winning record stays its column's only eligible value.
    """
    agrees = codes == winners[labels]
    filled = codes >= 0
    first = agrees & filled & pinned[labels] if pinned is not None else agrees[:, :0]
    # Holding a pinned value counts most, then holding the winner of an earlier column.
    keys = np.hstack([~first, ~(agrees & filled), ~filled, codes])
    order = np.lexsort((*keys.T[::-1], labels))
    held, alive = np.full_like(winners, -1), np.ones(len(labels), bool)
    contested = np.zeros(len(winners), bool)
    # The best record is taken whole. Each later round fills its blanks from one more record.
    while len(useful := order[(alive & (filled & (held[labels] < 0)).any(axis=1))[order]]):
        best = useful[np.diff(labels[useful], prepend=-1) > 0]
        own = labels[best]
        fresh = np.full_like(winners, -1)
        fresh[own] = np.where(held[own] < 0, codes[best], -1)
        held = np.maximum(held, fresh)
        alive &= ~_contradicts(np.where(alive[:, None], codes, -1), fresh[labels], forms, kinds)
        # Among several addresses, a record that shares nothing with this one may be of any.
        contested[labels[~alive]] = True
        alive &= ~contested[labels] | (filled & (held[labels] >= 0)).any(axis=1)
    eligible = filled & alive[:, None]
    stands = np.zeros(winners.shape, bool)
    rows, columns = np.nonzero(eligible & agrees)
    stands[labels[rows], columns] = True
    found: Bools = eligible & (agrees | ~stands[labels])
    return found


def _contradicts(codes: Ints, held: Ints, forms: Strings, kinds: Sequence[Kind]) -> Bools:
    """Per row, whether one of its values is neither the held one nor a variant of it."""
    found = np.zeros(len(codes), bool)
    for own, other, kind in zip(codes.T, held.T, kinds, strict=True):
        rows = np.flatnonzero((own != other) & (own >= 0) & (other >= 0) & ~found)
        one, two = forms[own[rows]], forms[other[rows]]
        far = ~are_variants(one, two, kind)
        found[rows[far]] = ~are_variants(two[far], one[far], kind)
    return found


def choose_rows(
    entities: Entities, rules: Rules, names: Sequence[str], pins: Pins
) -> dict[str, Ints]:
    """For each of these columns, the row that gives each entity its value, or -1."""

    def alone(name: str) -> Ints:
        return chooser_for(entities, name, rules).source_rows(rules[name], entities.count)

    rows = entities.each_column(alone, names)
    for group in rules.groups:
        if len(present := tuple(it for it in group if it in rows)) > 1:
            unpinned = {name: rows[name].copy() for name in present}
            _keep_together(entities, rules, present, rows, pins)
            if any(map(pins.get, present)):
                _keep_together(entities, rules, present, unpinned, {})
                _refill(entities, rows, unpinned, pins)
    return rows


def _refill(
    entities: Entities, chosen: Mapping[str, Ints], unpinned: Mapping[str, Ints], pins: Pins
) -> None:
    """A pin empties no other cell of its group, unless its record has another value in a third."""

    def contradicts(name: str, label: int) -> bool:
        rows, kind = (
            np.array([chosen[name][label], unpinned[name][label]]),
            entities.profiles[name].kind,
        )
        if rows.min() < 0:
            return False
        one, other = entities.forms(name)(entities.codes(name, rows))
        return not (is_variant(one, other, kind) or is_variant(other, one, kind))

    for label in {label for name in unpinned for label in pins.get(name, {})}:
        free = [it for it in unpinned if label not in pins.get(it, {})]
        if not any(contradicts(name, label) for name in free):
            for name in free:
                if chosen[name][label] < 0:
                    chosen[name][label] = unpinned[name][label]


def _keep_together(
    entities: Entities, rules: Rules, group: Group, chosen: dict[str, Ints], pins: Pins
) -> None:
    """Change the `chosen` rows of the entities whose winners are not those of one record."""
    rows, labels = entities.by_id
    typed = np.column_stack([entities.codes(name, rows) for name in group])
    winners: Ints = np.full((entities.count, len(group)), -1, np.int32)
    pinned = np.zeros(winners.shape, bool)
    for at, name in enumerate(group):
        for label, row in _pinned_rows(entities, name, pins.get(name, {})).items():
            chosen[name][label], pinned[label, at] = row, True
        has = np.flatnonzero(chosen[name] >= 0)
        winners[has, at] = entities.codes(name, chosen[name][has])

    mixed = in_mixed_entities(labels, typed, winners)
    if not len(mixed):
        return
    numbers, local = np.unique(labels[mixed], return_inverse=True)
    rows, typed = rows[mixed], typed[mixed]
    both, forms = _as_forms(entities, group, np.vstack([typed, winners[numbers]]))
    codes, winners = both[: len(rows)], both[len(rows) :]
    kinds = [entities.profiles[name].kind for name in group]
    eligible = eligible_cells(local, codes, winners, forms, kinds, pinned[numbers])
    # Winners that are one record's but for their spelling stand.
    again = in_mixed_entities(local, codes, winners)
    changing = np.unique(local[again])
    for at, name in enumerate(group):
        offered = np.where(eligible[again, at], typed[again, at], -1)
        index = ValueIndex.of(rows[again], local[again], offered)
        chooser = ColumnChooser(entities, name, rules.common_words.get(name, ""), index)
        chosen[name][numbers[changing]] = chooser.source_rows(rules[name], len(numbers))[changing]


def _pinned_rows(entities: Entities, name: str, pins: Mapping[int, str]) -> dict[int, int]:
    """For each pin, a row of its entity that holds it or else a variant of it, if there is one."""
    if not pins:
        return {}
    index, forms = entities.value_index(name), entities.forms(name)
    at = np.flatnonzero(np.isin(index.values.groups, list(pins)))
    labels, rows = index.values.groups[at].tolist(), index.best_rows(at).tolist()
    typed, kind = entities.records.distinct(name).values, entities.profiles[name].kind
    codes, matches = index.values.codes[at], []
    for label, row, value, form in zip(labels, rows, typed[codes], forms(codes), strict=True):
        pin = forms.of_value(pins[label])
        if pin and (is_variant(form, pin, kind) or is_variant(pin, form, kind)):
            matches.append((value == pins[label], form == pin, value, label, row))
    return {label: row for *_, label, row in sorted(matches)}


def _as_forms(entities: Entities, group: Group, typed: Ints) -> tuple[Ints, Strings]:
    """A matrix of values' codes as positions in an alphabetical list of their forms."""
    texts = np.full(typed.shape, None, object)
    for at, name in enumerate(group):
        rows = np.flatnonzero(typed[:, at] >= 0)
        forms = entities.forms(name)(typed[rows, at])
        values = entities.records.distinct(name).values[typed[rows, at]]
        texts[rows, at] = np.where(forms == "", values, forms)
    codes, distinct = pd.factorize(pd.Series(texts.ravel(), dtype="str"), sort=True)
    return codes.reshape(typed.shape), np.asarray(distinct, object)
