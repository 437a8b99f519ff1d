import itertools
import pickle

from hypothesis import given
from hypothesis import strategies as st

from resolver.constraints import Conflict, Constraints, Origin
from resolver.constraints.decisions import Decision, as_constraints
from resolver.constraints.implications import Implications


def same(left, right, step=0):
    return Decision((left, right), step=step)


def different(left, right, step=0):
    return Decision((left,), (right,), step=step)


def test_empty_constraints_have_the_engines_shapes():
    for empty in (Constraints(), as_constraints([])):
        shapes = (empty.same.shape, empty.different.shape, empty.answers.shape)
        assert shapes == ((0, 2), (0, 2), (0, 3))


def test_a_split_takes_one_pair_per_record():
    found = as_constraints([Decision((1, 2), (3, 4), judged=((3, 2, False),))])
    assert found.same.tolist() == [[1, 2]]
    assert found.different.tolist() == [[1, 3], [1, 4]]
    assert found.answers.tolist() == [[2, 3, 0]]


def test_the_reasons_are_the_chain_and_nothing_else():
    known = Implications([same(1, 2, 1), same(2, 9, 2), different(2, 3, 3), same(3, 4, 4)])
    assert known.verdict(1, 4) is False
    assert {decision.step for decision in known.reasons(1, 4)} == {1, 3, 4}
    assert {decision.step for decision in known.reasons(1, 9)} == {1, 2}
    assert known.verdict(1, 5) is None
    assert known.reasons(1, 5) == []


def test_a_loosened_row_takes_along_what_only_it_binds():
    known = Implications([same(1, 2), same(1, 5), same(1, 6), same(2, 3), same(3, 4)])
    assert known.loosen(1, 3) == {3, 4}


def test_the_rest_of_a_broken_decision_stands():
    merge = Decision((1, 2, 3), (4, 5), confirmed=True)
    entity = {1: "a", 2: "a", 3: "b", 4: "b", 5: "c"}
    assert merge.remainder(entity.get) == [Decision((1, 2), (4, 5)), Decision((3,), (5,))]


@given(
    st.lists(st.integers(0, 2), min_size=5, max_size=5),
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=6),
)
def test_a_verdict_is_what_all_possible_clusterings_share(truth, pairs):
    decisions = [(same if truth[a] == truth[b] else different)(a, b) for a, b in pairs]
    possible = [
        labels
        for labels in itertools.product(*(range(row + 1) for row in range(5)))
        if all(decision.holds(labels.__getitem__) for decision in decisions)
    ]
    known = Implications(decisions)
    for left, right in itertools.combinations(range(5), 2):
        outcomes = {labels[left] == labels[right] for labels in possible}
        assert known.verdict(left, right) == (outcomes.pop() if len(outcomes) == 1 else None)


def test_a_conflict_names_its_decisions_in_any_process():
    conflict = pickle.loads(pickle.dumps(Conflict({4: "Merged e1 and e2", 2: "Confirmed e1"})))
    assert "step 2: Confirmed e1; step 4: Merged e1 and e2" in str(conflict)


def test_each_answer_says_how_it_came_to_be_judged():
    found = as_constraints(
        [
            Decision((7,), (8, 9), ((7, 8, False), (7, 9, False)), drawn=2.5),
            Decision((3, 4), judged=((3, 4, True),)),
            Decision((1, 2), judged=((2, 1, True),), answered=True),
        ]
    )
    assert found.answers.tolist() == [[1, 2, 1], [3, 4, 1], [7, 8, 0], [7, 9, 0]]
    assert found.origins.tolist() == [Origin.QUESTION, Origin.EDIT, Origin.CHECK, Origin.CHECK]
    assert found.weights.tolist() == [1, 1, 2.5, 2.5]
    assert Constraints(answers=found.answers).origins.tolist() == [Origin.QUESTION] * 4
