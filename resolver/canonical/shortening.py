"""Whether one value is a shortened form of another, judged on folded text."""

from rapidfuzz.distance import LCSseq

from resolver.tables.column_profile import ColumnProfile
from resolver.tables.dates import parse_date
from resolver.tables.folding import fold
from resolver.tables.kinds import Kind
from resolver.tables.names import name_form

WORDY = (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.LIST, Kind.TEXT)


def folded_start(value: str) -> str:
    """Enough of a value to tell whether it is shortened or misspelt."""
    return fold(value[:200])


def is_partial(value: str, profile: ColumnProfile) -> bool:
    """Whether this is a name with an initial, or a date without its day."""
    if profile.kind is Kind.NAME:
        return any(len(word) == 1 for word in name_form(value, profile.name_part).split())
    if profile.kind is not Kind.DATE:
        return False
    date = parse_date(value, profile.day_first, profile.last_year)
    return date is not None and not date.day


def spells_out(full: str, partial: str, kind: Kind) -> bool:
    """Whether `full` has the words of `partial` in order, and fills in an initial or a date."""
    if kind is Kind.DATE:
        return full.startswith(f"{partial} ")
    words, filled = iter(full.split()), False
    for part in partial.split():
        match = next((word for word in words if part in (word, word[0])), None)
        if match is None:
            return False
        filled |= match != part and (len(match) > 2 or not match.isascii())
    return filled


def shortens(short: str, long: str) -> bool:
    """Whether `short` is `long` less whole words or their endings, and not by a slip of one key."""
    if not short or len(long.replace(" ", "")) - len(short.replace(" ", "")) < 2:
        return False
    words = long.split()
    return LCSseq.similarity(short, long) == len(short) or all(
        any(word.startswith(part) for word in words) for part in short.split()
    )
