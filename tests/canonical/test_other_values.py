import pandas as pd
import pytest

from resolver.canonical.other_values import other_values
from tests.canonical.tables import explained, results_of, rows_of


def others(kind, shown, *values):
    frame = pd.DataFrame({"e": "a", "v": [shown] * 5 + list(values)})
    results = results_of(frame, {"columns": {"v": {"kind": kind, "rule": "vote"}}})
    assert rows_of(results) == [["a", shown]]
    return list(results.table("other_values")["value"])


@pytest.mark.parametrize(
    ("kind", "shown", "other"),
    [
        ("phone", "0161 496 0321", "0161 496 0322"),
        ("phone", "0161 496 0321", "0161 496 0321 ext. 12"),
        ("phone", "0161 496 0321", "0161 496 0321 / 07700 900042"),
        ("email", "ann.lee@example.org", "ann_lee@example.org"),
        ("email", "ann@example.org", "ann+shop@example.org"),
        ("address", "12 Mill Lane", "14 Mill Lane"),
        ("address", "12 Mill Lane", "12 Mill Lane, Flat 2"),
        ("text", "New York", "York"),
        ("category", "female", "male"),
        ("category", "A+", "A-"),
        ("number", "$5", "€5"),
        ("date", "1975-03-09", "1975-03-08"),
        ("name", "Ann Lee", "Ann Moss"),
    ],
)
def test_an_alternative_is_kept(kind, shown, other):
    assert others(kind, shown, other) == [other]


@pytest.mark.parametrize(
    ("kind", "shown", "other"),
    [
        ("phone", "0161 496 0321", "+44 (0)161 4960321"),
        ("email", "ann@example.org", "Ann <ANN@example.org>"),
        ("address", "12 Mill Lane", "12 MILL LN"),
        ("address", "12 Mill Lane", "12 Mlil Lane"),
        ("address", "12 Mill Road", "12 Mill Raod"),
        ("category", "female", "F"),
        ("number", "1,200.50", "1200.5"),
        ("date", "1975-03-09", "March 1975"),
        ("name", "Ann Lee", "Lee, A."),
        ("name", "Hélène Béranger", "HÃ©lÃ¨ne BÃ©ranger"),
        ("text", "Leeds", "n/a"),
    ],
)
def test_a_spelling_is_not(kind, shown, other):
    assert others(kind, shown, other) == []


def test_each_alternative_is_listed_once_in_its_best_spelling():
    values = ["7 Dock St", "18 HEATH ROAD", "18 Heath Road", "18 Heath Raod"]
    assert others("address", "4 Mill Lane", *values) == ["18 Heath Road", "7 Dock St"]


def test_a_value_that_a_pin_displaces_is_kept():
    canonical = results_of(pd.DataFrame({"e": "a", "v": ["Leeds", "Leeds", "York"]})).canonical
    for pin, expected in (("YORK", ["Leeds"]), ("", ["Leeds", "York"])):
        shown = {"v": pd.Series([pin]).to_numpy(object)}
        assert list(other_values(canonical, shown).values) == expected


def test_a_switchboard_is_shown_unless_the_entity_has_a_phone_of_its_own():
    names = [f"{a} {b}" for a in ("Ida", "Tom", "Ann", "Jan") for b in ("Moss", "Hale", "Roth")]
    names += [f"{a} {b}" for a in ("Omar", "Lucy", "Pavel") for b in ("Wren", "Ford", "Quayle")]
    phones = [f"0161 496 {7**n % 9973:04}" for n in range(5, 26)]
    phones[::2] = ["0161 496 0321"] * 11
    frame = pd.DataFrame({"e": range(10, 31), "name": names, "phone": phones}).astype(str)
    at_work = frame.iloc[[1, 1]].assign(phone="0161 496 0321")
    results = results_of(pd.concat([frame, at_work], ignore_index=True))
    assert list(results.table("entities")["phone"]) == phones
    assert list(results.table("other_values")["value"]) == ["0161 496 0321"]
    assert "unrelated records share" in explained(results, "phone", 1).sentence
