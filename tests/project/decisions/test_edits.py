import pytest

from resolver import Conflict
from resolver.errors import InputError
from resolver.project import Project
from resolver.project.runs.inputs import Inputs
from tests.project.tables import GROUPS, entity_ids, everything, frame, groups


def test_a_split_changes_one_entity_and_holds_through_a_run(project):
    before = entity_ids(project)
    new = project.split(["a1", "a2"])
    assert new not in before.values()
    assert entity_ids(project) == before | {"a1": new, "a2": new}
    project.resolve()
    assert entity_ids(project) == before | {"a1": new, "a2": new}


def test_a_merge_keeps_the_larger_id_and_the_other_leads_to_it(project):
    ids = entity_ids(project)
    assert project.merge([ids["d1"], ids["b1"]]) == ids["b1"]
    project.merge([ids["d1"], ids["a1"], ids["f1"]])
    project.resolve()
    assert groups(project) == "a1 a2 a3 b1 b2 d1 f1|c1 c2|g1"
    assert project.successor(ids["f1"]) == project.entity(ids["d1"]).id == project.entity_of("a1")


def test_a_move_keeps_both_ids(project):
    ids = entity_ids(project)
    project.move(["a3"], ids["d1"])
    project.resolve()
    assert entity_ids(project) == ids | {"a3": ids["d1"]}


def test_an_id_is_not_given_out_again_after_an_undo(project):
    first = project.split(["a1"])
    project.undo()
    assert project.split(["b1"]) != first
    with pytest.raises(InputError, match="no entity"):
        project.entity(first)


def test_a_preview_shows_the_result_and_changes_nothing(project):
    before, entity = everything(project), project.entity_of("a1")
    preview = project.preview_split(["a3"])
    assert preview.entities.frame()[["entity_id", "record_count", "name"]].values.tolist() == [
        [entity, 2, "Annabel Whitfield"],
        ["", 1, "Anabel Whitfield"],
    ]
    merged = project.preview_merge([entity, project.entity_of("d1")]).entities
    assert merged.frame()[["record_count", "city"]].values.tolist() == [[4, "Bristol"]]
    assert project.preview_move(["a3"], project.entity_of("d1")).entities.total == 2
    assert everything(project) == before


def test_a_contradiction_is_named_and_changes_nothing(fresh):
    fresh.answer("a1", "a2", True)
    fresh.answer("d1", "f1", True)
    fresh.answer("a2", "a3", True)
    before = everything(fresh)
    with pytest.raises(Conflict) as refusal:
        fresh.answer("a1", "a3", False)
    assert refusal.value.decisions == {
        1: "Answered that a1 and a2 are the same",
        3: "Answered that a2 and a3 are the same",
    }
    assert everything(fresh) == before
    fresh.answer("a1", "a3", False, replace=True)
    assert groups(fresh).startswith("a1 a2|a3|")
    fresh.undo()
    assert everything(fresh) == before


def test_replacing_part_of_a_merge_leaves_the_rest_bound(project):
    ids = entity_ids(project)
    project.merge([ids["d1"], ids["f1"], ids["g1"]])
    assert list(project.preview_split(["g1"]).conflicts) == [2]
    project.split(["g1"], replace=True)
    project.resolve()
    assert groups(project).endswith("|d1 f1|g1")
    with pytest.raises(Conflict, match="Split record g1"):
        project.merge([ids["d1"], project.entity_of("g1")])


def test_what_is_already_implied_is_accepted(fresh):
    fresh.merge(["e1", "e2", "e3"])
    fresh.merge(["e1", "e2"])
    fresh.answer("a1", "a3", True)
    fresh.answer("a1", "b1", False)
    fresh.answer("b1", "a2", False)
    assert fresh.split(["b1"]) == "e4"
    assert groups(fresh).startswith("a1 a2 a3|b1|b2|")


def test_answers_take_effect_at_once(project):
    project.answer("a1", "a3", False)
    project.answer("b2", "d1", True)
    assert groups(project) == "a1 a2|a3|b1 b2 d1|c1 c2|f1|g1"


def test_an_answer_leaves_behind_what_a_decision_holds_back(project):
    project.answer("b1", "d1", False)
    project.answer("b2", "d1", True)
    assert "|b1|b2 d1|" in groups(project)


