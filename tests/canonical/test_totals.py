import io
import json
from collections import Counter, defaultdict
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from resolver import InputError
from resolver.canonical import canonicalize, fit_rules
from resolver.canonical.results import Results
from resolver.settings import Settings
from resolver.tables.profile import profile
from resolver.tables.records import Records
from resolver.tables.writing.files import table_bytes


def english(size):
    return f"{size:,.2f}"


def german(size):
    return english(size).translate(str.maketrans(",.", ".,"))


# Each style is its currency, and how it writes an amount's size with and without a minus.
STYLES = [
    ("", lambda it: f"{it}", lambda it: f"-{it}"),
    ("", lambda it: f"{english(it)} DR", lambda it: f"{english(it)} CR"),
    ("", english, lambda it: f"{english(it)}Cr"),
    ("", english, lambda it: f"({english(it)})"),
    ("", english, lambda it: f"{english(it)}-"),
    ("", german, lambda it: f"−{german(it)}"),
    ("EUR", lambda it: f"{german(it)} €", lambda it: f"-{german(it)} €"),
    ("EUR", lambda it: f"{german(it).replace('.', ' ')} EUR", lambda it: f"EUR {german(it)}-"),
    ("USD", lambda it: f"$ {english(it)}", lambda it: f"$ ({english(it)})"),
    ("USD", lambda it: f"USD {it}", lambda it: f"USD -{it}"),
    ("GBP", lambda it: f"£{english(it)}", lambda it: f"-£{english(it)}"),
    ("BRL", lambda it: f"R$ {german(it)}", lambda it: f"-R$ {german(it)}"),
    ("CHF", lambda it: f"CHF {english(it).replace(',', '’')}", lambda it: f"CHF -{it}"),
]
UNREADABLE = ["tbc", "n/a", "12 to 15", "#REF!", "1.2.3", "about 5"]


def results(frame, **options):
    """The tables for one entity to each payee."""
    records, chosen = Records.from_frame(pd.DataFrame(frame)), Settings(only=("payee",), **options)
    labels, names = pd.factorize(records.cells["payee"])
    profiles = profile(records, chosen)
    canonical = canonicalize(
        records, labels, profiles, fit_rules(records, labels, profiles, chosen)
    )
    return Results(canonical, np.array(names, object), np.ones(len(labels)), chosen)


def rows(frame, *columns):
    return frame[list(columns)].astype(str).to_numpy().tolist()


line = st.tuples(
    st.sampled_from(["Acme", "Birch", "Cole"]),
    st.sampled_from(STYLES),
    st.integers(-(10**13), 10**13).map(lambda cents: Decimal(cents).scaleb(-2)),
    st.none() | st.none() | st.sampled_from([*UNREADABLE, ""]),
    st.sampled_from([2023, 2024]),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(line, min_size=1, max_size=25))
def test_each_currency_adds_up_exactly_and_the_rest_is_counted(lines):
    # One credit, since debits are negative in a column that has none.
    lines = [("Acme", STYLES[1], Decimal("-1063.57"), None, 2023), *lines]
    cells, expected, unread = [], defaultdict(Decimal), Counter()
    for payee, (currency, plus, minus), number, typed, year in lines:
        cells.append((plus if number >= 0 else minus)(abs(number)) if typed is None else typed)
        expected[payee, currency if typed is None else "", str(year)] += number * (typed is None)
        unread[payee] += bool(typed)
    frame = {
        "payee": [it[0] for it in lines],
        "date": [f"{it[4]}-03-14" for it in lines],
        "amount": cells,
    }
    totals = results(frame, total=("amount",), by="date").table("totals")
    assert totals.set_index(["name", "currency", "by"])["total"].to_dict() == expected
    assert Counter(totals.groupby("name")["unread_count"].sum().to_dict()) == unread
    assert totals["record_count"].sum() == len(lines)


INVOICES = {
    "payee": ["Acme", "Acme", "Acme", "Birch", "Birch", "Birch"],
    "date": ["30/01/2024", "02/03/2023", "", "14/05/2024", "14/05/2024", "15/05/2024"],
    "amount": ["$10.10", "€5", "ask Jo", "$0.10", "$0.10", "($1,000.00)"],
    "vat": ["2.02", "1", "", "0.02", "0.02", "0"],
    "team": ["Legal", "legal ", "IT", "Legal", "Legal", "IT"],
}


