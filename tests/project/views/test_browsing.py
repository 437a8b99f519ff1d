import io

import pandas as pd
import pytest

from resolver.errors import InputError, OutputError
from resolver.project import Project
from resolver.project.views import exports
from tests.project.tables import frame


@pytest.fixture
def curated(fresh):
    fresh.merge(["e1", "e2", "e3"])
    fresh.merge(["e4", "e5"])
    fresh.confirm("e4")
    fresh.flag("e8")
    fresh.pin("e9", "city", "Überlingen")
    return fresh


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"search": "CELINE york"}, "e6 e7"),
        ({"search": "hitfie"}, "e1"),
        ({"search": "uberlingen"}, "e9"),
        ({"search": "e5"}, "e4"),
        ({"search": "g1"}, "e10"),
        ({"search": "%"}, ""),
        ({"search": "'; .* ("}, ""),
        ({"status": "confirmed"}, "e4"),
        ({"status": "flagged"}, "e8"),
        ({"min_size": 2, "sort": "size"}, "e1 e4"),
        ({"min_size": 2, "sort": "size", "descending": False}, "e4 e1"),
        ({"min_disagreement": 0.01, "sort": "disagreement"}, "e4 e1"),
        ({"max_size": 1, "sort": "id", "offset": 1, "limit": 2}, "e7 e8"),
        ({"sort": "status", "limit": 1}, "e8"),
        ({"offset": 6}, "e4"),
        ({"offset": 99}, ""),
    ],
)
def test_browse(curated, options, expected):
    assert " ".join(curated.browse(**options).rows["entity_id"]) == expected


@pytest.mark.parametrize("sort", ["doubt", "size", "confidence", "status"])
def test_pages_add_up_to_the_whole_list_despite_ties_and_unknowns(curated, sort):
    pages = [curated.browse(sort=sort, offset=at, limit=2).rows for at in range(0, 8, 2)]
    whole = curated.browse(sort=sort, limit=None).rows
    assert pd.concat(pages)["entity_id"].tolist() == whole["entity_id"].tolist()


def test_an_entity_marks_what_differs(curated):
    entity = curated.entity("e3")
    assert (entity.id, entity.size, entity.canonical["name"]) == ("e1", 3, "Annabel Whitfield")
    assert entity.disagreement == round(1 / 12, 4)
    assert entity.differs.values.tolist() == [[False] * 4, [False] * 4, [True, False, False, False]]
    assert curated.entity("e1", offset=2).records.rows["record_id"].tolist() == ["a3"]


def test_entities_are_labelled_by_well_filled_columns(tmp_path):
    table = frame().assign(contact=["Rare Person"] + [""] * 9)[
        ["contact", "name", "city", "street"]
    ]
    table.loc[1, "name"] = ""
    labels = Project.create(tmp_path / "p", table).browse(sort="id", limit=2).rows["label"]
    assert labels.tolist() == ["Annabel Whitfield, 12 Harbour Lane", "Bristol"]


def test_the_doubtful_come_first(project):
    assert project.browse().rows["confidence"].is_monotonic_increasing


def test_explanations_say_what_kept_records_apart(project):
    assert project.explain("a1", "a2").probability > 0.5 > project.explain("a1", "d1").probability
    assert set(project.why("a3").shares) <= {"name", "street", "city", "phone"}
    rest, alone = project.entity_of("a1"), project.split(["a3"])
    reason = project.explain("a1", "a3")
    assert reason.sentence.startswith("Kept apart by your decision.")
    assert reason.decisions == (f"Split record a3 from {rest}",)
    assert project.explain_entities(rest, alone).decisions == reason.decisions
    assert project.why("a3").sentence == "This record is an entity on its own, by your decision."
    nearest = project.nearest(alone).rows
    assert nearest.loc[0, ["entity_id", "kept_apart"]].tolist() == [rest, "your decision"]


