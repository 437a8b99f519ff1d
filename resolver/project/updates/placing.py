"""Work out the entities after records are added, changed or removed, without a run.

Only the entities near the change are read, and no other record moves. Rows are those of the state
before the change, followed by the new records.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from resolver.constraints.hard_rules import rule_columns
from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links
from resolver.core.progress import Progress
from resolver.project.store import parts
from resolver.project.store.clustering import Clustering, disagreement
from resolver.project.store.keys import Key
from resolver.project.store.state import State
from resolver.project.updates import returning
from resolver.project.updates.batches import stacked
from resolver.project.updates.exact_spellings import groups_by_spelling, spelled_alike
from resolver.project.updates.neighbours import neighbours, table_matcher
from resolver.project.updates.returning import Returning
from resolver.tables.lining_up import lined_up
from resolver.tables.records import Records

if TYPE_CHECKING:
    from resolver.pipeline import Matcher

REMOVED = -1
_NONE = np.zeros(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Update:
    """New records, the rows that change with their records before and after, and rows to remove."""

    new: Records
    changed: Ints
    earlier: Records
    later: Records
    removed: Ints
    notes: tuple[str, ...] = ()
    stored: Mapping[str, bytes] = field(default_factory=dict)
    """Further parts that its step stores."""

    @staticmethod
    def of(state: State, new: Records | None = None, removed: Ints = _NONE) -> "Update":
        """An update that changes no record's cells."""
        nothing = state.records(_NONE)
        return Update(nothing if new is None else new, _NONE, nothing, nothing, removed)

    def __bool__(self) -> bool:
        return bool(len(self.new) or len(self.changed) or len(self.removed))

    def differs_in(self, columns: list[str]) -> Bools:
        """Which of the changed records have another value in one of these columns."""
        return np.asarray(
            self.earlier.cells[columns].ne(self.later.cells[columns]).any(axis=1), bool
        )

    def rematched(self, state: State) -> Ints:
        """The changed rows that matching would now see otherwise."""
        return self.changed[self.differs_in(_compared(state))]

    def records(self, state: State, rows: Ints) -> Records:
        """The records of these rows as they will be."""
        count = state.layout.count
        at = np.full(count + len(self.new), -1)
        at[np.append(self.changed, count + np.arange(len(self.new)))] = np.arange(
            len(self.changed) + len(self.new)
        )
        at, kept = at[rows], np.flatnonzero(at[rows] < 0)
        at[kept] = len(self.changed) + len(self.new) + np.arange(len(kept))
        return stacked(self.later, self.new, state.records(rows[kept])).take(at)


@dataclass(frozen=True, eq=False)
class Placed:
    """`entity` is each row's afterwards, or `REMOVED`. The rows of `batch` were matched."""

    entity: Ints
    batch: Ints
    rows: Ints
    patch: Clustering
    """The new state of `rows`, which are all the rows of the entities concerned."""
    stored: Mapping[str, bytes] = field(default_factory=dict)
    questions: int = 0
    kept_out: Mapping[int, int] = field(default_factory=dict)
    """The confirmed entity that each of these rows would have joined."""
    spelled: Ints = field(default_factory=lambda: _NONE)
    """The rows that joined an entity by having a spelling of it. It stays confirmed."""
    returning: Returning | None = None

    @cached_property
    def anchors(self) -> Ints:
        """For each row of the batch, a row of its entity: one that was there before, if any is."""
        order = np.argsort(np.isin(self.rows, self.batch), kind="stable")
        numbers, first = np.unique(self.patch.entity[order], return_index=True)
        return self.rows[order[first[np.searchsorted(numbers, self.entity[self.batch])]]]


@dataclass(frozen=True, eq=False)
class _Homes:
    """The entity and confidence of each row of a batch. `bridges` are pairs to ask about."""

    entity: Ints
    confidence: Floats
    links: Links = field(default_factory=lambda: Links.join([]))
    bridges: Ints = field(default_factory=lambda: _NONE.reshape(0, 2))


