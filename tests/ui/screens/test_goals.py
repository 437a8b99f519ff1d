import pandas as pd
import pytest

from resolver.project import Project
from resolver.samples import ledger
from resolver.samples.bundled import INVOICES
from resolver.settings import Rule, Settings
from tests.project.tables import HANA, ROWS, frame, groups
from tests.ui.reading import press, text, widget


@pytest.fixture(autouse=True)
def runs_at_once(monkeypatch):
    monkeypatch.setattr(Project, "start_resolve", lambda self, **_: self.resolve())


def uploaded(app, **frames):
    files = [
        (f"{name}.csv", it.to_csv(index=False).encode(), "text/csv") for name, it in frames.items()
    ]
    app.file_uploader[0].set_value(files).run()
    return app


def test_a_key_that_two_files_share_is_evidence_and_each_keeps_its_own_id(open_page):
    firms = pd.read_csv(INVOICES.paths[1])[:40].rename(columns={"number": "vat_id"})
    app = uploaded(open_page("upload"), a=firms, b=firms[::-1].assign(ref=range(1, 41)))
    assert [widget(app.selectbox, f"Record id in {it}").value for it in "ab"] == ["", "ref"]
    assert app.dataframe[2].value.set_index("name")["evidence"]["vat_id"]


def test_two_columns_of_one_file_cannot_become_one(open_page):
    theirs = frame(ROWS[1::2]).rename(columns={"street": "road", "city": "town"})
    app = uploaded(open_page("upload"), a=frame(ROWS[::2]), b=theirs)
    lines = [it for it in app.selectbox if it.label.endswith(" is")]
    for line in lines:
        line.set_value(line.options[1])
    app.run()
    assert len(lines) == 2
    assert [it for it in app.error if "would have two columns" in it.value] == list(app.error) != []
    assert "Create and resolve" not in [it.label for it in app.button]


def test_a_list_may_have_a_row_for_each_name(home, open_page):
    ships = pd.DataFrame({"imo": ["71", "71", "93"], "name": ["Nord Star", "Ariadne", "Kestrel"]})
    calls = pd.DataFrame({"name": ["Ariadne", "Kestrel"], "agent": ["Holm", "Berg"]})
    app = uploaded(open_page("upload"), ships=ships, calls=calls)
    widget(app.selectbox, "Record id in ships").set_value("imo").run()
    assert "the id '71' is repeated" in text(app)
    next(it for it in app.checkbox if "a row for each name" in it.label).check().run()
    assert widget(app.selectbox, "The list").value == "ships"
    assert widget(app.multiselect, "Columns of other names").value == ["other names"]
    widget(app.multiselect, "Columns of other names").set_value([]).run()
    press(app, "Create and resolve")
    settings = home.open(home.list()[0].key).settings
    assert (settings.reference, settings.other_names) == ("ships", ())


def test_a_list_needs_a_second_source(open_page):
    app = uploaded(open_page("upload"), a=frame())
    widget(app.radio, "What should come out?").set_value("list").run()
    assert widget(app.button, "Create and resolve").disabled
    assert "The list has to be a source of its own" in text(app)


def test_added_columns_are_lined_up_and_bad_ids_replaced(home, open_page):
    project = home.create("People", frame(), id="id")
    project.resolve()
    more = frame([("x", *ROWS[3][1:]), ("x", *HANA)]).rename(columns={"name": "Wer", "city": "Ort"})
    app = uploaded(open_page("add", project), more=more)
    widget(app.selectbox, "Wer is").set_value("name")
    widget(app.selectbox, "Ort is").set_value("city").run()
    assert "the id 'x' is repeated" in text(app)
    widget(app.checkbox, "Give these records new ids").check().run()
    press(app, "Add these records")
    assert "b1 b2 new-1|" in groups(project)
    assert project.entity(project.entity_of("new-2")).canonical["city"] == HANA[2]


def test_totals_are_shown_and_go_with_the_goal(home, open_page):
    settings = Settings(only=["supplier"]).with_column("amount", rule=Rule.SUM)
    records = ledger(100).records
    project = home.create("Ledger", records, id="record_id", settings=settings)
    project.resolve()
    entity = project.entity(project.entity_of("1"), limit=100)
    total = entity.records.values["amount"].astype(float).sum()
    assert f"Total amount: {total:.2f}" in text(open_page("entity", project, entity=entity.id))
    app = open_page("columns", project)
    widget(app.radio, "What should come out?").set_value("unique").run()
    press(app, "Change it and resolve")
    assert (project.settings.only, project.settings.column("amount").rule) == ((), None)


def test_the_totals_show_unread_amounts_and_keep_a_repeated_line_until_it_is_removed(
    home, open_page
):
    payments = pd.DataFrame({"payee": ["Acme"] * 5, "amount": ["£5", "£7", "£7", "€2", "ask Jo"]})
    project = home.create("Payments", payments, total=["amount"])
    project.resolve()
    app = open_page("totals", project)
    assert [it.value for it in app.metric] == ["19", "2", "5", "1"]
    press(app, "Remove all 1")
    assert [it.value for it in app.metric] == ["12", "2", "4", "1"]


def test_a_row_behind_a_spelling_is_removed(home, open_page):
    settings = Settings(only=["supplier"])
    project = home.create("Ledger", ledger(100).records, id="record_id", settings=settings)
    project.resolve()
    entity_id = project.browse(sort="size", limit=1).rows["entity_id"].iloc[0]
    before = set(project.entity(entity_id, limit=100).records.rows["record_id"])
    app = open_page("entity", project, entity=entity_id)
    app.session_state["entity-tab"] = "Its rows"
    table = app.run().dataframe[-1]
    assert widget(app.button, "Remove…").disabled
    for label in (None, "Remove…", "Remove"):
        app.session_state["entity-tab"] = "Its rows"
        app.session_state[table.key] = {"selection": {"rows": [1], "columns": [], "cells": []}}
        if label:
            next(it for it in app.button if it.label == label).click()
        assert not app.run().exception
    after = set(project.entity(entity_id, limit=100).records.rows["record_id"])
    assert after == before - {table.value.index[1]}


def test_a_hard_rule_is_previewed_used_and_removed(home, open_page):
    project = home.create("People", frame(), id="id")
    project.resolve()
    before, app = groups(project), open_page("columns", project)
    widget(app.selectbox, "Must agree").set_value("name").run()
    assert "It would split 1 entity." in text(app)
    press(app, "Use the rule and resolve")
    assert groups(project) == before.replace("a2 a3", "a2|a3")
    press(app, "Remove and resolve")
    assert groups(project) == before


@pytest.mark.parametrize(
    ("sample", "page", "words"),
    [("Payments", "entity", "Total amount:"), ("Invoices", "matches", "The list 'register' has")],
)
def test_a_sample_opens_with_its_goal(home, open_page, sample, page, words):
    press(open_page("projects"), f"Open {sample}")
    project = home.open(home.list()[0].key)
    assert words in text(open_page(page, project))
    for other in ("entities", "review", "compare", "columns"):
        assert not open_page(other, project).error
