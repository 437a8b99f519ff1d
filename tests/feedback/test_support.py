import numpy as np
import pytest

from resolver.feedback.support import supported_change

SPREADS = np.array([1.0, 0.6, 0.6])


def change(*answers):
    """Answers are (two terms, same, log-odds)."""
    terms, same, odds = map(np.array, zip(*answers, strict=True))
    return supported_change(np.column_stack([np.ones(len(same)), terms]), SPREADS, same, odds * 1.0)


def test_one_answer_teaches_nothing_however_surprising():
    assert not change(([1, 0], False, 7)).any()
    assert not change(([1, 0], True, 0)).any()


def test_answers_that_contradict_each_other_teach_nothing():
    assert not change(([1, 0], False, 4), ([1, 0], True, -4)).any()


def test_a_pattern_is_a_lesson():
    learned = change(*[([-1.5, 0], False, 3), ([1, 0], True, 1)] * 5)
    assert 3 + learned @ [1, -1.5, 0] < 0 < 1 + learned @ [1, 1, 0]
    assert learned[2] == 0


def test_an_exception_does_not_undo_a_pattern():
    pattern = [([-1.5, 0], False, 3), ([1, 0], True, 1)] * 8
    assert 3 + change(*pattern, ([-1.5, 0], True, -7)) @ [1, -1.5, 0] < 0


@pytest.mark.parametrize("odds", [-7.0, -3.0, 0.0, 4.0])
def test_one_answer_teaches_nothing_in_a_wide_table_either(odds):
    terms = np.append(1, np.random.default_rng(0).normal(0, 3, 40))[None]
    change = supported_change(terms, np.ones(41), np.array([True]), np.array([odds]))
    assert not change.any()
