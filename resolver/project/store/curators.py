"""Who made each step, and which records each curator has on the screen.

A hold keeps two curators from being shown the same thing. It is no step, and runs out by itself.
"""

import json
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from resolver.project.store import database
from resolver.project.store.state import Session, State

HELD_SECONDS = 15 * 60
_HOLDS = "holds"

Task = tuple[int, ...]
"""The rows that one question is about."""
Tasks = Callable[[State, int], Sequence[Task]]
"""Lists at least so many open tasks, if there are, the most urgent first."""
T = TypeVar("T")


@lru_cache(maxsize=2)
def authors(state: State) -> dict[int, str]:
    """Who made each step. Forgetting erases the authors of all steps before it."""
    return dict(state.db.execute("SELECT step, who FROM log JOIN steps USING (step, token)"))


def is_own(state: State, step: int) -> bool:
    return authors(state).get(step) == state.session.who


def assigned(
    session: Session, tasks: Tasks, count: int, hold: bool, describe: Callable[[State, Task], T]
) -> list[T]:
    """This many of the first tasks: those that this curator holds, then the free ones.

    With `hold`, other curators get them only when nothing else is left.
    """
    hold = hold and session.stand_in is None and database.is_writable(session.path)
    with session.reading() as state:
        chosen = _chosen(state, tasks, count)
        until, own = _holds(state).get(session.who, (0, []))
        is_held = own == _positions(state, *chosen) and until > time.time() + HELD_SECONDS / 2
        if is_held or not (hold and chosen):
            return [describe(state, it) for it in chosen]
    with session.writing() as state:
        chosen = _chosen(state, tasks, count)
        held = time.time() + HELD_SECONDS, _positions(state, *chosen)
        database.put(state.db, _HOLDS, json.dumps(_holds(state) | {session.who: held}))
        return [describe(state, it) for it in chosen]


def release_all(state: State) -> None:
    state.db.execute("DELETE FROM meta WHERE key = ?", (_HOLDS,))


def _chosen(state: State, tasks: Tasks, count: int) -> list[Task]:
    holds = {who: set(own) for who, (_, own) in _holds(state).items()}
    own = holds.pop(state.session.who, set())
    taken = set[int]().union(*holds.values())

    def turn(task: Task) -> int:
        positions = _positions(state, task)
        return 0 if own.issuperset(positions) else 1 if taken.isdisjoint(positions) else 2

    # One record may be in several tasks.
    return sorted(tasks(state, count + 10 * len(taken)), key=turn)[:count]


def _holds(state: State) -> dict[str, tuple[float, list[int]]]:
    """By curator, when the hold runs out, and the positions of its records."""
    stored = json.loads(database.get(state.db, _HOLDS, 0) or "{}")
    return {who: (until, own) for who, (until, own) in stored.items() if until > time.time()}


def _positions(state: State, *tasks: Task) -> list[int]:
    rows = np.array([row for task in tasks for row in task], dtype=np.int64)
    return list(map(int, state.roster.positions_of(rows)))