def test_the_heat_map_and_the_suggested_split(project):
    project.answer("a1", "d1", True)
    entity = project.entity_of("a1")
    heat = project.similarity(entity).set_index(["left", "right"])["probability"]
    assert len(heat) == 16
    assert heat["a1", "a2"] > 0.5 > heat["a1", "d1"] == pytest.approx(heat["d1", "a1"])
    assert project.suggest_split(entity) == []
    project.undo()
    assert project.suggest_split(entity) in (["a1"], ["a2"], ["a3"])
    project.split(["a3"])
    assert project.suggest_split(entity) == []


def test_exports_are_the_same_in_pieces(curated, monkeypatch):
    kinds = ("entities", "records", "clusters", "provenance")
    whole = [curated.export_bytes(what) for what in kinds]
    monkeypatch.setattr(exports, "PIECE", 3)
    assert [curated.export_bytes(what) for what in kinds] == whole


def test_only_the_confirmed_can_be_exported(curated, tmp_path):
    path = curated.export("records", tmp_path / "records.parquet", confirmed_only=True)
    assert pd.read_parquet(path)[["id", "entity_id"]].values.tolist() == [
        ["b1", "e4"],
        ["b2", "e4"],
    ]
    curated.unconfirm("e4")
    assert len(pd.read_csv(io.BytesIO(curated.export_bytes("entities", confirmed_only=True)))) == 0


def test_an_export_never_replaces_the_project(curated):
    with pytest.raises(OutputError, match="would replace"):
        curated.export("entities", curated.path, "csv")
    with pytest.raises(InputError, match="Cannot export"):
        curated.export_bytes("everything")


def test_cells_and_headers_stay_text(tmp_path):
    cells = ["007", "=1+1", "NA", 'a"b\n\x00', "東京都", "');DROP TABLE records;--"]
    table = pd.DataFrame({"status": cells, 'x"]$': cells})
    project = Project.create(tmp_path / "50% off?#.curator", table)
    assert project.head().values.tolist() == table.values.tolist()
    assert project.browse("京").frame()["input_status"].tolist() == ["東京都"]
    assert b"'=1+1" in project.export_bytes("entities")


@pytest.mark.parametrize("count", [0, 1])
def test_a_project_of_no_rows_or_one(tmp_path, count):
    project = Project.create(tmp_path / "p", frame().head(count), id="id")
    project.resolve()
    assert project.questions(3) == []
    assert len(project.clusters()) == len(project.entities()) == project.browse().total == count
    project.add(frame().tail(2))
    assert project.summary().entities == count + 2


def test_an_entity_is_found_by_its_label_its_note_and_words_of_several_records(curated):
    curated.flag("e6", "Ask Zoë")
    for entity in curated.browse().rows.itertuples():
        assert entity.entity_id in set(curated.browse(entity.label).rows["entity_id"])
    assert list(curated.browse("zoe york").rows["entity_id"]) == ["e6"]
    assert list(curated.browse("annabel anabel").rows["entity_id"]) == ["e1"]
    assert curated.browse("annabel okafor").total == 0


def test_the_next_doubtful_entity_is_the_first_unmarked_one_not_yet_seen(curated):
    waiting = list(curated.browse(status="new").rows["entity_id"])
    found = [curated.next_doubtful(waiting[:count]) for count in range(len(waiting) + 1)]
    assert found == [*waiting, None]


@pytest.mark.parametrize("share", [0, 2])
def test_later_words_are_found_in_any_record_of_what_the_first_found(curated, monkeypatch, share):
    monkeypatch.setattr("resolver.project.views.search._FEW", share)
    removed, *kept = curated.entity("e1").records.rows["record_id"]
    curated.remove([removed])
    merged = curated.entity_of(kept[0])
    words = " ".join(curated.records(kept).values.to_numpy().ravel())
    assert list(curated.browse(words).rows["entity_id"]) == [merged]
    assert curated.browse(f"{words} zq").total == 0
