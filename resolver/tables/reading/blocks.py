"""Arrow reads the regular parts of a long text file, in a third of the `csv` module's time.

It is given a piece at a time, because it reports no line numbers and no stray quotation marks. A
piece with an irregular row goes to `splitting`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from resolver.core.arrays import Ints, offsets
from resolver.tables import limits
from resolver.tables.reading.layout import Row
from resolver.tables.texts import TYPE, matches, utf8


@dataclass(frozen=True)
class Block:
    """Rows of equal length, and the line on which each starts."""

    lines: Ints
    cells: pa.Table

    def __getitem__(self, rows: slice) -> "Block":
        return Block(self.lines[rows], self.cells[rows])

    def rows(self) -> Iterator[Row]:
        columns = [column.to_pylist() for column in self.cells.columns]
        return zip(self.lines.tolist(), map(list, zip(*columns, strict=True)), strict=True)


def regular_rows(
    text: str, separator: str, quotes: bool, width: int
) -> tuple[pa.Table, Ints] | None:
    """The cells of this text, if it is whole rows of `width` cells with no doubtful quotes.

    With them comes the number of lines before each row, and last the number of all lines.
    """
    separator = separator or "\x01"
    if len(separator) > 1 or not "\0" < separator < "\x7f" or not 0 < width <= limits.COLUMNS:
        return None
    if len(text) > limits.CELL_CHARACTERS or "\0" in text or text.startswith("\ufeff"):
        return None
    data, quotes = pa.array([text.encode()], pa.large_binary()), quotes and '"' in text
    mark = rf"\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"\r]|\r\n|"")*"|[^"{mark}\r\n][^{mark}\r\n]*)?'
    # Arrow would drop a stray quotation mark, or join rows at one, and report nothing.
    if quotes and not matches(data, rf"(?:{cell}[{mark}\r\n])*")[0]:
        return None
    names = list(map(str, range(width)))
    try:
        cells = csv.read_csv(
            pa.BufferReader(utf8(data)[0]),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=data.nbytes),
            csv.ParseOptions(
                delimiter=separator, quote_char=quotes and '"', ignore_empty_lines=False
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, TYPE), check_utf8=False),
        ).combine_chunks()
    except pa.ArrowInvalid:
        return None
    lines = np.ones(len(cells), np.int64)
    for column in cells.columns if quotes else ():
        if b"\n" in utf8(column.chunk(0))[0].to_pybytes():
            breaks = pc.count_substring(column, "\n").to_numpy()
            marks = pc.count_substring(column.filter(breaks > 0), separator)
            if pc.max(marks).as_py() >= width - 1 > 0:  # A cell may have swallowed a row.
                return None
            lines += breaks
    return cells, offsets(lines)
