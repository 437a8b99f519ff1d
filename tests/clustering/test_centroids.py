import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.clustering.centroids import Canonicalizer
from resolver.clustering.cohesion import Cohesion
from resolver.core.kinds import Kind
from resolver.matching.comparing.encoding import encode
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records


def encoded(**columns):
    profiles = [ColumnProfile(name, kind=Kind.TEXT, usual_placeholders=False) for name in columns]
    return encode(Records.from_frame(pd.DataFrame(columns)), profiles)


def centroid(values, id_rank=None):
    table, rows = encoded(a=values), np.arange(len(values))
    return np.append(table.texts, "")[Canonicalizer(table, id_rank)(rows * 0, rows, 1)[0, 0]]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["elm", "oak", "elm", ""], "elm"),
        (["harbour mill", "harbour mills", "harbor mill", "old harbour mill"], "harbour mill"),
        (["j smith", "john smith"], "john smith"),
        (["", ""], ""),
    ],
    ids=["majority", "most like the others", "the longer of two", "blank"],
)
def test_a_proposed_entity_has_the_centroid(values, expected):
    assert centroid(values) == expected


@given(st.lists(st.text("ab", max_size=5), min_size=1, max_size=8))
def test_the_centroid_is_a_members_value_whatever_the_order(values):
    assert centroid(values) == centroid(values[::-1])
    assert centroid(values) in (set(values) - {""} or {""})


def test_the_first_mention_stands_for_a_cluster_in_that_system():
    assert centroid(["elm", "oak", "elm"], np.array([2, 0, 1])) == "oak"


def test_values_that_go_together_cohere():
    names, genders = ["ann", "bob"] * 100, ["f", "m"] * 100
    table = encoded(a=names, b=genders)
    mixed = np.array([[table.codes[0, 0], table.codes[1, 1]]])
    cohesion = Cohesion.of(table, np.ones(len(table)))
    assert cohesion(table, table.codes[:1])[0] > 0 > cohesion(table, mixed)[0]


TITLES = ["beam sweeping", "uplink grants", "a paging method", "relay discovery"]


@pytest.mark.parametrize(
    ("names", "titles", "blank"),
    [
        (["ana ruiz"] * 4, TITLES, [False, True]),
        (["ana ruiz"] * 3, TITLES[:3], [False, False]),
        (["ana ruiz"] * 4, [TITLES[0]] * 3 + [TITLES[1]], [False, False]),
        (["ana ruiz"] * 5, ["oban", "oban", "oan", "obn", "ban"], [False, False]),
        (["ana", "bo", "cyd", "eli"], TITLES, [False, False]),
    ],
    ids=["one varies", "too few to tell", "one odd value", "typos", "none is constant"],
)
def test_a_column_that_varies_within_an_entity_is_not_the_entitys(names, titles, blank):
    table, rows = encoded(a=names, b=titles), np.arange(len(names))
    assert (Canonicalizer(table).in_common(rows * 0, rows, 1)[0] < 0).tolist() == blank
