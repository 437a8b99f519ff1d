"""Labelled examples with their weights, as every part of the model is fitted on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints
from training.tables import Table

PAIRS_PER_TABLE = 1500
# A table with few matches counts for less than one with many, though not in proportion.
FEW = 15
# Most candidates are plainly false: fewer of those are drawn, and each stands for more.
PLAIN = 0.1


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

    def leaning(self, cost: float) -> "Labels":
        """These labels where a missed match costs this many times as much as a false one."""
        scale = 1 + (cost - 1) * self.truth
        return Labels(cost * self.truth / scale, self.weight * scale, self.interest)


def drawn_pairs(table: Table, truth: Bools, hopeful: Bools, seed: int) -> tuple[Ints, Labels]:
    """Some of these pairs. A table's errors are weighed against the number of its matches."""
    interest = np.where(truth | hopeful, 1, PLAIN)
    chance = np.minimum(PAIRS_PER_TABLE * table.weight * interest / max(interest.sum(), 1), 1)
    which = np.flatnonzero(np.random.default_rng(seed).random(len(truth)) < chance)
    unit = truth.sum() + 0.1 * table.prepared.pairs.searching.sum() + FEW
    return which, Labels(truth[which], 1 / chance[which] / unit, interest[which])
