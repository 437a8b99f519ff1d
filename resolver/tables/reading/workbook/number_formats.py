"""Excel's number formats that make a whole number a code: a postcode, a phone number or an id.

Formats of amounts, such as `#,##0.00` or `0%`, are not applied: the stored number is more exact.
"""

import operator
import re
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.', re.DOTALL)
_CONDITION = re.compile(r"\[([<>=]+)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, "=": operator.eq},
    **{">": operator.gt, ">=": operator.ge, "<>": operator.ne},
}
_DIGITS = ("0", "#", "?")
_BUILT_IN_DATES = (14, 15, 16, 17, 22)
# What these show depends on the language of Excel, which the file does not state.
_REGIONAL = (*range(27, 37), *range(50, 59), *range(71, 82))


class _Section(NamedTuple):
    """One of a format's parts between semicolons. `text` is what each token shows."""

    condition: tuple[str, float] | None
    tokens: list[str]
    text: list[str]

    def applies(self, value: float) -> bool:
        return not self.condition or _COMPARISONS[self.condition[0]](value, self.condition[1])

    @property
    def outline(self) -> str:
        """The digits' signs as they are, "-" for fixed text, and "!" for any other sign."""
        return "".join(
            token if token in _DIGITS else "!" if _is_sign(token) else "-" * bool(text)
            for token, text in zip(self.tokens, self.text, strict=True)
        )


class NumberFormat:
    """A format, by its code or else by the number of one that is built in.

    >>> NumberFormat('0#" "##" "##" "##" "##').code_text(612345678)
    '06 12 34 56 78'
    """

    def __init__(self, code: str | None, number: int = 0) -> None:
        sections = [_section(tokens) for tokens in _split(code or "")]
        signs = "".join(token for token in sections[0].tokens if _is_sign(token)).lower()
        self.is_date = "yy" in signs or (not code and number in _BUILT_IN_DATES)
        # Without conditions, the later sections are for negative numbers, zero and text.
        sections = sections if sections[0].condition else sections[:1]
        self._masks = [(it, "!" not in it.outline) for it in sections]
        regional = not code and number in _REGIONAL
        self.is_special = not self.is_date and (regional or any(map(_is_code, sections)))

    def code_text(self, value: float) -> str | None:
        """The number as it is shown, or None if it is no code or this cannot be known."""
        section, is_mask = next((it for it in self._masks if it[0].applies(value)), (None, False))
        if not (self.is_special and section and is_mask and value >= 0 and value % 1 == 0):
            return None
        places = [at for at, token in enumerate(section.tokens) if token in _DIGITS]
        if not places:
            return None
        shown, digits = section.text.copy(), list(str(int(value)).lstrip("0"))
        for at in reversed(places):
            shown[at] = digits.pop() if digits else "0" * (section.tokens[at] == "0")
        shown[places[0]] = "".join(digits) + shown[places[0]]
        return "".join(shown).strip()


def _split(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section(tokens: list[str]) -> _Section:
    found = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    condition = (found[1], float(found[2])) if found and found[1] in _COMPARISONS else None
    return _Section(condition, tokens, list(map(_text, tokens)))


def _text(token: str) -> str:
    """What a token shows. Colours, languages, conditions and padding show nothing."""
    if len(token) == 1:
        return token
    return token[1:-1] if token[0] == '"' else token[1] if token[0] == "\\" else ""


def _is_sign(token: str) -> bool:
    """Whether a token stands for a decimal point, a part of a date or the like."""
    return len(token) == 1 and (token in ".,%/@" or (token.isascii() and token.isalpha()))


def _is_code(section: _Section) -> bool:
    """Whether a section pads with zeros, puts text between the digits, or has a code's prefix."""
    whole = section.outline.partition("!")[0]
    first = next((at for at, token in enumerate(section.tokens) if token in _DIGITS), 0)
    if re.search(r"0-*[0#?]", whole) or re.search(r"\d|[^\W\d]-", "".join(section.text[:first])):
        return True
    in_thousands = re.search(r"#-##0-*$", whole)
    return (
        "!" not in section.outline and bool(re.search(r"[#?]-+[0#?]", whole)) and not in_thousands
    )
