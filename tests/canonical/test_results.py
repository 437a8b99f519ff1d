import random
import re
from collections import defaultdict
from decimal import Decimal
from itertools import cycle

import pandas as pd
import pytest
from rapidfuzz.distance import OSA

from resolver.canonical.result_tables import TABLES, tables_of
from tests.canonical.tables import explained, resolved, results_of, rows_of

TWO_SOURCES = """
e | id | source | name     | clean_name
a | 10 | crm    | Ann Lee  | x
a | 9  | crm    | Ann Lee  | x
a | 3  | crm    | A. Lee   | x
a | 4  | shop   | A. Lee   | x
b | 5  | shop   | Tom Hale | x
c | 6  | web    | Ida Moss | x
"""
IGNORED = {"ignore": ["clean_name"]}


def test_cleaned_has_the_records_then_the_compared_columns():
    cleaned = resolved(TWO_SOURCES, IGNORED).table("cleaned")
    assert list(cleaned) == ["id", "source", "name", "input_clean_name", "entity_id", "clean_name"]
    assert cleaned.iloc[2].tolist() == ["3", "crm", "A. Lee", "x", "a", "Ann Lee"]


def test_tables_that_are_built_in_turn_equal_the_whole_ones(monkeypatch):
    monkeypatch.setattr("resolver.canonical.results.CELLS_PER_FRAME", 4)
    whole, in_turn = resolved(TWO_SOURCES), resolved(TWO_SOURCES)
    in_turn.canonical.entities.release()
    assert len(list(in_turn.frames("provenance"))) == 2
    for name in tables_of(whole.shape):
        joined = pd.concat(in_turn.frames(name), ignore_index=True)
        pd.testing.assert_frame_equal(joined, whole.table(name))


def test_each_source_keeps_its_own_best_record():
    assert dict(rows_of(resolved(TWO_SOURCES), "survivors")) == (
        {"10": "9", "9": "9", "3": "9", "4": "4", "5": "5", "6": "6"}
    )


def test_sources_and_their_overlap():
    results = resolved(TWO_SOURCES)
    assert results.table("sources").to_numpy().tolist() == [
        ["a", "crm", 3],
        ["a", "shop", 1],
        ["b", "shop", 1],
        ["c", "web", 1],
    ]
    assert results.table("source_counts").to_numpy().tolist() == [
        ["crm", 3, 2, 1, 0],
        ["shop", 2, 0, 2, 1],
        ["web", 1, 0, 1, 1],
        ["(all sources)", 6, 3, 3, 2],
    ]
    overlap = results.table("overlap").set_index(["source", "other_source"])
    assert len(overlap) == 9
    pairs = [("crm", "shop"), ("shop", "crm"), ("crm", "crm"), ("shop", "shop"), ("crm", "web")]
    assert overlap.loc[pairs].to_numpy().tolist() == [[3, 1], [1, 1], [3, 1], [2, 2], [0, 0]]


