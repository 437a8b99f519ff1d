import numpy as np

from resolver.canonical import fitting
from resolver.canonical.fitting import learn_costs
from resolver.settings import Rule
from tests.canonical.tables import WORDS, Table


def test_costs_are_learned_in_either_direction():
    table = Table([[word, word, f"{word} view"] for word in WORDS] + [["a", "b"]])
    table.labels[-2:] = -1
    for truth in (WORDS, [f"{word} view" for word in WORDS]):
        costs = learn_costs(table.records, table.labels, table.profiles, {"v": np.array(truth)})
        assert Table([[it, it, f"{it} view"] for it in WORDS]).values(costs=costs) == truth


def test_picks_teach_a_rule_but_two_picks_do_not():
    table = Table([[word, f"{word} view", f"{word} view"] for word in WORDS])
    assert table.values(picks=table.picks(WORDS[:2]))[-1] == "granite view"
    assert table.values(picks=table.picks(WORDS[:3])) == WORDS
    assert table.rules(picks=table.picks(["typed", "by", "hand"])) == table.rules()


def test_picks_teach_a_preferred_source():
    entities = [[f"{n}17", f"{n}17", f"{n}42"] for n in range(1, 6)]
    table = Table(entities, source=["web", "shop", "crm"] * 5)
    rule = table.rules(picks=table.picks(["142", "242", "342"]))["v"]
    assert (rule.rule, rule.sources) == (Rule.PREFERRED_SOURCE, ("crm",))


def test_rules_fitted_on_a_sample_ignore_order(monkeypatch):
    monkeypatch.setattr(fitting, "SAMPLED_ENTITIES", 9)
    entities = [[f"{one} {other}", one] for one in WORDS for other in WORDS]
    assert Table(entities).rules() == Table(entities[::-1]).rules()
    assert Table(entities).rules().common_words["v"]
