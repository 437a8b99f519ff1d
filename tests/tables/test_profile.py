import json
import random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.core.kinds import Kind
from resolver.errors import InputError
from resolver.settings import ColumnSettings, Settings
from resolver.tables.normalising.forms import normalise
from resolver.tables.profile import ColumnProfile, profile
from resolver.tables.records import Records


def profiles(columns, settings=None, source=None):
    records = Records.from_frame(pd.DataFrame(columns), source=source)
    return {it.name: it for it in profile(records, settings)}


def alone(values, header="c"):
    return profiles({header: values})[header]


def strangers(count):
    dice = random.Random(count)

    def word():
        return "".join(dice.choice("bdgklmprstvz") + dice.choice("aeiou") for _ in range(4)).title()

    return {
        "name": [f"{word()} {word()}" for _ in range(count)],
        "street": [f"{dice.randint(1, 300)} {word()} Road" for _ in range(count)],
        "phone": [f"0161 {dice.randint(2_000_000, 8_999_999)}" for _ in range(count)],
        "born": [
            f"{dice.randint(1940, 2000)}-{dice.randint(2, 12):02}-{dice.randint(1, 28):02}"
            for _ in range(count)
        ],
    }


def overwrite(table, column, value, rows):
    table[column][:rows] = [value] * rows
    return table


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (Kind.NAME, ["Margaret Okoro", "Tobias J. Wren"]),
        (Kind.NAME, ["Иван Петров", "Зульфия Каримова"]),
        (Kind.NAME, ["王小明", "张伟", "佐藤 花子"]),
        (Kind.NAME, ["박지훈", "이 서연"]),
        (Kind.NAME, ["محمد الأحمد", "فاطمة الزهراء"]),
        (Kind.NAME, ["Smith, John", "Wren, Anna"]),
        (Kind.ORGANISATION, ["Fernhill Tools Ltd", "Brauhaus Eck GmbH", "Lumen"]),
        (Kind.ORGANISATION, ["华星有限公司", "株式会社みどり"]),
        (Kind.ADDRESS, ["4 Mill Lane", "1200 N Clark St"]),
        (Kind.ADDRESS, ["Lindenstraße 4", "Amselweg 12"]),
        (Kind.ADDRESS, ["ул. Мира, 5", "проспект Победы, 14"]),
        (Kind.DATE, ["3 May 1990", "12/31/1985"]),
        (Kind.DATE, ["19900503", "19851231"]),
        (Kind.DATE, ["1998", "2004"]),
        (Kind.NUMBER, ["$12.50", "$1,300"]),
        (Kind.NUMBER, ["34", "35"]),
        (Kind.NUMBER, ["3:11", "4m 2sec"]),
        (Kind.CODE, ["60614", "02139"]),
        (Kind.CODE, ["SW1A 2AA", "M1 4BT"]),
        (Kind.CODE, ["078-05-1120", "219-09-9999"]),
        (Kind.CODE, ["978-0-306-40615-7", "0-306-40615-2"]),
        (Kind.PHONE, ["(212) 555-0187", "212.555.0143"]),
        (Kind.PHONE, ["+33 1 99 00 12 34", "01 99 00 56 78"]),
        (Kind.EMAIL, ["a@example.org", "bo.li@example.com"]),
        (Kind.CATEGORY, ["red", "green"] * 6),
        (Kind.CATEGORY, ["White", "Green", "Brown", *(f"Tint{it}" for it in "abcdefgh")] * 5),
        (Kind.LIST, ["jazz; blues", "rock|pop|folk"]),
        (Kind.LIST, ["Ann Lee, Bo Chen and Carl Diaz", "J. Wren, K. Ito"]),
        (Kind.TEXT, ["A study of tides", "Cordless phone with answering machine"]),
        (Kind.DATE, ["令和二年十月", "平成9年3月1日"]),
        (Kind.DATE, ["1951; 1953", "1960-02-01", "1971"]),
        (Kind.NUMBER, ["250 г", "1,5 кг"]),
        (Kind.NUMBER, ["48°51′24″N", "33°52′S"]),
        (Kind.NUMBER, ["734112", "9120453", "18345021", "4410937", "2290148"]),
        (Kind.CODE, ["4.00638E+12", "4006381333931", "5901234123457"]),
        (Kind.CODE, ["xxxx xxxx 4417", "xxxx xxxx 0932"]),
        (Kind.CODE, [a + b + "X" for a in "BDFGK" for b in "LMNPQ"]),
        (Kind.PHONE, ["(212)\n555-0187", "212-555-0143; 212-555-0144; 212-555-0145"]),
        (Kind.EMAIL, ["a.b@example.org; c.d@example.org; e.f@example.org"]),
        (Kind.LIST, ["Kosel, S and Bulk, S F", "Xi, L and Ranga, V and Kvale, P"]),
        (Kind.LIST, ["actor,camera department", "writer,sound department"]),
        (Kind.TEXT, ["Mary Holt for Mayor", "James Wren for the Senate"]),
        (Kind.TEXT, ["Lisbon", "Kraków", "Osaka"]),
    ],
)
def test_kinds_need_no_header(kind, values):
    assert alone(values).kind is kind


