"""The features of a proposed merge of two clusters of records (the paper's section 6.2).

There are four groups: the records of one cluster against those of the other; entity against
entity; the entities against the records; and the merged entity's own cohesion. `mention-only` has
the first alone. Training fits a weight to each: to the comparisons pooled over the columns, and to
each column's own under every aggregation.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit

from resolver.clustering import aggregate
from resolver.clustering.centroids import Canonicalizer
from resolver.clustering.cohesion import Cohesion
from resolver.clustering.proposals import Proposals
from resolver.clustering.system import System
from resolver.core.arrays import Bools, Floats, Ints
from resolver.matching.candidates.pairs import searches
from resolver.matching.comparing.alignment import COSINE, EQUAL
from resolver.matching.comparing.comparisons import row_by_row
from resolver.matching.comparing.sketches import overlaps
from resolver.matching.scoring.scorer import CONTRAST, PairScorer
from resolver.matching.scoring.trees import Features

BY_COLUMN = "column "
# Bounds on the work for one proposal, however large its clusters are.
CROSS_PAIRS, DETAILED_CROSS_PAIRS, RECORDS_CHECKED = 4, 16, 4
# A record should have a link to this many of the other cluster. One that is missing counts as 0.
EXPECTED_LINKS = 2
LINKAGE = "links: average, of those expected"
# Features hold log-odds in this unit, so that all are of about one size.
UNIT = 4


@dataclass(frozen=True, eq=False)
class MergeFeatures:
    """Describes proposals over one table."""

    scorer: PairScorer
    canonicalize: Canonicalizer
    cohesion: Cohesion
    system: System
    exclusive: Ints
    """Each record's source if that lists an entity once; otherwise -1."""
    detailed: bool = False

    def __call__(self, proposals: Proposals) -> Features:
        """Each feature by name, with one value a proposal."""
        single = are_single(proposals)
        grown = self.of_clusters(proposals.take(np.flatnonzero(~single)))
        spread = np.zeros((len(grown), len(proposals)), dtype=np.float32)
        spread[:, ~single] = np.array(list(grown.values()), dtype=np.float32)
        pairs = {name: it * single for name, it in of_pairs(proposals).items()}
        return pairs | dict(zip(grown, spread, strict=True))

    def of_clusters(self, proposals: Proposals) -> Features:
        """The features of proposals that are not between two single records."""
        features = _links(proposals) | self._records(proposals)
        bound = _last_of(proposals, self.exclusive[proposals.members] >= 0) >= 0
        features["exclusive sides"] = 1.0 * bound[proposals.left] + bound[proposals.right]
        features[LINKAGE] = self.linkage(proposals) / UNIT
        # Large clusters have few links, however alike they are, so their records say more.
        features["records: beyond the links"] = (
            features["records: log-odds: average"] - features[LINKAGE]
        )
        if self.system is System.MENTION_ONLY:
            return features
        table, most = self.canonicalize.table, self.canonicalize.most_records
        sides = np.stack([proposals.left, proposals.right], axis=1).ravel()
        clusters, side = np.unique(sides, return_inverse=True)
        entities = self.canonicalize(*proposals.records(clusters, most), len(clusters))[side]
        if self.system is System.JOINT:
            listed = self._listed_rows(proposals)[sides]
            entities[listed >= 0] = table.codes[listed[listed >= 0]]
        run, rows = proposals.records(sides, most)
        merged = self.canonicalize(run // 2, rows, len(proposals))
        apart = self.cohesion(table, entities).reshape(-1, 2).mean(axis=1)
        features["cohesion: gain"] = self.cohesion(table, merged) - apart
        run, rows = proposals.records(sides, RECORDS_CHECKED)
        features |= self._entities(entities[::2], entities[1::2])
        features["entities: beyond the links"] = features["entities: log-odds"] - features[LINKAGE]
        return features | self._fit(entities, merged, run, table.codes[rows])

    def linkage(self, proposals: Proposals) -> Floats:
        """The log-odds of the average link. A row of a reference has only its best one.

        The records that match one row of a list need not be like each other.
        """
        edges, sizes = proposals.edges, proposals.sizes[np.stack([proposals.left, proposals.right])]
        expected = sizes.min(axis=0) * np.minimum(sizes.max(axis=0), EXPECTED_LINKS)
        average = edges.total / np.maximum(edges.count, expected)
        return link_odds(np.where(self.are_listed(proposals), edges.best, average))

    def are_listed(self, proposals: Proposals) -> Bools:
        """Which merges involve a row of the reference."""
        listed = self._listed_rows(proposals) >= 0
        return np.asarray(listed[proposals.left] | listed[proposals.right])

    def _listed_rows(self, proposals: Proposals) -> Ints:
        """Each cluster's row of the reference, which is also its canonical record; or -1."""
        return _last_of(proposals, self._is_listed[proposals.members])

    @cached_property
    def _is_listed(self) -> Bools:
        return ~searches(self.exclusive)

    def _scores(self, left: Ints, right: Ints) -> Features:
        """Compare two matrices of values, row by row."""
        found = self.scorer.scores(*row_by_row(left, right))
        odds, shift, surprise, exact, cosine, conflict, *_ = found.T
        return {
            "log-odds": np.clip(odds + shift, -9, 9) / UNIT,
            "surprise": np.minimum(surprise, 3),
            "exact": exact,
            "cosine": cosine,
            "conflict": conflict,
            "contrast": np.clip(found[:, CONTRAST], -9, 9) / UNIT,
        }

    def _records(self, proposals: Proposals) -> Features:
        """Pairs drawn evenly from the two clusters. Links are only the most similar pairs."""
        most = DETAILED_CROSS_PAIRS if self.detailed else CROSS_PAIRS
        run, left, right = proposals.cross_pairs(most)
        codes, count = self.canonicalize.table.codes, len(proposals)
        features = _aggregated("records", run, self._scores(codes[left], codes[right]), count)
        if self.detailed:
            features |= self._by_column("records", run, codes[left], codes[right], count)
        return features

    def _entities(self, left: Ints, right: Ints) -> Features:
        features = {f"entities: {name}": it for name, it in self._scores(left, right).items()}
        if self.detailed:
            each = np.arange(len(left))
            features |= self._by_column("entities", each, left, right, len(left), ("average",))
        return features

    def _fit(self, entities: Ints, merged: Ints, side: Ints, records: Ints) -> Features:
        """Whether a side's records are as like the other side's entity as like their own."""

        def likeness(canonical: Ints) -> Floats:
            pair, column = np.nonzero(np.minimum(canonical, records) >= 0)
            values = self.canonicalize.table.values
            alike = overlaps(values, canonical[pair, column], records[pair, column])
            by_side = self.scorer.rates.pooled(side[pair], column, alike[:, None], len(entities))
            return by_side.reshape(-1, 2)

        own, group = likeness(entities[side]), "entity and records"
        features = {
            f"{group}: fit to the other, beyond own": (likeness(entities[side ^ 1]) - own).max(
                axis=1
            )
        }
        if self.detailed:
            entity = merged[side // 2]
            features |= _aggregated(group, side // 2, self._scores(entity, records), len(merged))
            features |= self._by_column(group, side // 2, entity, records, len(merged))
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


def _links(proposals: Proposals) -> Features:
    """The candidate pairs between the clusters, whose scores know their neighbourhood."""
    edges, sizes = proposals.edges, proposals.sizes[np.stack([proposals.left, proposals.right])]
    small, large = sizes.min(axis=0), sizes.max(axis=0)
    return {
        "clusters": np.ones(len(proposals)),
        "smaller size": np.log(np.minimum(small, 20)),
        "larger size": np.log(np.minimum(large, 20)),
        "links: max": link_odds(edges.best) / UNIT,
        "links: coverage": np.minimum(edges.count / (small * np.minimum(large, 6)), 1),
    }


def _aggregated(group: str, run: Ints, scores: Features, count: int) -> Features:
    names = aggregate.real_names([f"{group}: {name}" for name in scores], ())
    found = aggregate.reals(run, np.stack(list(scores.values()), axis=1), count, ())
    return dict(zip(names, found.T, strict=True))


def link_odds(probability: Floats) -> Floats:
    return np.asarray(logit(np.clip(probability, 1e-4, 1 - 1e-4)), np.float64)


def of_pairs(proposals: Proposals) -> Features:
    return {
        "pair": np.ones(len(proposals)),
        "pair: log-odds": link_odds(proposals.edges.best) / UNIT,
    }


def _last_of(proposals: Proposals, chosen: Bools) -> Ints:
    """For each cluster, the last of its members that are chosen, or -1."""
    rows = np.append(np.where(chosen, proposals.members, -1), -1)
    return np.maximum.reduceat(rows, proposals.starts[:-1])


def are_single(proposals: Proposals) -> Bools:
    """Which proposals join two single records. Every aggregate would repeat their link's score."""
    return np.asarray(proposals.sizes[proposals.left] + proposals.sizes[proposals.right] == 2)
