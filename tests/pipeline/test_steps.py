import numpy as np
import pandas as pd
import pytest

import resolver
from resolver.clustering import clusterer
from resolver.clustering.agglomerate import EXHAUSTIVE
from resolver.clustering.confidence import is_right
from resolver.clustering.proposals import Edges, Proposals
from resolver.constraints import Constraints
from resolver.core.links import Links
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.matching.scoring import scored as scoring
from resolver.metrics import pairwise
from resolver.pipeline import run
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import conclude
from resolver.samples import citations, companies, people
from resolver.tables.records import Records
from tests.clustering.test_agglomerate import algorithm_1
from tests.pipeline import tables
from tests.pipeline.tables import DUPLICATES, STRANGERS, partition, sample_people, with_rows


def labels_of(frame, **options):
    return resolver.resolve(frame, **options).resolution.labels.tolist()


@pytest.mark.parametrize("make", [people, citations, companies])
def test_samples_resolve_with_no_settings(make):
    sample = make(600, 7)
    labels = resolver.resolve(sample.records, id="record_id").resolution.labels
    assert pairwise(labels, sample.labels).f1 > 0.85


def test_only_the_duplicates_of_a_small_table_join():
    assert labels_of(with_rows()) == [0, 1, 2, 3, 4, 5, 6, 7, 0, 1]


HOME = ["9 Mill Brae", "Oban", "01631 496 555"]
FAMILIES = {
    "twins": [["Elspeth Garrow", "1990-05-21", *HOME], ["Duncan Garrow", "1990-05-21", *HOME]],
    "twins with like names": [
        ["Daniel Garrow", "1990-05-21", *HOME],
        ["David Garrow", "1990-05-21", *HOME],
    ],
    "spouses": [["Moira Garrow", "1961-07-08", *HOME], ["Angus Garrow", "1958-10-19", *HOME]],
    "father and son": [
        ["Angus Garrow", "1958-10-19", *HOME],
        ["Angus Garrow", "1990-05-21", *HOME],
        ["Angus Garrow", "", *HOME],
    ],
    "senior and junior": [
        ["Angus Garrow Sr", "", *HOME],
        ["Angus Garrow Jr", "", *HOME],
        ["Angus Garrow", "", *HOME],
    ],
    "namesakes": [
        ["Angus Garrow", "1958-10-19", *HOME],
        ["Angus Garrow", "1984-02-03", "140 Dock Street", "Leith", "0131 496 0888"],
    ],
}


@pytest.mark.parametrize("rows", FAMILIES.values(), ids=FAMILIES)
def test_relatives_and_namesakes_stay_apart(rows):
    labels = labels_of(with_rows(*rows))
    assert labels[0] != labels[1]
    assert labels[len(rows)] == labels[-2]


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (with_rows()[:0], []),
        (with_rows()[:1], [0]),
        (with_rows()[:8], list(range(8))),
        (with_rows().iloc[[0, 8]], [0, 0]),
        (with_rows().iloc[[0, 1]], [0, 1]),
        (with_rows().iloc[[0] * 50], [0] * 50),
        (pd.DataFrame({"a": ["", " ", ""], "b": ["", "", ""]}), [0, 1, 2]),
        (
            pd.DataFrame({"firm": ["Alder Mills Ltd", "ALDER MILLS LIMITED", "Oxbow Ltd"]}),
            [0, 0, 1],
        ),
    ],
    ids=["no rows", "one", "distinct", "a pair", "strangers", "all alike", "blank", "one column"],
)
def test_any_shape(frame, expected):
    assert labels_of(frame) == expected


def test_an_entity_of_thousands_of_varied_records_stays_whole():
    random = np.random.default_rng(0)

    def slip(text):
        at = random.integers(len(text))
        return text[:at] + text[at + 1 :] if random.random() < 0.5 else text

    row = ["Wilhelmina Farquharson", "1966-02-17", "31 Candlemaker Row", "Leith", "0131 496 0999"]
    rows = [[slip(row[0]), row[1], slip(row[2]), slip(row[3]), row[4]] for _ in range(2000)]
    labels = labels_of(with_rows(*rows))
    assert set(labels[:2000]) == {0}
    assert len(set(labels)) == 1 + len(STRANGERS)


@pytest.mark.parametrize("make", [people, citations])
def test_the_order_of_rows_and_columns_changes_nothing(make):
    frame = make(400, 3).records
    shuffled = frame.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)

    def outcome(table):
        result = resolver.resolve(table, id="record_id")
        joined = result.clusters.merge(result.entities, on="entity_id").set_index("record_id")
        clusters = partition(joined.pop("entity_id"), joined.index)
        return clusters, joined.to_dict("index")

    assert outcome(frame) == outcome(shuffled)


def test_cutting_the_work_into_more_parts_changes_nothing(monkeypatch):
    records, _ = sample_people(500)
    whole = run(records).labels
    monkeypatch.setattr(clusterer, "MOST_LINKS", 60)
    assert partition(run(records).labels) == partition(whole)


