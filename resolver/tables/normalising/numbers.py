"""The comparing form of a number: an amount, a quantity, a duration or a coordinate."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from resolver.tables.normalising.amounts import read_amount
from resolver.tables.normalising.folding import plain
from resolver.tables.normalising.units import read_quantity, units

_AMONG_WORDS = re.compile(
    r"[^0-9]*?(?P<number>(?:(?<!\w)-)?[0-9](?:[0-9]|[.,'](?=[0-9])| (?=[0-9]{3}\b))*)[^0-9]*"
)
_CLOCK = re.compile(r"(?:([0-9]{1,4}):)?([0-9]{1,4}):([0-9]{2})(?:\.[0-9]+)?")
_DURATION = re.compile(
    r"(?:([0-9]{1,6}) ?h(?:ours?|rs?)?\.? ?)?(?:([0-9]{1,6}) ?m(?:inutes?|ins?)?\.? ?)?"
    r"(?:([0-9]{1,6}) ?s(?:econds?|ecs?)?\.?)?"
)
_PART = r"[0-9]{1,3}(?:[.,][0-9]+)?"
COORDINATE = re.compile(
    rf"(?P<sign>-|[nsew] ?)?(?P<degrees>{_PART}(?= ?°)|[0-9]{{1,3}}\.[0-9]{{3,}}(?= ?[nsew]$))"
    rf" ?°? ?(?:(?P<minutes>{_PART}) ?['′] ?(?:(?P<seconds>{_PART}) ?[\"'′]{{0,2}})?)?"
    r" ?(?P<side>[nsew])?"
)
_MAX_LENGTH = 60


def number_form(text: str, decimal_comma: bool = False, unit: str = "") -> str:
    """The one number in a text as `float` reads it, or "". A duration is in seconds.

    A quantity is converted to `unit`, the column's. If it cannot be, it is a token in its own base
    unit.

    >>> number_form("$2,699.90"), number_form("3m 11sec"), number_form("500 g", unit="kg")
    ('2699.9', '191', '0.5')
    """
    if len(text) > _MAX_LENGTH:
        return ""
    if text.isascii() and text.isdigit():
        return text.lstrip("0") or "0"
    text = plain(text).strip()
    if (seconds := _seconds(text)) is not None:
        return str(seconds)
    if found := COORDINATE.fullmatch(text):
        return _written(_degrees(found))
    if quantity := read_quantity(text.removeprefix("-"), decimal_comma):
        sign = "-" if text.startswith("-") and quantity.size else ""
        if not unit or units()[unit].base != units()[quantity.unit].base:
            return sign + quantity.token
        if units()[unit] != units()[quantity.unit] or re.search("[x×*/]", text):
            return sign + _written(round(quantity.size / units()[unit].factor, 6))
    amount = read_amount(text, decimal_comma)
    if not amount and (found := _AMONG_WORDS.fullmatch(text)):
        amount = read_amount(found["number"], decimal_comma)
    return _written(amount.number) if amount else ""


def usual_unit(values: Sequence[str]) -> str:
    """The unit that most of a column's quantities have, or ""."""
    found = (read_quantity(plain(it).strip()) for it in values if len(it) <= _MAX_LENGTH)
    counts = Counter(it.unit for it in found if it)
    return min(counts, key=lambda it: (-counts[it], it), default="")


def _written(number: Decimal) -> str:
    digits = f"{number:f}"
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits) if number else "0"


def _degrees(found: re.Match[str]) -> Decimal:
    parts = (found[it] or "0" for it in ("degrees", "minutes", "seconds"))
    size = sum((Decimal(it.replace(",", ".")) / 60**at for at, it in enumerate(parts)), Decimal())
    sides = (found["sign"] or "") + (found["side"] or "")
    return round(size, 8) * (-1 if set(sides) & set("-sw") else 1)


def _seconds(text: str) -> int | None:
    found = _CLOCK.fullmatch(text) or _DURATION.fullmatch(text)
    if not found or not text or (text[-1] == "m" and not found[1]):  # "3m" may be metres.
        return None
    hours, minutes, seconds = (int(part or 0) for part in found.groups())
    return 3600 * hours + 60 * minutes + seconds
