"""Labelled examples with their weights, as every part of the model is fitted on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints
from training.tables import Table

PAIRS_PER_TABLE = 1500
# A table with few matches counts for less than one with many, though not in proportion.
FEW = 15
# Most candidates are plainly false: fewer of those are drawn, and each stands for more.
PLAIN = 0.1
# Twins and sister products are few among a table's pairs, and joining them is the worst error.
LOOK_ALIKES, LOOK_ALIKE_COST = ("households", "look-alikes", "spellings"), 6


@dataclass(frozen=True)
class Labels:
    """For each example: the truth, what it counts for, and how much oftener to draw it."""

    truth: Floats | Bools
    weight: Floats
    interest: Floats

    @staticmethod
    def join(parts: Sequence["Labels"], shares: Sequence[float]) -> "Labels":
        return Labels(
            np.concatenate([it.truth.astype(np.float32) for it in parts]),
            np.concatenate([it.weight * own for it, own in zip(parts, shares, strict=True)]),
            np.concatenate([it.interest for it in parts]),
        )

    def leaning(self, cost: Floats | float) -> "Labels":
        """These labels where a missed match costs this many times as much as a false one."""
        scale = 1 + (cost - 1) * self.truth
        return Labels(cost * self.truth / scale, self.weight * scale, self.interest)


def cautious(table: Table, labels: Labels) -> Labels:
    """These labels, with a false match costing more in the tables made to show look-alikes."""
    if table.kind not in LOOK_ALIKES:
        return labels
    found = labels.leaning(1 / LOOK_ALIKE_COST)
    return replace(found, weight=found.weight * LOOK_ALIKE_COST)


def drawn_pairs(table: Table, truth: Bools, hopeful: Bools, seed: int) -> tuple[Ints, Labels]:
    """Some of these pairs. A table's errors are weighed against the number of its matches."""
    interest = np.where(truth | hopeful, 1, PLAIN)
    chance = np.minimum(PAIRS_PER_TABLE * table.weight * interest / max(interest.sum(), 1), 1)
    which = np.flatnonzero(np.random.default_rng(seed).random(len(truth)) < chance)
    unit = truth.sum() + 0.1 * table.prepared.pairs.searching.sum() + FEW
    return which, cautious(table, Labels(truth[which], 1 / chance[which] / unit, interest[which]))
