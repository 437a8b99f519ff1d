"""The paper's Algorithm 1, in rounds, rescoring only the merges that a round changed.

Clusters joined by "same" start as one, and clusters that share a tag never merge. Each
"different" pair is a tag, and so is each source when no source lists an entity twice. Nor do
clusters merge that have different values in a column that must agree.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from resolver.clustering.proposals import Edges, Proposals, Scorer
from resolver.constraints import Constraints
from resolver.constraints.hard_rules import NO_VALUE, disagree, held_values
from resolver.core.arrays import Bools, Floats, Ints, ranks, scramble
from resolver.core.links import Links, Merges, components, first_members

# Sure merges finish before doubtful ones start, as they do when one is made at a time.
LEVELS = (0.95, 0.8, 0.5, 0.2)
# Merge all small neighbours in one round when a cluster is this many times larger than they are.
# It would hardly change between them, and n records then need about log n rounds rather than n.
SIZE_RATIO = 12
# Only a curator's "same" has probability 1.
SUREST = 1 - 1e-9


@dataclass(frozen=True)
class Search:
    """How much of Algorithm 1's exhaustive search to keep."""

    batched: bool = True
    """Make all mutually best merges in a round, not only the best one."""
    shortlist: int | None = 3
    """How many of its most strongly linked neighbours a cluster proposes; None for all."""


BATCHED = Search()
EXHAUSTIVE = Search(batched=False, shortlist=None)


def agglomerate(
    count: int,
    links: Links,
    scorer: Scorer,
    constraints: Constraints | None = None,
    *,
    sources: Ints | None = None,
    agree: Ints | None = None,
    floor: float = 0.5,
    search: Search = BATCHED,
    start: Ints | Merges | None = None,
) -> Merges:
    """Merge linked clusters, best first, until no merge has a probability of `floor`.

    `sources` numbers each record's source, if no cluster may gain two records of one; -1 is
    exempt. `agree` has a column of values for each thing on which a cluster must agree.
    `start` gives each record's cluster to begin with, or merges to go on from; the result holds
    only the new merges.
    """
    constraints = constraints or Constraints()
    tags = _tags(count, constraints.different, sources)
    agree = np.empty((count, 0), dtype=np.int64) if agree is None else agree
    if isinstance(start, Merges):
        state = _State(links, tags, agree, start.labels_at(0))
        np.minimum.at(state.weakest, state.labels[start.left], start.probability)
    else:
        state = _State(links, tags, agree, np.arange(count) if start is None else start)
    same = constraints.same
    made = [Links(same[:, 0], same[:, 1], np.ones(len(same)))]
    state.join(state.labels[same[:, 0]], state.labels[same[:, 1]], np.ones(len(same)))
    ceiling = SUREST
    levels = [*(level for level in LEVELS if level > floor and search.batched), floor]
    # The plain merges come first: all their links are sure, and they have no stronger rival.
    for level, plain in [(levels[0], True), *((level, False) for level in levels)]:
        while True:
            state.score(scorer, state.proposed(level, search.shortlist, plain))
            chosen = state.choose(level, search.batched)
            if not len(chosen):
                break
            edges = state.edges.take(chosen)
            built_on = np.minimum(state.weakest[edges.left], state.weakest[edges.right])
            chance = np.minimum(expit(state.scores[chosen]), np.minimum(built_on, ceiling))
            made.append(Links(links.left[edges.link], links.right[edges.link], chance))
            state.join(edges.left, edges.right, chance)
        ceiling = ceiling if plain else float(np.nextafter(level, 0))
    merged = Links.join(made)
    return Merges(merged.left, merged.right, merged.probability, count)


def _tags(count: int, different: Ints, sources: Ints | None) -> tuple[Ints, Ints]:
    """(record, tag) pairs."""
    records, tags = different.ravel(), np.repeat(np.arange(len(different)), 2)
    if sources is None:
        return records, tags
    bound = sources >= 0
    return (
        np.concatenate([records, np.arange(count)[bound]]),
        np.concatenate([tags, len(different) + sources[bound]]),
    )


