"""Find what a removed record had when its id comes back: its entity and the decisions on it.

All of it is read from the history, so a record that was forgotten comes back as a new one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from resolver.constraints.decisions import Decision
from resolver.constraints.implications import Implications
from resolver.core.arrays import Bools, Floats, Ints
from resolver.project.runs.overruling import is_untouched
from resolver.project.store import history, ledger, rows
from resolver.project.store.keys import Key
from resolver.project.store.ledger import Approval, Entry, Flag, Pin, Skip
from resolver.project.store.state import State
from resolver.project.updates.batches import stacked
from resolver.tables.records import Records


@dataclass(frozen=True, eq=False)
class Returning:
    """The new records that were in the project before. The arrays have an item for each."""

    rows: Ints
    removed_at: Ints
    entity: Ints
    """The entity that each had, or its successor."""
    confidence: Floats
    changed: Bools
    rematched: Bools
    """Whether a cell has changed, and whether one that matching looks at has."""
    entries: Sequence[Decision | Skip]
    """What their removal withdrew. A record that is still absent has a negative row."""
    waiting: Sequence[Entry]
    """Those entries that name such a record, as they are stored."""
    marks: Mapping[int, Sequence[Pin | Flag]]
    """The last marks of their entities that have ended."""
    approvals: Mapping[tuple[int, int], Approval | None]
    """The confirmations that the curator has not ended, by step and place."""

    @property
    def decisions(self) -> list[Decision]:
        return [it for it in self.entries if isinstance(it, Decision)]

    @property
    def confirmed(self) -> list[int]:
        """The rows that were part of a confirmation."""
        return [row for it in self.decisions if it.confirmed for row in it.together]


def find(state: State, new: Records, leaving: Ints, compared: list[str]) -> Returning | None:
    """`new` are about to be added, and the rows `leaving` to be removed."""
    if not state.roster.removals:
        return None
    positions = rows.last_positions(state.db, state.roster, list(new.ids))
    steps = np.where(positions < 0, 0, state.roster.removed_at[positions])
    at = np.flatnonzero(steps > _numbered_afresh(state))
    at = at[np.argsort(steps[at], kind="stable")]
    if not len(at):
        return None
    steps, had, before = steps[at], [], []
    for step in np.unique(steps).tolist():
        then = state.at(step - 1)
        own = then.roster.rows_of(positions[at[steps == step]])
        had.append(then.clustering.take(own))
        before.append(then.records(own))
    numbers, order = np.unique(np.concatenate([it.entity for it in had]), return_inverse=True)
    entity = np.array([state.last_successor(it) for it in numbers.tolist()])[order]
    differs = stacked(*before).cells.ne(new.take(at).cells)
    marks, approvals = _last_marks(state, set(entity.tolist()))
    found = dict(_withdrawn(state, new, dict(zip(new.ids[at], steps, strict=True)), leaving))
    return Returning(
        rows=state.layout.count + at,
        removed_at=steps,
        entity=entity,
        confidence=np.concatenate([it.confidence for it in had]),
        changed=differs.any(axis=1).to_numpy(bool),
        rematched=differs[compared].any(axis=1).to_numpy(bool),
        entries=[
            it
            for it in dict.fromkeys(found.values())
            if (key := _confirmation(it)) is None or key in approvals
        ],
        waiting=[own for own, it in found.items() if min(_named(it)) < 0 and not _confirmation(it)],
        marks=marks,
        approvals=approvals,
    )


def absent_records(state: State) -> Records:
    """The last version of each removed record whose id has not come back, the latest first."""
    last = [state.records(np.zeros(0, dtype=np.int64))]
    for step, positions in reversed(state.roster.removals):
        if step > history.floor(state.db):
            then = state.at(step - 1)
            last.append(then.records(then.roster.rows_of(positions)))
    every = stacked(*last)
    gone = rows.find(state.db, state.roster, list(every.ids)) < 0
    return every.take(np.flatnonzero(gone & ~pd.Index(every.ids).duplicated()))


def homes(state: State, returning: Returning, matched: Ints, new: Records) -> tuple[Ints, Ints]:
    """The rows that go back, and the entity of each. `matched` is every row's by matching alone.

    A record whose compared cells have changed goes, like any changed record, where matching puts
    it, unless a decision or a mark holds it.
    """
    own, numbers = returning.rows, returning.entity.copy()
    decided = np.isin(own, [row for it in returning.decisions for row in _named(it)])
    marked = np.isin(numbers, list(returning.marks))
    going = (
        decided | marked | ~(returning.rematched | _source_is_taken(state, returning, matched, new))
    )
    vacant = ~np.isin(numbers, np.append(matched, numbers[going]))
    founders = np.flatnonzero(vacant & (matched[own] >= state.fresh_number()))
    going[founders[np.unique(numbers[founders], return_index=True)[1]]] = True

    entity = matched.copy()
    entity[own[going]] = numbers[going]
    _respect(returning, entity, own[decided].tolist(), max(state.fresh_number(), entity.max() + 1))
    return own[going], entity[own[going]]


def _respect(returning: Returning, entity: Ints, decided: list[int], fresh: int) -> None:
    """Move returning rows to those that they were decided to be, and from those they were not."""
    implied, back = Implications(returning.decisions), set(decided)
    members = defaultdict[int, list[int]](list)
    for row in sorted({row for it in returning.decisions for row in _named(it) if row >= 0}):
        members[implied.group(row)].append(row)
    for group in dict.fromkeys(map(implied.group, decided)):
        own = [row for row in members[group] if row in back]
        if present := [entity[row] for row in members[group] if row not in back]:
            entity[own] = np.where(np.isin(entity[own], present), entity[own], present[0])
            continue
        entity[own] = entity[own[0]]
        unlike = [row for other in implied.apart_from(group) for row in members[other]]
        if entity[own[0]] in entity[unlike]:
            entity[own], fresh = fresh, fresh + 1


def _source_is_taken(state: State, returning: Returning, matched: Ints, new: Records) -> Bools:
    """Whether a record's entity has meanwhile got its one record of that source."""
    if new.sources is None or not (state.settings.one_per_source or state.settings.reference):
        return np.zeros(len(returning.rows), dtype=bool)
    staying = np.flatnonzero(np.isin(matched[: state.layout.count], returning.entity))
    if not state.settings.one_per_source:
        staying = staying[state.records(staying).of_source(state.settings.reference or "", False)]
    filled = set(zip(matched[staying].tolist(), state.sources[staying], strict=True))
    sources = new.sources[returning.rows - state.layout.count]
    return np.array([it in filled for it in zip(returning.entity.tolist(), sources, strict=True)])


