"""Quantities in words, such as "0,5 kg" and "6 x 33 cl", as tokens in a base unit."""

import re
from collections.abc import Mapping
from decimal import Context, Decimal
from functools import cache
from typing import NamedTuple

from resolver.tables.normalising.quantities import decimal_halves
from resolver.tables.normalising.wordlists import lines, words

# Labels round what they convert: 1 lb is sold as 454 g.
_AS_ON_LABELS = Context(prec=3)
_NUMBER = r"(?:[1-9]/[2-8]|\d{1,9}(?:[.,]\d{3}){0,2}(?:[.,]\d{1,6})?(?: 000)*|\.\d{1,6})"
# Not within a code or a number, but a script without spaces may come right before.
_START = r"(?<![a-z0-9])(?<![a-z0-9][-/.,])"
_END = r"(?![a-z0-9\u00df-\u052f]|['&][a-z]|-[a-z]*\d|\.[a-z])"
# A year in Russian, and "versus".
_NO_QUANTITY = re.compile(r"(?:1[5-9]|20)\d\d ?г\.|\d+ v\. ")
_OPENING_QUOTE = re.compile(r'(?<![\w.])"')


class Unit(NamedTuple):
    base: str
    factor: Decimal


class Quantity(NamedTuple):
    """`size` is in the base unit of `unit`, which is spelled as typed."""

    size: Decimal
    unit: str

    @property
    def token(self) -> str:
        """The size and the base unit as one word, with "p" for the decimal point."""
        return f"{self.size.normalize():f}".replace(".", "p") + units()[self.unit].base


@cache
def units() -> Mapping[str, Unit]:
    """Each spelling of a unit."""
    return {
        spelling: Unit(base, Decimal(factor))
        for base, factor, *spellings in lines("units")
        for spelling in spellings
    }


@cache
def unit_words() -> frozenset[str]:
    """The words that may make a quantity of the number beside them."""
    return frozenset(it.split()[0] for it in (*units(), *words("packs"), "x", "×"))


def read_quantity(text: str, decimal_comma: bool = False) -> Quantity | None:
    """A `plain` text that is one quantity or one multipack, which counts in full.

    >>> read_quantity("0,5 kg").token, read_quantity("6 x 33cl").token
    ('500g', '1980ml')
    """
    found = _patterns()[0].fullmatch(text.removesuffix("."))
    if not found or found["low"]:
        return None
    one = _quantity(found["number"], found["unit"], decimal_comma)
    return one._replace(size=one.size * int(found["times"] or found["after"] or 1))


def with_quantities(text: str) -> str:
    """A `plain` text with a token for each quantity, and "x6" for a pack of six.

    >>> with_quantities("cola 6 x 0,33 l").split(), with_quantities("tea, pack of 20").split()
    (['cola', '330ml', 'x6'], ['tea,', 'x20'])
    """
    quantity, pack = _patterns()
    quoted = bool(_OPENING_QUOTE.search(text))

    def tokens(found: re.Match[str]) -> str:
        unit, count = found["unit"], found["times"] or found["after"]
        if (quoted and unit == '"') or _NO_QUANTITY.match(text, found.start()):
            return found[0]
        numbers = [found["low"], found["number"]]
        if found["times"] and units()[unit].base == "mm":  # Width by height.
            numbers, count = [found["times"], *numbers], None
        sizes = [_quantity(it, unit).token for it in numbers if it]
        return f" {' '.join(sizes)} " + (f"x{int(count)} " if count else "")

    return pack.sub(lambda it: f" x{int(it[it.lastindex or 0])} ", quantity.sub(tokens, text))


def _quantity(number: str, unit: str, decimal_comma: bool = False) -> Quantity:
    factor = units()[unit].factor
    if "/" in number:
        size = Decimal(number[0]) / Decimal(number[2])
    else:
        # Nobody gives grams to three places, so "1.500 g" has a separator of thousands.
        comma = "." in number if factor == 1 and "," not in number else decimal_comma
        whole, fraction = decimal_halves(number.replace(" ", ""), comma)
        size = Decimal(f"{whole or 0}.{fraction}")
    is_metric = factor.normalize().as_tuple().digits in ((1,), (5,)) and "/" not in number
    return Quantity(size * factor if is_metric else _AS_ON_LABELS.multiply(size, factor), unit)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    def any_of(spellings: Mapping[str, Unit] | frozenset[str]) -> str:
        return "|".join(map(re.escape, sorted(spellings, key=lambda it: (-len(it), it))))

    packs = any_of(words("packs"))
    quantity = (
        rf"{_START}(?:(?P<times>\d{{1,4}}) ?[x×*] ?)?(?:(?P<low>{_NUMBER})[-x×])?"
        # "in" is a unit only where it touches its number or has a full stop.
        rf"(?P<number>{_NUMBER})(?:[ -](?!in\b(?!\.)|\"))?(?P<unit>{any_of(units())})"
        rf"(?: ?[x×*] ?(?P<after>\d{{1,3}})(?![.,]?\d| ?(?:{any_of(units())}){_END}))?{_END}"
    )
    pack = rf"{_START}(?:(\d{{1,4}})[ -]?(?:{packs})|(?:packs?|box|set|case) of (\d{{1,4}})){_END}"
    return re.compile(quantity), re.compile(pack)
