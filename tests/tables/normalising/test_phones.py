import pandas as pd
import pytest

from resolver.tables.normalising.forms import normalise, normalise_column
from resolver.tables.profile import profile
from resolver.tables.records import Records


def forms_of(phones):
    records = Records.from_frame(pd.DataFrame({"phone": phones}))
    (found,) = profile(records)
    column = records.distinct("phone")
    forms = normalise(phones, found)
    assert normalise_column(column, found).take(column.codes).to_pylist() == forms
    return forms


@pytest.mark.parametrize(
    "spellings",
    [
        ["+7 495 123-45-60", "8 (495) 123-45-60", "495 123 45 60", "74951234560"],
        ["+36 1 234 5670", "06 1 234 5670", "0036 1 234-5670"],
        ["+39 06 6982 1234", "06 6982 1234", "0039 0669821234"],
        ["+55 11 96123-4560", "(11) 96123-4560", "011 96123 4560", "0 21 11 96123-4560"],
        ["+54 9 11 2345-6780", "011 15-2345-6780"],
        ["+86 131 2345 6780", "13123456780", "8613123456780"],
        ["+61 2 5550 1234", "(02) 5550 1234", "0011 61 2 5550 1234"],
        ["+1 212 555 0187", "1-212-555-0187", "001-212-555-0187", "(212) 555-0187 x4"],
    ],
    ids=lambda it: it[0],
)
def test_national_and_international_spellings_agree(spellings):
    assert len(set(forms_of(spellings))) == 1


def test_the_same_digits_in_two_countries_are_two_numbers():
    india, america, national = forms_of(["+91 98765 43211", "+1 987 654 3211", "098765 43211"])
    assert india == national != america


def test_a_mistyped_calling_code_does_not_decide_the_region():
    national = [f"(2{it}1) 155-01{it}4" for it in range(10)]
    forms = forms_of([*national, *(f"+1 {it}" for it in national), "+62 21 15501234"])
    assert forms[:10] == forms[10:20]


def test_a_column_may_have_national_numbers_of_several_regions():
    french = ["+33 1 42 68 53 01", "01 42 68 53 01", "01 42 68 53 02", "01 42 68 53 03"]
    american = ["+1 415 555 2671", "(415) 555-2671", "(415) 555-2672"]
    forms = forms_of(french + american)
    assert (forms[0], forms[4]) == (forms[1], forms[5])
    assert len(set(forms)) == 5
