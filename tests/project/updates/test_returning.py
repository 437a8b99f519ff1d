import pytest

from resolver.constraints import Conflict
from resolver.project import Project
from tests.project.tables import GROUPS, HANA, ROWS, edition, entity_ids, everything, frame, groups


def work(project):
    shown = map(project.entity, sorted(set(entity_ids(project).values())))
    marks = [(it.id, it.canonical, it.pins, it.confirmed, it.flagged, it.note) for it in shown]
    return entity_ids(project), marks


@pytest.mark.parametrize("action", ["refresh", "add"])
@pytest.mark.parametrize("run_between", [False, True])
def test_the_next_good_file_brings_back_ids_decisions_and_marks(project, action, run_between):
    project.split(["b2"])
    project.merge([project.entity_of("d1"), project.entity_of("f1")])
    project.pin(project.entity_of("c1"), "city", "Hull")
    project.flag(project.entity_of("g1"), "ask Sam")
    project.confirm([project.entity_of("a1"), project.entity_of("c1")])
    before = work(project)
    project.refresh(frame(ROWS[:1]), max_removed=1)
    if run_between:
        project.resolve()
    emptied = everything(project)

    changes = project.refresh(frame()) if action == "refresh" else project.add(frame(ROWS[1:]))
    assert work(project) == before
    assert (changes.unconfirmed, project.to_review()) == ((), [])
    assert "Back in the entities that they had before: 9 records." in changes.notes
    project.resolve()
    assert work(project) == before
    project.undo()
    project.undo()
    assert everything(project) == emptied


def test_a_decision_waits_until_its_last_record_is_back(project):
    project.answer("d1", "f1", False)
    for record in ("d1", "f1"):
        project.remove(record)
    for row in (ROWS[7], ROWS[8]):
        project.add(frame([row]))
    with pytest.raises(Conflict):
        project.answer("d1", "f1", True)


def test_what_was_decided_meanwhile_has_the_last_word(project):
    a, b = project.entity_of("a1"), project.entity_of("b1")
    project.confirm(a)
    project.pin(a, "city", "Hull")
    project.remove(["a3", "b2"])
    project.unconfirm(a)
    project.unpin(a, "city")
    project.confirm(b)
    project.refresh(frame())
    assert (project.entity_of("a3"), project.entity(a).confirmed) == (a, False)
    assert project.entity(a).pins == {}
    assert (project.entity(b).size, project.entity(b).confirmed) == (1, True)
    assert b in project.to_review()


def test_a_record_stays_apart_from_one_that_has_joined_its_entity(project):
    project.answer("a3", "g1", False)
    project.remove("a3")
    project.merge([project.entity_of("a1"), project.entity_of("g1")])
    project.refresh(frame())
    assert groups(project).startswith("a1 a2 g1|a3|")


def test_a_record_that_returns_changed_is_matched_again_or_reviewed(project):
    ids = entity_ids(project)
    project.pin(ids["g1"], "city", "Hull")
    project.remove(["a3", "d1", "g1"])
    project.refresh(edition(a3=ROWS[3][1:], d1={"city": "Deal"}, g1=HANA))
    assert entity_ids(project) == ids | {"a3": ids["b1"]}
    (change,) = project.review(ids["g1"]).records
    assert (change.before["name"], change.after["name"]) == (ROWS[9][1], HANA[0])


def test_a_new_record_follows_the_returning_one_that_it_matches(project):
    entity = project.entity_of("d1")
    project.remove("d1")
    project.refresh(edition(more=[("d2", *ROWS[7][1:])]))
    assert project.entity_of("d1") == project.entity_of("d2") == entity


def test_a_forgotten_record_comes_back_as_a_new_one(project):
    project.pin(entity := project.entity_of("d1"), "city", "Hull")
    project.remove("d1")
    project.forget()
    project.refresh(frame())
    assert project.entity_of("d1") != entity
    assert project.entity(project.entity_of("d1")).pins == {}


@pytest.mark.parametrize("pinned", [False, True])
def test_a_record_removed_before_the_first_run_gets_no_strangers_entity(fresh, pinned):
    if pinned:
        fresh.pin(fresh.entity_of("b1"), "city", "Hull")
    fresh.remove(["b1", "b2"])
    fresh.resolve()
    fresh.refresh(frame())
    if pinned:
        fresh.resolve()
    assert groups(fresh) == GROUPS
    assert fresh.entity(fresh.entity_of("b1")).pins == ({"city": "Hull"} if pinned else {})


def test_a_row_without_an_id_comes_back_by_its_content(tmp_path):
    table = frame().drop(columns="id")
    project = Project.create(tmp_path / "p", table)
    project.pin(project.entity_of("10"), "city", "Hull")
    before = work(project)
    project.refresh(table[:8])
    project.refresh(table[::-1])
    assert work(project) == before
