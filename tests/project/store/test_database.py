import gzip
import os
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from benchmarks.kills import survive
from benchmarks.store import HARMLESS, REPORTED, exports, flipped, outcome
from resolver import Conflict
from resolver.errors import InputError
from resolver.project import Home, Project, StoreError
from resolver.project.store import database
from tests.project.tables import GROUPS, edition, everything, frame, groups

FORMATS = Path(__file__).parents[2] / "formats"


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "not an Entity Curator project"),
        (lambda data: b"id,name\n" * 100, "not an Entity Curator project"),
        (lambda data: data[:68] + bytes(4) + data[72:], "not an Entity Curator project"),
        (lambda data: data[:60] + (99).to_bytes(4) + data[64:], "newer Entity Curator"),
        (lambda data: data.replace(b"CREATE TABLE log", b"CREATE \xffABLE log"), "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:65536] + b"\xff" * 16384 + data[81920:], "damaged"),
        (lambda data: data.replace(b'"count": 10', b'"count": 11'), "damaged"),
    ],
)
def test_a_spoilt_file_gets_a_message_and_is_left_untouched(fresh, tmp_path, spoil, message):
    path, data = tmp_path / "other" / "spoilt.curator", spoil(fresh.path.read_bytes())
    path.parent.mkdir()
    path.write_bytes(data)
    with pytest.raises(StoreError, match=message):
        Project.open(path)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], data)


def test_a_missing_record_is_noticed(fresh):
    execute(fresh.path, "DELETE FROM records WHERE id = 'b1'")
    for read in (fresh.entities, fresh.clusters):
        with pytest.raises(StoreError, match="damaged"):
            read()


@pytest.fixture
def curated(project):
    project.pin(project.entity_of("b1"), "city", "Hull")
    project.split(["a3"])
    project.refresh(edition(g1={"city": "Oban"}))
    return project


@pytest.mark.parametrize(
    "stored",
    [b'"Dover', b'"Oban', b'"value": "Hull', b'"together": [2', b"Split record a3", b"head"],
    ids=["record", "revision", "pin", "decision", "log", "meta"],
)
def test_a_flipped_bit_is_reported_on_opening_and_on_import(curated, tmp_path, stored):
    data, path = curated.path.read_bytes(), tmp_path / "flipped.curator"
    path.write_bytes(data.replace(stored, stored[:-1] + bytes([stored[-1] ^ 1])))
    assert outcome(path, exports(curated)) == REPORTED


def test_no_flipped_bit_changes_an_export_without_a_message(curated):
    assert flipped(curated, 12).keys() <= {REPORTED, HARMLESS}


def test_a_later_step_does_not_seal_damage_in(curated):
    execute(curated.path, "UPDATE decisions SET body = replace(body, 'Hull', 'Hulk')")
    curated.flag(curated.entity_of("d1"))
    with pytest.raises(StoreError, match="damaged"):
        Project.open(curated.path)


@contextmanager
def ordinary_user(folder):
    """Root may write to any file, so it hands the folder to another user and acts as that."""
    if not hasattr(os, "geteuid"):
        pytest.skip("Read-only folders need POSIX.")
    own = os.geteuid()
    for path in () if own else (folder, *folder.rglob("*")):
        os.chown(path, 65534, -1)
    os.seteuid(own or 65534)
    try:
        yield
    finally:
        os.seteuid(own)


@pytest.fixture
def folder():
    """Unlike pytest's own folders, another user can reach it."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def test_a_project_that_was_read_only_can_be_changed_again(project, folder):
    project.copy_to(path := folder / "p.curator")
    project.flag("e1")
    with ordinary_user(folder):
        path.chmod(0o444)
        with pytest.raises(StoreError, match="read-only"):
            Project.open(path).flag("e1")
        assert list(folder.iterdir()) == [path]
        # Any other reader leaves these behind, with the project's mode.
        execute(path, "SELECT 1 FROM meta")
        assert not any(os.access(it, os.W_OK, effective_ids=True) for it in folder.iterdir())
        assert len(list(folder.iterdir())) == 3
        path.chmod(0o644)
        Project.open(path).flag("e1")
        assert Project.open(path).entity("e1").flagged


@pytest.mark.parametrize("version", [1, 2])
def test_a_project_in_a_read_only_folder_is_viewed_and_imported(project, folder, version):
    (folder / "shelf").mkdir()
    path = folder / "shelf" / "p.curator"
    data = gzip.decompress((FORMATS / "project-1.curator.gz").read_bytes())
    path.write_bytes(data := data if version == 1 else project.path.read_bytes())
    expected = groups(Home(folder / "first").import_file(path))
    with ordinary_user(folder):
        path.parent.chmod(0o555)
        assert groups(Project.open(path)) == expected
        with pytest.raises(StoreError, match="read-only"):
            Project.open(path).undo()
        assert Home(folder / "home").import_file(path).undo()
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], data)


def test_every_connection_flushes_fully_and_leaves_checkpoints_to_the_last(fresh):
    with database.connected(fresh.path) as db:
        names = ("synchronous", "fullfsync", "wal_autocheckpoint")
        assert [db.execute(f"PRAGMA {it}").fetchone()[0] for it in names] == [2, 1, 0]
        fresh.flag("e1")
        assert database.companions(fresh.path)[0].stat().st_size
    assert list(fresh.path.parent.iterdir()) == [fresh.path]


def test_opening_a_missing_file_does_not_create_it(tmp_path):
    with pytest.raises(InputError, match="no project"):
        Project.open(tmp_path / "nothing")
    assert list(tmp_path.iterdir()) == []


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource", reason="Limiting file sizes needs POSIX.")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("room", [1_000, 40_000, 100_000])
def test_a_full_disk_leaves_the_project_as_it_was(project, room):
    project.split(["a3"])
    before = everything(project)
    for action in (lambda: project.split(["b1"]), project.resolve):
        with pytest.raises(StoreError, match="disk"), files_limited_to(room):
            action()
        assert everything(project) == before
    project.split(["b1"])


def test_kills_lose_no_acknowledged_decision(tmp_path):
    outcome = survive(tmp_path, kills=3, rows=30, actions=("remove", "refresh", "forget"))
    assert outcome.faults == []
    assert outcome.acknowledged >= 3


def test_a_project_of_format_1_opens_whole(tmp_path):
    """The kept file lacks the matcher's cache, which is no part of the format."""
    path = tmp_path / "kept.curator"
    path.write_bytes(gzip.decompress((FORMATS / "project-1.curator.gz").read_bytes()))
    project = Project.open(path)
    assert groups(project) == "a1 a2|a3|b1 b2 b3|c1 c2|d1 f1|g1"
    rows = project.browse(sort="size", limit=None).frame().set_index("city")
    assert rows.loc["Hull", "record_count"] == 3
    assert rows.loc[["York", "Perth"], "status"].tolist() == ["confirmed", "flagged"]
    assert project.settings.column("name").rule == "longest"
    assert (project.name, project.gold().records, project.browse("okafor").total) == ("Kept", 10, 1)
    assert "road" in project.aliases()["left"].tolist()
    assert project.model.system == "joint"
    assert project.explain("a1", "a3").sentence.startswith("Kept apart by your decision")
    with pytest.raises(Conflict, match="Split record a3"):
        project.answer("a1", "a3", True)
    assert project.redo() == "Skipped the question on a1 and g1"
    project.resolve()
    project.add(frame().head(1).assign(id="a4"))
    while not project.summary().undo.startswith("Resolved: 10 records became 6 entities"):
        project.undo()
    assert groups(project) == GROUPS
