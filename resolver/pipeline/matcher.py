"""Score, explain and place a few records with what a run learned, without the whole table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from resolver.clustering.agglomerate import agglomerate
from resolver.clustering.features import MergeScorer
from resolver.clustering.hypotheses import priorities
from resolver.clustering.proposals import Edges, Proposals
from resolver.constraints import Constraints
from resolver.constraints.hard_rules import HardRules
from resolver.core.arrays import Bools, Floats, Ints, ranks
from resolver.core.links import Links, Merges
from resolver.matching.comparing.aliases import alias_keys
from resolver.matching.comparing.counts import Counts
from resolver.matching.comparing.encoding import Encoded, encode
from resolver.matching.comparing.values import Hashes
from resolver.matching.scoring.neighbourhood import Neighbourhoods
from resolver.matching.scoring.scorer import PairScorer
from resolver.pipeline import word_index
from resolver.pipeline.clustering import with_counts
from resolver.pipeline.confidence import confidence
from resolver.pipeline.explaining import Explanation, explain
from resolver.pipeline.fitted_table import FittedTable
from resolver.pipeline.hard_rules import Ruled, with_forced
from resolver.pipeline.lookup import Surroundings, look_up
from resolver.pipeline.preparing import find_pairs
from resolver.pipeline.scoring import PLAUSIBLE, Scored, score_pairs
from resolver.pipeline.sources import exclusive_sources
from resolver.pipeline.word_index import Blobs, WordIndex
from resolver.pipeline.workers import Threads
from resolver.tables.records import Records

# Up to this many records, all pairs are scored; beyond it, only candidates.
ALL_PAIRS_UP_TO = 60
RECORDS_EXPLAINED = 24
SURE_LINK = 0.95


@dataclass(frozen=True, eq=False)
class Placement:
    """Where new records go. Links and bridges number the known records, then the new ones."""

    labels: Ints
    """For each new record, a known entity's label or a fresh one above them all."""
    confidence: Floats
    links: Links
    bridges: Ints
    """Pairs of a new record and a record of another known entity that it also matches."""


