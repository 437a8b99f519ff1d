"""From typed records to candidate pairs.

The records are first put in an order that follows their content, and every later tie is broken
by that order. This is why shuffling a table changes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from resolver.aliases import Dictionary
from resolver.arrays import Ints, stable_order
from resolver.matching import candidates
from resolver.matching.aliases import alias_keys
from resolver.matching.comparisons import Comparer
from resolver.matching.crowds import with_crowds
from resolver.matching.encoding import Encoded, encode
from resolver.matching.frequencies import Frequencies, Weights
from resolver.matching.pairs import Copies, Pairs
from resolver.matching.postings import postings
from resolver.matching.vectors import vectors
from resolver.pipeline.workers import Workers, both
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records

RECORDS_PER_TASK = 2500
MOST_TASKS = 200


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table in the engine's order, in which record `i` is the user's row `order[i]`."""

    order: Ints
    frequencies: Frequencies
    comparer: Comparer
    pairs: Pairs

    @property
    def table(self) -> Encoded:
        return self.comparer.table

    @property
    def place(self) -> Ints:
        """Where each of the user's rows stands in the engine's order."""
        return stable_order(self.order)


def in_content_order(records: Records, profiles: Sequence[ColumnProfile]) -> tuple[Ints, Encoded]:
    """The engine's order of the rows, and the records encoded in that order."""
    table = encode(records, profiles)
    keys = table.record_keys()
    tied = np.flatnonzero(pd.Series(keys).duplicated(keep=False))
    typed = np.zeros(len(keys), dtype=np.uint64)
    for name in records.attributes:
        typed[tied] += pd.util.hash_array(records.cells[name].take(tied).to_numpy(dtype=object))
    by_id = np.zeros(len(keys), dtype=np.int64)
    by_id[tied] = pd.factorize(records.ids[tied], sort=True)[0]
    # Values are numbered alphabetically, so records that sort together tend to share values.
    leading = table.codes[:, _most_varied(table)] if table.profiles else by_id
    order = np.lexsort((by_id, typed, table.sources, keys, leading))
    return order, table.take(order)


def _most_varied(table: Encoded) -> int:
    return int(np.bincount(table.column, minlength=len(table.profiles)).argmax())


def find_pairs(
    table: Encoded, weights: Weights, barred: Ints, workers: Workers, copies: Copies | None = None
) -> Pairs:
    """The candidate pairs of these records."""
    copies = copies or Copies.of(table, barred)
    rows = np.flatnonzero((copies.sizes > 0) & (table.codes >= 0).any(axis=1))
    distinct = table.take(rows)
    parts = both(lambda: postings(distinct, weights), lambda: vectors(distinct.codes, weights))
    index = candidates.Index(*parts, barred[rows].astype(np.int64))
    tasks = min(-(-len(rows) // RECORDS_PER_TASK), MOST_TASKS)
    chunks = np.array_split(np.arange(len(rows)), tasks) if tasks else []
    repeated = np.flatnonzero((copies.sizes[rows] > 1) & (barred[rows] < 0))
    found = [(repeated, repeated, np.ones(len(repeated), dtype=np.float32))]
    found += workers.map(candidates.search, index, chunks)  # type: ignore[arg-type]
    left, right, cosine = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    return Pairs.of(rows[left], rows[right], cosine, copies, barred)


def prepare(
    order: Ints, table: Encoded, one_per_source: bool, aliases: Dictionary, workers: Workers
) -> Prepared:
    """Find the candidate pairs, then count the table's terms with likely duplicates discounted."""
    barred = table.sources if one_per_source else np.full(len(table), -1)
    known = alias_keys(aliases, table.profiles)

    def search(copies: Copies) -> tuple[Comparer, Pairs]:
        weights = Frequencies.of(table, (copies.sizes > 0) * 1.0).weigh(table)
        return Comparer(table, weights, known), find_pairs(table, weights, barred, workers, copies)

    def counted(pairs: Pairs) -> Prepared:
        frequencies = Frequencies.of(table, pairs.record_weights)
        return Prepared(order, frequencies, Comparer(table, frequencies.weigh(table), known), pairs)

    comparer, pairs = search(Copies.of(table, barred))
    crowds, prepared = both(lambda: with_crowds(comparer, pairs), lambda: counted(pairs))
    return counted(search(crowds)[1]) if crowds else prepared
