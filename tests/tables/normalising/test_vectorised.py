import random

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.core.kinds import Kind
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.forms import form_of
from resolver.tables.normalising.vectorised import vectorised_form_of
from resolver.tables.texts import TYPE

MARKS = [*".,-/'`_&+<>()#;@\\\t\n\x1c", "&amp;", "&Eacute;", "\u200b", "\u0301", "’", "，", "٣"]
WORDS = [
    *[" "] * 25,
    *("Ann", "Lee", "Zoë", "山", "田", "a", "t", "h", "th", "th'x", "0", "1", "05", "0'5", "2st"),
    *("twenty", "First", "North", "east", "po", "box", "Street", "Hauptstr", "The", "Limited"),
    *("partnership", "and", "et", "al", "Dr", "Jr", "senior", "Ph.", "D", "m.d", "<a", "b>", "(r)"),
    *("g", "kg", "x", "×", '"', "in", "in.", "fl", "oz", "pack", "of", "box", "000", "克", "er"),
    *("ООО", "(株)", "株式会社", "llc", "John", "|", " ::: ", "5", "2", "m", "\u00a0"),
]
DIGITS = [*"0123456789", "00", "01", "12", "13", "31", "44", "555", "1999", "2024", ".0", ".", "-"]
PIECES = {
    Kind.NUMBER: [*DIGITS, " ", ",", "e", "m"],
    Kind.PHONE: [*DIGITS, "+", "+", " ", "(", ")", "x", "7700900", "0044"],
    Kind.CODE: [*DIGITS, " ", "Ab", "http://", "WWW.", "é", "x", "X", "*", "E+", "E", "|"],
}
PARTS = ["0", "1", "01", "2", "12", "13", "31", "32", "99", "0000", "1999", "2024"]
TIMES = ["", "", " 10:30", "T01:02:03Z", " 25:61:00.5", "T10:30-05:00", " 1030"]
BOXES = ["Ann", "lee", "7", "a.b", "A-b_c", "x" * 160, "", "é", "+tag", "xx"]
# Pieces in any order would seldom make a date or an email address.
SLOTS = {
    Kind.DATE: [PARTS, "-/. ", PARTS, "-/. ", PARTS, TIMES],
    Kind.EMAIL: [BOXES, "._-a ", BOXES, "@", BOXES, ".-", ["org", "", "Co.UK", "org>"]],
}
PROFILES = st.builds(
    ColumnProfile,
    name=st.just("c"),
    name_part=st.sampled_from(["full", "given", "family"]),
    phone_regions=st.sampled_from([(), ("GB",), ("US", "DE"), ("IT", "FR"), ("ZZ",)]),
    other_name_of=st.sampled_from([None, None, "name"]),
    day_first=st.booleans(),
    weak_new_year=st.booleans(),
    decimal_comma=st.booleans(),
)


def values_like(kind, seed, count):
    chance = random.Random(seed)
    if kind in SLOTS:
        return ["".join(map(chance.choice, SLOTS[kind])) for _ in range(count)]
    pieces = PIECES.get(kind, WORDS) * 4 + MARKS
    return ["".join(chance.choices(pieces, k=chance.randrange(8))) for _ in range(count)]


@pytest.mark.parametrize("kind", Kind)
@settings(max_examples=12, derandomize=True, deadline=None)
@given(profile=PROFILES, seed=st.integers(), others=st.lists(st.text(), max_size=3))
def test_a_vectorised_form_gives_the_form_of_one_value_or_none(kind, profile, seed, others):
    profile = ColumnProfile.from_dict(profile.to_dict() | {"kind": kind})
    values = values_like(kind, seed, 1000) + others
    found = vectorised_form_of(profile)(pa.array(values, TYPE)).to_pylist()
    taken = {value: form for value, form in zip(values, found, strict=True) if form is not None}
    assert taken == {value: form_of(profile)(value) for value in taken}


@pytest.mark.parametrize(
    ("kind", "value", "form"),
    [
        (Kind.NAME, "Zoë  O'Neill", "zoe oneill"),
        (Kind.ORGANISATION, "Tidewell & Sons, Incorporated", "tidewell and sons inc"),
        (Kind.ADDRESS, "012 West Fifty-Third Street", "12 w 53rd st"),
        (Kind.TEXT, "Panasonic KX-TS108W (U.S.A.)", "panasonic kxts108w usa"),
        (Kind.LIST, "Lee, A.; Okoro, B.", "lee a okoro b"),
        (Kind.DATE, "1960-03-13T10:30:00Z", "1960 03 13 103000"),
        (Kind.DATE, "4/3/1960", "1960 03 04"),
        (Kind.NUMBER, "-12.50", "-12.5"),
        (Kind.CODE, "00-731", "731"),
        (Kind.PHONE, "+44 (0)7700 900042", "7700900042"),
        (Kind.EMAIL, "Ann.Lee@Example.org", "ann lee exampleorg"),
    ],
)
def test_usual_spellings_are_vectorised(kind, value, form):
    assert vectorised_form_of(ColumnProfile("c", kind))(pa.array([value], TYPE)).to_pylist() == [
        form
    ]


@pytest.mark.parametrize("kind", Kind)
def test_a_column_may_have_no_values(kind):
    assert vectorised_form_of(ColumnProfile("c", kind))(pa.array([], TYPE)).to_pylist() == []
