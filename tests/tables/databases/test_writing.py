import numpy as np
import pandas as pd
import pytest

from resolver import Database, InputError
from resolver.errors import OutputError
from resolver.project import Project
from resolver.tables.reading import read_table
from resolver.tables.writing.database import write_tables
from tests.tables.databases.test_reading import AWKWARD, TEXTS


def names(*values):
    return pd.DataFrame({"name": values})


def test_names_and_texts_come_back_as_they_went(db):
    frame = pd.DataFrame(dict.fromkeys([*AWKWARD, "x CHECK (1"], TEXTS))
    prefix = 'a"; DROP 5% '
    for _ in range(2):
        assert write_tables({"t": frame}, db.url, prefix) == []
        assert read_table(Database(db.url, prefix + "t")).frame.equals(frame)


def test_numbers_are_numbers_and_blanks_are_null(db):
    frame = pd.DataFrame({"n": [2**60, 1], "p": [0.25, np.nan], "v": ["=1+1", ""]})
    write_tables({"t": frame}, db.url)
    assert db("SELECT * FROM t") == [(2**60, 0.25, "=1+1"), (1, None, None)]


def test_names_that_the_database_would_confuse_are_told_apart(postgres):
    long = "Wie zufrieden waren Sie mit der Größe und der Lage des Zimmers "
    frame = pd.DataFrame([list("abcde")], columns=["Name", "name", long + "1", long + "2", "xmin"])
    for _ in range(2):
        assert len(write_tables({"t": frame}, postgres.url)) == 4
    assert postgres('SELECT "name (2)", * FROM t') == [tuple("babcde")]
    with pytest.raises(OutputError, match="too long"):
        write_tables({"t": frame}, postgres.url, long)


def test_a_second_export_keeps_views_and_may_change_columns(db):
    write_tables({"t": names("Ann"), "u": names("Ann")}, db.url)
    db("CREATE VIEW shown AS SELECT name FROM t")
    write_tables({"t": names("Bo"), "u": names("Bo").assign(town="York")}, db.url)
    assert (db("SELECT * FROM shown"), db("SELECT * FROM u")) == ([("Bo",)], [("Bo", "York")])


@pytest.mark.parametrize(
    "theirs",
    [
        ["DROP TABLE u", "CREATE TABLE u AS SELECT * FROM t"],
        ["DROP TABLE u", "CREATE VIEW u AS SELECT * FROM t"],
        ["DROP TABLE u", "ALTER TABLE v RENAME TO u"],
        ["ALTER TABLE u ADD COLUMN remark TEXT"],
    ],
)
def test_someone_elses_table_is_never_replaced(db, theirs):
    write_tables(dict.fromkeys("tuv", names("Ann")), db.url)
    db(*theirs)
    with pytest.raises(OutputError, match="'u' that Entity Curator did not write"):
        write_tables(dict.fromkeys("tu", names("Bo")), db.url)
    assert db("SELECT name FROM t UNION SELECT name FROM u") == [("Ann",)]


def test_a_table_in_another_letter_case_is_someone_elses(sqlite):
    sqlite("CREATE TABLE Entities (name)")
    with pytest.raises(OutputError, match="did not write"):
        write_tables({"entities": names("Ann")}, sqlite.url)


def test_totals_can_be_added_up(db):
    write_tables({"totals": pd.DataFrame({"total": ["-1063.50", "0.25", ""]})}, db.url, "a_")
    assert db("SELECT sum(total) FROM a_totals") == [(-1063.25,)]


def test_the_input_is_never_replaced(db):
    write_tables({"t": names("Ann")}, db.url)
    db("CREATE VIEW near AS SELECT * FROM t", "CREATE VIEW far AS SELECT * FROM near")
    for source in ({"table": "T"}, {"query": 'select * from "t"'}, {"table": "far"}):
        with pytest.raises(OutputError, match="would replace the input"):
            write_tables({"t": names("Bo")}, db.url, inputs=[Database(db.url, **source)])
    assert db("SELECT * FROM t") == [("Ann",)]


def test_a_project_file_is_not_written_to(tmp_path):
    path = Project.create(tmp_path / "p.curator", names("Ann")).path
    before = path.read_bytes()
    with pytest.raises(InputError, match="is an Entity Curator project"):
        write_tables({"t": names("Bo")}, f"sqlite:///{path}")
    assert path.read_bytes() == before


def interrupted(act):
    yield names("Bo")
    act()
    yield names("Cy")


def test_a_failure_leaves_the_earlier_tables_whole(db, tmp_path):
    def fail():
        raise KeyboardInterrupt

    write_tables(dict.fromkeys("tu", names("Ann")), db.url)
    for url in (db.url, f"sqlite:///{tmp_path / 'new.db'}"):
        later = {"t": names("Bo").assign(town="York"), "new": names("Bo"), "u": interrupted(fail)}
        with pytest.raises(KeyboardInterrupt):
            write_tables(later, url)
    assert (db.tables(), db("SELECT * FROM t, u")) == (["t", "u"], [("Ann", "Ann")])
    assert not (tmp_path / "new.db").exists()


def test_a_lost_connection_leaves_the_earlier_tables_whole(postgres):
    def cut():
        postgres(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )

    write_tables(dict.fromkeys("tu", names("Ann")), postgres.url)
    with pytest.raises(OutputError, match=r"connection.*Earlier results are as they were"):
        write_tables({"t": names("Bo"), "u": interrupted(cut)}, postgres.with_password)
    assert postgres("SELECT * FROM t, u") == [("Ann", "Ann")]


def test_a_prefix_may_name_a_schema(postgres):
    postgres("CREATE SCHEMA mart")
    for name in ("Ann", "Bo"):
        write_tables({"t": names(name)}, postgres.url, "mart.er_")
    assert postgres("SELECT * FROM mart.er_t") == [("Bo",)]
