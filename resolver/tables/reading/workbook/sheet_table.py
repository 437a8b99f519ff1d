"""A sheet's values and appearance into a table, with notes on what a person would not see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from python_calamine import CalamineSheet, MergedCellsNotSupported

from resolver.core.wording import listed, places, quoted
from resolver.tables.cells import cell_text
from resolver.tables.reading import layout
from resolver.tables.reading.grid import build_table
from resolver.tables.reading.layout import Row
from resolver.tables.reading.workbook import merged
from resolver.tables.reading.workbook.appearance import Appearance, Merge
from resolver.tables.table import Table

_UNKNOWN = (
    "a number's format could not be applied, so the number was read as it is stored. "
    "To read what the sheet shows, save it as CSV"
)
_UNCALCULATED = (
    "formulas that were never calculated were read as text. "
    "For their results, recalculate and save the file in a spreadsheet"
)


def sheet_table(where: str, sheet: CalamineSheet, seen: Appearance, asked: int | None) -> Table:
    """The table on a sheet, with its header on row `asked` or wherever it is found."""
    left = sheet.start[1] if sheet.start else 0
    merges = _merges(sheet, seen, left)
    filled_rows = (row for row in _rows(sheet, seen, left) if layout.filled(row[1]))
    head = list(islice((row for row in filled_rows if row[0] >= (asked or 0)), layout.HEAD_ROWS))
    header: Sequence[Row] = ()
    if head and asked in (None, head[0][0]):
        header = merged.header_rows(head, merges, 0 if asked else layout.header_position(head))
    numbers = [number for number, _ in header]
    names = merged.joined_names(header, merges) if header else [""] * sheet.width

    rows = _rows(sheet, seen, left)
    joined = numbers if len(numbers) > 1 else []
    if joined:
        asked = joined[0]
        rows = ((at, names if at == asked else cells) for at, cells in rows if at not in joined[1:])
    repeated: list[int] = []
    if below := [it for it in merges if it.rows[1:] and it.rows.start > max(numbers, default=0)]:
        rows = merged.filled_down(rows, below, repeated)
    table = build_table(where, "workbook", rows, asked)

    remarks = [
        (joined, "merged cells make these one header, so their names were joined"),
        (repeated, "text that is merged over several rows was read in each of them"),
        (_hidden(table, seen), "hidden or filtered out, and read all the same"),
        (sorted(seen.unknown), _UNKNOWN),
        (sorted(seen.uncalculated), _UNCALCULATED),
    ]
    notes = [f"{where}, {places('row', at)}: {remark}." for at, remark in remarks if at]
    hidden_columns = [
        quoted(name) if name else "one without a name"
        for at, name in enumerate(names)
        if any(left + at in span for span in seen.hidden_columns)
        and any(cells[at].strip() for _, cells in head)
    ]
    if hidden_columns:
        notes.append(f"{where}: hidden columns were read all the same: {listed(hidden_columns)}.")
    return replace(table, notes=(*table.notes, *notes))


def _hidden(table: Table, seen: Appearance) -> list[int]:
    """The rows of the records that are hidden."""
    lines = np.asarray(table.lines)
    hidden = np.zeros(lines.max(initial=0) + 1, bool)
    for rows in seen.hidden_rows:
        hidden[rows.start : rows.stop] = True
    return list(map(int, lines[hidden[lines]]))


def _merges(sheet: CalamineSheet, seen: Appearance, left: int) -> list[Merge]:
    """The merged cells, with their columns counted as in the rows that calamine gives."""
    try:
        merges = [
            Merge(range(top + 1, bottom + 2), range(first, last + 1))
            for (top, first), (bottom, last) in sheet.merged_cell_ranges
        ]
    except MergedCellsNotSupported:  # An .ods sheet's come with its appearance.
        merges = seen.merges
    return [
        Merge(rows, range(columns.start - left, min(columns.stop - left, sheet.width)))
        for rows, columns in merges
        if 0 <= columns.start - left < sheet.width
    ]


def _rows(sheet: CalamineSheet, seen: Appearance, left: int) -> Iterator[Row]:
    if sheet.start is None:
        return
    # Calamine gives the empty rows above the cells, but not the empty columns to their left.
    for number, values in enumerate(sheet.iter_rows(), 1):
        cells = [value if type(value) is str else _typed_text(value) for value in values]
        for column, text in seen.texts.get(number, {}).items():
            if 0 <= column - left < len(cells):
                cells[column - left] = text
        yield number, cells


def _typed_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, float) and not value.is_integer():
        value = float(f"{value:.15g}")  # A spreadsheet shows 15 digits, so 0.1 + 0.2 is 0.3.
    return cell_text(value)
