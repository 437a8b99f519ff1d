"""The latest check as it was drawn. It holds positions and chances, and no value or name."""

from dataclasses import asdict, dataclass, replace
from functools import lru_cache

import numpy as np

from resolver.feedback.check import Drawn
from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.ledger import Verdict
from resolver.project.store.parts import Part
from resolver.project.store.state import State

GONE = -1


@dataclass(frozen=True)
class Check:
    """`drawn` names records by their positions. The result had `merged` of its `records` in
    entities of several."""

    number: int
    """How many earlier checks were judged."""
    at: str
    records: int
    merged: int
    drawn: tuple[Drawn, ...]

    def pack(self) -> bytes:
        return parts.pack_json(asdict(self))


def latest(state: State) -> Check | None:
    part = state.part(Key.CHECK)
    return _read(part) if part else None


def current_rows(state: State, check: Check) -> list[int]:
    """For each drawn record its row, or `GONE` if it or the one of its entity has been removed or
    has other values than it was drawn with."""
    pairs = np.array([(it.row, it.row if it.mate is None else it.mate) for it in check.drawn])
    rows = state.roster.unchanged_rows(pairs, state.required(Key.CHECK).step)
    return list(map(int, np.where(((rows >= 0) & (pairs >= 0)).all(axis=1), rows[:, 0], GONE)))


def is_of_removed(state: State, verdict: Verdict) -> bool:
    return _or_gone(state, _read(state.required(Key.CHECK)).drawn[verdict.place].row) == GONE


def without_removed(state: State, part: Part) -> bytes:
    """The stored check with `GONE` in place of each removed record."""
    check = _read(part)
    drawn = (
        replace(
            it,
            row=_or_gone(state, it.row),
            others=tuple(other for other in it.others if _or_gone(state, other) != GONE),
            mate=None if it.mate is None else _or_gone(state, it.mate),
        )
        for it in check.drawn
    )
    return replace(check, drawn=tuple(drawn)).pack()


def _or_gone(state: State, position: int) -> int:
    return GONE if position == GONE or state.roster.rows_of(np.array(position)) < 0 else position


@lru_cache(maxsize=2)
def _read(part: Part) -> Check:
    stored = part.json()
    drawn = (Drawn(**it | {"others": tuple(it["others"])}) for it in stored["drawn"])
    return Check(**stored | {"drawn": tuple(drawn)})
