"""Rows of Arrow text as the lines of a CSV file.

Arrow's writer quotes all text or none, so `cut` and `grep` would see `"e1"` for `e1`. The `csv`
module takes nine times as long as this, and Polars nearly twice. A row's line depends on that row
alone, so two exports can be compared line by line.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.arrays import Bools
from resolver.tables.texts import TYPE, replaced, utf8
from resolver.tables.writing.formula_guard import guard_formulas

_LINE_BREAKS = b"\r\n"
# Every usual separator is quoted, so that no reader can take it for this file's.
_SEPARATORS = b'",;|\t'


def csv_lines(table: pa.Table, guard: bool) -> bytes:
    """A line per row, each with its ending. The columns are text without nulls."""
    if not table.num_columns or not table.num_rows:
        return b""
    columns = [column.chunk(0) for column in table.combine_chunks().columns]
    columns = list(map(guard_formulas, columns)) if guard else columns
    # A row with a line break has all its cells quoted, so that no reader takes it for two rows.
    whole_row = np.logical_or.reduce([_holding(cells, _LINE_BREAKS) for cells in columns])
    if len(columns) == 1:  # A row of one blank cell would be an empty line.
        whole_row |= np.diff(utf8(columns[0])[1]) == 0
    fields = [_quoted(cells, whole_row | _holding(cells, _SEPARATORS)) for cells in columns]
    lines = pa.LargeListArray.from_arrays([0, table.num_rows], _joined(*fields, ","))
    return b"".join([utf8(pc.binary_join(lines, pa.scalar("\n", TYPE)))[0], b"\n"])


def _quoted(cells: pa.Array, chosen: Bools) -> pa.Array:
    if not chosen.any():
        return cells
    doubled = pc.replace_substring(cells.filter(chosen), '"', '""')
    return replaced(cells, chosen, _joined('"', doubled, '"', ""))


def _holding(cells: pa.Array, characters: bytes) -> Bools:
    """Which cells have one of these ASCII characters. Most columns have none at all."""
    buffer, starts = utf8(cells)
    data = buffer.to_pybytes()
    found = np.zeros(len(cells), bool)
    for character in filter(data.__contains__, characters):
        places = np.flatnonzero(np.frombuffer(data, np.uint8) == character)
        found[np.searchsorted(starts, places, "right") - 1] = True
    return found


def _joined(*parts: pa.Array | str) -> pa.Array:
    """Each row's parts, with the last argument between them."""
    return pc.binary_join_element_wise(
        *(pa.scalar(it, TYPE) if isinstance(it, str) else it for it in parts)
    )
