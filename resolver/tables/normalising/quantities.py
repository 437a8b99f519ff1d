"""Decimal marks and separators of thousands."""

import re
from collections.abc import Sequence

_DECIMAL_COMMA = re.compile(r"\d,(?:\d\d?|\d{4,})(?![\d,.])|\d\.\d{3}[.,]\d")
_DECIMAL_POINT = re.compile(r"\d\.(?:\d\d?|\d{4,})(?![\d,.])|\d,\d{3}[.,]\d")


def has_decimal_comma(values: Sequence[str]) -> bool:
    """Whether a column writes 1.234,5 rather than 1,234.5."""
    commas = sum(bool(_DECIMAL_COMMA.search(value)) for value in values)
    return commas > sum(bool(_DECIMAL_POINT.search(value)) for value in values)


def decimal_halves(digits: str, decimal_comma: bool) -> tuple[str, str]:
    """The digits before and after the decimal mark. The column decides only 1,234 and 1.234."""
    *leading, last = re.split("[.,]", digits)
    marks = re.findall("[.,]", digits)
    if not marks:
        return last, ""
    if len(marks) > 1:
        grouping = marks[-1] == marks[-2]
    else:
        doubtful = len(last) == 3 and 0 < len(leading[0]) <= 3 and leading[0] != "0"
        grouping = doubtful and marks[0] == ("." if decimal_comma else ",")
    return ("".join(leading) + last, "") if grouping else ("".join(leading), last)
