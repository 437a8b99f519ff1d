import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.canonical import ColumnRule, Rule, Rules, fit_rules
from resolver.canonical.centroid import Costs, average_costs, centroids, count_values
from resolver.clustering.cohesion import Cohesion
from resolver.clustering.hypotheses import Canonicalizer, priorities
from resolver.core.kinds import Kind
from resolver.matching.comparing.encoding import encode
from resolver.samples import people
from resolver.settings import ColumnSettings, Settings
from resolver.tables.normalising.forms import normalise
from resolver.tables.profile import ColumnProfile, profile
from resolver.tables.records import Records
from tests.canonical.tables import resolved, results_of
from tests.canonical.test_groups import LATEST, MOVED


def encoded(**columns):
    profiles = [ColumnProfile(name, kind=Kind.TEXT, usual_placeholders=False) for name in columns]
    return encode(Records.from_frame(pd.DataFrame(columns)), profiles)


@given(st.lists(st.text("ab", max_size=4), min_size=1, max_size=6), st.sampled_from([1, 3]))
def test_a_proposed_entity_has_the_centroid(values, insert):
    table, costs = encoded(a=values), Costs(insert=insert)
    group, rows = np.zeros(len(values), dtype=int), np.arange(len(values))
    expected = centroids(group, table.codes[:, 0], group + 1, table.texts, costs, 1)
    (found,) = Canonicalizer(table, Rules({"a": ColumnRule(Rule.CENTROID, costs)}))(group, rows, 1)[
        :, 0
    ]
    # Equally central values are told apart by the chooser's further keys.
    counted = count_values(group, table.codes[:, 0], group + 1)
    cost = dict(zip(counted.codes, average_costs(counted, table.texts, costs), strict=True))
    assert cost.get(found) == cost.get(expected[0])


def proposed(results):
    """The joint step's values and the exported ones, both normalised, in the disputed cells."""
    canonical = results.canonical
    records, labels, rules = canonical.records, canonical.entities.labels, canonical.chosen_by
    profiles = tuple(canonical.entities.profiles.values())
    table, rows = encode(records, profiles), np.argsort(labels, kind="stable")
    joint = Canonicalizer(table, rules, None, priorities(records, profiles, rules))
    texts = np.append(table.texts, "")[joint(labels[rows], rows, labels.max() + 1)]
    ours, exported = [], []
    for column, own in zip(table.profiles, texts.T, strict=True):
        disputed = canonical.disputed[column.name]
        ours += list(own[disputed])
        exported += normalise(list(canonical.values[column.name][disputed]), column)
    return np.array(ours), np.array(exported)


@pytest.mark.parametrize(
    ("columns", "street"),
    [
        ({}, "4 mill ln"),
        ({"street": LATEST, "seen": {"evidence": False}}, "18 heath rd"),
        ({"street": {"rule": "longest"}, "seen": {"rule": "min"}}, "18 heath rd"),
    ],
)
def test_a_proposed_entity_follows_groups_and_the_curators_rules(columns, street):
    ours, exported = proposed(resolved(MOVED, {"columns": columns}))
    assert list(ours) == list(exported)
    assert ours[-1] == street


def test_proposed_entities_have_the_exported_values():
    sample = people(1500, 3)
    frame = sample.records.rename(columns={"record_id": "id"})
    ours, exported = proposed(results_of(frame.assign(e=sample.gold["entity_id"])))
    assert len(ours) > 500
    assert (ours == exported).mean() >= 0.97


def test_a_centroid_mixes_records_and_a_first_mention_does_not():
    table = encoded(first=["", "ida"], last=["moss", ""])
    group, rows = np.array([0, 0]), np.array([0, 1])
    assert table.texts[Canonicalizer(table, Rules())(group, rows, 1)[0]].tolist() == ["ida", "moss"]
    first = Canonicalizer(table, Rules(), id_rank=np.array([1, 0]))(group, rows, 1)
    assert first.tolist() == table.codes[1:].tolist()


def test_attributes_that_go_together_cohere():
    table = encoded(given=["ida", "tom"] * 20, title=["ms", "mr"] * 20)
    cohesion = Cohesion.of(table, np.ones(40))
    mixed = np.array([[table.codes[0, 0], table.codes[1, 1]]])
    assert cohesion(table, table.codes[:1])[0] > 0.5
    assert cohesion(table, mixed)[0] < -1


@pytest.mark.parametrize("rule", [None, "centroid"])
def test_the_compiled_loop_settles_cells_as_the_chooser_would(rule):
    records = Records.from_frame(people(900, 5).records, "record_id")
    profiles, dice = profile(records), np.random.default_rng(0)
    table = encode(records, profiles)
    rows = np.argsort(table.codes[:, -1], kind="stable").repeat(dice.integers(1, 3, len(table)))
    group = np.cumsum(dice.random(len(rows)) < 0.35)
    settings = Settings(columns={it.name: ColumnSettings(rule=rule) for it in profiles})
    rules = fit_rules(records, np.arange(len(table)), profiles, settings)
    quick, slow = (Canonicalizer(table, rules) for _ in range(2))
    slow._facts.by_majority[:] = False
    assert (quick(group, rows, group[-1] + 1) == slow(group, rows, group[-1] + 1)).all()
