import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.settings import Settings
from resolver.tables.normalising.forms import normalise
from resolver.tables.profile import profile
from resolver.tables.records import Records

FIRMS = ["Fernhill Tools Ltd", "Brauhaus Eck GmbH", "Lumen Optics Inc"]
OTHERS = ["Fernhill; FH Tools Limited", "", "Люмен"]
PEOPLE = ["Mary Okoro", "James Wren", "Anna Berg"]
GIVEN, FAMILY = map(list, zip(*map(str.split, PEOPLE), strict=True))


def profiles(columns, source=None, **settings):
    records = Records.from_frame(pd.DataFrame(columns), source=source)
    return {it.name: it for it in profile(records, Settings(**settings))}


def ties(columns, **settings):
    found = profiles(columns, **settings).values()
    return {it.name: it.other_name_of for it in found if it.other_name_of}


@pytest.mark.parametrize(
    "header", ["AKA", "Former names", "tradingAs", "supplier_ru", "Old supplier", "別名", "alias 2"]
)
def test_a_header_says_that_a_column_holds_other_names(header):
    table = {"supplier": FIRMS, header: OTHERS, "town": ["Ely", "Ulm", "Pau"]}
    assert ties(table) == {header: "supplier"}


@pytest.mark.parametrize(
    "header", ["alias type", "previous employer name", "father name", "name 2", "old town"]
)
def test_other_headers_do_not(header):
    assert ties({"name": PEOPLE, header: ["Tom Hale", "Ann Lee", "Bo Ray"]}) == {}


def test_other_names_are_normalised_as_the_name_is():
    found = profiles({"supplier": FIRMS, "aka": OTHERS})["aka"]
    assert normalise(OTHERS, found) == ["fernhill | fh tools ltd", "", "люмен"]


def test_of_names_in_two_languages_one_leads():
    assert ties({"name_el": ["Αθήνα", "", "Πάτρα"], "name_en": ["Athens", "Volos", "Patras"]}) == {
        "name_el": "name_en"
    }


def test_a_part_of_a_name_has_its_own_other_names():
    table = {"first name": GIVEN, "last name": FAMILY, "maiden name": ["Hale", "", "Lind"]}
    table |= {"nickname": ["Molly", "Jim", ""]}
    assert ties(table) == {"maiden name": "last name", "nickname": "first name"}


def test_aliases_of_a_name_in_parts_are_compared_with_the_parts_together():
    found = profiles({"forename": GIVEN, "surname": FAMILY, "alias": ["Tom Hale", "Bo Ray", ""]})
    assert found["alias"].other_name_of == found["forename"].same_as == "surname"


def test_the_user_overrules_the_guess():
    table = {"supplier": FIRMS, "aka": OTHERS, "brand": ["Ferno", "Eckbräu", "Lumo"]}
    assert ties(table, other_names=["Brand"]) == {"brand": "supplier"}
    assert ties(table, other_names=[]) == ties(table, ignore=["aka"]) == {}
    assert ties(table, only=["supplier"], other_names=["aka"]) == {"aka": "supplier"}
    with pytest.raises(InputError, match="no column of names"):
        ties({"aka": OTHERS, "size": ["3", "9", "3"]}, other_names=["aka"])


def test_aliases_are_not_paired_with_another_sources_names():
    table = {
        "list": ["a"] * 3 + ["b"] * 3,
        "name": [*FIRMS, "", "", ""],
        "aliases": ["Fernhill Works", "Eck Bier", "Lumo Glass", "", "", ""],
        "payee": ["", "", "", "Fernhill Works", "Eck Bier", "Lumo Glass"],
    }
    found = profiles(table, source="list")
    assert found["aliases"].other_name_of in ("name", "payee")
    assert found["payee"].paired_with != "aliases"


def test_a_full_name_is_compared_with_the_parts_that_other_rows_have():
    blank = [""] * 3
    table = {"customer": PEOPLE + blank, "first name": blank + GIVEN, "surname": blank + FAMILY}
    for found in (profiles(table), profiles(table | {"s": [*"aaabbb"]}, source="s")):
        assert found["first name"].same_as == found["surname"].same_as == "customer"
        assert not any(it.paired_with for it in found.values())
    beside = profiles({"customer": PEOPLE, "first name": GIVEN, "surname": FAMILY})
    assert not any(it.same_as for it in beside.values())
