"""How sure a merge must be, in a table where most matches are in doubt.

If every pair of a table were right with a probability of 0.4, merging only above 0.5 would find
nothing. The threshold with the best expected F1 is half that F1, which is
near 0.5 wherever the matches are plain.
"""

import numpy as np
from scipy.special import expit, logit

from resolver.core.links import Links
from resolver.matching.scoring.context import Level

LOWEST = 0.2
# A table without duplicates is in doubt too, and must stay as it is. So the threshold falls only
# as the expected share of records with a match rises from the first of these to the second.
MATCHED = (0.15, 0.4)
# Someone who links sources expects them to overlap, so there it falls sooner.
MATCHED_IF_LINKING = (0.03, 0.15)
LEAST_LINKS = 200


def leaning(links: Links, level: Level | None, is_linking: bool = False) -> float:
    """The log-odds to add to every merge of a table that has these links."""
    chances = np.sort(links.probability)[::-1]
    found = np.cumsum(chances)
    if level is None or len(found) < LEAST_LINKS:
        return 0.0
    best_f1 = np.max(2 * found / (np.arange(1, len(found) + 1) + found[-1]))
    matched = expit(level.odds).mean()
    share = np.interp(matched, MATCHED_IF_LINKING if is_linking else MATCHED, (0, 1))
    return round(float(share * -logit(max(best_f1 / 2, LOWEST))), 3)
