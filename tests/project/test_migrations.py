"""Each kept project was made by the release of its format, whose exports at each of its steps are
in the JSON file beside it. That of format 1 has its last two steps undone, and lacks the matcher's
cache."""

import gzip
import io
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from resolver import Conflict
from resolver.project import Home, Project
from resolver.project.store import parts
from resolver.project.store.database import FORMAT
from tests.project.tables import HANA, edition, frame

FORMATS = Path(__file__).parents[1] / "formats"
SHOWN = json.loads((FORMATS / "project-1-confirmed.json").read_text())
HEAD = len(SHOWN) - 3
DYING = """
import os, sys
from resolver.project import Project
from resolver.project.store import database

real = database.set_format
database.set_format = lambda *arguments: (real(*arguments), os._exit(9))
Project.open(sys.argv[1])
"""


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.curator"
    path.write_bytes(gzip.decompress((FORMATS / "project-1-confirmed.curator.gz").read_bytes()))
    return path


def shown(project):
    return project.export_bytes("provenance").decode()


def stored(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def test_every_step_shows_the_values_that_format_1_showed(old):
    project = Project.open(old)
    assert (stored(old)[0], shown(project)) == (FORMAT, SHOWN[HEAD])
    assert not project.summary().settings_changed
    while project.redo():
        pass
    for expected in reversed(SHOWN):
        assert shown(project) == expected
        project.undo()


def test_confirmed_values_then_outlast_new_rules_and_runs(old):
    project = Project.open(old)
    approved = project.export_bytes("entities", confirmed_only=True)
    assert b"Elm Trading Company,York" in approved
    assert b"Fir Trading Company,Sandwich" in approved
    project.configure_column("firm", rule="vote")
    project.resolve()
    assert project.export_bytes("entities", confirmed_only=True) == approved
    project.unconfirm("e13")
    assert project.entity("e13").canonical["firm"] == "Elm"


def test_a_rule_that_format_1_learned_from_pins_becomes_a_setting(old):
    with closing(sqlite3.connect(old)) as db, db:
        # What is derived from a step is cached by its token, and other tests open this file too.
        for table in ("steps", "log"):
            db.execute(f"UPDATE {table} SET token = 'changed' || token")
        for part in parts.series(db, "rules", 0, len(SHOWN)):
            rules = part.json()
            rules["fitted"]["town"] |= {"rule": "longest", "reason": "Learned from 3 picks."}
            parts.write(db, "rules", part.step, json.dumps(rules).encode())
    project = Project.open(old)
    assert not project.summary().settings_changed
    project.resolve()
    assert project.rules["town"].rule == project.settings.column("town").rule == "longest"


def test_an_upgrade_happens_once_and_a_kill_leaves_the_old_file(old):
    before = stored(old)
    assert (
        subprocess.run([sys.executable, "-c", DYING, old], cwd=FORMATS.parents[1]).returncode == 9
    )
    assert stored(old) == before
    assert shown(Project.open(old)) == SHOWN[HEAD]
    upgraded = stored(old)
    Project.open(old)
    assert stored(old) == upgraded


def test_listing_and_importing_leave_the_original_in_its_format(old, tmp_path):
    before = stored(old)
    assert [(it.name, it.entities) for it in Home(tmp_path).list()] == [("Firms", 6)]
    assert shown(Home(tmp_path / "home").import_file(old)) == SHOWN[HEAD]
    assert stored(old) == before


def kept(name, folder):
    path = folder / f"{name}.curator"
    path.write_bytes(gzip.decompress((FORMATS / f"{name}.curator.gz").read_bytes()))
    return Project.open(path), json.loads(
        gzip.decompress((FORMATS / f"{name}.json.gz").read_bytes())
    )


@pytest.mark.parametrize("name", ["2", "2-trained", "2-text", "3", "3-text", "4"])
def test_a_kept_project_shows_at_every_step_what_it_showed(name, tmp_path):
    project, then = kept(f"project-{name}", tmp_path)

    def tables():
        return {it: project.export_bytes(it).decode() for it in then["steps"][0]}

    assert (stored(project.path)[0], tables()) == (FORMAT, then["steps"][then["head"]])
    assert project.log(limit=None)["summary"].tolist() == then["log"]
    while project.redo():
        pass
    for expected in reversed(then["steps"]):
        assert tables() == expected
        project.undo()


@pytest.mark.parametrize("name", ["2", "2-trained", "2-text", "3", "3-text"])
def test_an_upgraded_project_opens_again(name, tmp_path):
    project, _ = kept(f"project-{name}", tmp_path)
    again = Project.open(shutil.copy(project.path, tmp_path / "again.curator"))
    assert again.export_bytes("clusters") == project.export_bytes("clusters")


def test_the_decisions_of_format_2_hold_through_a_run_and_an_addition(tmp_path):
    project, _ = kept("project-2", tmp_path)
    with pytest.raises(Conflict):
        project.answer("d1", "f1", True)
    project.resolve()
    project.add(frame([("h2", *HANA)]))
    entity = {it: project.entity(project.entity_of(it)) for it in ("a1", "c1", "d1")}
    assert project.entity_of("a1") == project.entity_of("a3")
    assert project.entity_of("b1") != project.entity_of("b2")
    assert project.entity_of("h1") == project.entity_of("h2")
    assert entity["a1"].canonical["name"] == "Annabel J. Whitfield"
    assert (entity["c1"].confirmed, entity["c1"].canonical["city"]) == (True, "York")
    assert entity["d1"].note == "Ask about the street"


def test_a_project_of_format_2_that_was_trained_on_gold_still_knows_it_after_a_run(tmp_path):
    project, _ = kept("project-2-trained", tmp_path)
    project.resolve()
    gold = project.gold()
    assert (gold.records, gold.trained_records, gold.held_out_records) == (55, 28, 27)
    assert project.entity(project.entity_of("r10")).confirmed
    assert project.entity(project.entity_of("r20")).canonical["city"] == "Ely"


def test_a_project_of_format_2_explains_and_looks_up_at_every_step_without_a_run(tmp_path):
    project, _ = kept("project-2", tmp_path)
    while project.redo():
        pass
    steps = 0
    while project.summary().resolved:
        records = pd.read_csv(
            io.BytesIO(project.export_bytes("records")), dtype=str, keep_default_na=False
        )
        last = records.iloc[[-1]]
        found = project.match(last.drop(columns="entity_id"), limit=3)
        assert last["entity_id"].item() in found["entity_id"].tolist()
        steps += 1
        project.undo()
    assert steps > 3


def test_a_project_of_format_3_has_its_check_its_database_and_its_last_export(tmp_path):
    project, _ = kept("project-3", tmp_path)
    assert project.quality().sentence.startswith("100 % of merged records belong")
    assert (len(project.check_items(5)), project.overlap(), project.gold().records) == (1, 0.5, 4)
    assert [it.database.table for it in project.origins()] == ["members"]
    assert project.export_bytes("changes").split()[1:] == [b"e1,values,", b"e4,values,"]
    preview = project.preview_refresh(edition(d1=HANA))  # Rows are known by the remembered id.
    assert (preview.added, preview.changed, preview.removed) == (0, 1, 0)
    assert project.match(frame().head(1))["entity_id"].tolist() == ["e1"]


def test_a_project_of_documents_has_its_list_its_links_and_its_options(tmp_path):
    project, _ = kept("project-3-text", tmp_path)
    assert not project.reading_options().unnamed
    project.resolve()
    links = project.names().set_index("name")["reference_id"]
    assert (links["Marta Okafor"], links["Helen Marsh"], links["Valdora"]) == ("s1", "s2", "")


def test_the_decisions_on_documents_of_format_2_hold_through_a_run(tmp_path):
    project, _ = kept("project-2-text", tmp_path)
    project.resolve()
    entity = project.mentions("one").frame().set_index("mention")["entity_id"]
    assert entity["She"] != entity["Marta Okafor"]
    assert project.entity(entity["Marta Okafor"]).canonical["title"] == "Mayor"