def _numbered_afresh(state: State) -> int:
    """The step of a first run that gave new ids, so that earlier ones mean nothing; or else 0."""
    first = next((it.step for it in state.series(Key.RUN)), 0)
    return first if first > history.floor(state.db) and is_untouched(state.at(first - 1)) else 0


def _last_marks(
    state: State, numbers: set[int]
) -> tuple[dict[int, list[Pin | Flag]], dict[tuple[int, int], Approval | None]]:
    """The marks that those of these entities ended with, and all confirmations not taken back."""

    def confirmations(then: State, of: set[int] | None) -> Iterator[tuple[int, int]]:
        for it in then.ledger.decisions:
            if it.confirmed and (of is None or then.clustering.entity_of(it.together[0]) in of):
                yield it.step, it.place

    marks = defaultdict[int, list[Pin | Flag]](list)
    approvals = {it: state.ledger.approvals.get(it) for it in confirmations(state, None)}
    ended = {it for it in numbers if not state.clustering.has(it)}
    for step, _ in reversed(state.roster.removals):
        if not ended or step <= history.floor(state.db):
            break
        then = state.at(step - 1)
        ending = set(filter(then.clustering.has, ended))
        approvals |= {it: then.ledger.approvals.get(it) for it in confirmations(then, ending)}
        for number in ending & then.marks.pins.keys():
            marks[number] += then.marks.pins[number].values()
        for number in ending & then.marks.flags.keys():
            marks[number] += then.marks.flags[number]
        ended -= ending
    return dict(marks), approvals


def _withdrawn(
    state: State, new: Records, removed_at: Mapping[str, int], leaving: Ints
) -> Iterator[tuple[Entry, Decision | Skip]]:
    """The entries that named a record when it was removed, or since: as stored, and by rows.

    Ids connect the two, since a record has another position each time that it comes back.
    """
    since = ledger.withdrawn_by(state.db, int(min(removed_at.values())), state.head)
    stored = [(it, step) for it, step in since if isinstance(it, Decision | Skip)]
    positions = np.unique([at for it, _ in stored for at in _named(it)]).astype(np.int64)
    ids = rows.ids_at(state.db, positions)
    present = rows.find(state.db, state.roster, ids)
    present[np.isin(present, leaving)] = -1
    added = pd.Index(new.ids).get_indexer(pd.Index(ids, dtype=object))
    absent = -1 - pd.factorize(np.array(ids, dtype=object))[0]
    now = np.where(added < 0, np.where(present < 0, absent, present), state.layout.count + added)
    left_at = dict(zip(positions.tolist(), (removed_at.get(it) for it in ids), strict=True))
    for entry, step in stored:
        if any(0 < (left_at[at] or 0) <= step for at in _named(entry)):
            by_rows = ledger.renumbered(entry, lambda at: now[np.searchsorted(positions, at)])
            yield entry, cast(Decision | Skip, by_rows)


def _named(entry: Decision | Skip) -> tuple[int, ...]:
    if isinstance(entry, Skip):
        return entry.left, entry.right
    return *entry.together, *entry.apart, *(row for it in entry.judged for row in it[:2])


def _confirmation(entry: Decision | Skip) -> tuple[int, int] | None:
    return (entry.step, entry.place) if isinstance(entry, Decision) and entry.confirmed else None
