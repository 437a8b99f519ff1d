"""Score, explain and place a few records with what a run learned, without the whole table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from resolver.clustering.agglomerate import agglomerate
from resolver.clustering.confidence import confidence, confidence_features
from resolver.clustering.proposals import Edges, Proposals
from resolver.constraints import Constraints
from resolver.constraints.hard_rules import NO_VALUE
from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links, Merges
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.matching.candidates.finding import find_pairs
from resolver.matching.candidates.neighbourhood import Neighbourhoods
from resolver.matching.candidates.pairs import Pairs
from resolver.matching.comparing.aliases import alias_keys
from resolver.matching.comparing.counts import Counts
from resolver.matching.comparing.encoding import Encoded, encode
from resolver.matching.comparing.values import Hashes
from resolver.matching.scoring.scored import PLAUSIBLE, Evidence
from resolver.matching.scoring.scorer import PairScorer
from resolver.pipeline import word_index
from resolver.pipeline.explaining import Explanation, explain, matched_names
from resolver.pipeline.fitted_table import FittedTable
from resolver.pipeline.hard_rules import Ruled
from resolver.pipeline.placing import Placing
from resolver.pipeline.sources import exclusive_sources
from resolver.pipeline.stages import Stages
from resolver.pipeline.surroundings import Surroundings
from resolver.pipeline.word_index import Blobs, WordIndex
from resolver.tables.records import Records

# Up to this many records, all pairs are scored; beyond it, only candidates.
ALL_PAIRS_UP_TO = 60
RECORDS_EXPLAINED = 24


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
        merges, probability = self.fitted.merge_scorer(scorer), links.probability.max()
        if len(side) > 2 and probability >= PLAUSIBLE:
            edges = Edges.of(links.take(links.probability >= PLAUSIBLE)).contracted(side)
            probability = expit(merges(Proposals.of(side, edges))[0])
        pair = merges.features.canonicalize(side, np.arange(len(side)), 2)
        found = explain(scorer, pair, float(probability))
        names = matched_names(scorer.comparer.table, pair, (left, right), self.fitted.profiles)
        return replace(found, sentence=found.sentence + names)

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
            links = pairs.copies.spread(Links(pairs.left, pairs.right, expit(odds)))
        links = links.take(links.probability >= PLAUSIBLE)
        return links, agglomerate(count, links, self.fitted.merge_scorer(scorer), floor=1e-6)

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
        linking = self.fitted.rates.is_linking
        features = confidence_features(labels, links, merges, labels + 1, linking)
        return confidence(self.fitted.model.prior.confidence, features)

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
        fitted, needed = self.fitted, np.zeros(len(labels), dtype=bool)
        near = Surroundings.of(labels, *found, needed)
        barring = fitted.one_per_source or fitted.reference or fitted.hard_rules.must_agree
        used = np.arange(len(labels)) if barring else np.unique(near.row[near.entity >= 0])
        records = _stacked(read(used), new)
        scorer = self._scorer(records)
        exclusive, ruled = self._rules(records, scorer.comparer.table)
        if barring:  # One row shows each source and value that could keep a record out.
            shown = pd.DataFrame(np.column_stack([labels, exclusive[used], ruled.agree[used]]))
            near = Surroundings.of(labels, *found, ~shown.duplicated().to_numpy())
        row = np.searchsorted(np.append(used, len(labels) + np.arange(len(new))), near.row)
        pieces = replace(near, row=row).pieces()
        return Links.join([self._offers(it, scorer, exclusive, ruled) for it in pieces])

    def _offers(
        self, near: Surroundings, scorer: PairScorer, exclusive: Ints, ruled: Ruled
    ) -> Links:
        """`look_up` for these small tables, in each of which an entity has a number of its own."""
        comparer = replace(scorer.comparer, table=scorer.comparer.table.take(near.row))
        keys = near.asker * (near.entity.max() + 2) + near.entity + 1
        _, first, own = np.unique(keys, return_index=True, return_inverse=True)
        placing = self._placing(
            replace(scorer, comparer=comparer),
            near.pairs(comparer, exclusive[near.row]),
            ruled.within(near.row, near.asker),
            np.where(near.entity < 0, NO_VALUE, own),
        )
        found = replace(placing, counts_rows=False).offers()
        return Links(near.asker[found.left], near.entity[first[found.right]], found.probability)

    def place(
        self, new: Records, known: Records, known_labels: Ints, unlisted: Ints | None = None
    ) -> Placement:
        """Join new records to known entities or to each other. Known entities never merge.

        The known records `unlisted` join no row of the reference.
        """
        records, old = _stacked(known, new), len(known)
        scorer, workers = self._scorer(records), Threads()
        exclusive, ruled = self._rules(records, scorer.comparer.table)
        placing = self._placing(
            scorer,
            find_pairs(scorer.comparer.table, lambda: scorer.comparer.weights, exclusive, workers),
            ruled if unlisted is None else ruled.without_match(unlisted),
            np.append(known_labels, np.full(len(new), NO_VALUE)),
        )
        placed = placing.place(workers, Stages(silent))
        # A known entity keeps its label, and the others get fresh ones.
        label = known_labels.max(initial=-1) + 1 + np.arange(len(records))
        label[placed.labels[:old]] = known_labels
        labels, offers = label[placed.labels], placing.offers()
        torn = (labels[offers.left] != offers.right) & np.isin(labels[offers.left], known_labels)
        torn = offers.take(torn & (offers.probability >= self.least_to_join))
        torn = torn.take(np.unique(torn.left, return_index=True)[1])
        numbers, members = np.unique(known_labels, return_index=True)
        bridges = np.stack([torn.left, members[np.searchsorted(numbers, torn.right)]], axis=1)
        links = Links.join([placed.open_links, placed.followers])
        return Placement(labels[old:], placing.confidence(placed)[old:], links, bridges)

    def _rules(self, records: Records, table: Encoded) -> tuple[Ints, Ruled]:
        fitted = self.fitted
        exclusive = exclusive_sources(records, fitted.one_per_source, fitted.reference)
        return exclusive, Ruled.of(
            fitted.hard_rules, records, fitted.profiles, table, fitted.reference
        )

    def _placing(self, scorer: PairScorer, pairs: Pairs, ruled: Ruled, known: Ints) -> Placing:
        fitted, workers = self.fitted, Threads()
        evidence = Evidence.of(
            scorer, Neighbourhoods.by_cosine(pairs), workers, table=fitted.percentiles
        )
        scored = evidence.revised(fitted.model.prior.context, workers)
        return Placing(
            fitted,
            fitted.merge_scorer(scorer, pairs.exclusive),
            scored,
            ruled,
            Constraints(),
            known,
        )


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
    terms, turns, rows = (
        among(it, keys) for it in (frequencies.terms, frequencies.turns, frequencies.rows)
    )
    return replace(
        fitted,
        frequencies=replace(frequencies, terms=terms, turns=turns, rows=rows),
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
