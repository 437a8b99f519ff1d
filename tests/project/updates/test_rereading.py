import pandas as pd
import pytest

import resolver
from resolver import Database, InputError, Project
from resolver.errors import OutputError
from tests import postgresql
from tests.project.tables import HANA, ROWS, contents, frame


def fill(db, table="members", rows=ROWS):
    frame(rows).to_sql(table, db.with_password, index=False, if_exists="replace")


def test_a_project_remembers_its_table_without_the_password(postgres, tmp_path):
    fill(postgres)
    source = Database(postgres.with_password, "members")
    project = Project.create(tmp_path / "p.curator", source, id="id")
    fill(postgres, rows=[*ROWS, ("h1", *HANA)])
    assert project.preview_refresh().added == project.refresh().records_added == 1
    assert [it.database for it in project.origins()] == [Database(postgres.url, "members")]
    assert postgresql.PASSWORD.lower().encode() not in contents(project.path)


def test_a_refresh_remembers_a_whole_table_and_how_its_columns_are_taken(project, sqlite):
    with pytest.raises(InputError, match="remembers no database"):
        project.refresh()
    fill(sqlite)
    fill(sqlite, "few", [("h1", *HANA)])
    sqlite("ALTER TABLE members RENAME city TO town", "ALTER TABLE members ADD remark")
    whole = Database(sqlite.url, "members")
    project.refresh(whole, map={"town": "city"}, drop_unknown=True)
    project.refresh(Database(sqlite.url, "few"), keep_missing=True)
    project.refresh(Database(sqlite.url, "few"), max_removed=1, announce=lambda _: None)
    project.undo()
    assert [it.database for it in project.origins()] == [whole]
    sqlite("UPDATE members SET town = 'Hull' WHERE id = 'd1'")
    done = project.refresh()
    assert (done.records_changed, done.records_removed) == (1, 1)


def test_an_emptied_table_removes_nothing(project, sqlite):
    fill(sqlite, rows=[])
    with pytest.raises(InputError):
        project.refresh(Database(sqlite.url, "members"))
    assert (project.summary().records, project.origins()) == (len(ROWS), [])


def test_python_resolves_from_a_database_and_into_it(sqlite):
    fill(sqlite)
    first = resolver.resolve(Database(sqlite.url, "members"), id="id")
    first.to_database(sqlite.url, "er_")
    assert pd.read_sql_table("er_clusters", sqlite.url).equals(first.clusters)
    again = resolver.resolve(Database(sqlite.url, "er_records"), id="id")
    with pytest.raises(OutputError, match="would replace the input"):
        again.to_database(sqlite.url, "er_")
