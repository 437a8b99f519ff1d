"""Adapt the default model to one table, without labels, on a sample of its candidate pairs.

Cosines give a first guess at which pairs match. The agreement rates under that guess let the
first network guess better. Its guesses give the rates and the aliases that the scorer uses.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from resolver.aliases import Dictionary
from resolver.core.arrays import Floats, Ints, scramble
from resolver.core.threads import both
from resolver.feedback.aliases import learn_aliases
from resolver.matching.candidates.pairs import Pairs
from resolver.matching.comparing.aliases import alias_keys
from resolver.matching.comparing.comparisons import Comparer, Comparisons
from resolver.matching.scoring.agreement import AgreementRates, observe
from resolver.matching.scoring.context import record_features
from resolver.matching.scoring.neighbourhood import Neighbourhoods, cosine_odds
from resolver.matching.scoring.network import Inputs, PairNetwork

SAMPLED_CELLS = 400_000
RANDOM_PAIRS = 2000


@dataclass(frozen=True, eq=False)
class Sample:
    """Some candidate pairs that are not copies, and some pairs of records drawn at random."""

    comparer: Comparer
    pairs: Pairs
    which: Ints
    compared: Comparisons
    random_pairs: Comparisons
    by_cosine: Neighbourhoods
    margins: Floats

    @staticmethod
    def of(comparer: Comparer, pairs: Pairs) -> "Sample":
        distinct, others = (
            np.flatnonzero(pairs.copies.sizes),
            np.flatnonzero(pairs.left != pairs.right),
        )
        count = len(distinct)
        share = SAMPLED_CELLS / max(len(comparer.table.profiles), 6) / max(len(others), 1)
        which = others[scramble(np.arange(len(others))) / 2.0**64 < share]
        drawn = scramble(np.arange(2 * min(RANDOM_PAIRS, count * count))).astype(np.int64) % count
        one, other = distinct[drawn].reshape(2, -1)
        by_cosine, compared = both(
            lambda: Neighbourhoods.by_cosine(pairs),
            lambda: comparer.compare(pairs.left[which], pairs.right[which]),
        )
        return Sample(
            comparer,
            pairs,
            which,
            compared,
            comparer.compare(one[one != other], other[one != other]),
            by_cosine,
            by_cosine.margins(which),
        )

    def rates(self, match: Floats) -> AgreementRates:
        """The agreement rates, if the sampled pairs match with these probabilities."""
        cosine, best = self.compared.whole[:, 0], np.asarray(self.margins.max(axis=0) >= 0, float)
        distinct = self.pairs.copies.sizes > 0
        others = np.count_nonzero(self.pairs.left != self.pairs.right)
        per_record = match.sum() * others / max(len(match), 1) / max(self.pairs.searching.sum(), 1)

        def mean(values: Floats, weights: Floats, usual: float) -> float:
            return float((values @ weights + 2 * usual) / (weights.sum() + 2))

        typical = mean(cosine, match, 0.75)
        facts = [
            np.log(max(distinct.sum(), 1)) / 6 - 1,
            self.pairs.exclusive.max(initial=-1) >= 0,
            np.log1p(match.sum()) / 6,
            np.log(per_record + 0.01) / 2,
            mean(match, best, 0.5),
            mean(4 * match * (1 - match), best, 0.3),
            2 * typical - 1,
            4 * np.sqrt(mean(np.square(cosine - typical), match, 0.02)),
            2 * mean(cosine, best * (1 - match), 0.3),
        ]
        return observe(
            self.comparer.table, distinct, self.compared, match, self.random_pairs, np.array(facts)
        )

    def first_inputs(self) -> Inputs:
        """What the first network reads."""
        odds = cosine_odds(self.pairs.cosine[self.which])
        guess = expit(odds - 1 + np.clip(self.margins.min(axis=0), -1, 3))
        # Where common values meet by chance, a high cosine alone is no sign of a match.
        shared = np.bincount(self.compared.pair, self.compared.shared, len(guess))
        guess = guess * expit(
            shared - np.log(max(int(np.count_nonzero(self.pairs.copies.sizes)), 1)) - 2
        )
        context = self.by_cosine.features(self.which) | record_features(self.pairs, self.which)
        return self.rates(guess).inputs(self.compared, np.array([*context.values()], np.float32).T)


@dataclass(frozen=True, eq=False)
class Adaptation:
    """What was learned about a table."""

    comparer: Comparer
    rates: AgreementRates
    aliases: Dictionary


def adapt(
    sample: Sample,
    first: PairNetwork,
    given: Dictionary,
    rejected: tuple[tuple[str, str], ...] = (),
    learn: bool = True,
) -> Adaptation:
    """Learn a table's agreement rates and aliases. The `given` aliases join those learned."""
    match = expit(first(sample.first_inputs())).astype(np.float64)
    comparer, pairs = sample.comparer, sample.pairs
    left, right = pairs.left[sample.which], pairs.right[sample.which]
    learned = Dictionary()
    if learn:
        learned = learn_aliases(comparer.table, left, right, sample.compared, match)
    aliases = (learned | given).without(rejected)
    if len(learned):
        comparer = replace(comparer, aliases=alias_keys(aliases, comparer.table.profiles))
        sample = replace(sample, compared=comparer.compare(left, right))
    return Adaptation(comparer, sample.rates(match), aliases)
