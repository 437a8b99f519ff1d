"""Put the decisions and marks of returning records back in force.

A decision that was made while they were away has the last word: an earlier one comes back only as
far as it holds in the entities.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from resolver.constraints.decisions import Decision
from resolver.constraints.implications import Implications
from resolver.project.store.clustering import evenly
from resolver.project.store.ledger import Entry, Flag, Pin, Skip
from resolver.project.store.state import State
from resolver.project.updates.amending import CHANGED, Amendments, with_stand_ins
from resolver.project.updates.placing import Placed, Update
from resolver.project.updates.returning import Returning


def restore(state: State, update: Update, placed: Placed, amendments: Amendments) -> Amendments:
    """What `amendments` does to the ledger, and what the returning records bring back."""
    returning = placed.returning
    if returning is None:
        return amendments
    earlier = state.ledger.entries.values()
    entries = [*_without(state, earlier, amendments.withdrawn), *amendments.added]
    entries = _with_decisions(entries, state, update, returning, placed)
    entries += [
        it for it in returning.entries if isinstance(it, Skip) and min(it.left, it.right) >= 0
    ]
    for number, marks in returning.marks.items():
        if own := _sample(placed, number):
            entries += [replace(it, entity=number, rows=own) for it in marks]
    entries, to_review = _with_reviews(entries, state, update, returning, placed)
    withdrawn = set(earlier) - set(entries) | set(amendments.withdrawn)
    staying = set(_without(state, earlier, withdrawn))
    added = [it for it in dict.fromkeys(entries) if it not in staying]
    return Amendments(list(withdrawn), added, sorted({*amendments.to_review, *to_review}))


def _without(state: State, entries: Iterable[Entry], withdrawn: Iterable[Entry]) -> list[Entry]:
    leaving = state.ledger.with_approvals(withdrawn)
    return [it for it in entries if it not in leaving]


def _with_decisions(
    entries: list[Entry], state: State, update: Update, returning: Returning, placed: Placed
) -> list[Entry]:
    """The entries, with each restored decision in place of the part that the removal had kept."""
    confirmed = defaultdict[tuple[int, int], list[Decision]](list)
    by_step = defaultdict[int, list[Decision]](list)
    for back in _decisions(state, update, returning, placed):
        (confirmed[back.step, back.place] if back.confirmed else by_step[back.step]).append(back)

    result: list[Entry] = []
    for it in entries:
        if isinstance(it, Decision) and it.confirmed and (it.step, it.place) in confirmed:
            confirmed[it.step, it.place].insert(0, it)
        elif not any(_is_part(it, whole) for whole in by_step.get(it.step, ())):
            result.append(it)
    result += [it for own in by_step.values() for it in own]
    for key, own in confirmed.items():
        home = placed.entity[own[0].together[0]]
        named = {row for it in own for row in it.together if placed.entity[row] == home}
        result.append(replace(own[-1], together=tuple(sorted(named))))
        result += filter(None, [returning.approvals[key]])
    return result


def _is_part(entry: Entry, whole: Decision) -> bool:
    return (
        isinstance(entry, Decision)
        and not entry.confirmed
        and set(entry.together) <= set(whole.together)
        and set(entry.apart) <= set(whole.apart)
    )


def _decisions(
    state: State, update: Update, returning: Returning, placed: Placed
) -> Iterator[Decision]:
    """The returning records' decisions, cut to the records that are present and still agree.

    The model no longer learns from a pair whose cells have changed.
    """
    decisions, entity_of = returning.decisions, placed.entity.item
    absent = {row for it in decisions for row in (*it.together, *it.apart) if row < 0}
    present = with_stand_ins(Implications(decisions), absent)
    altered = {*returning.rows[returning.rematched].tolist(), *update.rematched(state)}
    for old in decisions:
        judged = tuple(it for it in old.judged if min(it[:2]) >= 0 and altered.isdisjoint(it[:2]))
        new = replace(old, together=present(old.together), apart=present(old.apart), judged=judged)
        if old.confirmed:
            yield replace(new, together=tuple(it for it in old.together if it >= 0))
        elif new.together:
            whole = absent.isdisjoint((*old.together, *old.apart))
            yield from replace(new, answered=old.answered and whole).remainder(entity_of)


def _with_reviews(
    entries: list[Entry], state: State, update: Update, returning: Returning, placed: Placed
) -> tuple[list[Entry], list[int]]:
    """The entries, with a review only for the returning records that have changed."""
    ids = update.new.ids[returning.rows - state.layout.count]
    changes = list(zip(ids, returning.removed_at.tolist(), strict=True))
    changed, homes = returning.changed, placed.entity[returning.rows]
    as_before = ~changed & (homes == returning.entity)
    settled = {it for it, same in zip(changes, as_before, strict=True) if same}

    decisions = [it for it in entries if isinstance(it, Decision)]
    named = [row for it in decisions for row in (*it.together, *it.apart)]
    approved = [row for it in decisions if it.confirmed for row in it.together]
    pinned = [*state.marks.pins, *(it.entity for it in entries if isinstance(it, Pin))]
    concerned = np.isin(returning.rows, named) & returning.rematched
    concerned |= changed & (np.isin(returning.rows, approved) | np.isin(homes, pinned))
    asked = defaultdict[int, dict[str, int]](dict)
    for at in np.flatnonzero(concerned).tolist():
        asked[int(homes[at])].update([changes[at]])

    result: list[Entry] = []
    for it in entries:
        if not (isinstance(it, Flag) and it.changes):
            result.append(it)
        elif it.entity in asked:
            asked[it.entity].update(own for own in it.changes if own not in settled)
        elif rest := tuple(own for own in it.changes if own not in settled):
            result.append(replace(it, changes=rest))
    for number, own in asked.items():
        rows = _sample(placed, number)
        result.append(Flag(number, rows, CHANGED, state.head + 1, tuple(own.items())))
    return result, list(asked)


def _sample(placed: Placed, number: int) -> tuple[int, ...]:
    return tuple(evenly(placed.rows[placed.patch.entity == number], 64).tolist())
