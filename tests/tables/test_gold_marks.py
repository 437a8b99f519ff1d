import numpy as np
import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.settings import Settings
from resolver.tables.gold_marks import gold_mark, marked
from resolver.tables.records import Records

FRAME = pd.DataFrame({"name": ["Ann Lee", "Tom Hale", "York"], "town": ["York", "", "Ann Lee"]})
MARK = '["name", "town", "Xj9Of1o6qys4tkraYOTCzg=="]'


def test_a_mark_finds_its_records_in_another_order_and_beside_other_columns():
    records = Records.from_frame(FRAME.assign(truth="x"))
    assert gold_mark(records, np.array([True, True, False]), Settings(ignore=["Truth"])) == MARK
    later = FRAME.iloc[::-1, ::-1].rename(columns=str.upper).assign(more="y")
    assert marked(Records.from_frame(later), [MARK]).tolist() == [False, True, True]


def test_a_damaged_mark_is_refused():
    with pytest.raises(InputError, match="damaged"):
        marked(Records.from_frame(FRAME), ['["name", "abc"]'])
