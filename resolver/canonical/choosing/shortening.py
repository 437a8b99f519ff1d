"""Whether one value shortens or misspells another, judged on folded text."""

import re
from functools import cache
from itertools import repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA, LCSseq

from resolver.core.arrays import Bools, Floats, Strings
from resolver.core.kinds import Kind
from resolver.tables.normalising.folding import fold
from resolver.tables.normalising.wordlists import lines
from resolver.tables.texts import TYPE, flags, from_utf8, utf8

TEXTUAL = (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.LIST, Kind.TEXT)

_FOLDED_CHARACTERS = 200
_VARYING = frozenset({*TEXTUAL, Kind.CATEGORY})
# The order of names is a matter of style.
_UNORDERED = frozenset({Kind.NAME, Kind.LIST})
_WORD_LISTS = {
    Kind.ADDRESS: ("address_spellings", "street_types"),
    Kind.ORGANISATION: ("organisation_spellings", "legal_forms"),
}
_NUMBERS = re.compile(r"\d+")
# A typo changes one character of a value this long, and one more for each further stretch.
_SHORTEST_WITH_TYPO, _CHARACTERS_PER_TYPO, _MOST_TYPOS = 4, 20, 5
# Per byte, what `fold` makes of it; 0 where that depends on the bytes around it or drops it.
_FOLDED_BYTES = bytes(
    ord(fold(chr(byte)) or " ") if byte < 128 and byte not in b"&'`" else 0 for byte in range(256)
)


def folded_start(value: str) -> str:
    """The folded start of a value, which is enough to tell whether it is shortened."""
    return fold(value[:_FOLDED_CHARACTERS])


def folded_starts(values: pa.Array) -> pa.Array:
    """`folded_start` of each value in plain ASCII, and null for the others."""
    values = pc.utf8_slice_codeunits(values, 0, _FOLDED_CHARACTERS)
    data, starts = utf8(values)
    spaced = from_utf8(data.to_pybytes().translate(_FOLDED_BYTES), starts)
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced))
    folded = pc.binary_join(words, pa.scalar(" ", TYPE))
    return pc.if_else(pc.ascii_is_printable(spaced), folded, None)


def rare_shares(texts: pa.Array, common_words: str) -> Floats:
    """Per folded text, the share of its words that are not among the common ones; 1 if none."""
    lists = pc.ascii_split_whitespace(texts)
    common = flags(pc.is_in(lists.flatten(), pa.array(common_words.split(), TYPE)))
    owners = pc.list_parent_indices(lists).to_numpy()
    words = np.maximum(np.bincount(owners, minlength=len(texts)), 1)
    shares: Floats = (words - np.bincount(owners, common, len(texts))) / words
    return shares


def is_partial(form: str, kind: Kind) -> bool:
    """Whether a comparing form is a name with an initial, or a date without a day."""
    return 1 in map(len, form.split()) if kind is Kind.NAME else form.count(" ") < 2


def spells_out(full: str, partial: str, kind: Kind) -> bool:
    """Whether `full` has the words of `partial` in order, and fills in an initial or a date."""
    if kind is Kind.DATE:
        return full.startswith(f"{partial} ")
    words, filled = iter(full.split()), False
    for part in partial.split():
        match = next((word for word in words if part in (word, word[0])), None)
        if match is None:
            return False
        filled |= match != part and (len(match) > 2 or not match.isascii())
    return filled


def shortens(short: str, long: str) -> bool:
    """Whether `short` is `long` less whole words or their endings, and not by a one-letter typo."""
    if not short or len(long.replace(" ", "")) - len(short.replace(" ", "")) < 2:
        return False
    words = long.split()
    return LCSseq.similarity(short, long) == len(short) or all(
        any(word.startswith(part) for word in words) for part in short.split()
    )


def is_variant(form: str, of: str, kind: Kind) -> bool:
    """Whether a comparing form adds nothing to another: it is that with a typo, or shortened.

    Numbers, codes, phones and emails have no variants, and neither have the digits in text.

    >>> [is_variant(it, "12 elm rd", Kind.ADDRESS) for it in ("12 eml rd", "14 elm rd")]
    [True, False]
    """
    if form == of:
        return True
    if kind is Kind.DATE:
        return of.startswith(f"{form} ")
    if kind not in _VARYING:
        return False
    length = max(len(form), len(of))
    typos = min((length >= _SHORTEST_WITH_TYPO) + length // _CHARACTERS_PER_TYPO, _MOST_TYPOS)
    if OSA.distance(form, of, score_cutoff=typos) <= typos:
        return _NUMBERS.findall(form) == _NUMBERS.findall(of)
    if form[:1] != of[:1] and kind not in _UNORDERED:
        return False
    words = form.split()
    if kind in _UNORDERED and words and words[0] not in of:
        return False
    others = of.split()
    if kind in _WORD_LISTS and len(words) == len(others):
        pairs = [it for it in zip(words, others, strict=True) if it[0] != it[1]]
        if len(pairs) == 1 and (_misspells(*pairs[0], kind) or _misspells(*pairs[0][::-1], kind)):
            return True
    if kind is Kind.CATEGORY:
        return len(words) == len(others) and _abbreviates(words, others)
    if kind in _UNORDERED:
        return _abbreviates(words, others) or set(words) <= set(others)
    # A word that is put in front makes another place: York and New York.
    return bool(words) and of.startswith(words[0]) and _abbreviates(words, others)


def are_variants(forms: Strings, of: Strings, kind: Kind) -> Bools:
    """`is_variant` of each pair."""
    if kind not in _VARYING and kind is not Kind.DATE:
        return np.asarray(forms == of, bool)
    return np.fromiter(map(is_variant, forms, of, repeat(kind)), bool, len(forms))


def _misspells(word: str, standard: str, kind: Kind) -> bool:
    """Whether a word is a typo of one that normalising shortens: "raod" for "rd"."""
    return any(OSA.distance(word, it) <= 1 for it in _long_spellings(kind).get(standard, ()))


@cache
def _long_spellings(kind: Kind) -> dict[str, list[str]]:
    rows = (row for name in _WORD_LISTS[kind] for row in lines(name))
    return {row[0]: [it for it in row if len(it) >= _SHORTEST_WITH_TYPO] for row in rows}


def _abbreviates(words: list[str], others: list[str]) -> bool:
    """Whether each word is one of the others or its start, in order. A number is never cut."""
    rest = iter(others)
    return all(
        any(it == word or (word.isalpha() and it.startswith(word)) for it in rest) for word in words
    )
