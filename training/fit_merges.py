"""Fit the networks that score merges, and the one that gives confidence.

A merge network is fitted twice: on the merges that average link proposes, and again with those
that it proposes itself. All three systems learn from the same merges.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from resolver.clustering.features import (
    Features,
    MergeFeatures,
    MergeScorer,
    are_single,
    starting_odds,
)
from resolver.clustering.hypotheses import Canonicalizer
from resolver.clustering.proposals import Proposals
from resolver.clustering.sampling import true_share
from resolver.clustering.system import System
from resolver.constraints import Constraints
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links
from resolver.core.progress import silent
from resolver.feedback.level import leaning
from resolver.feedback.merges import drawn, joined, met_by_average_link
from resolver.matching.scoring.context import Context, Level
from resolver.matching.scoring.network import NamedNetwork, PairNetwork
from resolver.matching.scoring.pair_scores import PairScores
from resolver.matching.scoring.scorer import ODDS, Correction, PairScorer
from resolver.pipeline.clustering import FLOOR, Clusterer, cluster, with_copies
from resolver.pipeline.confidence import confidence_features, is_right
from resolver.pipeline.scoring import HOPELESS, Scored, context_features
from resolver.pipeline.stages import Stages
from resolver.pipeline.workers import Threads
from training.fit_pairs import FEW, Adapted
from training.networks import Labels, fit_network

MERGES_PER_TABLE, RECORDS_PER_TABLE = 300, 600
DECISIVE = ("large entities", "containers", "events", "registers")
# How many times its share a public table counts here: real clusters are less tidy than generated.
PUBLIC = 4
Networks = dict[System, NamedNetwork]


@dataclass(frozen=True)
class Linked:
    """A table with its pairs scored."""

    adapted: Adapted
    share: float
    scorer: PairScorer
    known: PairScores
    links: Links
    followers: Links
    level: Level

    @staticmethod
    def of(each: Adapted, share: float, evidence: PairNetwork, network: NamedNetwork) -> "Linked":
        prepared, scores = each.table.prepared, each.scores(evidence)
        context, odds = Context.of(each.by_cosine, scores[:, ODDS]), scores[:, ODDS].copy()
        alive = np.flatnonzero(odds > HOPELESS)
        features = context_features(context, each.rates, alive, scores[alive])
        odds[alive] = context.by_odds.odds[alive] + network(features)
        return Linked(
            each,
            share * (1 if each.table.fold is None else PUBLIC),
            PairScorer(prepared.comparer, each.rates, evidence, Correction()),
            PairScores.of(prepared.pairs, np.arange(len(odds)), scores),
            *Scored(prepared.pairs, odds, np.zeros_like(odds)).distinct_links(alive[:0]),
            context.level,
        )

    @property
    def exclusive(self) -> Ints:
        return self.adapted.table.prepared.pairs.exclusive

    def features(self, system: System) -> MergeFeatures:
        prepared = self.adapted.table.prepared
        id_rank = prepared.order if system is System.FIRST_MENTION else None
        canonicalizer = Canonicalizer(prepared.table, self.adapted.table.rules, id_rank)
        return MergeFeatures(
            self.scorer, canonicalizer, self.adapted.cohesion, system, False, self.known
        )


@dataclass
class MergeExamples:
    features: dict[System, list[Features]] = field(
        default_factory=lambda: {it: [] for it in System}
    )
    labels: list[Labels] = field(default_factory=list)
    shares: list[float] = field(default_factory=list)

    def add(self, linked: Linked, met: list[Proposals], share: float) -> None:
        """Draw from the merges of clusters that a run met."""
        met = [it.take(np.flatnonzero(~are_single(it))) for it in met]
        count, table = sum(map(len, met)), linked.adapted.table
        if not count:
            return
        most = int(MERGES_PER_TABLE * table.weight)
        proposals, weight = drawn(joined(met), most, np.random.default_rng(0))
        joint, first = (
            linked.features(it).of_clusters(proposals)
            for it in (System.JOINT, System.FIRST_MENTION)
        )
        plain = linked.features(System.MENTION_ONLY).of_clusters(proposals.take(np.arange(0)))
        self.features[System.JOINT].append(joint)
        self.features[System.FIRST_MENTION].append(first)
        self.features[System.MENTION_ONLY].append({name: joint[name] for name in plain})
        truth = true_share(proposals, table.gold)
        self.labels.append(Labels(truth, weight / (len(truth) + 2 * FEW), np.ones(len(truth))))
        # Merges of clusters decide most where entities are large, or a record fits two of them.
        self.shares.append(share * (2 if table.kind in DECISIVE else 1))

    def fit(self, system: System, steps: int) -> NamedNetwork:
        features = self.features[system]
        offset = np.concatenate([starting_odds(it) for it in features])
        return fit_network(features, Labels.join(self.labels, self.shares), offset, (40, 12), steps)


def fit_merges(tables: Sequence[Linked]) -> tuple[Networks, NamedNetwork]:
    """Each system's merge network, and the confidence network."""
    examples = MergeExamples()
    for each in tables:
        examples.add(each, met_by_average_link(each.links, each.exclusive), each.share)
    first = {it: examples.fit(it, 2000) for it in (System.JOINT, System.MENTION_ONLY)}
    features, labels, shares = [], [], []
    for number, each in enumerate(tables):
        # These tables are few. Of the others, every fourth stands for four.
        is_scarce = each.adapted.table.fold is not None or each.adapted.table.kind in DECISIVE
        if is_scarce or number % 4 == 0:
            system = System.MENTION_ONLY if number % 5 == 1 else System.JOINT
            met, found, right = _run(each, system, first[system])
            shares.append(each.share * (1 if is_scarce else 4))
            examples.add(each, met, shares[-1])
            features.append(found)
            weight = np.full(len(right), 1 / (len(right) + FEW))
            labels.append(Labels(right, weight, np.ones(len(right))))
    sure = Labels.join(labels, shares)
    confidence = fit_network(features, sure, np.zeros(len(sure.truth)), (24,), 4000)
    return {it: examples.fit(it, 6000) for it in System}, confidence


def _run(
    linked: Linked, system: System, network: NamedNetwork
) -> tuple[list[Proposals], Features, Floats]:
    """The merges that a run meets, and some records' confidence features and truth."""
    lean = leaning(linked.links, linked.level, bool((linked.exclusive >= 0).any()))
    scorer = MergeScorer(linked.features(system), network, {}, lean)
    met = []

    def recording(proposals: Proposals) -> Floats:
        met.append(proposals)
        return scorer(proposals)

    agglomerate = Clusterer(recording, Constraints(), linked.exclusive)
    links, merges = cluster(scorer, agglomerate, linked.links, FLOOR, Threads(1), Stages(silent))
    features = confidence_features(merges.labels_at(0.5), links, merges, linked.level)
    right = is_right(
        with_copies(merges, linked.followers).labels_at(0.5), linked.adapted.table.gold
    )
    rows = np.setdiff1d(np.arange(len(right)), linked.followers.right)
    rows = np.random.default_rng(0).permutation(rows)[:RECORDS_PER_TABLE]
    return met, {name: it[rows] for name, it in features.items()}, right[rows] * 1.0
