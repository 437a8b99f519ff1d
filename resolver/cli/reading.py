"""Read the files of a run, each with its own id column, and check the settings against them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.cli.console import note
from resolver.cli.run_options import RunOptions
from resolver.cli.sharing import (
    Files,
)
from resolver.constraints.sources import check_sources
from resolver.core.headers import match_column, name_key
from resolver.core.wording import counted, listed, quoted
from resolver.errors import InputError
from resolver.partitions.choice import is_for_partitions
from resolver.settings import Settings
from resolver.tables.profile import NOTHING_COMPARED
from resolver.tables.reading import parquet, read_tables, source_labels, to_records
from resolver.tables.records import Records
from resolver.tables.table import ReadOptions, Table

if TYPE_CHECKING:
    from resolver.partitions.pieces import InParquet


def read_sources(
    files: Files,
    ids: Sequence[str] | None,
    source: str | None,
    reading: ReadOptions,
    settings: Settings,
) -> tuple[Records, Settings]:
    """The records, and the settings with their columns spelled as in the files."""
    return _records(read_tables(files, reading, note), ids, source, settings)


def read_run(
    files: Files, reading: ReadOptions, how: RunOptions
) -> tuple[list[Table], Records, Settings]:
    """As `read_sources`, with the tables that were read."""
    tables = read_tables(files, reading, note)
    records, settings = _records(tables, how.id, how.source, how.settings)
    if how.one_per_source and records.sources is None:
        raise InputError("--one-per-source needs sources: give several files, or --source.")
    return tables, records, settings


def list_large_parquet(
    files: Files, how: RunOptions
) -> tuple["InParquet", Records, Settings] | None:
    """If the input is one Parquet table for partitions: its files, first records and settings."""
    if len(files) > 1 or not isinstance(path := files[0], Path):
        return None
    stretches = parquet.list_parquet(path, is_limited=how.scheduler is None)
    if not is_for_partitions(sum(len(it.rows) for it in stretches), how.settings):
        return None
    from resolver.partitions.pieces import InParquet

    table = InParquet(str(path), parquet.columns_of(stretches), stretches)
    head = parquet.read_stretches(table.name, table.columns, next(table.pieces(1)).stretches)
    records, settings = _records([head], how.id, how.source, how.settings)
    note(f"{table.name}: {counted(len(table), 'record')}, {counted(len(table.columns), 'column')}")
    return replace(table, id=records.id_column, source=records.source_column), records, settings


def _records(
    tables: Sequence[Table], ids: Sequence[str] | None, source: str | None, settings: Settings
) -> tuple[Records, Settings]:
    own = _id_columns(tables, ids or (), settings.map)
    records = to_records(tables, own, source, settings.reference, note)
    settings = settings.for_columns(records.cells.columns)
    # A pair of id columns has done its work by naming a file's id.
    named = {records.id_column, *records.other_ids}
    settings = replace(settings, map={a: b for a, b in settings.map.items() if {a, b} - named})
    if settings.reference is not None:
        check_sources(records, replace(settings, one_per_source=False))
    left_out = [settings.compares(name) is False for name in records.attributes]
    if left_out and all(left_out) and not (settings.only or settings.always_same):
        raise InputError(NOTHING_COMPARED)
    return records, settings


def _id_columns(
    tables: Sequence[Table], given: Sequence[str], map: Mapping[str, str]
) -> dict[str, str | None]:
    """Each source's id column: its own SOURCE=COL, or else the last plain COL or its pair."""
    by_label = dict(zip(source_labels(tables), tables, strict=True))
    headers = {name_key(name) for table in tables for name in table.frame.columns}
    own: dict[str, str | None] = {}
    shared = None
    for text in given:
        source, equals, column = text.partition("=")
        if not equals or name_key(text) in headers:
            shared = text
        elif label := match_column(by_label, source):
            own[label] = column or None
        else:
            raise InputError(
                f"There is no source {quoted(source)}. The sources are {listed([*by_label])}."
            )
    if shared is not None:
        key = name_key(shared)
        pairs = [it for pair in map.items() if key in (name_key(it) for it in pair) for it in pair]
        for label, table in by_label.items():
            found = (it for it in (shared, *pairs) if match_column(table.frame.columns, it))
            own.setdefault(label, next(found, shared))
    return own
