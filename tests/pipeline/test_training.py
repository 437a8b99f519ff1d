import numpy as np
import pandas as pd
import pytest

import resolver
from resolver.clustering.system import System
from resolver.constraints import Constraints
from resolver.metrics import pairwise
from resolver.pipeline import run, train
from resolver.samples import companies, people
from resolver.settings import Settings
from resolver.tables.records import Records
from tests.pipeline.tables import sample_people, with_rows


def accounts(seed):
    """Each person holds two accounts, and it is the accounts that are the entities."""
    sample = people(500, seed)
    kind = np.random.default_rng(seed).integers(2, size=500)
    frame = sample.records.assign(account=np.array(["savings", "current"])[kind])
    return Records.from_frame(frame, id="record_id"), pd.factorize(sample.labels * 2 + kind)[0]


@pytest.mark.parametrize("system", System)
def test_a_trained_model_carries_a_tables_own_rule_to_another_table(system, tmp_path):
    train(*accounts(1), system=system).save(tmp_path / "model.json")
    records, gold = accounts(2)
    model = resolver.Model.load(tmp_path / "model.json")
    assert pairwise(run(records).labels, gold).f1 < 0.75
    assert pairwise(run(records, model=model).labels, gold).f1 > 0.9


def test_only_mention_only_has_no_entity_features():
    groups = {
        system: {
            name.split(": ")[1]
            for name in train(*accounts(1), system=system).merge
            if name.startswith("column account")
        }
        for system in (System.JOINT, System.MENTION_ONLY)
    }
    assert groups[System.JOINT] == {"records", "entities", "entity and records"}
    assert groups[System.MENTION_ONLY] == {"records"}


def test_answers_change_pairs_that_were_never_asked_about():
    records, gold = accounts(1)
    answers = np.empty((0, 3), dtype=int)
    for _ in range(6):
        found = run(records, constraints=Constraints(answers=answers))
        left, right = found.questions[:10].T
        answers = np.vstack([answers, np.stack([left, right, gold[left] == gold[right]], axis=1)])
    assert pairwise(found.labels, gold).f1 > pairwise(run(records).labels, gold).f1 + 0.1


def test_questions_leave_out_what_is_decided():
    records, _ = sample_people(400)
    first = run(records).questions
    again = run(records, constraints=Constraints(same=first[:1], different=first[1:2])).questions
    asked = set(map(frozenset, again.tolist()))
    assert len(asked) == len(again) > 10
    assert not asked & set(map(frozenset, first[:2].tolist()))


def test_gold_without_any_similar_records_is_refused():
    with pytest.raises(resolver.InputError, match="nothing to train on"):
        train(Records.from_frame(with_rows()), np.array([0] + [-1] * 9))


def test_aliases_are_learned_from_matches_and_can_be_rejected():
    frame = companies(200, 1).records.drop(columns="record_id").drop_duplicates()
    words = np.array([["cobbler", "shoe repair"], ["chemist", "pharmacy"], ["baker", "baker"]])
    trade = pd.factorize(companies(200, 1).labels[frame.index])[0] % 3
    both = pd.concat([frame.assign(trade=words[trade, side]) for side in (0, 1)])
    learned = run(Records.from_frame(both)).aliases
    assert {(it.left, it.right) for it in learned.within("trade")} == {
        ("cobbler", "shoe repair"),
        ("chemist", "pharmacy"),
    }
    settings = Settings(rejected_aliases=(("Pharmacy", "chemist"),))
    assert ("chemist", "pharmacy") not in run(Records.from_frame(both), settings).aliases
