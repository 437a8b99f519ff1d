"""Rows of cells into a table. Every row becomes a record, a note or an error."""

from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.headers import unique_names
from resolver.core.wording import counted, listed, places, quoted
from resolver.errors import InputError
from resolver.tables import limits
from resolver.tables.cells import text_frame
from resolver.tables.reading import layout
from resolver.tables.reading.blocks import Block
from resolver.tables.reading.layout import Row
from resolver.tables.table import ReadOptions, Table, unit_of
from resolver.tables.texts import flags

_LAST_ROWS = layout.FOOT_ROWS + 1
_BATCH_CELLS = 100_000
MOST_PADDING = 16_384  # A spreadsheet may save a separator for every column that it has.
_MARKS = "\ufeff\x1a\x00"  # Left by joined files, DOS and fixed-size buffers.
_BLANKS = _MARKS + "".join(filter(str.isspace, map(chr, range(0x3001))))


def build_table(
    name: str, format: str, rows: Iterable[Row | Block], header_row: int | None, ended: bool = True
) -> Table:
    """The table in these rows, with the header on `header_row` or wherever it is found."""
    grid = _Grid(name, unit_of(format))
    remaining = grid.not_empty(rows)
    header_row, body = grid.find_header(cast(Iterator[Row], remaining), header_row)
    grid.fill(chain(body, remaining))
    names, columns = grid.named_columns()
    last = grid.lines[-1:]
    is_cut = not ended and last and grid.short[-1:] == last and grid.last in last
    cause = "the last row is short and has no line end, so the file seems cut off"
    return Table(
        name,
        text_frame(names, columns),
        format,
        ReadOptions(header_row=header_row),
        grid.all_notes(header_row),
        lines=np.asarray(grid.lines),
        cut=f"{name}, line {last[0]}: {cause}." if is_cut else None,
    )


