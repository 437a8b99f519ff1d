"""Where a table starts and ends among the rows of a file or sheet.

These functions see only rows that are not empty; a jump in their numbers is a gap.
"""

import re
from collections.abc import Sequence

Row = tuple[int, list[str]]
"""The number of a row's first line, and its cells."""

HEAD_ROWS = 80
"""How many rows are looked at; the header is sought in the first half."""

FOOT_ROWS = 5

_VALUE = re.compile(r"[\d@]")
_FOOTER = re.compile(
    r"^\W+$|^[#*©]|\b(total|rows?|records?|page|source|notes?|generated|exported|printed|end)\b",
    re.IGNORECASE,
)


def filled(cells: Sequence[str]) -> int:
    """How many cells hold something."""
    return sum(bool(cell.strip()) for cell in cells)


def shape(cell: str) -> str:
    """A value with its runs of digits and of letters blurred.

    >>> shape("p10"), shape("1960-03-13")
    ('a9', '9-9-9')
    """
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell.strip()[:100]))


def header_position(rows: Sequence[Row]) -> int:
    """The position of the first row that is not a title, export details or group names."""
    counts = sorted(filled(cells) for _, cells in rows)
    full = counts[len(counts) * 4 // 5]
    for position in range(min(len(rows) - 1, HEAD_ROWS // 2)):
        if not _is_title(rows[position:], full):
            return position
    last = len(rows) - 1
    return last if 0 < last <= HEAD_ROWS // 2 and _names_only(rows[last][1]) else 0


def looks_like_record(rows: Sequence[Row]) -> bool:
    """Whether the first row has numbers, dates or codes just as the rows below it do."""
    cells = rows[0][1]
    columns = _value_columns(rows[1:])
    return bool(columns) and all(
        _VALUE.search(_cell(cells, column))
        and any(shape(_cell(other, column)) == shape(cells[column]) for _, other in rows[1:])
        for column in columns
    )


def footer_length(rows: Sequence[Row]) -> int:
    """How many of these last rows are remarks under the table, such as "(36 rows)".

    A remark is one cell that reads like one, on a line without separators or after a gap.
    """
    length = 0
    for back in range(1, min(FOOT_ROWS, len(rows) - 1) + 1):
        (number, cells), (above, cells_above) = rows[-back], rows[-back - 1]
        if filled(cells) > 1 or not _FOOTER.search(cells[0]):
            break
        if len(cells) < len(cells_above) or (len(cells) > 1 and number > _end(above, cells_above)):
            length = back
    return length


def gap_follows(rows: Sequence[Row], position: int = 0) -> bool:
    """Whether an empty row lies between this row and the next."""
    return position + 1 < len(rows) and rows[position + 1][0] > _end(*rows[position])


def _end(number: int, cells: Sequence[str]) -> int:
    """The number of the line after a row."""
    return number + 1 + sum(cell.count("\n") for cell in cells)


def _is_title(rows: Sequence[Row], full: int) -> bool:
    cells = rows[0][1]
    count = filled(cells)
    if full < 2:
        return _is_title_of_list(rows)
    if cells[0].startswith("# ") and any(not other[0].startswith("#") for _, other in rows):
        wide = next((other for _, other in rows if not other[0].startswith("#")), cells)
        if len(cells) != len(wide) or rows[1][1][0].startswith("#"):
            return True
    later = next((at for at in range(1, len(rows)) if filled(rows[at][1]) > max(1, full * 0.6)), 0)
    if not later or looks_like_record(rows[later:]):
        return count == 1 and bool(cells[0].strip()) and _is_lone_title(rows, later)
    if count == 1 and (cells[0].strip() or full > 2):
        return True
    candidate, columns = rows[later][1], _value_columns(rows[later + 1 :])
    set_off = any(gap_follows(rows, at) for at in range(later)) and not gap_follows(rows, later)
    if count >= filled(candidate):  # In two columns, "Exported, 2024-01-31" is a full row.
        later = next((at for at in range(1, len(rows) // 2) if gap_follows(rows, at - 1)), 0)
        details = later and count <= 3 and not _names_only(cells)
        return bool(details) and not gap_follows(rows, later) and _names_only(rows[later][1])
    if columns:
        return _names(candidate, columns) and (set_off or not _names(cells, columns))
    return count <= full * 0.6 and _names_only(candidate) and (set_off or _is_spread(cells, full))


def _is_lone_title(rows: Sequence[Row], later: int) -> bool:
    """One cell above a row like the rest: a title over years as names, or a header with blanks."""
    return bool(later) and (gap_follows(rows) or len(rows[0][1]) < len(rows[later][1]))


def _is_title_of_list(rows: Sequence[Row]) -> bool:
    """In one column, a title is a phrase that a gap sets off from a single word."""
    first, second = ("".join(cells).strip() for _, cells in rows[:2])
    set_off = gap_follows(rows) and not gap_follows(rows, 1)
    return set_off and " " in first and second.replace("_", "").isalpha()


def _is_spread(cells: Sequence[str], full: int) -> bool:
    """Whether a thin row is short, has figures, or has holes as merged group names leave."""
    holes = not all(cell.strip() for cell in cells[: filled(cells)])
    return len(cells) < full or holes or not _names_only(cells) or cells[0].rstrip().endswith(":")


def _value_columns(rows: Sequence[Row]) -> list[int]:
    """The columns where nearly every value has a digit or an @, which few names do."""
    columns = []
    for column in range(max((len(cells) for _, cells in rows), default=0)):
        values = [cell for _, cells in rows if (cell := _cell(cells, column)).strip()]
        if values and sum(bool(_VALUE.search(value)) for value in values) >= 0.8 * len(values):
            columns.append(column)
    return columns


def _names(cells: Sequence[str], columns: Sequence[int]) -> bool:
    """Whether a row has words over most of the columns that hold numbers, dates or codes."""
    words = [cell for column in columns if (cell := _cell(cells, column)).strip()]
    return sum(not _VALUE.search(word) for word in words) > len(columns) / 2


def _names_only(cells: Sequence[str]) -> bool:
    words = [cell.strip() for cell in cells if cell.strip()]
    return len(set(words)) == len(words) and not any(_VALUE.match(word) for word in words)


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""