def place(state: State, update: Update, progress: Progress, close_confirmed: bool) -> Placed:
    """Each row's entity after an update.

    With `close_confirmed`, no record joins a confirmed entity. Where entities are groups of
    spellings, a row joins a confirmed one only if it has one of its spellings.
    """
    current, positions_of = state.clustering, state.roster.positions_of
    added, rematched = state.layout.count + np.arange(len(update.new)), update.rematched(state)
    matcher = table_matcher(state) if len(added) or len(rematched) else None
    moving = np.setdiff1d(rematched, _held(state, update, rematched)) if matcher else _NONE
    batch, kept_out, stored = np.append(moving, added), dict[int, int](), dict[str, bytes]()
    spelled = np.zeros(len(batch), bool)
    homes = _Homes(state.fresh_number() + np.arange(len(batch)), np.full(len(batch), np.nan))
    if matcher is not None:
        indexed = np.append(rematched, added)
        entries = matcher.index_entries(update.records(state, indexed), positions_of(indexed))
        stored[Key.INDEX_ADDED] = entries
    if matcher is not None and len(batch):
        homes = _matched(state, update, matcher, batch, rematched, progress)
        twins = spelled_alike(state, update.records(state, batch), without=rematched)
        homes, spelled = _with_twins(state, batch, homes, twins), twins >= 0
    exempt = spelled
    if back := returning.find(state, update.new, update.removed, _compared(state)):
        matched, homes = homes, _brought_back(state, update, batch, homes, back)
        spelled = spelled & (homes.entity == matched.entity)
        exempt = spelled | np.isin(batch, back.confirmed)
    if len(batch) and (close_confirmed or groups_by_spelling(state)):
        homes, kept_out = _outside_confirmed(state, update, batch, homes, exempt)
    if matcher is not None and len(batch):
        homes = _with_vacant_ids(state, update, batch, homes)
        links = homes.links
        stored[Key.LINKS] = parts.pack_pairs(
            positions_of(links.left), positions_of(links.right), links.probability
        )
        stored[Key.BRIDGES] = parts.pack_pairs(*positions_of(homes.bridges).T)

    entity = np.pad(current.entity, (0, len(added)))
    confidence = np.pad(current.confidence, (0, len(added)))
    entity[batch], confidence[batch] = homes.entity, homes.confidence
    entity[update.removed] = REMOVED
    concerned = np.append(current.entity[np.append(update.changed, update.removed)], homes.entity)
    rows = np.flatnonzero(np.isin(entity, concerned))
    cells = lined_up(update.records(state, rows), state.profiles).cells
    spread = disagreement(cells[state.evidence], entity[rows])
    patch = Clustering(entity[rows], confidence[rows], spread)
    questions = len(homes.bridges) if matcher else 0
    return Placed(entity, batch, rows, patch, stored, questions, kept_out, batch[spelled], back)


def _compared(state: State) -> list[str]:
    """The columns that matching and the hard rules look at."""
    settings, columns = state.settings, {*state.evidence, state.layout.source_column}
    for name in (*settings.must_agree, *settings.always_same):
        columns.update(it.name for it in rule_columns(state.profiles, name))
    return [it for it in state.layout.columns if it in columns]


def _brought_back(
    state: State, update: Update, batch: Ints, homes: _Homes, back: Returning
) -> _Homes:
    """Returning records go to the entities that they had, and so do new ones that match them."""
    entity = np.pad(state.clustering.entity.astype(np.int64), (0, len(update.new)))
    entity[batch], entity[update.removed] = homes.entity, REMOVED
    rows, numbers = returning.homes(state, back, entity, update.new)
    confirmed = numbers[np.isin(rows, back.confirmed)]
    leads = (entity[rows] >= state.fresh_number()) & ~np.isin(numbers, confirmed)
    follow = dict(zip(entity[rows[leads]].tolist(), numbers[leads].tolist(), strict=True))
    entity[batch] = [follow.get(it, it) for it in homes.entity.tolist()]
    entity[rows] = numbers
    confidence = np.zeros(len(entity))
    confidence[batch] = homes.confidence
    had = np.isin(back.rows, rows) & (entity[back.rows] == back.entity) & ~np.isnan(back.confidence)
    confidence[back.rows[had]] = back.confidence[had]
    bridges = homes.bridges[~np.isin(homes.bridges[:, 0], rows)]
    return _Homes(entity[batch], confidence[batch], homes.links, bridges)