def test_a_row_holds_only_what_is_the_entitys():
    found = results(INVOICES, total=("amount",))
    assert found.table("entities").to_dict("list") == {
        "entity_id": ["Acme", "Birch"],
        "record_count": [3, 3],
        "payee": ["Acme", "Birch"],
        "amount": ["5 EUR; 10.10 USD", "-$999.80"],
        "unread_amount": [1, 0],
        "first_date": ["2023-03-02", "2024-05-14"],
        "last_date": ["2024-01-30", "2024-05-15"],
    }
    assert set(found.table("provenance")["attribute"]) == {"payee", "amount"}
    assert rows(found.table("other_values"), "attribute", "value") == [["amount", "ask Jo"]]


def test_a_repeated_line_is_pointed_out_and_no_payment_is_to_be_deleted():
    found = results(INVOICES)
    assert rows(found.table("repeats"), "record_id", "same_as") == [["5", "4"]]
    assert found.table("survivors")["surviving_id"].tolist() == list("123456")
    assert any(it.startswith("1 line repeats another") for it in found.notes())


def test_a_breakdown_ignores_letter_case():
    totals = results(INVOICES, total=("vat",), by="team").table("totals")
    assert rows(totals[totals["name"] == "Acme"], "by", "record_count", "total") == [
        ["IT", "1", "0"],
        ["Legal", "2", "3.02"],
    ]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"amount": ["5", "$7", "2"], "ccy": ["eur", "CAD", "€"]}, [["CAD", "7"], ["EUR", "7"]]),
        ({"amount (£)": ["5", "£7", "$2"]}, [["GBP", "12"], ["USD", "2"]]),
        ({"amount": ["5", "7", "1"], "Dr/Cr": ["D", "D", "C"]}, [["", "11"]]),
        ({"amount": ["5", "7", "1"], "card": ["Debit", "Debit", "Credit"]}, [["", "13"]]),
        ({"amount": ["5.00", "7.00", "1.00 DR"]}, [["", "11.00"]]),
        ({"amount": ["1.200 €", "7,50 €", "1 €"]}, [["EUR", "1208.50"]]),
    ],
)
def test_what_other_cells_and_the_header_say_about_an_amount(columns, expected):
    totals = results({"payee": "Acme", **columns}, total=(next(iter(columns)),)).table("totals")
    assert rows(totals, "currency", "total") == expected


def test_a_row_names_the_currency_that_a_column_gives():
    frame = {"payee": ["Acme", "Birch"], "amount": ["5", "7"], "currency": ["eur", "GBP"]}
    entities = results(frame, total=("amount",)).table("entities")
    assert rows(entities, "amount", "currency_amount") == [["5", "EUR"], ["7", "GBP"]]


def test_a_merchant_is_named_without_one_lines_reference():
    cells = {"Description": ["NETFLIX.COM"] * 2 + ["NETFLIX.COM 9962"], "Amount": ["5", "6", "7"]}
    records, labels = Records.from_frame(pd.DataFrame(cells)), np.zeros(3, int)
    profiles = profile(records, Settings(total=("Amount",)))
    found = canonicalize(records, labels, profiles, fit_rules(records, labels, profiles))
    assert found.values["Description"].tolist() == ["NETFLIX.COM"]


def test_totals_are_numbers_in_excel_and_plain_in_csv():
    found = results(INVOICES, total=("amount",))

    def sheet(name):
        file = io.BytesIO(table_bytes(found.table(name), "xlsx"))
        book = CalamineWorkbook.from_filelike(file)
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()

    assert sheet("totals")[-1][-3:] == [3, -999.8, 0]
    assert [it[3] for it in sheet("entities")[1:]] == ["5 EUR; 10.10 USD", -999.8]
    assert table_bytes(found.table("totals")).splitlines()[-1].endswith(b"USD,,3,-999.80,0")


@pytest.mark.parametrize(
    ("amounts", "in_parquet", "in_json"),
    [
        (["0.10", "0.20"], Decimal("0.3"), 0.3),
        (["-1200", "0.125"], Decimal("-1199.875"), -1199.875),
        (["12345678901234567.89", "1"], Decimal("12345678901234568.89"), "12345678901234568.89"),
        (["9" * 20, "0." + "1" * 20], f"{'9' * 20}.{'1' * 20}", f"{'9' * 20}.{'1' * 20}"),
    ],
)
def test_totals_are_exact_numbers_in_parquet_and_json(amounts, in_parquet, in_json):
    totals = results({"payee": ["Acme"] * 2, "amount": amounts}, total=("amount",)).table("totals")
    stored = pq.read_table(io.BytesIO(table_bytes(totals, "parquet")))
    assert stored["total"].to_pylist() == [in_parquet]
    assert json.loads(table_bytes(totals, "jsonl"))["total"] == in_json


def test_a_column_without_amounts_is_refused():
    with pytest.raises(InputError, match="'team' has no amounts to total"):
        results(INVOICES, total=("team",))
