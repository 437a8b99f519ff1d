"""From uploaded documents to an exported table of names."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from resolver.text import corpus
from tests.browser.driving import button, cell, choose, click_row, download, menu, upload, visit
from tests.text.documents import docx, pdf, web_page

DOCUMENTS = {
    "monday.pdf": pdf(
        [
            [
                "Marta Okafor founded a bakery in Leeds. She hired twelve",
                "people. Why? Okafor said that <b>demand</b> was strong.",
            ]
        ]
    ),
    "friday.pdf": pdf([["Marta Okafor opened a second shop on Friday."]]),
    "town.docx": docx(["Helen Marsh bought the mill. Marsh said that she would keep it."]),
    "review.html": web_page(["Daniel Weiss praised the bread, which was fresh and still warm."]),
    "scan.pdf": pdf([[]]),
}


def test_documents_become_a_file_of_names_linked_to_a_list(server, page, tmp_path):
    if problem := corpus.missing():
        pytest.skip(problem)
    for name, content in DOCUMENTS.items():
        (tmp_path / name).write_bytes(content)
    visit(page, server.url("documents"))
    upload(page, *(tmp_path / name for name in DOCUMENTS))
    expect(page.get_by_label("Project name")).to_have_value("monday and others")
    button(page, "Find the entities").click()
    expect(page.get_by_text("records make")).to_be_visible()
    expect(page.get_by_text("scan.pdf has no text layer")).to_be_visible()

    menu(page, "Mentions")
    choose(page, "Document", "monday")
    expect(page.locator(".ec-text")).to_contain_text("<b>demand</b>")
    expect(page.locator(".ec-text")).to_contain_text("3. Why?")
    colours = [
        page.locator(f"mark:text-is('{it}')").get_attribute("class")
        for it in ("Marta Okafor", "She")
    ]
    assert colours == ["c0", "c0"]
    choose(page, "Follow one entity", "Marta Okafor")
    page.get_by_role("link", name="Open this entity").click()
    expect(page.locator(".ec-quote")).to_have_count(4)
    expect(page.locator(".ec-quote", has_text="She hired")).to_contain_text(
        "pronoun", ignore_case=True
    )

    menu(page, "Names")
    page.get_by_role("radio", name="People").click()
    expect(cell(page, 1, 1)).to_have_text("Helen Marsh")
    click_row(page, 1)
    button(page, "Split by name").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("Marsh (1)", exact=True).click()
    button(dialog, "Split").click()
    expect(cell(page, 1, 1)).to_have_text("Marsh")

    (tmp_path / "staff.csv").write_text("Code,Full name\nP7,Marta Okafor\nP8,Ivo Brandt\n")
    upload(page, tmp_path / "staff.csv")
    button(page, "Link the names").click()
    expect(page.get_by_text("Linked to one of them: 1 entity")).to_be_visible()

    menu(page, "Export")
    names = pd.read_csv(download(page, "Download names"), keep_default_na=False)
    people = names.loc[names["type"] == "person", ["name", "mention_count", "reference_id"]]
    assert people.to_numpy().tolist() == [
        ["Marta Okafor", 4, "P7"],
        ["Marsh", 2, ""],
        ["Daniel Weiss", 1, ""],
        ["Helen Marsh", 1, ""],
    ]
