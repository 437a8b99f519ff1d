import numpy as np
import pytest

from resolver import Model
from resolver.model.pretrained import Pretrained


def test_weights_follow_their_measures_by_name():
    data = Pretrained.shipped().to_dict()
    data["measures"][:2] = data["measures"][1::-1]
    for network in data["evidence"]:
        rows = network["cell"][0]
        rows[:2] = rows[1::-1]
    assert Pretrained.from_dict(data).to_dict() == Pretrained.shipped().to_dict()


def test_a_new_measure_has_no_weight_until_it_is_fitted():
    data = Pretrained.shipped().to_dict()
    del data["measures"][0]
    for network in data["evidence"]:
        del network["cell"][0][0]
    read, shipped = (
        it.evidence[0].cell.layers[0] for it in (Pretrained.from_dict(data), Model().prior)
    )
    assert not read[0].any()
    assert np.array_equal(read[1:], shipped[1:])


def test_a_weight_for_a_measure_that_is_gone_is_an_error():
    data = Pretrained.shipped().to_dict()
    data["measures"][3] = "rhymes"
    with pytest.raises(LookupError, match="rhymes"):
        Pretrained.from_dict(data)
