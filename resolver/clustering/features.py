"""The features of a proposed merge of two clusters of records (the paper's section 6.2).

There are four groups: the records of one cluster against those of the other; entity against
entity; the merged entity against its records; and the merged entity's own cohesion. The default
weights name no column, so they read each comparison pooled over the columns. A model trained on
a table also reads each column's comparisons, under every aggregation.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from resolver.clustering import aggregate
from resolver.clustering.cohesion import Cohesion
from resolver.clustering.hypotheses import Canonicalizer
from resolver.clustering.proposals import Proposals
from resolver.clustering.system import System
from resolver.clustering.word_profiles import word_profiles
from resolver.core.arrays import Bools, Floats, Ints
from resolver.matching.comparing.alignment import COSINE, EQUAL
from resolver.matching.scoring.network import NamedNetwork
from resolver.matching.scoring.pair_scores import PairScores
from resolver.matching.scoring.scorer import PairScorer

Features = dict[str, Floats]
BY_COLUMN = "column "
# Bounds on the work for one proposal, however large its clusters are.
CROSS_PAIRS, DETAILED_CROSS_PAIRS = 2, 16
RECORDS_CHECKED = 4
RECORDS_CANONICALIZED = 12
PROPOSALS_PER_CHUNK = 8000
NEVER = -20.0
SCORE_BINS = (0.1, 0.5, 0.9)
AVERAGE_LINK = "links: average, of those expected"
BRIDGED = "entities: log-odds below the links', if a record fits both"
# A slip seldom wins a vote, so a surprising disagreement between canonical records says more the
# more records stand behind both.
VOTED_APART = "entities: surprise, if in doubt, by smaller size"


@dataclass(frozen=True, eq=False)
class Scores:
    """Pairs of records: their log-odds, and the paper's comparisons pooled over the columns."""

    odds: Floats
    surprise: Floats
    equal: Floats
    cosine: Floats
    conflict: Floats

    @staticmethod
    def of(scores: Floats) -> "Scores":
        odds, shift, *summary = scores.T
        return Scores(np.clip(odds + shift, -9, 9), *summary)


