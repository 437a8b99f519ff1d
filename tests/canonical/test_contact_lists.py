import pandas as pd

from resolver.canonical.contact_lists import MOST_LISTED
from tests.canonical.tables import resolved, results_of, rows_of


def test_the_numbers_of_a_cell_with_several_stay_in_the_row():
    results = resolved("""
    e | phone
    a | 0161 496 0321
    a | 0161 496 0321
    a | +44 161 496 0321 ::: 0113 496 0412
    b | 0161 496 0877
    b | 0161 496 0877
    b | 0161 496 0878
    c | 0113 496 0111, 0113 496 0002
    """)
    assert rows_of(results) == [
        ["a", "0161 496 0321 ::: 0113 496 0412"],
        ["b", "0161 496 0877"],
        ["c", "0113 496 0111, 0113 496 0002"],
    ]
    assert list(results.table("other_values")["value"]) == ["0161 496 0878"]


def test_a_value_is_shown_once_and_joins_the_cell_of_its_label():
    table = """
    e | E-mail 1 - Type | E-mail 1 - Value                | E-mail 2 - Type | E-mail 2 - Value
    a | Work            | ann@one.example                 | Home            | ann@home.example
    a | Work            | ann@one.example                 | Home            | ann@home.example
    a | Work            | ANN@one.example ::: a@b.example |                 |
    """
    assert rows_of(resolved(table)) == [
        ["a", "Work", "ann@one.example ::: a@b.example", "Home", "ann@home.example"]
    ]
    pinned = resolved(table, None, {"E-mail 2 - Value": {0: "ann@home.example"}})
    assert rows_of(pinned)[0][2] == "ann@one.example"


def test_a_list_has_an_end_and_the_rest_are_other_values():
    phones = [f"0161 496 {n:04}" for n in range(1000, 1060)]
    results = results_of(pd.DataFrame({"e": "a", "Phone 1 - Value": phones}))
    shown = rows_of(results)[0][1].split(" ::: ")
    assert len(shown) == MOST_LISTED
    assert sorted([*shown, *results.table("other_values")["value"]]) == phones


def test_no_phone_of_real_contacts_leaves_its_row(shared):
    folder = shared / "data" / "jobs"
    frame = pd.read_csv(folder / "google_contacts.csv", dtype=str).fillna("")
    frame["e"] = pd.read_csv(folder / "google_gold.csv", dtype=str)["entity_id"]
    phones = ["Phone 1 - Value", "Phone 2 - Value"]
    rows = results_of(frame).table("entities").set_index("entity_id")[phones].sum(axis=1)
    for entity, *own in frame[["e", *phones]].to_numpy():
        assert all(it in rows[entity] for it in own), entity
