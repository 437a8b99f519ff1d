import os

import pytest

from resolver.errors import InputError
from resolver.project import Home, Project, StoreError
from tests.project.tables import everything, frame


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def test_a_name_is_only_text(home):
    assert home.list() == []
    project = home.create("../**Q1** <b>", frame(), id="id")
    assert list(home.folder.iterdir()) == [project.path]
    home.rename(project.key, "顧客")
    (listing,) = home.list()
    assert (listing.key, listing.name, listing.records) == (project.key, "顧客", 10)
    with pytest.raises(InputError, match="no project"):
        home.open(f"../home/{project.key}")
    home.delete(project.key)
    assert list(home.folder.iterdir()) == []


def test_a_download_comes_back_with_its_history(home):
    project = home.create("People", frame(), id="id")
    project.merge(["e1", "e2"])
    twin = home.import_file(home.download(project.key))
    assert twin.key != project.key
    assert everything(twin) == everything(project)
    twin.undo()
    assert (twin.summary().entities, project.summary().entities) == (10, 9)


def test_a_broken_file_is_listed_with_its_problem_and_not_imported(home):
    project = home.create("People", frame(), id="id")
    with pytest.raises(StoreError, match="damaged"):
        home.import_file(home.download(project.key)[:40_000])
    (home.folder / "notes.curator").write_text("not a project")
    assert [listing.problem is None for listing in home.list()] == [True, False]
    home.delete("notes")
    assert len(home.list()) == 1


def test_creating_never_replaces_a_file_or_leaves_half_of_one(fresh, tmp_path):
    with pytest.raises(InputError, match="already exists"):
        Project.create(fresh.path, frame())
    with pytest.raises(InputError, match="no column"):
        Project.create(tmp_path / "other", frame(), ignore=["age"])
    assert list(tmp_path.iterdir()) == [fresh.path]


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits.")
def test_other_accounts_can_read_no_project_copy_or_projects_folder(home, tmp_path):
    project = home.create("People", frame(), id="id")
    project.copy_to(tmp_path / "copy")
    made = [project.path, tmp_path / "copy", home.import_file(project.path).path]
    assert (mode(home.folder), *map(mode, made)) == (0o700, 0o600, 0o600, 0o600)

    def after_opening(folder, file):
        home.folder.chmod(folder)
        project.path.chmod(file)
        Home(home.folder)
        return mode(home.folder), mode(project.path)

    assert after_opening(0o755, 0o644) == (0o700, 0o600)
    assert after_opening(0o775, 0o664) == (0o770, 0o660)
    (home.folder / "letter.txt").touch()
    assert after_opening(0o755, 0o644) == (0o755, 0o600)


def test_deleting_a_project_deletes_its_exports_and_no_others(home):
    projects = [home.create(name, frame(), id="id") for name in ("One", "Other")]
    for project in projects:
        project.export("entities", home.folder / "exports" / project.key / "entities.csv")
    home.delete(projects[0].key)
    assert [it.name for it in (home.folder / "exports").iterdir()] == [projects[1].key]
    home.delete(projects[1].key)
    assert list(home.folder.iterdir()) == []
