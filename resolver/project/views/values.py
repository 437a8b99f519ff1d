"""Canonical values. They are chosen when asked for, so no edit or undo can leave one stale."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from resolver.canonical import Canonical, Rules, canonicalize
from resolver.canonical.choose import unshown_columns
from resolver.core.arrays import Bools, Ints, Strings
from resolver.project.store.ledger import Pin
from resolver.project.store.marks import Marks
from resolver.project.store.state import State
from resolver.tables.cells import TEXT

PINNED = "pinned"
_KEPT_ENTITIES, _KEPT_RECORDS = 2, 5000


@dataclass(frozen=True, eq=False)
class Chosen:
    """For each attribute, one item per entity."""

    count: int
    values: Mapping[str, Strings]
    record_ids: Mapping[str, Strings]
    rules: Mapping[str, Strings]
    disputed: Mapping[str, Bools]
    canonical: Canonical
    """The rules' own choice, for the distinct entities in ascending order."""

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(dict(self.values), index=pd.RangeIndex(self.count), dtype=TEXT)


def merged_into(state: State) -> dict[str, str]:
    """Each header that the user has paired, and the column of the entities that it is part of."""
    return {it.name: it.paired_with for it in state.profiles if it.merged and it.paired_with}


def unshown(state: State) -> list[str]:
    """The columns of a ledger's events that have no rule or pin, and so no canonical value."""
    pinned = {pin.attribute for pin in state.ledger.pins}
    return [it for it in unshown_columns(state.profiles, state.rules) if it not in pinned]


def pins_of(state: State, number: int, marks: Marks | None = None) -> dict[str, Pin]:
    """An entity's pins by attribute. Of pins in columns paired since, the latest holds."""
    pins, merged = (marks or state.marks).pins.get(number, {}), merged_into(state)
    by_age = sorted(pins.values(), key=lambda pin: pin.step)
    return {merged.get(pin.attribute, pin.attribute): pin for pin in by_age}


def choose(
    state: State,
    numbers: Ints,
    *,
    marks: Marks | None = None,
    rules: Rules | None = None,
    pinned: bool = True,
) -> Chosen:
    """These entities' values: a pin, or else what was confirmed, or else the rule's choice.

    The other columns of a group follow a pin, even without `pinned`.
    A preview passes what it would change. Callers must not change the result.
    """
    is_small = len(numbers) <= _KEPT_ENTITIES and (
        state.clustering.sizes[np.asarray(numbers, np.int64)].sum() <= _KEPT_RECORDS
    )
    if is_small and marks is None and rules is None and pinned:
        return _kept(state, tuple(map(int, numbers)))
    return _choose(state, numbers, marks, rules, pinned)


@lru_cache(maxsize=8)
def _kept(state: State, numbers: tuple[int, ...]) -> Chosen:
    """An entity's page asks for its values several times."""
    return _choose(state, np.array(numbers, np.int64), None, None, True)


def _choose(
    state: State, numbers: Ints, marks: Marks | None, rules: Rules | None, pinned: bool
) -> Chosen:
    clustering, marks = state.clustering, marks or state.marks
    distinct, order = np.unique(numbers, return_inverse=True)
    rows = clustering.members(distinct)
    records, labels = state.records(rows), np.searchsorted(distinct, clustering.entity[rows])
    profiles = [profile for profile in state.profiles if profile.name not in state.content.context]
    with_pins = np.flatnonzero(np.isin(distinct, list(marks.pins))).tolist()
    pins: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for label in with_pins:
        for name, pin in pins_of(state, int(distinct[label]), marks).items():
            pins[name][label] = pin.value
    canonical = canonicalize(records, labels, profiles, rules or state.rules, pins)
    values, origins, names = canonical.values, canonical.record_ids(), canonical.rules
    merged, events = merged_into(state), {it.name for it in profiles if it.event}
    for label in np.flatnonzero(np.isin(distinct, list(marks.approved))).tolist():
        cells = marks.approved[int(distinct[label])].cells
        # Of columns that were paired after the confirmation, one with a value stands for both.
        for name, *cell in sorted(cells, key=lambda it: (bool(it[1]), it[0] not in merged)):
            name = merged.get(name, name)
            if name in events:
                continue
            values[name][label], origins[name][label], names[name][label] = cell
    for label in with_pins if pinned else ():
        own = np.flatnonzero(labels == label)
        own_pins = pins_of(state, int(distinct[label]), marks)
        for name, pin in own_pins.items():
            if values[name][label] != pin.value:
                holders = own[canonical.records.cells[name].iloc[own].to_numpy(object) == pin.value]
                origins[name][label] = min(records.ids[holders], default="") if pin.value else ""
            values[name][label], names[name][label] = pin.value, PINNED
        for twin, lead in canonical.twins.items():
            has = own_pins.keys() & {twin, lead}
            if len(has) == 1:  # A pin on one column of a pair fills both.
                for part in (values, origins, names):
                    part[twin][label] = part[lead][label] = part[min(has)][label]

    def ordered(columns: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        return {name: column[order] for name, column in columns.items()}

    shown = ordered(values), ordered(origins), ordered(names)
    return Chosen(len(numbers), *shown, ordered(canonical.disputed), canonical)
