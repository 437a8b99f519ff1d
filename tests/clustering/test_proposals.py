import numpy as np
import pytest

from resolver.clustering.proposals import Edges, Proposals
from resolver.core.links import Links


@pytest.mark.parametrize(
    ("ours", "theirs", "links", "average"),
    [(1, 1, 1, 0.9), (1, 2, 1, 0.9), (1, 40, 1, 0.6), (4, 4, 1, 0.15), (4, 4, 4, 0.6)],
)
def test_a_missing_link_lowers_the_average(ours, theirs, links, average):
    labels, first = np.repeat([0, ours], [ours, theirs]), np.arange(links)
    edges = Edges.of(Links(first, ours + first, np.full(links, 0.9))).contracted(labels)
    assert Proposals.of(labels, edges).average_link == pytest.approx([average])
