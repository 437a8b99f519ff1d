import pytest

from resolver import InputError, Project
from resolver.errors import OutputError
from resolver.project.store import baseline
from resolver.tables.changes import hashes
from tests.project.tables import HANA, edition, entity_ids
from tests.replaying import check_replay, folder


@pytest.fixture
def export(project, tmp_path):
    """Exports the project, checks that its changes replay, and returns them."""
    out = tmp_path / "out"
    assert project.export_all(out).is_first
    assert set(folder(out)["changes"]["change"]) == {"new"}

    def again():
        before = folder(out)
        project.export_all(out)
        return check_replay(before, folder(out))

    return again


def test_each_kind_of_change(project, export):
    was = entity_ids(project)
    assert export() == {}
    project.split(["a3"])
    project.merge([was["b1"], was["d1"]])
    project.pin(was["c1"], "city", "Leeds")
    project.refresh(edition(["g1"], [("h1", *HANA)]))
    now = entity_ids(project)
    assert export() == {
        was["a1"]: "records",
        now["a3"]: f"split_from {was['a1']}",
        was["b1"]: "records",
        was["d1"]: f"merged_into {was['b1']}",
        was["c1"]: "values",
        was["g1"]: "gone",
        now["h1"]: "new",
    }


def test_a_changed_record_is_listed_though_its_entity_keeps_its_values(project, export):
    project.refresh(edition(a3={"name": "Annabell Whitfield"}))
    assert export() == {project.entity_of("a1"): "records"}


def test_an_export_is_no_step_and_undo_counts_as_a_change(project, export):
    entity = project.entity_of("a1")
    project.split(["a3"])
    lone, revision, report = project.entity_of("a3"), project.revision, project.changes().sentence
    export()
    assert (project.revision, project.changes().sentence) == (revision, report)
    project.undo()
    assert export() == {entity: "records", lone: f"merged_into {entity}"}
    project.redo()
    assert export() == {entity: "records", lone: f"split_from {entity}"}


def test_only_a_whole_export_moves_the_baseline(project, export, tmp_path):
    confirmed, other = project.entity_of("a1"), project.entity_of("b1")
    for entity in (confirmed, other):
        project.pin(entity, "city", "Hull")
    project.confirm(confirmed)
    some = project.export_all(tmp_path / "some", confirmed_only=True)
    assert some.changes["entity_id"].tolist() == [confirmed]
    project.export_all(tmp_path / "kept", move_baseline=False)
    project.export("changes", tmp_path / "changes.csv")
    (tmp_path / "blocked" / "provenance.csv").mkdir(parents=True)
    with pytest.raises(OutputError):
        project.export_all(tmp_path / "blocked")
    assert export() == {confirmed: "values", other: "values"}


def test_forgetting_erases_digests_and_keeps_the_changes(project, export):
    def stored():
        with project._session.reading() as state:
            return baseline.read(state)

    was, before = entity_ids(project), stored()
    project.remove(["a3", "g1"])
    project.forget()
    after = stored()
    assert set(before.records) - set(after.records) == set(
        hashes(edition()["id"].to_numpy(object)[[2, 9]])
    )
    for name in ("records", "entities"):
        assert before.digests[name][was["g1"]] not in after.digests[name].to_numpy()
    assert export() == {was["a1"]: "records", was["g1"]: "gone"}


def test_a_copy_keeps_the_baseline(project, export, tmp_path):
    project.copy_to(tmp_path / "copy.curator")
    assert Project.open(tmp_path / "copy.curator").table("changes").empty


def test_a_project_is_exported_only_after_a_run(fresh, tmp_path):
    with pytest.raises(InputError, match="not been resolved"):
        fresh.export_all(tmp_path / "out")
