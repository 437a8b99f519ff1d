"""Score pairs of chains and merges of clusters, for the agglomerator that joins tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import eye_array
from scipy.special import expit, logit

from resolver.aliases import Dictionary
from resolver.clustering.agglomerate import agglomerate
from resolver.clustering.proposals import Proposals
from resolver.constraints import Constraints
from resolver.constraints.hard_rules import NO_VALUE
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links, Merges
from resolver.text.joining.candidates import candidates
from resolver.text.joining.chains import ChainTable
from resolver.text.joining.clashes import Clashes
from resolver.text.joining.entity_features import EntityNames
from resolver.text.joining.features import Comparer, edge_features
from resolver.text.joining.model import JoinModel
from resolver.text.joining.names import Likeness, lone_name_links, name_links
from resolver.text.joining.sparse import summing
from resolver.text.joining.usage import USUAL_SHARE

LEAST_PROBABILITY = 0.05
"""A less probable pair is no link."""
FLOOR = 0.2
"""No less probable merge is made, at any threshold."""
ALIAS_PROBABILITY = 0.99
BATCH = 100_000

Named = dict[tuple[int, int], Likeness]


@dataclass(frozen=True, eq=False)
class Joins:
    """Of chains: the scored pairs, the pairs that names link, and the merges."""

    links: Links
    named: Named
    merges: Merges


def join(
    chains: ChainTable,
    model: JoinModel,
    constraints: Constraints,
    aliases: Dictionary,
    names: EntityNames | None,
) -> Joins:
    """Score the candidates, add the links of names, and agglomerate.

    Without `names` only mentions are compared, as in the paper's baseline.
    """
    comparer = Comparer(chains)
    scored = score_pairs(comparer, *candidates(chains), model.pairs)
    chance = {
        Likeness.USUAL: USUAL_SHARE,
        Likeness.SIMILAR: model.similar_name,
        Likeness.SAME: model.same_name,
        Likeness.ALIAS: ALIAS_PROBABILITY,
    }
    found = [*name_links(chains, aliases), *(lone_name_links(names) if names else ())]
    found.sort(key=lambda link: (chance[link[2]], link))
    named = {(min(left, right), max(left, right)): likeness for left, right, likeness in found}
    left, right = np.array(list(named), np.int64).reshape(-1, 2).T
    by_name = Links(left, right, np.array([chance[it] for it in named.values()]))
    # Ranked above every scored pair, so that a name's link is the best of any edge that has one.
    ranked = Links.join([Links(left, right, 1 - (1 - by_name.probability) / 1e4), scored])

    def score(proposals: Proposals) -> Floats:
        best = proposals.edges.link
        odds, inside = np.empty(len(best)), best >= len(by_name)
        odds[~inside] = logit(by_name.probability[best[~inside]])
        given = ~inside & (odds >= logit(ALIAS_PROBABILITY))
        for part in _batches(np.flatnonzero(inside)):
            odds[part] = model.merges(merge_features(comparer, ranked, proposals.take(part)))
        clashes = Clashes(chains, proposals)
        refused = (clashes.of_identity() & ~given) | (clashes.of_wording() & inside)
        if names:
            features, different = names.compare(proposals)
            odds += ~given * sum(weight * features[it] for it, weight in model.entities.items())
            refused |= different & ~given
        return np.where(refused, -np.inf, odds)

    # Without these columns, one round could bring two names to a large cluster that has neither.
    has = np.where(names.kinds_held(), 0, NO_VALUE) if names else None
    merges = agglomerate(chains.count, ranked, score, constraints, agree=has, floor=FLOOR)
    return Joins(Links.join([by_name, scored]), named, merges)


def pair_features(comparer: Comparer, left: Ints, right: Ints) -> dict[str, Floats]:
    involved, ends = np.unique([left, right], return_inverse=True)
    alone = eye_array(comparer.chains.count, format="csr", dtype=np.float32)[involved]
    return comparer.features(alone, ends[0], ends[1], (left, right))


def score_pairs(
    comparer: Comparer, left: Ints, right: Ints, network: Callable[[Mapping[str, Floats]], Floats]
) -> Links:
    """The plausible ones of these pairs of chains."""
    chance = np.zeros(len(left))
    for part in _batches(np.arange(len(left))):
        chance[part] = expit(network(pair_features(comparer, left[part], right[part])))
    return Links(left, right, chance.clip(max=0.999)).take(chance >= LEAST_PROBABILITY)


def merge_features(comparer: Comparer, links: Links, proposals: Proposals) -> dict[str, Floats]:
    """Each side is represented by its chains in the story of the merge's best link."""
    chains, best = comparer.chains, links.take(proposals.edges.link)
    clusters, members = proposals.records(np.arange(len(proposals.sizes)))
    keys = clusters * chains.count + chains.story[members]
    sides = np.stack([proposals.left, proposals.right]) * chains.count + chains.story[best.left]
    wanted = np.unique(sides)
    kept = np.isin(keys, wanted)
    groups = summing(
        np.searchsorted(wanted, keys[kept]), members[kept], (len(wanted), chains.count)
    )
    left, right = np.searchsorted(wanted, sides)
    features = comparer.features(groups, left, right, (best.left, best.right))
    return features | edge_features(proposals.edges)


def _batches(positions: Ints) -> list[Ints]:
    return [positions[start : start + BATCH] for start in range(0, len(positions), BATCH)]
