"""Score records against the entities near them, each record as if it had come alone.

A pair's score reads its neighbours. So every record gets a small table of its own, with itself and
its own copy of the records near it, and no pair leads from one such table to another.
"""

from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd
from scipy.special import expit

from resolver.clustering.hypotheses import Priorities, priorities
from resolver.clustering.proposals import Edges, Proposals
from resolver.clustering.spellings import slip_chances
from resolver.constraints.hard_rules import NO_VALUE, disagree, held_values
from resolver.core.arrays import Bools, Floats, Ints, expand, offsets, ranks, scramble, stable_order
from resolver.core.links import Links
from resolver.matching.candidates.pairs import Copies, Pairs
from resolver.matching.candidates.search import NEEDED
from resolver.matching.candidates.vectors import cosines, vectors
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.scoring.neighbourhood import Neighbourhoods
from resolver.matching.scoring.scorer import PairScorer
from resolver.pipeline.fitted_table import FittedTable
from resolver.pipeline.hard_rules import Ruled
from resolver.pipeline.scoring import ALL_COMPARED, PLAUSIBLE, Scored, score_pairs
from resolver.pipeline.sources import exclusive_sources
from resolver.pipeline.workers import Threads
from resolver.tables.records import Records

# How many of an entity's records stand for it, beside those that the index found.
RECORDS_PER_ENTITY = 20


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Small tables end to end. Each has its entities, and last the record that is looked up."""

    asker: Ints
    """For each place, the record whose table it is in."""
    row: Ints
    entity: Ints
    """-1 for the record itself."""

    @staticmethod
    def of(labels: Ints, asking: Ints, neighbours: Ints) -> "Surroundings":
        """Known rows have these `labels`. Record `asking[i]`, which follows them, found a row."""
        count = len(labels)
        numbers, own = np.unique(labels, return_inverse=True)
        sizes, members = np.bincount(own), stable_order(own)
        asker, cluster = np.divmod(np.unique(asking * len(numbers) + own[neighbours]), len(numbers))
        taken = np.minimum(sizes[cluster], RECORDS_PER_ENTITY)
        run, place = expand(taken)
        spread = members[offsets(sizes)[cluster][run] + place * sizes[cluster][run] // taken[run]]
        keys = [asker[run] * (count + 1) + spread, asking * (count + 1) + neighbours]
        asker, row = np.divmod(
            np.unique(np.concatenate([*keys, asking * (count + 1) + count])), count + 1
        )
        return Surroundings(
            asker, np.where(row < count, row, count + asker), np.append(labels, -1)[row]
        )

    def take(self, which: Bools) -> "Surroundings":
        return Surroundings(self.asker[which], self.row[which], self.entity[which])

    def pieces(self) -> list["Surroundings"]:
        """Whole tables, few enough at a time that no screen is fitted to their pairs."""
        ends = np.cumsum(np.bincount(self.asker))
        piece = (ends // (ALL_COMPARED // (2 * len(NEEDED))))[self.asker]
        return [self.take(piece == it) for it in np.unique(piece)]


def look_up(
    fitted: FittedTable,
    records: Records,
    scorer: PairScorer,
    labels: Ints,
    sizes: Ints,
    near: Surroundings,
) -> Links:
    """Records, the entities that each may join, and how probably; each record's best first.

    The first `records` have these `labels`, in entities of these `sizes`. The others are looked up.
    """
    table, old = scorer.comparer.table, len(labels)
    exclusive = exclusive_sources(records, fitted.one_per_source, fitted.reference)
    ruled = Ruled.of(fitted.hard_rules, records, fitted.profiles, table, fitted.reference)
    order = priorities(records, fitted.profiles, fitted.rules)
    scored = [_scored(fitted, scorer, order, exclusive, it) for it in near.pieces()]
    if fitted.counts_tell:
        scored.append(_slips(table, sizes, near))
    found = Links.join([_forced(ruled, exclusive, near, old), *scored])

    numbers, own = np.unique(labels, return_inverse=True)
    row, entity, width = (
        old + found.left,
        np.searchsorted(numbers, found.right),
        exclusive.max() + 2,
    )
    barred = (exclusive[row] >= 0) & np.isin(
        entity * width + exclusive[row], own * width + exclusive[:old]
    )
    barred |= disagree(held_values(own, ruled.agree[:old])[entity], ruled.agree[row]).any(axis=1)
    found = found.take(~barred & (found.probability >= PLAUSIBLE))
    found = found.take(np.lexsort((found.right, -found.probability.round(4), found.left)))
    first = np.unique(found.left * (numbers[-1] + 1) + found.right, return_index=True)[1]
    return replace(found, probability=np.minimum(found.probability, 1)).take(np.sort(first))


def _forced(ruled: Ruled, exclusive: Ints, near: Surroundings, old: int) -> Links:
    """The entities that a hard rule joins a record to, with numbers above 1 that rank the rules."""
    copies = np.where(exclusive[:, None] < 0, np.stack([ruled.typed, ruled.copy], axis=1), NO_VALUE)
    same = np.hstack([ruled.same, copies])
    equal = (same[near.row] == same[old + near.asker]) & (same[near.row] != NO_VALUE)
    place, rule = np.nonzero(equal & (near.entity >= 0)[:, None])
    return Links(near.asker[place], near.entity[place], 1.0 + same.shape[1] - rule)


def _slips(table: Encoded, sizes: Ints, near: Surroundings) -> Links:
    """The entities that have a frequent spelling for which a record's may be a slip."""
    values, known = table.codes[near.row, 0], near.entity >= 0
    own = dict(zip(near.asker[~known].tolist(), values[~known].tolist(), strict=True))
    places = pd.DataFrame({"asker": near.asker, "entity": near.entity, "value": values})[known]
    # The few records that stand for an entity share its size among them.
    few = places.groupby(["asker", "entity"]).transform("size")
    places = places.assign(count=sizes[near.row[known]] / few)[places["value"] >= 0]
    counts = places.groupby(["asker", "entity", "value"], as_index=False)["count"].sum()
    found = []
    for asker, rows in groupby(counts.itertuples(index=False, name=None), itemgetter(0)):
        spellings = [(entity, table.texts[value], count) for _, entity, value, count in rows]
        # A spelling that the table has goes with its copies.
        if own[asker] >= 0 and table.texts[own[asker]] not in {it[1] for it in spellings}:
            chances = slip_chances(table.profiles[0].kind, str(table.texts[own[asker]]), spellings)
            found += [(asker, *it) for it in chances.items()]
    askers, entities, chance = np.array(found).reshape(-1, 3).T
    return Links(askers.astype(np.int64), entities.astype(np.int64), chance)


