import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.metrics import evaluate
from resolver.project import Project
from resolver.project.gold import ground_truth
from resolver.samples import people
from resolver.tables.gold_marks import marked
from resolver.tables.records import Records
from tests.project.tables import GROUPS, frame, groups

TRUTH = {record: record[0] for record in GROUPS.replace("|", " ").split()}


def pairwise(scores):
    rows = scores[scores["metric"] == "pairwise"]
    return {row.clustering: (row.precision, row.recall) for row in rows.itertuples()}


def test_the_proposal_is_scored_beside_the_curated_state(project):
    project.set_gold(TRUTH)
    project.split(["a3"])
    project.answer("d1", "f1", True)
    assert pairwise(project.scores()) == {"proposal": (1, 1), "curated": (3 / 4, 3 / 5)}
    project.resolve()
    assert list(pairwise(project.scores())) == ["proposal", "latest run", "curated"]
    merged, split = project.wrongly_merged(), project.wrongly_split()
    assert merged.rows[["entity_id", "gold_entities"]].values.tolist() == [
        [project.entity_of("d1"), 2]
    ]
    assert split.rows[["entity_id", "gold_id", "pieces", "gold_records"]].values.tolist() == [
        [project.entity_of("a1"), "a", 2, 2],
        [project.entity_of("a3"), "a", 2, 1],
    ]
    assert project.sizes().values.tolist() == [
        *(["curated", 1, 2], ["curated", 2, 4]),
        *(["gold", 1, 3], ["gold", 2, 2], ["gold", 3, 1]),
    ]


def test_partial_gold_scores_its_own_records_and_never_reaches_a_run(project):
    project.set_gold(("gold.csv", b"Record_ID;Entity_ID\na1;x\na2;x\nd1;x\nzz;y\n"))
    assert (project.gold().records, project.gold().coverage) == (3, 0.3)
    assert "1 more that the project lacks" in project.summary().undo
    project.resolve()
    assert groups(project) == GROUPS
    assert pairwise(project.scores())["curated"] == (1, 1 / 3)
    curve = project.threshold_curve().set_index("threshold")
    assert curve.loc[0.5].tolist() == [6, 1, 1 / 3, 0.5]


def test_a_gold_column_stops_being_evidence(tmp_path):
    table = frame().assign(truth=[f"person {it * 3}" for it in TRUTH.values()])
    project = Project.create(tmp_path / "p", table, id="id")
    project.resolve()
    project.set_gold_column("Truth")
    assert project.gold().seen_by_run
    project.configure(type(project.settings)())
    project.resolve()
    assert (project.settings.ignore, project.gold().seen_by_run) == (("truth",), False)
    project.add(table.head(1).assign(id="a4"))
    assert project.gold().records == 11
    assert pairwise(project.scores()) == {"proposal": (1, 1), "curated": (1, 1)}


def test_training_holds_out_whole_entities_and_says_so(tmp_path):
    sample = people(200, seed=1)
    project = Project.create(tmp_path / "p", sample.records, id="record_id")
    project.set_gold(sample.gold)
    project.train_on_gold(0.5)
    info = project.gold()
    assert 60 < info.trained_records == 200 - info.held_out_records < 140
    assert set(project.scores()["scope"]) == {"held out", "trained on"}
    project.save_model(tmp_path / "model.json")
    other = Project.create(
        tmp_path / "other", sample.records[::-1], id="record_id", model=tmp_path / "model.json"
    )
    other.set_gold(sample.gold)
    other.resolve()
    assert other.gold().trained_records == info.trained_records
    project.use_model(None)
    assert project.gold() == info
    project.resolve()
    assert set(project.scores()["scope"]) == {"all"}


def test_the_baselines_are_scored_and_change_no_entity(project):
    project.set_gold(TRUTH)
    project.split(["a3"])
    assert project.baseline_scores().empty
    project.compare_baselines()
    scores = pairwise(project.baseline_scores())
    assert set(scores) == {"joint", "first-mention", "mention-only"}
    assert scores["joint"] == (1, 1)
    assert groups(project).startswith("a1 a2|a3|")