class _State:
    """The clusters so far, each named by its first record, and the merges still open."""

    def __init__(self, links: Links, tags: tuple[Ints, Ints], agree: Ints, labels: Ints) -> None:
        self.labels = first_members(labels)
        self.tagged, self.tags = tags
        self.agree, self.held = agree, held_values(self.labels, agree)
        self.weakest = np.ones(len(labels))
        edges = Edges.of(links).contracted(self.labels)
        self.edges = edges.take(~self._forbidden(edges))
        self.scores: Floats = np.full(len(self.edges), np.nan)

    def join(self, left: Ints, right: Ints, chance: Floats) -> None:
        """Merge these clusters, and forget the scores that this outdates."""
        changed = np.zeros(len(self.labels), dtype=bool)
        changed[left] = changed[right] = True
        names, cluster = np.flatnonzero(changed), np.arange(len(changed))
        cluster[names] = np.arange(len(names))
        cluster[names] = names[first_members(components(len(names), cluster[left], cluster[right]))]
        self.labels = cluster[self.labels]
        if self.agree.shape[1]:
            self.held = held_values(self.labels, self.agree)
        np.minimum.at(self.weakest, cluster[left], chance)
        stale = changed[self.edges.left] | changed[self.edges.right]
        kept = self.edges.take(np.flatnonzero(~stale))
        fresh = self.edges.take(np.flatnonzero(stale)).contracted(cluster)
        fresh = fresh.take(~self._forbidden(fresh))
        self.edges = Edges(
            *map(np.concatenate, zip(vars(kept).values(), vars(fresh).values(), strict=True))
        )
        self.scores = np.concatenate([self.scores[~stale], np.full(len(fresh), np.nan)])

    def _forbidden(self, edges: Edges) -> Bools:
        """Which merges a tag or a value forbids. They stay forbidden as clusters grow."""
        differing: Bools = np.any(disagree(self.held[edges.left], self.held[edges.right]), axis=1)
        if not len(self.tags) or not len(edges):
            return differing
        held = csr_array(
            (np.ones(len(self.tags), dtype=bool), (self.labels[self.tagged], self.tags)),
            shape=(len(self.labels), int(self.tags.max()) + 1),
        )
        shared = np.diff(held[edges.left].multiply(held[edges.right]).indptr) > 0
        return np.asarray(differing | shared)

    def _places(self, which: Ints, strength: Floats) -> tuple[Ints, Ints]:
        """The rank of each of these edges at its left cluster, and at its right one."""
        left, right = self.edges.left[which], self.edges.right[which]
        # Equal scores in hash order: in positional order a chain would merge one pair a round.
        order = np.argsort(scramble(left * len(self.labels) + right))
        ends = np.stack([left[order], right[order]], axis=1).ravel()
        places = np.empty((len(which), 2), dtype=np.int64)
        places[order] = ranks(ends, np.repeat(strength[order], 2)).reshape(-1, 2)
        return places[:, 0], places[:, 1]

    def _strongest(self, which: Ints, strength: Floats) -> Bools:
        """Where `_places` would be 0, without sorting."""
        ends = np.stack([self.edges.left[which], self.edges.right[which]])
        first = np.ones(ends.shape, dtype=bool)
        draw = scramble(ends[0] * len(self.labels) + ends[1])
        for key in (-strength.astype(np.float32), draw):
            least, keys = np.full(len(self.labels), key.max(initial=0)), np.stack([key, key])
            np.minimum.at(least, ends[first], keys[first])
            first &= keys == least[ends]
        return first

    def _pairing(self, which: Ints, strength: Floats) -> Ints:
        """Those of these edges that can merge in one round: each is its clusters' strongest."""
        at_left, at_right = self._strongest(which, strength)
        sizes = np.bincount(self.labels, minlength=len(self.labels))
        free = np.ones(len(sizes), dtype=bool)
        free[self.labels[self.tagged]] = False
        left, right = self.edges.left[which], self.edges.right[which]
        mutual = at_left & at_right
        drawn_right = at_left & free[left] & (sizes[left] * SIZE_RATIO <= sizes[right])
        drawn_left = at_right & free[right] & (sizes[right] * SIZE_RATIO <= sizes[left])
        if self.agree.shape[1]:
            # Two small clusters could each bring a large one a value that it lacks.
            ours, theirs = self.held[left] != NO_VALUE, self.held[right] != NO_VALUE
            drawn_right &= (theirs | ~ours).all(axis=1)
            drawn_left &= (ours | ~theirs).all(axis=1)
        return np.asarray(which[mutual | drawn_right | drawn_left])

    def proposed(self, level: float, shortlist: int | None, plain: bool) -> Ints:
        """The edges worth scoring now. Putting off the others saves rescoring them each round."""
        edges = self.edges
        if shortlist is None:
            return np.arange(len(edges))
        strength = edges.total / edges.count + edges.best
        if plain:
            hopeful = np.flatnonzero((edges.worst >= level) & ~(self.scores < logit(level)))
            return self._pairing(hopeful, strength[hopeful])
        hopeful = np.flatnonzero(edges.best >= max(level * level, min(level, 0.2)) / 2)
        return hopeful[np.minimum(*self._places(hopeful, strength[hopeful])) < shortlist]

    def score(self, scorer: Scorer, which: Ints) -> None:
        """Score those of these edges that have no score yet."""
        which = which[np.isnan(self.scores[which])]
        if len(which):
            self.scores[which] = scorer(Proposals.of(self.labels, self.edges.take(which)))

    def choose(self, level: float, batched: bool) -> Ints:
        """The edges to merge in this round."""
        good = np.flatnonzero(self.scores >= logit(level))
        if batched and len(good):
            return self._pairing(good, self.scores[good])
        return good[np.argsort(-self.scores[good], kind="stable")[:1]]
