"""Comparing forms of email addresses and codes."""

import re

from resolver.tables.normalising.folding import plain, split
from resolver.tables.normalising.remnants import is_masked, whole

_EMAIL = re.compile(r"([^\s<>:;,@()]+) ?@ ?([^\s<>;,@()]+)")
_WEB_PREFIX = re.compile(r"^(?:https?://)?(?:www\.)?")
LONGEST_EMAIL = 320


def email_form(text: str) -> str:
    """The words of the mailbox without a +tag, then the domain as one token.

    >>> email_form("Ann Lee <Ann.Lee+shop@Example.org>")
    'ann lee exampleorg'
    """
    text = plain(text[:LONGEST_EMAIL])
    if is_masked(text) or is_masked(text.partition("@")[0]):
        return ""
    if not (found := _EMAIL.search(text)):
        return " ".join(split(text))
    return " ".join([*split(found[1].partition("+")[0]), *_squashed(found[2])])


def code_form(text: str) -> str:
    """One token. Spreadsheets drop leading zeros and add ".0", so neither counts.

    >>> code_form("KX-TS 108/W"), code_form("00731")
    ('kxts108w', '731')
    """
    text = whole(plain(text)).strip().removesuffix(".0")
    if text.startswith(("http", "www.")):
        text = _WEB_PREFIX.sub("", text)
    code = "".join(split(text))
    return (code.lstrip("0") or "0") if code.isdigit() else code


def _squashed(text: str) -> list[str]:
    return "".join(split(text)).split()
