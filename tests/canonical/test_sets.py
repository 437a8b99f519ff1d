from tests.canonical.tables import explained, resolved, rows_of

PHONES = """
e | Phone 1 - Type | Phone 1 - Value | Phone 2 - Type | Phone 2 - Value
a | Work           | 0161 496 0321   | Mobile         | 07700 900042
a | Mobile         | +44 7700 900042 | Home           | 0113 496 0412
b | Work           |                 | Home           | 0113 496 0950
c | Work           | 0161 496 0877   | Work           | 0161 4960877
d | Home           | 0113 496 0111   | Work           | 0113 496 0002
"""


def test_slots_hold_distinct_values_best_first_each_with_its_label():
    results = resolved(PHONES)
    assert rows_of(results) == [
        ["a", "Mobile", "+44 7700 900042", "Work ::: Home", "0161 496 0321 ::: 0113 496 0412"],
        ["b", "Home", "0113 496 0950", "", ""],
        ["c", "Work", "0161 496 0877", "", ""],
        ["d", "Home", "0113 496 0111", "Work", "0113 496 0002"],
    ]
    assert "a" not in set(results.table("other_values")["entity_id"])
    assert rows_of(results, "provenance")[1][2:4] == ["+44 7700 900042", "2"]


def test_slots_may_be_counted_from_zero():
    nested = PHONES.replace("Phone 1 - ", "phones.0.").replace("Phone 2 - ", "phones.1.")
    assert rows_of(resolved(nested.replace("Value", "number"))) == [
        [it.replace(" ::: ", "; ") for it in row] for row in rows_of(resolved(PHONES))
    ]


def test_a_pinned_value_keeps_its_slot_and_is_not_shown_twice():
    pins = {"Phone 1 - Value": {0: "0113 4960412"}}
    assert rows_of(resolved(PHONES, None, pins))[0][1:] == [
        *("Home", "0113 496 0412"),
        *("Mobile ::: Work", "+44 7700 900042 ::: 0161 496 0321"),
    ]


def test_a_rule_of_the_users_makes_the_columns_choose_alone():
    results = resolved(PHONES, {"columns": {"Phone 2 - Value": {"rule": "longest"}}})
    assert rows_of(results)[1][2::2] == ["", "0113 496 0950"]


def test_numbered_addresses_move_whole_and_a_typo_takes_no_slot():
    table = """
    e | Address 1 - Street | Address 1 - City | Address 2 - Street | Address 2 - City
    a | 4 Mill Lane        | Leeds            |                    |
    a | 4 Mil Lane         | Leeds            |                    |
    a | 18 Heath Road      | York             | 4 Mill Lane        |
    b |                    |                  |                    | Hull
    """
    assert rows_of(resolved(table)) == [
        ["a", "4 Mill Lane", "Leeds", "18 Heath Road", "York"],
        ["b", "", "Hull", "", ""],
    ]
    corrected = resolved(table, None, {"Address 1 - Street": {0: "4a Mill Lane"}})
    assert rows_of(corrected)[0][2:] == ["Leeds", "18 Heath Road", "York"]


def test_the_explanation_lists_the_values_of_all_slots():
    choice = explained(resolved(PHONES), "Phone 1 - Value")
    assert choice.value == choice.candidates[0].value == "+44 7700 900042"
    assert len(choice.candidates) == 4
    assert "3 distinct values, the most frequent first" in choice.sentence
    assert "lists several" in explained(resolved(PHONES), "Phone 2 - Value").sentence
