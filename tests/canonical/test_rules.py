from pathlib import Path

from resolver.canonical import Rules
from resolver.canonical.rules import ColumnRule
from resolver.settings import Costs, Rule, Settings
from tests.canonical.tables import TABLE_1, Table


def test_settings_apply_and_come_off_without_the_table():
    rules = Table([TABLE_1]).rules()
    changed = rules.with_settings(Settings().with_column("v", rule="longest"))
    assert changed["v"].rule is Rule.LONGEST
    assert Rules.from_json(changed.to_json()) == changed
    assert changed.with_settings(Settings()) == rules


def test_stored_rules_of_version_1_open_whole():
    rules = Rules.from_json((Path(__file__).parents[1] / "formats" / "rules-1.json").read_bytes())
    assert rules["name"] == ColumnRule(Rule.CENTROID, Costs(3, 1, 2), completes=True, reason="Why.")
    assert (rules["phone"].rule, rules["phone"].date_column) == (Rule.MOST_RECENT, "seen")
    assert rules.common_words == {"name": "ann lee"}
