"""Which pairs to ask about. None is answered, skipped or implied, even by others in its list.

The exception is the overlap: answered pairs that go to a second curator on purpose.
"""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from resolver.core.links import Links
from resolver.project.store import curators, scores
from resolver.project.store.curators import Task
from resolver.project.store.keys import Key
from resolver.project.store.state import Session, State
from resolver.project.views import money, second_opinions
from resolver.tables.lining_up import is_grouped

_RESERVE = 5_000


def questions(session: Session, count: int, hold: bool = False) -> list[tuple[str, str]]:
    return curators.assigned(session, _open_pairs, count, hold, _ids)


def _ids(state: State, pair: Task) -> tuple[str, str]:
    left, right = state.record_ids(np.array(pair))
    return left, right


def _open_pairs(state: State, count: int) -> list[tuple[int, int]]:
    known = state.ledger.implications
    skipped = {frozenset(map(known.group, (skip.left, skip.right))) for skip in state.ledger.skips}
    asked = DisjointSet()
    chosen = second_opinions.due(state)
    for left, right in _candidates(state):
        if len(chosen) >= count:
            break
        one, other = known.group(left), known.group(right)
        if frozenset((one, other)) in skipped:
            continue
        asked.add(one)
        asked.add(other)
        # Suppose that every earlier question in the list is answered "same".
        near, far = asked.subset(one), asked.subset(other)
        if one in far or any(known.apart_from(group) & far for group in near):
            continue
        asked.merge(one, other)
        chosen.append((left, right))
    return chosen


def _candidates(state: State) -> Iterator[tuple[int, int]]:
    """New records that match two entities, then the run's questions, then its unsure pairs.

    In a ledger with totals, the pairs with the most money in doubt come before the run's.
    """
    for part in reversed(state.since_run(Key.BRIDGES)):
        yield from _pairs(scores.pairs(state, part))
    confirmed, entity_of = state.marks.confirmed, state.clustering.entity_of
    for left, right in _from_run(state):
        if entity_of(left) not in confirmed and entity_of(right) not in confirmed:
            yield left, right


def _from_run(state: State) -> Iterator[tuple[int, int]]:
    if is_grouped(state.profiles) and money.totalled(state):
        yield from money.costly_pairs(state, scores.scored(state), _RESERVE)
    for part in state.since_run(Key.QUESTIONS):
        yield from _pairs(scores.pairs(state, part))
    for links in scores.scored(state):
        unsure = links.take(np.argsort(np.abs(links.probability - 0.5), kind="stable")[:_RESERVE])
        yield from _pairs(unsure)


def _pairs(links: Links) -> Iterator[tuple[int, int]]:
    return zip(links.left.tolist(), links.right.tolist(), strict=True)
