"""Estimate a table's agreement rates from a sample of its candidate pairs."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from resolver.core.arrays import Ints, scramble
from resolver.matching.candidates.neighbourhood import Neighbourhoods
from resolver.matching.comparing.comparisons import Comparer
from resolver.matching.estimating.agreement import AgreementRates, observe
from resolver.matching.estimating.contrast import learn_contrast

SAMPLED_CELLS = 200_000
RANDOM_PAIRS = 2000


def sampled(which: Ints, columns: int) -> Ints:
    """As many of these pairs, drawn by hash, as have about `SAMPLED_CELLS` cells."""
    share = SAMPLED_CELLS / max(columns, 6) / max(len(which), 1)
    return np.asarray(which[scramble(np.arange(len(which))) / 2.0**64 < share])


def estimate_rates(comparer: Comparer, by_cosine: Neighbourhoods) -> AgreementRates:
    """A pair looks like a match if its cosine is high, and higher than its records' others."""
    pairs = by_cosine.pairs
    which = sampled(np.flatnonzero(pairs.left != pairs.right), len(comparer.table.profiles))
    alike = expit(by_cosine.odds[which] - 1 + np.clip(by_cosine.margins(which).min(axis=0), -1, 3))
    distinct = np.flatnonzero(pairs.copies.sizes)
    count = len(distinct)
    drawn = scramble(np.arange(2 * min(RANDOM_PAIRS, count * count))).astype(np.int64) % count
    one, other = distinct[drawn].reshape(2, -1)
    rates = observe(
        comparer.table.take(distinct),
        comparer.compare(pairs.left[which], pairs.right[which]),
        alike,
        comparer.compare(one[one != other], other[one != other]),
        bool(pairs.exclusive.max(initial=-1) >= 0),
    )
    return replace(rates, contrast=learn_contrast(comparer, by_cosine))
