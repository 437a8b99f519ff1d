"""Take the data frames of other libraries, such as Polars, Arrow and DuckDB, as pandas frames."""

from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from resolver.core.headers import unique_names
from resolver.tables import limits
from resolver.tables.cells import arrow_text, text_frame
from resolver.tables.databases.database import Database

AnyFrame: TypeAlias = Any
"""A frame of pandas or of any library that narwhals knows, eager or lazy; or a `Database`."""


def as_pandas(value: Any) -> Any:
    """Another library's frame as a pandas frame of text. Anything else is returned as it is."""
    if isinstance(value, pd.DataFrame):
        return value
    if isinstance(value, Database):
        from resolver.tables.database_rows import read_database

        return read_database(value).frame
    import narwhals as nw  # Slow to import, and seldom needed.

    frame = nw.from_native(value, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return value
    limits.check_shape("The table", *frame.shape)
    # Through Arrow, because pandas would round long integers beside a null to floats.
    table: pa.Table = frame.to_arrow()
    return text_frame(unique_names(table.column_names), list(map(arrow_text, table.columns)))
