"""Different words for one thing, learned from records that match on everything else.

Where two matched records differ in one column, the words that each has and the other lacks fill
the same slot. A pair of wordings counts once for each entity that shows it.
"""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.special import expit

from resolver.aliases import Alias, Dictionary, npmi
from resolver.core.arrays import Ints
from resolver.core.kinds import Kind
from resolver.core.links import components
from resolver.matching.candidates.neighbourhood import Neighbourhoods
from resolver.matching.comparing.aliases import difference
from resolver.matching.comparing.alignment import ALIAS, CONFLICT, EQUAL, ONE_EDIT
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.estimating.adaptation import sampled
from resolver.matching.scoring.scorer import PairScorer

# Two wordings of one thing count against a pair until they are learned, so its match is not sure.
LIKELY = 0.6
LEAST_ENTITIES = 3
LEAST_NPMI = 0.5
MOST_WORDS = 10
# Two numbers, dates or codes that often stand for each other are a slip or a change, not a name.
WORDY = (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.CATEGORY, Kind.LIST, Kind.TEXT)


def learn_aliases(scorer: PairScorer, by_cosine: Neighbourhoods) -> Dictionary:
    """The aliases that the likely matches in a sample of the similar pairs show."""
    table, candidates = scorer.comparer.table, by_cosine.pairs
    near = (by_cosine.margins(slice(None)).max(axis=0) >= 0) | (by_cosine.odds > 0)
    which = sampled(
        np.flatnonzero(near & (candidates.left != candidates.right)), len(table.profiles)
    )
    left, right = candidates.left[which], candidates.right[which]
    compared = scorer.comparer.compare(left, right)
    match = expit(np.add(*scorer.log_odds(compared)))
    likely = match >= LIKELY
    entity = components(len(table), left[likely], right[likely])[left]
    usable = likely[compared.pair] & compared.both
    cells = compared.cells
    differs = (cells[:, EQUAL] + cells[:, ONE_EDIT] == 0) & (cells[:, [CONFLICT, ALIAS]] > 0).any(1)
    found: list[Alias] = []
    for column, profile in enumerate(table.profiles):
        if profile.kind in WORDY and len(table.profiles) > 1:
            here = usable & (compared.column == column)
            pairs = compared.pair[here]
            values = np.sort(table.codes[np.stack([left[pairs], right[pairs]]), column], axis=0)
            seen = pd.DataFrame(
                np.vstack([entity[pairs], values, differs[here]]).T
            ).drop_duplicates()
            found += _in_column(table, seen.to_numpy().T, profile.name)
    return Dictionary(sorted(found, key=lambda it: (-it.count, it.scope, it.left, it.right)))


def _in_column(table: Encoded, seen: Ints, scope: str) -> list[Alias]:
    """`seen` has a column (entity, value, value, whether they conflict) for each match."""
    entities, ones, others, conflict = seen
    shown = set()
    for each in np.flatnonzero(conflict):
        wordings = sorted(difference(table.texts[ones[each]], table.texts[others[each]]))
        if (
            all(0 < len(it.split()) <= MOST_WORDS and not it.isdigit() for it in wordings)
            and "|" not in table.texts[ones[each]] + table.texts[others[each]]
        ):
            shown.add((entities[each], *wordings))
    together = Counter((one, other) for _, one, other in shown)
    frequent = {pair: count for pair, count in together.items() if count >= LEAST_ENTITIES}
    if not frequent:
        return []
    wanted = {word for pair in frequent for wording in pair for word in wording.split()}
    holders: dict[str, set[int]] = {word: set() for word in wanted}
    for entity, one, other in zip(entities, table.texts[ones], table.texts[others], strict=True):
        for word in wanted.intersection(f"{one} {other}".split()):
            holders[word].add(entity)
    total = len(np.unique(entities))
    aliases = []
    for pair, count in frequent.items():
        ours, theirs = (len(set.intersection(*map(holders.__getitem__, it.split()))) for it in pair)
        # One unseen entity: a pair that every entity shows is no surprise otherwise.
        score = npmi(count, ours, theirs, total + 1)
        if score >= LEAST_NPMI:
            aliases.append(Alias(*pair, count, round(score, 3), scope))
    return aliases
