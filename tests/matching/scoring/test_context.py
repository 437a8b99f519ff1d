from random import Random

import numpy as np
import pandas as pd

from resolver import Settings
from resolver.pipeline import run
from resolver.samples.corruptions import typo
from resolver.tables.records import Records


def word(dice):
    return "".join(dice.choice("bdfgklmnprstv") + dice.choice("aeiou") for _ in range(4))


def rows_joined(listed, asked):
    """For each asked name, the place of the listed one that it joins, or -1."""
    sources = ["list"] * len(listed) + ["new"] * len(asked)
    frame = pd.DataFrame({"title": [*listed, *asked], "source": sources})
    labels = run(Records.from_frame(frame, source="source"), Settings(reference="list")).labels
    return pd.Index(labels[: len(listed)]).get_indexer(labels[len(listed) :])


def test_a_general_name_does_not_draw_the_particular_ones_that_the_list_lacks():
    dice = Random(0)
    listed = [word(dice) for _ in range(300)]
    fuller = [f"{it} {word(dice)}" for it in listed[1:150]]
    joined = rows_joined(listed, fuller + [f"{listed[0]} {word(dice)}" for _ in range(60)])
    assert np.mean(joined[:149] == np.arange(1, 150)) > 0.95
    assert np.mean(joined[149:] == 0) < 0.1


def test_a_row_may_have_many_records_where_most_rows_do():
    dice = Random(0)
    listed = [f"{word(dice)} {word(dice)}" for _ in range(100)]
    gold = np.repeat(np.arange(20), np.arange(5, 45, 2))
    assert np.mean(rows_joined(listed, [typo(listed[it], dice) for it in gold]) == gold) > 0.98
