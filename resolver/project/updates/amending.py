"""Amend the curator's decisions after a change of the records, and ask for a review of those
that it touches. Afterwards no decision, pin or flag names a removed record."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from resolver.constraints.decisions import Decision
from resolver.constraints.implications import Implications
from resolver.core.arrays import Ints
from resolver.project.store.clustering import evenly
from resolver.project.store.ledger import Entry, Flag, Pin
from resolver.project.store.state import State
from resolver.project.updates.placing import REMOVED, Placed, Update
from resolver.tables.lining_up import lined_up
from resolver.tables.records import Records

CHANGED = "Its records have changed since you decided on it"
_RESEMBLED = "A record outside it seems to belong to it"


@dataclass(frozen=True)
class Amendments:
    """The entries to withdraw, those to add, and the entities that are put up for review."""

    withdrawn: list[Entry] = field(default_factory=list)
    added: list[Entry] = field(default_factory=list)
    to_review: list[int] = field(default_factory=list)


def amend(state: State, update: Update, placed: Placed, deliberate: bool) -> Amendments:
    """The changes to the decisions and marks that an update calls for.

    After a `deliberate` removal, only confirmed and pinned values are put up for review.
    """
    amendments, removed = Amendments(), set(update.removed.tolist())
    _amend_decisions(state, removed, set(update.rematched(state).tolist()), amendments)
    _extend_confirmations(state, placed, amendments)
    amendments.withdrawn.extend(it for it in state.ledger.skips if {it.left, it.right} & removed)

    successors, reviews = _Successors(state, placed), defaultdict[int, dict[int, str]](dict)
    for row in touched(state, update, deliberate).tolist():
        if (number := successors.of(state.clustering.entity_of(row))) is not None:
            reviews[number][row] = CHANGED
    for row, number in placed.kept_out.items():
        reviews[number][row] = _RESEMBLED

    open_reviews, moved = defaultdict[int, list[Flag]](list), {*removed, *placed.batch.tolist()}
    marks: list[Pin | Flag] = [*state.ledger.pins, *state.ledger.flags]
    shown = {it for flags in state.marks.flags.values() for it in flags}
    homes = [state.marks.home(it) for it in marks]
    # All marks of an entity are written again together, which keeps their order.
    disturbed = {at for at, it in zip(homes, marks, strict=True) if not moved.isdisjoint(it.rows)}
    for mark, home in zip(marks, homes, strict=True):
        successor = successors.of(home)
        if (
            isinstance(mark, Flag)
            and mark.changes
            and successor is not None
            and successor in reviews
        ):
            amendments.withdrawn.append(mark)
            open_reviews[successor].append(mark)
        elif home in disturbed or successor != home:
            amendments.withdrawn.append(mark)
            if successor is not None and (isinstance(mark, Pin) or mark in shown):
                amendments.added.append(replace(mark, rows=successors.sample(successor)))

    for number, concerned in sorted(reviews.items()):
        ids, earlier = update.records(state, np.array(list(concerned))).ids, open_reviews[number]
        since = dict.fromkeys(ids, state.head + 1) | dict(
            it for was in earlier for it in was.changes
        )
        notes = [*(it for was in earlier for it in was.note.split("; ")), *concerned.values()]
        note, rows = "; ".join(dict.fromkeys(notes)), successors.sample(number)
        amendments.added.append(Flag(number, rows, note, state.head + 1, tuple(since.items())))
        amendments.to_review.append(number)
    return amendments


def touched(state: State, update: Update, deliberate: bool = False) -> Ints:
    """The changed and removed rows on which a decision, a confirmation or a pin rests."""
    entity, marks, decisions = state.clustering.entity, state.marks, state.ledger.decisions
    every = np.append(update.changed, update.removed)
    found = [every[np.isin(entity[every], list(marks.confirmed))]]
    if not deliberate:
        together = [row for it in decisions for row in it.together]
        named = [*together, *(row for it in decisions for row in it.apart)]
        rematched = update.rematched(state)
        found += [rematched[np.isin(rematched, named)], np.intersect1d(update.removed, together)]

    def shown(records: Records) -> list[dict[Hashable, str]]:
        return lined_up(records, state.profiles).cells.to_dict("records")

    at = np.flatnonzero(np.isin(entity[update.changed], list(marks.pins)))
    earlier, later = (shown(it.take(at)) for it in (update.earlier, update.later))
    for row, was, now in zip(update.changed[at], earlier, later, strict=True):
        if any(was[name] != now[name] for name in marks.pins[entity[row]]):
            found.append(row[None])
    pinned = update.removed[np.isin(entity[update.removed], list(marks.pins))]
    for row, cells in zip(pinned, shown(state.records(pinned)), strict=True):
        if any(
            it.value and cells[name] == it.value for name, it in marks.pins[entity[row]].items()
        ):
            found.append(row[None])
    return np.unique(np.concatenate(found)).astype(np.int64)


class _Successors:
    """For each entity that an update concerns, the entity that takes its pins and flags."""

    def __init__(self, state: State, placed: Placed) -> None:
        self._before, self._placed = state.clustering, placed
        self._sizes = np.bincount(
            placed.entity[placed.entity >= 0], minlength=len(self._before.sizes)
        )

    def of(self, number: int) -> int | None:
        """The entity itself unless it is now empty; then the one with most of its records."""
        if self._sizes[number]:
            return number
        homes = self._placed.entity[self._before.members([number])]
        return int(np.bincount(homes[homes != REMOVED]).argmax()) if homes.max() >= 0 else None

    def sample(self, number: int) -> tuple[int, ...]:
        return tuple(evenly(np.flatnonzero(self._placed.entity == number), 64).tolist())


def _extend_confirmations(state: State, placed: Placed, amendments: Amendments) -> None:
    """A confirmation also covers the new rows that have one of its entity's spellings."""
    homes = placed.entity[placed.spelled]
    current = {(it.step, it.place): it for it in state.ledger.decisions if it.confirmed}
    for number in sorted(state.marks.confirmations.keys() & set(homes.tolist())):
        key = state.marks.confirmations[number]
        decision, approval = current[key], state.ledger.approvals.get(key)
        staying = [it for it in decision.together if placed.entity[it] == number]
        rows = (*staying, *placed.spelled[homes == number].tolist())
        amendments.added[:] = [it for it in amendments.added if it != approval and _key(it) != key]
        amendments.withdrawn.append(decision)
        judged = tuple(it for it in decision.judged if {*it[:2]} <= {*rows})
        amendments.added.append(replace(decision, together=rows, judged=judged))
        amendments.added.extend([approval] if approval else [])


