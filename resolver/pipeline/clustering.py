"""Agglomerate a table: connected components independently, then again on the entities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from resolver.clustering.agglomerate import BATCHED, SUREST, Search, agglomerate
from resolver.clustering.features import RECORDS_CANONICALIZED, MergeScorer
from resolver.clustering.proposals import Edges, Proposals, Scorer
from resolver.clustering.spellings import Spellings
from resolver.constraints import Constraints
from resolver.constraints.cuts import links_cut
from resolver.core.arrays import Bools, Floats, Ints, offsets, stable_order
from resolver.core.links import Links, Merges, components
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.scoring.scorer import ODDS, SHIFT
from resolver.pipeline.fitted_table import FittedTable
from resolver.pipeline.preparing import find_pairs
from resolver.pipeline.scoring import Scored, screen_and_score
from resolver.pipeline.stages import Stages
from resolver.pipeline.workers import Workers

# Each round of a task has a fixed cost, so a table is cut into few tasks, of a bounded size.
TASKS, LEAST_LINKS, MOST_LINKS = 12, 40_000, 200_000
# Merges are worked out down to this probability, so that looser settings can be previewed.
FLOOR = 0.05
# Entities search again, the largest first: those of at least this many records, and this many.
LEAST_SIZE_AGAIN, MOST_AGAIN = 2, 30_000
LEAST_CHANCE_AGAIN = 0.1


@dataclass(frozen=True, eq=False)
class Part:
    """Some whole components, with their records numbered from 0."""

    rows: Ints
    links: Links
    constraints: Constraints
    exclusive: Ints
    start: Merges
    agree: Ints | None


@dataclass(frozen=True, eq=False)
class Clusterer:
    """Runs the agglomerator on one table."""

    scorer: Scorer
    constraints: Constraints
    exclusive: Ints
    search: Search = BATCHED
    agree: Ints | None = None
    """Each record's values in the columns that must agree."""

    def __call__(
        self,
        links: Links,
        floor: float,
        workers: Workers,
        advance: Callable[[float], None],
        start: Links | None = None,
    ) -> Merges:
        """The merges of `start`, and those that follow down to the `floor`."""
        made = [start or Links.join([])]
        parts = self._parts(links, made[0])
        for done in workers.map(_agglomerate, (self.scorer, floor, self.search), parts):
            made.append(done)
            advance((len(made) - 1) / len(parts))
        joined = Links.join(made)
        return Merges(joined.left, joined.right, joined.probability, len(self.exclusive))

    def joining_odds(self, links: Links, left: Ints, right: Ints, workers: Workers) -> Floats:
        """About the log-odds of the merge that joins each pair; minus infinity if none does."""
        merges, odds = self._around(left, links, FLOOR, workers), np.full(len(left), -np.inf)
        for level in np.arange(logit(FLOOR), 7, 0.5):
            labels = merges.labels_at(expit(level))
            odds[labels[left] == labels[right]] = level + 0.25
        return odds

    def cut(self, links: Links, workers: Workers) -> Bools:
        """Which links to give up, where records that must be apart would else share an entity."""
        same, different = self.constraints.same, self.constraints.different
        if not len(different):
            return np.zeros(len(links), dtype=bool)
        free = replace(self, constraints=Constraints(same))
        labels = free._around(different.ravel(), links, 0.5, workers).labels_at(0)
        return links_cut(links, labels, same, different)

    def _around(self, rows: Ints, links: Links, floor: float, workers: Workers) -> Merges:
        """The merges in the connected components that hold these records."""
        component = components(len(self.exclusive), links.left, links.right)
        near = links.take(np.isin(component[links.left], component[rows]))
        return self(near, floor, workers, lambda done: None)

    def _parts(self, links: Links, start: Links) -> list[Part]:
        count, different = len(self.exclusive), self.constraints.different
        # Going on from earlier merges, "same" is among them.
        same = self.constraints.same[: 0 if len(start) else None]
        joined = Links.join([links, start, Links(same[:, 0], same[:, 1], np.ones(len(same)))])
        component = components(count, joined.left, joined.right)
        load = offsets(np.bincount(component[joined.left], minlength=count))
        size = np.clip(load[-1] // TASKS + 1, LEAST_LINKS, MOST_LINKS)
        part = np.unique(load[: component.max(initial=-1) + 1] // size, return_inverse=True)[1][
            component
        ]
        different = different[part[different[:, 0]] == part[different[:, 1]]]
        parts, local = [], np.zeros(count, dtype=np.int64)
        owners = (np.arange(count), links.left, start.left, same[:, 0], different[:, 0])
        total = int(part.max(initial=-1)) + 1
        for rows, own, before, joins, bars in zip(
            *(_grouped(part[it], total) for it in owners), strict=True
        ):
            local[rows] = np.arange(len(rows))
            made = start.take(before).renumbered(local)
            parts.append(
                Part(
                    rows,
                    links.take(own).renumbered(local),
                    Constraints(local[same[joins]], local[different[bars]]),
                    self.exclusive[rows],
                    Merges(made.left, made.right, made.probability, len(rows)),
                    None if self.agree is None else self.agree[rows],
                )
            )
        return parts


def _grouped(groups: Ints, count: int) -> Sequence[Ints]:
    ends = offsets(np.bincount(groups, minlength=count))[1:]
    return np.split(stable_order(groups), ends)[:count]


def _agglomerate(shared: tuple[Scorer, float, Search], part: Part) -> Links:
    scorer, floor, search = shared

    def score(proposals: Proposals) -> Floats:
        return scorer(replace(proposals, members=part.rows[proposals.members]))

    merges = agglomerate(
        len(part.rows),
        part.links,
        score,
        part.constraints,
        sources=part.exclusive,
        agree=part.agree,
        floor=floor,
        search=search,
        start=part.start,
    )
    return merges.renumbered(part.rows)


def cluster(
    scorer: MergeScorer,
    agglomerate: Clusterer,
    links: Links,
    floor: float,
    workers: Workers,
    stage: Stages,
) -> tuple[Links, Merges]:
    """Merge along the links, and go on with those that entities propose. Returns all the links."""
    with stage("joint") as advance:
        cut = agglomerate.cut(links, workers)
        merges = agglomerate(links.take(~cut) if cut.any() else links, 0.5, workers, advance)
    with stage("again") as advance:
        labels = merges.labels_at(0)
        links = Links.join(
            [links, entity_links(scorer, labels, links, agglomerate.exclusive, workers)]
        )
        return links, agglomerate(links.between(labels), floor, workers, advance, merges)


def with_counts(
    fitted: FittedTable, scored: Scored, scorer: Scorer, table: Encoded
) -> tuple[Scored, Scorer]:
    """The pair scores and the merge scorer, revised if the table is one column that repeats."""
    if not fitted.counts_tell:
        return scored, scorer
    spellings = Spellings.of(table, scored.pairs)
    odds = spellings.revised(scored.pairs, scored.odds + scored.shift) - scored.shift
    return replace(scored, odds=odds), spellings.scorer(scorer)


def with_copies(merges: Merges, followers: Links, bound: Bools | bool = False) -> Merges:
    """The merges, and each copy joined to its record: no less surely than anything else is.

    The copies that a hard rule has `bound` are joined for certain.
    """
    surest = np.zeros(merges.count)
    for ends in (merges.left, merges.right):
        np.maximum.at(surest, ends, merges.probability)
    chance = np.minimum(np.maximum(followers.probability, surest[followers.left]), SUREST)
    joined = Links.join([replace(followers, probability=np.where(bound, 1, chance)), merges])
    return Merges(joined.left, joined.right, joined.probability, merges.count)


def entity_links(
    scorer: MergeScorer, labels: Ints, known: Links, exclusive: Ints, workers: Workers
) -> Links:
    """New links that the canonical records of entities propose, between their first records."""
    features = scorer.features
    table, pair_scorer = features.canonicalize.table, features.scorer
    sizes = np.bincount(labels)
    least = max(LEAST_SIZE_AGAIN, np.sort(sizes)[::-1][MOST_AGAIN:].max(initial=0) + 1)
    # Two entities that each hold over half of the exclusive sources must share one.
    sources = len(np.unique(exclusive[exclusive >= 0]))
    held = np.bincount(labels, exclusive >= 0, len(sizes))
    large = np.flatnonzero((sizes >= least) & (2 * held <= sources))
    none = Edges.of(Links.join([]))
    clusters = Proposals(stable_order(labels), offsets(sizes), large, large, none)
    codes = features.canonicalize(*clusters.records(large, RECORDS_CANONICALIZED), len(large))
    no_sources = np.full(len(large), -1)
    entities = replace(table, codes=codes, sources=no_sources)
    pairs = find_pairs(entities, lambda: pair_scorer.comparer.weights, no_sources, workers)
    found = pairs.copies.spread(Links(pairs.left, pairs.right, pairs.cosine))
    tied = Edges.of(known.take(known.probability >= LEAST_CHANCE_AGAIN).between(labels)).contracted(
        labels
    )
    keys = large[found.left] * len(labels) + large[found.right]
    found = found.take(~pd.Index(keys).isin(tied.left * len(labels) + tied.right))
    candidates = found.left, found.right, found.probability
    worth, scores, _ = screen_and_score(pair_scorer, codes, candidates, workers)
    found = replace(found.take(worth), probability=expit(scores[:, ODDS] + scores[:, SHIFT]))
    found = found.take(found.probability >= LEAST_CHANCE_AGAIN)
    return found.renumbered(clusters.members[clusters.starts[large]])
