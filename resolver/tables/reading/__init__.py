"""Read tables as people save them. Cells stay as typed, and no row is dropped in silence."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

from resolver.core import sqlite
from resolver.core.wording import listed
from resolver.errors import InputError
from resolver.tables.alias_rows import with_one_row_per_id
from resolver.tables.databases.database import Database
from resolver.tables.reading import archives, not_tables, parquet, workbook
from resolver.tables.reading.files import File, Input, opened, read_text
from resolver.tables.reading.text_files import read_text_table
from resolver.tables.records import IdColumns, Records
from resolver.tables.table import ReadOptions, Table

__all__ = [
    "SUFFIXES",
    "File",
    "Note",
    "ReadOptions",
    "Table",
    "read_records",
    "read_table",
    "read_tables",
    "read_text",
    "source_labels",
    "to_records",
]

SUFFIXES = (*archives.TABLE_SUFFIXES, "db", "sqlite", "sqlite3", "gz", "zip")
"""The usual endings of files that can be read. The format itself is told from the content."""

Note = Callable[[str], None]
"""Called with each thing that the user should know about a file."""

_GUESS = ReadOptions()


def read_table(file: File | Database, options: ReadOptions = _GUESS) -> Table:
    """The table in a file or a folder of Parquet files. `read_tables` reads a zip of several."""
    first, *others = _read_file(file, options)
    if others:
        names = listed([table.name for table in (first, *others)])
        raise InputError(f"One table is needed here, and the archive has {names}. Unpack it.")
    return first


def read_tables(
    files: Sequence[File | Database], options: ReadOptions = _GUESS, note: Note | None = None
) -> list[Table]:
    """The tables in these files. `note` is called with what was assumed, skipped or repaired."""
    tables = []
    for file in files:
        for table in _read_file(file, options):
            tables.append(table)
            if note is not None:
                for text in (table.summary(), *table.notes):
                    note(text)
    return tables


def _read_file(file: File | Database, options: ReadOptions) -> list[Table]:
    if isinstance(file, Database):
        from resolver.tables.database_rows import read_database

        return [read_database(file)]
    if options.header_row is not None and options.header_row < 0:
        raise InputError("The header row counts from 1; use 0 for a table without a header.")
    with opened(file) as source:
        if source.is_folder:
            return [parquet.read_parquet(source)]
        if source.read(2) == archives.GZIP_SIGNATURE:
            source = archives.gunzipped(source)
        if not archives.is_archive(source):
            return [_read_one(source, options)]
        notes: list[str] = []
        first, *others = _read_members(archives.members(source, notes), options)
        return [replace(first, notes=(*notes, *first.notes)), *others]


def _read_members(members: Iterable[Input], options: ReadOptions) -> Iterator[Table]:
    """A table for each file of an archive, and one for each folder of Parquet files in it."""
    for folder, files in groupby(members, lambda it: parquet.folder_of(it.name)):
        if folder is None:
            yield from (_read_one(it, options) for it in files)
        else:
            yield parquet.read_parts(folder, list(files))


def _read_one(source: Input, options: ReadOptions) -> Table:
    start = source.read(not_tables.SIGNATURE_BYTES)
    if parquet.is_parquet(start):
        return parquet.read_parquet(source)
    if start.startswith(workbook.SIGNATURES):
        return workbook.read_workbook(source, options)
    if start.startswith(sqlite.SIGNATURE):
        from resolver.tables.database_rows import read_sqlite

        return read_sqlite(source.name, source.content, options.sheet)
    not_tables.refuse_binary(source.name, start)
    return read_text_table(source, options)


def read_records(
    files: Sequence[File | Database],
    id: IdColumns = None,
    source: str | None = None,
    options: ReadOptions = _GUESS,
    note: Note | None = None,
) -> Records:
    """The records of one file, or of several as sources."""
    return to_records(read_tables(files, options, note), id, source)


def to_records(
    tables: Sequence[Table],
    id: IdColumns = None,
    source: str | None = None,
    reference: str | None = None,
    note: Note | None = None,
) -> Records:
    """The records of one table, or of several as sources with ids `<file stem>:<id>`.

    Rows of the `reference` that repeat an id are one record, and `note` is told so.
    """
    if not any(len(table.frame) for table in tables):
        names = " and ".join(table.name for table in tables) or "The input"
        where = "" if any(it.origin for it in tables) else " below the header"
        raise InputError(f"{names}: there are no records{where}.")
    found = {}
    for label, table in zip(source_labels(tables), tables, strict=True):
        own = id.get(label) if isinstance(id, Mapping) else id
        prefix = label if len(tables) > 1 else None
        found[label] = with_one_row_per_id(table, own, source, reference, prefix)
        if note is not None and found[label] is not table:
            note(found[label].notes[-1])
        if prefix is None:
            return Records.from_table(found[label], own, source)
    return Records.from_sources(found, id, source)


def source_labels(tables: Sequence[Table]) -> list[str]:
    """Each table's file stem; where stems are alike, with the ending, folder or sheet added."""
    paths = [PurePath(table.name) for table in tables]
    stems = [(it.with_suffix("") if it.suffix.lower() == ".gz" else it).stem for it in paths]
    stems = [it.name if it.origin else stem for it, stem in zip(tables, stems, strict=True)]
    spellings = [
        (stem, path.name, f"{path.parent.name}/{stem}", f"{stem}/{table.assumed.sheet}", str(path))
        for path, stem, table in zip(paths, stems, tables, strict=True)
    ]
    labels: list[str] = []
    for own, path in zip(spellings, paths, strict=True):
        rivals = [other for other in spellings if other is not own]
        free = [label for at, label in enumerate(own) if all(label != r[at] for r in rivals)]
        free = [label for label in free if label not in labels]
        if not free:
            raise InputError(f"{path} is given twice. Give it once, or rename one of the files.")
        labels.append(free[0])
    return labels