def _key(entry: Entry) -> tuple[int, int] | None:
    return (entry.step, entry.place) if isinstance(entry, Decision) and entry.confirmed else None


def _amend_decisions(
    state: State, removed: set[int], rematched: set[int], amendments: Amendments
) -> None:
    """Keep what a removed record implied: if A is B and B is C, A stays with C when B goes.

    A pair that was judged on other values than it has now no longer teaches the model.
    """
    ledger, altered = state.ledger, removed | rematched
    surviving = with_stand_ins(ledger.implications, removed)

    def rest(decision: Decision) -> Iterator[Entry]:
        together, apart = surviving(decision.together), surviving(decision.apart)
        if decision.confirmed and (
            own := tuple(it for it in decision.together if it not in removed)
        ):
            yield replace(decision, together=own)
            if approval := ledger.approvals.get((decision.step, decision.place)):
                yield approval
            if set(own) == set(together):
                return
        if len(together) > 1 or (together and (apart or decision.unlisted)):
            answered = decision.answered and removed.isdisjoint(
                (*decision.together, *decision.apart)
            )
            yield replace(
                decision, together=together, apart=apart, confirmed=False, answered=answered
            )

    for decision in ledger.decisions:
        judged = tuple(it for it in decision.judged if altered.isdisjoint(it[:2]))
        if judged != decision.judged or not removed.isdisjoint(
            (*decision.together, *decision.apart)
        ):
            amendments.withdrawn.append(decision)
            amendments.added.extend(rest(replace(decision, judged=judged)))


def with_stand_ins(
    implied: Implications, removed: set[int]
) -> Callable[[tuple[int, ...]], tuple[int, ...]]:
    """A function that replaces each removed row with one that is decided to be the same, if any."""
    stand_ins = dict[int, int]()
    for row in sorted({row for it in implied.decisions for row in it.together} - removed):
        stand_ins.setdefault(implied.group(row), row)

    def surviving(rows: tuple[int, ...]) -> tuple[int, ...]:
        found = (stand_ins.get(implied.group(row)) if row in removed else row for row in rows)
        return tuple(dict.fromkeys(row for row in found if row is not None))

    return surviving
