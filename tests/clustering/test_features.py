import numpy as np

from resolver import Model, Settings
from resolver.clustering.features import VOTED_APART
from resolver.clustering.proposals import Edges, Proposals
from resolver.core.links import Links
from resolver.core.progress import silent
from resolver.metrics import pairwise
from resolver.pipeline import run
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import match
from resolver.pipeline.workers import Threads
from resolver.tables.records import Records
from tests.pipeline.tables import sample_people, with_rows

ONE = ["Angus Garrow", "1958-10-19", "9 Mill Brae", "Oban", "01631 496 555"]
NAMESAKE = ["Angus Garrow", "1984-02-03", "140 Dock Street", "Leith", "0131 496 0888"]


def proposed(ours, theirs, system="joint"):
    """The merge scorer, and a merge of these two lists of rows that one likely pair links."""
    records, model = Records.from_frame(with_rows(*ours, *theirs)), Model().with_system(system)
    matched = match(records, Settings(), model, Threads(), Stages(silent))
    place, labels = matched.prepared.place, np.arange(len(records))
    left, right = np.split(place[: len(ours) + len(theirs)], [len(ours)])
    labels[left], labels[right] = left[0], right[0]
    edges = Edges.of(Links(left[:1], right[:1], np.array([0.9]))).contracted(labels)
    return matched.merge_scorer, Proposals.of(labels, edges)


def voted_apart(ours, theirs):
    scorer, merge = proposed(ours, theirs)
    return scorer.features(merge)[VOTED_APART][0]


def test_a_disagreement_counts_more_the_more_records_stand_behind_both_sides():
    two, four = (voted_apart([ONE] * size, [NAMESAKE] * size) for size in (2, 4))
    assert four > 1.5 * two > 0.2


def test_no_vote_speaks_against_a_lone_record_or_an_agreement():
    assert voted_apart([ONE] * 4, [NAMESAKE]) == 0
    assert voted_apart([ONE] * 4, [ONE] * 4) == 0


def test_one_likely_pair_does_not_join_two_namesakes():
    scorer, merge = proposed([ONE] * 4, [NAMESAKE] * 4)
    assert scorer(merge)[0] < -1


def test_only_the_joint_system_reads_entities_and_their_words():
    groups = {}
    for system in ("joint", "first-mention", "mention-only"):
        scorer, merge = proposed([ONE] * 2, [NAMESAKE] * 2, system)
        groups[system] = {name.split(":")[0] for name in scorer.features(merge)}
    assert groups["mention-only"] < groups["first-mention"] < groups["joint"]
    assert "entities" not in groups["mention-only"]


def test_people_who_have_moved_stay_whole():
    records, gold = sample_people(4000)
    joint, mention_only = (
        pairwise(run(records, model=Model().with_system(it)).labels, gold).recall
        for it in ("joint", "mention-only")
    )
    assert joint > mention_only - 0.005
