"""Several values in one cell. A separator counts only where each piece can be a whole value."""

import re
from collections.abc import Callable

from resolver.core.kinds import Kind
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.folding import UNSPACED, unescaped
from resolver.tables.normalising.placeholders import key
from resolver.tables.normalising.wordlists import words

MEMBERS = " | "
"""What stands between the forms of a cell's members."""
SEPARATOR = r"[;|；｜\n\r]| ::: "
"""Every separator of a name, an organisation or a date, for Python and for Arrow."""

_MARK = re.compile(r"[;|；｜]| ::: ")
_MARK_OR_LINE = re.compile(SEPARATOR)
_SPACED_MARK = re.compile(r"[;|] | ::: ")
_BETWEEN_CODES = re.compile(rf"{SEPARATOR}|, ")
_BETWEEN_PHONES = re.compile(rf"{SEPARATOR}|,|/|\bor\b", re.IGNORECASE)
_MAILBOX = re.compile(r"[^\s<>:;,|/@()]+@[^\s<>:;,|/@()]+")
# A comma that more follows than a legal form or a country.
_INNER_COMMA = re.compile(r",(?! *[\w.]{2,7} *$)")
_YEAR = re.compile(r"\d{4}")
_LEAST_PHONE_DIGITS = 7


def members(text: str, profile: ColumnProfile) -> list[str]:
    """The values in a cell, as typed. Most cells have one.

    >>> members("Ann Lee; Bo Ray", ColumnProfile("owners", Kind.NAME))
    ['Ann Lee', 'Bo Ray']
    """
    if profile.other_name_of:
        return _pieces(_MARK_OR_LINE, text) or [text]
    if profile.kind is Kind.EMAIL:
        found = _MAILBOX.findall(text) if text.count("@") > 1 else []
        return found if len(found) > 1 else [text]
    if profile.kind is Kind.NAME and profile.name_part in ("given", "family"):
        return _pieces(_MARK, text) or [text]
    for separator, are_whole in _READINGS.get(profile.kind, ()):
        if separator.search(text) and len(found := _pieces(separator, text)) > 1:
            real = [it for it in found if key(it) not in words("placeholders")]
            if not real or are_whole(real):
                return found
    return [text]


def _pieces(separator: re.Pattern[str], text: str) -> list[str]:
    return [it for piece in separator.split(unescaped(text)) if (it := piece.strip())]


def _are_full_names(pieces: list[str]) -> bool:
    return all(len(it.split()) > 1 or UNSPACED.match(it) for it in pieces)


def _are_organisations(pieces: list[str]) -> bool:
    """False for the parts of one affiliation, which has a place or an email address."""
    return not any("@" in it or _INNER_COMMA.search(it) for it in pieces)


def _are_phones(pieces: list[str]) -> bool:
    digits = [count for it in pieces if (count := len(re.findall(r"[\d*]", it)))]
    return min(digits, default=0) >= _LEAST_PHONE_DIGITS


def _are_alike(pieces: list[str]) -> bool:
    """False for the parts of one code: a DOI may end in ";2-Y"."""
    lengths = list(map(len, pieces))
    return 3 * min(lengths) >= 2 * max(lengths)


_READINGS: dict[Kind, list[tuple[re.Pattern[str], Callable[[list[str]], bool]]]] = {
    Kind.NAME: [(_MARK_OR_LINE, _are_full_names), (_MARK, _are_full_names)],
    # A long name of an organisation is more often wrapped than followed by another.
    Kind.ORGANISATION: [(_MARK, _are_organisations)],
    Kind.PHONE: [(it, _are_phones) for it in (_BETWEEN_PHONES, _MARK_OR_LINE, _MARK)],
    Kind.CODE: [(_BETWEEN_CODES, _are_alike), (_SPACED_MARK, bool)],
    Kind.DATE: [(_MARK_OR_LINE, lambda pieces: all(map(_YEAR.search, pieces)))],
}