@dataclass(frozen=True, eq=False)
class MergeFeatures:
    """Describes proposals over one table."""

    scorer: PairScorer
    canonicalize: Canonicalizer
    cohesion: Cohesion
    system: System
    detailed: bool = False
    known: PairScores | None = None

    def __call__(self, proposals: Proposals) -> Features:
        """Each feature by name, with one value a proposal."""
        single = are_single(proposals)
        grown = self.of_clusters(proposals.take(np.flatnonzero(~single)))
        spread = np.zeros((len(grown), len(proposals)), dtype=np.float32)
        spread[:, ~single] = np.array(list(grown.values()), dtype=np.float32)
        pairs = {name: it * single for name, it in _of_pairs(proposals).items()}
        return pairs | dict(zip(grown, spread, strict=True))

    def of_clusters(self, proposals: Proposals) -> Features:
        """The features of proposals that are not between two single records."""
        features = self._links(proposals) | self._cross(proposals)
        if self.system is System.MENTION_ONLY:
            return features
        merged = self._merged(proposals)
        cohesion = features["cohesion"] = self.cohesion(self.canonicalize.table, merged)
        features |= self._entities(proposals, cohesion) | self._fit(proposals, merged)
        if self.system is System.JOINT:
            features |= word_profiles(self.scorer, proposals)
        # Someone who has moved is still one person, and then many links join the two clusters.
        features[VOTED_APART] *= 1 - features["links: coverage"]
        # A record that fits both clusters says nothing once they contradict each other.
        doubt = np.minimum(features["entities: surprise, if unlikely"] * 2, 1)
        for name in ("links: max", "records: log-odds: max", "clusters"):
            features[f"entities contradict, by {name}"] = doubt * features[name]
        fits_both = (features["records: exact: max"] > 0.99) & (features["entities: conflict"] > 0)
        below = np.minimum(features["entities: log-odds"] - features[AVERAGE_LINK], 0)
        features[BRIDGED] = below * fits_both
        return features

    def _score(self, left: Ints, right: Ints) -> Scores:
        """Compare two matrices of values, row by row."""
        rows = np.arange(len(left))
        return Scores.of(self.scorer.scores(rows, rows + len(rows), np.vstack([left, right])))

    def _links(self, proposals: Proposals) -> Features:
        """The candidate pairs between the clusters, whose scores know their neighbourhood."""
        edges, sizes = proposals.edges, proposals.sizes[np.stack([proposals.left, proposals.right])]
        small, large = sizes.min(axis=0), sizes.max(axis=0)
        mean = _odds(edges.total / edges.count)
        return {
            "clusters": np.ones(len(proposals)),
            "smaller size": np.log(np.minimum(small, 20)),
            "larger size": np.log(np.minimum(large, 20)),
            "one column": np.full(len(proposals), len(self.scorer.names) == 1, dtype=float),
            "one is single": 1.0 * (small == 1),
            AVERAGE_LINK: _odds(proposals.average_link),
            "links: average": mean,
            "links: average, by smaller size": mean * np.log(np.minimum(small, 8)),
            "links: max": _odds(edges.best),
            "links: min": _odds(edges.worst),
            "links: count": np.log(np.minimum(edges.count, 30)),
            "links: coverage": np.minimum(edges.count / (small * np.minimum(large, 6)), 1),
            "links: weight": np.minimum(edges.total / (small * np.minimum(large, 6)), 1),
        }

    def _cross(self, proposals: Proposals) -> Features:
        most = DETAILED_CROSS_PAIRS if self.detailed else CROSS_PAIRS
        run, left, right = proposals.cross_pairs(most)
        scorer, codes = self.scorer, self.canonicalize.table.codes
        found = self.known.on(left, right, scorer) if self.known else scorer.scores(left, right)
        features = _aggregated("records", run, Scores.of(found), len(proposals))
        if self.detailed:
            features |= self._by_column("records", run, codes[left], codes[right], len(proposals))
        return features

    def _merged(self, proposals: Proposals) -> Ints:
        """The canonical record that each merge would have."""
        sides = np.stack([proposals.left, proposals.right], axis=1).ravel()
        run, rows = proposals.records(sides, self._most_canonicalized)
        return self.canonicalize(run // 2, rows, len(proposals))

    @property
    def _most_canonicalized(self) -> int | None:
        return RECORDS_CANONICALIZED if self.system is System.JOINT else None

    def _entities(self, proposals: Proposals, cohesion: Floats) -> Features:
        table, count = self.canonicalize.table, len(proposals)
        sides = np.stack([proposals.left, proposals.right], axis=1).ravel()
        clusters, side = np.unique(sides, return_inverse=True)
        members = proposals.records(clusters, self._most_canonicalized)
        entities = self.canonicalize(*members, len(clusters))[side]
        left, right = entities[::2], entities[1::2]
        between = self._score(left, right)
        smaller = proposals.sizes[sides].reshape(count, 2).min(axis=1, initial=8)
        apart = self.cohesion(table, entities).reshape(count, 2).mean(axis=1)
        features = {
            "entities: log-odds": between.odds / 4,
            "entities: log-odds, by smaller size": between.odds / 4 * np.log(smaller),
            "entities: log-odds below 0": np.minimum(between.odds, 0) / 4,
            "entities: log-odds below 2": np.clip(between.odds - 2, -4, 0) / 2,
            "entities: surprise": np.minimum(between.surprise, 3),
            "entities: surprise, if unlikely": np.minimum(between.surprise, 3)
            * expit(-between.odds),
            VOTED_APART: np.clip(between.surprise - 1, 0, 2)
            * expit(3 - between.odds)
            * np.log(smaller),
            "entities: probability": expit(between.odds),
            "entities: exact": between.equal,
            "entities: cosine": between.cosine,
            "entities: conflict": between.conflict,
            "entities: conflict, by smaller size": between.conflict * np.log(smaller),
            "cohesion: gain": cohesion - apart,
        }
        if self.detailed:
            features |= self._by_column(
                "entities", np.arange(count), left, right, count, ("average",)
            )
        return features

    def _fit(self, proposals: Proposals, merged: Ints) -> Features:
        """The merged entity against its records. Only a trained model compares them in full."""
        sides = np.stack([proposals.left, proposals.right], axis=1).ravel()
        run, rows = proposals.records(sides, RECORDS_CHECKED)
        entity, record = merged[run // 2], self.canonicalize.table.codes[rows]
        pair, column = np.nonzero(np.minimum(entity, record) >= 0)
        equal = (entity == record)[pair, column]
        same = self.scorer.rates.pooled(pair, column, equal[:, None], len(record))[:, 0]
        by_side = aggregate.reals(run, same[:, None], len(sides), ())[:, :1]
        values = aggregate.reals(np.arange(len(sides)) // 2, by_side, len(proposals))
        names = aggregate.real_names(["entity and records: values kept"])
        features = dict(zip(names, values.T, strict=True))
        if self.detailed:
            group, count = "entity and records", len(proposals)
            features |= _aggregated(group, run // 2, self._score(entity, record), count)
            features |= self._by_column(group, run // 2, entity, record, count)
        return features

    def _by_column(
        self, group: str, run: Ints, left: Ints, right: Ints, count: int, only: tuple[str, ...] = ()
    ) -> Features:
        exact, cosine = (
            [f"{BY_COLUMN}{name.casefold()}: {group}: {measure}" for name in self.scorer.names]
            for measure in ("exact", "cosine")
        )
        names = aggregate.boolean_names(exact) + aggregate.real_names(cosine)
        grids = self.scorer.comparer.grids((EQUAL, COSINE), left, right)
        values = [aggregate.booleans(run, grids[0], count), aggregate.reals(run, grids[1], count)]
        kept = (*only, "relevant")
        return {
            name: column
            for name, column in zip(names, np.hstack(values).T, strict=True)
            if not only or name.rsplit(": ", 1)[1].split(" >=")[0] in kept
        }


def _aggregated(group: str, run: Ints, found: Scores, count: int) -> Features:
    surprise = np.minimum(found.surprise, 3)
    scores = [found.odds / 4, found.cosine, found.conflict, found.equal, surprise]
    scores.append(surprise * expit(-found.odds))
    measures = "log-odds", "cosine", "conflict", "exact", "surprise", "surprise, if unlikely"
    names = aggregate.real_names([f"{group}: {name}" for name in measures], ())
    names += aggregate.real_names([f"{group}: probability"], SCORE_BINS)
    plain = aggregate.reals(run, np.stack(scores, axis=1), count, ())
    binned = aggregate.reals(run, expit(found.odds)[:, None], count, SCORE_BINS)
    return dict(zip(names, [*plain.T, *binned.T], strict=True))


def _odds(probability: Floats) -> Floats:
    return np.asarray(logit(np.clip(probability, 1e-4, 1 - 1e-4)) / 4)


def are_single(proposals: Proposals) -> Bools:
    """Which proposals join two single records. Every aggregate would repeat their link's score."""
    return np.asarray(proposals.sizes[proposals.left] + proposals.sizes[proposals.right] == 2)


def _of_pairs(proposals: Proposals) -> Features:
    return {"pair": np.ones(len(proposals)), "pair: log-odds": _odds(proposals.edges.best)}


def starting_odds(features: Features) -> Floats:
    """The log-odds of the links' average, or of the entities where a blank hides a conflict."""
    return 4 * (features[AVERAGE_LINK] + features.get(BRIDGED, 0))


def pretrained_odds(network: NamedNetwork, features: Features) -> Floats:
    """The log-odds of merges. The network revises those of clusters."""
    return starting_odds(features) + features["clusters"] * network(features)


@dataclass(frozen=True, eq=False)
class MergeScorer:
    """The pretrained log-odds, and a regression that training adds to them."""

    features: MergeFeatures
    network: NamedNetwork
    weights: Mapping[str, float]
    leaning: float = 0
    """Log-odds that are added to every merge of this table; see `learning.level`."""

    def __call__(self, proposals: Proposals) -> Floats:
        pairs = _of_pairs(proposals)
        odds = 4 * pairs["pair: log-odds"] + self._trained(pairs)
        grown = np.flatnonzero(~are_single(proposals))
        for start in range(0, len(grown), PROPOSALS_PER_CHUNK):
            chunk = grown[start : start + PROPOSALS_PER_CHUNK]
            features = self.features.of_clusters(proposals.take(chunk))
            odds[chunk] = pretrained_odds(self.network, features) + self._trained(features)
        # Senior and Junior are two people, however much else they share.
        stated = self.features.canonicalize.table.generations[proposals.members]
        if len(odds) and not np.isnan(stated).all():
            stated = np.fmax.reduceat(stated, proposals.starts[:-1])
            odds[np.abs(stated[proposals.left] - stated[proposals.right]) > 0] = NEVER
        return np.asarray(odds + self.leaning, dtype=np.float64)

    def odds_of(self, features: Features) -> Floats:
        """The log-odds of merges that have these features."""
        pretrained = 4 * features["pair: log-odds"] + pretrained_odds(self.network, features)
        return pretrained + self._trained(features)

    def _trained(self, features: Features) -> Floats | int:
        return sum(self.weights[it] * features[it] for it in features if it in self.weights)
