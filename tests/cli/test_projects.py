from pathlib import Path

import pandas as pd
import pytest

from resolver.project import Project
from tests.cli.conftest import MEMBERS

LATER = (
    "".join(it for it in MEMBERS.splitlines(True) if it[:2] not in ("m1", "m2", "m3"))
    .replace("220 Dock Road", "9 Quay Side")
    .replace("ref,name,born,street,phone\n", "ref,name,born,street,phone\nm9,Una Roe,,,\n")
)


@pytest.fixture
def project(cli):
    Path("may.csv").write_text(LATER)
    project = Project.create("p.curator", pd.read_csv("members.csv", dtype=str), id="ref")
    project.resolve()
    return project


def entities(path):
    return dict(
        pd.read_csv(path, dtype=str, keep_default_na=False)[["record_id", "entity_id"]].values
    )


def test_a_project_is_refreshed_matched_against_and_made_to_forget(cli, project):
    assert "refresh the project" in cli("add p.curator may.csv", code=1).err
    counts = "1 record to add, 1 to change and 3 to remove; 4 unchanged."
    assert counts in cli("refresh p.curator may.csv --dry-run").err
    assert project.summary().records == 8
    cli("refresh p.curator may.csv --keep-missing")
    assert project.summary().records == 9
    assert "Undone: Refreshed" in cli("undo p.curator").err
    assert counts in cli("refresh p.curator may.csv --max-removed 0.4").err

    revision = project.revision
    assert "8 rows, 5 with a match" in cli("match p.curator members.csv --out found").err
    found = entities("found/matches.csv")
    assert (found["m1"], found["m7"], project.revision) == ("", project.entity_of("m7"), revision)

    cli("remove p.curator m9")
    assert "4 removed records and 3 steps" in cli("forget p.curator", code=1).err
    assert b"Quill" in Path("p.curator").read_bytes()
    cli("forget p.curator --yes")
    assert b"Quill" not in Path("p.curator").read_bytes()


def test_a_file_with_few_of_the_rows_is_refused_even_with_yes(cli, project):
    Path("few.csv").write_text("Number;Name\nm8;Yuki Brennan\n")
    command = "refresh p.curator few.csv --map number=ref"
    assert "would be refused" in cli(f"{command} --dry-run").err
    said = cli(f"{command} --yes", code=1).err
    assert said.count("the file lacks 7 of 8") == said.count("--max-removed 0.88") == 1
    assert project.summary().records == 8


def test_previous_keeps_entity_ids_from_run_to_run(cli):
    Path("may.csv").write_text(LATER)
    cli("resolve members.csv --id ref --out out")
    before = entities("out/clusters.csv")
    cli("resolve may.csv --id ref --out out --previous out/clusters.csv")
    assert entities("out/clusters.csv") == {"m9": "e6"} | {
        it: before[it] for it in before if it > "m3"
    }
    assert pd.read_csv("out/entities.csv")["entity_id"].tolist() == ["e6", "e2", "e3", "e4", "e5"]
    assert "no column entity_id" in cli("resolve may.csv --out out --previous may.csv", 1).err


@pytest.mark.parametrize("moved", ["the folder", "the clusters"])
def test_previous_gives_a_vanished_entitys_id_to_no_stranger(cli, moved):
    few = "".join(MEMBERS.splitlines(True)[:3])
    Path("may.csv").write_text(few)
    Path("june.csv").write_text(few + "m9,Una Roe,,,\n")
    cli("resolve members.csv --id ref --out out")
    given = entities("out/clusters.csv").values()
    cli("resolve may.csv --id ref --out out --previous out/clusters.csv")
    if moved == "the folder":
        previous = Path("out").rename("old") / "clusters.csv"
    else:
        previous = Path("out/clusters.csv").rename("old.csv")
    cli(f"resolve june.csv --id ref --out out --previous {previous}")
    assert entities("out/clusters.csv")["m9"] not in given