def test_an_answer_overrules_one_per_source_for_its_pair_alone(tmp_path):
    table = frame().assign(list=["x", "y", "y", "x", "y", "x", "y", "x", "x", "x"])
    project = Project.create(tmp_path / "p", table, "id", "list", one_per_source=True)
    project.resolve()
    paired, other = sorted(["a2", "a3"], key=lambda id: project.why(id).together, reverse=True)
    assert "Kept apart by one record per source" in project.explain("a1", other).sentence
    project.answer("a1", other, True)
    assert project.entity_of("a1") == project.entity_of(other) != project.entity_of(paired)
    project.answer(paired, other, True)
    project.resolve()
    assert groups(project) == GROUPS


def test_a_confirmed_entity_is_closed_to_runs(fresh):
    fresh.merge(["e1", "e2"])
    fresh.confirm("e1")
    fresh.resolve()
    assert groups(fresh).startswith("a1 a2|a3|b1 b2|")
    assert fresh.entity("e1").status == "confirmed"
    fresh.unconfirm("e1")
    fresh.resolve()
    assert (groups(fresh), fresh.entity("e1").status) == (GROUPS, "new")


def test_a_pin_stays_with_the_id_and_follows_a_merge(project):
    ids = entity_ids(project)
    project.pin(ids["a1"], "NAME", "Anabel Whitfield")
    project.pin(ids["d1"], "city", "Calais")
    provenance = project.provenance().set_index(["entity_id", "attribute"])
    assert provenance.loc[ids["a1"], "name"].tolist() == ["Anabel Whitfield", "a3", "pinned"]
    assert provenance.loc[ids["d1"], "city"].tolist() == ["Calais", "", "pinned"]
    project.split(["a3"])
    project.merge([ids["b1"], ids["d1"]])
    project.resolve()
    assert project.entity(ids["a1"]).canonical["name"] == "Anabel Whitfield"
    assert project.entity(ids["b1"]).pins == {"city": "Calais"}
    project.unpin(ids["b1"], "city")
    assert project.entity(ids["b1"]).canonical["city"] == "Leeds"


def test_pins_that_disagree_stop_a_run_and_a_merge_from_joining_them(fresh):
    fresh.pin("e4", "city", "Bradford")
    fresh.pin("e5", "city", "Hull")
    fresh.resolve()
    assert "|b1|b2|" in groups(fresh)
    with pytest.raises(Conflict, match="Bradford"):
        fresh.merge(["e4", "e5"])
    assert fresh.entity(fresh.merge(["e4", "e5"], replace=True)).pins == {"city": "Hull"}


def test_a_flag_follows_a_merge_and_the_latest_mark_is_the_status(fresh):
    fresh.flag("e2", "ask the branch")
    entity = fresh.entity(fresh.merge(["e1", "e2"]))
    assert (entity.status, entity.note) == ("flagged", "ask the branch")
    fresh.confirm("e1")
    assert fresh.entity("e1").status == "confirmed"


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("split", [["zz"]], "no record 'zz'"),
        ("split", [[]], "at least one"),
        ("merge", [["e1"]], "at least two"),
        ("merge", [["e1", "e99"]], "no entity 'e99'"),
        ("answer", ["a1", "a1", True], "two different"),
        ("answer", ["a1", "a2", "no"], "True for the same"),
        ("pin", ["e1", "age", "3"], "no column 'age'"),
        ("set_threshold", [2], "between 0 and 1"),
    ],
)
def test_bad_arguments_are_refused(fresh, method, arguments, message):
    revision = fresh.revision
    with pytest.raises(InputError, match=message):
        getattr(fresh, method)(*arguments)
    assert fresh.revision == revision


@pytest.mark.parametrize(
    "part", [lambda it: it.split(["b2"]), lambda it: it.answer("b1", "b2", False)]
)
def test_records_that_the_curator_parted_are_sure_after_a_run(project, part):
    part(project)
    project.split(["a2"])
    before = project.records(["a1", "a3"]).rows["confidence"]
    project.resolve()
    assert project.records(["b1", "b2", "a2"]).rows["confidence"].tolist() == [1, 1, 1]
    assert (project.records(["a1", "a3"]).rows["confidence"] >= before).all()


def test_each_decision_teaches_one_pair(project):
    ids = entity_ids(project)
    project.merge([ids["b1"], ids["d1"], ids["f1"], ids["g1"]])
    project.move(["a3"], ids["c1"])
    project.confirm(ids["a1"])
    project.confirm(ids["a1"])
    with project._session.reading() as state:
        constraints = Inputs.read(state).constraints
    assert (len(constraints.answers), len(constraints.same)) == (3, 7)
