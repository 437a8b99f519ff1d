"""A project as one transaction sees it, and the step that a transaction may add."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd

from resolver.canonical import Rules
from resolver.core.arrays import Ints, Strings
from resolver.core.headers import find_column
from resolver.core.succession import retirements
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.project.errors import Damage, Stale, StoreError
from resolver.project.store import database, history, ledger, numbering, parts, rows
from resolver.project.store.clustering import Clustering
from resolver.project.store.content import Content, content_of
from resolver.project.store.keys import Key
from resolver.project.store.ledger import Entry, Ledger
from resolver.project.store.marks import Marks
from resolver.project.store.parts import Part
from resolver.project.store.roster import Roster
from resolver.settings import ColumnSettings, Settings
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records

# Before the first run. The version is fixed, so that an upgrade changes no stored project's values.
_UNFITTED = Rules.from_dict({"version": 1, "fitted": {}, "chosen": {}, "common_words": {}})


@dataclass(frozen=True)
class Session:
    """A project file and the person who works on it."""

    path: Path
    who: str
    stand_in: Path | None = None
    """An upgraded copy to read instead, of a read-only file of an earlier format."""

    @property
    def file(self) -> Path:
        return self.stand_in or self.path

    @contextmanager
    def reading(self) -> Iterator["State"]:
        with database.transaction(self.file) as db:
            yield State(self, db)

    @contextmanager
    def writing(self, expected: int | None = None) -> Iterator["State"]:
        """A write transaction. Raises `Stale` unless the revision is the `expected` one."""
        if self.path.exists() and not database.is_writable(self.path):
            raise StoreError(f"Cannot change {self.path.name}: it or its folder is read-only.")
        if self.stand_in:
            raise StoreError(f"{self.path.name} was read-only. Open it again to change it.")
        with database.transaction(self.path, write=True) as db:
            state = State(self, db)
            state.expect(expected)
            yield state


class State:
    """The project at its head step. It stays as it is while a following step is written.

    States at one step are equal, so what is slow to derive is cached across transactions.
    """

    def __init__(self, session: Session, db: sqlite3.Connection, head: int | None = None) -> None:
        self.session, self.db = session, db
        self.head: int = database.get(db, "head") if head is None else head
        self.revision: int = database.get(db, "revision")
        self.token = history.token_of(db, self.head)
        self.table: Records | None = None
        """All the records, where a caller has them in memory already."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.token == other.token

    def __hash__(self) -> int:
        return hash(self.token)

    def at(self, step: int) -> "State":
        """The project as it was after another step. For reading only."""
        return State(self.session, self.db, step)

    def supposing(self, clustering: Clustering, **derived: object) -> "State":
        """This state with other entities, and other `rules`, `profiles` or `table` if given."""
        other = copy(self)
        marks = Marks(self.ledger, clustering)
        vars(other).update(derived, token=uuid4().hex, clustering=clustering, marks=marks)
        return other

    def expect(self, revision: int | None) -> None:
        if revision is not None and revision != self.revision:
            raise Stale

    def part(self, name: Key) -> Part | None:
        return parts.latest(self.db, name, self.head)

    def required(self, name: Key) -> Part:
        found = self.part(name)
        if found is None:
            raise Damage
        return found

    def series(self, name: Key, first: int = 0) -> list[Part]:
        return parts.series(self.db, name, first, self.head)

    @cached_property
    def run(self) -> Part | None:
        """The latest run's metadata; None before the first."""
        return self.part(Key.RUN)

    def since_run(self, name: Key) -> list[Part]:
        """What the latest run, and then each addition, wrote under a name."""
        return self.series(name, self.run.step) if self.run else []

    @cached_property
    def layout(self) -> rows.Layout:
        return rows.Layout(**self.required(Key.LAYOUT).json())

    @cached_property
    def roster(self) -> Roster:
        keys = Key.REMOVED, Key.REVISED, Key.REMATCHED
        dated = (tuple((part.step, part) for part in self.series(key)) for key in keys)
        return _roster(self.layout.end, *dated)

    @cached_property
    def content(self) -> Content:
        return content_of(self.layout.columns)

    @cached_property
    def attributes(self) -> list[str]:
        """The columns that have canonical values."""
        layout = self.layout
        others = {layout.id_column, layout.source_column, *layout.other_ids, *self.content.context}
        others.update(it.name for it in self.profiles if it.merged)
        return [name for name in layout.columns if name not in others]

    @cached_property
    def settings(self) -> Settings:
        return _settings(self.required(Key.SETTINGS))

    @cached_property
    def profiles(self) -> tuple[ColumnProfile, ...]:
        return tuple(map(ColumnProfile.from_dict, self.required(Key.PROFILES).json()))

    @cached_property
    def rules(self) -> Rules:
        fitted = self.part(Key.RULES)
        return (_rules(fitted) if fitted else _UNFITTED).with_settings(self.settings)

    def settings_with(self, attribute: str, changes: dict[str, Any]) -> Settings:
        """The settings with some fields of one column's `ColumnSettings` changed."""
        known = [field.name for field in fields(ColumnSettings)]
        for name in changes.keys() - known:
            raise InputError(f"A column has no setting {quoted(name)}, only {listed(known, 20)}.")
        settings = self.settings.with_column(self.attribute(attribute), **changes)
        return settings.for_columns(self.layout.columns)

    @property
    def gold_column(self) -> str | None:
        part = self.part(Key.GOLD_COLUMN)
        return str(part.json()) if part else None

    @property
    def has_gold(self) -> bool:
        return bool(self.part(Key.GOLD) or self.part(Key.GOLD_COLUMN))

    @property
    def evidence(self) -> list[str]:
        """The columns that matching looks at."""
        return [profile.name for profile in self.profiles if profile.evidence]

    @cached_property
    def clustering(self) -> Clustering:
        return _clustering(self)

    @cached_property
    def ledger(self) -> Ledger:
        return _ledger(self)

    @cached_property
    def marks(self) -> Marks:
        return _marks(self)

    def records(self, wanted: Ints | None = None) -> Records:
        """The records of these rows, in this order; all of them by default."""
        if self.table is not None and wanted is not None:
            return self.table.take(wanted)
        return rows.read(self.db, self.layout, self.roster, wanted)

    def record_ids(self, wanted: Ints | None = None) -> list[str]:
        return rows.ids(self.db, self.roster, wanted)

    def column(self, name: str) -> "pd.Series[str]":
        """One column of the whole table."""
        return _column(Edition(self), name)

    @property
    def sources(self) -> Strings:
        """The source of every row; "" where there is none. Callers must not change it."""
        return _sources(Edition(self))

    def rows_of(self, record_ids: Iterable[str]) -> Ints:
        wanted = as_ids(record_ids)
        found = rows.find(self.db, self.roster, wanted)
        if (found < 0).any():
            raise InputError(f"The project has no record {quoted(wanted[int(found.argmin())])}.")
        return found

    def attribute(self, name: str) -> str:
        return find_column(self.attributes, str(name), "The project's table of entities")

    def find_entity(self, entity_id: str) -> int | None:
        """The number of the entity that has this id now, or has succeeded it."""
        number = numbering.number_of(str(entity_id))
        if number is None or self.clustering.has(number):
            return number
        number = self.last_successor(number)
        return number if self.clustering.has(number) else None

    def last_successor(self, number: int) -> int:
        """The entity if it exists, or else its latest successor, which may have been removed."""
        successors = _successors(self)
        while not self.clustering.has(number) and number in successors.index:
            number = int(successors[number])
        return number

    def entity_number(self, entity_id: str) -> int:
        number = self.find_entity(entity_id)
        if number is None:
            raise InputError(f"The project has no entity {quoted(entity_id)}.")
        return number

    def fresh_number(self) -> int:
        """The first number that no entity has had, not even in a step that was undone."""
        return max(int(database.get(self.db, "last_entity")) + 1, len(self.clustering.sizes))

    def step(self, action: str, summary: str, **detail: Any) -> "Step":
        """Begin the next step. Only in a writing transaction, and only once."""
        if history.summary_of(self.db, self.head + 1) is not None:
            rows.truncate(self.db, self.layout.end)
        return Step(self, history.advance(self.db, self.session.who, action, summary, detail))


