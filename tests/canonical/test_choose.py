import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.canonical import canonicalize, explain_choice, fit_rules
from resolver.canonical.choosing import lazy_forms
from resolver.core import threads
from resolver.settings import Costs, Settings
from resolver.tables.profile import profile
from resolver.tables.records import Records
from tests.canonical.tables import TABLE_1, WORDS, Table


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (TABLE_1, "Reginald B. Smith"),
        (["M. Holt"] * 200 + ["Marian Holt"] * 20, "Marian Holt"),
        (["Marian Holt", "Marian Holt", "Marian Hollt"], "Marian Holt"),
        (["MARIAN HOLT", "marian holt", "Marian Holt ", "Marian Holt"], "Marian Holt"),
        (["Zoe Muller", "Zoë Müller", "Zoe\u0308 Mu\u0308ller", "Zo&euml; Müller"], "Zoë Müller"),
        (["Fernhill Ltd", "Fernhill Tools Ltd"], "Fernhill Tools Ltd"),
        (["1975", "1975", "9 March 1975"], "9 March 1975"),
        (["1975-01-01", "1975-01-01", "1975-01-07"], "1975-01-01"),
        (["1975-03-09"] * 2 + ["9 Mar 1975"] + ["1975-08-09"] * 2, "1975-03-09"),
        (["n/a", "n/a", "", "007"], "007"),
        (["unknown", " "], ""),
    ],
)
def test_with_no_settings(values, expected):
    assert Table([values]).values() == [expected]


def test_given_costs_mean_the_plain_centroid_but_categories_are_voted():
    assert Table([TABLE_1]).values(costs=Costs(1, 1, 1, 0)) == ["R. Smith"]
    assert Table([TABLE_1]).values(costs=Costs(3, 1, 2, 0)) == ["Reginald B. Smith"]
    assert Table([["f"] * 5 + ["female"] * 4]).values(costs=Costs(3, 1, 2, 0)) == ["f"]


def test_a_tie_goes_to_the_word_that_other_entities_use():
    assert Table([["Leeds", "Leedds"], ["Leeds"], ["Leeds"]]).values()[0] == "Leeds"


def test_a_tie_goes_to_the_record_that_agrees_with_the_others():
    table = Table([["4411", "4412", ""]], town=["Hul", "Hull", "Hull"])
    assert table.values() == ["4412"]


def test_a_weak_value_beats_its_own_typing_error():
    towns = [["Springfield", "Springfield", "Sprnigfield"], *[["Springfield"]] * 20]
    towns += [[f"{word}ton"] for word in WORDS]
    table = Table(
        towns, {"kind": "text"}, phone=[f"0161 {7**n % 9_999_991:07}" for n in range(20, 49)]
    )
    assert table.profiles[0].weak == ("Springfield",)
    assert table.values()[0] == "Springfield"


def test_longest_most_recent_and_preferred_source():
    values = [["ab", "ab", "abcd", "x", "y", ""]]
    others = {
        "seen": ["1/2/2020", "", "31/1/2021", "5/3/2021 9:00", "5/3/2021 1:00 PM", "1/1/2022"],
        "source": ["web", "web", "web", "CRM", "web", "shop"],
    }

    def choice(**settings):
        found = Table(values, settings, **others).explain()
        return found.value, found.record_id

    assert choice(rule="vote") == ("ab", "1")
    assert choice(rule="longest") == ("abcd", "3")
    assert choice(rule="most_recent", date_column="Seen") == ("y", "5")
    assert choice(rule="preferred_source", sources=["shop", "crm"]) == ("x", "4")


@pytest.mark.parametrize("kind", ["name", "address", "date", "text"])
def test_shortcuts_and_threads_change_no_choice(monkeypatch, kind):
    spellings = [
        *TABLE_1,
        "Zoë  Lee",
        "Zoe Lee",
        "O'Lee &amp; Co",
        "1975",
        "1975-03-04",
        "4.3.1975",
    ]
    entities = [[*spellings[at : at + size]] for at in range(len(spellings)) for size in (2, 3, 5)]

    def chosen():
        found = Table(entities, {"kind": kind}).canonical()
        return found.chosen_by, list(found.rows["v"])

    plain = chosen()
    monkeypatch.setattr(lazy_forms, "MANY_VALUES", 1)
    monkeypatch.setattr(threads, "_LEAST_ROWS", 1)
    assert chosen() == plain


cells = st.sampled_from(["", "n/a", "Ann Lee", "A. Lee", "ann lee", "Anne Lee", "1975", "Lee"])
rows = st.lists(st.tuples(st.integers(0, 2), cells, cells), min_size=1, max_size=10)


@settings(max_examples=40)
@given(rows, st.sampled_from([None, "centroid", "vote", "longest"]), st.randoms())
def test_values_are_members_own_in_any_order_and_alone_as_in_the_table(rows, rule, dice):
    def run(frame):
        records = Records.from_frame(frame.drop(columns="entity"), id="id")
        labels = np.unique(frame["entity"], return_inverse=True)[1]
        profiles = profile(records)
        rules = fit_rules(records, labels, profiles, Settings().with_column("a", rule=rule))
        found = canonicalize(records, labels, profiles, rules)
        ids = found.record_ids()
        texts = found.texts()
        for name in "ab":
            assert [it[name].to_pylist() for it in texts] == [
                list(it[name]) for it in (found.values, ids, found.rules)
            ]
            for label, (value, row) in enumerate(
                zip(found.values[name], found.rows[name], strict=True)
            ):
                origin = (labels[row], records.cells[name][row]) if row >= 0 else (label, "")
                assert origin == (label, value)
                own = records.take(np.flatnonzero(labels == label))
                choice = explain_choice(own, name, profiles, rules)
                assert (choice.value, choice.record_id) == (value, ids[name][label])
        return {name: (list(found.values[name]), list(ids[name])) for name in "ab"}

    frame = pd.DataFrame(rows, columns=["entity", "a", "b"]).rename_axis("id").reset_index()
    assert run(frame) == run(frame.iloc[dice.sample(range(len(rows)), len(rows)), ::-1])


@pytest.mark.parametrize("rule", [None, "vote", "centroid", "longest"])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["HÃ©lÃ¨ne", "Hélène"], "Hélène"),
        (["HÃ©lÃ¨ne", "HÃ©lÃ¨ne", "Hélène"], "Hélène"),
        (["H\ufffdl\ufffdne", "Hélène"], "Hélène"),
        (["TomÃ¡Å¡", "Tomas"], "Tomas"),
        (["JOÃO", "JOAO"], "JOÃO"),
    ],
)
def test_damaged_text_wins_no_tie(rule, values, expected):
    assert Table([values], {"kind": "name", "rule": rule}).values() == [expected]


@pytest.mark.parametrize("remnant", ["XXXXXXXXX3931", "4.00638E+12"])
def test_a_whole_code_wins_over_what_is_left_of_it(remnant):
    cells = [[remnant, remnant, "4006381333931"], [remnant, remnant]]
    assert Table(cells, {"kind": "code", "rule": "vote"}).values() == ["4006381333931", remnant]
