import pytest

from resolver.canonical import Rules, canonicalize
from tests.canonical.tables import explained, resolved, rows_of

MOVED = """
e | street        | city  | postcode | seen
a | 4 Mill Lane   | Leeds | LS1 9QL  | 2020-01-05
a | 4 Mill Lane   | Leeds |          | 2019-01-05
a | 18 Heath Road | York  | YO1 5NQ  | 2021-01-05
a | 7 Dock Street | York  | YO7 2AB  | 2018-01-05
a | 9 Toll Road   | York  | YO7 2AB  | 2017-01-05
"""
LATEST = {"rule": "most_recent", "date_column": "seen"}


def address(*arguments):
    return rows_of(resolved(*arguments))[0][1:4]


def test_an_address_comes_from_one_record():
    assert address(MOVED) == ["4 Mill Lane", "Leeds", "LS1 9QL"]
    assert address(MOVED, {"groups": []}) == ["4 Mill Lane", "York", "YO7 2AB"]


def test_records_of_the_same_address_mend_typos_and_blanks():
    table = """
    e | street        | city    | postcode
    a | 4 Mill Lane   | Nrowich |
    a | 4 Mill Lane   |         |
    a | 4 Mil Lane    | Norwich | NR1 9QL
    a | 4 Mill Lnae   | Norwich |
    a | 18 Heath Road | York    | YO1 5NQ
    """
    assert address(table) == ["4 Mill Lane", "Norwich", "NR1 9QL"]


@pytest.mark.parametrize("other", ["18 Heath Road | York", "14 Mill Lane | Leeds", " | York"])
def test_a_blank_is_not_filled_from_another_address(other):
    table = f"""
    e | street      | city  | postcode
    a | 4 Mill Lane | Leeds |
    a | 4 Mill Lane | Leeds |
    a | {other}             | YO1 5NQ
    """
    assert address(table, {"groups": [["street", "city", "postcode"]]})[1:] == ["Leeds", ""]


def test_two_records_that_contradict_each_other_do_not_both_fill_blanks():
    table = """
    e | street      | city   | postcode | state
    a | 4 Mill Lane |        |          |
    a |             | Albany | 12207    |
    a |             | Troy   | 12180    | NY
    a |             | Albany | 12208    |
    a |             | Cohoes | 12180    |
    """
    groups = {"groups": [["street", "city", "postcode", "state"]]}
    assert address(table, groups) in (["4 Mill Lane", "", ""], ["4 Mill Lane", "Albany", "12207"])


def test_swapped_names_keep_both_words():
    results = resolved("e | first_name | last_name \n a | Arthur | Wren \n a | Wren | Arthur")
    found = rows_of(results)
    assert sorted(found[0][1:]) == ["Arthur", "Wren"]
    assert rows_of(results, "other_values") == []


def test_the_column_with_a_rule_of_the_users_leads():
    assert address(MOVED, {"columns": {"city": LATEST, "street": LATEST}})[::2] == [
        "18 Heath Road",
        "YO1 5NQ",
    ]
    assert address(MOVED, {"columns": {"postcode": {"rule": "vote"}}})[1:] == ["York", "YO7 2AB"]


def test_a_guessed_group_overrules_no_rule_of_the_users():
    columns = {"street": {"rule": "vote"}, "city": LATEST}
    assert address(MOVED, {"columns": columns}) == ["4 Mill Lane", "York", "LS1 9QL"]


def test_the_other_columns_follow_a_pin():
    assert address(MOVED, None, {"street": {0: "18 Heath Rd"}})[1:] == ["York", "YO1 5NQ"]
    assert address(MOVED, None, {"street": {0: "1 New Way"}})[1:] == ["Leeds", "LS1 9QL"]


def test_the_explanation_names_the_record_and_the_reason():
    results = resolved(MOVED)
    choice = explained(results, "city")
    assert (choice.value, choice.candidates[0].value) == ("Leeds", "Leeds")
    assert set(choice.together) == {"street", "postcode"}
    assert choice.sentence.endswith(
        "go together. Record 1 gives them, because its 'street' wins: "
        "'4 Mill Lane' has the most votes (2 of 5)."
    )
    pinned = explained(results, "city", pins={"street": "9 Toll Road"})
    assert "Record 5 gives them, because its 'street' is pinned." in pinned.sentence


def test_rules_of_version_1_choose_each_column_alone():
    now = resolved(MOVED).canonical
    stored = {key: now.chosen_by.to_dict()[key] for key in ("fitted", "chosen", "common_words")}
    rules, profiles = Rules.from_dict({"version": 1, **stored}), now.entities.profiles.values()
    assert Rules.from_json(rules.to_json()).version == 1
    found = canonicalize(now.records, now.entities.labels, list(profiles), rules).values
    assert (found["street"][0], found["city"][0]) == ("4 Mill Lane", "York")


def test_a_pinned_street_empties_no_cell_unless_its_record_is_elsewhere():
    table = """
    e | street        | city  | postcode
    a | 4 Mill Lane   | Leeds | LS1 4AB
    a | 4 Mill Lane   | Leeds | LS1 4AB
    a | 14 Mill Lane  |       |
    a | 18 Heath Road | York  |
    """
    for street, rest in (("14 Mill Lane", ["Leeds", "LS1 4AB"]), ("18 Heath Road", ["York", ""])):
        assert rows_of(resolved(table, None, {"street": {0: street}})) == [["a", street, *rest]]


def test_a_full_name_that_is_paired_with_given_names_does_not_repeat_the_family_name():
    table = """
    e | source | Full name     | First name | Last name
    a | one    | Amélie Fuchs  |            |
    a | one    | Fuchs, Amélie |            |
    a | two    |               | A.         | Fuchs
    b | one    | Jonas Brandt  |            |
    c | two    |               | Petra      | Keller
    """
    assert rows_of(resolved(table, {"map": {"Full name": "First name"}})) == [
        ["a", "Amélie", "Fuchs"],
        ["b", "Jonas Brandt", ""],
        ["c", "Petra", "Keller"],
    ]
