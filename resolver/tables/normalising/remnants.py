"""Values of which only a part is left: masked ones, and codes that a spreadsheet rounded."""

import re
from collections.abc import Sequence
from decimal import Decimal
from statistics import median_low

_MASK = r"(?:[x*#•●][ ().-]{0,2})"
_MASKED = re.compile(
    rf"[\d ()+.-]*{_MASK}{{3,}}(?P<tail>[\d .-]*)|[^*•●]*[*•●]{{2}}.*", re.IGNORECASE
)
_EXPONENT = re.compile(r"\d(?:[.,]\d{1,20}e\+?|e\+)\d\d?", re.IGNORECASE)
# Where this share of a column is masked, the other values are compared as if they were too.
_MOSTLY = 0.6


def is_masked(text: str) -> bool:
    """Whether characters were hidden, as in "XXX-XX-1234" and "a***@example.org"."""
    return _MASKED.fullmatch(text.strip()) is not None


def has_exponent(text: str) -> bool:
    """Whether digits are written as a spreadsheet shows a long number: "8.71235E+12"."""
    return _EXPONENT.fullmatch(text.strip()) is not None


def whole(text: str) -> str:
    """A code or a phone number with all its characters, or "" if some are lost.

    >>> whole("1.234567E+6"), whole("8.71235E+12"), whole("***-1234"), whole("2E3")
    ('1234567', '', '', '2E3')
    """
    if has_exponent(text):
        number = Decimal(text.strip().replace(",", "."))
        return "" if int(number.as_tuple().exponent) > 0 else f"{number:f}"
    return "" if is_masked(text) else text


def shown_digits(values: Sequence[str]) -> int:
    """How many last digits a mostly masked column shows; 0 for any other column."""
    tails = [len(tail) for it in values if (tail := _tail(it))]
    return median_low(tails) if tails and len(tails) >= _MOSTLY * len(values) else 0


def last_digits(text: str, count: int) -> str:
    """The last digits of a value, masked or not, or "" if it shows fewer."""
    digits = _tail(text) if is_masked(text) else re.sub(r"[^0-9]", "", whole(text))
    return digits[-count:] if len(digits) >= count else ""


def _tail(text: str) -> str:
    found = _MASKED.fullmatch(text.strip())
    return re.sub(r"[^0-9]", "", found["tail"] or re.split("[*•●]", text)[-1]) if found else ""