@dataclass(frozen=True)
class Step:
    """The writer of one undoable step. Rows are those of `before`, then any new ones."""

    before: State
    number: int

    def put(self, name: str, data: bytes | None) -> None:
        parts.write(self.before.db, name, self.number, data)

    def put_json(self, name: Key, value: Any) -> None:
        self.put(name, parts.pack_json(value))

    def decide(self, *entries: Entry) -> None:
        stored = (ledger.renumbered(it, self.before.roster.positions_of) for it in entries)
        ledger.add(self.before.db, self.number, stored)

    def withdraw(self, entries: Iterable[Entry]) -> None:
        ledger.withdraw(self.before.db, self.number, self.before.ledger, entries)

    def assign(self, clustering: Clustering, changed: Ints | None = None) -> None:
        """Store the entities of all records, or of those in these rows."""
        roster = self.before.roster
        if changed is None:
            rows = roster.spread(np.arange(len(clustering.entity)))
            self.put(Key.CLUSTERING, clustering.take(rows).pack())
        else:
            self.put(Key.PATCH, clustering.pack(roster.positions_of(changed)))
        self.use_up(int(clustering.entity.max(initial=0)))

    def use_up(self, highest: int) -> None:
        """Keep the entity numbers up to this one from being given out again."""
        db = self.before.db
        database.put(db, "last_entity", max(database.get(db, "last_entity"), highest))

    def retire(self, before: Ints, after: Ints) -> None:
        """Store the successor of each entity number that is in `before` and not in `after`."""
        gone, heirs = retirements(before, after)
        if len(gone):
            self.put("retired", parts.pack(entity=gone, successor=heirs))


