import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.project import IdsTaken, Project
from resolver.project.store.keys import Key
from resolver.tables.reading import read_records, read_tables
from tests.project.tables import HANA, ROWS, entity_ids, everything, frame, groups


def test_new_records_join_or_found_entities_and_nothing_else_moves(project):
    ids = entity_ids(project)
    project.pin(ids["b1"], "city", "Hull")
    report = project.add(frame([("b3", *ROWS[3][1:]), ("h1", *HANA), ("h2", *HANA)]))
    assert groups(project) == "a1 a2 a3|b1 b2 b3|c1 c2|d1|f1|g1|h1 h2"
    assert entity_ids(project).items() >= ids.items()
    assert project.entity(ids["b1"]).canonical["city"] == "Hull"
    assert report.sentence == "From 6 to 7 entities: 1 grown and 1 founded."
    assert project.changes().examples["change"].tolist() == ["grown", "founded"]
    assert project.browse("kobayashi").total == 1
    assert project.preview_threshold(0.5).sentence == "7 entities; none changed."


def test_a_later_batch_finds_an_earlier_one_unless_that_was_undone(project):
    before = everything(project)
    project.add(frame([("h1", *HANA)]))
    project.add(frame([("h2", *HANA)]))
    assert groups(project).endswith("|h1 h2")
    project.undo()
    project.undo()
    assert everything(project) == before
    assert project.browse("kobayashi").total == 0
    project.add(frame([("h2", *HANA)]))
    assert groups(project).endswith("|g1|h2")


def test_a_record_that_bridges_two_entities_becomes_the_next_question(project):
    project.split(["a3"])
    report = project.add(frame([("a4", "Annabelle Whitfield", *ROWS[0][2:])]))
    assert report.questions >= 1
    assert "a4" in project.questions(1)[0]
    assert project.entity_of("a1") != project.entity_of("a3")


def test_a_confirmed_entity_that_grows_needs_another_look(project):
    entity = project.entity_of("b1")
    project.confirm(entity)
    report = project.add(frame([("b3", *ROWS[3][1:])]))
    assert report.unconfirmed == project.changes().unconfirmed == (entity,)
    assert project.entity(entity).status == "new"
    project.split(["b3"])
    assert project.entity(entity).status == "confirmed"


def test_columns_match_in_any_case_and_order(fresh):
    fresh.add(pd.DataFrame({"City": ["Bath"], "ID": [7], "NAME": ["Ivo"]}))
    assert fresh.records(["7"]).values.values.tolist() == [["Ivo", "", "Bath", ""]]
    assert fresh.summary().unplaced == 11


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (frame([ROWS[0]]), "taken: 'a1'"),
        (frame([("h1", *HANA)]).assign(age=3), "no column 'age'"),
        (pd.DataFrame({"id": ["h1"]}), "none of the project's columns"),
    ],
)
def test_a_batch_that_does_not_fit_is_refused_whole(fresh, batch, message):
    with pytest.raises(InputError, match=message):
        fresh.add(batch)
    assert fresh.summary().records == len(ROWS)


def test_numbering_goes_on_and_an_empty_batch_is_no_step(tmp_path):
    project = Project.create(tmp_path / "p", pd.DataFrame({"name": ["Ann", "Bo"]}))
    project.add(pd.DataFrame({"name": ["Cy"], "age": [3]}), drop_unknown=True)
    revision = project.revision
    assert project.add(pd.DataFrame({"name": []})).records_added == 0
    assert (project.clusters()["record_id"].tolist(), project.revision) == (list("123"), revision)


def test_files_stay_sources_with_ids_of_their_own(tmp_path):
    files = [(f"{name}.csv", b"id,name\n1,Ann Lee\n") for name in ("crm", "shop", "fair")]
    project = Project.create(tmp_path / "p", read_records(files[:2], id="id"))
    project.add_files(files[2:])
    project.add(pd.DataFrame({"id": [1], "name": ["Bo"]}), source="desk")
    assert project.clusters()["record_id"].tolist() == ["crm:1", "shop:1", "fair:1", "desk:1"]
    assert project.source_names() == ["crm", "desk", "fair", "shop"]
    assert project.export_bytes("records").splitlines()[:2] == [
        b"record_id,id,name,entity_id",
        b"crm:1,1,Ann Lee,e1",
    ]
    with pytest.raises(InputError, match="Name the new records' source"):
        project.add(pd.DataFrame({"id": [2], "name": ["Di"]}))


