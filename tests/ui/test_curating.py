"""An action does what the page said it would, also beside another curator or a run."""

import pandas as pd
import pytest

from resolver.project import Project
from resolver.ui.widgets.view import STALE
from tests.project.tables import frame, groups
from tests.ui.reading import press, text, widget


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("ui") / "people", frame(), "id")
    project.resolve()
    return project


@pytest.fixture
def project(home, original):
    return home.import_file(original.path)


@pytest.fixture
def other(project):
    return Project.open(project.path, who="bo")


def test_an_action_is_stale_only_if_its_own_entity_changed(project, other, open_page):
    app = open_page("entity", project, entity="e1")
    other.confirm("e2")
    other.resolve()
    press(app, "Confirm")
    assert project.entity("e1").confirmed
    other.pin("e1", "city", "Hull")
    press(app, "Unconfirm")
    assert STALE in text(app)
    assert project.entity("e1").confirmed


def test_undo_says_whose_step_it_is_and_asks_before_taking_back_anothers(project, other, open_page):
    other.confirm("e2")
    app = open_page("history", project)
    assert "Saved by bo: Confirmed e2" in text(app)
    press(app, "Undo")
    assert "This takes back work by bo." in text(app)
    assert project.entity("e2").confirmed
    press(app, "Take it back")
    assert not project.entity("e2").confirmed


def test_review_takes_back_only_ones_own_answer(project, other, open_page):
    app = open_page("review", project)
    assert widget(app.button, "Take back").disabled
    other.answer("d1", "f1", False)
    assert widget(app.run().button, "Take back").disabled
    project.answer("d1", "g1", False)
    press(app.run(), "Take back")
    assert project.summary().answers == 1


def test_merging_with_a_confirmed_entity_is_warned_of(project, open_page, monkeypatch):
    project.confirm("e1")
    app = open_page("entity", project, entity="e2")
    monkeypatch.setattr(Project, "nearest", lambda self, *_: self.browse("annabel"))
    press(app, "Merge with…")
    assert "e1 is confirmed. This ends that confirmation" in text(app)
    monkeypatch.setattr(Project, "questions", lambda self, count: [("a1", "b1")])
    assert "“Same” ends that confirmation" in text(open_page("review", project))


def test_apply_during_a_run_says_that_it_was_saved(project, open_page):
    app = open_page("overview", project)
    app.slider[0].set_value(95).run()
    project.start_resolve()
    try:
        press(app, "Apply and resolve again")
    finally:
        project.cancel()
    assert (project.settings.threshold, list(app.warning)) == (0.95, [])
    assert app.toast[0].value.startswith("Saved")


def test_a_run_is_walked_through_and_taken_back(project, open_page):
    before = project.clusters()
    project.set_threshold(1)
    changed = project.resolve().split
    app = open_page("overview", project)
    press(app, "Walk through the changes")
    assert f"Change 1 of {changed}: split" in text(app)
    press(open_page("overview", project), "Take back this run")
    pd.testing.assert_frame_equal(project.clusters(), before)


def test_a_rule_from_pins_is_offered_with_its_preview(home, open_page):
    words = ["Acme", "Bolt", "Crane", "Dune"]
    names = [name for it in words for name in (it, it, f"{it} Trading Company")]
    project = home.create("Firms", pd.DataFrame({"firm": names}))
    for first in (1, 4, 7, 10):
        project.merge([f"e{first + n}" for n in range(3)])
    for first in (1, 4, 7):
        project.pin(f"e{first}", "firm", names[first + 1])
    app = open_page("columns", project)
    assert "1 would get another value" in text(app)
    press(app, "Use the suggested rule")
    assert project.entity("e10").canonical["firm"] == names[-1]


def test_an_alias_file_is_previewed_and_its_header_can_be_left_out(project, open_page):
    app = open_page("aliases", project)
    app.file_uploader[0].set_value(("a.csv", b"Kurz,Lang\nstr,strasse\n", "text/csv")).run()
    assert list(app.dataframe[-1].value["left"]) == ["Kurz", "str"]
    widget(app.checkbox, "The first row is a header").check().run()
    press(app, "Use these aliases (1)")
    assert list(project.aliases().query("origin == 'yours'")["left"]) == ["str"]


def test_an_entity_opened_from_the_comparison_shows_its_outsider(project, open_page):
    project.set_gold({"a1": "ann", "a2": "ann", "a3": "anabel"})
    app = open_page("entity", project, entity="e1", gold="1")
    assert "Gold puts these in another entity: a3." in text(app)
    assert sorted(app.dataframe[0].value["c2"]) == ["", "ann", "ann", "≠ anabel"]
    assert "Gold puts" not in text(open_page("entity", project, entity="e1"))


def test_training_on_all_the_gold_is_warned_of(project, open_page):
    project.set_gold({"a1": "a", "a2": "a", "b1": "b", "b2": "b"})
    project.train_on_gold(1)
    app = open_page("compare", project)
    assert "Nothing is held out" in text(app)
    app.session_state["compare-tab"] = "Threshold"
    assert "held-out" not in text(app.run())


def test_a_space_left_in_the_pin_box_does_not_override_the_candidate(project, open_page):
    app = open_page("entity", project, entity="e1")
    app.session_state["entity-tab"] = "Canonical values"
    widget(app.run().text_input, "Pin a value").set_value(" ")
    widget(app.selectbox, "Or pick a candidate").set_value("Anabel Whitfield")
    press(app, "Pin")
    assert project.entity("e1").pins == {"name": "Anabel Whitfield"}


def test_strays_of_different_gold_entities_are_taken_out_apart(project, open_page):
    before = groups(project)
    project.set_gold({it: it[0] for it in frame()["id"]})
    merged = project.merge([project.entity_of(it) for it in ("a1", "b1", "d1")])
    app = open_page("entity", project, entity=merged, gold="1")
    press(app, "Take them out")
    assert "To become 2 separate entities" in text(app)
    press(app, "Split")
    assert groups(project) == before
