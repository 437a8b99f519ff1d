import pandas as pd
import pytest

from resolver.tables.writing.files import table_bytes


def is_guarded(cell):
    return b"'" + cell.encode()[:1] in table_bytes(pd.DataFrame({"x": [cell]}))[:6]


@pytest.mark.parametrize(
    "cell",
    [
        *("-12.50 USD", "-USD 12.50", "-R$ 5,00", "-5 °C", "-3 km/h", "-12 EUR (net)", "-5 to -3"),
        *("-33.86, -70.66", "-33.86,-70.66", "-33.86; 70.66", "-33.86°, -70.66°"),
        *("+44 20 7946 0958 (work)", "+44 20 7946 0958 mobile", "+7 495 123-45-67 (дом)"),
        *("+1 555-010-0199 ::: (555) 010-0198", "+44 20 7946 0958\n+44 20 7946 0959"),
    ],
)
def test_numbers_and_phones_with_units_and_labels_stay_as_typed(cell):
    assert not is_guarded(cell)


@pytest.mark.parametrize(
    "cell",
    [
        *("-1 SUM(A1)", "-1,SUM(A1)", "-1/SUM(a)", "-1/A1", "-1 USD+A1", "-SUM (1)", "-1;=A1"),
        *("+44 20 7946 0958 (work)&A1", "-1 a|b!c", "+4420794609/RAND()", "-1 a/RAND()"),
    ],
)
def test_a_formula_that_starts_like_one_of_them_is_guarded(cell):
    assert is_guarded(cell)
