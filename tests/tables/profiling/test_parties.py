from random import Random

import numpy as np
import pandas as pd
import pytest

from resolver.settings import Settings
from resolver.tables.lining_up import entity_columns, is_grouped
from resolver.tables.normalising.forms import normalise, normalise_column
from resolver.tables.profile import profile
from resolver.tables.profiling.goals import party_notes, suggest_goal
from resolver.tables.records import Records

STEMS = ["Alder", "Birch", "Cedar", "Dunmore", "Elmet", "Farrant", "Gorse", "Hartnell", "Iverson"]
FIRMS = [f"{stem} {trade} Ltd" for stem in STEMS for trade in ("Paper", "Travel", "Catering")]
PEOPLE = [(given, stem) for stem in STEMS for given in ("Mary", "John", "Susan")]
TOWNS = ["Leeds", "York", "Bath", "Derby", "Exeter", "Hull", "Ely"]
ROWS = 150


def table(**columns):
    """Each column is a function of the row's party, its number and the dice."""
    dice = Random(0)
    parties = [dice.randrange(len(FIRMS)) for _ in range(ROWS)]
    cells = {
        name: [make(party, row, dice) for row, party in enumerate(parties)]
        for name, make in columns.items()
    }
    return Records.from_frame(pd.DataFrame(cells))


def firm(party, row, dice):
    return FIRMS[party]


def other_firm(party, row, dice):
    return dice.choice(FIRMS)


def bank(party, row, dice):
    return f"{dice.choice(STEMS[:5])} Bank plc"


def given(party, row, dice):
    return PEOPLE[party][0]


def family(party, row, dice):
    return PEOPLE[party][1]


def town(party, row, dice):
    return TOWNS[party % len(TOWNS)]


def any_town(party, row, dice):
    return dice.choice(TOWNS)


def code(party, row, dice):
    return f"V{party * 37 + 1000}"


def day(party, row, dice):
    return f"{dice.randint(2022, 2024)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"


def money(party, row, dice):
    return f"{dice.randint(5, 900)}.{dice.randint(0, 99):02}"


def fixed_money(party, row, dice):
    return f"{party * 7 + 9}.99"


def fixed_day(party, row, dice):
    return f"2020-03-{party + 1:02}"


def title(party, row, dice):
    return " ".join(dice.sample(["red", "oak", "lamp", "desk", "tall", "mini", "pro", *TOWNS], 5))


def on_statement(party, row, dice):
    return f"{FIRMS[party].upper()} {dice.randint(1000, 9999)}"


def stock(party, row, dice):
    return ["Office paper", "Train fares", "Lunches and tea"][party % 3]


@pytest.mark.parametrize(
    ("columns", "party"),
    [
        ({"date": day, "supplier": firm, "amount": money}, "supplier"),
        ({"date": day, "payee": firm, "amount": fixed_money}, "payee"),
        ({"Datum": day, "Zahlungsempfänger": firm, "Rechnungsbetrag": money}, "Zahlungsempfänger"),
        ({"Date": day, "Description": on_statement, "Debit": money}, "Description"),
        (
            {"date": day, "vendor": firm, "city": town, "vendor_id": code, "net": money},
            "vendor city vendor_id",
        ),
        (
            {"date": day, "vendor": firm, "city": any_town, "category": stock, "total": money},
            "vendor",
        ),
        (
            {"date": day, "first_name": given, "last_name": family, "gift": money},
            "first_name last_name",
        ),
        ({"signed": day, "title": title, "contractor": firm, "value": money}, "contractor"),
        ({"date": day, "payer": bank, "recipient": firm, "amount": money}, "recipient"),
    ],
)
def test_a_ledger_is_grouped_by_its_party(columns, party):
    for order in (columns, dict(reversed(columns.items()))):
        profiles = profile(table(**order))
        assert is_grouped(profiles)
        assert set(entity_columns(profiles)) == set(party.split())


@pytest.mark.parametrize(
    "columns",
    [
        pytest.param(
            {"name": title, "supplier": firm, "price": money, "added": day}, id="catalogue"
        ),
        pytest.param({"title": title, "publisher": firm, "sales": money, "year": day}, id="books"),
        pytest.param({"date": day, "home": firm, "away": other_firm, "total": money}, id="matches"),
        pytest.param({"date": day, "station": firm, "value": money}, id="measurements"),
        pytest.param(
            {"date": day, "company": firm, "open": money, "close": money}, id="share prices"
        ),
        pytest.param(
            {"customer": firm, "joined": fixed_day, "total": fixed_money}, id="duplicates"
        ),
        pytest.param({"company": firm, "updated": day, "city": town}, id="no amount"),
    ],
)
def test_other_tables_stay_as_they_are(columns):
    assert not is_grouped(profile(table(**columns)))


@pytest.mark.parametrize(
    "settings",
    [
        Settings(each_row=True),
        Settings(only=("date", "supplier", "amount")),
        Settings(must_agree=("amount",)),
        Settings().with_column("date", evidence=True),
    ],
)
def test_settings_that_ask_for_duplicate_rows(settings):
    profiles = profile(table(date=day, supplier=firm, amount=money), settings)
    assert entity_columns(profiles) == ("date", "supplier", "amount")
    assert not is_grouped(profiles)


def test_asking_for_totals_groups_even_a_few_rows():
    records = table(payee=firm, amount=money).take(np.arange(3))
    assert not is_grouped(profile(records))
    assert entity_columns(profile(records, Settings(total=("amount",)))) == ("payee",)


def test_a_statements_references_are_not_compared():
    records = table(Date=day, Description=on_statement, Amount=money)
    column, found = records.distinct("Description"), profile(records)[1]
    forms = normalise_column(column, found).to_pylist()
    assert len(set(forms)) == len(FIRMS)
    assert forms == normalise(list(column.values), found)


def test_an_ignored_column_is_never_part_of_the_party():
    records = table(date=day, supplier=firm, truth=code, amount=money)
    assert entity_columns(profile(records, Settings(ignore=("truth",)))) == ("supplier",)


def test_the_sentence_names_the_party_and_offers_the_other():
    records = table(payer=bank, recipient=firm, city=town, date=day, amount=money)
    assert party_notes(records, profile(records)) == [
        "One entity is a recipient: 'recipient' and 'city'. "
        "'payer', 'date' and 'amount' are carried along.",
        "To group by 'payer' instead, add --only payer. For duplicate rows, add --each-row.",
    ]


def test_a_table_in_doubt_is_offered_the_grouping():
    records = table(title=title, publisher=firm, cost=money)
    found = suggest_goal(records, profile(records))
    assert not found.sure
    assert found.note.endswith("To group them by it, add --only publisher")


@pytest.mark.parametrize("copies", [1, 2])
def test_two_sources_that_tell_of_the_same_payments_are_no_ledger(copies):
    lines = table(date=day, supplier=firm, amount=money).cells
    both = pd.concat([lines.assign(source=it) for it in ("bank", "books")] * copies)
    assert is_grouped(profile(Records.from_frame(pd.concat([lines] * copies))))
    assert not is_grouped(profile(Records.from_frame(both, source="source")))
