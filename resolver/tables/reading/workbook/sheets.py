"""Which sheet of a workbook holds the table."""

import re
from collections.abc import Callable, Sequence

from python_calamine import CalamineSheet

from resolver.core.headers import name_key
from resolver.core.wording import listed, quoted
from resolver.errors import InputError

_COVER_NAME = re.compile(
    r"cover( ?(sheet|page))?|title( page)?|read ?me|about|info(rmation)?|instructions|"
    r"(table of )?contents|metadata",
    re.IGNORECASE,
)
_COVER_ROWS = 20


def asked_sheet(names: Sequence[str], asked: str, file: str) -> str:
    """The sheet that a user means by a name or a number."""
    spellings = {str(number): name for number, name in enumerate(names, 1)}
    spellings |= {name_key(name): name for name in names}
    found = asked if asked in names else spellings.get(name_key(asked))
    if found is None:
        known = listed([quoted(name) for name in names], most=20)
        raise InputError(f"{file} has no sheet {quoted(asked)}. Its sheets are {known}.")
    return found


def first_table(names: Sequence[str], load: Callable[[str], CalamineSheet]) -> CalamineSheet:
    """The first sheet with rows and columns that is no cover; failing that, the largest."""
    passed = []
    for name in names:
        sheet = load(name)
        named_cover = bool(_COVER_NAME.fullmatch(name.strip())) and sheet.height <= 3 * _COVER_ROWS
        if min(sheet.height, sheet.width) > 1 and not named_cover and not _is_like_cover(sheet):
            return sheet
        passed.append(((sheet.height > 1, not named_cover, sheet.height * sheet.width), sheet))
    return max(passed, key=lambda it: it[0])[1]


def _is_like_cover(sheet: CalamineSheet) -> bool:
    """Whether a sheet is a few labels and their values, and no small table of two columns."""
    if sheet.height > _COVER_ROWS:
        return False
    cells = ([str(value) for value in row if value != ""] for row in sheet.iter_rows())
    rows = list(filter(None, cells))
    if max(map(len, rows), default=0) > 2:
        return False
    pairs = [row for row in rows if len(row) == 2]
    labelled = any(label.endswith(":") for label, _ in pairs)
    mixed = len({value[0].isdigit() for _, value in pairs[1:]}) > 1
    return len(pairs) <= 3 or labelled or mixed
