"""The lines of one page of a PDF, in the order in which the file draws them.

That is the order of reading in what word processors, TeX and browsers write. Sorting by position
shuffles the words of justified columns.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTFigure, LTImage, LTItem, LTPage
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

SLANT = 6
"""In degrees. Letters further from level or upright are a watermark."""
STAMP_MARGIN = 0.1
"""Sideways text within this share of the page from its edge is a stamp, if there is other text."""
SPACE, LOOSE, WIDE = 0.1, 0.7, 1.3
"""Gaps, in font sizes: between two words, wider than a typed space, and wider than two."""
TALLEST_CELL = 12
"""In font sizes."""
ALIGNED = 0.4
"""In points: how exactly the cells of one column line up."""

_ONE_LINE = LAParams(char_margin=30)


class Line(NamedTuple):
    """A line, or a part of one. Lengths are in points, and `height` counts from the page's foot."""

    text: str
    page: int
    left: float
    right: float
    height: float
    size: float
    from_edge: float
    """To the nearer of the page's top and foot, as a share of its height."""
    cell: int = 0
    """The number of its table cell on the page, or 0 outside tables."""


def read_page(page: PDFPage, number: int, resources: PDFResourceManager) -> tuple[list[Line], bool]:
    """The page's lines, whichever way it is turned, and whether it has a picture."""
    layout = _laid_out(page, resources)
    turns = Counter(_turn(it) for it in _drawn(layout) if isinstance(it, LTChar))
    order = [turn for turn, _ in turns.most_common() if turn is not None] or [0]
    lines, rotation = list[Line](), page.rotate
    for turn in order:
        page.rotate = (rotation + turn) % 360
        rows = list(_rows(_laid_out(page, resources) if turn else layout, number))
        if turn in (0, order[0]) or any(row[0].from_edge > STAMP_MARGIN for row in rows):
            lines += _in_cells(rows)
    return lines, any(isinstance(it, LTImage) for it in _drawn(layout))


def _laid_out(page: PDFPage, resources: PDFResourceManager) -> LTPage:
    device = PDFPageAggregator(resources)
    PDFPageInterpreter(resources, device).process_page(page)
    return device.get_result()


def _drawn(items: Iterable[LTItem]) -> Iterator[LTItem]:
    for item in items:
        yield from _drawn(item) if isinstance(item, LTFigure) else [item]


def _turn(letter: LTChar) -> int | None:
    """The clockwise turn of the page that makes a letter level; None if no right angle does."""
    angle = math.degrees(math.atan2(letter.matrix[1], letter.matrix[0])) + 180 * (letter.adv < 0)
    nearest = 90 * round(angle / 90)
    return nearest % 360 if abs(angle - nearest) < SLANT else None


def _rows(layout: LTPage, page: int) -> Iterator[list[Line]]:
    """The level lines, each in pieces between which there is more or other than a typed space."""
    drawn = [it for it in _drawn(layout) if isinstance(it, LTChar)]
    level = [it for it in drawn if _turn(it) == 0]
    for line in layout.group_objects(_ONE_LINE, level or drawn) if drawn else ():
        letters = [it for it in line if isinstance(it, LTChar)]
        height, size = median(it.y0 for it in letters), median(it.size for it in letters)
        place = height, size, 0.5 - abs(height / (layout.height or 1) - 0.5)
        pieces, space = list[Line](), ""
        for letter in letters:
            text = re.sub(r"\(cid:\d+\)", "", letter.get_text())
            if not text.strip():
                space = " " if text else space
                continue
            if pieces and letter.x0 - pieces[-1].right < size * (LOOSE if space else SPACE):
                pieces[-1] = pieces[-1]._replace(
                    text=pieces[-1].text + space + text, right=letter.x1
                )
            else:
                pieces.append(Line(text, page, letter.x0, letter.x1, *place))
            space = ""
        if pieces:
            yield pieces


