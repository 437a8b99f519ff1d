"""Draw records at random, doubtful ones more often, each with the records to judge it against.

Every record waits a random time, exponential at its own rate, and records are drawn in the order
of those times. The first few of a draw are thus a draw too, so a curator may stop anywhere. If the
next record came at time t, a record's chance to be among them was 1 - exp(-rate * t).
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links
from resolver.feedback.check.result import Result
from resolver.feedback.check.spelling import nearest_by_spelling

SHOWN = 6
"""How many other records stand beside a drawn one, whether it was merged or not."""
MERGED_SHARE = 0.5
"""This share of the draws goes to merged records, and the rest to merged and lone ones alike."""
DOUBTFUL_SHARE = 0.4
"""This share of the draws follows the doubt. The rest is even, since the doubt may be wrong."""
_SEARCHED = 60


class Outcome(NamedTuple):
    """What the judgement of a drawn record says of the result."""

    belongs: bool
    """Whether the record of its own entity is the same."""
    missed: bool
    """Whether a record of another entity is."""


@dataclass(frozen=True)
class Drawn:
    """A drawn record and the `others`, shuffled. `mate` is the one of its entity, if it has any."""

    row: int
    others: tuple[int, ...]
    mate: int | None
    size: int
    """The number of records in its entity."""
    rate: float
    """How much likelier it was to be drawn than the average record."""
    next_time: float | None
    """When the next record came; None if there is no other."""

    def outcome(self, same: Collection[int]) -> Outcome:
        """What it means that these of the others are the same as the drawn record."""
        return Outcome(self.mate in same, any(it != self.mate for it in same))


def draw(result: Result, count: int, random: np.random.Generator) -> list[Drawn]:
    """This many different records, or all of a smaller table."""
    labels = result.labels
    sizes = np.bincount(labels)[labels]
    rates = _rates(sizes > 1, _doubt(result))
    times = random.exponential(size=len(labels)) / rates
    order = np.argsort(times)[: count + 1]
    rows, next_times = order[:count], [*times[order[1:]].tolist(), None]
    spelled = nearest_by_spelling(result.texts, rows, labels, result.exclusive, _SEARCHED)
    links, concerned = result.links.between(labels), np.isin(labels, labels[rows])
    across = links.take(concerned[links.left] | concerned[links.right])
    members, drawn = np.flatnonzero(concerned), []
    for row, alike, next_time in zip(rows.tolist(), spelled, next_times, strict=False):
        own = members[labels[members] == labels[row]]
        mates = [int(random.choice(own[own != row]))] if len(own) > 1 else []
        near = _in_turn(labels, _linked(across, row, own), alike, _beside(result.documents, row))
        # Any records fill up, so that their number does not show whether one is of its entity.
        anywhere = random.choice(len(labels), min(_SEARCHED, len(labels)), replace=False)
        outside = _one_per_entity(labels, np.append(near, anywhere))
        outside = outside[labels[outside] != labels[row]]
        others = mates + outside[: SHOWN - len(mates)].tolist()
        shuffled = tuple(random.permutation(others).tolist())
        mate = mates[0] if mates else None
        drawn.append(Drawn(row, shuffled, mate, len(own), float(rates[row]), next_time))
    return drawn


def _doubt(result: Result) -> Floats:
    """Roughly each record's chance to be merged wrongly or to have a match elsewhere."""
    doubt = 1 - np.nan_to_num(result.confidence, nan=0.5)
    across = result.links.between(result.labels)
    for ends in (across.left, across.right):
        np.maximum.at(doubt, ends, across.probability / 2)
    return doubt


def _rates(merged: Bools, doubt: Floats) -> Floats:
    rates = np.empty(len(merged))
    for group, reserved in ((merged, MERGED_SHARE), (~merged, 0.0)):
        if group.any():
            # Drawing by the square root of the chance of a fault gives the least variance.
            spread = np.sqrt(doubt[group] + 1e-4)
            within = 1 - DOUBTFUL_SHARE + DOUBTFUL_SHARE * spread / spread.mean()
            rates[group] = within * (reserved / group.mean() + 1 - MERGED_SHARE)
    return np.asarray(rates / rates.mean())


def _linked(across: Links, row: int, own: Ints) -> Ints:
    """The far ends of the links of a record, and at half their worth of its entity's others."""
    near, far = np.append(across.left, across.right), np.append(across.right, across.left)
    found = np.flatnonzero(np.isin(near, own))
    worth = across.probability[found % max(len(across), 1)] * np.where(near[found] == row, 1, 0.5)
    return far[found[np.argsort(-worth, kind="stable")[:_SEARCHED]]]


def _beside(documents: Ints | None, row: int) -> Ints:
    """The mentions around this one in its document, the nearest and earlier ones first."""
    if documents is None:
        return np.empty(0, dtype=np.int64)
    own = np.flatnonzero(documents == documents[row])
    return own[np.argsort(np.where(own < row, row - own, 3 * (own - row)))[:_SEARCHED]]


def _in_turn(labels: Ints, *rankings: Ints) -> Ints:
    """The best entity of each ranking, then the second best of each, and so on."""
    distinct = [_one_per_entity(labels, it) for it in rankings]
    places = np.concatenate([np.arange(len(it)) for it in distinct])
    return np.concatenate(distinct)[np.argsort(places, kind="stable")]


def _one_per_entity(labels: Ints, rows: Ints) -> Ints:
    return rows[np.sort(np.unique(labels[rows], return_index=True)[1])]
