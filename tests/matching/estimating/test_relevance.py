from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest

import resolver
from resolver.samples import companies, people
from tests.pipeline.tables import partition

RANDOM = np.random.default_rng(3)


def letters(count):
    return ["".join(it) for it in RANDOM.choice(list(ascii_lowercase), (count, 7))]


def moments(count):
    return (np.datetime64("2021-02-01T00:00:00") + RANDOM.integers(10**8, size=count)).astype(str)


def compared(result):
    return {it.name for it in result.resolution.profiles if it.evidence}


@pytest.mark.parametrize("sample", [people, companies])
@pytest.mark.parametrize(("noise", "count"), [(letters, 3), (moments, 32)])
def test_columns_about_the_row_change_nothing(sample, noise, count):
    frame = sample(300, 4).records.drop(columns="record_id")
    noisy = frame.assign(**{f"x{at}y": noise(len(frame)) for at in range(count)})
    before, after = (resolver.resolve(it, each_row=True) for it in (frame, noisy))
    assert compared(after) == compared(before)
    assert partition(after.resolution.labels) == partition(before.resolution.labels)


def test_the_time_of_an_event_between_categories_is_compared():
    stops = RANDOM.choice(["Quay", "Mill", "Cross", "Abbey", "Moor", "Links", "Glen"], (2, 500))
    frame = pd.DataFrame({"from": stops[0], "to": stops[1], "left at": moments(500)})
    result = resolver.resolve(frame)
    assert compared(result) == set(frame)
    assert len(result.entities) > 490


def test_a_key_that_duplicates_share_is_compared():
    sample = companies(300, 4)
    frame = sample.records.assign(key=np.array(letters(300))[sample.labels])
    rare = frame[~pd.Series(sample.labels).duplicated().to_numpy() | (np.arange(300) % 8 == 0)]
    assert "key" in compared(resolver.resolve(rare, id="record_id"))


@pytest.mark.parametrize(("noise", "count"), [(letters, 3), (moments, 5)])
def test_names_of_people_need_not_vary_in_spelling(noise, count):
    given, family = ["Mary", "Omar", "Susan", "Peter"], ["Alder", "Nakamura", "Okafor", "Quinn"]
    frame = pd.DataFrame([(a, b) for a in given for b in family] * 3, columns=["first", "last"])
    frame = frame.add_suffix("_name")
    noisy = frame.assign(**{f"x{at}y": noise(len(frame)) for at in range(count)})
    assert compared(resolver.resolve(noisy)) == set(frame)
