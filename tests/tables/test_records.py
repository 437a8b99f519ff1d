from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from resolver.errors import InputError
from resolver.tables.records import Records


@pytest.mark.parametrize(
    ("column", "text"),
    [
        (["007", None], "007"),
        (pd.Series(["NA", np.nan], dtype=object), "NA"),
        (pd.Series(["a", pd.NA], dtype="string[python]"), "a"),
        ([7700900042, np.nan], "7700900042"),
        (pd.array([2**62 + 1, None], dtype="Int64"), "4611686018427387905"),
        (pd.Series([10**20 + 1, None], dtype=object), "100000000000000000001"),
        (np.array([0.1, np.nan], dtype=np.float32), "0.1"),
        ([Decimal("1.50"), None], "1.50"),
        (pd.array([True, None], dtype="boolean"), "True"),
        (pd.to_datetime(["1960-03-13", None]), "1960-03-13"),
        (pd.to_datetime(["2024-01-31 09:30Z", None]), "2024-01-31 09:30:00+00:00"),
        (pd.Categorical([3, None]), "3"),
        (pd.arrays.SparseArray([1.5, np.nan]), "1.5"),
        (pd.array([1.5, None], dtype="float64[pyarrow]"), "1.5"),
        ([["a", "b"], []], '["a", "b"]'),
    ],
)
def test_any_type_becomes_text_and_a_missing_value_is_blank(column, text):
    assert Records.from_frame(pd.DataFrame({"x": column})).cells["x"].tolist() == [text, ""]


def test_any_headers_become_unique_text():
    frame = pd.DataFrame([range(5)], columns=[0, "a", "a", None, ("b", "c")])
    assert Records.from_frame(frame).attributes == ["0", "a", "a (2)", "column 4", "b c"]


def test_id_and_source_match_in_any_case_and_are_no_attributes():
    frame = pd.DataFrame({"Record ID": [5, 3], "SHOP": ["a", "b"], "name": "x"}, index=[9, 9])
    records = Records.from_frame(frame, id="record_id", source="shop")
    assert (records.ids.tolist(), records.sources.tolist()) == (["5", "3"], ["a", "b"])
    assert records.attributes == ["name"]
    assert records.cells.index.tolist() == [0, 1]
    assert frame["Record ID"].tolist() == [5, 3]


def test_a_named_index_is_a_column():
    frame = pd.DataFrame({"key": ["k1"], "name": ["Ann"]}).set_index("key")
    assert Records.from_frame(frame, id="key").ids.tolist() == ["k1"]


def test_no_rows():
    records = Records.from_frame(pd.DataFrame({"id": [], "name": []}), id="id")
    assert (len(records), records.attributes) == (0, ["name"])


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        ({"a": [1]}, {"id": "b"}, "no column 'b'. Its columns are 'a'"),
        ({"Id": [1], "ID": [2]}, {"id": "id"}, "fits the columns 'Id' and 'ID'"),
        ({"a": [1, 2, 1]}, {"id": "a"}, "rows 1 and 3: the id '1' is repeated"),
        ({"a": [1, None]}, {"id": "a"}, "row 2: the id column 'a' is blank"),
        ({"a": [1]}, {"id": "a", "source": "A"}, "both the id and the source"),
        ({"a": pd.Series(["\ud800"], dtype=object)}, {}, "not valid Unicode"),
    ],
)
def test_bad_frames(frame, options, message):
    with pytest.raises(InputError, match=message):
        Records.from_frame(pd.DataFrame(frame), **options)


def test_something_that_is_no_frame():
    with pytest.raises(InputError, match="DataFrame, not str"):
        Records.from_frame("people.csv")
