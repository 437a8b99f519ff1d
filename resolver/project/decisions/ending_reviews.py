"""End the review that a refresh or a removal asked for."""

from dataclasses import replace

import numpy as np

from resolver.errors import InputError
from resolver.project.store.ledger import Approval, Ledger
from resolver.project.store.marks import Marks
from resolver.project.store.numbering import id_of
from resolver.project.store.state import Session
from resolver.project.views import values


def end_review(
    session: Session, entity_id: str, *, take_new_values: bool = False, expected: int | None = None
) -> None:
    """Remove the entity's request for a review. A flag of the curator's own stays.

    With `take_new_values`, its pins give way where its records now suggest another value, and a
    confirmation keeps the suggested values from then on.
    """
    with session.writing(expected) as state:
        number, marks = state.entity_number(entity_id), state.marks
        requests = [it for it in state.ledger.flags if it.changes and marks.home(it) == number]
        if not requests:
            raise InputError(f"{id_of(number)} is not up for review.")
        what = "took the new values" if take_new_values else "kept it as it is"
        step = state.step("review", f"Reviewed {id_of(number)} and {what}", entity=id_of(number))
        step.withdraw(requests)
        if not take_new_values:
            return
        fresh = values.choose(state, np.array([number]), marks=Marks(Ledger({}), state.clustering))
        pins = (it for it in state.ledger.pins if marks.home(it) == number)
        step.withdraw(it for it in pins if it.value != fresh.values[it.attribute][0])
        if (old := marks.approved.get(number)) is not None:
            new = Approval.of(old.step, 0, fresh.values, fresh.record_ids, fresh.rules)
            step.withdraw([old])
            step.decide(replace(old, cells=new.cells))