def _in_cells(rows: list[list[Line]]) -> list[Line]:
    """Join each row's pieces again, except where one cell of a table ends and the next begins."""
    pieces = [(number, piece) for number, row in enumerate(rows) for piece in row]
    starts = _cell_starts(
        pieces, {number for number in range(len(rows)) if _justified(rows, number)}
    )
    lines, begun = list[Line](), set[int]()
    for at, (number, piece) in enumerate(pieces):
        if at in starts:
            begun.add(len(lines))
        if at and at not in starts and pieces[at - 1][0] == number:
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {piece.text}", right=piece.right)
        else:
            lines.append(piece)
    cells = _cells(lines, begun)
    return [line._replace(cell=cells.get(at, 0)) for at, line in enumerate(lines)]


def _justified(rows: list[list[Line]], number: int) -> bool:
    """Whether a row is single words, with equal gaps or as wide as the row above or below."""
    row = rows[number]
    gaps = [following.left - it.right for it, following in pairwise(row)]
    if not gaps or any(" " in it.text for it in row):
        return False
    if len(gaps) > 1:
        return max(gaps) - min(gaps) < row[0].size / 5
    return row[-1].text[0].isalpha() and any(
        abs(it[0].left - row[0].left) + abs(it[-1].right - row[-1].right) < row[0].size / 5
        for it in rows[max(number - 1, 0) : number + 2]
        if it is not row
    )


def _cell_starts(pieces: list[tuple[int, Line]], justified: set[int]) -> set[int]:
    """The pieces that begin a cell after another of their row.

    Such a piece lines up with one in a nearby row, and at least one of the two has a wide gap
    before it. Between two capitals, a gap twice as wide is enough by itself.
    """
    steps, starts = [], set()
    for at, ((row_before, before), (row, piece)) in enumerate(pairwise(pieces), start=1):
        if row == row_before and row in justified:
            continue
        gap, rise = (piece.left - before.right) / piece.size, piece.height - before.height
        label = before.text.endswith(":") or not any(map(str.isalnum, before.text))
        if gap > 0 and -0.5 < rise / piece.size < TALLEST_CELL and not label:
            wide = gap > WIDE
            steps.append((at, piece, wide))
            if wide and not rise and gap > 2 * WIDE and piece.text[0].isupper():
                starts.add(at)
    for at, piece, _ in (it for it in steps if it[2]):
        for other_at, other, wide in steps:
            if _one_column(piece, other, wide):
                starts |= {at, other_at}
    return starts


def _one_column(piece: Line, other: Line, both_wide: bool) -> bool:
    apart = abs(piece.height - other.height) / piece.size
    left, right = piece.left - other.left, piece.right - other.right
    figures = not (piece.text[0].isalpha() or other.text[0].isalpha())
    aligned = (
        abs(left) < ALIGNED or abs(left + right) < ALIGNED or (figures and abs(right) < ALIGNED)
    )
    doubtful = not both_wide and other.text[0].islower()
    return aligned and 0.5 < apart < TALLEST_CELL / (3 if doubtful else 1)


def _cells(lines: list[Line], begun: set[int]) -> dict[int, int]:
    """Each line's cell, given the lines that begin a cell after another of their row."""

    def beneath(at: int) -> bool:
        above, line = lines[at - 1 : at + 1]
        overlap = line.left < above.right and above.left < line.right
        return overlap and 0 < above.height - line.height < 1.6 * line.size

    cells: dict[int, int] = {}
    for start in sorted(begun):
        before, first = lines[start - 1 : start + 1]
        if start - 1 not in cells:
            # The row's first cell. If cells are centred, it reaches as far above the next as below.
            at, top = start - 1, 2 * first.height - before.height + first.size / 2
            cells[at] = 2 * start
            while at and at - 1 not in cells and beneath(at) and lines[at - 1].height < top:
                at -= 1
                cells[at] = 2 * start
        at, cells[start] = start + 1, 2 * start + 1
        while at < len(lines) and beneath(at) and lines[at].left > before.right:
            cells[at] = cells[start]
            at += 1
    return cells
