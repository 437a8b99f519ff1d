"""Place records among entities. A run, an addition and a look-up all do it here.

In a run no entity is known. Otherwise some records are in known entities, which may grow but
never merge with each other.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from resolver.clustering.agglomerate import BATCHED, Search
from resolver.clustering.clusterer import FLOOR, Clusterer, with_copies
from resolver.clustering.confidence import confidence, confidence_features, shared_with_copies
from resolver.clustering.counts import SpellingCounts
from resolver.clustering.entity_links import entity_links
from resolver.clustering.proposals import Edges, Proposals, Scorer
from resolver.clustering.scoring import MergeScorer
from resolver.clustering.system import System
from resolver.constraints import Constraints
from resolver.constraints.hard_rules import NO_VALUE, disagree, held_values
from resolver.core.arrays import Bools, Floats, Ints, expand, offsets
from resolver.core.links import Links, Merges, first_members
from resolver.core.workers import Workers
from resolver.matching.scoring.scored import PLAUSIBLE, Scored
from resolver.matching.scoring.trees import Features
from resolver.pipeline.fitted_table import FittedTable
from resolver.pipeline.hard_rules import Ruled
from resolver.pipeline.stages import Stages

# A record is offered to this many of the known entities that hold a copy of it.
MOST_HOLDERS = 8


@dataclass(frozen=True, eq=False)
class Placed:
    """The entities of all the records. Copies are one record in `distinct` and `open_links`."""

    labels: Ints
    merges: Merges
    links: Links
    distinct: Merges
    followers: Links
    open_links: Links
    """The links that no hard rule settles against, and the merges that one forces."""


@dataclass(frozen=True, eq=False)
class Placing:
    """Records with their candidate pairs scored, and all that binds them."""

    fitted: FittedTable
    scorer: MergeScorer
    scored: Scored
    ruled: Ruled
    decided: Constraints
    known: Ints
    """Each record's known entity, or `NO_VALUE`."""
    counts_rows: bool = True
    """Whether each of these records is a row of its own. A look-up repeats the known ones."""

    @cached_property
    def _counted(self) -> tuple[Scored, Scorer]:
        """The pair scores and the merge scorer, revised if the table is one column that repeats."""
        scored, table, unit = (
            self.scored,
            self.scorer.features.canonicalize.table,
            self.fitted.rows_unit,
        )
        if not unit:
            return scored, self.scorer
        stored = self.fitted.frequencies.rows[table.value_keys()]
        counts = np.maximum(
            np.where(stored > 1, stored * unit, 1).round(), table.count_values() * self.counts_rows
        )
        spellings = SpellingCounts.of(table, scored.pairs, counts)
        odds = spellings.revised(scored.pairs, scored.odds + scored.shift) - scored.shift
        return replace(scored, odds=odds), spellings.scorer(self.scorer)

    @cached_property
    def _standing(self) -> tuple[Links, Links]:
        """The links between the records that stand for themselves, and those to their copies."""
        known = self.known != NO_VALUE
        links, followers = self.ruled.distinct_links(
            self._counted[0], self.decided, np.flatnonzero(known)
        )
        if not known.any():
            return links, followers
        links = Links.join([links, self._to_known_copies(followers)])
        links = links.take(~(known[links.left] & known[links.right]))
        pairs = np.minimum(links.left, links.right) * len(known) + np.maximum(
            links.left, links.right
        )
        return links.take(np.unique(pairs, return_index=True)[1]), followers

    def _to_known_copies(self, followers: Links) -> Links:
        """The usual links reach only one copy of a record, but its copies may be in several."""
        pairs, known = self.scored.pairs, np.flatnonzero(self.known != NO_VALUE)
        group, width = pairs.copies.first, self.known.max() + 1
        holders = known[np.unique(group[known] * width + self.known[known], return_index=True)[1]]
        sizes = np.bincount(group[holders], minlength=len(group))
        new = np.setdiff1d(np.flatnonzero(self.known == NO_VALUE), followers.right)
        run, place = expand(np.minimum(sizes[group[new]], MOST_HOLDERS))
        left, right = holders[offsets(sizes)[group[new]][run] + place], new[run]
        chance = np.append(expit(self.scored.odds + self.scored.shift), 0)[pairs.find(left, right)]
        return Links(left, right, chance).take(chance >= PLAUSIBLE)

    def place(self, workers: Workers, stage: Stages, search: Search = BATCHED) -> Placed:
        """Agglomerate, and in a run go on with the links that canonical records propose."""
        (links, followers), ruled, known = self._standing, self.ruled, self.known
        exclusive, threshold = self.scored.pairs.exclusive, self.fitted.threshold
        rows, bound, same = np.flatnonzero(known != NO_VALUE), ruled, self.decided.same
        if len(rows):
            bound = replace(ruled, agree=np.column_stack([ruled.agree, known]))
            members = np.stack([rows[first_members(known[rows])], rows], axis=1)
            same = np.vstack([same, members[members[:, 0] != rows]])
        forced = bound.forced(exclusive, links, replace(self.decided, same=same), followers)
        same = np.vstack([same, np.stack([forced.left, forced.right], axis=1)])
        decided = replace(self.decided, same=same)
        agglomerate = Clusterer(self._counted[1], decided, exclusive, search, bound.agree)
        with stage("joint") as advance:
            cut = agglomerate.cut(links, workers)
            uncut = links.take(~cut) if cut.any() else links
            merges = agglomerate(uncut, 0.5, workers, advance)
        with stage("again") as advance:
            labels, features = merges.labels_at(0), self.scorer.features
            if not len(rows) and features.system is not System.MENTION_ONLY:
                links = Links.join(
                    [links, entity_links(features, labels, links, exclusive, workers)]
                )
            floor = max(min(FLOOR, threshold), 1e-6)
            distinct = agglomerate(links.between(labels), floor, workers, advance, merges)
        merges = with_copies(distinct, followers, ruled.binds(followers))
        labels, followers = merges.labels_at(threshold), merges.take(np.arange(len(followers)))
        every, allowed = Links.join([links, forced, followers]), ruled.allowed(links, labels)
        return Placed(labels, merges, every, distinct, followers, Links.join([allowed, forced]))

    def confidence_features(self, placed: Placed) -> Features:
        """What the confidence of the records that stand for themselves is worked out from."""
        threshold, copies = self.fitted.threshold, placed.followers
        labels = placed.distinct.labels_at(threshold)
        rows = 1 + np.bincount(copies.left[copies.probability >= threshold], minlength=len(labels))
        linking = self.fitted.rates.is_linking
        return confidence_features(labels, placed.open_links, placed.distinct, rows, linking)

    def confidence(self, placed: Placed) -> Floats:
        """The probability that each record is in the right entity."""
        sure = confidence(self.fitted.model.prior.confidence, self.confidence_features(placed))
        return shared_with_copies(sure, placed.followers, self.fitted.threshold)

    def offers(self) -> Links:
        """Each new record, an entity that it could join alone, and how probably; best first."""
        links, known = self._standing[0], self.known
        new = known == NO_VALUE
        labels = first_members(np.where(new, known.max(initial=0) + 1 + np.arange(len(new)), known))
        edges = Edges.of(links.take(new[links.left] != new[links.right])).contracted(labels)
        chance = expit(self._counted[1](Proposals.of(labels, edges)))
        record, member = np.where(
            new[edges.left], [edges.left, edges.right], [edges.right, edges.left]
        )
        found = Links.join(
            [
                Links(record, member, chance),
                self.ruled.sharing(self.scored.pairs.exclusive, labels, new),
            ]
        )
        found = found.take(~self._barred(found, labels) & (found.probability >= PLAUSIBLE))
        found = Links(found.left, known[found.right], found.probability)
        found = found.take(np.lexsort((found.right, -found.probability.round(4), found.left)))
        first = np.unique(found.left * (known.max(initial=0) + 1) + found.right, return_index=True)[
            1
        ]
        return replace(found, probability=np.minimum(found.probability, 1)).take(np.sort(first))

    def _barred(self, offers: Links, labels: Ints) -> Bools:
        """Which records an exclusive source or a value that must agree keeps out of an entity."""
        exclusive, agree = self.scored.pairs.exclusive, self.ruled.agree
        width, own = exclusive.max(initial=0) + 2, exclusive[offers.left]
        taken = (own >= 0) & np.isin(offers.right * width + own, labels * width + exclusive)
        held = held_values(labels, agree)[offers.right]
        return np.asarray(taken | disagree(held, agree[offers.left]).any(axis=1))