def as_ids(ids: Iterable[object] | str) -> Sequence[str]:
    """Ids as text. One id on its own counts as a list of one, not as its characters."""
    return [str(ids)] if isinstance(ids, str | int | np.integer) else [str(one) for one in ids]


@lru_cache(maxsize=8)
def _settings(part: Part) -> Settings:
    return Settings.from_json(part.read(), "The project's settings")


@lru_cache(maxsize=2)
def _rules(part: Part) -> Rules:
    return Rules.from_json(part.read())


class Edition:
    """A state as a key for caches, equal to every other that has the same records."""

    def __init__(self, state: State) -> None:
        step = max(state.required(Key.LAYOUT).step, history.floor(state.db))
        self.state, self._token = state, history.token_of(state.db, step) or state.token

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edition) and self._token == other._token

    def __hash__(self) -> int:
        return hash(self._token)


@lru_cache(maxsize=4)
def _column(edition: Edition, name: str) -> "pd.Series[str]":
    return rows.column(edition.state.db, edition.state.layout, edition.state.roster, name)


@lru_cache(maxsize=2)
def _sources(edition: Edition) -> Strings:
    return rows.sources(edition.state.db, edition.state.roster)


@lru_cache(maxsize=4)
def _roster(end: int, *series: tuple[tuple[int, Part], ...]) -> Roster:
    """The roster, with its parts read at once, since it is used after the transaction ends."""
    return Roster(
        end,
        *(tuple((step, parts.edit_arrays(it)["position"]) for step, it in own) for own in series),
    )


@lru_cache(maxsize=4)
def _clustering(state: State) -> Clustering:
    whole, roster = state.part(Key.CLUSTERING), state.roster
    start = Clustering(**parts.kept_arrays(whole)) if whole else Clustering.alone(roster.end)
    patches = state.series(Key.PATCH, whole.step if whole else 0)
    by_position = start.patched(roster.end, map(parts.edit_arrays, patches))
    return by_position.take(roster.positions) if roster.removals else by_position


@lru_cache(maxsize=1)
def _successors(state: State) -> "pd.Series[int]":
    retired = [parts.edit_arrays(part) for part in state.series(Key.RETIRED)]
    gone, heirs = (
        np.concatenate([np.empty(0, np.int64), *(part[name] for part in retired)])
        for name in ("entity", "successor")
    )
    return pd.Series(heirs, index=gone)


@lru_cache(maxsize=3)
def _ledger(state: State) -> Ledger:
    stored, roster = ledger.read(state.db, state.head), state.roster
    if not roster.removals:
        return stored
    return Ledger(
        {key: ledger.renumbered(it, roster.rows_of) for key, it in stored.entries.items()}
    )


@lru_cache(maxsize=3)
def _marks(state: State) -> Marks:
    return Marks(state.ledger, state.clustering)