def test_many_sources_list_only_the_pairs_that_overlap():
    frame = pd.DataFrame({"e": [n // 2 for n in range(60)], "source": range(60), "v": "x"})
    overlap = results_of(frame.astype(str)).table("overlap")
    assert len(overlap) == 120
    assert set(overlap["record_count"]) == set(overlap["entity_count"]) == {1}


def test_an_empty_table_without_sources_has_every_table_with_its_columns():
    results = resolved("e | name | phone 1 | phone 2", {"groups": [["name", "phone 1"]]})
    assert set(TABLES) - set(tables_of(results.shape)) >= {"sources", "overlap"}
    for name in (name for name, table in TABLES.items() if not table.needs):
        assert results.table(name).empty
        assert len(results.table(name).columns) > 1


def contacts(seed):
    """People with several offices, labelled phones in any slot, typos, blanks and payments."""
    dice, rows = random.Random(seed), []
    streets, towns = ("Mill", "Heath", "Orchard", "Quarry"), ("Leeds", "Norwich", "Exeter", "Truro")

    def typed(text):
        at, luck = dice.randrange(len(text) - 5, len(text) - 1), dice.random()
        if luck < 0.1 and text[at].isalpha():
            return text[:at] + text[at + 1 :]
        return "" if luck > 0.88 else text.upper() if luck > 0.8 else text

    for person in range(40):
        offices = [
            (f"{dice.randint(1, 99)} {street} Gardens", town, f"LS{dice.randint(1, 99)} 4AB")
            for street, town in zip(dice.sample(streets, 3), dice.sample(towns, 3), strict=True)
        ]
        phones = {it: f"01{dice.randint(10**8, 10**9 - 1)}" for it in ("Work", "Home", "Mobile")}
        emails = [f"p{person}@{it}.example" for it in ("work", "home", "club")]
        name = dice.choice(["Harriet", "Desmond", "Philippa"]), dice.choice(["Marlowe", "Okafor"])
        for _ in range(dice.randint(1, 5)):
            street, city, postcode = dice.choice(offices)
            first, last = name[:: dice.choice([1, 1, 1, -1])]
            row = {"e": f"{person:02}", "id": str(len(rows)), "First Name": typed(first)}
            row |= {"Last Name": typed(last), "Street": typed(street), "City": typed(city)}
            row |= {"Postcode": dice.choice([postcode, postcode, ""])}
            for slot, label in enumerate(dice.sample(list(phones), dice.randint(0, 2)), 1):
                number = dice.choice([phones[label], f"+44 {phones[label][1:]}"])
                row |= {f"Phone {slot} - Type": label, f"Phone {slot} - Value": number}
            row |= dict(zip(("email", "email2"), dice.sample([*emails, ""], 2), strict=True))
            rows.append(row | {"Paid": f"{dice.randint(-5000, 500_000) / 100:,.2f}"})
    return pd.DataFrame(rows).fillna("")


def digits(phone):
    return re.sub(r"\D", "", phone)[-10:]


def close(value, other):
    """Equal up to a blank, or to one typo in each."""
    same_digits = re.findall(r"\d+", value) == re.findall(r"\d+", other)
    return not other or (same_digits and OSA.distance(value.lower(), other.lower()) <= 2)


@pytest.mark.parametrize("seed", range(3))
def test_a_clean_table_invents_nothing_and_loses_nothing(seed):
    frame, settings = contacts(seed), {"columns": {"Paid": {"rule": "sum"}}}
    results = results_of(frame, settings)
    entities = results.table("entities").set_index("entity_id")
    others = defaultdict(list)
    for entity, attribute, value, record in rows_of(results, "other_values"):
        assert frame.set_index("id").loc[record, ["e", attribute]].tolist() == [entity, value]
        others[entity].append(value)
    for entity, own in frame.groupby("e"):
        row = entities.loc[entity]
        for group in (["Street", "City", "Postcode"], ["First Name", "Last Name"]):
            filled = [it for it in own[group].to_numpy() if any(it)] or [[""] * len(group)]
            assert any(all(map(close, row[group], it)) for it in filled)

        held, shown = (
            [
                (label, digits(number))
                for it in rows
                for n in "12"
                for label, number in zip(
                    cycle(it[f"Phone {n} - Type"].split(" ::: ")),
                    it[f"Phone {n} - Value"].split(" ::: "),
                )
            ]
            for rows in (own.to_dict("records"), [row])
        )
        numbers = [number for _, number in shown if number]
        assert set(shown) <= {*held, ("", "")}
        assert not [it for it in others[entity] if "@" in it or len(digits(it)) == 10]
        assert sorted(numbers) == sorted({number for _, number in held} - {""})
        emails = [it for it in (row["email"], *row["email2"].split("; ")) if it]
        assert sorted(emails) == sorted({*own["email"], *own["email2"]} - {""})
        assert Decimal(row["Paid"]) == sum(Decimal(it.replace(",", "")) for it in own["Paid"])

    shuffled = results_of(frame.sample(frac=1, random_state=seed).iloc[:, ::-1], settings)
    pd.testing.assert_frame_equal(
        shuffled.table("entities"), results.table("entities"), check_like=True
    )
    for name in ("other_values", "survivors"):
        assert sorted(rows_of(shuffled, name)) == sorted(rows_of(results, name))
    for name in entities.columns.drop("record_count"):
        assert explained(results, name, seed).value == entities[name].iloc[seed]
