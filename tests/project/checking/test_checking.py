import json

import pandas as pd
import pytest

from resolver import InputError
from resolver.constraints import Origin
from resolver.project import Project
from resolver.project.runs.inputs import Inputs
from resolver.project.store.keys import Key
from resolver.text.columns import SETTINGS
from resolver.text.corpus import read_mentions
from resolver.text.samples import documents
from tests.project.tables import GROUPS, HANA, edition, entity_ids, everything, frame, groups
from tests.text.needs import needs_model


def judge(project, items, truth=GROUPS):
    entity = {id: number for number, ids in enumerate(truth.split("|")) for id in ids.split()}
    for item in items:
        same = [it for it in item.others if entity[it] == entity[item.record_id]]
        project.judge(item.record_id, same=same)


def drawn(project, record_id):
    return next(it for it in project.start_check(seed=0) if it.record_id == record_id)


def test_a_check_resolves_first_and_its_intervals_narrow(fresh):
    items = fresh.start_check(60, seed=0)
    assert (len(items), fresh.quality(), groups(fresh)) == (10, None, GROUPS)
    assert fresh.start_check(60, seed=0) == items
    judge(fresh, items[:3])
    early = fresh.quality()
    assert fresh.check_items() == items[3:]
    judge(fresh, items[3:])
    late = fresh.quality()
    assert early.rightly_merged.low < late.rightly_merged.low < late.rightly_merged.value == 1
    assert early.missed.high > late.missed.high == 0
    assert (late.judged, late.waiting, late.warning, groups(fresh)) == (10, 0, None, GROUPS)


def test_judgements_mend_the_entities_and_the_figures_stay_about_the_drawn_result(project):
    truth = "a1 a2 a3|b1|b2|c1 c2|d1 f1|g1"
    judge(project, project.start_check(seed=0), truth)
    found = project.quality()
    assert (found.rightly_merged.value, found.missed.value) == pytest.approx((5 / 7, 0.2))
    assert found.sentence.startswith("71 % of merged records belong (")
    assert found.sentence.endswith("At least 20 % of records have a match that was missed.")
    assert (groups(project), found.corrections, found.out_of_date) == (truth, 4, False)
    project.resolve()
    after = project.quality()
    assert (groups(project), after.sentence, after.unlearned) == (truth, found.sentence, 0)


def test_the_next_run_knows_each_pair_of_a_check_as_one(project):
    project.answer("d1", "f1", False)
    project.split(["c1"])
    item = drawn(project, "g1")
    project.judge("g1", [])
    with project._session.reading() as state:
        origins = Inputs.read(state).constraints.origins.tolist()
    assert sorted(origins) == [Origin.QUESTION, Origin.EDIT, *[Origin.CHECK] * len(item.others)]


def test_a_later_check_draws_afresh_and_counts_no_earlier_judgement(project):
    first = project.start_check(seed=0)
    judge(project, first[:5])
    second = project.start_check(seed=0)
    assert [it.record_id for it in second] != [it.record_id for it in first]
    assert project.quality() is None
    project.undo()
    assert (project.quality().judged, project.check_items()) == (5, first[5:])


def test_a_judgement_is_one_step_and_judging_again_replaces_it(project):
    drawn(project, "b1")
    before = everything(project)
    project.judge("b1", ["d1", "f1"])
    assert groups(project) == "a1 a2 a3|b1 d1 f1|b2|c1 c2|g1"
    project.undo()
    assert (everything(project), project.quality()) == (before, None)
    project.judge("b1", [])
    project.judge("b1", "b2")
    found = project.quality()
    assert (groups(project), found.judged, found.rightly_merged.value) == (GROUPS, 1, 1)
    assert (found.changed, project.disagreements()) == (0, [])


def test_a_record_that_cannot_be_judged_decides_nothing(project):
    first, second, *rest = project.start_check(seed=0)
    project.judge(first.record_id, None)
    assert (project.quality(), project.summary().decisions_since_run) == (None, 0)
    judge(project, [second])
    assert (project.quality().skipped, project.check_items()) == (1, rest)


def test_a_judgement_against_a_decision_counts_and_is_kept_for_settling(project):
    project.confirm(project.entity_of("b1"))
    drawn(project, "b1")
    project.judge("b1", [])
    (open_,) = project.disagreements()
    assert (open_.left, open_.right, open_.same) == ("b1", "b2", False)
    assert (project.quality().rightly_merged.value, groups(project)) == (0, GROUPS)