@pytest.mark.parametrize("seed", range(3))
def test_the_real_scorer_at_one_merge_a_round_equals_algorithm_1(seed):
    records = Records.from_frame(citations(9, seed).records, id="record_id")
    matched = tables.matched(records)
    left, right = np.triu_indices(len(records), 1)
    links = Links(left, right, 1 / (1 + np.exp(-matched.scorer.odds(left, right).astype(float))))

    def score(a, b):
        labels = np.arange(len(records))
        labels[a], labels[b] = a[0], b[0]
        ties = Edges.of(links).contracted(labels)
        own = ties.take((ties.left == min(a[0], b[0])) & (ties.right == max(a[0], b[0])))
        return matched.merge_scorer(Proposals.of(labels, own))[0]

    cluster = clusterer.Clusterer(
        matched.merge_scorer, Constraints(), matched.prepared.pairs.exclusive, EXHAUSTIVE
    )
    fast = cluster(links, 0.5, Threads(), lambda done: None).labels_at(0.5)
    assert partition(fast) == algorithm_1(len(records), score)


def test_the_screen_spares_comparisons_and_keeps_the_matches(monkeypatch):
    records, gold = sample_people(3000)
    whole = pairwise(run(records).labels, gold).f1
    monkeypatch.setattr(scoring, "ALL_COMPARED", 3000)
    monkeypatch.setattr(scoring, "SAMPLED_PAIRS", 3000)
    matched = tables.matched(records)
    assert matched.scored.compared.sum() < 0.9 * len(matched.scored.pairs)
    screened = conclude(matched, Constraints(), Threads(), Stages(silent)).labels
    assert pairwise(screened, gold).f1 > whole - 0.005


def test_sure_matches_are_estimated_and_not_compared(monkeypatch):
    records, gold = sample_people(3000)
    monkeypatch.setattr(scoring, "ALL_COMPARED", 3000)
    monkeypatch.setattr(scoring, "SAMPLED_PAIRS", 5000)
    compared, score_all = [], scoring.score_all
    monkeypatch.setattr(
        scoring, "score_all", lambda *given: compared.append(len(given[2])) or score_all(*given)
    )
    each = pairwise(run(records).labels, gold).f1
    all_sure = compared[0]
    compared.clear()
    monkeypatch.setattr(scoring, "ALL_SURE_COMPARED", 100)
    assert pairwise(run(records).labels, gold).f1 > each - 0.005
    assert compared[0] < 0.8 * all_sure


def test_an_answer_can_bring_back_a_pair_that_the_screen_left_out(monkeypatch):
    monkeypatch.setattr(scoring, "ALL_COMPARED", 1000)
    monkeypatch.setattr(scoring, "SAMPLED_PAIRS", 1000)
    matched = tables.matched(sample_people(1500)[0])
    before = matched.scored
    out = np.flatnonzero(~before.compared & (before.odds > -6))
    taught, others = out[::2], out[1::2]
    same = np.stack([before.pairs.left[taught], before.pairs.right[taught], taught * 0 + 1], axis=1)
    after = matched.taught(same, before.odds[taught], Threads()).scored
    assert np.median((after.odds + after.shift)[others]) > 0


def test_decisions_hold_at_every_threshold():
    decided = Constraints(same=[[2, 3]], different=[[0, 8]])
    merges = run(Records.from_frame(with_rows()), constraints=decided).merges
    for threshold in (0, 0.5, 1):
        labels = merges.labels_at(threshold)
        assert labels[2] == labels[3]
        assert labels[0] != labels[8]


def test_one_per_source_keeps_a_sources_records_apart():
    frame = with_rows().assign(origin=["a"] * 9 + ["b"])
    labels = labels_of(frame, source="origin", one_per_source=True)
    assert (labels[0] == labels[8], labels[1] == labels[9]) == (False, True)
    with pytest.raises(resolver.InputError, match="needs sources"):
        resolver.resolve(frame, one_per_source=True)


def test_one_per_source_is_suggested_only_when_matches_cross_sources():
    frame = people(400, 1).records
    labels = people(400, 1).labels
    nth = pd.Series(labels).groupby(labels).cumcount().to_numpy()

    def suggested(origin):
        table = frame.assign(origin=origin)[nth < 2]
        return resolver.resolve(table, "record_id", "origin").resolution.suggest_one_per_source

    assert suggested((nth + labels) % 2)
    assert not suggested(np.arange(len(frame)) % 2)


def test_ids_and_ignored_columns_are_no_evidence():
    frame = pd.DataFrame([STRANGERS[0], DUPLICATES[0]], columns=list("abcde"))
    assert labels_of(frame, id="a", ignore=list("bcde")) == [0, 1]


def test_progress_only_moves_forward():
    seen = []
    resolver.resolve(with_rows(), progress=lambda stage, done: seen.append(done))
    assert np.diff(seen).min() > -1e-9
    assert (seen[0], seen[-1]) == (0, 1)


def test_confidence_is_lower_for_the_records_that_are_wrong():
    records, gold = sample_people(3000)
    found = run(records)
    right = is_right(found.labels, gold)
    assert found.confidence.mean() == pytest.approx(right.mean(), abs=0.05)
    assert found.confidence[~right].mean() < found.confidence[right].mean() - 0.04
