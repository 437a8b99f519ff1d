import numpy as np
import pandas as pd
import pytest

from resolver.constraints import Constraints, Origin
from resolver.feedback.caution import (
    UNTESTED,
    allowed_share,
    are_tests,
    leaning,
    strength,
    teaching,
)
from resolver.pipeline import run
from tests.pipeline.tables import partition, sample_people

EDIT, QUESTION = Origin.EDIT, Origin.QUESTION


def test_edits_teach_only_once_there_are_many_of_one_kind():
    same = np.array([True] * 8 + [False] * 3)
    origins = np.array([EDIT] * 10 + [QUESTION])
    assert teaching(same, origins).tolist() == [True] * 8 + [False, False, True]


@pytest.mark.parametrize(
    ("different", "drawn", "doublings"), [(0, False, 0), (4, False, 4), (0, True, 12)]
)
def test_drawn_answers_free_a_lesson_most_and_picked_ones_of_one_kind_not_at_all(
    different, drawn, doublings
):
    same = np.array([True] * 10 + [False] * different)
    before, after = np.full(len(same), -1.0), 2.0 * same - 1
    share = allowed_share(same, np.full(len(same), drawn), before, after)
    assert share == pytest.approx(UNTESTED * 2**doublings)


def test_only_the_first_pairs_in_the_test_order_count_as_drawn():
    drawn = are_tests(np.array([9, 7, 6, 35, -1]), np.array([9, 8, 7, 6, *range(10, 40)]))
    assert drawn.tolist() == [True, True, True, False, False]


def test_answers_that_only_happen_to_come_early_in_the_test_order_are_not_drawn():
    assert not are_tests(np.array([3, 4, 7, 8, 9, 21, 25, 35]), np.arange(37)).any()
    assert not are_tests(np.array([9, 20, 33, 120, 170, 210]), np.arange(240)).any()


def test_a_doubtful_table_leans_to_merging_only_once_an_answer_is_same():
    odds = np.linspace(-3, 1, 50)
    assert leaning(odds, np.array([False, False])) == 0 < leaning(odds, np.array([False, True]))


def test_a_lesson_is_weakened_until_it_moves_few_records():
    left, odds = np.arange(0, 1000, 2), -np.linspace(0.4, 4, 500)
    arguments = left, left + 1, odds, np.full(500, 4.0), np.ones(1000, int)
    assert (strength(*arguments, UNTESTED), strength(*arguments, 4)) == (0.1, 1)


def test_a_lesson_moves_fewer_records_where_few_have_a_match():
    def allowed(matches):
        left = np.arange(0, 10_000, 2)
        odds = np.select([left < 40, left < 2 * matches], [0.9, 5.0], -5.0)
        return strength(left, left + 1, odds, np.full(5000, -1.0), np.ones(10_000, int), UNTESTED)

    assert (allowed(matches=5000), allowed(matches=500)) == (1, 0.7)


def test_a_few_wrong_merges_by_hand_change_no_other_entity():
    records, _ = sample_people(600)
    before = run(records).labels
    pairs = pd.Series(before).drop_duplicates().index.to_numpy()[:10].reshape(5, 2)
    answers = np.column_stack([pairs, np.ones(5, int)])
    found = run(records, constraints=Constraints(pairs, answers=answers, origins=np.full(5, EDIT)))
    rest = ~np.isin(before, before[pairs])
    assert not any(found.model.correction.whole)
    assert partition(found.labels[rest]) == partition(before[rest])
