"""A curator's day, from an uploaded file to checked downloads, with a restart in the middle."""

import pandas as pd
from playwright.sync_api import expect

from resolver.project import Home
from resolver.samples import people
from tests.browser.driving import (
    button,
    cell,
    click_row,
    download,
    menu,
    settle,
    upload,
    visit,
)

FIVE = [f"q{n}" for n in range(1, 6)]


def write_files(folder):
    """A generated table, in which one person appears five times under a name of their own."""
    sample = people(80, seed=3)
    fullest = sample.records.loc[sample.records.ne("").sum(axis=1).idxmax()]
    twin = {name: f"Quixwell{n}7 {value[::-1]}" for n, (name, value) in enumerate(fullest.items())}
    records = pd.concat([sample.records, pd.DataFrame([twin | {"record_id": it} for it in FIVE])])
    gold = pd.concat([sample.gold, pd.DataFrame({"record_id": FIVE, "entity_id": "five"})])
    records.to_csv(folder / "contacts.csv", index=False, sep=";")
    gold.to_csv(folder / "gold.csv", index=False)
    return records.reset_index(drop=True)


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def take_out_first_record(page, size):
    expect(page.get_by_text(f"{size} records", exact=True)).to_be_visible()
    settle(page)
    # The selection of the split before must be gone, or this one would hit a record unseen.
    expect(button(page, "Take out")).to_be_disabled()
    expect(page.get_by_test_id("stDataFrame").locator("tbody tr")).to_have_count(size + 1)
    record = cell(page, 1, 0).text_content()
    click_row(page, 1)
    button(page, "Take out 1 record").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"of their own: {record}.")
    expect(dialog).to_contain_text("a new entity · 1 record")
    button(dialog, "Split").click()
    expect(dialog).to_be_hidden()
    return record


def test_a_curators_day(server, page, tmp_path):
    typed = write_files(tmp_path)
    visit(page, server.url("upload"))
    upload(page, tmp_path / "contacts.csv")
    expect(page.get_by_text("separator semicolon")).to_be_visible()
    button(page, "Create and resolve").click()
    expect(page.get_by_text("85 records make")).to_be_visible()
    project = Home(server.home).open(page.url.split("project=")[1])
    five = project.entity_of("q1")

    menu(page, "Entities")
    page.get_by_placeholder("Search any value or id").fill(typed.iloc[-1, 1].split()[0])
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Open")).to_have_count(1)
    page.get_by_role("link", name="Open").click()
    first, second = take_out_first_record(page, 5), take_out_first_record(page, 4)
    assert first != second
    expect(page.get_by_text("3 records", exact=True)).to_be_visible()

    # Merging one back contradicts its split, and the dialog says so before anything happens.
    settle(page)
    button(page, "Merge with…").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Search all entities").fill(second)
    expect(dialog.get_by_text("Found", exact=True)).to_be_visible()
    dialog.get_by_text(f"{project.entity_of(second)} ·").first.click()
    expect(dialog).to_contain_text("contradicts what was decided earlier")
    button(dialog, "Merge and replace").click()
    expect(page.get_by_text("4 records", exact=True)).to_be_visible()

    settle(page)
    page.get_by_label("Pin a value").press_sequentially("=Pinned by me")  # And no Enter.
    page.get_by_test_id("stFormSubmitButton").get_by_role("button").click()
    expect(button(page, "Unpin")).to_be_visible()

    menu(page, "Review pairs", "Same or different?")
    answered = project.questions(1)[0]
    page.keyboard.press("d")
    expect(page.get_by_text("1 answer so far")).to_be_visible()
    settle(page)
    page.keyboard.press("s")
    expect(page.get_by_text("2 answers so far")).to_be_visible()
    settle(page)
    button(page.get_by_test_id("stSidebar"), "Undo").click()
    expect(page.get_by_text("1 answer so far")).to_be_visible()

    address = page.url
    page.goto("about:blank")
    server.stop()
    server.start()
    visit(page, address)
    expect(button(page, "Redo")).to_be_enabled()
    button(page, "Learn from my answers").click()
    expect(button(page, "Cancel")).to_be_visible()
    page.reload()
    expect(page.get_by_text("0 decisions since the last run")).to_be_visible()

    menu(page, "Compare with gold")
    upload(page, tmp_path / "gold.csv")
    expect(page.get_by_text("Gold covers 85 records (100%)")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("B-cubed")

    menu(page, "Export")
    page.get_by_text("Other files").click()
    records = read(download(page, "Download records"))
    entities = read(download(page, "Download entities")).set_index("entity_id")
    log = read(download(page, "Download decision log"))

    entity_of = dict(zip(records["record_id"], records["entity_id"], strict=True))
    assert records[typed.columns].to_numpy().tolist() == typed.to_numpy().tolist()
    assert {it for it in FIVE if entity_of[it] == five} == set(FIVE) - {first}
    assert entity_of[answered[0]] != entity_of[answered[1]]
    assert (
        entities["record_count"].astype(int).to_dict()
        == records["entity_id"].value_counts().to_dict()
    )
    assert "'=Pinned by me" in list(entities.loc[five])
    assert list(log["action"]).count("split") == 2
