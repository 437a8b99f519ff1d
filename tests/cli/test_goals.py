import shutil
from pathlib import Path

import pandas as pd
import pytest

from resolver.samples.bundled import INVOICES, SAMPLES

LEDGER = (
    "client,amount\n" + "Acme Tools Ltd,5\n" * 3 + "ACME TOOLS,7\nZenith Foods,1\nN/A,2\nN/A,3\n"
)
RENAMED = {"record_id": "Nr", "first_name": "Vorname", "last_name": "c2", "date_of_birth": "DOB"}
RENAMED |= {"gender": "sex", "street": "Address", "city": "Town", "state": "Region"}
RENAMED |= {"postcode": "ZIP", "phone": "Tel", "email": "Mail"}


def read(name, folder="out"):
    return pd.read_csv(f"{folder}/{name}.csv", dtype=str, keep_default_na=False)


def test_a_list_with_a_row_for_each_name_is_matched_to_by_id(cli):
    Path("ships.csv").write_text("imo,name,call\n71,Nord Star,\n93,Kestrel,Kes\n71,Ariadne,\n")
    Path("seen.csv").write_text("name\nNord Star\n")
    options = "--id ships=imo --reference ships --other-names call"
    told = cli(f"resolve seen.csv ships.csv {options} --out out").err
    assert "2 rows of the list that repeat their 'imo' were read as 1 row" in told
    assert "Column 'call' was read as other names for 'name'" in told
    assert "Column 'other names' was read as other names for 'name'" in told
    assert read("records")["other names"].tolist() == ["", "Ariadne", ""]
    assert read("links")["reference_id"].tolist() == ["ships:71"]


def test_one_column_gives_a_mapping_that_adds_up(cli):
    Path("ledger.csv").write_text(LEDGER)
    cli("resolve ledger.csv --only Client --out out")
    assert Path("out/mapping.csv").read_text().splitlines() == [
        "value,canonical,count,entity_id",
        "Acme Tools Ltd,Acme Tools Ltd,3,e1",
        "ACME TOOLS,Acme Tools Ltd,1,e1",
        "Zenith Foods,Zenith Foods,1,e2",
        "N/A,,2,",
    ]
    assert not Path("out/links.csv").exists()


def test_the_suggestion_is_a_note_and_following_it_gives_links(cli):
    for path in INVOICES.paths:
        shutil.copy(path, ".")
    told = cli("resolve invoices.csv register.csv --out out").err
    assert "add --reference register" in told
    assert "--one-per-source" not in told
    ids = "--id invoices=invoice --id register=number"
    told = cli(f"resolve invoices.csv register.csv {ids} --reference register --out out").err
    assert "add --reference" not in told
    links, gold = read("links"), read("gold", INVOICES.gold_path.parent).set_index("record_id")
    assert list(links) == ["record_id", "reference_id", "confidence"]
    assert links["record_id"].tolist() == [it for it in gold.index if it.startswith("invoices:")]
    row_of = {it: name for name, it in gold["entity_id"].items() if name.startswith("register:")}
    right = links["record_id"].map(gold["entity_id"]).map(row_of).fillna("")
    assert (links["reference_id"] == right).mean() >= 0.95
    # The list's values win, in both columns of a pair that was only guessed.
    cleaned, register = read("cleaned"), read("register", INVOICES.gold_path.parent)
    assert cleaned["record_id"].tolist() == cleaned["invoice"].tolist()
    names = cleaned["reference_id"].map(register.set_index("number")["company"]).fillna("").tolist()
    assert (len(names), cleaned["company"].tolist()) == (len(links), names)
    assert cleaned["clean_company"].tolist() == cleaned["clean_supplier"].tolist() == names


def test_renamed_and_reordered_headers_change_no_entity(cli):
    people = pd.read_csv(SAMPLES["people"].records_path, dtype=str, keep_default_na=False)
    people[:250].to_csv("a.csv", index=False)
    people[250:].to_csv("b.csv", index=False)
    cli("resolve a.csv b.csv --id record_id --out equal")
    people[250:].rename(columns=RENAMED).iloc[:, ::-1].to_csv("b.csv", index=False)
    cli("resolve a.csv b.csv --id record_id --id b=Nr --out guessed")
    pairs = " ".join(f"--map {theirs}={ours}" for ours, theirs in RENAMED.items())
    cli(f"resolve a.csv b.csv --id record_id {pairs} --out mapped")
    equal, guessed = read("entities", "equal"), read("entities", "guessed")
    assert read("entities", "mapped").equals(equal)
    assert read("clusters", "guessed")["entity_id"].equals(read("clusters", "equal")["entity_id"])
    assert all(guessed[it].equals(guessed[RENAMED[it]]) for it in list(RENAMED)[1:])
    typed = read("records", "mapped")
    assert typed["Vorname"].tolist() == [""] * 250 + people["first_name"][250:].tolist()
    assert typed["first_name"].tolist() == people["first_name"][:250].tolist() + [""] * 250


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--only nmae", "no column 'nmae'"),
        ("--must-agree land", "no column 'land'"),
        ("--always-same vat", "no column 'vat'"),
        ("--only name --ignore NAME", "'name' cannot be both compared and ignored"),
        ("--only ref --id members=ref", "'ref' is the id or the source"),
        ("--reference lsit", "There is no source 'lsit'. The sources are list and members."),
        ("--id lsit=code", "There is no source 'lsit'"),
        ("--map street=name", "the source 'members' would have two columns of that name"),
        ("--id list=code", "list.csv, lines 2 and 3: the id 'k1' is repeated"),
        (
            "--id members=ref "
            + " ".join(f"--ignore {it}" for it in ("code", "name", "born", "street", "phone")),
            "No column is compared",
        ),
    ],
)
def test_bad_options_get_one_message(cli, options, message):
    Path("list.csv").write_text("code,name\nk1,Harriet Quill\nk1,Pavel Marsh\n")
    told = cli(f"resolve members.csv list.csv {options} --out out", code=1).err
    assert message in told.splitlines()[-1]
    assert not Path("out").exists()
