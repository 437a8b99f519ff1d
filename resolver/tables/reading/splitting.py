"""Lines of text into rows of cells. A stray quotation mark never swallows the rows after it."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from resolver.core.wording import places
from resolver.errors import InputError
from resolver.tables import limits
from resolver.tables.reading.blocks import Block, Lines
from resolver.tables.reading.layout import HEAD_ROWS, Row, shape

_NO_SEPARATOR = "\ud800"  # Half a surrogate pair, which decoded text cannot hold.
_MOST_UNCLOSED = 100  # Each has lines read again, so without a bound the time is quadratic.


@dataclass
class Splitter:
    """Splits one file. `separator` is a character, one followed by a space, or "" for none.

    With `lenient`, doubtful quotation marks raise nothing: that is for trying out separators.
    """

    name: str
    separator: str
    quotes: bool | None = None
    lenient: bool = False
    stray: list[int] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)
    cut: str | None = None

    def rows(self, lines: Iterable[str], number: int = 1) -> Iterator[Row]:
        """The rows of lines that keep their line ends, the first of which is line `number`."""
        return cast(Iterator[Row], self._split(lines, number, None))

    def rows_and_blocks(self, pieces: Iterable[str], width: int) -> Iterator[Row | Block]:
        """The rows of a whole file, with long runs of plain rows of `width` cells as blocks."""
        source = Lines(pieces, self.separator, self.quotes is not False, width)
        return self._split(source, 1, source)

    def _split(
        self, lines: Iterable[str], number: int, blocks: Lines | None
    ) -> Iterator[Row | Block]:
        csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
        lines = iter(lines)
        again: deque[str] = deque()
        width = unclosed = 0
        unconfirmed: InputError | None = None
        while True:
            taken: list[str] = []
            try:
                for cells in self._reader(_recorded(again, lines, taken)):
                    if unconfirmed and cells:
                        # Had the quotation mark opened a real cell, this would be the rest of it.
                        self._refuse_unless(len(cells) == width, unconfirmed)
                        unconfirmed = None
                    if len(taken) > 1 and self.quotes is None and not self.lenient:
                        self._check_not_swallowed(number, taken, width)
                    yield number, cells
                    width = len(cells) or width
                    number += len(taken)
                    taken.clear()
                    if blocks and blocks.may_start_block and not again and not unconfirmed:
                        # The header is sought row by row, so the first lines make no block.
                        while number > 2 * HEAD_ROWS and (block := blocks.block(number)):
                            yield block
                            number, width = number + len(block), block.cells.num_columns
                return
            except csv.Error as error:
                refusal = self._refusal(number, taken, error)
                if "end of data" in str(error) and not "".join(taken[1:]).strip():
                    self.cut = (
                        f"{self.name}, line {number}: the last row has an open quotation mark, "
                        "so the file seems to be cut off."
                    )
            cells = self._split_loosely(taken[0].rstrip("\r\n"))
            cut_short = not taken[0].endswith(("\r", "\n")) and taken[0].count('"') % 2
            unclosed += len(taken) > 1
            fits = len(cells) == width or width < 2
            self._refuse_unless(fits and not cut_short and not self.quotes, refusal)
            self._refuse_unless(unclosed <= _MOST_UNCLOSED, refusal)
            self.stray.append(number)
            yield number, cells
            unconfirmed = refusal if len(taken) > 1 else None
            again.extendleft(reversed(taken[1:]))
            number, width = number + 1, len(cells)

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

    def _reader(self, lines: Iterator[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self._character,
            skipinitialspace=len(self.separator) > 1,
            quoting=csv.QUOTE_NONE if self.quotes is False else csv.QUOTE_MINIMAL,
            strict=True,
        )

    def _split_loosely(self, line: str) -> list[str]:
        """One line's cells, where only quotation marks around a whole cell are taken off."""
        mark = re.escape(self._character)
        space = " *" if len(self.separator) > 1 else ""
        cell = rf'{mark}{space}(?:"((?:[^"]|"")*+)" *(?={mark}|$)|([^{mark}]*))'
        found = re.findall(cell, self._character + line)
        return [enclosed.replace('""', '"') or plain for enclosed, plain in found]

    def _check_not_swallowed(self, number: int, lines: Sequence[str], width: int) -> None:
        """Refuse a multi-line cell whose lines are each a whole row: its quotes may be stray."""
        if width < 2 or sum(line.count('"') for line in lines) != 2:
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
        where = f"{self.name}, line {number}"
        cause = "a quotation mark opens a cell and is not closed at the end of that cell"
        if "field limit" in str(error):
            if len(lines) == 1:
                raise limits.long_cell_error(where)
            cause += f", or the cell is past the limit of {limits.CELL_CHARACTERS:,} characters"
        return InputError(
            f"{where}: {cause}. Mend the line, or read quotation marks as text (--no-quotes)."
        )

    def _refuse_unless(self, holds: bool, refusal: InputError) -> None:
        if not holds and not self.lenient:
            raise refusal


def _recorded(again: deque[str], lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    """The lines to read again, then the rest, each noted in `taken` as it goes."""
    while again:
        taken.append(again.popleft())
        yield taken[-1]
    for line in lines:
        taken.append(line)
        yield line
