"""Parquet files, and folders of them as Dask and Spark write."""

import json
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path, PurePath, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.headers import unique_names
from resolver.core.wording import quoted
from resolver.errors import InputError, ResolverError
from resolver.tables import limits
from resolver.tables.cells import arrow_text, check_cells, text_frame
from resolver.tables.reading.files import Input, check_size, check_unpacked
from resolver.tables.table import Table

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

SIGNATURE = b"PAR1"
_BATCH_ROWS = 65_536
_PART_NAME = re.compile(r"part[-._]?\d")
_LOGS = {"_delta_log": "a Delta Lake", ".hoodie": "a Hudi"}
_ROW_LABELS = "__index_level_"  # The unnamed index of the pandas frame that was saved.


@dataclass(frozen=True)
class Stretch:
    """Some rows of one file, and the columns that its folders stand for."""

    part: Input
    keys: dict[str, str]
    rows: range


def read_parquet(source: Input) -> Table:
    """The table in a file, or in all the files of a folder in the order of their names."""
    return read_parts(source.name, _parts(source.path) if source.is_folder else [source])


def list_parquet(path: Path, is_limited: bool) -> list[Stretch]:
    """The files that `read_parquet` would read, or none if this is no Parquet."""
    source = Input(str(path), path)
    if source.is_folder:
        stretches = _stretches(source.name, _parts(path), is_limited)
    elif path.is_file() and os.access(path, os.R_OK) and is_parquet(source.read(8)):
        stretches = _stretches(source.name, [source], is_limited)
    else:
        return []
    return [replace(it, part=Input(it.part.name, it.part.path.absolute())) for it in stretches]


def is_parquet(start: bytes) -> bool:
    return start.startswith(SIGNATURE) and not start[:8].decode("latin-1").isprintable()


def folder_of(name: str) -> str | None:
    """For a file in an archive, the folder of Parquet files that it is a part of, if any."""
    path = PurePosixPath(name)
    folder = next((it for it in path.parents if "=" not in it.name), path.parent)
    is_part = folder != path.parent or _PART_NAME.match(path.name)
    return str(folder) if is_part and path.suffix.lower() == ".parquet" else None


def read_parts(name: str, parts: Sequence[Input]) -> Table:
    """One table from a file, or from the files under the folder `name`."""
    tables, size = [], 0
    for stretch in _stretches(name, parts, is_limited=True):
        for table in _batches(stretch):
            size += table.nbytes
            check_unpacked(name, size)
            tables.append(table)
    return _joined(name, tables)


def columns_of(stretches: Sequence[Stretch]) -> list[str]:
    """The columns of all these files, in the order in which they first come."""
    heads = (next(_batches(replace(it, rows=range(0)))) for it in stretches)
    return list(dict.fromkeys(name for head in heads for name in head.column_names))


def read_stretches(name: str, columns: Sequence[str], stretches: Sequence[Stretch]) -> Table:
    """Some rows of a table that has these columns."""
    head = pa.table({it: pa.array([], pa.large_string()) for it in columns})
    return _joined(name, [head, *(table for it in stretches for table in _batches(it))])


def _stretches(name: str, parts: Sequence[Input], is_limited: bool) -> list[Stretch]:
    if is_limited:
        check_size(name, sum(it.size for it in parts))
    found, rows, size = [], 0, 0
    # Shorter names first, so that part.2 comes before part.10.
    for part in sorted(parts, key=lambda it: (it.path.parent, len(it.path.name), it.path.name)):
        with _opened(part) as file:
            metadata = file.metadata
            rows += metadata.num_rows
            limits.check_shape(name, rows * is_limited, len(file.schema_arrow))
            groups = range(metadata.num_row_groups)
            size += sum(metadata.row_group(at).total_byte_size for at in groups)
        keys = _partition_keys(part.path.relative_to(name)) if part.name != name else {}
        found.append(Stretch(part, keys, range(metadata.num_rows)))
    check_unpacked(name, size * is_limited)
    return found


def _joined(name: str, tables: Sequence[pa.Table]) -> Table:
    whole = pa.concat_tables(tables, promote_options="default")
    if not whole.num_columns:
        raise InputError(f"{name} is empty.")
    columns = [pc.fill_null(column, "") for column in whole.columns]
    return Table(name, text_frame(whole.column_names, columns), "parquet")


def refuse_table_format(name: str, paths: Iterable[PurePath]) -> None:
    """Refuse a folder whose log says which of its Parquet files count: the others hold old rows."""
    for path in paths:
        kind = next((_LOGS[part] for part in path.parts if part in _LOGS), None)
        if path.parent.name == "metadata" and path.name.endswith(".metadata.json"):
            kind = "an Iceberg"
        if kind:
            raise InputError(
                f"{name} is {kind} table, whose files also hold deleted and superseded rows. "
                "Export its current rows as plain Parquet or CSV."
            )


