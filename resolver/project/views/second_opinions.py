"""Pairs that two curators answer: which are due, and on which they disagree."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from resolver.core.arrays import scramble
from resolver.project.store import curators, history
from resolver.project.store.keys import Key
from resolver.project.store.ledger import Opinion
from resolver.project.store.state import State

_UNKNOWN = "A curator whose name is forgotten"


@dataclass(frozen=True)
class Disagreement:
    """`who` said that two records are the `same`, or not. The `earlier` decisions say otherwise
    and still hold; each is given with its author."""

    left: str
    right: str
    same: bool
    who: str
    earlier: tuple[tuple[str, str], ...]


class Agreement(NamedTuple):
    """How many pairs got a second answer, and how many of those answers were like the first."""

    pairs: int
    agreed: int


def overlap(state: State) -> float:
    """The share of answered pairs that a second curator is asked too."""
    part = state.part(Key.OVERLAP)
    return float(part.json()) if part else 0.0


def answered_by_others(state: State) -> list[tuple[int, int]]:
    """The pairs that another curator has answered, and that have had no second answer."""
    authors, me = curators.authors(state), state.session.who
    answers = [it for it in state.ledger.decisions if it.answered and it.judged]
    done = {frozenset((it.left, it.right)) for it in state.ledger.skips}
    done |= {frozenset(it.judged[0][:2]) for it in answers if authors.get(it.step, me) == me}
    pairs = {frozenset(it.judged[0][:2]): it.judged[0][:2] for it in answers}
    return [pair for key, pair in pairs.items() if key not in done]


def due(state: State) -> list[tuple[int, int]]:
    """Those of them that fall in the overlap, by a hash of their records."""
    share = overlap(state)
    pairs = answered_by_others(state) if share else []
    ends = state.roster.positions_of(np.array(pairs, dtype=np.int64).reshape(-1, 2))
    lots = scramble(ends.min(axis=1) << 32 | ends.max(axis=1)) % 1000
    return [pair for pair, lot in zip(pairs, lots, strict=True) if lot < 1000 * share]


def second_questions(state: State) -> list[tuple[str, str]]:
    """The pairs of record ids that another curator has answered, and this one is asked too."""
    ids = state.record_ids(np.array(due(state), dtype=np.int64).ravel())
    return list(zip(ids[::2], ids[1::2], strict=True))


def disputed(state: State) -> list[Opinion]:
    """The second answers that nobody has settled, and that the entities still contradict."""
    entity = state.clustering.entity
    return [
        it
        for it in state.ledger.opinions
        if not (it.agreed or it.settled) and (entity[it.left] == entity[it.right]) != it.same
    ]


def disagreements(state: State) -> list[Disagreement]:
    """The answers that contradict an earlier decision and wait for `settle`, the oldest first."""
    authors, found = curators.authors(state), []
    for opinion in disputed(state):
        left, right = state.record_ids(np.array([opinion.left, opinion.right]))
        reasons = state.ledger.implications.reasons(opinion.left, opinion.right)
        earlier = tuple(
            (authors.get(step, _UNKNOWN), history.summary_of(state.db, step) or "")
            for step in sorted({it.step for it in reasons})
        )
        who = authors.get(opinion.step, _UNKNOWN)
        found.append(Disagreement(left, right, opinion.same, who, earlier))
    return found


def agreement(state: State) -> Agreement:
    """How often two curators gave the same answer to the same question."""
    second = [it for it in state.ledger.opinions if it.repeats]
    return Agreement(len(second), sum(it.agreed for it in second))