class Matcher:
    """A fitted table and its word index."""

    def __init__(self, fitted: FittedTable, index: Callable[[], WordIndex]) -> None:
        self.fitted = fitted
        self._open_index = index
        self._built: Callable[[], dict[str, bytes]] = dict

    @staticmethod
    def of(fitted: FittedTable, table: Encoded, rows: Ints) -> "Matcher":
        """The matcher of a table whose records are at these rows. It indexes them when asked."""
        matcher = Matcher(fitted, lambda: WordIndex(word_index.build(table, rows).get))
        matcher._built = lambda: word_index.build(table, rows)
        return matcher

    @staticmethod
    def load(get: Blobs) -> "Matcher | None":
        """The matcher whose `dump` these blobs are, or None if another release made them."""
        fitted = FittedTable.load(get)
        return None if fitted is None else Matcher(fitted, lambda: WordIndex(get))

    def dump(self) -> dict[str, bytes]:
        """Blobs to store. A loaded matcher leaves out the index, which is stored already."""
        return self.fitted.dump() | self._built()

    @cached_property
    def _index(self) -> WordIndex:
        return self._open_index()

    def _encode(self, records: Records) -> Encoded:
        return encode(records, self.fitted.profiles)

    def _scorer(self, *parts: Records) -> PairScorer:
        return self.fitted.pair_scorer(self._encode(_stacked(*parts)))

    def _merge_scorer(self, scorer: PairScorer, *parts: Records) -> MergeScorer:
        ranks = priorities(_stacked(*parts), self.fitted.profiles, self.fitted.rules)
        return self.fitted.merge_scorer(scorer, ranks)

    def similarity(self, records: Records) -> Floats:
        """The probability, by their values alone, that each two of these records are the same."""
        left, right = np.triu_indices(len(records), 1)
        matrix = np.eye(len(records))
        matrix[left, right] = matrix[right, left] = expit(self._scorer(records).odds(left, right))
        return matrix

    def explain(self, left: Records, right: Records) -> Explanation:
        """Why two records, or a record and an entity, or two entities, are or are not the same."""
        left, right = (
            side.take(np.argsort(side.ids)[:: -(-len(side) // RECORDS_EXPLAINED)])
            for side in (left, right)
        )
        scorer = self._scorer(left, right)
        side = np.repeat([0, 1], [len(left), len(right)])
        ours, theirs = np.nonzero(side[:, None] < side)
        links = Links(ours, theirs, expit(scorer.odds(ours, theirs)))
        merges, probability = self._merge_scorer(scorer, left, right), links.probability.max()
        if len(side) > 2 and probability >= PLAUSIBLE:
            edges = Edges.of(links.take(links.probability >= PLAUSIBLE)).contracted(side)
            probability = expit(merges(Proposals.of(side, edges))[0])
        pair = merges.features.canonicalize(side, np.arange(len(side)), 2)
        return explain(scorer, pair, float(probability))

    def _tree(self, records: Records) -> tuple[Links, Merges]:
        """The links among one entity's records, and the merges that would join them all."""
        scorer, count = self._scorer(records), len(records)
        if count <= ALL_PAIRS_UP_TO:
            left, right = np.triu_indices(count, 1)
            links = Links(left, right, expit(scorer.odds(left, right)))
        else:
            comparer = scorer.comparer
            pairs = find_pairs(
                comparer.table, lambda: comparer.weights, np.full(count, -1), Threads()
            )
            odds = scorer.odds(pairs.left, pairs.right)
            links = Scored(pairs, odds, np.zeros(len(odds))).links()
        links = links.take(links.probability >= PLAUSIBLE)
        return links, agglomerate(count, links, self._merge_scorer(scorer, records), floor=1e-6)

    def suggest_split(self, records: Records) -> Bools:
        """The records of one entity that hold on to the rest most weakly; none if it has one."""
        if len(records) < 2:
            return np.zeros(len(records), dtype=bool)
        merges = self._tree(records)[1]
        labels = merges.labels_at(0)
        if not labels.any():
            # Of equally weak merges the last is the top of the tree.
            weakest = len(merges) - 1 - int(merges.probability[::-1].argmin())
            rest = merges.take(np.arange(len(merges)) != weakest)
            labels = Merges(rest.left, rest.right, rest.probability, len(labels)).labels_at(0)
        return np.asarray(labels == np.argsort(-np.bincount(labels), kind="stable")[1])

    def confidence(self, records: Records) -> Floats:
        """The confidence of one entity's records, as far as they alone can show it."""
        links, merges = self._tree(records)
        labels = np.zeros(len(records), dtype=np.int64)
        return confidence(
            self.fitted.model.prior.confidence, labels, links, merges, self.fitted.level
        )

    def neighbours(self, new: Records, without: Ints | None = None) -> Ints:
        """The rows of the table, but for `without`, that are worth comparing with these records."""
        return np.unique(self.nearest(new, without)[1])

    def nearest(self, new: Records, without: Ints | None = None) -> tuple[Ints, Ints]:
        """As `neighbours`, record by record: the records, and a row for each."""
        records = self.fitted.frequencies.records
        return word_index.nearest(self._index, self._encode(new), records, without)

    def index_entries(self, new: Records, rows: Ints) -> bytes:
        """What `WordIndex.added` needs so that later batches find these records at these rows."""
        return word_index.entries_of(self._encode(new), rows)

    @property
    def least_to_join(self) -> float:
        """The probability from which a new record joins an entity."""
        return min(max(self.fitted.threshold, PLAUSIBLE), 1 - 1e-6)

    def look_up(
        self, new: Records, read: Callable[[Ints], Records], labels: Ints, found: tuple[Ints, Ints]
    ) -> Links:
        """New records, the labels of entities that each may join, and how probably; best first.

        `labels` are those of some whole entities' rows, which `read` gives the records of. `found`
        pairs the new records with the nearest of those rows.
        """
        if not len(found[0]):
            return Links.join([])
        fitted, near = self.fitted, Surroundings.of(labels, *found)
        barring = fitted.one_per_source or fitted.reference or fitted.hard_rules.must_agree
        used = np.arange(len(labels)) if barring else np.unique(near.row[near.entity >= 0])
        records = _stacked(read(used), new)
        row = np.searchsorted(np.append(used, len(labels) + np.arange(len(new))), near.row)
        scorer = self._scorer(records)
        sizes = np.bincount(labels)[labels[used]]
        return look_up(fitted, records, scorer, labels[used], sizes, replace(near, row=row))

    def place(
        self,
        new: Records,
        known: Records,
        known_labels: Ints,
        unlisted: Ints | None = None,
        found: tuple[Ints, Ints] | None = None,
    ) -> Placement:
        """Join new records to known entities or to each other. Known entities never merge.

        The known records `unlisted` join no row of the reference. With `found`, as for `look_up`,
        a doubtful record joins the entity that a look-up names, unless rules make records compete.
        """
        records = _stacked(known, new)
        fitted, scorer, old = self.fitted, self._scorer(records), len(known)
        table, prior, workers = scorer.comparer.table, fitted.model.prior, Threads()
        exclusive = exclusive_sources(records, fitted.one_per_source, fitted.reference)
        pairs = find_pairs(table, lambda: scorer.comparer.weights, exclusive, workers)
        by_cosine = Neighbourhoods.by_cosine(pairs)
        scored = score_pairs(scorer, by_cosine, prior.context, workers, level=fitted.level)
        scored, merge_scorer = with_counts(
            fitted, scored, self._merge_scorer(scorer, records), table
        )
        ruled = Ruled.of(fitted.hard_rules, records, fitted.profiles, table, fitted.reference)
        ruled = ruled if unlisted is None else ruled.without_match(unlisted)
        links = ruled.completed(scored.links(), pairs)
        links = links.take(np.maximum(links.left, links.right) >= old)
        forced = ruled.forced(exclusive, links, Constraints(), known=known_labels)

        def keeping_known_apart(proposals: Proposals) -> Floats:
            is_known = proposals.members[proposals.starts[:-1]] < old
            free = np.flatnonzero(~(is_known[proposals.left] & is_known[proposals.right]))
            scores = np.full(len(proposals), -np.inf)
            scores[free] = merge_scorer(proposals.take(free))
            return scores

        start = np.append(known_labels, known_labels.max(initial=-1) + 1 + np.arange(len(new)))
        settled, floor = forced, self.least_to_join
        if found is not None and fitted.hard_rules == HardRules() and (exclusive < 0).all():
            doubtful = _doubtful(links, known_labels, len(new))[found[0]]
            settled = self._named(
                new, known, known_labels, (found[0][doubtful], found[1][doubtful])
            )
        start = with_forced(start, settled)
        made = agglomerate(
            len(table),
            links,
            keeping_known_apart,
            sources=exclusive,
            agree=ruled.agree,
            floor=floor,
            start=start,
        )
        named, own = np.unique(start, return_inverse=True)
        entity = Merges(own[made.left], own[made.right], made.probability, len(named)).labels_at(0)
        labels = named[np.unique(entity, return_index=True)[1]][entity[own]]
        links, merges = (
            ruled.allowed(Links.join([links, forced]), labels),
            Links.join([made, settled]),
        )
        sure = confidence(prior.confidence, entity[own], links, merges, fitted.level)
        copies = ruled.allowed(_to_known_copies(pairs.copies.first, labels, old), labels)
        every = Links.join([links, copies])
        return Placement(labels[old:], sure[old:], links, _bridges(every, labels, old, floor))

    def _named(self, new: Records, known: Records, labels: Ints, found: tuple[Ints, Ints]) -> Links:
        """A link from a known record of its entity to each new record that a look-up matches."""
        named = self.look_up(new, known.take, labels, found)
        best = named.take(np.unique(named.left, return_index=True)[1])
        best = best.take(best.probability >= self.least_to_join)
        numbers, first = np.unique(labels, return_index=True)
        members = first[np.searchsorted(numbers, best.right)]
        return Links(members, len(known) + best.left, best.probability)


def limited_to(fitted: FittedTable, records: Records) -> FittedTable:
    """The fitted table without the counts of any word or value that these records lack."""
    table, frequencies, cohesion = (
        encode(records, fitted.profiles),
        fitted.frequencies,
        fitted.cohesion,
    )

    def among(counts: Counts, keys: Hashes) -> Counts:
        kept = pd.Index(counts.keys).isin(keys)
        return Counts(counts.keys[kept], counts.counts[kept])

    keys = np.append(table.value_keys(), table.word_keys())
    terms, turns = among(frequencies.terms, keys), among(frequencies.turns, keys)
    return replace(
        fitted,
        frequencies=replace(frequencies, terms=terms, turns=turns),
        cohesion=replace(cohesion, counts=among(cohesion.counts, cohesion.keys_of(table))),
        aliases=alias_keys(fitted.model.aliases, table.profiles),
    )


def _stacked(*parts: Records) -> Records:
    if len(parts) == 1 and parts[0].sources is not None:
        return parts[0]
    cells = parts[0].cells
    if len(parts) > 1:
        cells = pd.concat([it.cells for it in parts], ignore_index=True)
        cells = (
            cells if all(it.cells.shape[1] == cells.shape[1] for it in parts) else cells.fillna("")
        )
    sources = [np.full(len(it), "", object) if it.sources is None else it.sources for it in parts]
    ids = np.concatenate([it.ids for it in parts])
    return replace(parts[0], ids=ids, cells=cells, sources=np.concatenate(sources))


def _doubtful(links: Links, known_labels: Ints, count: int) -> Bools:
    """Which of the new records lack a sure link to a known entity, or have likely ones to two."""
    old, width = len(known_labels), known_labels.max(initial=0) + 1
    known, new = np.minimum(links.left, links.right), np.maximum(links.left, links.right) - old
    likely = (known < old) & (links.probability >= 0.5)
    entities = np.unique(new[likely] * width + known_labels[known[likely]]) // width
    sure = np.bincount(new[likely & (links.probability >= SURE_LINK)], minlength=count) > 0
    return np.asarray(~sure | (np.bincount(entities, minlength=count) > 1))


def _to_known_copies(group: Ints, labels: Ints, old: int) -> Links:
    """Link new records to two of the entities that hold their copies: links reach only one."""
    records = pd.DataFrame({"group": group, "label": labels}).reset_index()
    known = records[:old].drop_duplicates(["group", "label"]).groupby("group").head(2)
    left, right = known.merge(records[old:], on="group")[["index_x", "index_y"]].to_numpy().T
    return Links(left, right, np.ones(len(left)))


def _bridges(links: Links, labels: Ints, old: int, least: float) -> Ints:
    """For each new record, its best match in a known entity that it did not join."""
    known, new = np.minimum(links.left, links.right), np.maximum(links.left, links.right)
    torn = (known < old) & (labels[known] != labels[new]) & (links.probability >= least)
    torn &= np.isin(labels[new], labels[:old])
    best = ranks(new[torn], links.probability[torn]) == 0
    return np.stack([new[torn][best], known[torn][best]], axis=1)
