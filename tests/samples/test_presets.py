import os
import subprocess
import sys

import numpy as np
import pytest

from resolver.errors import InputError
from resolver.samples import citations, companies, people


@pytest.fixture(scope="module")
def crowd():
    sample = people(20_000)
    return sample.records.assign(entity=sample.labels)


@pytest.mark.parametrize("make", [people, citations, companies])
@pytest.mark.parametrize("rows", [1, 2, 7, 1200])
def test_has_the_rows_asked_for_and_gold_for_each(make, rows):
    sample = make(rows, seed=rows)
    assert sample.records["record_id"].nunique() == len(sample.records) == rows
    assert list(sample.gold) == ["record_id", "entity_id"]
    assert sample.gold["record_id"].equals(sample.records["record_id"])
    assert not sample.records.isna().any(axis=None)


@pytest.mark.parametrize("rows", [0, -1, 10**9])
def test_refuses_an_impossible_size(rows):
    with pytest.raises(InputError, match="from 1 to 10,000,000 rows"):
        people(rows)


def test_the_seed_alone_decides_the_table():
    program = (
        "from resolver.samples import people, varied;"
        "tables = [people(50, 3), *(varied.generate(seed, rows=30) for seed in range(12))];"
        "print(ascii([table.records.to_csv() for table in tables]))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
    assert not people(50, 3).records.equals(people(50, 4).records)


@pytest.mark.parametrize("column", ["first_name", "last_name", "city"])
def test_a_few_values_are_common_and_most_are_rare(crowd, column):
    values = crowd.drop_duplicates("entity")[column]
    counts = values[values != ""].value_counts()
    assert 0.004 < counts.iloc[0] / counts.sum() < 0.06
    assert (counts == 1).mean() > 0.5


def test_entities_have_many_sizes_and_rows_do_not_give_them_away(crowd):
    sizes = np.bincount(crowd["entity"])
    assert 0.4 < (sizes == 1).mean() < 0.6
    assert sizes.max() > 30
    assert (crowd["entity"].diff() == 0).mean() < 0.005


@pytest.mark.parametrize(
    "shared",
    [
        ["last_name", "street", "phone"],  # households
        ["last_name", "street", "date_of_birth"],  # twins
        ["first_name", "last_name", "street"],  # parent and child
        ["first_name", "last_name"],  # namesakes
    ],
)
def test_different_people_share_values(crowd, shared):
    complete = crowd[(crowd[shared] != "").all(axis=1)]
    assert (complete.groupby(shared)["entity"].nunique() > 1).sum() >= 20


@pytest.mark.parametrize("column", ["first_name", "last_name", "date_of_birth", "city", "email"])
def test_one_person_is_written_in_several_ways(crowd, column):
    forms = crowd[crowd[column] != ""].groupby("entity")[column].nunique()
    assert 0.05 < (forms > 1).mean() < 0.5
