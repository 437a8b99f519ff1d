import numpy as np
import pytest

from resolver.clustering import clusterer, shortcuts
from resolver.clustering.features import MergeFeatures
from resolver.constraints import Constraints
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.metrics import pairwise
from resolver.pipeline.stages import Stages
from tests.pipeline import tables


@pytest.fixture(scope="module")
def matched():
    return tables.matched(tables.sample_people(1500)[0])


def placed(matched, monkeypatch):
    """The merges of a run, and how many proposals had their clusters compared."""
    compared, describe = [], MergeFeatures.of_clusters
    with monkeypatch.context() as patch:
        patch.setattr(
            MergeFeatures,
            "of_clusters",
            lambda self, proposals: compared.append(len(proposals)) or describe(self, proposals),
        )
        merges = matched.placing(Constraints()).place(Threads(), Stages(silent)).merges
    return merges, sum(compared)


def test_a_large_table_compares_fewer_clusters_for_nearly_the_same_entities(matched, monkeypatch):
    whole, all_compared = placed(matched, monkeypatch)
    monkeypatch.setattr(shortcuts, "ALL_CORRECTED", 100)
    quick, compared = placed(matched, monkeypatch)
    assert compared < 0.75 * all_compared
    for threshold in (0.25, 0.5):
        assert pairwise(quick.labels_at(threshold), whole.labels_at(threshold)).f1 > 0.99


def test_recalling_refusals_changes_no_merge(matched, monkeypatch):
    monkeypatch.setattr(shortcuts, "ALL_CORRECTED", 100)
    recalled, compared = placed(matched, monkeypatch)
    monkeypatch.setattr(shortcuts, "Recalling", lambda scorer, refusals: scorer)
    scored, all_compared = placed(matched, monkeypatch)
    assert compared < all_compared
    assert np.array_equal([recalled.left, recalled.right], [scored.left, scored.right])
    assert recalled.probability == pytest.approx(scored.probability, abs=1e-4)


def test_a_huge_part_scored_on_threads_has_the_same_entities(matched, monkeypatch):
    monkeypatch.setattr(shortcuts, "ALL_CORRECTED", 100)
    monkeypatch.setattr(clusterer, "LEAST_PROPOSALS", 20)
    in_pieces = placed(matched, monkeypatch)[0]
    monkeypatch.setattr(clusterer, "HUGE_SHARE", 2)
    assert np.array_equal(in_pieces.labels_at(0.5), placed(matched, monkeypatch)[0].labels_at(0.5))


def test_an_extreme_threshold_takes_no_shortcut(matched):
    thresholds = (0.05, 0.5, 0.99)
    taken = [shortcuts.are_taken(matched.merge_scorer, 10**6, it) for it in thresholds]
    assert taken == [False, True, False]
