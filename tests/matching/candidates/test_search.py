import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.core.workers import Threads
from resolver.matching.candidates.finding import find_pairs
from resolver.matching.candidates.neighbourhood import Neighbourhoods
from resolver.matching.candidates.pairs import Copies, Pairs
from resolver.matching.candidates.search import NEEDED
from resolver.matching.candidates.vectors import cosines, vectors
from tests.matching.comparing.test_alignment import comparer

PHRASES = st.lists(st.sampled_from(["ash", "ashe", "oak", "elm 7", "larch " * 14]), max_size=3)
ROWS = st.lists(st.tuples(PHRASES.map(" ".join), PHRASES.map(" ".join)), min_size=2, max_size=8)


def all_cosines(rows):
    both = comparer({"a": [a for a, _ in rows], "b": [b for _, b in rows]})
    left, right = np.divmod(np.arange(len(rows) ** 2), len(rows))
    return both, both.compare(left, right).whole[:, 0].reshape(len(rows), -1)


@given(ROWS)
def test_the_search_and_the_comparison_have_one_cosine(rows):
    both, expected = all_cosines(rows)
    every = np.arange(len(rows), dtype=np.int32)
    found = cosines(vectors(both.table.codes, both.weights), every, np.tile(every, (len(rows), 1)))
    assert found == pytest.approx(expected, abs=1e-3)


@given(ROWS)
def test_a_small_table_pairs_all_records_that_are_alike(rows):
    both, cosine = all_cosines(rows)
    pairs = find_pairs(both.table, lambda: both.weights, np.full(len(rows), -1), Threads())
    left, right = np.nonzero(np.triu(cosine > NEEDED[-1] + 0.01, 1))
    assert (pairs.find(left, right) >= 0).all()


def test_a_pair_knows_its_rivals_and_the_records_that_both_ends_match():
    left, right = np.array([0, 0, 1, 2]), np.array([1, 2, 2, 3])
    copies = Copies.of_groups(np.arange(4))
    pairs = Pairs.of(left, right, np.ones(4), copies, np.full(4, -1), np.zeros(4))
    context = Neighbourhoods.of(pairs, np.array([3.0, 0, 0, -5]))
    assert context.margins(slice(None)).tolist() == [[3, -3, -3, -5], [3, 0, 0, 5]]
    sure = 1 / (1 + np.exp(-3))
    shared = context.features(slice(None))["shared"]
    assert shared == pytest.approx([0.25, sure / 2, sure / 2, 0])