def test_a_later_file_of_a_source_without_ids_goes_on_with_its_numbers(tmp_path):
    files = [("crm.csv", b"name\nAnn Lee\nBo Ek\n"), ("shop.csv", b"name\nCy Oz\n")]
    project = Project.create(tmp_path / "p", read_records(files))
    project.add_files([("crm.csv", b"name\nDi Fa\n"), ("Shop.csv", b"name\nEd Go\n")])
    assert list(entity_ids(project))[3:] == ["crm:3", "shop:2"]
    project.remove(["crm:3"])
    project.forget()
    project.add_files([("crm.csv", b"name\nFe Hu\n")])
    assert list(entity_ids(project))[3:] == ["shop:2", "crm:6"]


def test_taken_ids_lead_to_a_refresh_or_to_new_ids(fresh):
    later = frame([("a1", *HANA)])
    with pytest.raises(IdsTaken, match=r"refresh the project.*renumber"):
        fresh.add(later)
    assert fresh.add(later, renumber=True).notes == (
        "The new table: 1 record got an id of ours, 'new-1'.",
    )
    assert fresh.refresh(later, keep_missing=True).records_changed == 1
    assert fresh.records(["a1", "new-1"]).values["name"].tolist() == [HANA[0]] * 2


def test_a_file_without_the_id_or_the_source_column_is_given_both(tmp_path):
    project = Project.create(tmp_path / "p", frame().assign(origin="crm"), "id", "origin")
    fair = [("fair.csv", b"name,city\nIvo Tam,Bath\n")]
    assert project.add_files(fair).notes == (
        "fair.csv: 1 record got an id of ours, 'new-1'.",
        "fair.csv has no column 'origin', so its new records have the source 'fair'.",
    )
    project.add_files([("more.csv", b"name,city\nJo Um,Bath\n")], source="CRM")
    assert project.records(["new-1", "new-2"]).rows["source"].tolist() == ["fair", "crm"]


def test_unknown_columns_are_mapped_or_dropped(fresh):
    later = pd.DataFrame({"id": ["h1"], "Full name": ["Ivo Tam"], "age": [3]})
    fresh.add(later, map={"full name": "name"}, drop_unknown=True)
    assert fresh.records(["h1"]).values.values.tolist() == [["Ivo Tam", "", "", ""]]


@pytest.mark.parametrize("name", ["fresh", "project"])
def test_the_same_file_twice_gets_a_warning_and_a_refresh_takes_only_what_is_new(name, request):
    project = request.getfixturevalue(name)
    file = [("fair.csv", b"name,city\nIvo Tam,Bath\nJo Um,Ely\n")]
    assert project.preview_add(read_tables(file)).warnings == ()
    project.add_files(file)
    with pytest.warns(UserWarning, match="in the project already"):
        project.add_files(file)
    project.undo()
    longer = read_tables([("fair.csv", file[0][1] + b"Kai Vos,Rye\n")])
    assert project.refresh(longer, keep_missing=True).records_added == 1


def test_where_rows_repeat_anyway_only_the_same_rows_in_order_get_the_warning(tmp_path):
    towns = pd.DataFrame({"town": ["Bath", "Ely", "Ely", "Bath", "Ely", "Bath"]})
    project = Project.create(tmp_path / "p", towns)
    assert [len(project.preview_add(it).warnings) for it in (towns, towns[::-1])] == [1, 0]


def test_an_addition_stores_only_its_own_index_entries(project):
    for number in range(3):
        project.add(frame([(f"h{number}", *HANA)]))
    with project._session.reading() as state:
        (size,) = {len(part.read()) for part in state.series(Key.INDEX_ADDED)}
    assert size > 0
