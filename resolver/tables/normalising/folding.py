"""Fold text: remove letter case, accents and punctuation. Scripts are not transliterated."""

import html
import re
import unicodedata

# Marks that writers leave out at will: accents, Hebrew and Arabic vowel points, glyph variants.
# The marks of other scripts (Indic and Thai vowels, Japanese voicing) spell different words.
_OPTIONAL_MARKS = (
    range(0x0300, 0x0370),
    range(0x0591, 0x05C8),
    range(0x0610, 0x061B),
    range(0x064B, 0x0660),
    range(0x1AB0, 0x1B00),
    range(0x1DC0, 0x1E00),
    range(0xFE00, 0xFE30),
)
_LETTERS = {
    **{"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"},
    **{"ħ": "h", "ـ": "", "ی": "ي", "ى": "ي", "ک": "ك", "−": "-", "⁄": "/", "٫": ".", "٬": ","},
    **dict.fromkeys("’‘ʼʻ`", "'"),
}
UNSPACED = re.compile(
    r"[\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa"
    r"\u30fc-\u30ff\u3400-\u9fff\U00020000-\U000323af]+"
)
"""A run of a script without spaces: Thai, Lao, Burmese, Khmer, Japanese or Chinese."""
_ENTITY = re.compile(r"&#?\w{1,32};")
_SIGNS = str.maketrans({"™": " ", "℠": " ", "´": "'"})
_ASCII_BREAKS = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256))


class _Plain(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        category = unicodedata.category(character)
        if category == "Cf" or (category == "Mn" and any(point in it for it in _OPTIONAL_MARKS)):
            character = ""
        elif category == "Nd":
            character = str(unicodedata.decimal(character))
        elif category == "Pd":
            character = "-"
        return self.setdefault(point, _LETTERS.get(character, character))


class _Breaks(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        kept = unicodedata.category(character)[0] in "LMN"
        return self.setdefault(point, character if kept else "" if character == "'" else " ")


_PLAIN, _BREAKS = _Plain(), _Breaks()


def unescaped(text: str) -> str:
    """The text with characters in place of HTML entities."""
    for _ in range(2):  # Text that went through two exports has "&amp;amp;".
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text


def plain(text: str) -> str:
    """Lower case without accents or HTML entities; punctuation is still there."""
    if "&" in text:
        text = unescaped(text)
    if "\\" in text:
        text = text.replace("\\'", "'")
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text.translate(_SIGNS)).casefold()
    return unicodedata.normalize("NFC", apart.translate(_PLAIN))


def split(text: str) -> list[str]:
    """The words of a `plain` text. An apostrophe does not end a word."""
    if text.isascii():
        return text.encode().translate(_ASCII_BREAKS, b"'`").decode().split()
    return text.translate(_BREAKS).split()


def fold(text: str) -> str:
    """Lower-case words without accents, joined by single spaces.

    >>> fold("  Zoë O'Neill-Müller ")
    'zoe oneill muller'
    """
    return " ".join(split(plain(text)))
