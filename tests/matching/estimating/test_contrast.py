from random import Random

import numpy as np
import pandas as pd
import pytest

from resolver import Settings
from resolver.aliases import Dictionary
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.matching.estimating import contrast
from resolver.matching.scoring.context import TRUSTED_OVERLAP
from resolver.metrics import pairwise
from resolver.pipeline import run
from resolver.pipeline.matcher import Matcher
from resolver.pipeline.preparing import prepare
from resolver.pipeline.stages import Stages
from resolver.tables.records import Records

LINKED = Settings(one_per_source=True)


def boats(count, shared):
    """Two registers of boats. They agree on a boat's name, but never on its master or its year."""
    dice = Random(0)

    def word():
        return "".join(dice.choice("bdfgklmnprstv") + dice.choice("aeiou") for _ in range(3))

    words, people = [word() for _ in range(count)], [word() for _ in range(count // 2)]
    names = list(dict.fromkeys(" ".join(dice.sample(words, 2)) for _ in range(3 * count)))
    gold = [*range(count), *range(count - shared, 2 * count - shared)]
    rows = [
        [source, names[it], " ".join(dice.sample(people, 2)), str(dice.randrange(1900, 2020))]
        for source, it in zip(np.repeat(["harbour", "insurer"], count), gold, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["source", "boat", "master", "year"])
    return Records.from_frame(frame, source="source"), np.array(gold)


def prepared(records, settings=LINKED):
    return prepare(records, settings, Dictionary(), Threads(), Stages(silent))


@pytest.mark.parametrize("sampled", [contrast.SAMPLED_PAIRS, 1000])
def test_the_contrast_sets_the_matches_above_all_other_candidates(monkeypatch, sampled):
    monkeypatch.setattr(contrast, "SAMPLED_PAIRS", sampled)
    records, gold = boats(400, shared=300)
    table = prepared(records)
    left, right = table.pairs.left, table.pairs.right
    odds = table.rates.contrast(table.comparer.compare(left, right))
    true = gold[table.order[left]] == gold[table.order[right]]
    assert true.sum() > 290
    assert np.mean(odds[true] > 0) > 0.95
    assert np.mean(odds[~true] > 0) < 0.01
    assert table.rates.contrast.overlap[0] > TRUSTED_OVERLAP[1]


def test_sources_that_disagree_in_most_columns_are_linked_by_the_one_that_tells():
    records, gold = boats(400, shared=300)
    assert pairwise(run(records, LINKED).labels, gold).f1 > 0.95


def test_sources_with_nothing_in_common_show_no_overlap_and_stay_apart():
    records, _ = boats(400, shared=0)
    assert prepared(records).rates.contrast.overlap[0] < TRUSTED_OVERLAP[0]
    assert len(set(run(records, LINKED).labels)) > 0.97 * len(records)


def test_a_table_without_an_exclusive_source_has_no_contrast():
    table = prepared(boats(50, shared=30)[0], Settings())
    compared = table.comparer.compare(table.pairs.left, table.pairs.right)
    assert len(compared) and not table.rates.contrast(compared).any()


def test_a_stored_matcher_links_new_records_by_the_contrast_of_its_run():
    records, gold = boats(400, shared=300)
    known, new = records.take(np.arange(20, 400)), records.take(np.arange(400, 420))
    first = run(records.take(np.r_[20:400, 420:800]), LINKED)
    placed = Matcher.load(first.matcher.dump().get).place(new, known, gold[20:400])
    assert np.mean(placed.labels == gold[400:420]) >= 0.9
