from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.errors import InputError
from resolver.metrics import METRICS, Scores, evaluate, pairwise, score, score_chains

GOLD = ["abc", "de", "f"]
PREDICTED = ["ab", "cdef"]


def by_record(chains):
    return {record: f"e{number}" for number, chain in enumerate(chains) for record in chain}


def fractions(metric):
    return pytest.approx((metric.precision, metric.recall))


@pytest.mark.parametrize(
    ("metric", "precision", "recall"),
    [
        ("pairwise", 2 / 7, 2 / 4),  # ab and de are right
        ("muc", 2 / 4, 2 / 3),
        ("bcubed", (2 + 1 / 4 + 1 + 1 / 4) / 6, (4 / 3 + 1 / 3 + 2 + 1) / 6),
        ("ceaf_m", 4 / 6, 4 / 6),  # ab with abc, and cdef with de
        ("ceaf_e", (4 / 5 + 4 / 6) / 2, (4 / 5 + 4 / 6) / 3),
        ("blanc", (2 / 7 + 6 / 8) / 2, (2 / 4 + 6 / 11) / 2),  # a and b are apart from d, e and f
    ],
)
def test_worked_example(metric, precision, recall):
    scores = evaluate(by_record(PREDICTED), by_record(GOLD))
    assert fractions(getattr(scores, metric)) == (precision, recall)


def test_dictionary_has_each_f1():
    result = evaluate(by_record(PREDICTED), by_record(GOLD)).to_dict()
    assert list(result) == list(METRICS)
    assert result["pairwise"] == pytest.approx({"precision": 2 / 7, "recall": 0.5, "f1": 4 / 11})
    assert result["blanc"]["f1"] == pytest.approx((4 / 11 + 12 / 19) / 2)
    assert result["conll"] == pytest.approx({"f1": (4 / 7 + 2 / 3 + 44 / 75) / 3})


@pytest.mark.parametrize(
    ("metric", "precision", "recall"),
    [
        ("items", 6 / 8, 6 / 7),
        ("muc", 2 / 5, 2 / 5),
        ("bcubed", (2 + 1 / 2 + 1 / 2 + 1) / 8, (4 / 3 + 1 / 3 + 1 / 4 + 1) / 7),
        ("ceaf_m", 4 / 8, 4 / 7),
        ("ceaf_e", 1.3 / 3, 1.3 / 2),
        ("blanc", (2 / 8 + 8 / 20) / 2, (2 / 9 + 8 / 12) / 2),
    ],
)
def test_a_missed_mention_and_two_spurious_ones(metric, precision, recall):
    scores = score_chains(["ab", "cd", "fghi"], ["abc", "defg"])
    assert fractions(getattr(scores, metric)) == (precision, recall)


def test_a_repeated_mention_stays_in_its_first_chain():
    assert score_chains(["aab", "bc", "a"], ["ab", "c"]) == score_chains(["ab", "c"], ["ab", "c"])


def test_documents_add_their_counts_and_have_no_pairs_between_them():
    first, second = score_chains(["abc"], ["ab", "c"]), score_chains(["a", "b"], ["ab"])
    total = Scores.total([first, second])
    assert total == first + second
    assert fractions(total.muc) == (1 / 2, 1 / 2)
    assert (total.apart.precision_denominator, total.apart.recall_denominator) == (1, 2)


def test_no_mentions_score_nothing():
    assert score_chains([], []) == Scores.total([])
    assert score_chains([], ["ab"]).conll == 0


def test_gold_may_cover_some_records():
    gold = pd.Series({"a": "x", "b": "x", "c": "y", "d": "", "e": None, "z": "x"})
    scores = evaluate(by_record(["abde", "cf"]), gold)
    assert scores.count == 3
    assert {metric["f1"] for metric in scores.to_dict().values()} == {1}


def test_rows_with_unknown_gold_are_left_out():
    assert pairwise(np.array([0, 0, 0, 1]), np.array([5, 5, -1, 7])).f1 == 1


def test_ids_match_as_text():
    assert evaluate({"1": "a", "2": "a"}, {1: 7, 2: 7}).count == 2


def test_leaving_a_table_without_duplicates_alone_is_right():
    scores = score(np.arange(3), np.arange(3))
    assert (scores.pairwise.f1, scores.blanc.f1, scores.muc.f1) == (1, 1, 0)
    assert pairwise(np.array([0, 0, 1]), np.arange(3)).f1 == 0


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ({"x": 1}, "none of the records"),
        ({}, "none of the records"),
        (pd.Series([1, 2], index=["a", "a"]), "'a' more than once"),
    ],
)
def test_unusable_gold(gold, message):
    with pytest.raises(InputError, match=message):
        evaluate({"a": 1}, gold)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=20))
def test_pair_counts_equal_a_list_of_all_pairs(rows):
    scores = score(*np.array(rows).T)
    pairs = [(a[0] == b[0], a[1] == b[1]) for a, b in combinations(rows, 2)]
    assert scores.together.recall_numerator == pairs.count((True, True))
    assert scores.apart.recall_numerator == pairs.count((False, False))
    assert scores.apart.recall_denominator == sum(not gold for _, gold in pairs)
