"""What changed in an entity after the curator decided on it: old and new, side by side."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from resolver.project.store import rows
from resolver.project.store.ledger import Ledger
from resolver.project.store.marks import Marks
from resolver.project.store.numbering import id_of
from resolver.project.store.state import State
from resolver.project.views import values
from resolver.tables.lining_up import lined_up
from resolver.tables.normalising.members import members


@dataclass(frozen=True)
class RecordChange:
    """A record as it was decided on, and as it is. `entity_id` is blank once it is removed.

    It has no cells `before` if it is new, and none `after` if it is removed.
    """

    record_id: str
    entity_id: str
    before: dict[str, str]
    after: dict[str, str]


@dataclass(frozen=True, eq=False)
class Review:
    """`values` lists each confirmed or pinned value that the records no longer give:
    its `attribute`, the value that is `kept`, and the one that is `suggested` now."""

    records: tuple[RecordChange, ...]
    values: pd.DataFrame


def review(state: State, entity_id: str) -> Review | None:
    """Why a refresh or a removal put an entity up for review; None if none did."""
    number = state.entity_number(entity_id)
    flags = [it for it in state.marks.flags.get(number, ()) if it.changes]
    if not flags:
        return None
    records = []
    for record_id, step in (change for flag in flags for change in flag.changes):
        if step:  # Forgetting leaves 0.
            (_, before), (home, after) = (
                _found(it, record_id) for it in (state.at(step - 1), state)
            )
            records.append(RecordChange(record_id, home, before, after))
    numbers, unmarked = np.array([number]), Marks(Ledger({}), state.clustering)
    kept, fresh = (values.choose(state, numbers, marks=it).values for it in (None, unmarked))
    differing = [(it, kept[it][0], fresh[it][0]) for it in kept if kept[it][0] != fresh[it][0]]
    return Review(
        tuple(records), pd.DataFrame(differing, columns=["attribute", "kept", "suggested"])
    )


def kept_values(state: State, record_ids: Iterable[str]) -> list[tuple[str, str, str]]:
    """The pinned and confirmed values that would outlast the only records of their entity to have
    them, if these were removed: each as its entity's id, its attribute and the value."""
    leaving, found = state.rows_of(record_ids), []
    for number in np.unique(state.clustering.entity[leaving]).tolist():
        own = state.clustering.members([number])
        stays = ~np.isin(own, leaving)
        fixed = set(values.pins_of(state, number))
        if approval := state.marks.approved.get(number):
            fixed.update(cell[0] for cell in approval.cells)
        if not fixed or not stays.any():
            continue
        cells = lined_up(state.records(own), state.profiles).cells
        gone, left = (set(cells[it].to_numpy().ravel()) for it in (~stays, stays))
        chosen = values.choose(state, np.array([number]))
        for name, (cell,) in chosen.values.items():
            profile = chosen.canonical.entities.profiles.get(name)
            for value in dict.fromkeys([cell, *(members(cell, profile) if profile else ())]):
                if name in fixed and value and value in gone - left:
                    found.append((id_of(number), name, value))
    return found


def to_review(state: State) -> list[str]:
    """The entities that are up for review."""
    flags = state.marks.flags
    return [id_of(number) for number in sorted(flags) if any(it.changes for it in flags[number])]


def _found(state: State, record_id: str) -> tuple[str, dict[str, str]]:
    row = rows.find(state.db, state.roster, [record_id])
    if row[0] < 0:
        return "", {}
    cells = lined_up(state.records(row), state.profiles).cells.iloc[0]
    return id_of(state.clustering.entity_of(row[0])), {it: cells[it] for it in state.attributes}
