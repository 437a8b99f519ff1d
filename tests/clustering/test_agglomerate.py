from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from resolver.clustering.agglomerate import EXHAUSTIVE, agglomerate
from resolver.constraints import Constraints
from resolver.core.links import Links


def all_links(count):
    left, right = np.triu_indices(count, 1)
    return Links(left, right, np.full(len(left), 0.5))


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


def scorer_of(score):
    def scorer(proposals):
        clusters = np.split(proposals.members, proposals.starts[1:-1])
        pairs = zip(proposals.left, proposals.right, strict=True)
        return np.array([score(clusters[a].tolist(), clusters[b].tolist()) for a, b in pairs])

    return scorer


def algorithm_1(count, score, different=()):
    clusters = [[record] for record in range(count)]
    while True:
        allowed = [
            (score(a, b), a, b)
            for a, b in combinations(clusters, 2)
            if not any({*pair} <= {*a, *b} for pair in different)
        ]
        if not allowed or max(allowed)[0] < 0:
            return {frozenset(cluster) for cluster in clusters}
        _, a, b = max(allowed)
        clusters = [cluster for cluster in clusters if cluster not in (a, b)] + [sorted(a + b)]


def random_score(seed, count):
    """Average link, plus a term for the merged cluster's medoid: not reducible to pairs."""
    random = np.random.default_rng(seed)
    pair, own = random.normal(size=(count, count)), random.normal(size=count)
    pair += pair.T

    def score(a, b):
        merged = sorted(a + b)
        medoid = merged[pair[np.ix_(merged, merged)].sum(axis=1).argmax()]
        return pair[np.ix_(a, b)].mean() + own[medoid]

    return score


def random_pairs(seed, count, most):
    pairs = np.random.default_rng(seed).integers(count, size=(most, 2))
    return pairs[pairs[:, 0] != pairs[:, 1]]


@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(0, 3))
def test_one_merge_a_round_equals_algorithm_1(seed, count, forbidden):
    score, different = random_score(seed, count), random_pairs(seed, count, forbidden)
    constraints = Constraints(different=different)
    merges = agglomerate(count, all_links(count), scorer_of(score), constraints, search=EXHAUSTIVE)
    assert partition(merges.labels_at(0.5)) == algorithm_1(count, score, different.tolist())


@given(st.integers(0, 10**6), st.integers(2, 40))
def test_no_different_pair_is_joined_at_any_threshold(seed, count):
    different = random_pairs(seed, count, 4)
    scorer = scorer_of(lambda a, b: len(a) + len(b))
    merges = agglomerate(count, all_links(count), scorer, Constraints(different=different))
    labels = merges.labels_at(0)
    assert (labels[different[:, 0]] != labels[different[:, 1]]).all()


def test_same_overrules_the_scorer_and_the_sources():
    constraints = Constraints(same=np.array([[0, 1]]))
    scorer = scorer_of(lambda a, b: 3 if {*a, *b} == {2, 3} else -3)
    merges = agglomerate(4, all_links(4), scorer, constraints, sources=np.array([0, 0, 1, 1]))
    assert partition(merges.labels_at(0.5)) == {frozenset({0, 1}), frozenset({2}), frozenset({3})}


def test_a_merge_is_no_more_probable_than_the_one_it_builds_on():
    scorer = scorer_of(lambda a, b: 5 if len(a + b) == 3 else -1 if {*a, *b} == {0, 1} else -9)
    merges = agglomerate(3, all_links(3), scorer, floor=0.1)
    assert [len(set(merges.labels_at(level))) for level in (0.5, 0.25)] == [3, 1]


def test_a_star_of_thousands_takes_few_rounds():
    rounds = []

    def scorer(proposals):
        rounds.append(len(proposals))
        return np.full(len(proposals), 5.0)

    star = Links(np.zeros(2999, dtype=int), np.arange(1, 3000), np.ones(2999))
    assert set(agglomerate(3000, star, scorer).labels_at(0.5)) == {0}
    assert len(rounds) < 20
