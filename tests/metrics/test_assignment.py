import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from resolver.metrics import assignment


def test_the_heaviest_edge_is_not_always_taken():
    left, right = np.array([0, 0, 1]), np.array([0, 1, 0])
    assert assignment.best_total(left, right, np.array([3.0, 2.0, 2.0])) == 4


@pytest.mark.parametrize("dense_cells", [0, assignment.DENSE_CELLS])
def test_equals_one_dense_assignment(monkeypatch, dense_cells):
    monkeypatch.setattr(assignment, "DENSE_CELLS", dense_cells)
    rng = np.random.default_rng(0)
    for _ in range(100):
        shape = rng.integers(1, 20, 2)
        table = rng.integers(1, 4, shape) / rng.integers(1, 4, shape) * (rng.random(shape) < 0.15)
        left, right = np.nonzero(table)
        expected = table[linear_sum_assignment(table, maximize=True)].sum()
        assert assignment.best_total(left, right, table[left, right]) == pytest.approx(expected)
