import pytest

from resolver.project import Project
from tests.project.tables import frame


@pytest.fixture
def fresh(tmp_path):
    """Not resolved: every record is alone."""
    return Project.create(tmp_path / "fresh.curator", frame(), id="id", who="ada")


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("template") / "t.curator", frame(), id="id")
    project.resolve()
    return project


@pytest.fixture
def project(template, tmp_path):
    """Resolved into `GROUPS`."""
    template.copy_to(tmp_path / "people.curator")
    return Project.open(tmp_path / "people.curator", who="ada")
