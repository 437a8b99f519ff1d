"""Merged cells as people read them: a header of several rows, and a value beside several rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from resolver.tables.reading import layout
from resolver.tables.reading.layout import Row
from resolver.tables.reading.workbook.appearance import Merge

_MOST_HEADER_ROWS = 3
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


def header_rows(head: Sequence[Row], merges: Sequence[Merge], position: int) -> Sequence[Row]:
    """The row at this position, and the rows that merged cells make one header with it."""
    rows = dict(head)
    merges = [
        it
        for it in merges
        if len(it.rows) <= _MOST_HEADER_ROWS
        and it.rows.start in rows
        and rows[it.rows.start][it.columns.start]
    ]
    start, end = position, position + 1
    while start and _spanned(head[start - 1], head[start], merges):
        start -= 1
    while end < min(len(head), start + _MOST_HEADER_ROWS) and (
        _spanned(head[end - 1], head[end], merges) or _is_under_groups(head[end - 1 :], merges)
    ):
        end += 1
    return head[start:end]


def joined_names(rows: Sequence[Row], merges: Sequence[Merge]) -> list[str]:
    """Each column's names from the top down, such as "Address City"."""
    levels = []
    for number, cells in rows:
        level = cells.copy()
        for group in _groups((number, cells), merges):
            for column in group:
                level[column] = cells[group.start]
        levels.append(level)
    return [" ".join(filter(None, map(str.strip, names))) for names in zip(*levels, strict=True)]


def filled_down(rows: Iterable[Row], merges: Sequence[Merge], filled: list[int]) -> Iterator[Row]:
    """The rows, each with the text of the cells merged into it from above.

    A number stays in its first row, so that a total counts it once. An empty row stays empty.
    `filled` hears of the rows that got a text.
    """
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.rows.start].append(merge)
    reaching: list[tuple[Merge, str]] = []
    for number, cells in rows:
        reaching = [(merge, value) for merge, value in reaching if value and number in merge.rows]
        if reaching and layout.filled(cells):
            filled.append(number)
            for merge, value in reaching:
                cells[merge.columns.start] = value
        values = ((merge, cells[merge.columns.start]) for merge in starting.get(number, ()))
        reaching += [(merge, value) for merge, value in values if not _NUMBER.fullmatch(value)]
        yield number, cells


def _spanned(upper: Row, lower: Row, merges: Sequence[Merge]) -> bool:
    """Whether a merged cell covers both rows."""
    return any(upper[0] in merge.rows and lower[0] in merge.rows for merge in merges)


def _groups(row: Row, merges: Sequence[Merge]) -> list[range]:
    """The columns of each cell of a row that is merged sideways."""
    return [it.columns for it in merges if it.rows.start == row[0] and len(it.columns) > 1]


def _is_under_groups(rows: Sequence[Row], merges: Sequence[Merge]) -> bool:
    """Whether the second row has only names, and has them only under the first row's groups."""
    (number, upper), (following, lower), *records = rows
    grouped = {column for group in _groups(rows[0], merges) for column in group}
    named = {column for column, cell in enumerate(lower) if cell.strip()}
    single = {column for column, cell in enumerate(upper) if cell.strip()} - grouped
    if following > number + 1 or not grouped or not grouped <= named or single & named:
        return False
    # A record may also lack a value, but hardly in a column that all the others fill.
    always = not single or any(all(cells[at].strip() for _, cells in records) for at in single)
    return always and layout.filled(upper) > 1 and not layout.looks_like_record(rows[1:])