def _held(state: State, update: Update, rematched: Ints) -> Ints:
    """The rows that stay in their entities although their cells changed.

    Those are the rows that a decision names, and one row of each pinned entity that would otherwise
    lose all of them.
    """
    current = state.clustering
    decided = np.array([row for it in state.ledger.decisions for row in (*it.together, *it.apart)])
    leaving = np.union1d(np.setdiff1d(rematched, decided), update.removed)
    left = current.sizes - np.bincount(current.entity[leaving], minlength=len(current.sizes))
    numbers, first = np.unique(current.entity[rematched], return_index=True)
    last = rematched[first[(left[numbers] == 0) & np.isin(numbers, list(state.marks.pins))]]
    return np.append(decided, last)


def _matched(
    state: State,
    update: Update,
    matcher: "Matcher",
    batch: Ints,
    rematched: Ints,
    progress: Progress,
) -> _Homes:
    """Match the batch to the entities near it.

    Records that are about to be removed still count, so that a new one can take over their entity.
    """
    current, records = state.clustering, update.records(state, batch)
    progress("Finding the entities near them", 0.3)
    _, found = neighbours(state, matcher, records, without=rematched)
    near = np.setdiff1d(current.members(current.entity[np.append(found, rematched)]), batch)
    known, going = update.records(state, near), np.isin(near, update.removed)
    if known.sources is not None:
        known = replace(known, sources=np.where(going, "", known.sources))
    numbers, known_labels = np.unique(current.entity[near], return_inverse=True)

    progress("Placing them", 0.5)
    unlisted = [row for it in state.ledger.decisions if it.unlisted for row in it.together]
    placement = matcher.place(records, known, known_labels, np.flatnonzero(np.isin(near, unlisted)))
    founders = placement.labels >= len(numbers)
    homes = np.empty(len(batch), dtype=np.int64)
    homes[~founders] = numbers[placement.labels[~founders]]
    founded = np.unique(placement.labels[founders], return_inverse=True)[1]
    homes[founders] = state.fresh_number() + founded
    row_at = np.append(near, batch)
    bridges = row_at[placement.bridges]
    bridges = bridges[~np.isin(bridges[:, 1], update.removed)]
    return _Homes(homes, placement.confidence, placement.links.renumbered(row_at), bridges)


def _with_twins(state: State, batch: Ints, homes: _Homes, twins: Ints) -> _Homes:
    """Put each row in its twin's entity, with its confidence. A twin is an equal row, or -1."""
    current, has = state.clustering, twins >= 0
    if not has.any():
        return homes
    return _Homes(
        np.where(has, current.entity[twins], homes.entity),
        np.where(has, current.confidence[twins], homes.confidence),
        homes.links,
        homes.bridges[~np.isin(homes.bridges[:, 0], batch[has])],
    )


def _outside_confirmed(
    state: State, update: Update, batch: Ints, homes: _Homes, exempt: Bools
) -> tuple[_Homes, dict[int, int]]:
    """Records that would join a confirmed entity found one beside it, and become a question."""
    current = state.clustering
    staying = np.setdiff1d(current.members(list(state.marks.confirmed)), update.removed)
    closed, first = np.unique(current.entity[staying], return_index=True)
    out = np.isin(homes.entity, closed) & ~exempt
    wanted, leader, group = np.unique(homes.entity[out], return_index=True, return_inverse=True)
    entity = homes.entity.copy()
    entity[out] = max(state.fresh_number(), entity.max() + 1) + group
    asked = np.stack([batch[out][leader], staying[first[np.searchsorted(closed, wanted)]]], axis=1)
    confidence = np.where(out, np.minimum(homes.confidence, 1 - homes.confidence), homes.confidence)
    return (
        _Homes(entity, confidence, homes.links, np.vstack([asked, homes.bridges])),
        dict(zip(batch[out].tolist(), homes.entity[out].tolist(), strict=True)),
    )


def _with_vacant_ids(state: State, update: Update, batch: Ints, homes: _Homes) -> _Homes:
    """A changed record that founds an entity keeps its old entity's id, if that is now empty."""
    current, moving = state.clustering, batch[batch < state.layout.count]
    leaving = current.entity[np.append(moving, update.removed)]
    left = current.sizes - np.bincount(leaving, minlength=len(current.sizes))
    used, heirs = set(homes.entity.tolist()), dict[int, int]()
    fresh = state.fresh_number()
    for old, new in zip(current.entity[moving].tolist(), homes.entity.tolist(), strict=False):
        if not left[old] and old not in used and new >= fresh and new not in heirs:
            heirs[new] = old
            used.add(old)
    return replace(homes, entity=np.array([heirs.get(it, it) for it in homes.entity.tolist()]))
