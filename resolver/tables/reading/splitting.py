"""Rows from the `csv` module, mended so that a stray quotation mark swallows no rows after it.

At such a mark, the `csv` module joins the following rows into one cell; pandas, Arrow and Polars do
so too, or refuse the file; and CleverCSV takes every mark for text, which breaks the quoted cells.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, tee
from typing import TYPE_CHECKING, TextIO

from resolver.core.wording import places
from resolver.errors import InputError
from resolver.tables import limits
from resolver.tables.reading.blocks import Block, regular_rows
from resolver.tables.reading.layout import Row, shape

if TYPE_CHECKING:
    from _csv import Reader

_NO_SEPARATOR = "\ud800"  # Half a surrogate pair, which decoded text cannot hold.
_PIECE_CHARACTERS = 500_000
_MOST_UNCLOSED = 100  # Each has lines read again, so without a bound the time is quadratic.


def cells_of(lines: Iterable[str], separator: str, quotes: bool | None, strict: bool) -> "Reader":
    """The `csv` module's reader. `separator` is a character, one and a space, or "" for none."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    return csv.reader(
        lines,
        delimiter=separator[:1] or _NO_SEPARATOR,
        skipinitialspace=len(separator) > 1,
        quoting=csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL,
        strict=strict,
    )


@dataclass
class Splitter:
    """Splits one file, and keeps the numbers of the lines whose quotation marks were in doubt."""

    name: str
    separator: str
    quotes: bool | None = None
    stray: list[int] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)
    cut: str | None = None
    _number: int = 1
    _width: int = 0
    _unclosed: int = 0

    def rows(self, head: list[str], text: TextIO) -> Iterator[Row | Block]:
        """The rows of a file whose first lines have been taken from `text`."""
        yield from self._split(head, text)
        while piece := text.read(_PIECE_CHARACTERS) + text.readline():
            found = regular_rows(piece, self.separator, self.quotes is not False, self._width)
            if found is None:
                yield from self._split(io.StringIO(piece, newline="").readlines(), text)
            else:
                cells, before = found
                yield Block(self._number + before[:-1], cells)
                self._number += int(before[-1])

    def _split(self, lines: list[str], following: TextIO) -> Iterator[Row]:
        """The rows that start in `lines`. A row of several lines may end in `following`."""
        unconfirmed: InputError | None = None
        while lines or unconfirmed:
            # `behind` gives the lines of the row that the reader has just taken.
            ahead, behind = tee(chain(lines, iter(following.readline, "")))
            reader, first = cells_of(ahead, self.separator, self.quotes, strict=True), self._number
            for line in behind:
                number, error = self._number, None
                try:
                    cells = next(reader)
                except csv.Error as caught:
                    error = caught
                taken = [line]
                if first + reader.line_num > number + 1:
                    taken += islice(behind, first + reader.line_num - number - 1)
                if error:
                    refusal = self._refusal(number, taken, error)
                    yield number, self._mended(taken, refusal)
                    unconfirmed = refusal if len(taken) > 1 else None
                    lines = taken[1:] + lines[reader.line_num :]
                    break
                if unconfirmed and cells:
                    # Had the quotation mark opened a real cell, this would be the rest of it.
                    if len(cells) != self._width:
                        raise unconfirmed
                    unconfirmed = None
                if len(taken) > 1:
                    self._check_not_swallowed(number, taken, self._width)
                yield number, cells
                self._number, self._width = number + len(taken), len(cells) or self._width
                if reader.line_num >= len(lines) and not unconfirmed:
                    return
            else:
                return

    def _mended(self, lines: Sequence[str], refusal: InputError) -> list[str]:
        """The first of these lines as a whole row, with its stray quotation marks as text."""
        cells = self._split_loosely(lines[0].rstrip("\r\n"))
        cut_short = not lines[0].endswith(("\r", "\n")) and lines[0].count('"') % 2
        self._unclosed += len(lines) > 1
        fits = len(cells) == self._width or self._width < 2
        if not fits or cut_short or self.quotes or self._unclosed > _MOST_UNCLOSED:
            raise refusal
        self.stray.append(self._number)
        self._number, self._width = self._number + 1, len(cells)
        return cells

    def notes(self) -> list[str]:
        """Notes on the lines that had stray or doubtful quotation marks."""
        remarks = [
            (self.stray, "a quotation mark that encloses no cell was kept as text"),
            (self.doubtful, "quotation marks join the next line to this row; check that it is one"),
        ]
        return [f"{self.name}, {places('line', at)}: {remark}." for at, remark in remarks if at]

    @property
    def _character(self) -> str:
        return self.separator[:1] or _NO_SEPARATOR

    def _split_loosely(self, line: str) -> list[str]:
        """One line's cells, where only quotation marks around a whole cell are taken off."""
        mark = re.escape(self._character)
        space = " *" if len(self.separator) > 1 else ""
        cell = rf'{mark}{space}(?:"((?:[^"]|"")*+)" *(?={mark}|$)|([^{mark}]*))'
        found = re.findall(cell, self._character + line)
        return [enclosed.replace('""', '"') or plain for enclosed, plain in found]

    def _check_not_swallowed(self, number: int, lines: Sequence[str], width: int) -> None:
        """Refuse a multi-line cell whose lines are each a whole row: its quotes may be stray."""
        if self.quotes or width < 2 or sum(line.count('"') for line in lines) != 2:
            return
        rows = [line.replace('"', "").split(self._character) for line in lines if line.strip()]
        if any(len(cells) != width for cells in rows):
            return
        shapes = [set(map(shape, column)) for column in zip(*rows, strict=True)]
        alike = any(len(found) == 1 and "9" in min(found) for found in shapes)
        if not alike and min(len(rows), width) < 3:
            self.doubtful.append(number)
            return
        raise InputError(
            f"{self.name}, line {number}: a quotation mark joins lines {number} to "
            f"{number + len(lines) - 1} into one row, yet each looks like a row of its own. "
            "Say whether quotation marks enclose cells (--quotes) or are text (--no-quotes)."
        )

    def _refusal(self, number: int, lines: Sequence[str], error: csv.Error) -> InputError:
        """The error for a row that cannot be mended. It also records a file that was cut."""
        where = f"{self.name}, line {number}"
        cause = "a quotation mark opens a cell and is not closed at the end of that cell"
        if "end of data" in str(error) and not "".join(lines[1:]).strip():
            self.cut = (
                f"{where}: the last row has an open quotation mark, so the file seems cut off."
            )
        if "field limit" in str(error):
            if len(lines) == 1:
                raise limits.long_cell_error(where)
            cause += f", or the cell is past the limit of {limits.CELL_CHARACTERS:,} characters"
        return InputError(
            f"{where}: {cause}. Mend the line, or read quotation marks as text (--no-quotes)."
        )
