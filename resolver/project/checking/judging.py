"""Judge a drawn record. One step counts it in the figures and mends its entity."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from resolver.constraints.decisions import Decision
from resolver.core.succession import inherit
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.feedback.check import Drawn
from resolver.project.decisions import answers
from resolver.project.decisions.regrouping import Regrouping
from resolver.project.store import checks, curators
from resolver.project.store.ledger import Entry, Ledger, Opinion, Verdict
from resolver.project.store.state import Session, State, Step, as_ids


def judge(
    session: Session, record_id: str, same: Iterable[str] | None, *, expected: int | None = None
) -> None:
    """Say which of a drawn record's others are its entity; with None, that you cannot tell.

    A pair that contradicts earlier decisions counts in the figures, and is kept among the
    `disagreements`. Judging a record again replaces your own judgement, but no one else's.
    """
    with session.writing(expected) as state:
        row, place, drawn = _find(state, record_id)
        earlier = next((it for it in state.ledger.verdicts if it.place == place), None)
        replaced = _replaced(state, earlier)
        before = state.supposing(state.clustering, ledger=_without(state.ledger, replaced))
        if same is None:
            step = state.step(
                "judge", f"Skipped {record_id} in the check", records=[str(record_id)]
            )
            outcome, moved = None, 0
        else:
            others = _judged_others(state, drawn, as_ids(same), record_id)
            step, moved = _decide(before, row, others, 1 / drawn.rate)
            ticked = np.array([it for it in others if others[it]], dtype=np.int64)
            outcome = drawn.outcome(state.roster.positions_of(ticked).tolist())
        Step(state, step.number).withdraw(replaced)
        if earlier is None or replaced:
            moved += earlier.moved if earlier else 0
            step.decide(Verdict(place, outcome, moved, step.number))


def _find(state: State, record_id: str) -> tuple[int, int, Drawn]:
    """A record's row, its place in the check, and what it was drawn with."""
    (row,), check = state.rows_of([record_id]).tolist(), checks.latest(state)
    if check is None:
        raise InputError("No check has been started.")
    rows = checks.current_rows(state, check)
    if row in rows:
        return row, rows.index(row), check.drawn[rows.index(row)]
    if any(it.row == state.roster.positions[row] for it in check.drawn):
        raise InputError(
            f"Record {quoted(record_id)}, or one beside it, has changed since the check drew it."
        )
    raise InputError(f"The latest check did not draw record {quoted(record_id)}.")


def _replaced(state: State, earlier: Verdict | None) -> list[Entry]:
    """The entries of an earlier judgement that a new one replaces.

    A curator replaces their own judgement, and anyone's "cannot tell".
    """
    if earlier is None or not (earlier.outcome is None or curators.is_own(state, earlier.step)):
        return []
    return [it for it in state.ledger.entries.values() if it.step == earlier.step]


def _without(ledger: Ledger, entries: Sequence[Entry]) -> Ledger:
    if not entries:
        return ledger
    return Ledger({key: it for key, it in ledger.entries.items() if it not in entries})


def _judged_others(
    state: State, drawn: Drawn, same: Sequence[str], record_id: str
) -> dict[int, bool]:
    """By row, whether each of the others that the project still has is the same."""
    rows = state.roster.rows_of(np.array(drawn.others, dtype=np.int64))
    ids = state.record_ids(rows[rows >= 0])
    for unknown in sorted(set(same) - set(ids)):
        raise InputError(
            f"Record {quoted(unknown)} is not among the others of {quoted(record_id)}."
        )
    return {row: it in same for row, it in zip(rows[rows >= 0].tolist(), ids, strict=True)}


def _decide(state: State, row: int, others: Mapping[int, bool], weight: float) -> tuple[Step, int]:
    """Store the judged pairs. Returns the step, and the number of records that it moved."""
    after, together, held = _in_turn(state, row, others)
    own, *ticked = state.record_ids(np.array([row, *(it for it in others if others[it])]))
    summary = f"Judged that {own} is the same as {listed(ticked, 6) or 'none of those shown'}"
    disputed = [it for it in others if it not in held]
    summary += ", against an earlier decision" * bool(disputed)
    moved = 0
    if held:
        entity = state.clustering.entity
        rows = state.clustering.members(entity[together])
        numbers = inherit(entity[rows], after.clustering.entity[rows], state.fresh_number())
        decision = Decision(
            tuple(together),
            tuple(it for it in held if not others[it]),
            tuple((row, it, others[it]) for it in held),
            drawn=weight,
        )
        edit = Regrouping(state, rows, numbers, decision)
        step = edit.commit("judge", summary, False, records=[own, *ticked])
        moved = int(np.count_nonzero(numbers != entity[rows]))
    else:
        step = state.step("judge", summary, records=[own, *ticked])
    step.decide(*(Opinion(row, it, step.number, others[it]) for it in disputed))
    return step, moved


def _in_turn(
    state: State, row: int, others: Mapping[int, bool]
) -> tuple[State, list[int], list[int]]:
    """Answer the pairs one by one, "different" first, and pass over those in conflict.

    Returns the state that they lead to, the rows that are bound to `row`, and the others that hold.
    """
    entity, together = state.clustering.entity, [row]
    held = [it for it in others if not others[it] and entity[it] != entity[row]]
    entries = {**state.ledger.entries, -1: Decision((row,), tuple(held))}
    state = state.supposing(state.clustering, ledger=Ledger(dict(entries)))
    for other in sorted((it for it in others if it not in held), key=others.__getitem__):
        edit = answers.regrouping(state, row, other, others[other])
        if not edit.conflicts():
            held.append(other)
            together += [it for it in edit.decision.together if it not in together]
            entries[min(entries) - 1] = edit.decision
            state = state.supposing(edit.result, ledger=Ledger(dict(entries)))
    return state, together, held
