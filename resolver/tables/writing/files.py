"""Write tables in any of the formats, a frame at a time. No cell is ever truncated."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from resolver.core.scratch import scratch
from resolver.core.staging import staged
from resolver.core.threads import map_ahead
from resolver.core.wording import quoted
from resolver.errors import LimitError
from resolver.tables.cells import frame_text
from resolver.tables.normalising.amounts import Amount, read_amount
from resolver.tables.texts import TYPE
from resolver.tables.writing.csv_lines import csv_lines
from resolver.tables.writing.formats import Format, output_paths
from resolver.tables.writing.outputs import NUMBERS
from resolver.tables.writing.records_as_text import bibtex_lines, json_lines, ris_lines

__all__ = ["Format", "Frames", "table_bytes", "write_table", "write_tables", "write_workbook"]

Frames = pd.DataFrame | Iterable[pd.DataFrame]
"""A table, whole or as at least one frame; the first frame gives the columns."""

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
SHEET_CELL_CHARACTERS = 32_767

_DIGITS = 15
_DECIMAL_DIGITS = 38
_BATCH_ROWS = 100_000
_AS_TEXT = {Format.JSONL: json_lines, Format.RIS: ris_lines, Format.BIB: bibtex_lines}


def write_table(
    frames: Frames,
    path: Path,
    format: Format | str | None = None,
    *,
    guard: bool = True,
    bom: bool = False,
    inputs: Iterable[Path] = (),
) -> None:
    """Write one file, whole or not at all. Without `format`, the file's ending gives it.

    `guard` and `bom` are for CSV; with a byte-order mark, Excel shows accents rightly.
    """
    path = Path(path)
    format = Format.named(format or path.suffix.lstrip(".") or Format.CSV)
    with staged([path], inputs) as (temporary,), temporary.open("wb") as file:
        _write(frames, file, format, path.name, guard, bom)


def write_tables(
    tables: Mapping[str, Frames],
    folder: Path,
    format: Format | str = Format.CSV,
    *,
    guard: bool = True,
    inputs: Iterable[Path] = (),
) -> list[Path]:
    """Write `<name>.<format>` for each table: all of them or none. Returns their paths."""
    format = Format.named(format)
    paths = output_paths(tables, folder, format)
    for frames, path in zip(tables.values(), paths, strict=True):
        if format is Format.XLSX and isinstance(frames, pd.DataFrame):
            _check_sheet(path.name, *frames.shape)
    with staged(paths, inputs) as temporaries:
        for (name, frames), temporary in zip(tables.items(), temporaries, strict=True):
            with temporary.open("wb") as file:
                _write(frames, file, format.of(name), temporary.name, guard, bom=False)
    return paths


def table_bytes(
    frames: Frames, format: Format | str = Format.CSV, *, guard: bool = True, bom: bool = False
) -> bytes:
    """The file that `write_table` would write, for a download."""
    file = io.BytesIO()
    _write(frames, file, Format.named(format), "The export", guard, bom)
    return file.getvalue()


def write_workbook(tables: Mapping[str, Frames], file: BinaryIO) -> None:
    """Write a workbook with a sheet for each table, under the table's name."""
    sheets = (
        (it, f"The table {it}", arrow_batches(tables[it], keep_numbers=False)) for it in tables
    )
    _write_sheets(sheets, file)


def _write(
    frames: Frames, file: BinaryIO, format: Format, name: str, guard: bool, bom: bool
) -> None:
    if format is Format.XLSX and isinstance(frames, pd.DataFrame):
        _check_sheet(name, *frames.shape)
    is_typed = format in (Format.PARQUET, Format.JSONL)
    batches = arrow_batches(frames, keep_numbers=is_typed, keep_decimals=is_typed)
    first = next(batches)
    batches = chain([first], batches)
    if format is Format.PARQUET:
        with pq.ParquetWriter(file, first.schema) as writer:
            for batch in batches:
                writer.write_table(batch.cast(first.schema))
    elif format is Format.XLSX:
        _write_sheets([(None, name, batches)], file)
    elif format in _AS_TEXT:
        file.writelines(map(str.encode, _AS_TEXT[format](batches)))
    else:
        file.write("\ufeff".encode() if bom else b"")
        header = pa.table({it: pa.array([it], TYPE) for it in first.column_names})
        file.writelines(map_ahead(partial(csv_lines, guard=guard), chain([header], batches)))


