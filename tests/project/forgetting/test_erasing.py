import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from resolver import Conflict
from resolver.aliases import Alias, Dictionary
from resolver.errors import InputError
from resolver.matching.comparing.values import pack
from resolver.pipeline.word_index import ROW_MASK
from resolver.project import Project, opening
from tests.project.tables import HANA, ROWS, contents, edition, entity_ids, frame, groups

DYING = """
import os, sys
from resolver.project import Project
from resolver.project.store import database

database.compact = lambda path: os._exit(9)
Project.open(sys.argv[1]).forget()
"""


def test_no_value_that_only_removed_records_had_is_left(project):
    a, b, c = map(project.entity_of, ("a1", "b1", "c1"))
    project.use_aliases(Dictionary([Alias("Volkonsky", "Wolkonski"), Alias("Road", "Rd")]))
    project.configure_column("city", placeholders=["Dover", "none"])
    project.set_gold({id: f"gold of {name}" for id, name, *_ in ROWS})
    project.merge([b, project.entity_of("d1")])
    project.configure_column("street", rule="longest")
    project.confirm(b)
    project.pin(a, "name", "ANABEL Whitfield (Mrs)")
    project.pin(c, "city", "Hull")
    project.flag(c, "Is this Dmitri Volkonsky's wife?")
    project.resolve()
    assert project.entity(b).canonical["street"] == "3 Castle Street"
    project.refresh(edition(d1={"phone": "01304 000 111"}, g1={"city": "Oban"}))
    project.remove(["a3", "d1"])
    project.add(frame([("h1", *HANA)]))
    project.undo()
    erased = ["Anabel", "Dmitri", "Volkonsky", "Castle", "Dover", "01304", "Kobayashi", "Perth"]
    assert all(it.lower().encode() in contents(project.path) for it in erased)
    ids, preview = entity_ids(project), project.preview_forget()

    assert project.forget() == preview
    assert (preview.records, preview.values) == (3, ((a, "name"), (b, "street")))
    left = contents(project.path)
    assert [it for it in erased if it.lower().encode() in left] == []
    hashed = (pack(["volkonsky", "okafor"]).word_hash & ~ROW_MASK).astype("<u8")
    assert [it.tobytes()[4:] in contents(project.path, folded=False) for it in hashed] == [
        False,
        True,
    ]

    opening.check_whole(project.path)
    project = Project.open(project.path)
    assert entity_ids(project) == ids
    assert (project.entity(b).confirmed, project.entity(b).canonical["street"]) == (
        True,
        "7 Mill Road",
    )
    assert [project.entity(it).pins for it in (a, c)] == [{}, {"city": "Hull"}]
    assert (project.undo(), project.redo(), project.log_length()) == (None, None, 1)
    assert (project.browse("oban").total, project.gold().records) == (1, 8)
    assert set(project.scores()["clustering"]) == {"proposal", "latest run", "curated"}


def test_the_project_goes_on_after_forgetting(project):
    project.split(["a3"])
    project.add(frame([("h1", *HANA)]))
    project.remove(["b1", "g1"])
    gone = project.entity_of("h1")
    project.forget()
    with pytest.raises(Conflict, match="Split record a3"):
        project.answer("a1", "a3", True)
    with pytest.raises(InputError, match="forgotten"):
        project.take_back_run()
    project.add(frame([("h2", *HANA), ("b1", *ROWS[3][1:]), ROWS[9]]))
    assert groups(project) == "a1 a2|a3|b1 b2|c1 c2|d1|f1|g1|h1 h2"
    project.remove(["h1", "h2"])
    project.forget()
    project.add(frame([("h1", *HANA)]))
    assert project.entity_of("h1") != gone
    project.resolve()
    assert groups(project) == "a1 a2|a3|b1 b2|c1 c2|d1|f1|g1|h1"
    assert [bool(project.undo()) for _ in range(3)] == [True, True, False]


def test_after_a_kill_the_next_opening_finishes_forgetting(fresh):
    fresh.add(frame([(f"h{it}", *HANA) for it in range(2000)]))
    fresh.remove([f"h{it}" for it in range(2000)])
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", DYING, fresh.path], cwd=root).returncode == 9
    assert b"kobayashi" in b"".join(it.read_bytes().lower() for it in fresh.path.parent.iterdir())
    assert Project.open(fresh.path).undo() is None
    assert b"kobayashi" not in contents(fresh.path)


def test_an_idle_connection_leaves_nothing_in_the_log(fresh):
    with closing(sqlite3.connect(fresh.path)) as other:
        other.execute("SELECT 1 FROM meta").fetchall()
        fresh.add(frame([("h1", *HANA)]))
        fresh.remove(["h1"])
        fresh.forget()
        assert b"Kobayashi" not in Path(f"{fresh.path}-wal").read_bytes()


def test_a_confirmed_record_that_a_refresh_blanked_leaves_nothing(project):
    project.confirm(entity := project.entity_of("d1"))
    project.refresh(edition(d1=("", "", "", "")))
    assert [name for _, name in project.forget().values] == ["city", "name", "phone", "street"]
    assert not any(project.entity(entity).canonical.values())
    assert b"volkonsky" not in contents(project.path)


def test_a_pin_goes_with_a_changed_value_and_with_a_phone_in_another_format(project):
    entity = project.entity_of("a1")
    project.pin(entity, "name", "Anabel Whitfield")
    project.pin(entity, "phone", "+44 1304 496902")
    project.pin(entity, "street", "12 Harbour Ln")
    project.refresh(edition(without=["d1"], a3=ROWS[0][1:]))
    project.forget()
    assert project.entity(entity).pins == {"street": "12 Harbour Ln"}


def test_beside_a_project_that_the_user_named_only_the_apps_exports_go(project):
    folder = project.path.parent / "exports" / project.key
    for name in ("people-entities.csv", "entities.csv"):
        project.export("entities", folder / name)
    assert "1 export" in project.forget().sentence
    assert [it.name for it in folder.iterdir()] == ["entities.csv"]
