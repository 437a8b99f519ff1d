import numpy as np
import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.project import Project
from resolver.samples import people
from tests.project.tables import GROUPS, HANA, ROWS, entity_ids, everything, frame, groups


def test_rows_get_their_entities_and_nothing_changes(project):
    before, revision = everything(project), project.revision
    rows = frame([("x", "Bartholomew Okafor", "", "Leeds", ROWS[3][4]), ("y", *HANA), ROWS[7]])
    found = project.match(rows.assign(age=3))
    assert list(found.columns) == ["record_id", "entity_id", "probability"]
    assert found.iloc[:, :2].values.tolist() == [
        ["x", project.entity_of("b1")],
        ["y", ""],
        ["d1", project.entity_of("d1")],
    ]
    assert (found["probability"] > 0.5).tolist() == [True, False, True]
    assert (everything(project), project.revision) == (before, revision)
    assert project.match(rows[:0]).empty
    assert project.match(pd.DataFrame({"name": [""]})).values.tolist() == [["1", "", 0]]


def test_a_limit_gives_the_runners_up_and_never_a_removed_entity(project):
    project.split(["a3"])
    found = project.match(frame(ROWS[:1]), limit=3)
    assert found["entity_id"].tolist() == [project.entity_of("a1"), project.entity_of("a3")]
    project.remove(["a1", "a2"])
    assert project.match(frame(ROWS[:1]), 3)["entity_id"].tolist() == [project.entity_of("a3")]


def test_an_entity_that_has_the_rows_exclusive_source_is_no_match(tmp_path):
    table = frame().assign(origin=[id[1] for id, *_ in ROWS])
    project = Project.create(tmp_path / "p", table, "id", "origin", one_per_source=True)
    with pytest.raises(InputError, match="not been resolved"):
        project.match(table)
    project.resolve()
    found = project.match(frame([ROWS[3]] * 2).assign(origin=["2", "3"]))
    assert found["entity_id"].tolist() == ["", project.entity_of("b1")]


def test_an_answer_is_the_same_in_any_batch_and_is_what_adding_gives(tmp_path):
    table = people(700, 3).records
    project = Project.create(tmp_path / "p", table[:600], id="record_id")
    project.resolve()
    rows, known = table[600:], set(entity_ids(project).values())
    whole = project.match(rows, limit=2)
    pieces = [rows[:1], rows[1:2], rows[2:3], rows[3:9], pd.concat([rows[9:]] * 2)]
    apart = pd.concat(project.match(it, limit=2) for it in pieces)[: len(whole)]
    assert whole.iloc[:, :2].values.tolist() == apart.iloc[:, :2].values.tolist()
    np.testing.assert_allclose(whole["probability"], apart["probability"], atol=1.1e-4)

    named = whole.drop_duplicates("record_id").set_index("record_id")["entity_id"]
    project.add(rows)
    added = pd.Series(entity_ids(project))[named.index]
    assert (named != "").sum() > 30
    assert (added.where(added.isin(known), "") == named).mean() >= 0.95


def test_hard_rules_hold_for_rows_that_are_matched_added_or_changed(tmp_path):
    table = frame().assign(vat=[f"GB{ord(id[0])}771" for id, *_ in ROWS], kind="person")
    rules = {"must_agree": ["kind"], "always_same": ["vat"], "ignore": ["kind", "vat"]}
    project = Project.create(tmp_path / "p", table, id="id", **rules)
    project.resolve()
    rows = frame([("x", *HANA), ("y", *ROWS[3][1:])])
    rows = rows.assign(vat=[table["vat"][7].lower(), ""], kind=["", "firm"])
    assert project.match(rows)["entity_id"].tolist() == [project.entity_of("d1"), ""]
    project.add(rows)
    assert groups(project) == "a1 a2 a3|b1 b2|c1 c2|d1 x|f1|g1|y"
    table.loc[0, "kind"], table.loc[9, "vat"] = "firm", table["vat"][8]
    project.refresh(table, keep_missing=True)
    assert groups(project) == "a1|a2 a3|b1 b2|c1 c2|d1 x|f1 g1|y"


def test_one_compared_column_finds_copies_and_typos(tmp_path):
    towns = ["East Providence", "North Providence", "Providence", "Johnston", "Pawtucket"] * 12
    table = pd.DataFrame({"town": sorted(towns, key=len, reverse=True), "paid": range(60)})
    project = Project.create(tmp_path / "p", table, only=["town"])
    project.resolve()
    named = dict(project.entities()[["town", "entity_id"]].values)
    rows = pd.DataFrame({"town": ["PROVIDENCE", "Pawtuckett", "Jhonston", "Woonsocket"]})
    wanted = [named["Providence"], named["Pawtucket"], named["Johnston"], ""]
    assert project.match(rows)["entity_id"].tolist() == wanted
    assert project.match(rows[1:2]).iloc[0, 1:].equals(project.match(rows).iloc[1, 1:])
    # The counts have their say even though most of these values come once.
    project.add(pd.concat([rows, pd.DataFrame({"town": [f"Lot {it}" for it in range(40)]})]))
    assert [project.entity_of(it) for it in ("61", "62", "63")] == wanted[:3]


def test_a_refresh_never_puts_two_rows_of_the_reference_together(tmp_path):
    table = frame().assign(origin=["list" if id[1] == "1" else "mine" for id, *_ in ROWS])
    project = Project.create(tmp_path / "p", table, "id", "origin", reference="list")
    project.resolve()
    listed = table[table["origin"] == "list"].copy()
    listed.iloc[3, 1:5], listed.iloc[1, 3] = ROWS[0][1:], "Leeds City"
    project.refresh(listed, "list")
    assert groups(project) == GROUPS
