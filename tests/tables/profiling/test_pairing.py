import numpy as np
import pandas as pd
import pytest

from resolver import InputError, Settings, resolve
from resolver.samples import people
from resolver.tables.profile import profile
from resolver.tables.records import Records
from tests.pipeline.tables import partition

PEOPLE = people(300, seed=3).records
HEADERS = {name: f"f{number}" for number, name in enumerate(PEOPLE.columns[1:])}


def halves(headers=HEADERS):
    ours, theirs = PEOPLE[::2].assign(source="a"), PEOPLE[1::2].assign(source="b")
    return pd.concat([ours, theirs.rename(columns=headers).iloc[:, ::-1]]).fillna("")


def pairs(frame, **settings):
    found = profile(Records.from_frame(frame, "record_id", "source"), Settings(**settings))
    return {frozenset((it.name, it.same_as)) for it in found if it.same_as}


def test_columns_pair_by_their_values_whatever_their_headers():
    assert pairs(halves()) == set(map(frozenset, HEADERS.items()))
    assert pairs(halves({})) == set()


def test_renamed_headers_give_the_same_entities():
    renamed, plain = (resolve(halves(it), "record_id", "source") for it in (HEADERS, {}))
    assert partition(renamed.resolution.labels) == partition(plain.resolution.labels)


def test_columns_of_other_things_stay_apart():
    frame = halves({})
    dice = np.random.default_rng(0)
    frame["colour"] = np.where(frame.source == "a", dice.choice(["red", "blue"], len(frame)), "")
    frame["pet"] = np.where(frame.source == "b", dice.choice(["cat", "dog"], len(frame)), "")
    assert pairs(frame) == set()


def test_a_map_overrules_the_guess():
    (first, one), (second, other) = list(HEADERS.items())[:2]
    crossed = pairs(halves(), map={one: second, other: other})
    assert frozenset((one, second)) in crossed
    assert not any({first, other} & pair for pair in crossed)


@pytest.mark.parametrize(
    ("map", "message"),
    [({"f0": "f1"}, "two columns of that name"), ({"f0": "nowhere"}, "nowhere")],
)
def test_a_map_that_cannot_hold_is_refused(map, message):
    with pytest.raises(InputError, match=message):
        pairs(halves(), map=map)


def test_columns_in_two_scripts_pair_by_their_values():
    latin = ["Tula", "Omsk", "Samara", "Kursk", "Kaluga", "Kirov", "Tomsk", "Penza", "Saratov"]
    cyrillic = ["Тула", "Омск", "Самара", "Курск", "Калуга", "Киров", "Томск", "Пенза", "Саратов"]
    ours = pd.DataFrame({"city": latin, "source": "a"})
    frame = pd.concat([ours, pd.DataFrame({"город": cyrillic, "source": "b"})]).fillna("")
    assert pairs(frame.assign(record_id=range(18))) == {frozenset(("city", "город"))}
