"""Agglomerate a table: its connected components independently, on any workers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.special import expit, logit

from resolver.clustering.agglomerate import BATCHED, SUREST, Search, agglomerate
from resolver.clustering.proposals import Proposals, Scorer
from resolver.constraints import Constraints
from resolver.constraints.cuts import links_cut
from resolver.core.arrays import Bools, Floats, Ints, offsets, stable_order
from resolver.core.links import Links, Merges, components
from resolver.core.workers import Threads, Workers

# Each round of a task has a fixed cost, so a table is cut into few tasks, of a bounded size.
TASKS, LEAST_LINKS, MOST_LINKS = 12, 40_000, 200_000
# A task with this share of the links scores each round's proposals in pieces, on threads.
HUGE_SHARE, LEAST_PROPOSALS, MOST_PIECES = 0.4, 250, 4
# Merges are worked out down to this probability, so that looser settings can be previewed.
FLOOR = 0.05
# Around a curator's decisions, links this probable are followed to this many records for each one
# that they name, and to at least this many in all.
NEAR, AROUND_EACH, LEAST_AROUND = 0.4, 12, 5000
Tell = Callable[[float], None]
"""Is told the share of the work that is done."""


@dataclass(frozen=True, eq=False)
class Part:
    """Some whole components, with their records numbered from 0."""

    rows: Ints
    links: Links
    constraints: Constraints
    exclusive: Ints
    start: Merges
    agree: Ints | None
    is_huge: bool
    """Whether it has so much of a large table that the other parts would leave cores idle."""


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
        self, links: Links, floor: float, workers: Workers, tell: Tell, start: Links | None = None
    ) -> Merges:
        """The merges of `start`, and those that follow down to the `floor`."""
        made = [start or Links.join([])]
        parts = self._parts(links, made[0])
        for done in workers.map(_agglomerate, (self.scorer, floor, self.search), parts):
            made.append(done)
            tell((len(made) - 1) / len(parts))
        joined = Links.join(made)
        return Merges(joined.left, joined.right, joined.probability, len(self.exclusive))

    def joining_odds(self, links: Links, left: Ints, right: Ints, workers: Workers) -> Floats:
        """About the log-odds of the merge that joins each pair; minus infinity if none does."""
        merges, odds = (
            self._around(np.append(left, right), links, FLOOR, workers),
            np.full(len(left), -np.inf),
        )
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
        """The merges among the records that the fewest likely links connect to these."""
        likely, count = links.take(links.probability >= NEAR), len(self.exclusive)
        graph = csr_array((np.ones(len(likely)), (likely.left, likely.right)), (count, count))
        steps = dijkstra(graph, directed=False, indices=rows, unweighted=True, min_only=True)
        reached = np.sort(steps[np.isfinite(steps)])
        around = steps <= reached[: max(LEAST_AROUND, AROUND_EACH * len(rows))][-1]
        near = links.take(around[links.left] & around[links.right])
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
                    len(own) > max(HUGE_SHARE * len(links), LEAST_LINKS),
                )
            )
        return parts


def _grouped(groups: Ints, count: int) -> Sequence[Ints]:
    ends = offsets(np.bincount(groups, minlength=count))[1:]
    return np.split(stable_order(groups), ends)[:count]


def _agglomerate(shared: tuple[Scorer, float, Search], part: Part) -> Links:
    scorer, floor, search = shared

    def score(proposals: Proposals) -> Floats:
        proposals = replace(proposals, members=part.rows[proposals.members])
        return _on_threads(scorer, proposals) if part.is_huge else scorer(proposals)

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


def _on_threads(scorer: Scorer, proposals: Proposals) -> Floats:
    """The pieces depend on the proposals alone, so the number of cores changes no score."""
    count = int(np.clip(len(proposals) // LEAST_PROPOSALS, 1, MOST_PIECES))
    pieces = np.array_split(np.arange(len(proposals)), count)
    scores = Threads().map(lambda whole, it: scorer(whole.take(it)), proposals, pieces)
    return np.concatenate(list(scores))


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
