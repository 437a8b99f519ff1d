import numpy as np

from resolver.clustering import aggregate


def test_boolean_aggregations():
    groups = np.array([0, 0, 0, 0, 1, 1, 2])
    values = np.array([[1], [0], [0], [np.nan], [1], [1], [np.nan]])
    found = aggregate.booleans(groups, values, 4)
    assert aggregate.BOOLEAN == ("for all", "exists", "average", "majority", "minority", "relevant")
    np.testing.assert_allclose(
        found, [[0, 1, 1 / 3, 0, 1, 1], [1, 1, 1, 1, 0, 1], [0] * 6, [0] * 6]
    )


def test_real_aggregations_and_their_bins():
    found = aggregate.reals(np.array([0, 0, 0]), np.array([[0.25], [np.nan], [1.0]]), 1, [0.5])
    assert dict(zip(aggregate.real_names(["x"], [0.5]), found[0].tolist(), strict=True)) == {
        "x: average": 0.625,
        "x: max": 1,
        "x: min": 0.25,
        "x: average >= 0.5": 1,
        "x: max >= 0.5": 1,
        "x: min >= 0.5": 0,
    }