def _scored(
    fitted: FittedTable, scorer: PairScorer, order: Priorities, exclusive: Ints, near: Surroundings
) -> Links:
    table = scorer.comparer.table.take(near.row)
    scorer = replace(scorer, comparer=replace(scorer.comparer, table=table))
    pairs = _pairs(scorer, near, exclusive[near.row])
    if fitted.level is None:  # The context would be that of the batch.
        odds = scorer.odds(pairs.left, pairs.right)
        scored = Scored(pairs, odds, np.zeros(len(odds)))
    else:
        network, by_cosine = fitted.model.prior.context, Neighbourhoods.by_cosine(pairs)
        scored = score_pairs(scorer, by_cosine, network, Threads(), level=fitted.level)
    links = Links.join([_of_askers(scored.links(), near), _to_copies(scored, near)])
    links = links.take(np.unique(links.left * len(table) + links.right, return_index=True)[1])

    keys = near.asker * (near.entity.max() + 2) + near.entity + 1
    _, first, cluster = np.unique(keys, return_index=True, return_inverse=True)
    edges = Edges.of(links).contracted(first[cluster])
    merge_scorer = fitted.merge_scorer(scorer, {name: it[near.row] for name, it in order.items()})
    odds = merge_scorer(Proposals.of(first[cluster], edges))
    return Links(near.asker[edges.left], near.entity[edges.left], expit(odds))


def _pairs(scorer: PairScorer, near: Surroundings, exclusive: Ints) -> Pairs:
    """In each small table, the pairs that a run's search would keep and that bear on its record."""
    table = scorer.comparer.table
    copies = _Copies.of_groups(table.record_keys() ^ scramble(exclusive) ^ scramble(~near.asker))
    rows = np.flatnonzero((copies.sizes > 0) & (table.codes >= 0).any(axis=1))
    sizes = np.bincount(near.asker[rows], minlength=near.asker.max() + 1)
    own, place = near.asker[rows, None], np.arange(sizes.max(initial=0))
    others = np.append(rows, -1)[np.where(place < sizes[own], offsets(sizes)[own] + place, -1)]
    others[others == rows[:, None]] = -1
    cosine = cosines(vectors(table.codes, scorer.comparer.weights), rows, others.astype(np.int32))

    ours, theirs = exclusive[rows, None], exclusive[others]
    barred = (ours >= 0) & (ours == theirs)
    near_miss = np.asarray((exclusive >= 0) & (copies.sizes > 1), dtype=np.float32)
    near_miss[rows] = np.maximum(near_miss[rows], (cosine * barred).max(axis=1, initial=0))
    run, at = np.nonzero((others >= 0) & ~barred)
    left, right, cosine = rows[run], others[run, at], cosine[run, at]
    place = ranks(2 * left + (exclusive[left] != exclusive[right]), cosine)
    kept = cosine >= np.append(NEEDED, np.inf)[np.minimum(place, len(NEEDED))]

    concerned = np.zeros(len(table), dtype=bool)
    concerned[copies.first[near.entity < 0]] = True
    direct = kept & (concerned[left] | concerned[right])
    concerned[left[direct]] = concerned[right[direct]] = True
    kept &= concerned[left] | concerned[right]
    twice = np.flatnonzero(
        (copies.sizes > 1) & (exclusive < 0) & concerned & (table.codes >= 0).any(axis=1)
    )
    left, right = np.append(left[kept], twice), np.append(right[kept], twice)
    cosine = np.append(cosine[kept], np.ones(len(twice), np.float32))
    return Pairs.of(left, right, cosine, copies, exclusive, near_miss)


class _Copies(Copies):
    @staticmethod
    def of_groups(keys: Ints) -> Copies:
        found = Copies.of_groups(keys)
        return _Copies(found.first, found.sizes)

    @property
    def repeats(self) -> Floats:
        """In units of one record: the smallest group of a batch is no measure."""
        return np.maximum(self.sizes, 1.0)


def _of_askers(links: Links, near: Surroundings) -> Links:
    return links.take((near.entity[links.left] < 0) | (near.entity[links.right] < 0))


def _to_copies(scored: Scored, near: Surroundings) -> Links:
    """Link each record to all its copies. The usual links reach only one of them."""
    pairs, asking = scored.pairs, np.flatnonzero(near.entity < 0)
    asker = asking[np.searchsorted(near.asker[asking], near.asker)]
    copy = np.flatnonzero((pairs.copies.first == pairs.copies.first[asker]) & (near.entity >= 0))
    chance = np.append(expit(scored.odds + scored.shift), 0)[pairs.find(copy, copy)]
    return Links(copy, asker[copy], chance).take(chance >= PLAUSIBLE)
