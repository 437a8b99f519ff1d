"""Comparing forms across scripts: Latin letters for any script, and a key for how a word sounds."""

import re
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

from resolver.tables.texts import flags, mapped, matches

_NOT_ROMAN = re.compile(r"[^a-z0-9]")
# Applied in order. The patterns mean the same to Python and to Arrow. Sounds that one script or
# one romanisation does not tell apart get one letter: b and p, d and t, g and k, s and sh and z.
_SOUNDS = (
    ("^mp", "b"),  # Greek spells b, d and g with two letters.
    ("^nt", "d"),
    ("([aeiou])j($|[^aeiouy])", r"\1\2"),  # Sergej
    ("dsch|dzh|dj", "j"),
    ("^kh|^x([aeiou])", r"h\1"),
    ("kh", "h"),
    ("x", "ks"),
    ("(^|[^s])ch([lr])", r"\1k\2"),
    ("t?s?ch|t?[sz]h?|c[eiyz]", "s"),
    ("ph", "f"),
    ("([bdgt])h", r"\1"),
    # Elsewhere w is as often the vowel u, and it is how Arabic and Hebrew spell that vowel.
    ("^w|[eio]w|v", "f"),
    ("[aeiouwy]", ""),
    ("(.)h+$", r"\1"),
    ("[bp]+", "p"),
    ("[dt]+", "t"),
    ("[cgjkq]+", "k"),
    *((f"{letter}{letter}+", letter) for letter in "fhlmnrs"),
    ("^$", "a"),
)


def romanised(texts: pa.Array) -> pa.Array:
    """Comparing forms in the letters a to z and digits, token for token.

    >>> romanised(pa.array(["петр | 王明", "ann"], pa.large_string())).to_pylist()
    ['petr | wangming', 'ann']
    """
    return mapped(_romanised_form, texts, ~flags(pc.string_is_ascii(texts)), texts)


def sound_key(word: str) -> str:
    """The consonants of a romanised word, on which romanisations of one name agree.

    A word without consonants has the key "a", and one with a digit is its own key. Short keys are
    shared by many unrelated words.

    >>> sound_key("tchaikovsky"), sound_key("tschaikowski"), sound_key("mohammed")
    ('skfsk', 'skfsk', 'mhmt')
    """
    if not (word.isascii() and word.isalpha()):
        return word
    for pattern, replacement in _SOUNDS:
        word = re.sub(pattern, replacement, word)
    return word


def sound_keys(words: pa.Array) -> pa.Array:
    """`sound_key` of each word."""
    keys = words
    for pattern, replacement in _SOUNDS:
        keys = pc.replace_substring_regex(keys, pattern, replacement)
    return pc.if_else(matches(words, "[A-Za-z]+"), keys, words)


def _romanised_form(form: str) -> str:
    return " ".join(it if it.isascii() else _romanised_word(it) for it in form.split())


@lru_cache(maxsize=1 << 16)
def _romanised_word(word: str) -> str:
    # A word of silent letters still needs a token.
    return _NOT_ROMAN.sub("", anyascii(word).lower()) or "a"
