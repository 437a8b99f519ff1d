import io
import json
from pathlib import Path

import pandas as pd
import pytest

import resolver
from resolver import Project
from tests.cli.conftest import MEMBERS
from tests.replaying import check_replay, folder
from tests.text.needs import needs_model

LATER = MEMBERS.replace("220 Dock Road", "9 Quay Side").replace(
    "m8,Yuki Brennan,2001-06-17,3 Orchard Way,0117 496 0412", "m9,Una Roe,,,"
)


def test_a_project_is_made_from_standard_input_run_and_exported(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(MEMBERS.encode())))
    said = cli("create p.curator - --id ref --ignore phone --threshold 0.6").err.splitlines()
    assert said[-1] == "8 records, 5 entities."
    assert len(said) == len(set(said)) < 25
    project = Project.open("p.curator")
    assert (project.settings.ignore, project.settings.threshold) == (("phone",), 0.6)
    assert "already exists" in cli("create p.curator members.csv", 1).err

    project.confirm(project.entity_of("m1"))
    status = json.loads(cli("status p.curator --json").out)
    assert [status[it] for it in ("records", "entities", "decisions_since_run")] == [8, 5, 1]
    cli("run p.curator")
    assert "decisions since run  0\n" in cli("status p.curator").out
    cli("report p.curator --out report.html")
    assert "has not been checked" in Path("report.html").read_text("utf-8")
    cli("export p.curator --out out --confirmed-only --format parquet")
    assert len(pd.read_parquet("out/clusters.parquet")) == 3
    assert "each entity as new" in cli("export p.curator --out out --format xlsx").err
    assert "whole export: none." in cli("export p.curator --out out --format jsonl").err


def test_two_tables_are_two_sources_that_are_refreshed_together_or_alone(cli, sqlite):
    members = pd.read_csv("members.csv", dtype=str)
    members[:4].to_sql("crm.eu", sqlite.url, index=False)
    members[4:].to_sql("shop", sqlite.url, index=False)
    cli("create p.curator --db sqlite:///crm.db --table crm.eu --table shop --id ref")
    sqlite(
        "UPDATE shop SET phone = NULL WHERE ref = 'm8'",
        "UPDATE \"crm.eu\" SET phone = '1' WHERE ref = 'm1'",
    )
    assert "2 to change" in cli("refresh p.curator --dry-run").err
    assert (
        "1 to change and 0 to remove; 3 unchanged"
        in cli("refresh p.curator --source-name shop").err
    )
    assert "1 to change and 0 to remove; 7 unchanged" in cli("refresh p.curator").err
    assert cli("status p.curator").out.count(sqlite.url) == 2
    cli("match p.curator crm.db --sheet shop --out-db sqlite:///found.db")
    assert len(pd.read_sql_table("matches", "sqlite:///found.db")) == 4
    assert "replace the input" in cli("match p.curator crm.db --out-db sqlite:///crm.db", 1).err


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_previous_gives_changes(cli, format):
    Path("may.csv").write_text(LATER)
    cli(f"resolve members.csv --id ref --out out --format {format}")
    before = folder(Path("out"))
    said = cli(f"resolve may.csv --id ref --out out --previous out/clusters.{format}").err
    assert "previous result: 1 new, 1 gone, 1 with other values." in said
    if before:
        assert len(check_replay(before, folder(Path("out")))) == 3


def test_previous_in_python(cli):
    may, first = (
        pd.read_csv(io.StringIO(LATER)),
        resolver.resolve(pd.read_csv("members.csv"), "ref"),
    )
    with pytest.raises(AttributeError, match="needs a previous result"):
        _ = first.changes
    changes = resolver.resolve(may, "ref", previous=first).changes
    assert sorted(changes["change"]) == ["gone", "new", "values"]
    by_ids = resolver.resolve(may, "ref", previous=first.clusters)
    assert sorted(by_ids.changes["change"]) == ["gone", "new"]
    assert "whose values alone have changed" in by_ids.notes[-1]


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("resolve postgresql://ann:elk@db/crm --out out", 1, "--db"),
        ("resolve members.csv --out postgresql://ann:elk@db/crm", 1, "--out-db"),
        ("resolve --db postgresql://ann:elk@db/crm --out out", 2, "--table or --query"),
        ("resolve members.csv --table t --out out", 2, "need --db"),
        ("resolve members.csv", 2, "--out DIR or --out-db"),
        ("create p.curator", 2, "Missing argument FILE"),
        ("create p.curator members.csv --id nothing", 1, "no column"),
    ],
)
def test_a_wrong_line_is_explained_and_leaves_nothing(cli, line, code, said):
    told = cli(line, code).err
    assert said in told
    assert "elk" not in told
    assert sorted(it.name for it in Path().iterdir()) == ["gold.csv", "members.csv"]


@needs_model
def test_documents_come_from_a_database_and_go_to_it(cli, sqlite):
    story = "Harriet Quill opened a shop in Leeds. She sells maps there."
    pd.DataFrame({"body": [story]}).to_sql("news", sqlite.url, index=False)
    cli(f"text resolve --db {sqlite.url} --table news --text-column body --out-db {sqlite.url}")
    assert ("Harriet Quill",) in sqlite("SELECT name FROM entities")
