import sys
import traceback
from pathlib import Path

import pytest

from resolver import Database, InputError
from resolver.errors import LimitError
from resolver.tables.databases import urls
from resolver.tables.reading import ReadOptions, read_records, read_table
from tests import postgresql

AWKWARD = ['say "hi"; DROP TABLE t; --', "50%(x)s :now", "select", "Größe ?"]
TEXTS = ["\ufeffa", 'a,"b"\n\\N', "\\.", "", " NULL ", "007", "\r\n"]


def quote(name):
    return '"' + name.replace('"', '""') + '"'


def rows(source):
    return read_table(source).frame.to_numpy().tolist()


def test_values_arrive_as_the_database_shows_them(db):
    db(
        "CREATE TABLE t (id BIGINT, price NUMERIC(12, 2), day DATE, share FLOAT)",
        "INSERT INTO t VALUES (9007199254740993, 19.99, '1958-04-12', 0.1)",
        "INSERT INTO t VALUES (NULL, NULL, NULL, NULL)",
    )
    assert rows(Database(db.url, "T")) == [
        ["9007199254740993", "19.99", "1958-04-12", "0.1"],
        [""] * 4,
    ]


def test_postgresql_keeps_zeros_and_dates_that_python_lacks(postgres):
    url = postgres.url + "?options=-cDateStyle%3DGerman"
    query = "SELECT 1.50, 10::numeric ^ 30, 'infinity'::date, date '2020-03-04', '{\"a\": 1}'::json"
    ((price, large, *others),) = rows(Database(url, query=query))
    assert (price, large[:32]) == ("1.50", "1" + "0" * 30 + ".")
    assert others == ["infinity", "2020-03-04", '{"a": 1}']


def test_every_text_survives_each_batch(db, monkeypatch):
    monkeypatch.setattr("resolver.tables.database_rows.BATCH_ROWS", 1)
    monkeypatch.setattr("resolver.tables.databases.postgresql._BATCH_BYTES", 1)
    values = ", ".join(f"('{it}')" for it in TEXTS)
    db("CREATE TABLE t (v TEXT)", f"INSERT INTO t VALUES {values}, (NULL)")
    assert rows(Database(db.url, "t")) == [[it] for it in (*TEXTS, "")]


def test_awkward_names_are_only_names(db):
    name, columns = 'a.b "c" 5%; --', ", ".join(f"{quote(it)} TEXT" for it in AWKWARD)
    db(
        f"CREATE TABLE {quote(name)} ({columns})",
        f"INSERT INTO {quote(name)} VALUES ('1', '2', '3', '4')",
    )
    assert read_table(Database(db.url, name)).frame.to_dict("records") == [
        dict(zip(AWKWARD, "1234", strict=True))
    ]
    with pytest.raises(InputError, match=r"has no table .* It has 'a\.b"):
        read_table(Database(db.url, f"{quote(name)}; DROP TABLE x"))


def test_a_view_in_another_schema(postgres):
    postgres("CREATE SCHEMA crm", "CREATE VIEW crm.people AS SELECT 'Ann' AS name")
    assert rows(Database(postgres.url, "crm.people")) == [["Ann"]]


def test_a_query_as_people_type_it(db):
    query = "-- May\nWITH a AS (SELECT '5%; :x' AS v) SELECT v, v FROM a; -- done\n"
    frame = read_table(Database(db.url, query=query)).frame
    assert frame.to_dict("records") == [{"v": "5%; :x", "v (2)": "5%; :x"}]


def test_a_query_cannot_change_the_database(db, tmp_path):
    db("CREATE TABLE t (v INTEGER)", "INSERT INTO t VALUES (1)")
    queries = [
        "DELETE FROM t",
        "SELECT 1; COMMIT; DELETE FROM t",
        "SELECT 1) TO STDOUT; COMMIT; DELETE FROM t; COPY (SELECT 1",
        "WITH gone AS (DELETE FROM t RETURNING v) SELECT * FROM gone",
        "WITH a AS (SELECT 1) DELETE FROM t RETURNING v",
        "SELECT * INTO copied FROM t",
        f"VACUUM INTO '{tmp_path / 'copy.db'}'",
        "SELECT emptied()",
    ]
    if db.url.startswith("postgres"):
        db("CREATE FUNCTION emptied() RETURNS int AS 'DELETE FROM t RETURNING v' LANGUAGE sql")
    for query in queries:
        with pytest.raises(InputError):
            read_table(Database(db.url, query=query))
    assert (db("SELECT v FROM t"), db.tables()) == ([(1,)], ["t"])
    assert not (tmp_path / "copy.db").exists()


