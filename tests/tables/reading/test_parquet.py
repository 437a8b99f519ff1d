from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from resolver.errors import InputError
from resolver.tables.reading import read_table


@pytest.mark.parametrize(
    ("column", "text"),
    [
        (pa.array(["007", None]), "007"),
        (pa.array([2**63 - 1, None]), "9223372036854775807"),
        (pa.array([0.1, None], pa.float32()), "0.1"),
        (pa.array([Decimal("1.50"), None]), "1.50"),
        (pa.array([date(1960, 3, 13), None]), "1960-03-13"),
        (pa.array([datetime(2024, 1, 31, 9, 30), None]), "2024-01-31 09:30:00"),
        (pa.array(["red", None]).dictionary_encode(), "red"),
        (pa.array([["a", "é"], None]), '["a", "é"]'),
        (pa.array(["é".encode(), None]), "é"),
        (pa.array([None, None]), ""),
    ],
)
def test_every_type_becomes_text_and_null_is_blank(tmp_path, column, text):
    pq.write_table(pa.table({"value": column}), tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet").frame["value"].tolist() == [text, ""]


def test_a_folder_is_one_table_in_the_order_of_its_parts(tmp_path):
    for number in (10, 2):
        frame = pd.DataFrame({"ref": [number]}, index=["unnamed"])
        frame.to_parquet(tmp_path / f"part.{number}.parquet")
    (tmp_path / "_SUCCESS").touch()
    assert read_table(tmp_path).frame.to_dict("list") == {"ref": ["2", "10"]}


def test_partition_folders_are_columns_as_typed(tmp_path):
    frame = pd.DataFrame({"name": ["Ann", "Bo"], "area": ["007", "a/b"]})
    frame.to_parquet(tmp_path, partition_cols=["area"])
    assert read_table(tmp_path).frame.to_dict("list") == frame.to_dict("list")


def test_a_cut_file_and_a_folder_of_other_files(tmp_path):
    with pytest.raises(InputError, match="no Parquet files"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="parquet is damaged"):
        read_table(("a.parquet", pd.DataFrame({"a": [1]}).to_parquet()[:-20]))
