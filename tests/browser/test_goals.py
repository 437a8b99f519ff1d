"""Each of the three jobs, from upload to the cells of a downloaded file."""

import pandas as pd
from playwright.sync_api import expect

import resolver
from resolver.samples.bundled import INVOICES, SAMPLES
from tests.browser.driving import button, click_row, download, menu, settle, upload, visit
from tests.cli.test_goals import RENAMED


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def resolve(server, page, suggested, *files):
    visit(page, server.url("upload"))
    upload(page, *files)
    expect(page.get_by_text(f"Suggested: {suggested}")).to_be_visible()
    settle(page)
    button(page, "Create and resolve").click()
    expect(page.get_by_text("records became").first).to_be_visible()
    settle(page)


def saved(page, words):
    expect(page.get_by_text(f"Saved by you: {words}")).to_be_visible()
    settle(page)


def test_two_files_with_other_headers_become_unique_records(server, page, tmp_path):
    people = read(SAMPLES["people"].records_path)
    people[:250].to_csv(tmp_path / "a.csv", index=False)
    people[250:].rename(columns=RENAMED).iloc[:, ::-1].to_csv(tmp_path / "b.csv", index=False)
    resolve(server, page, "unique records", tmp_path / "a.csv", tmp_path / "b.csv")
    menu(page, "Export")
    equal = people.assign(source=["a"] * 250 + ["b"] * 250)
    expected = resolver.resolve(equal, "record_id", "source").entities.astype(str)
    pd.testing.assert_frame_equal(read(download(page, "Download entities")), expected)


def test_a_ledger_gets_one_spelling_and_one_total_for_each_client(server, page, tmp_path):
    counts = {"Tidewell Freight Ltd": 12, "TIDEWELL FREIGHT": 3, "Tidewel Freight Ltd": 2}
    counts |= {"Orchard Foods Ltd": 9, "Orchard Foods": 2, "Orchard Fods Ltd": 1, "Quill Press": 6}
    clients = [name for name, count in counts.items() for _ in range(count)]
    paid = pd.date_range("2024-01-01", periods=len(clients))
    ledger = pd.DataFrame({"paid": paid, "client": clients, "amount": 10})
    ledger.assign(amount=ledger.index % 7 * 10).to_csv(tmp_path / "ledger.csv", index=False)
    resolve(server, page, "totals for each party", tmp_path / "ledger.csv")
    menu(page, "Entities")
    expect(page.get_by_text("7 spellings of 3 clean values in 35 rows")).to_be_visible()
    visit(page, page.url.replace("/entities", "/entity") + "&entity=e1")
    click_row(page, 2)
    button(page, "Take out 1 spelling").click()
    button(page.get_by_role("dialog"), "Split").click()
    saved(page, "Split 2 records of 'Tidewel Freight Ltd'")
    menu(page, "Totals")
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("Quill Press")
    button(page, "Confirm these 4").click()
    saved(page, "Confirmed")
    menu(page, "Export")
    totals = pd.read_excel(download(page, "Download totals"), engine="calamine").set_index("name")
    page.get_by_role("radio", name="CSV", exact=True).click()
    settle(page)
    page.get_by_text("Other files").click()

    clean = {it: it for it in counts} | {"TIDEWELL FREIGHT": "Tidewell Freight Ltd"}
    clean |= dict.fromkeys(["Orchard Foods", "Orchard Fods Ltd"], "Orchard Foods Ltd")
    mapping = read(download(page, "Download mapping")).set_index("value")
    assert mapping["canonical"].to_dict() == clean
    assert mapping["count"].astype(int).to_dict() == counts
    cleaned = read(download(page, "Download cleaned rows"))
    assert cleaned["client"].tolist() == clients
    assert cleaned["clean_client"].tolist() == [clean[it] for it in clients]
    expected = cleaned["amount"].astype(int).groupby(cleaned["clean_client"]).sum()
    assert totals["total"].to_dict() == expected.to_dict()
    assert set(totals["by"]) == {2024}


def test_invoices_are_matched_to_a_register_by_keyboard(server, page):
    def turn():
        return page.locator("th small").first.inner_text()

    resolve(server, page, "each row matched to a list", *INVOICES.paths)
    menu(page, "Matches")
    page.get_by_role("radio", name="Matched", exact=True).click()
    expect(button(page, "Accept")).to_be_enabled()
    settle(page)
    accepted, match = turn(), page.locator("th small").nth(1).inner_text()
    page.keyboard.press("a")
    saved(page, f"Answered that {accepted} is {match}")
    refused = turn()
    page.keyboard.press("n")
    saved(page, f"Answered that {refused} is not in the list")
    chosen, last = turn(), read(INVOICES.paths[1]).iloc[-1]
    page.keyboard.press("/")
    page.keyboard.type(last["company"])
    page.keyboard.press("Enter")
    expect(page.locator("th small").nth(1)).to_have_text(f"register:{last['number']}")
    settle(page)
    page.keyboard.press("1")
    saved(page, f"Answered that {chosen} is register:{last['number']}")
    menu(page, "Export")
    matched = read(download(page, "Download matched rows")).set_index("invoice")
    page.get_by_text("Other files").click()

    links = read(download(page, "Download links")).set_index("record_id")["reference_id"]
    assert links[[accepted, refused, chosen]].tolist() == [match, "", f"register:{last['number']}"]
    gold = read(INVOICES.gold_path).set_index("record_id")["entity_id"]
    row_of = {it: name for name, it in gold.items() if name.startswith("register:")}
    assert len(links) == 300
    assert (links == gold[links.index].map(row_of).fillna("")).mean() >= 0.9
    row = matched.loc[chosen.removeprefix("invoices:")]
    assert (len(matched), row["reference_id"]) == (300, last["number"])
    assert row["company"] == last["company"]