@pytest.mark.parametrize(
    ("header", "kind", "values"),
    [
        ("created_at", Kind.DATE, ["1615300200", "1625377291"]),
        ("Price with VAT", Kind.NUMBER, ["1200", "35.90"]),
        ("VAT", Kind.CODE, ["120045", "3590"]),
        ("取引先会社名", Kind.ORGANISATION, ["青空", "若葉"]),
        ("region", Kind.TEXT, ["Тульская", "Омская"]),
    ],
)
def test_kinds_that_need_their_header(header, kind, values):
    assert alone(values, header).kind is kind


def test_a_header_tips_a_doubtful_case_but_does_not_overrule_values():
    assert alone(["5550187", "5550943"]).kind is Kind.CODE
    assert alone(["5550187", "5550943"], "homePhone").kind is Kind.PHONE
    assert alone(["a@example.org", "b@example.org"], "phone").kind is Kind.EMAIL


@pytest.mark.parametrize(
    ("part", "values", "header"),
    [
        ("given", ["Mary", "Jürgen", "Priya"], "c"),
        ("family", ["Smith", "Nguyen", "Kowalski"], "c"),
        ("full", ["Mary Smith", "Priya Shah"], "c"),
        ("family", ["Zyl", "de la Mare"], "Last_Name"),
    ],
)
def test_name_parts(part, values, header):
    assert alone(values, header).name_part == part


def test_day_order_century_and_decimal_mark_are_decided_per_column():
    assert not alone(["03/04/1990", "12/25/1985"]).day_first
    assert alone(["03/04/1990", "25/12/1985"]).day_first
    assert not alone(["03/04/1990", "1990-03-04"]).day_first
    assert normalise(["1/2/31"], alone(["1/2/31", "5/6/1928", "7/8/1950"])) == ["1931 02 01"]
    assert alone(["1.250", "12,50"]).decimal_comma


@pytest.mark.parametrize("pattern", ["{}", "{}.0", "CUST-{:05}", "rec-{}-a", "Order {}"])
@pytest.mark.parametrize("numbers", [range(1, 4), range(5040, 5100), range(1, 200, 2)])
def test_running_numbers_are_no_evidence_in_any_order(pattern, numbers):
    values = [pattern.format(number) for number in numbers]
    random.Random(0).shuffle(values)
    found = alone(values)
    assert (found.kind, found.evidence) == (Kind.ROW_ID, False)


def test_numbers_that_repeat_or_lie_far_apart_are_evidence():
    assert alone([str(5000 + number % 50) for number in range(60)]).evidence
    assert alone([str(number**3 + 70_000) for number in range(60)]).evidence


def test_each_source_may_number_its_own_rows():
    table = {"c": [*map(str, range(1, 9)), *map(str, range(1, 6))], "s": ["a"] * 8 + ["b"] * 5}
    assert profiles(table, source="s")["c"].kind is Kind.ROW_ID


def test_constant_and_empty_columns_are_no_evidence():
    found = profiles(strangers(12) | {"land": ["UK", "uk", ""] * 4, "void": ["", "n/a"] * 6})
    assert [name for name, it in found.items() if not it.evidence] == ["land", "void"]


