import math

import pytest

from resolver.aliases import Alias, Dictionary, npmi

NHS = Alias("NHS", "National Historic Site", 7, 0.9, "park")
BOB = Alias("Bob", "Robert")


def test_look_up_ignores_order_case_and_spacing():
    assert Dictionary([NHS]).get("national  historic site", "nhs", "park") == NHS
    assert ("robert", "BOB") in Dictionary([BOB])
    assert ("robert", "Rob") not in Dictionary([BOB])


def test_a_scoped_alias_holds_only_there_and_an_unscoped_one_anywhere():
    both = Dictionary([NHS, BOB])
    assert both.get("NHS", "National Historic Site", "employer") is None
    assert both.get("Bob", "Robert", "employer") == BOB
    assert list(both.within("employer")) == [BOB]


def test_from_counts_adds_both_orders_and_scores_by_npmi():
    mined = Dictionary.from_counts({("a", "b"): 2, ("b", "a"): 1, ("a", "c"): 1, ("x", "y"): 4})
    alias = mined.get("a", "b")
    assert alias.count == 3
    assert alias.npmi == pytest.approx(math.log((3 / 8) / (4 / 8 * 3 / 8)) / -math.log(3 / 8))
    assert mined.get("x", "y").npmi == pytest.approx(1)


def test_a_word_that_is_common_outside_the_pairs_scores_lower():
    mined = Dictionary.from_counts({("a", "b"): 10}, occurrences={"a": 100}, total=100)
    assert mined.get("a", "b").npmi == pytest.approx(0)


@pytest.mark.parametrize(
    ("counts", "score"), [((10, 10, 10, 100), 1), ((1, 10, 10, 100), 0), ((5, 5, 5, 5), 1)]
)
def test_npmi(counts, score):
    assert npmi(*counts) == pytest.approx(score)


def test_without_union_and_search():
    both = Dictionary([NHS]) | Dictionary([BOB, Alias("robert", "bob", 5)])
    assert [alias.count for alias in both] == [7, 5]
    assert list(both.without([("ROBERT", "Bob")])) == [NHS]
    assert list(both.search("site NH")) == [NHS]
