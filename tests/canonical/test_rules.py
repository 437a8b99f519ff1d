from dataclasses import replace
from pathlib import Path

from resolver.canonical import Rules, canonicalize
from resolver.canonical.rules import ColumnRule
from resolver.settings import Costs, Rule, Settings
from tests.canonical.tables import TABLE_1, Table

FORMATS = Path(__file__).parents[1] / "formats"


def test_settings_apply_and_come_off_without_the_table():
    rules = Table([TABLE_1]).rules()
    changed = rules.with_settings(Settings().with_column("v", rule="longest"))
    assert changed["v"].rule is Rule.LONGEST
    assert Rules.from_json(changed.to_json()) == changed
    assert changed.with_settings(Settings()) == rules


def test_stored_rules_of_version_1_open_whole():
    rules = Rules.from_json((FORMATS / "rules-1.json").read_bytes())
    assert rules["name"] == ColumnRule(Rule.CENTROID, Costs(3, 1, 2), completes=True, reason="Why.")
    assert (rules["phone"].rule, rules["phone"].date_column) == (Rule.MOST_RECENT, "seen")
    assert rules.common_words == {"name": "ann lee"}


def test_stored_rules_of_version_2_open_whole():
    rules = Rules.from_json((FORMATS / "rules-2.json").read_bytes())
    assert rules["street"] == ColumnRule(Rule.LONGEST, reason="Why.")
    assert rules.groups == (("street", "city"),)
    assert rules.sets == ((("phone 1",), ("phone 2",)),)


def test_rules_of_version_1_keep_the_value_that_they_chose():
    table = Table([["HÃ©lÃ¨ne Roux", "HÃ©lÃ¨ne Roux", "Hélène Roux"]])
    earlier = replace(table.rules(), version=1)
    shown = canonicalize(table.records, table.labels, table.profiles, earlier).values["v"]
    assert (shown.tolist(), table.values()) == (["HÃ©lÃ¨ne Roux"], ["Hélène Roux"])
