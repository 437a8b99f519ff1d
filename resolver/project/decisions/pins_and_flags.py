"""Pin a value, or flag an entity for later."""

import dataclasses
from itertools import chain

import numpy as np

from resolver.core.wording import quoted
from resolver.project.store.clustering import evenly
from resolver.project.store.ledger import Approval, Flag, Ledger, Pin
from resolver.project.store.marks import Marks
from resolver.project.store.numbering import id_of
from resolver.project.store.state import Session, State
from resolver.project.views import values
from resolver.tables.cells import cell_text


def pin(
    session: Session,
    entity_id: str,
    attribute: str,
    value: object,
    *,
    replace: bool = False,
    expected: int | None = None,
) -> None:
    """Fix a canonical value. It replaces the cell's earlier pin, whatever `replace` is."""
    with session.writing(expected) as state:
        number, name = state.entity_number(entity_id), state.attribute(attribute)
        text = cell_text(value)
        summary = f"Pinned {quoted(name)} of {id_of(number)} to {quoted(text)}"
        step = state.step("pin", summary, entity=id_of(number), attribute=name, value=text)
        step.withdraw(_pins(state, number, name))
        step.decide(Pin(number, _sample_rows(state, number), name, text, step.number))


def unpin(session: Session, entity_id: str, attribute: str, *, expected: int | None = None) -> None:
    """Leave a value to its column's rule again."""
    with session.writing(expected) as state:
        number, name = state.entity_number(entity_id), state.attribute(attribute)
        summary = f"Unpinned {quoted(name)} of {id_of(number)}"
        step = state.step("unpin", summary, entity=id_of(number), attribute=name)
        step.withdraw(pins := _pins(state, number, name))
        old = state.marks.approved.get(number)
        if old is not None and any(it.step < old.step for it in pins):
            step.withdraw([old])
            step.decide(_without_pin(state, old, number, name))


def _without_pin(state: State, approval: Approval, number: int, attribute: str) -> Approval:
    """The approval with the unpinned column, and the rest of its group or set, chosen again."""
    rules = state.rules
    wholes = [*rules.groups, *(tuple(chain(*slots)) for slots in rules.sets)]
    names = next((it for it in wholes if attribute in it), (attribute,))
    own = _pins(state, number, attribute)
    others = [it for it in state.ledger.pins if it not in own]
    marks = Marks(Ledger(dict(enumerate(others))), state.clustering)
    fresh = values.choose(state, np.array([number]), marks=marks, pinned=False)
    chosen = Approval.of(approval.step, 0, fresh.values, fresh.record_ids, fresh.rules).cells
    again = {cell[0]: cell for cell in chosen if cell[0] in names}
    return dataclasses.replace(approval, cells=tuple(again.get(it[0], it) for it in approval.cells))


def flag(session: Session, entity_id: str, note: str = "", *, expected: int | None = None) -> None:
    """Mark an entity to come back to."""
    with session.writing(expected) as state:
        number = state.entity_number(entity_id)
        summary = f"Flagged {id_of(number)}" + (f": {quoted(note)}" if note else "")
        step = state.step("flag", summary, entity=id_of(number), note=note)
        step.decide(Flag(number, _sample_rows(state, number), note, step.number))


def unflag(session: Session, entity_id: str, *, expected: int | None = None) -> None:
    """Remove an entity's flag."""
    with session.writing(expected) as state:
        number = state.entity_number(entity_id)
        step = state.step("unflag", f"Removed the flag of {id_of(number)}")
        step.withdraw(flag for flag in state.ledger.flags if state.marks.home(flag) == number)


def _pins(state: State, number: int, attribute: str) -> list[Pin]:
    merged = values.merged_into(state)
    return [
        pin
        for pin in state.ledger.pins
        if merged.get(pin.attribute, pin.attribute) == attribute and state.marks.home(pin) == number
    ]


def _sample_rows(state: State, number: int) -> tuple[int, ...]:
    """Enough of an entity's rows to tell where most of them went."""
    return tuple(evenly(state.clustering.members([number]), 64).tolist())