@pytest.mark.parametrize("rows", [2, 500])
def test_rows_that_are_all_alike_keep_their_evidence(rows):
    table = {name: values * rows for name, values in strangers(1).items()}
    table["name"] = ["Marian Holt", "M. Holt"] * (rows // 2)
    assert all(it.evidence for it in profiles(table).values())


@pytest.mark.parametrize("rows", [9, 58])
def test_a_phone_that_only_strangers_share_is_weak_and_no_placeholder(rows):
    found = profiles(overwrite(strangers(60), "phone", "0161 4960321", rows))["phone"]
    assert (found.placeholders, found.weak) == ((), ("0161 4960321",))
    assert normalise(["+44 161 496 0321"], found) == [""]


@pytest.mark.parametrize(
    ("code", "made_up"),
    [
        *[(it, False) for it in ("2000", "10001", "100000", "1234", "TRUNK1", "ACME")],
        *[(it, True) for it in ("TEMP01", "ZZZ999", "C00000", "pending")],
    ],
)
def test_a_shared_code_is_a_placeholder_only_if_it_is_made_up(code, made_up):
    table = strangers(60) | {"postcode": [code] * 20 + [str(2011 + 37 * n) for n in range(40)]}
    found = profiles(table, Settings().with_column("postcode", kind="code"))["postcode"]
    assert found.is_placeholder(code) == made_up
    assert normalise([code], found) == [""]


def test_a_frequent_customers_phone_is_not():
    table = overwrite(strangers(60), "phone", "0161 4960321", 30)
    found = profiles(overwrite(table, "name", "Marian Holt", 30))
    assert [it.placeholders + it.weak for it in found.values()] == [()] * 4


def test_nor_is_a_households_phone_a_common_surname_or_a_big_city():
    table = overwrite(strangers(200), "phone", "0161 4960321", 6)
    overwrite(table, "street", "2 Elm Road", 6)
    common = [f"{chr(97 + rank)}ton" for rank in range(26) for _ in range(50 // (rank + 1))]
    table["surname"] = table["town"] = (common * 2)[:200]
    assert [it.placeholders + it.weak for it in profiles(table).values()] == [()] * 6


def test_a_shelters_address_is_weak_and_no_placeholder():
    found = profiles(overwrite(strangers(80), "street", "1 Harbour Road", 25))["street"]
    assert (found.placeholders, found.weak) == ((), ("1 Harbour Road",))
    assert normalise(["1 HARBOUR RD", "2 Harbour Road"], found) == ["", "2 harbour rd"]


def test_frequent_first_of_january_keeps_only_its_year():
    table = strangers(60)
    table["born"][:8] = [f"{year}-01-01" for year in range(1951, 1959)]
    found = profiles(table)["born"]
    assert "1951-01-01" in found.weak
    assert not found.is_placeholder("1951-01-01")
    assert normalise(["1951-01-01", "1 Jan 1999"], found) == ["1951", "1999"]


def test_the_start_of_a_calendar_is_a_placeholder_only_if_out_of_place():
    table = overwrite(overwrite(strangers(60), "born", "1970-01-01", 3), "born", "1900-01-01", 2)
    assert profiles(table)["born"].placeholders == ("1900-01-01",)


def test_na_and_null_are_names_and_codes_where_they_look_like_the_rest():
    names = alone(["Smith", "Okoro", "Chen", "Null", "Na", "NULL", "unknown"], "surname")
    assert normalise(["Null", "Na", "NULL", "unknown"], names) == ["null", "na", "", ""]
    assert not alone(["ZA", "NA", "BW"]).is_placeholder("NA")
    assert alone(["Leeds", "NA", "Bath"]).is_placeholder("NA")
    assert alone(["Smith", "Okoro"] + ["Null"] * 9, "surname").is_placeholder("Null")


def test_every_guess_can_be_overruled():
    table = overwrite(strangers(30), "name", "Unknown", 2) | {"n": list(map(str, range(30)))}
    columns = {
        "NAME": ColumnSettings(kind="text", placeholders=["Walk-in"]),
        "n": ColumnSettings(kind=Kind.CODE),
        "born": ColumnSettings(day_first=False),
    }
    found = profiles(table, Settings(ignore=["Phone"], columns=columns))
    assert normalise(["Unknown", "WALK-IN", " "], found["name"]) == ["unknown", "", ""]
    assert (found["n"].kind, found["n"].evidence) == (Kind.CODE, True)
    assert not found["phone"].evidence
    assert not found["born"].day_first


def test_settings_that_name_what_the_table_lacks_are_refused():
    with pytest.raises(InputError, match="no column 'fax'"):
        profiles(strangers(3), Settings(ignore=["fax"]))
    settings = Settings().with_column("name", rule="preferred_source", sources=["crn"])
    with pytest.raises(InputError, match="sources are crm and web"):
        profiles(strangers(2) | {"s": ["crm", "web"]}, settings, source="s")


def test_a_large_table_has_one_profile_in_any_order():
    table = pd.DataFrame(overwrite(strangers(3000), "phone", "0161 4960321", 40))
    assert profiles(table) == profiles(table.sample(frac=1, random_state=1).iloc[:, ::-1])


cells = st.sampled_from(["", " ", "NA", "1", "2", "1970-01-01", "Ann Lee", "é²"]) | st.text(
    max_size=9
)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=12))
def test_any_table_has_a_profile_that_ignores_order_and_survives_json(rows):
    found = profiles(pd.DataFrame(rows, columns=["a", "b"]))
    assert found == profiles(pd.DataFrame(rows[::-1], columns=["a", "b"])[["b", "a"]])
    for it in found.values():
        assert ColumnProfile.from_dict(json.loads(json.dumps(it.to_dict()))) == it


def test_day_numbers_among_typed_dates_are_dates():
    born = [
        "16524",
        "15499",
        "23662",
        "32677",
        "27559",
        "36939",
        "24421",
        "04/18/1961",
        "7 Dec 1962",
    ]
    (column,) = profile(Records.from_frame(pd.DataFrame({"birth_date": born})))
    assert column.kind is Kind.DATE
