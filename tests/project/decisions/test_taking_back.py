"""Taking back a mark or a merge leaves nothing of it, and removal says what it leaves."""

import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.project import Project
from tests.project.tables import groups


def test_unconfirming_gives_the_doubt_back(project):
    entity, before = project.entity_of("a1"), project.clusters()
    assert project.entity(entity).confidence < 1
    for _ in range(2):
        project.confirm(entity)
    project.unconfirm(entity)
    assert project.clusters().equals(before)


def test_it_is_scored_again_once_the_history_is_forgotten(project):
    entity = project.entity_of("a1")
    project.confirm(entity)
    project.forget()
    project.unconfirm(entity)
    assert 0 < project.entity(entity).confidence < 1


def test_unpinning_in_a_confirmed_entity_gives_the_whole_address_back(tmp_path):
    rows = [("Ann Lee", "7 Mill Road", "Leeds")] * 2 + [("Ann Lee", "45 Abbey Walk", "York")]
    project = Project.create(tmp_path / "p", pd.DataFrame(rows, columns=["name", "street", "city"]))
    entity = project.merge(["e1", "e2", "e3"])
    project.resolve()
    project.pin(entity, "street", "45 Abbey Walk")
    project.confirm(entity)
    assert tuple(project.entity(entity).canonical.values()) == rows[2]
    project.unpin(entity, "street")
    assert tuple(project.entity(entity).canonical.values()) == rows[0]
    assert project.entity(entity).confirmed


def test_a_split_into_groups_is_one_step_that_a_run_keeps(project):
    leaving, labels = ["a3", "a2"], ["x", "y"]
    assert len(project.preview_split(leaving, groups=labels).entities.rows) == 3
    assert project.split(leaving, groups=labels) == project.entity_of("a3")
    assert groups(project).startswith("a1|a2|a3|")
    project.undo()
    assert groups(project).startswith("a1 a2 a3|")
    project.split(["a1", "a2", "a3"], groups=["x", "y", "z"])
    project.resolve()
    assert groups(project).startswith("a1|a2|a3|")
    with pytest.raises(InputError, match="one label"):
        project.split(["b1"], groups=labels)


def test_the_values_that_outlast_a_removal_are_named(project):
    entity = project.entity_of("a1")
    assert project.kept_values(["a1", "a2"]) == []
    project.confirm(entity)
    assert project.kept_values(["a1"]) == project.kept_values(["a1", "a2", "a3"]) == []
    assert project.kept_values(["a1", "a2"]) == [(entity, "name", "Annabel Whitfield")]
    project.remove(["a1", "a2"])
    assert project.entity(entity).canonical["name"] == "Annabel Whitfield"