def _parts(folder: Path) -> list[Input]:
    everything = list(folder.rglob("*"))
    refuse_table_format(str(folder), (path.relative_to(folder) for path in everything))
    inner = folder.resolve()
    while "=" in inner.name or inner.name == "data":  # This may be one partition of such a table.
        inner = inner.parent
        for pattern in (*_LOGS, "metadata/*.metadata.json"):
            refuse_table_format(str(folder), (it.relative_to(inner) for it in inner.glob(pattern)))
    paths = [
        path
        for path in everything
        if path.suffix.lower() in (".parquet", ".parq", ".pq")
        and path.is_file()
        and not any(name.startswith(("_", ".")) for name in path.relative_to(folder).parts)
    ]
    if not paths:
        raise InputError(f"{folder} is a folder with no Parquet files. Name the files to read.")
    return [Input(str(path), path) for path in paths]


def _partition_keys(path: Path) -> dict[str, str]:
    """The columns that folders named `key=value` stand for, as text so that 007 stays 007."""
    pairs = [unquote(name).split("=", 1) for name in path.parent.parts if "=" in name]
    return {key: "" if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}


def _batches(stretch: Stretch) -> Iterator[pa.Table]:
    with _opened(stretch.part) as file:
        schema = file.schema_arrow
        kept = [at for at, name in enumerate(schema.names) if not name.startswith(_ROW_LABELS)]
        names = unique_names([schema.names[at] for at in kept])
        ranges = _range_indexes(schema, file.metadata.num_rows)
        names = [*ranges, *names]
        keys = {key: value for key, value in stretch.keys.items() if key not in names}
        start = stretch.rows.start
        for batch in _within(file, stretch.rows) if stretch.rows else [schema.empty_table()]:
            rows = slice(start, start + len(batch))
            columns = [arrow_text(pa.array(ids[rows], pa.int64())) for ids in ranges.values()]
            columns += [_column_text(batch.column(at), schema.field(at)) for at in kept]
            columns += [arrow_text(pa.repeat(value, len(batch))) for value in keys.values()]
            table = pa.table(columns, names=[*names, *keys])
            table.validate(full=True)
            check_cells(table, stretch.part.name, start + 1)
            start += len(batch)
            yield table
        if start != stretch.rows.stop:
            raise ValueError(f"it holds {start} of its {file.metadata.num_rows} rows")


def _within(file: "ParquetFile", rows: range) -> Iterator[pa.RecordBatch]:
    """These rows. Reading can begin only where a row group does."""
    metadata = file.metadata
    ends = [*accumulate(metadata.row_group(it).num_rows for it in range(metadata.num_row_groups))]
    first = bisect_right(ends, rows.start)
    start = ends[first - 1] if first else 0
    for batch in file.iter_batches(_BATCH_ROWS, row_groups=range(first, len(ends))):
        if start + len(batch) > rows.start:
            yield batch[max(rows.start - start, 0) : rows.stop - start]
        start += len(batch)
        if start >= rows.stop:
            return


def _range_indexes(schema: pa.Schema, rows: int) -> dict[str, range]:
    """pandas stores a named index of evenly spaced numbers in the metadata, not as a column."""
    found = {}
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index.get("name") not in (None, *schema.names):
            numbers = range(index["start"], index["stop"], index["step"])
            if len(numbers) == rows:  # Else it is left from the frame that this is a part of.
                found[str(index["name"])] = numbers
    return found


def _column_text(column: pa.Array | pa.ChunkedArray, field: pa.Field) -> pa.Array | pa.ChunkedArray:
    """A column as text. Arrow knows pandas' periods only once pandas has registered the type."""
    metadata = field.metadata or {}
    if getattr(field.type, "extension_name", None) == "pandas.period":
        frequency = field.type.freq
    elif metadata.get(b"ARROW:extension:name") == b"pandas.period":
        frequency = json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    else:
        return arrow_text(column)
    ordinals = pc.fill_null(column.cast(pa.int64()), pd.NaT.value).to_numpy()
    periods = pd.PeriodIndex.from_ordinals(ordinals, freq=frequency)
    return arrow_text(pa.array(periods.astype(str), pa.large_string(), from_pandas=True))


@contextmanager
def _opened(part: Input) -> Iterator["ParquetFile"]:
    from pyarrow.parquet import ParquetFile  # Slow to import, and most runs read text.

    with part.open() as stream:
        try:
            # Spark's timestamps overflow the default unit, nanoseconds, outside 1677 to 2262.
            yield ParquetFile(
                stream, coerce_int96_timestamp_unit="us", buffer_size=1 << 20, pre_buffer=False
            )
        except (ResolverError, MemoryError):
            raise
        except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
            message = f"{part.name} is damaged, or is not Parquet: {quoted(error)}."
            raise InputError(message) from error
