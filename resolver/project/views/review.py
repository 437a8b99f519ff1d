"""Which pairs to ask about. None is answered, skipped or implied, even by others in its list."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from resolver.core.links import Links
from resolver.project.store import scores
from resolver.project.store.keys import Key
from resolver.project.store.state import State
from resolver.project.views import money
from resolver.tables.lining_up import is_grouped

_RESERVE = 5_000


def questions(state: State, count: int) -> list[tuple[str, str]]:
    known = state.ledger.implications
    skipped = {frozenset(map(known.group, (skip.left, skip.right))) for skip in state.ledger.skips}
    asked = DisjointSet()
    chosen: list[tuple[int, int]] = []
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
    ids = state.record_ids(np.array(chosen, dtype=np.int64).ravel())
    return list(zip(ids[::2], ids[1::2], strict=True))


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
