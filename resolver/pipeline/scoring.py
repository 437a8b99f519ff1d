"""Score every candidate pair: by its values, then among its neighbours."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from resolver.arrays import Floats, Ints
from resolver.joint.links import Links
from resolver.learning.answers import fit_correction
from resolver.matching.context import Context
from resolver.matching.habits import Habits
from resolver.matching.network import Network
from resolver.matching.pairs import Pairs
from resolver.matching.scorer import PairScorer
from resolver.pipeline.workers import Workers

# A pair less probable than this proposes no merge.
PLAUSIBLE = 0.02
# No correction brings a pair back from below these log-odds.
HOPELESS = -8
UNCOMPARED = -9
PAIRS_PER_TASK = 40_000


@dataclass(frozen=True, eq=False)
class Scored:
    """The candidate pairs' log-odds: the prior's, and what a correction adds."""

    pairs: Pairs
    odds: Floats
    shift: Floats

    def links(self, least: float = PLAUSIBLE) -> Links:
        """The plausible pairs, between records."""
        links = Links(self.pairs.left, self.pairs.right, expit(self.odds + self.shift))
        return self.pairs.copies.spread(links.take(links.probability >= least))


def _slices(count: int) -> list[slice]:
    return [slice(it, it + PAIRS_PER_TASK) for it in range(0, max(count, 1), PAIRS_PER_TASK)]


def _judge(scorer: PairScorer, pairs: tuple[Ints, Ints]) -> Floats:
    left, right = pairs
    chunks = scorer.comparer.chunks(len(left))
    return np.hstack([scorer.judge(scorer.comparer.compare(left[it], right[it])) for it in chunks])


def _judge_all(
    scorer: PairScorer, left: Ints, right: Ints, workers: Workers, advance: Callable[[float], None]
) -> Floats:
    tasks = [(left[it], right[it]) for it in _slices(len(left))]
    parts = []
    for part in workers.map(_judge, scorer, tasks):
        parts.append(part)
        advance(len(parts) / len(tasks))
    return np.hstack(parts)


def context_inputs(context: Context, habits: Habits, which: Ints | slice) -> Floats:
    """What the context network reads about these pairs."""
    cosine = context.pairs.cosine[which]
    table = np.broadcast_to(habits.table, (len(cosine), len(habits.table)))
    return np.hstack([context.features(which), cosine[:, None], table], dtype=np.float32)


def _revise(shared: tuple[Context, Habits, Network], which: slice) -> Floats:
    context, habits, network = shared
    return context.odds[which] + network(context_inputs(context, habits, which))[:, 0]


def in_context(
    pairs: Pairs, odds: Floats, habits: Habits, network: Network, workers: Workers
) -> Floats:
    """These log-odds, revised by each pair's neighbourhood."""
    shared = Context.of(pairs, odds), habits, network
    return np.concatenate(list(workers.map(_revise, shared, _slices(len(pairs)))))


def score_pairs(
    scorer: PairScorer,
    pairs: Pairs,
    context: Network,
    workers: Workers,
    advance: Callable[[float], None] = lambda done: None,
    least_cosine: float = 0.0,
) -> Scored:
    """Score the candidate pairs. Those under `least_cosine` count as false, uncompared."""
    odds, shift = np.zeros((2, len(pairs)), dtype=np.float32)
    worth = pairs.cosine >= least_cosine
    left, right = pairs.left[worth], pairs.right[worth]
    odds[worth], shift[worth] = _judge_all(scorer, left, right, workers, advance)
    odds[~worth] = UNCOMPARED
    return Scored(pairs, in_context(pairs, odds, scorer.habits, context, workers), shift)


def odds_of(scorer: PairScorer, scored: Scored, left: Ints, right: Ints) -> Floats:
    """The log-odds of any pairs of records: in context if they are candidates."""
    odds, found = scorer.odds(left, right), scored.pairs.find(left, right)
    odds[found >= 0] = (scored.odds + scored.shift)[found[found >= 0]]
    return odds


def corrected(
    scorer: PairScorer, scored: Scored, labelled: Ints, odds: Floats, workers: Workers
) -> tuple[PairScorer, Scored]:
    """The scorer and the scores after learning from rows of (left, right, 1 or 0) with `odds`."""
    pairs = scored.pairs
    scorer = replace(scorer, correction=fit_correction(scorer, labelled, odds))
    alive, shift = scored.odds > HOPELESS, np.zeros(len(pairs), dtype=np.float32)
    shift[alive] = _judge_all(
        scorer, pairs.left[alive], pairs.right[alive], workers, lambda _: None
    )[1]
    return scorer, replace(scored, shift=shift)
