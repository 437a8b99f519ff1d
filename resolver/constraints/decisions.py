"""Decisions about which records belong together.

Every such decision has one shape: some rows are one thing, and some other rows are not that thing.
Decisions name rows, never entities, so they mean the same after any run.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from resolver.constraints.pairs import Constraints, Origin

Judgement = tuple[int, int, bool]
"""Two rows, and whether they are the same."""


@dataclass(frozen=True)
class Decision:
    """`together` are one entity and none of `apart` is in it.

    `judged` are the few pairs that stand for the decision when the model learns. `confirmed`
    says that `together` is a whole entity, and `answered` that it answers a question on one pair.
    `unlisted` says that no row of the reference is that entity. `step` is the decision's place
    in the log, and `place` tells apart the confirmations that one step made. `drawn` is above 0 if
    it judges a record that a check drew: it is that record's weight.
    """

    together: tuple[int, ...]
    apart: tuple[int, ...] = ()
    judged: tuple[Judgement, ...] = ()
    confirmed: bool = False
    answered: bool = False
    step: int = 0
    place: int = 0
    unlisted: bool = False
    drawn: float = 0.0

    @property
    def origin(self) -> Origin:
        return Origin.CHECK if self.drawn else Origin.QUESTION if self.answered else Origin.EDIT

    def holds(self, entity_of: Callable[[int], int]) -> bool:
        """Whether a clustering respects this decision."""
        home = entity_of(self.together[0])
        return all(entity_of(row) == home for row in self.together) and all(
            entity_of(row) != home for row in self.apart
        )

    def remainder(self, entity_of: Callable[[int], int]) -> list["Decision"]:
        """As much of this decision as a clustering that breaks it leaves true.

        Taking one record out of a merge of ten must not dissolve the other nine.
        """
        pieces: dict[int, list[int]] = defaultdict(list)
        for row in self.together:
            pieces[entity_of(row)].append(row)
        true = [
            (left, right, same)
            for left, right, same in self.judged
            if (entity_of(left) == entity_of(right)) == same
        ]
        kept = [
            replace(
                self,
                together=tuple(rows),
                apart=tuple(row for row in self.apart if entity_of(row) != home),
                judged=tuple(pair for pair in true if entity_of(pair[0]) == home),
                confirmed=False,
            )
            for home, rows in pieces.items()
        ]
        return [piece for piece in kept if len(piece.together) > 1 or piece.apart or self.unlisted]


def as_constraints(decisions: Iterable[Decision]) -> Constraints:
    """The fewest pairs that say what the decisions say."""
    same: set[tuple[int, int]] = set()
    different: set[tuple[int, int]] = set()
    answers: dict[Judgement, Decision] = {}
    unlisted: set[int] = set()
    for decision in decisions:
        first, *others = decision.together
        same.update((first, row) for row in others)
        different.update((first, row) for row in decision.apart)
        for left, right, verdict in decision.judged:
            pair = min(left, right), max(left, right), verdict
            if decision.drawn or pair not in answers:
                answers[pair] = decision
        if decision.unlisted:
            unlisted.add(first)
    judging = [answers[pair] for pair in sorted(answers)]
    return Constraints(
        same=np.array(sorted(same)),
        different=np.array(sorted(different)),
        answers=np.array(sorted(answers)),
        unlisted=np.array(sorted(unlisted)),
        origins=np.array([it.origin for it in judging]),
        weights=np.array([it.drawn or 1.0 for it in judging]),
    )
