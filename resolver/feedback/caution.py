"""How far a lesson may go, so that a curator's work cannot spoil the rest of the table.

Merges and splits made by hand are exceptions until there are many of one kind. And a lesson moves
few records until answers of both kinds, or a random draw, have borne it out.
"""

import numpy as np
from scipy.special import expit, logit

from resolver.constraints import Origin
from resolver.core.arrays import Bools, Floats, Ints, scramble
from resolver.core.links import components

LEAST_EDITS = 8
# The share of the records that a lesson may move untested.
UNTESTED = 0.005
# How often that doubles for an answer that the lesson gets right and the model got wrong: one that
# was drawn at random, and one that was picked. The first doubling is not granted.
DRAWN, PICKED = 2, 0.5
# Answers are of both kinds if the rarer kind has this share of them.
LEAST_OF_EACH = 0.1
LEAST_THRESHOLD = 0.25
_STRENGTHS = (1, 0.7, 0.5, 0.35, 0.2, 0.1)


def teaching(same: Bools, origins: Ints) -> Bools:
    """Which of the labelled pairs may teach."""
    edit = origins == Origin.EDIT
    alike = np.where(same, (edit & same).sum(), (edit & ~same).sum())
    return np.asarray(~edit | (alike >= LEAST_EDITS))


def leaning(odds: Floats, same: Bools) -> float:
    """The log-odds by which a table with these pairs should merge more readily than answers show.

    The threshold with the best F1 is half that F1. Where matches are hard to tell, a lesson that
    merged only what is more likely than not would lose most of them. Until an answer is
    "same", the table may have no matches to lose.
    """
    if not same.any():
        return 0
    chance, merged = expit(odds), odds >= 0
    expected = 2 * chance[merged].sum() / (merged.sum() + chance.sum() + 1e-9)
    return float(-logit(max(expected / 2, LEAST_THRESHOLD)))


def in_test_order(left: Ints, right: Ints, changed: Bools) -> Ints:
    """The positions of the pairs that a lesson would change, in an order fixed by their records."""
    which = np.flatnonzero(changed & (left != right))
    return which[np.argsort(scramble(scramble(left[which]).view(np.int64) ^ right[which]))]


def are_tests(answered: Ints, in_order: Ints) -> Bools:
    """Which answered pairs were asked to test a lesson, and so are a random draw of its changes.

    Those are the first in the test order, as far as they are answered much oftener than the rest.
    A few picked answers among hundreds of pairs often do that by chance, so a quarter must be.
    """
    share = np.cumsum(np.isin(in_order, answered)) / np.arange(1, len(in_order) + 1)
    enough = share >= np.clip(3 * share[-1:].sum(), 0.25, 0.75)
    return np.isin(answered, in_order[: np.flatnonzero(enough).max(initial=-1) + 1])


def allowed_share(same: Bools, drawn: Bools, before: Floats, after: Floats) -> float:
    """The share of records that a lesson may move, which takes the answers' log-odds to `after`."""
    both_kinds = min(same.mean(), 1 - same.mean()) >= LEAST_OF_EACH
    # Pairs of one kind may have been picked for it, unless they were drawn at random.
    worth = np.where(drawn, DRAWN, PICKED * both_kinds)
    mended = ((after >= 0) == same).astype(int) - ((before >= 0) == same)
    return float(UNTESTED * 2.0 ** np.clip(mended @ worth - 1, 0, 12))


def strength(
    left: Ints, right: Ints, odds: Floats, change: Floats, sizes: Ints, allowed: float
) -> float:
    """How much of a change to these pairs' log-odds moves at most the allowed share of the records.

    A record moves if the group that likely links join it to changes. `sizes` counts its copies.
    Where few records have a match, a few moves spoil much, so the share is then of fewer records.
    """

    def reach(own: Floats) -> Floats:
        group = components(len(sizes), left[own >= 0], right[own >= 0])
        return np.asarray(np.bincount(group, sizes)[group])

    before = reach(odds)
    records = np.sqrt(sizes.sum() * max(sizes[before > 1].sum(), sizes.sum() / 10))
    for share in _STRENGTHS:
        after = reach(odds + share * change)
        # One record more or less hardly changes a large entity for its other records.
        moved = 3 * np.minimum(before, after) <= 2 * np.maximum(before, after)
        if sizes[moved].sum() <= max(allowed * records, 2 * allowed / UNTESTED):
            return share
    return 0
