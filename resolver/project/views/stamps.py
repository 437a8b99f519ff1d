"""Tell whether the part of a project that an action is about has changed since it was shown."""

import hashlib
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from resolver.project.store import history
from resolver.project.store.curators import is_own
from resolver.project.store.keys import Key
from resolver.project.store.matching import inputs_digest
from resolver.project.store.state import State
from resolver.project.views import values

Topic = Literal[
    "records", "check", "settings", "model", "aliases", "gold", "next run", "undo", "redo"
]


class About(NamedTuple):
    """What an action names: entities, a pair of records, columns' settings, and a topic."""

    entities: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    topic: Topic | None = None


class Stamp(NamedTuple):
    """`digest` stays the same from one `revision` to the next unless what was named changes."""

    digest: str
    revision: int


def stamp(state: State, about: About) -> Stamp:
    """The present state of what an action is about."""
    described = [
        _entities(state, about.entities),
        _pair(state, about.pair),
        [state.settings.column(name) for name in about.columns],
        about.topic and _TOPICS[about.topic](state),
    ]
    return Stamp(hashlib.sha256(repr(described).encode()).hexdigest(), state.revision)


def _entities(state: State, ids: tuple[str, ...]) -> object:
    """These entities' records, values and marks. Confidence is left out, as each run moves it."""
    numbers = [number for it in ids if (number := state.find_entity(it)) is not None]
    if not numbers:
        return None
    marks, shown = state.marks, values.choose(state, np.array(numbers)).frame()
    return shown.to_numpy(object).tolist(), [
        (
            state.clustering.members([number]).tolist(),
            (number, number in marks.confirmed, number in marks.flags, marks.note(number)),
            sorted(marks.pins.get(number, ())),
        )
        for number in numbers
    ]


def _pair(state: State, ids: tuple[str, ...]) -> object:
    """What this curator has said of two records, and whether their entities are confirmed."""
    if not ids:
        return None
    rows = state.rows_of(ids).tolist()
    known, skips = state.ledger.implications, state.ledger.skips
    return (
        known.verdict(*rows)
        if any(is_own(state, it.step) for it in known.reasons(*rows))
        else None,
        any({it.left, it.right} == set(rows) and is_own(state, it.step) for it in skips),
        [state.clustering.entity_of(row) in state.marks.confirmed for row in rows],
    )


def _parts(*keys: Key) -> Callable[[State], object]:
    return lambda state: [part and part.digest for part in map(state.part, keys)]


def _next_run(state: State) -> object:
    """All that decides what a run would do to the entities."""
    entities = hashlib.sha256(state.clustering.entity.tobytes()).hexdigest()
    return inputs_digest(state), state.settings.threshold, entities, state.ledger.pins


_TOPICS: dict[Topic, Callable[[State], object]] = {
    "records": lambda state: history.token_of(state.db, state.required(Key.LAYOUT).step),
    "check": _parts(Key.CHECK),
    "settings": _parts(Key.SETTINGS),
    "model": _parts(Key.MODEL),
    "aliases": _parts(Key.ALIASES),
    "gold": _parts(Key.GOLD, Key.GOLD_COLUMN, Key.TRUE_VALUES),
    "next run": _next_run,
    "undo": lambda state: state.token,
    "redo": lambda state: history.token_of(state.db, state.head + 1),
}