def test_canonical_accuracy(fresh):
    fresh.merge(["e1", "e2", "e3"])
    fresh.set_gold(pd.Series(TRUTH))
    true = {"entity_id": ["a", "d", "f"], "name": ["Annabel Whitfield", "Dima Volkov", ""]}
    fresh.set_true_values(pd.DataFrame(true))
    assert fresh.canonical_accuracy().values.tolist() == [["name", 2, 1, 0.5, 1, 1, 1.0]]


def test_gold_that_is_missing_or_foreign_is_refused(fresh):
    assert fresh.gold() is None
    with pytest.raises(InputError, match="no gold"):
        fresh.scores()
    with pytest.raises(InputError, match="names no record"):
        fresh.set_gold({"zz": "1"})


def test_each_side_is_scored_on_its_own_records(project):
    project.set_gold(TRUTH)
    project.train_on_gold(0.5)
    with project._session.reading() as state:
        seen = ground_truth.trained(state)
    project.merge(project.clusters()["entity_id"].unique().tolist())
    found = project.clusters().set_index("record_id")["entity_id"]
    curated = project.scores().query("clustering == 'curated'").set_index(["scope", "metric"])
    for scope, rows in (("held out", ~seen), ("trained on", seen)):
        for metric, figures in evaluate(found[rows], TRUTH).to_dict().items():
            assert curated.loc[(scope, metric), "f1"] == pytest.approx(figures["f1"])
    assert project.gold().mixed_entities == 1


def test_forgetting_takes_a_records_hash_out_of_the_model(project):
    project.set_gold(TRUTH)
    project.train_on_gold(1)
    project.remove(["d1"])
    project.forget()
    found = marked(Records.from_frame(frame(), "id"), project.model.trained_on)
    assert list(frame()["id"][~found]) == ["d1"]


def test_gold_whose_ids_mostly_match_nothing_is_warned_of(fresh):
    gold = {"a1": "a", "a2": "a"} | {f"x{n}": "b" for n in range(8)}
    fresh.set_gold(gold)
    assert "names 10 records, and only 2" in fresh.gold().warnings[0]
    with pytest.warns(UserWarning, match="only 2 of those ids"):
        evaluate(TRUTH, gold)
    fresh.set_gold(TRUTH)
    assert not fresh.gold().warnings


def test_gold_that_reached_the_scores_is_warned_of(tmp_path):
    table = frame().assign(truth=[f"person {it * 3}" for it in TRUTH.values()])
    project = Project.create(tmp_path / "p", table, id="id")
    project.resolve()
    project.set_gold_column("truth")
    project.answer("d1", "f1", False)
    project.resolve()
    (warning,) = project.gold().warnings
    assert warning.startswith("The proposal was made while the gold column was evidence")
    project.train_on_gold(1)
    assert "Nothing is held out" in project.gold().warnings[0]


def test_unknown_gold_is_no_entity_and_sizes_count_the_covered_records(tmp_path):
    truth = ["a", "a", "N/A", "b", "b", "n/a", "N/A", "?", "", "unknown"]
    project = Project.create(tmp_path / "p", frame().assign(truth=truth), "id", gold_column="truth")
    project.merge(["e1", "e2", "e3"])
    assert (project.gold().records, project.gold().entities) == (4, 2)
    assert project.sizes().values.tolist() == [["curated", 1, 2], ["curated", 2, 1], ["gold", 2, 2]]
    assert project.sizes(with_gold=False).values.tolist() == [["curated", 1, 7], ["curated", 3, 1]]
    project.set_gold(dict(zip(TRUTH, truth, strict=True)))
    assert project.gold().records == 4


def test_the_outsider_in_a_wrong_merge_is_marked(fresh):
    fresh.set_gold({"a1": "a", "a2": "a", "b1": "b", "b2": "b"})
    assert fresh.gold_of(fresh.merge(["e1", "e2", "e3", "e4"])).values.tolist() == [
        ["a1", "a", False, ()],
        ["a2", "a", False, ()],
        ["a3", "", False, ()],
        ["b1", "b", True, ("e5",)],
    ]
