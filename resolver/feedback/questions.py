"""Choose the pairs whose answers would help most."""

import numpy as np
from scipy.special import expit, logit

from resolver.constraints import Constraints
from resolver.constraints.implications import Implications
from resolver.core.arrays import Floats, Ints, ranks, scramble
from resolver.core.links import Links, components
from resolver.feedback.answers import correction_terms, spreads
from resolver.matching.scoring.scorer import PairScorer

MOST_QUESTIONS = 500
POOL = 1500
# The first questions are chosen one by one, each given what those before it will teach.
PLANNED = 40
# The most instructive question is worth as much as settling this share of all matched pairs.
TEACHING = 0.002
ANSWER_NOISE = 5
# How many more questions may be about merged pairs than about separate ones, or the reverse.
MOST_LEAD = 2
TESTS = 4
# An entity of this many records has a typical one.
LEAST_FOR_TYPICAL = 4


def choose_questions(
    scorer: PairScorer,
    labels: Ints,
    links: Links,
    merges: Links,
    constraints: Constraints,
    untested: Links,
) -> Ints:
    """Pairs of records, the most useful first; no decision implies the answer to any of them.

    An answer helps twice. It settles a merge, which matters more the larger the two entities
    are; and it corrects the model, more so the less it resembles the answers before it. The first
    few test a lesson that is held back, on the first of the `untested` pairs that it would change.
    """
    between, sizes = links.between(labels), np.bincount(labels)
    doubts = Links.join([merges, between])
    # The typical records of two entities may be of one source that lists each entity once.
    if not scorer.rates.is_linking:
        doubts = _on_typical_records(doubts, labels, links)
    apart = sizes[labels[between.left]] * sizes[labels[between.right]]
    settles = np.append(_merged_sizes(merges, len(labels)).prod(axis=1), apart)
    # On a table that it has not seen, the model is less sure than it says.
    chance = expit(logit(np.clip(merges.probability, 1e-6, 1 - 1e-6)) / 2)
    # A link that no merge followed lost to a better one, or to its entities as wholes. One link
    # says less the more pairs it would decide.
    chance = np.append(chance, np.minimum(between.probability, 0.5) / 2 / apart**0.25)
    doubt = np.minimum(chance, 1 - chance)
    stake = doubt * settles / (sizes @ (sizes - 1) / 2 + 10)
    keep = _open(doubts, labels, constraints)
    # Nothing can be learned from two records that are equal in all that is compared.
    rows = scorer.comparer.table.record_keys()
    keep = keep[rows[doubts.left[keep]] != rows[doubts.right[keep]]]
    together, draw = (
        labels[doubts.left] == labels[doubts.right],
        1 + scramble(np.arange(len(doubts))) / 2.0**64,
    )
    best = [
        side[np.argsort(-worth[side], kind="stable")[:most]]
        for side in (keep[together[keep]], keep[~together[keep]])
        for worth, most in ((stake, POOL // 6), (doubt * draw, POOL // 2))
    ]
    pool = np.unique(np.concatenate(best))
    pairs = np.stack([doubts.left[pool], doubts.right[pool]], axis=1)
    chance, stake = chance[pool], stake[pool]
    if not scorer.rates.is_linking:  # Typical records may differ plainly, though others are alike.
        shown = np.where(together[pool], chance, np.minimum(chance, expit(scorer.odds(*pairs.T))))
        chance, stake = shown, stake * shown / np.maximum(chance, 1e-12)
    ranked = pairs[_ranked(scorer, pairs, labels, chance, stake, constraints.answers)]
    # Such a pair tests the lesson only if its entities follow it: one link of many decides nothing.
    tests = untested.take(
        (untested.probability >= 0.5) == (labels[untested.left] == labels[untested.right])
    )
    tests = tests.take(_open(tests, labels, constraints)[:TESTS])
    asked = np.vstack([np.stack([tests.left, tests.right], axis=1), ranked])
    return np.asarray(
        asked[np.sort(np.unique(np.sort(asked, axis=1), axis=0, return_index=True)[1])][
            :MOST_QUESTIONS
        ]
    )


def _on_typical_records(doubts: Links, labels: Ints, links: Links) -> Links:
    """The doubts, with those between entities put to each one's most strongly linked record.

    "Same" merges both entities, and their most similar records may be two that went astray.
    """
    own = links.probability * (labels[links.left] == labels[links.right])
    held = np.bincount(np.append(links.left, links.right), np.tile(own, 2), len(labels))
    sizes, typical = np.bincount(labels), np.zeros(labels.max(initial=-1) + 1, np.int64)
    best = np.flatnonzero(ranks(labels, held.astype(np.float32)) == 0)
    typical[labels[best]] = best
    ends = np.stack([doubts.left, doubts.right])
    entities = labels[ends]
    replaced = (entities[0] != entities[1]) & (sizes[entities] >= LEAST_FOR_TYPICAL)
    left, right = np.where(replaced, typical[entities], ends)
    return Links(left, right, doubts.probability)


def _merged_sizes(merges: Links, count: int) -> Floats:
    """About how many records each merge has on its two sides."""
    sizes, later = np.ones((len(merges), 2)), np.arange(len(merges))
    labels: Ints = np.arange(count)
    for level in (0.9999, 0.99, 0.95, 0.85, 0.7, 0.6, 0.5, 0.35, 0.2):
        made = merges.probability[later] >= level
        now, later = merges.take(later[made]).renumbered(labels), later[~made]
        labels = components(int(labels.max(initial=-1)) + 1, now.left, now.right)[labels]
        ends = labels[np.stack([merges.left[later], merges.right[later]], axis=1)]
        sizes[later] = np.bincount(labels)[ends]
    return sizes


def _open(doubts: Links, labels: Ints, constraints: Constraints) -> Ints:
    """The positions of the pairs that no decision settles: one for each two entities."""
    count = len(labels)

    def keys(left: Ints, right: Ints) -> Ints:
        one, other = labels[left], labels[right]
        return np.asarray(np.minimum(one, other) * count + np.maximum(one, other))

    between = keys(doubts.left, doubts.right)
    settled = np.isin(between, keys(*constraints.different.T))
    decided, implied = (
        np.append(constraints.same, constraints.different),
        Implications.of(constraints),
    )
    for at in np.flatnonzero(np.isin(doubts.left, decided) & np.isin(doubts.right, decided)):
        settled[at] |= implied.verdict(int(doubts.left[at]), int(doubts.right[at])) is not None
    first = np.zeros(len(doubts), dtype=bool)
    first[np.unique(between, return_index=True)[1]] = True
    return np.flatnonzero(~settled & (first | (labels[doubts.left] == labels[doubts.right])))


def _ranked(
    scorer: PairScorer, pairs: Ints, labels: Ints, chance: Floats, stake: Floats, answers: Ints
) -> Ints:
    """Order a pool of pairs greedily, under a normal approximation of the correction's doubt."""
    if not len(pairs):
        return np.empty(0, dtype=np.int64)
    spread = spreads(scorer)
    terms = correction_terms(scorer, pairs[:, 0], pairs[:, 1]) * spread
    asked = correction_terms(scorer, *answers[-POOL:, :2].T) * spread
    # The doubt about the correction's weights, each in units of its spread.
    covariance = np.linalg.inv(np.eye(len(spread)) + asked.T @ asked / ANSWER_NOISE)
    weight = chance * (1 - chance)
    wanted = terms.T @ (terms * weight[:, None])
    order: list[int] = []
    fresh, entities = np.ones(len(pairs)), labels[pairs.T]
    together = entities[0] == entities[1]
    for step in range(min(MOST_QUESTIONS, len(pairs))):
        if step < PLANNED:
            moved = terms @ covariance
            variance = np.einsum("pt,pt->p", moved, terms)
            taught = weight * np.einsum("pt,pt->p", moved @ wanted, moved) / (1 + weight * variance)
            if step == 0:
                unit = TEACHING / (taught.max() + 1e-12)
            worth = unit * taught + stake + 1e-12
        # Answers from one side of the line alone would only ever move the line one way.
        lead = 2 * together[order].sum() - len(order)
        due = (fresh > 0) & (together == (lead < 0)) if abs(lead) >= MOST_LEAD else fresh > 0
        best = int(np.argmax(worth * fresh * (due if due.any() else 1)))
        order.append(best)
        # Variety: ask about other entities before coming back to these.
        fresh[
            np.logical_or.reduce([end == it for end in entities for it in entities[:, best]])
        ] *= 0.2
        fresh[best] = -1
        if step < PLANNED:
            gain = weight[best] / (1 + weight[best] * variance[best])
            covariance -= gain * np.outer(moved[best], moved[best])
    return np.array(order)