def test_a_second_curator_gets_other_records_and_replaces_no_judgement(project):
    other = Project.open(project.path, who="bo")
    first, second, *_ = project.start_check(seed=0)
    assert project.check_items(1, hold=True) == [first]
    assert other.check_items(1, hold=True) == [second]
    project.judge("b1", ["b2"])
    other.judge("b1", [])
    assert (project.quality().rightly_merged.value, len(project.disagreements())) == (1, 1)


@pytest.mark.parametrize(
    "change",
    [lambda it: it.split(["a3"]), lambda it: it.add(frame([("h1", *HANA)]))],
    ids=["other entities", "other records"],
)
def test_figures_go_out_of_date_when_much_changes(project, change):
    drawn(project, "g1")
    project.judge("g1", [])
    sentence = project.quality().sentence
    change(project)
    assert project.quality().sentence == sentence
    assert "out of date" in project.quality().warning
    project.undo()
    assert not project.quality().out_of_date


def test_a_collapse_shows_within_ten_records(tmp_path):
    table = pd.DataFrame({"name": [f"Shop {it}" for it in range(200)], "chain": list("abcd") * 50})
    project = Project.create(tmp_path / "p", table, always_same=["chain"])
    for item in project.start_check(10, seed=0):
        project.judge(item.record_id, same=[])
    assert project.quality().warning.startswith("Many merges are wrong")


def test_a_judgement_outlasts_a_refresh_and_is_forgotten_with_its_record(project):
    drawn(project, "b1")
    for record_id, same in (("b1", ["b2"]), ("g1", [])):
        project.judge(record_id, same)
    project.check_items(1, hold=True)
    project.refresh(edition(without=["b1"], c1={"name": "Zed Quill"}))
    waiting = project.check_items()
    assert {it.record_id for it in waiting} == {"a1", "a2", "a3", "d1", "f1"}
    assert not any("b1" in it.others for it in waiting)
    assert project.quality().judged == 2
    with pytest.raises(InputError, match="has changed since the check drew it"):
        project.judge("c2", [])
    project.forget()
    assert (project.quality().judged, project.check_items()) == (1, waiting)
    with project._session.reading() as state:
        stored = state.required(Key.CHECK).json()["drawn"]
        assert 3 not in {it for own in stored for it in (own["row"], own["mate"], *own["others"])}
        assert "ada" not in json.dumps(state.db.execute("SELECT * FROM meta").fetchall())
    judge(project, waiting[:1])
    assert project.quality().judged == 2


def test_rows_are_checked_against_a_list(tmp_path):
    table = frame().assign(source=["list", "in", "in", "list", "in", "list", "in", *["list"] * 3])
    project = Project.create(tmp_path / "p", table, "id", "source", reference="list")
    item = drawn(project, "b2")
    assert {"b1", "d1"} <= set(item.others)
    project.judge("b2", ["d1"])
    project.resolve()
    assert groups(project) == "a1 a2 a3|b1|b2 d1|c1 c2|f1|g1"


def test_bad_arguments_change_nothing(project):
    with pytest.raises(InputError, match="No check has been started"):
        project.judge("a1", [])
    for n, seed in ((0, 0), (2.5, 0), (5, -1)):
        with pytest.raises(InputError, match="whole number"):
            project.start_check(n, seed)
    (item,) = project.start_check(1, seed=0)
    revision = project.revision
    with pytest.raises(InputError, match="did not draw"):
        project.judge(item.others[0], [])
    with pytest.raises(InputError, match="not among the others"):
        project.judge(item.record_id, [item.record_id])
    assert project.revision == revision


def test_a_spelling_that_is_ticked_brings_all_its_rows(tmp_path):
    towns = ["Providence"] * 5 + ["Pvd"] * 3 + ["Warwick"] * 4
    project = Project.create(tmp_path / "p", pd.DataFrame({"town": towns}), only=["town"])
    item = drawn(project, "6")
    project.judge("6", [it for it in item.others if int(it) <= 8])
    project.resolve()
    assert groups(project) == "1 2 3 4 5 6 7 8|10 11 12 9"
    assert "one value of 'town'" in project.entity_meaning()


@needs_model
def test_mentions_are_checked_like_records(tmp_path):
    project = Project.create(tmp_path / "p", read_mentions(documents()[:2]), settings=SETTINGS)
    items = project.start_check(200, seed=0)
    entity = entity_ids(project)
    item, mate = next(
        (it, other) for it in items for other in it.others if entity[other] == entity[it.record_id]
    )
    project.judge(item.record_id, [])
    project.resolve()
    assert project.entity_of(item.record_id) != project.entity_of(mate)
    assert "0 % of merged records belong" in project.report()
