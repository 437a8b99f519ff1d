import numpy as np
import pytest

from resolver import Model, resolve
from resolver.model.pretrained import Pretrained
from tests.pipeline.tables import DUPLICATES, STRANGERS, with_rows


def test_weights_follow_their_measures_by_name():
    data = Pretrained.shipped().to_dict()
    data["measures"][:2] = data["measures"][1::-1]
    for network in ("first", "evidence"):
        rows = data[network]["cell"][0]
        rows[:2] = rows[1::-1]
    assert Pretrained.from_dict(data).to_dict() == Pretrained.shipped().to_dict()


def test_a_new_measure_has_no_weight_until_it_is_fitted():
    data = Pretrained.shipped().to_dict()
    del data["measures"][0], data["first"]["cell"][0][0], data["evidence"]["cell"][0][0]
    read, shipped = (
        it.evidence.cell.layers[0] for it in (Pretrained.from_dict(data), Model().prior)
    )
    assert not read[0].any()
    assert np.array_equal(read[1:], shipped[1:])


def test_a_weight_for_a_measure_that_is_gone_is_an_error():
    data = Pretrained.shipped().to_dict()
    data["measures"][3] = "rhymes"
    with pytest.raises(LookupError, match="rhymes"):
        Pretrained.from_dict(data)


def test_a_weight_for_a_merge_feature_that_is_gone_is_an_error():
    data = Pretrained.shipped().to_dict()
    data["merge"]["joint"]["features"][0] = "entities: rhyme"
    with pytest.raises(LookupError, match="entities: rhyme"):
        resolve(
            with_rows(DUPLICATES[0], [*STRANGERS[0][:4], ""]),
            model=Model(prior=Pretrained.from_dict(data)),
        )
