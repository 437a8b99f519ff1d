"""Let the counts have their say, where one column is compared and its values repeat.

A rare slip is drawn to its frequent spelling, and two frequent names are held apart, whatever the
model makes of their letters. The model alone gets these right after some fits and not after others.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from resolver.clustering.proposals import Proposals, Scorer
from resolver.core.arrays import Bools, Floats, Ints, expand
from resolver.core.kinds import Kind
from resolver.matching.candidates.pairs import Pairs
from resolver.matching.comparing.encoding import Encoded
from resolver.tables.normalising.slips import Slips

# Counts say something once the mean value has this many records. A slip's target has as many.
LEAST_REPEATS = 3
# A spelling with this many records is in use, and not an accident.
WELL_USED = 10
SUREST, RIVALS = 0.99, 0.1
_WORDED = (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.CATEGORY, Kind.TEXT)


def counts_tell(table: Encoded, exclusive: Ints) -> bool:
    """Whether one worded column is compared, it repeats, and no source is exclusive."""
    if len(table.profiles) != 1 or table.profiles[0].kind not in _WORDED:
        return False
    counts = table.count_values()
    return bool(counts.sum() >= LEAST_REPEATS * max(len(counts), 1) and (exclusive < 0).all())


@dataclass(frozen=True, eq=False)
class SpellingCounts:
    """For each value of the column: its count, the value that it is a slip for, and how likely."""

    table: Encoded
    slips: Slips
    counts: Floats
    target: Ints
    chance: Floats

    @staticmethod
    def of(table: Encoded, pairs: Pairs, counts: Floats) -> "SpellingCounts":
        slips = Slips.of(table.profiles[0].kind, table.texts)
        ends = table.codes[[pairs.left, pairs.right], 0]
        return SpellingCounts(table, slips, counts, *_targets(slips, table, counts, ends))

    def revised(self, pairs: Pairs, odds: Floats) -> Floats:
        """The log-odds of the candidate pairs, with their counts."""
        left, right = self.table.codes[[pairs.left, pairs.right], 0]
        return self.bounded(
            odds, left, right, self.target[left] == right, self.target[right] == left
        )

    def scorer(self, model: Scorer) -> Scorer:
        return _CountingScorer(self, model)

    def bounded(
        self, odds: Floats, left: Ints, right: Ints, left_slips: Bools, right_slips: Bools
    ) -> Floats:
        """The log-odds, raised where one side is a slip for the other and lowered for rivals."""
        chance = np.maximum(self.chance[left] * left_slips, self.chance[right] * right_slips)
        odds = np.maximum(odds, logit(chance)).astype(odds.dtype)
        used = np.minimum(self.counts[left], self.counts[right]) >= WELL_USED
        texts = self.table.texts
        for at in np.flatnonzero(used & (left != right) & (chance < 0.5) & (odds > logit(RIVALS))):
            if self.slips.are_rivals(texts[left[at]], texts[right[at]]):
                odds[at] = logit(max(RIVALS, chance[at]))
        return np.asarray(odds)


@dataclass(frozen=True, eq=False)
class _CountingScorer:
    """Scores a merge by the model, within the bounds that its clusters' commonest values set."""

    spellings: SpellingCounts
    model: Scorer

    def __call__(self, proposals: Proposals) -> Floats:
        spellings, width = self.spellings, len(self.spellings.counts) + 1
        cluster, values = expand(proposals.sizes)[0], spellings.table.codes[proposals.members, 0]
        counts = np.append(spellings.counts, 0)[values]
        heads = values[np.lexsort((values, -counts, cluster))[proposals.starts[:-1]]]
        held, (left, right) = cluster * width + values + 1, (proposals.left, proposals.right)

        def slips_into(one: Ints, other: Ints) -> Bools:
            target = spellings.target[heads[one]]
            return np.asarray((target >= 0) & np.isin(other * width + target + 1, held))

        sides = heads[left], heads[right], slips_into(left, right), slips_into(right, left)
        return spellings.bounded(self.model(proposals), *sides)


def _targets(slips: Slips, table: Encoded, counts: Floats, ends: Ints) -> tuple[Ints, Floats]:
    """Each value's likeliest more frequent spelling among its candidates, and the probability."""
    order = np.argsort(-counts, kind="stable")
    frequent, rare = order[np.sort(np.argsort(order)[ends], axis=0)]
    near: dict[int, list[int]] = defaultdict(list)
    keep = (frequent != rare) & (counts[frequent] >= LEAST_REPEATS)
    for one, other in zip(rare[keep].tolist(), frequent[keep].tolist(), strict=True):
        near[one].append(other)
    target, chance = np.full(len(counts), -1), np.zeros(len(counts))
    root = np.arange(len(counts))
    for value in filter(near.__contains__, order.tolist()):
        # Spellings that are slips for one name do not compete with each other.
        best: dict[int, tuple[float, int]] = {}
        for other in near[value]:
            if ratio := slips.ratio(table.texts[value], table.texts[other]):
                odds = counts[other] / (ratio * counts[value])
                best[root[other]] = max(best.get(root[other], (0, 0)), (odds, -other))
        if best:
            odds, other = max(best.values())
            target[value] = -other
            chance[value] = min(odds / (1 + sum(it for it, _ in best.values())), SUREST)
            if chance[value] >= 0.5:
                root[value] = root[-other]
    return target, chance
