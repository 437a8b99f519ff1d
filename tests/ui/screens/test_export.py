import pandas as pd
import pytest

from resolver.tables.records import Records
from tests.project.views.test_exports import FRAME
from tests.ui.reading import press, text, widget


@pytest.fixture
def project(home):
    project = home.create("Clients", Records.from_frame(FRAME, "id", "system"))
    project.merge([project.entity_of(it) for it in "135"])
    project.resolve()
    return project


def test_export_offers_the_file_for_the_goal_and_counts_other_values(
    project, open_page, monkeypatch
):
    monkeypatch.setattr("resolver.ui.screens.export._LARGE", 1)
    project.confirm(project.entity_of("1"))
    app = open_page("export", project)
    assert "street: 1" in text(app)
    widget(app.checkbox, "Write to the projects folder").check()
    widget(app.segmented_control, "Entities").set_value(True).run()
    assert next(it.label for it in app.button if "Write" in it.label) == "Write entities"
    press(app, "Write survivors")
    press(app, "Write workbook")
    folder = project.path.parent / "exports" / project.key
    assert {it.name.partition("-")[2] for it in folder.iterdir()} == {
        "confirmed-survivors.csv",
        "confirmed-workbook.xlsx",
    }
    (survivors,) = folder.glob("*.csv")
    assert list(pd.read_csv(survivors)["record_id"]) == [1, 3, 5]


def test_groups_are_shown_and_changed_and_an_entity_lists_its_other_values(project, open_page):
    app = open_page("entity", project, entity=project.entity_of("1"))
    (others,) = (it.value for it in app.dataframe if "Value" in it.value)
    assert others.to_numpy().tolist()[0] == ["7 Mill Road, Leeds", "street, city", "3"]
    app = open_page("columns", project)
    assert widget(app.multiselect, "Group 1").value == ["street", "city"]
    widget(app.multiselect, "A new group").set_value(["city", "name"]).run()
    assert "named twice" in text(app)
    widget(app.multiselect, "A new group").set_value(["name", "paid"]).run()
    press(app, "Use these groups")
    assert project.rules.groups == (("street", "city"), ("name", "paid"))
    press(app, "Use the guessed groups")
    assert project.settings.groups is None


def test_the_overview_shows_the_source_figures_that_are_exported(project, open_page):
    *_, counts, shared = (it.value for it in open_page("overview", project).dataframe)
    assert counts.to_numpy().tolist() == project.table("source_counts").to_numpy().tolist()
    assert counts["Duplicates"].iloc[-1] == len(FRAME) - project.summary().entities > 0
    assert shared.to_numpy().ravel().tolist() == list(project.table("overlap")["entity_count"])
