"""A check by keyboard, its report, and two curators in two browsers."""

import json

import pytest
from playwright.sync_api import expect

from resolver.project import Home
from resolver.samples import people
from tests.browser.driving import button, download, menu, new_page, settle, visit


@pytest.fixture(scope="module")
def sample():
    return people(150, seed=3)


@pytest.fixture
def project(server, sample):
    project = Home(server.home).create("People", sample.records, id="record_id")
    project.resolve()
    return project


def test_a_check_by_keyboard_reaches_the_overview_and_the_report(server, page, project, sample):
    gold = dict(sample.gold.to_numpy())
    visit(page, server.url("overview", project=project.key))
    expect(page.get_by_text("has not been measured")).to_be_visible()
    page.get_by_role("link", name="Check a random sample").click()
    button(page, "Start a check").click()
    for judged in range(4):
        expect(page.get_by_text(f"{judged} record{'s' * (judged != 1)} judged")).to_be_visible()
        settle(page)
        (item,) = project.check_items(1)
        same = [it for it in item.others if gold[it] == gold[item.record_id]]
        expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)
        for key in ("1", "1", *(str(item.others.index(it) + 1) for it in same), "n"):
            page.keyboard.press(key)
        expect(page.get_by_text(f"Judged that {item.record_id} is")).to_be_visible()
        assert json.loads(project.log()["detail"][0])["records"] == [item.record_id, *same]
    sentence = project.quality().sentence
    expect(page.get_by_text(sentence)).to_be_visible()
    menu(page, "Overview", "People")
    expect(page.get_by_text(sentence)).to_be_visible()

    menu(page, "Export")
    report, requests = download(page, "Download report").read_text("utf-8"), []
    reader = page.context.new_page()
    reader.on("request", lambda request: requests.append(request.url))
    reader.set_content(report)
    expect(reader.get_by_text(sentence)).to_be_visible()
    assert requests == []


def test_two_curators_get_different_pairs_and_settle_a_shared_one(server, browser, project):
    ann, bob = pages = new_page(browser), new_page(browser)
    for page, name in zip(pages, ("Ann", 'Bob "B"; é'), strict=True):
        visit(page, server.url("curators", project=project.key))
        page.get_by_role("textbox", name="Your name").fill(name)
        page.keyboard.press("Enter")
        page.wait_for_function("document.cookie.includes('entity-curator-name')")
        visit(page, server.url("review", project=project.key))
        expect(page.get_by_role("textbox", name="Your name")).to_have_value(name)
    hers, his = (set(it.locator(".ec-table tr").first.inner_text().split()) for it in pages)
    assert len(hers | his) == 4

    project.set_overlap(1)
    ann.keyboard.press("s")
    expect(ann.get_by_text("1 answer so far")).to_be_visible()
    bob.keyboard.press("k")
    expect(bob.get_by_text("Another curator has answered this too")).to_be_visible()
    settle(bob)
    bob.keyboard.press("d")
    bob.get_by_role("link", name="1 disagreement to settle").click()
    expect(bob.get_by_text("Ann: Answered that")).to_be_visible()
    assert len(set(map(project.entity_of, hers))) == 1
    button(bob, "They are different").click()
    expect(bob.get_by_text("There is none to settle")).to_be_visible()
    assert len(set(map(project.entity_of, hers))) == 2
    assert list(project.log()["who"][:4]) == ['Bob "B"; é'] * 3 + ["Ann"]
    for page in pages:
        page.context.close()
