"""Column names: unique within a table, and found however a user spells them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from resolver.core.wording import listed, quoted
from resolver.errors import InputError


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """A name without differences of case, Unicode composition and word separators."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", name).casefold()).strip()


def unique_names(names: Sequence[str]) -> list[str]:
    """Names for all columns: a blank one is named by its place, and a repeat is numbered.

    >>> unique_names(["phone", "phone", ""])
    ['phone', 'phone (2)', 'column 3']
    """
    written = set(names)
    result: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        stem = unique = name if name.strip() else f"column {place}"
        copy = 1
        while unique in result or (unique != name and unique in written):
            copy += 1
            unique = f"{stem} ({copy})"
        result[unique] = None
    return list(result)


def match_column(columns: Iterable[str], name: str) -> str | None:
    """The column that `name` means, or None. An exact spelling beats one in another case."""
    matches = [column for column in columns if name_key(column) == name_key(name)]
    if name in matches:
        return name
    if len(matches) > 1:
        spellings = listed([quoted(match) for match in matches])
        raise InputError(f"{quoted(name)} fits the columns {spellings}. Spell it as one of them.")
    return matches[0] if matches else None


def find_column(columns: Iterable[str], name: str, table: str = "The table") -> str:
    """The column that `name` means, or an error that lists the columns of `table`."""
    columns = list(columns)
    found = match_column(columns, name)
    if found is None:
        known = listed([quoted(column) for column in columns], most=20)
        raise InputError(f"{table} has no column {quoted(name)}. Its columns are {known}.")
    return found


def align_names(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """`names`, respelt as the `known` columns where they mean the same one."""
    free = {name_key(column): column for column in known if column not in names}
    exact = set(known)
    return [name if name in exact else free.pop(name_key(name), name) for name in names]
