import pandas as pd
from playwright.sync_api import expect

from resolver.project import Home
from tests.browser.driving import button, choose, click_row, download, menu, settle, upload, visit
from tests.project.tables import HANA, ROWS, edition, frame


def test_the_next_edition_is_taken_in_reviewed_and_partly_forgotten(server, page, tmp_path):
    project = Home(server.home).create("Members", frame(), id="id")
    project.resolve()
    entity, moved = project.entity_of("b1"), {"street": "5 Canal Side"}
    project.confirm(entity)
    edition(["d1"], [("h1", *HANA)], b1=moved, b2=moved).to_csv(tmp_path / "may.csv", index=False)

    visit(page, server.url("add", project=project.key))
    upload(page, tmp_path / "may.csv")
    button(page, "Take it as the next edition").click()
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["1", "2", "1", "7"])
    settle(page)
    button(page, "Refresh the project").click()
    page.get_by_role("link", name="Review 1 entity that you had decided on").click()
    expect(page.get_by_role("columnheader", name="b1 before")).to_be_visible()
    settle(page)
    button(page, "Take the new values").click()
    expect(page.get_by_text("Changed since you decided")).to_have_count(0)
    assert project.entity(entity).canonical["street"] == "5 Canal Side"

    settle(page)
    click_row(page, 1)
    expect(button(page, "Remove…")).to_be_enabled()
    button(page, "Remove…").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.get_by_text("Removed 1 record.")).to_be_visible()
    assert project.entity(entity).size == 1

    menu(page, "History")
    button(page, "Forget for good").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 removed records")
    button(page, "Erase for good").click()
    expect(page.get_by_text("Erased 2 removed records")).to_be_visible()
    assert project.summary().undo is None

    frame([("x", *HANA), ROWS[7]]).to_csv(tmp_path / "who.csv", index=False)
    menu(page, "Add records")
    page.get_by_text("Rows to look up").click()
    upload(page, tmp_path / "who.csv")
    found = pd.read_csv(download(page, "Download all the answers"), keep_default_na=False)
    assert found["entity_id"].tolist() == [project.entity_of("h1"), ""]


def test_a_partial_file_is_asked_about_and_its_own_ids_can_be_named(server, page, tmp_path):
    project = Home(server.home).create("Club", frame().rename(columns={"id": "Tunnus"}))
    edition(["a1", "a2", "b1"], g1=HANA).rename(columns={"id": "Tunnus"}).to_csv(
        tmp_path / "may.csv", index=False
    )
    project.resolve()
    visit(page, server.url("add", project=project.key))
    page.get_by_text("The next edition", exact=True).click()
    upload(page, tmp_path / "may.csv")
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["1", "0", "4", "6"])
    choose(page, "The rows' own id", "Tunnus")
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["0", "1", "3", "6"])
    expect(page.get_by_text("the file lacks 3 of 10")).to_be_visible()
    settle(page)
    expect(button(page, "Refresh the project")).to_have_count(0)
    page.get_by_text("The file is complete: remove the 3 records it lacks").click()
    button(page, "Refresh the project").click()
    expect(
        page.get_by_text("0 records added, 1 changed and 3 removed.", exact=True)
    ).to_be_visible()
