"""What depends on the browser's own state: repeated presses, unsent input, and narrow screens."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from resolver.project import Home, Project
from resolver.samples import people
from resolver.ui.widgets.navigation import PAGES
from tests.browser.driving import (
    button,
    cell,
    choose,
    click_row,
    menu,
    new_page,
    revisit,
    settle,
    upload,
    visit,
)
from tests.project.tables import frame

TITLE = "A rather long title on the joint resolution of entities and of their canonical records"


@pytest.fixture(scope="module")
def original(server):
    project = Home(server.home).create("People", people(150, seed=3).records, id="record_id")
    project.resolve()
    return project


@pytest.fixture
def project(server, original):
    return Home(server.home).import_file(original.path)


def untick(page, row, table=0):
    """Clear the tick box in the second column of the column editor."""
    click_row(page, row, x=60, table=table)
    for key in ("ArrowRight", "Space"):
        page.wait_for_timeout(300)
        page.keyboard.press(key)
    page.wait_for_timeout(1000)  # The editor sends its edits after a pause.
    settle(page)


def test_a_repeated_press_is_one_action_and_no_refusal(server, page, project):
    visit(page, server.url("review", project=project.key))
    page.keyboard.press("u")
    page.keyboard.press("s")
    page.keyboard.press("s", delay=20)
    expect(page.get_by_text("1 answer so far")).to_be_visible()
    settle(page)
    expect(page.get_by_test_id("stAlertContentWarning")).to_have_count(0)
    menu(page, "Entities")
    button(page, "Confirm").dblclick(delay=150)
    expect(page.get_by_text("Saved by you: Confirmed")).to_be_visible()
    settle(page)
    expect(page.get_by_test_id("stAlertContentWarning")).to_have_count(0)
    assert list(project.log()["action"][:3]) == ["confirm", "answer", "resolve"]


def test_keys_do_not_act_behind_a_dialog(server, page, project):
    Project.open(project.path, who="bo").flag("e1")
    visit(page, server.url("review", project=project.key))
    button(page, "Undo").click()
    expect(page.get_by_text("This takes back work by bo")).to_be_visible()
    settle(page)
    page.keyboard.press("s")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    page.keyboard.press("k")
    expect(page.get_by_text("Saved by you: Skipped")).to_be_visible()
    assert list(project.log()["action"][:2]) == ["skip", "flag"]


def test_a_confirmed_entity_says_what_a_removal_leaves_and_gets_its_doubt_back(server, page):
    project = Home(server.home).create("Members", frame(), id="id")
    project.resolve()
    entity = project.entity_of("a3")
    visit(page, server.url("entity", project=project.key, entity=entity))
    title = page.locator(".ec-title").inner_text()
    project.pin(entity, "name", "Anabel Whitfield")
    project.confirm(entity)
    visit(page, page.url)
    click_row(page, 1 + list(project.entity(entity).records.rows["record_id"]).index("a3"))
    expect(button(page, "Remove…")).to_be_enabled()
    button(page, "Remove…").click()
    expect(page.get_by_role("dialog")).to_contain_text("confirmed them: name 'Anabel Whitfield'")
    page.keyboard.press("Escape")
    button(page, "Unconfirm").click()
    expect(page.get_by_text("Saved by you: Took back")).to_be_visible()
    button(page, "Unpin").click()
    expect(page.locator(".ec-title")).to_have_text(title, use_inner_text=True)


def test_a_filter_stays_visible_and_can_be_cleared(server, page, project):
    visit(page, server.url("entities", project=project.key))
    button(page, "Filters").click()
    page.get_by_label("At least this many records").fill("90")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No entity passes")).to_be_visible()
    page.keyboard.press("Escape")
    menu(page, "History")
    menu(page, "Entities")
    page.get_by_placeholder("Search any value or id").fill("a")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Records: at least 90")).to_be_visible()
    settle(page)
    button(page, "Filters").click()
    expect(page.get_by_label("At least this many records")).to_have_value("90")
    page.keyboard.press("Escape")
    button(page, "Clear the filters").click()
    expect(page.get_by_role("link", name="Open").first).to_be_visible()


def test_column_edits_outlast_the_end_of_a_run(server, page, project):
    visit(page, server.url("columns", project=project.key))
    first = cell(page, 0, 0).text_content()
    untick(page, 0)
    expect(button(page, "Save and resolve")).to_be_enabled()
    project.resolve()
    choose(page, "Rule", "Longest")
    expect(page.get_by_text("would get another value")).to_be_visible()
    settle(page)
    button(page, "Save and resolve").click()
    expect(page.get_by_text("Saved by you: Changed column")).to_be_visible()
    project.cancel()
    assert project.settings.column(first).evidence is False


def test_column_edits_outlast_a_change_of_the_record_id(server, page, tmp_path):
    table = pd.DataFrame({"mark": ["ax", "qe"], "name": ["Ann", "Bo"], "town": ["Ely", "Rye"]})
    table.to_csv(tmp_path / "list.csv", index=False)
    visit(page, server.url("upload"))
    upload(page, tmp_path / "list.csv")
    expect(cell(page, 2, 1, table=1)).to_have_text("true")
    settle(page)
    untick(page, 2, table=1)
    choose(page, "Record id", "mark")
    expect(cell(page, 1, 0, table=1)).to_have_text("town")
    settle(page)
    button(page, "Create and resolve").click()
    page.wait_for_url("**/overview?project=*")
    project = Home(server.home).open(page.url.split("project=")[1])
    project.cancel()
    assert {it: own.evidence for it, own in project.settings.columns.items()} == {"town": False}


@pytest.mark.parametrize("width", [390, 820, 1024])
def test_narrow_screens_show_titles_charts_and_what_differs(server, browser, width):
    table = pd.DataFrame({"title": TITLE, "journal": TITLE[::-1], "pages": ["1-9", "1-9", "1-8"]})
    project = Home(server.home).create(TITLE, table)
    project.set_gold({"1": "a", "2": "a", "3": "b"})
    project.resolve()
    project.merge([project.entity_of(it) for it in "123"])
    page = new_page(browser, width)
    for name, selectors in {
        "entities": [".ec-table mark"],
        "entity": ["h1", "svg.marks"],
        "compare": ["svg.marks"],
    }.items():
        address = server.url(name, project=project.key, entity=project.entity_of("1"))
        if name == "entities":
            visit(page, address)
        else:
            revisit(page, address, PAGES[name][0])
        for selector in selectors:
            expect(page.locator(selector).first).to_be_visible()
            for box in (it.bounding_box() for it in page.locator(selector).all()):
                assert box["x"] + box["width"] <= width, (name, selector)
                assert box["width"] > 250 or "mark" in selector, (name, selector)
    page.context.close()
