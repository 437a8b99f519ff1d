"""From the judged records of a draw to the two figures of a check, with their intervals.

Each judged record is weighed by the inverse of its chance to be drawn. An interval is Jeffreys',
for unequal weights: half a fault and half a success of typical weight are added to what was seen,
and a beta distribution is given the mean and the variance of the result.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from resolver.core.arrays import Bools, Floats
from resolver.feedback.check.drawing import Drawn, Outcome

LEVEL = 0.9


@dataclass(frozen=True)
class Estimate:
    """A share and its 90 % interval, from `judged` records. From none, it spans 0 to 1."""

    value: float
    low: float
    high: float
    judged: int


@dataclass(frozen=True)
class Figures:
    rightly_merged: Estimate
    """Of merged records, the mean share of their entity's other records that belong; 1 if no
    record is merged."""
    missed: Estimate
    """The share of all records that have a match outside their entity. Only matches that were
    shown can be counted, so the truth may be higher."""


def estimate(
    drawn: Sequence[Drawn], judged: Mapping[int, Outcome], records: int, merged: int
) -> Figures:
    """The figures of a result that has `merged` of its `records` in entities of several.

    `judged` has the outcomes by their places in `drawn`, and is not empty.
    """
    items, last = [drawn[it] for it in judged], max(judged)
    rates, time = np.array([it.rate for it in items]), drawn[last].next_time
    chances = np.ones(len(items)) if time is None else -np.expm1(-rates * time)
    chances *= len(judged) / (last + 1)  # Some may have been skipped.
    sizes = np.array([it.size for it in items])
    belongs, missed = np.array(list(judged.values())).T

    inside, weights = sizes > 1, 1 / chances
    if inside.any() and not inside.all():
        # How many records are merged is known, so chance need not decide that.
        for group, count in ((inside, merged), (~inside, records - merged)):
            weights[group] *= count / weights[group].sum()
    pair_chances = chances[inside] / (sizes[inside] - 1)
    rightly = _share(belongs[inside], weights[inside], pair_chances)
    return Figures(
        rightly if merged else Estimate(1.0, 1.0, 1.0, 0), _share(missed, weights, chances)
    )


def _share(found: Bools, weights: Floats, chances: Floats) -> Estimate:
    """What was sure to be judged adds no variance, so judging everything gives an exact share."""
    if not len(found):
        return Estimate(0.5, 0.0, 1.0, 0)
    value = float(weights[found].sum() / weights.sum())
    variances = np.square(weights) * (1 - chances)
    typical = variances.sum() / weights.sum()
    if typical < 1e-9:
        return Estimate(value, value, value, len(found))
    yes, no = (weights[it].sum() + typical / 2 for it in (found, ~found))
    of_yes, of_no = (variances[it].sum() + typical**2 / 2 for it in (found, ~found))
    # The size of an even sample that would be as precise.
    size = yes * no * (yes + no) ** 2 / (of_yes * no**2 + of_no * yes**2)
    mean, tails = yes / (yes + no), [(1 - LEVEL) / 2, (1 + LEVEL) / 2]
    low, high = betaincinv(size * mean, size * (1 - mean), tails).tolist()
    return Estimate(value, min(low, value), max(high, value), len(found))
