"""Say which row of the list a record is, or that it is none. Its identical copies go along."""

import numpy as np

from resolver.constraints.decisions import Decision
from resolver.core.arrays import Ints
from resolver.core.wording import counted, quoted
from resolver.errors import InputError
from resolver.project.decisions.regrouping import Regrouping
from resolver.project.goals.matches import copies_of, linked_rows, matching
from resolver.project.store.state import Session, State


def link(
    session: Session,
    record_id: str,
    reference_id: str | None,
    *,
    replace: bool = False,
    expected: int | None = None,
) -> None:
    """Match a record to this row of the list; with None, say that it is not in the list.

    Naming its present match accepts that. No later run changes the decision.
    """
    with session.writing(expected) as state:
        found = matching(state)
        row = found.row_outside(state, record_id)
        moving, before = _with_copies(state, row), int(found.match[row])
        if reference_id is None:
            edit, outcome = _unlinked(state, moving, before), "is not in the list"
        else:
            (target,) = state.rows_of([reference_id]).tolist()
            if not found.listed[target]:
                raise InputError(f"Record {quoted(reference_id)} is no row of the list.")
            edit, outcome = _linked(state, moving, before, target), f"is {reference_id}"
        others = f", like {counted(len(moving) - 1, 'identical record')}" * (len(moving) > 1)
        records = state.record_ids(moving)
        summary = f"Answered that {record_id} {outcome}{others}"
        edit.commit("answer", summary, replace, records=records, reference=reference_id)


def _with_copies(state: State, row: int) -> Ints:
    """The row, then its identical copies, without those that have a decision of their own."""
    group, copies = state.ledger.implications.group, copies_of(state, row)
    checked = matching(state).checked
    free = [it for it in copies.tolist() if not checked[it] or group(it) == group(row)]
    return np.array([row, *(it for it in free if it != row)])


def _linked(state: State, moving: Ints, before: int, target: int) -> Regrouping:
    entity, row = state.clustering.entity, int(moving[0])
    left = (before,) if before >= 0 and entity[before] != entity[target] else ()
    decision = Decision((*moving.tolist(), target), left, ((row, target, True),), answered=True)
    return _moved(state, moving, int(entity[target]), decision)


def _unlinked(state: State, moving: Ints, before: int) -> Regrouping:
    row = int(moving[0])
    refused = [before] if before >= 0 else linked_rows(state, row).index[:1].tolist()
    judged = tuple((row, other, False) for other in refused)
    decision = Decision(
        tuple(moving.tolist()), tuple(refused), judged, answered=True, unlisted=True
    )
    home = state.fresh_number() if before >= 0 else state.clustering.entity_of(row)
    return _moved(state, moving, home, decision)


def _moved(state: State, moving: Ints, target: int, decision: Decision) -> Regrouping:
    clustering = state.clustering
    involved = [clustering.entity_of(moving[0]), *[target] * clustering.has(target)]
    rows = clustering.members(involved)
    after = np.where(np.isin(rows, moving), target, clustering.entity[rows])
    return Regrouping(state, rows, after, decision)