@pytest.mark.parametrize(
    ("failing", "said"),
    [
        ("1 / (i - 9000)", "division by zero"),
        ("pg_terminate_backend(pg_backend_pid())", "connection"),
    ],
)
def test_a_failure_in_the_middle_gives_no_part_of_the_rows(postgres, failing, said):
    query = f"SELECT i, CASE WHEN i = 9000 THEN {failing} END FROM generate_series(1, 20000) AS i"
    with pytest.raises(InputError, match=f"Cannot read from .*{said}"):
        read_table(Database(postgres.url, query=query))


def test_an_empty_table_is_named(db):
    db("CREATE TABLE members (name TEXT)")
    with pytest.raises(InputError, match=r"^members: there are no records\.$"):
        read_records([Database(db.url, "members")])


def test_reading_stops_at_the_limit(db, monkeypatch):
    monkeypatch.setattr("resolver.tables.limits.ROWS", 10)
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    with pytest.raises(LimitError, match="10 rows"):
        read_table(Database(db.url, query=endless))


@pytest.mark.parametrize("spelling", ["{user}:elk-77@{rest}", "{user}@{rest}?password=elk-77"])
def test_a_wrong_password_is_explained_and_not_repeated(postgres, spelling):
    user, rest = postgres.url.split("@")
    source = Database(spelling.format(user=user, rest=rest), "t")
    with pytest.raises(InputError, match="password authentication failed") as raised:
        read_table(source)
    assert "elk-77" not in "".join(traceback.format_exception(raised.value)) + f"{source!r}{source}"


def test_the_password_comes_from_the_url_or_the_environment(postgres, monkeypatch):
    monkeypatch.delenv(urls.PASSWORD)
    with pytest.raises(InputError, match=urls.PASSWORD):
        read_table(Database(postgres.url, query="SELECT 1"))
    table = read_table(Database(postgres.with_password, query="SELECT 1"))
    assert postgresql.PASSWORD not in table.summary() + repr(table)


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("ann:elk@db/crm", "not a database URL"),
        ("postgresql://ann:elk/crm", "not a database URL"),
        ("postgresql://ann:big@elk@db/crm", "%40"),
        ("postgre://ann:elk@db/crm", "knows no database 'postgre'"),
        ("mysql://ann:elk@db/crm", r"extra \[mysql\]"),
        ("sqlite:///nowhere.db", "no such file"),
    ],
)
def test_a_url_that_cannot_work_is_explained(url, said, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(InputError, match=said) as raised:
        read_table(Database(url, "t"))
    assert "elk" not in str(raised.value)
    assert not list(tmp_path.iterdir())


def test_a_password_in_an_odbc_string_is_left_out():
    url = "mssql+pyodbc:///?odbc_connect=SERVER%3Ddb%3BPWD%3D%7Belk%3Bowl%7D%3BUID%3Dann"
    assert Database(url, "t").without_password().url.endswith("=SERVER%3Ddb%3BUID%3Dann")


def test_a_sqlite_file_is_read_like_a_workbook(sqlite, tmp_path):
    sqlite("CREATE TABLE b (v)", "CREATE TABLE a (w)", "INSERT INTO b VALUES (1)")
    upload = "crm.db", Path(tmp_path, "crm.db").read_bytes()
    first = read_table(upload)
    assert (list(first.frame), first.sheets) == (["w"], ("a", "b"))
    assert "also has 'b'" in first.notes[0]
    assert read_table(upload, ReadOptions(sheet="B")).frame.to_dict("list") == {"v": ["1"]}