@dataclass
class _Grid:
    name: str
    unit: str
    header: list[str] = field(default_factory=list)
    chunks: list[list[pa.Array]] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("q"))
    notes: list[str] = field(default_factory=list)
    empty: "array[int]" = field(default_factory=lambda: array("q"))
    short: "array[int]" = field(default_factory=lambda: array("q"))
    long: "array[int]" = field(default_factory=lambda: array("q"))
    repeated: list[int] = field(default_factory=list)
    last: int = 0

    def not_empty(self, rows: Iterable[Row | Block]) -> Iterator[Row | Block]:
        for row in rows:
            if isinstance(row, Block):
                yield from [row] if self._has_only_records(row) else self.not_empty(row.rows())
                continue
            self.last, cells = row
            if len(cells) > limits.COLUMNS:
                self._drop_padding(cells)
            if (cells and cells[0].isalnum()) or "".join(cells).strip().strip(_MARKS):
                yield row
            else:
                self.empty.append(row[0])

    def find_header(self, rows: Iterator[Row], asked: int | None) -> tuple[int, list[Row]]:
        """Take the header from `rows`. Returns its number, and the records that were looked at."""
        above: list[Row] = []
        head: list[Row] = []
        for row in rows:
            (above if asked and row[0] < asked else head).append(row)
            if len(head) == layout.HEAD_ROWS:
                break
        if not head and not above:
            raise InputError(f"{self.name} is empty.")
        if asked == 0:
            self.header = [""] * max(len(cells) for _, cells in head)
            return 0, head
        if asked is None:
            position = layout.header_position(head)
            above, head = head[:position], head[position:]
            self._doubt_header(head)
        elif not head or head[0][0] != asked:
            raise InputError(f"{self._at([asked])} is empty, so it cannot be the header.")
        self._note_skipped(above, "above the header", " If that is wrong, set the header row.")
        self.header = head[0][1]
        units = len(head) > 2 and layout.is_units(head[1:])
        self._note_skipped(head[1 : 1 + units], "under the header")
        return head[0][0], head[1 + units :]

    def fill(self, rows: Iterator[Row | Block]) -> None:
        header, width = self.header, len(self.header)
        self.chunks = [[] for _ in header]
        # The cells go into one flat list: a list of rows would keep the garbage collector busy.
        flat: list[str] = []
        for row in self._without_footer(rows):
            if isinstance(row, Block):
                self._store(flat)
                self._store_block(row)
                flat = []
                continue
            number, cells = row
            if len(cells) != width:
                cells = self._fitted(number, cells)
            if width > 1 and cells[1] == header[1] and self._is_header(cells):
                self.repeated.append(number)
                continue
            flat += cells
            self.lines.append(number)
            if len(flat) >= _BATCH_CELLS:
                self._store(flat)
                flat = []
        self._store(flat)

    def named_columns(self) -> tuple[list[str], list[pa.ChunkedArray]]:
        """The columns that have a name or a value."""
        written, columns = [], []
        for name, chunks in zip(self.header, self.chunks, strict=True):
            name = name.strip(_MARKS).strip()
            column = pa.chunked_array(chunks, pa.large_string()).combine_chunks()
            chunks.clear()
            if name or pc.any(pc.not_equal(pc.utf8_trim_whitespace(column), "")).as_py():
                written.append(name)
                columns.append(column)
        names = unique_names(written)
        changed = [quoted(new) for old, new in zip(written, names, strict=True) if old != new]
        if changed and any(written):
            self.notes.append(
                f"{self.name}: columns with a blank or repeated name are called {listed(changed)}."
            )
        return names, columns

    def all_notes(self, header_row: int) -> tuple[str, ...]:
        empty = self.empty[int(np.searchsorted(self.empty, header_row)) :]
        # When every row ends in one more separator, none of them has slipped.
        long = self.long if len(self.long) < len(self.lines) else []
        remarks: list[tuple[Sequence[int], str]] = [
            (empty, "empty, so skipped"),
            (self.repeated, "the header again, so skipped"),
            (self.short, "fewer cells than the header; the missing ones were read as blank"),
            (long, "more separators than the header; check that no value has slipped a column"),
        ]
        notes = [f"{self._at(numbers)}: {remark}." for numbers, remark in remarks if numbers]
        return (*self.notes, *notes)

    def _has_only_records(self, block: Block) -> bool:
        """Whether no row of a block can be empty, or the header again."""
        size, width = block.cells.shape
        if width != len(self.header) or size < _LAST_ROWS:
            return False
        empty, header = np.ones(size, bool), np.full(size, len(self.header) > 1)
        for place, column in enumerate(block.cells.columns):
            if empty.any():
                empty &= flags(pc.equal(pc.utf8_ltrim(column, _BLANKS), ""))
            if place and header.any():
                header &= flags(pc.equal(column, self.header[place]))
        return not (empty | header).any()

    def _without_footer(self, rows: Iterator[Row | Block]) -> Iterator[Row | Block]:
        last: deque[Row] = deque()
        for row in rows:
            if isinstance(row, Block):
                yield from last
                yield row[:-_LAST_ROWS]
                last = deque(row[-_LAST_ROWS:].rows())
            else:
                last.append(row)
                if len(last) > _LAST_ROWS:
                    yield last.popleft()
        tail = list(last)
        end = len(tail) - layout.footer_length(tail)
        yield from tail[:end]
        self._note_skipped(tail[end:], "below the table")

    def _store(self, flat: list[str]) -> None:
        if not flat:
            return
        header, width = self.header, len(self.header)
        first = len(self.lines) - len(flat) // width
        limits.check_shape(self.name, rows=len(self.lines))
        values = pa.array(flat, pa.large_string())
        long = limits.first_long_cell(values, limits.CELL_CHARACTERS)
        if long is not None:
            where = self._at([self.lines[first + long // width]])
            raise limits.long_cell_error(where, header[long % width])
        for column, chunks in enumerate(self.chunks):
            chunks.append(values.take(np.arange(column, len(flat), width)))

    def _store_block(self, block: Block) -> None:
        self.lines.frombytes(block.lines.tobytes())
        for chunks, column in zip(self.chunks, block.cells.columns, strict=True):
            chunks += column.chunks

    def _is_header(self, cells: list[str]) -> bool:
        return [cells[0].lstrip(_MARKS), *cells[1:]] == self.header

    def _fitted(self, number: int, cells: list[str]) -> list[str]:
        width = len(self.header)
        if len(cells) < width:
            if any(self.header[len(cells) :]):
                self.short.append(number)
            return cells + [""] * (width - len(cells))
        if "".join(cells[width:]).strip():
            raise InputError(
                f"{self._at([number])} has {counted(len(cells), 'cell')}, but the header has "
                f"{width}. Put quotation marks around a value that holds the separator, or set "
                "the separator or the header row."
            )
        self.long.append(number)
        return cells[:width]

    def _drop_padding(self, cells: list[str]) -> None:
        if len(cells) > MOST_PADDING or any(cells[limits.COLUMNS :]):
            limits.check_shape(self.name, columns=len(cells))
        del cells[limits.COLUMNS :]

    def _doubt_header(self, head: Sequence[Row]) -> None:
        number, cells = head[0]
        if layout.looks_like_record(head):
            advice = "looks like a record. If the table has no header, set the header row to 0"
        elif len(cells) == 1 and layout.gap_follows(head) and not layout.gap_follows(head, 1):
            advice = f"may be a title. If so, set the header row to {head[1][0]}"
        else:
            return
        self.notes.append(f"{self._at([number])} was read as the header, but {advice}.")

    def _note_skipped(self, rows: Sequence[Row], place: str, advice: str = "") -> None:
        if rows:
            start = quoted(" ".join(filter(None, rows[0][1])))
            where = self._at([number for number, _ in rows])
            self.notes.append(f"{where}: skipped as text {place} ({start}).{advice}")

    def _at(self, numbers: Sequence[int]) -> str:
        return f"{self.name}, {places(self.unit, numbers)}"