def arrow_batches(
    frames: Frames, keep_numbers: bool, keep_decimals: bool = False
) -> Iterator[pa.Table]:
    """The table as Arrow text, but for the columns that are kept, in at least one piece."""
    columns = None
    for frame in [frames] if isinstance(frames, pd.DataFrame) else frames:
        columns = frame.columns if columns is None else columns
        if not frame.columns.equals(columns):
            raise ValueError("The frames of one table must have the same columns.")
        table, numbers = frame_text(frame), frame.attrs.get(NUMBERS, {})
        for at, kind in enumerate(frame.dtypes if keep_numbers else ()):
            if isinstance(kind, np.dtype) and kind.kind in "biuf":
                table = table.set_column(at, table.column_names[at], pa.array(frame.iloc[:, at]))
            elif keep_decimals and kind == np.dtype(object) and columns[at] in numbers:
                table = table.set_column(at, table.column_names[at], _decimals(table.column(at)))
        if numbers:
            table = table.replace_schema_metadata({NUMBERS: json.dumps(numbers)})
        for start in range(0, max(len(frame), 1), _BATCH_ROWS):
            yield table.slice(start, _BATCH_ROWS)
    if columns is None:
        raise ValueError("A table needs at least one frame, even if it has no rows.")


def _decimals(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """The numbers as exact decimals, or as text if one has too many digits for that."""
    scale = pc.max(pc.utf8_length(pc.replace_substring_regex(texts, r"^[^.]*\.?", ""))).as_py()
    try:
        return texts.cast(pa.decimal128(_DECIMAL_DIGITS, max(scale or 0, 2)))
    except pa.ArrowInvalid:
        return texts


def _write_sheets(
    sheets: Iterable[tuple[str | None, str, Iterator[pa.Table]]], file: BinaryIO
) -> None:
    """Each sheet is its title, its name in messages, and its rows."""
    with scratch() as folder:
        options = {"constant_memory": True, "tmpdir": str(folder), "use_zip64": True}
        book = xlsxwriter.Workbook(file, options)
        for title, name, batches in sheets:
            _write_sheet(book, title, name, batches)
        try:
            book.close()
        except FileCreateError as error:
            raise OSError(str(error)) from error


def _write_sheet(
    book: xlsxwriter.Workbook, title: str | None, name: str, batches: Iterator[pa.Table]
) -> None:
    first, sheet = next(batches), book.add_worksheet(title)
    names = first.column_names
    rows = (
        row
        for batch in chain([first], batches)
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)
    )
    # The text format keeps a cell from turning into a number or a formula when it is edited.
    text, bold = (book.add_format({"num_format": "@", "bold": on}) for on in (False, True))
    sheet.set_column(0, max(len(names) - 1, 0), 20, text)
    sheet.freeze_panes(1, 0)
    numbers = json.loads((first.schema.metadata or {}).get(NUMBERS.encode(), "{}"))
    number_format = cache(lambda pattern: book.add_format({"num_format": pattern}))
    for number, row in enumerate(chain([names], rows)):
        _check_sheet(name, number, len(names))
        for column, cell in enumerate(row):
            if _too_long_for_excel(cell):
                raise LimitError(
                    f"{name}, row {number + 1}: the cell in column {quoted(names[column])} is "
                    f"longer than the {SHEET_CELL_CHARACTERS:,} characters that Excel holds. "
                    "Export it as CSV or Parquet."
                )
            if (
                number
                and names[column] in numbers
                and (amount := _amount(cell, numbers[names[column]]))
            ):
                sheet.write_number(number, column, amount.number, number_format(_pattern(amount)))
            elif cell:
                sheet.write_string(number, column, cell, text if number else bold)


def _amount(cell: str, decimal_comma: bool) -> Amount | None:
    """The cell's one amount, if Excel can hold all its digits."""
    amount = read_amount(cell, decimal_comma)
    return amount if amount and Decimal(f"{amount.number:.{_DIGITS}g}") == amount.number else None


def _pattern(amount: Amount) -> str:
    """An Excel number format with the amount's decimals and its unit."""
    decimals = len(f"{amount.number:f}".partition(".")[2])
    digits, unit = f"#,##0.{'0' * decimals}".rstrip("."), amount.written.replace('"', "")
    return f'"{unit} "{digits}' if amount.unit_first else digits + f'" {unit}"' * bool(unit)


def _too_long_for_excel(cell: str) -> bool:
    """Excel counts UTF-16 units, of which an emoji takes two."""
    limit = SHEET_CELL_CHARACTERS
    return len(cell) * 2 > limit and len(cell.encode("utf-16-le")) > limit * 2


def _check_sheet(name: str, rows: int, columns: int) -> None:
    if rows >= SHEET_ROWS or columns > SHEET_COLUMNS:
        raise LimitError(
            f"{name} is too large for an Excel sheet, which holds {SHEET_ROWS - 1:,} rows below "
            f"the header and {SHEET_COLUMNS:,} columns. Export it as CSV or Parquet."
        )
