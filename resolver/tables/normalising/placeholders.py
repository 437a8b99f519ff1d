"""Values that stand for "no value", as far as the value itself shows it."""

import re
from collections.abc import Callable, Set
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.arrays import Bools
from resolver.core.kinds import Kind
from resolver.tables.normalising.dates import Date, parse_date
from resolver.tables.normalising.wordlists import words
from resolver.tables.texts import flags, matches

_OUTER = " \t\r\n\u00a0\u200b\u3000.,;:-–—_?*#/()[]{}<>'\""
_ONE_DIGIT = r"(?P<digit>\d)(?:\W{0,2}(?P=digit)){5,}"
# The same for Arrow, whose patterns cannot refer back.
_ONE_ASCII_DIGIT = "|".join(rf"{digit}(?:\W{{0,2}}{digit}){{5,}}" for digit in range(10))
_COUNTING = r"0?\W?1\W?2\W?3\W{0,2}4\W?5\W?6\W?7(?:\W?8(?:\W?9(?:\W?0)?)?)?"
_NOBODY = (
    r"no|none|na|n/a|null|unknown|test|dummy|fake|x{2,}|nobody|noone|missing|invalid|placeholder"
    r"|no[-_.]?e?-?mail|no[-_.]?reply|do[-_.]?not[-_.]?reply|not[-_.]?(?:provided|given|available)"
)
_PATTERNS = {
    Kind.PHONE: (
        rf"(?:\+\d{{1,3}}\W{{1,2}}|[01]\W{{0,2}})?(?:{_ONE_DIGIT}|{_COUNTING})"
        r"|\d{0,3}|[x\W]+|9\W?8\W?7\W{0,2}6\W?5\W?4\W?3\W?2\W?1\W?0"
    ),
    Kind.CODE: r"0[0\W]*|9(?:\W?9){4,}|1(?:\W?1){6,}|x[x\W]{2,}|123\W?45\W?6789(?:0)?",
    Kind.EMAIL: rf"(?:{_NOBODY})@.*|.*@(?:none|no-?e?mail|unknown|null)\.\w+|[^@]{{0,3}}",
    Kind.DATE: (
        r"(?:0|0[0\W]{3,}|9999.*|.*\D9999|99\D99\D99|0001\D?0?1\D?0?1|0?1\D0?1\D0001)"
        r"(?:[ t]0?0:00.*)?"
    ),
    Kind.NUMBER: r"0?0:00(?::00)?",
}
# A word for "not yet", or a filler, with at most a number: "TEMP01", "ZZZ999", "X00000".
_MADE_UP_CODE = re.compile(
    r"\d*(?:te?mp(?:orary)?|test|dummy|none|unk(?:nown)?|tb[acd]|pend(?:ing)?|x{3,}|z{3,})\d*"
    r"|[a-z]+(?:0{5,}|9{5,})[a-z]?"
)
# Where the calendars of databases, spreadsheets and Unix begin.
_EPOCHS = {Date(year, 1, 1) for year in (1753, 1800, 1900, 1901, 1904, 1970)}
_EPOCHS |= {Date(1899, 12, 30), Date(1899, 12, 31), Date(1900, 1, 0), Date(1969, 12, 31)}


def key(value: str) -> str:
    """The value in lower case without outer punctuation, by which placeholders are compared."""
    return value.strip(_OUTER).lower()


@cache
def known_placeholder(kind: Kind) -> Callable[[str], bool]:
    """A test of whether a `key` is a placeholder in any column of this kind."""
    listed = words("placeholders") | {""}
    if kind not in _PATTERNS:
        return listed.__contains__
    fits = re.compile(_PATTERNS[kind]).fullmatch
    return lambda text: text in listed or fits(text) is not None


def may_be_placeholders(values: pa.Array, kind: Kind, own_keys: Set[str]) -> Bools:
    """False for each ASCII value whose `key` is not known, not doubtful and not in `own_keys`."""
    keys = pc.ascii_lower(pc.ascii_trim(values, "".join(filter(str.isascii, _OUTER))))
    listed = filter(str.isascii, words("placeholders") | words("doubtful") | own_keys)
    found = flags(pc.is_in(keys, pa.array(list(listed), keys.type)))
    # Without the word lists, a value of any white space is still a blank.
    pattern = r"[\x00- ]*"
    if kind in _PATTERNS:
        pattern += "|" + _PATTERNS[kind].replace(_ONE_DIGIT, _ONE_ASCII_DIGIT)
    return found | matches(keys, pattern) | ~flags(pc.string_is_ascii(values))


def is_doubtful(value: str) -> bool:
    """Whether this is a placeholder in most columns, but a name or a code in some."""
    return key(value) in words("doubtful")


def looks_made_up(value: str, kind: Kind) -> bool:
    """Whether a value that unrelated records share is certainly a placeholder, and not merely weak.

    Being shared does not show it: colleagues share a switchboard, and a city a round postcode.
    """
    if kind is Kind.DATE:
        return parse_date(value) in _EPOCHS
    return kind is Kind.CODE and bool(_MADE_UP_CODE.fullmatch(_characters(value)))


def may_be_default_code(value: str) -> bool:
    """Whether a code is made up, or is as plain as the codes that people type to fill a field."""
    characters = _characters(value)
    plain = len(set(characters)) <= 2 or characters in "01234567890" or characters.isalpha()
    filled = "00000" in characters or "99999" in characters
    return plain or filled or looks_made_up(value, Kind.CODE)


def _characters(value: str) -> str:
    return "".join(filter(str.isalnum, key(value)))
