"""A quick look at which rows of one source resemble which of another, by their rare words."""

from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, diags_array

from resolver.core.arrays import Floats, Ints, ranks
from resolver.tables.column import Column
from resolver.tables.normalising.folding import fold
from resolver.tables.normalising.scripts import romanised
from resolver.tables.texts import TYPE

MOST_ASKING, MOST_LISTED = 3000, 30_000
# A word that more rows hold does not help to find a row's partner.
MOST_HOLDERS = 200
# A partner has this cosine at least, and this much more than the runner-up.
LEAST_COSINE, LEAST_LEAD = 0.5, 0.05


def word_matrices(columns: Sequence[Column], rows: Ints) -> dict[str, csr_array]:
    """For each column, which words each of these rows has. All columns number the words alike.

    Words count in Latin letters too, so that sources in two scripts share some.
    """
    vocabulary: dict[str, int] = {}
    found = {}
    for column in columns:
        used, own = np.unique(column.codes[rows], return_inverse=True)
        forms = [fold(it[:200]) for it in column.values[used]]
        latin = romanised(pa.array(forms, TYPE)).to_pylist()
        split = [sorted(set(" ".join(it).split())) for it in zip(forms, latin, strict=True)]
        numbers = [vocabulary.setdefault(it, len(vocabulary)) for each in split for it in each]
        found[column.name] = numbers, np.cumsum([0, *map(len, split)]), own
    return {
        name: csr_array(
            (np.ones(len(numbers)), numbers, starts), shape=(len(starts) - 1, len(vocabulary))
        )[own]
        for name, (numbers, starts, own) in found.items()
    }


def rare_words(words: csr_array, holders: Floats) -> csr_array:
    """Each row's words weighed by how few `holders` have them, less those that too many have."""
    weighed = unit(words @ diags_array(np.log1p(words.shape[0] / np.maximum(holders, 1))))
    rare = weighed @ diags_array((holders <= MOST_HOLDERS) * 1.0)
    rare.eliminate_zeros()
    return rare


def unit(rows: csr_array) -> csr_array:
    lengths: Floats = np.sqrt(rows.multiply(rows).sum(axis=1))
    return diags_array(1 / np.maximum(lengths, 1e-9)) @ rows


def best_partners(columns: Sequence[Column], asking: Ints, listed: Ints) -> tuple[int, Ints, Ints]:
    """How many of the `asking` rows were tried, those that have a plain partner, and the partners.

    Of many rows, those are tried whose most varied column sorts first, so that rows which resemble
    each other stay together.
    """
    varied = max(columns, key=lambda it: (len(it.values), it.name))

    def first(rows: Ints, most: int) -> Ints:
        if len(rows) <= most:
            return rows
        place = np.empty(len(varied.values), dtype=np.int64)
        place[pc.sort_indices(pc.utf8_lower(varied.texts)).to_numpy()] = np.arange(len(place))
        rows = rows[varied.counts[varied.codes[rows]] > 0]
        return rows[np.argsort(place[varied.codes[rows]], kind="stable")[:most]]

    asking, listed = first(asking, MOST_ASKING), first(listed, MOST_LISTED)
    words = reduce(add, word_matrices(columns, np.append(asking, listed)).values()).sign()
    asked = len(asking)
    rare = rare_words(words, words[asked:].sum(axis=0))
    found = (rare[:asked] @ rare[asked:].T).tocoo()
    place, second = ranks(found.row, found.data), np.zeros(asked)
    second[found.row[place == 1]] = found.data[place == 1]
    plain = (place == 0) & (found.data >= np.maximum(LEAST_COSINE, second[found.row] + LEAST_LEAD))
    return asked, asking[found.row[plain]], listed[found.col[plain]]
