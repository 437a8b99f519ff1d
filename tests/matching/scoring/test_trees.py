import numpy as np
import pytest

from resolver import Model
from resolver.matching.scoring.trees import Trees

TWO = {
    "names": ["a", "b"],
    "feature": [[0, 1, 1], [1, 0, 0]],
    "threshold": [[0.5, 2.0, 4.0], [3.0, 1e9, 1e9]],
    "leaves": [[1.0, 2.0, 3.0, 4.0], [10.0, 0.0, 20.0, 0.0]],
}


def test_each_row_gets_the_sum_of_its_leaves():
    features = {"a": np.tile([0.5, 0, 1, 1], 100), "b": np.tile([2, 2.5, 4, 5], 100)}
    assert Trees.from_dict(TWO)(features).tolist() == [11, 12, 23, 24] * 100
    assert Trees.from_dict(TWO).to_dict() == TWO
    assert not Trees.none()(features).any()


def test_a_weight_for_a_feature_that_is_gone_is_an_error():
    with pytest.raises(LookupError, match="'b'"):
        Trees.from_dict(TWO)({"a": np.zeros(1)})


@pytest.mark.parametrize(
    ("trees", "name", "sign"),
    [
        (lambda prior: prior.context.single, "log-odds", 1),
        (lambda prior: prior.context.single, "least margin", 1),
        (lambda prior: prior.context.reference, "least margin", 1),
        (lambda prior: prior.context.one_per_source, "table: overlap", 1),
        (lambda prior: prior.confidence, "merges without: best", -1),
    ],
)
def test_the_shipped_trees_move_one_way_with_a_feature(trees, name, sign):
    trees, random = trees(Model().prior), np.random.default_rng(0)
    features = {it: random.normal(0, 2, 3000) for it in trees.names}
    change = sign * (trees(features | {name: features[name] + 1}) - trees(features))
    assert change.min() > -1e-4
    assert change.max() > 0.01
