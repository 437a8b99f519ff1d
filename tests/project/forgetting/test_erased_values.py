import pandas as pd
import pytest

from resolver.project.forgetting.erased_values import ErasedValues
from resolver.tables.records import Records

COLUMNS = ["name", "street", "born", "phone", "code"]
GONE = [
    ("Dmitri Volkonsky", "3 Castle Street", "1971-03-04", "01304 496 902", "CT16 1PD"),
    ("Ann Chan", "9 Mill Road", "1980-12-25", "0113 496 0871", ""),
]
KEPT = [
    ("Ann Lee", "7 Mill Road", "25/12/1980", "+44 113 4960871", "LS1 4AP"),
    ("Bo Chan", "3 Quay Street", "04/03/1972", "01304 496 903", ""),
]
ERASED = ErasedValues(
    *(Records.from_frame(pd.DataFrame(it, columns=COLUMNS)) for it in (GONE, KEPT))
)


@pytest.mark.parametrize(
    "text",
    [
        *("DMITRI VOLKÓNSKY (Mr)", "Volkonsky, Dmitri", "D. Volkonsky", "Dmitry Volkonsky"),
        *("Chan, Ann", "3 Castle St", "ct161pd"),
        *("+44 (0)1304 496902", "+441304496902", "Ring 01304-496-902 2 times"),
        *("4 March 1971", "04/03/1971", "3/4/71", "born on March 4th, 1971", "19710304"),
    ],
)
def test_an_erased_value_is_found_however_it_is_written(text):
    assert ERASED.show_in(text)


@pytest.mark.parametrize(
    "text",
    [
        *("Ann Lee", "Ann", "Dmitri Okafor", "8 Mill Road", "Castle Cary", ""),
        *("01134960871", "01304496903", "01305 496 902", "25 December 1980", "5 March 1971"),
    ],
)
def test_a_value_of_a_kept_record_or_of_the_curator_is_not(text):
    assert not ERASED.show_in(text)


def test_a_note_loses_an_erased_name_and_keeps_the_rest():
    assert (
        ERASED.blanked("Volkonsky's wife, by the castle?") == "(forgotten)'s wife, by the castle?"
    )


def test_a_confirmed_value_that_an_earlier_forgetting_left_behind_is_found():
    cells = [("Hana Kobayashi", True), ("Ann Lee", True), ("1250.50", False)]
    assert ERASED.among_chosen(cells) == {"Hana Kobayashi"}
