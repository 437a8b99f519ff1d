"""A bank statement's description: the merchant's name, among a day and a reference."""

import pyarrow as pa
import pyarrow.compute as pc

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_REFERENCES = (
    rf"(?i)\b\d\d? ?(?:{_MONTHS})(?: ?\d{{2,4}})?\b"
    r"|\b\d{1,4}[/.-]\d\d?(?:[/.-]\d{1,4})?\b"
    r"|[*#] ?[a-z]*\d[a-z\d]*"
    r"|\b[a-z\d]*\d{3}[a-z\d]*\b"
)


def without_references(texts: pa.Array) -> pa.Array:
    """The texts without dates and long numbers. One that has no other words stays as it is.

    >>> without_references(pa.array(["TESCO 3770 12MAR24", "7-Eleven #12", "100234"])).to_pylist()
    ['TESCO', '7-Eleven', '100234']
    """
    rest = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, _REFERENCES, " "))
    return pc.if_else(pc.match_substring_regex(rest, r"\pL"), rest, texts)
