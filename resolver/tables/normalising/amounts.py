"""Amounts as exact decimals with their currency or unit."""

import re
import unicodedata
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from resolver.tables.normalising.folding import plain
from resolver.tables.normalising.quantities import decimal_halves
from resolver.tables.normalising.wordlists import lines

_AMOUNT = re.compile(
    r"(?P<before>[^0-9]{0,12}?)"
    r"(?P<digits>[0-9]{1,3}(?:[ '’][0-9]{3})+(?:[.,][0-9]+)?"
    r"|[0-9]{1,3}(?:,[0-9]{2,3})+(?:\.[0-9]+)?"
    r"|[0-9]{1,3}(?:\.[0-9]{3})+(?:,[0-9]+)?|[0-9]+(?:[.,][0-9]+)?|(?<![A-Za-z])[.,][0-9]+)"
    r"(?P<exponent>[eE][+-]?[0-9]{1,2})?(?:[.,]-{0,2})?(?P<after>[^0-9]{0,12})"
)
_PLAIN = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,2})?")
_CODE_AND_SIGN = re.compile(r"([A-Z]{3}) ?[-(]?[$£€¥]")
_MINUS = "-−–"
_LONGEST = 80
_SIDE = re.compile(r"(?i)^(cr|dr|db)\b\.? ?|(?<![^\W\d])(cr|dr|db|credit|debit)\.?$")
_SIDES = dict.fromkeys(("d", "dr", "db", "debit", "debito", "s", "soll", "af"), "debit")
_SIDES |= dict.fromkeys(("c", "cr", "credit", "credito", "h", "haben", "bij"), "credit")
# Other codes are also words: "TOP", "ALL".
_IN_HEADER = re.compile(
    r"[A-Z]{0,2}\$|[€£₹₽₩]|(?<=\()[A-Z]{3}(?=\))"
    r"|(?i:(?<![a-z])(?:usd|eur|gbp|chf|cad|aud|nzd|jpy|cny|inr|brl|sek|nok|dkk|pln)(?![a-z]))"
)
_SAME_MEASURE = {"lbs": "lb", "hrs": "h", "hours": "h"}
# "k", "m" and "bn" are left out, since they may multiply the number.
_MEASURES = {"%", "kg", "g", "mg", "t", "lb", "oz", "km", "cm", "mm", "ft", "l", "ml", "h", "min"}
_MEASURES |= {"pcs"}
# Signs and abbreviations that several currencies share.
_SHARED = {"kr", "fr", "rs", "r", "¥"}


class Amount(NamedTuple):
    """`unit` is a currency or unit in one standard spelling, and `written` as it was typed."""

    number: Decimal
    unit: str = ""
    written: str = ""
    unit_first: bool = False
    side: str = ""
    """Either "credit" or "debit" if the cell is marked CR or DR."""


def read_amount(text: str, decimal_comma: bool = False) -> Amount | None:
    """A cell that holds one number, with at most a sign and a unit; None for any other.

    As in bookkeeping, a credit (CR) is negative and a debit (DR) positive.

    >>> read_amount("($1,200.50)")[:2], read_amount("about 5"), read_amount("1.2k")
    ((Decimal('-1200.50'), 'usd'), None, None)
    """
    if _PLAIN.fullmatch(text):
        return Amount(Decimal(text))
    if len(text) > _LONGEST:
        return None
    text, side = unicodedata.normalize("NFKC", text).strip().removesuffix("/-"), ""
    if marked := _SIDE.search(text):
        side = "credit" if marked[0][0] in "cC" else "debit"
        text = (text[: marked.start()] + text[marked.end() :]).strip()
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    before, after = (found[it].strip(f" .+(){_MINUS}") for it in ("before", "after"))
    written, unit = before or after, standard_unit(before or after)
    if before and after and standard_unit(after) != unit:
        if not _may_mean(before, standard_unit(after)):
            return None
        written, unit, before = after, standard_unit(after), ""  # "$5 CAD"
    elif (coded := _CODE_AND_SIGN.fullmatch(written)) and coded[
        1
    ].lower() in _currencies():  # "CAD $5"
        written, unit = coded[1], standard_unit(coded[1])
    if unit and unit not in _MEASURES and not is_currency(unit):
        return None
    whole, fraction = decimal_halves(re.sub("[ '’]", "", found["digits"]), decimal_comma)
    around = found["before"] + found["after"]
    negative = any(it in around for it in _MINUS) or ("(" in found["before"] and ")" in around)
    sign = "-" * (negative or side == "credit")
    number = Decimal(f"{sign}{whole or 0}.{fraction}{found['exponent'] or ''}")
    return Amount(number, unit, written, bool(before), side)


def standard_unit(text: str) -> str:
    """One spelling for a currency's sign and its code."""
    unit = text.strip().casefold()
    return _currencies().get(unit) or _SAME_MEASURE.get(unit, unit)


def is_currency(unit: str) -> bool:
    """Whether a `standard_unit` is money."""
    is_sign = bool(unit) and unicodedata.category(unit[-1]) == "Sc"
    return is_sign or unit in _currencies() or unit in _SHARED


def currency_label(unit: str) -> str:
    """A currency's code in capitals. Any other unit stays as it is."""
    return unit.upper() if len(unit) == 3 and is_currency(unit) else unit


def unit_beside(written: str, stated: str) -> str:
    """The unit of an amount that is `written` with one, if a header or a column states one too.

    >>> unit_beside("$", "cad"), unit_beside("$", "eur"), unit_beside("", "eur")
    ('cad', 'usd', 'eur')
    """
    return stated if not written or _may_mean(written, stated) else standard_unit(written)


def header_currency(header: str) -> str:
    """The currency that a header gives by its sign or code, as in "Cost (£)"; else ""."""
    found = {standard_unit(it) for it in _IN_HEADER.findall(header)} & _currencies().keys()
    return found.pop() if len(found) == 1 else ""


def side_of(text: str) -> str:
    """Either "debit" or "credit" for a cell that says only that, and else ""."""
    return _SIDES.get(plain(text).strip(" ."), "")


def _may_mean(written: str, unit: str) -> bool:
    """Whether a sign that several currencies share can stand for this one."""
    if written == "$":
        return unit in _currencies() and unit not in ("eur", "gbp", "chf", "jpy", "cny", "inr")
    return written.casefold() in _SHARED and unit in _currencies()


@cache
def _currencies() -> dict[str, str]:
    return {spelling: row[0] for row in lines("currencies") for spelling in row}


def write_amount(amount: Amount, decimal_comma: bool = False) -> str:
    """The amount without thousands separators, and with its unit where that was typed."""
    digits = format(amount.number.copy_abs(), "f").replace(".", "," if decimal_comma else ".")
    sign, unit = "-" * (amount.number < 0), amount.written
    if amount.unit_first:
        return f"{sign}{unit}{' ' * unit.isalpha()}{digits}"
    return f"{sign}{digits}{' ' * (unit not in ('', '%'))}{unit}"
