import numpy as np
import pytest

from resolver import Model
from resolver.clustering import clusterer
from resolver.clustering.centroids import Canonicalizer
from resolver.clustering.proposals import Edges, Proposals
from resolver.core.links import Links
from resolver.metrics import pairwise
from resolver.pipeline import run
from resolver.tables.records import Records
from tests.pipeline.tables import STRANGERS, matched, sample_people, with_rows

ONE = ["Angus Garrow", "1958-10-19", "9 Mill Brae", "Oban", "01631 496 555"]
NAMESAKE = ["Angus Garrow", "1984-02-03", "140 Dock Street", "Leith", "0131 496 0888"]


def proposed(ours, theirs, system="joint"):
    """The merge scorer, and a merge of these two lists of rows that one likely pair links."""
    records = Records.from_frame(with_rows(*ours, *theirs))
    table = matched(records, Model().with_system(system))
    place, labels = table.prepared.place, np.arange(len(records))
    left, right = np.split(place[: len(ours) + len(theirs)], [len(ours)])
    labels[left], labels[right] = left[0], right[0]
    edges = Edges.of(Links(left[:1], right[:1], np.array([0.9]))).contracted(labels)
    return table.merge_scorer, Proposals.of(labels, edges)


def test_one_likely_pair_does_not_join_two_namesakes():
    scorer, merge = proposed([ONE] * 4, [NAMESAKE] * 4)
    assert scorer(merge)[0] < -1


@pytest.mark.parametrize("system", ["joint", "mention-only"])
def test_the_values_of_large_clusters_outweigh_their_missing_links(system):
    (scorer, apart), (other, alike) = (
        proposed([ONE] * 12, [it] * 12, system) for it in (NAMESAKE, ONE)
    )
    assert scorer(apart)[0] < 0 < other(alike)[0]
    assert other.features.linkage(alike)[0] < -3


@pytest.mark.parametrize(
    ("system", "other", "is_lowered"),
    [("joint", STRANGERS[0], True), ("joint", ONE, False), ("mention-only", STRANGERS[0], False)],
)
def test_small_clusters_have_their_average_link_unless_canonical_records_disagree(
    system, other, is_lowered
):
    scorer, merge = proposed([ONE] * 2, [other] * 2, system)
    (chance,) = 1 / (1 + np.exp(-scorer(merge)))
    assert chance < 0.2 if is_lowered else chance == pytest.approx(0.9 / 4)


def test_a_huge_part_scored_on_threads_has_the_same_entities(monkeypatch):
    records = sample_people(1500)[0]
    whole = run(records).labels
    for name, value in {"LEAST_PROPOSALS": 20, "LEAST_LINKS": 100, "TASKS": 1}.items():
        monkeypatch.setattr(clusterer, name, value)
    assert np.array_equal(run(records).labels, whole)


@pytest.mark.parametrize(("system", "sees"), [("mention-only", False), ("joint", True)])
def test_the_baseline_never_sees_a_canonical_record(system, sees, monkeypatch):
    calls, real = [], Canonicalizer.__call__
    monkeypatch.setattr(Canonicalizer, "__call__", lambda *it: calls.append(1) or real(*it))
    run(sample_people(300)[0], model=Model().with_system(system))
    assert bool(calls) == sees


def test_people_who_have_moved_stay_whole():
    records, gold = sample_people(2000)
    assert pairwise(run(records).labels, gold).recall > 0.95
