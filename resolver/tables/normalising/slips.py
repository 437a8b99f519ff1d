"""Whether one spelling is a slip for another, in a column whose values repeat.

In such a column the counts are evidence. "Jhonston" twice beside "Johnston" 500 times is a typo,
while "Iceland" and "Ireland" 200 times each are two things. All texts here are normalised.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from rapidfuzz.distance import OSA, LCSseq

from resolver.core.kinds import Kind
from resolver.tables.normalising.forms import legal_forms
from resolver.tables.normalising.wordlists import lines

# How many times more frequent a spelling must be than a variant, for even odds that the variant
# is a slip for it and not a name of its own.
FORMAL, PLAIN, INITIAL, SHORTENED, DOUBTFUL, UNLIKELY = 0.05, 0.2, 1.5, 4.0, 10.0, 30.0
_DIGITS = re.compile(r"\d+")
_FILLERS = frozenset({"the", "and", "of"})
_LEAST_CUT = 10


@dataclass(frozen=True)
class Slips:
    """Judges the spellings of one column. `uses` counts the spellings that have each word."""

    kind: Kind
    uses: Counter[str]

    @staticmethod
    def of(kind: Kind, spellings: Iterable[str]) -> "Slips":
        return Slips(kind, Counter(word for it in spellings for word in set(it.split())))

    def ratio(self, rare: str, frequent: str) -> float | None:
        """The ratio of counts at which `rare` is as likely a slip as not; None if it is none."""
        if _DIGITS.findall(rare) != _DIGITS.findall(frequent):
            return None
        (ours, our_form), (theirs, their_form) = self._words(rare), self._words(frequent)
        if our_form and their_form and our_form != their_form:
            return None
        if "".join(ours) == "".join(theirs):
            return FORMAL
        if len(ours) == len(theirs):
            return self._word_for_word(ours, theirs)
        # A misspelt "and" or "the" is not left out as the right one is.
        ours_in_full, theirs_in_full = (self._words(it, fillers=True)[0] for it in (rare, frequent))
        if len(ours_in_full) == len(theirs_in_full) and len(ours) == len(theirs) + 1:
            odd = [it for it in zip(ours_in_full, theirs_in_full, strict=True) if it[0] != it[1]]
            if len(odd) == 1 and len(theirs) > 1 and OSA.distance(*odd[0]) == 1:
                return PLAIN
        if ours[:-1] == theirs and self._is_region(ours[-1]):
            return DOUBTFUL
        if len(rare) >= _LEAST_CUT and frequent.startswith(rare) and self._is_cut(rare, frequent):
            return INITIAL
        letters = "".join(ours)
        if len(letters) >= _LEAST_CUT and OSA.distance(letters, "".join(theirs)) == 1:
            return None if 1 in map(len, {*ours} ^ {*theirs}) else INITIAL
        return None

    def are_rivals(self, one: str, other: str) -> bool:
        """Whether two well-used spellings that are no slips name different things.

        They do if each is one word, or if they share a word but begin differently: a word in
        front makes another name, as in "York" and "New York". People have nicknames and titles.
        """
        ours, theirs = self._words(one)[0], self._words(other)[0]
        if self.kind is Kind.NAME or sorted(ours) == sorted(theirs):
            return False
        if len(ours) == len(theirs) == 1:
            return OSA.distance(ours[0], theirs[0]) <= max(len(ours[0]), len(theirs[0])) // 2
        short, long = sorted((ours[0], theirs[0]), key=len)
        alike = _shortens(short, long) or OSA.distance(short, long) <= 1 + len(short) // 8
        return not alike and not {*ours}.isdisjoint(theirs)

    def _words(self, text: str, fillers: bool = False) -> tuple[list[str], list[str]]:
        """The words that name a thing, and those of its legal form."""
        words = [it for it in text.split() if fillers or it not in _FILLERS] or text.split()
        form: list[str] = []
        while self.kind is Kind.ORGANISATION and len(words) > 1 and (last := _legal(words[-1])):
            if last != words[-1] and self.uses[words[-1]] > self.uses[last] / 3 + 1:
                break
            form.append(last)
            words = words[:-1]
        return words, form

    def _word_for_word(self, ours: Sequence[str], theirs: Sequence[str]) -> float | None:
        pairs = [it for it in zip(ours, theirs, strict=True) if it[0] != it[1]]
        beside = sum(a == b and len(a) > 2 for a, b in zip(ours, theirs, strict=True))
        if len(pairs) > beside + 1:
            return None
        ratios = [self._word(word, other, beside > 0) for word, other in pairs]
        known = [it for it in ratios if it is not None]
        return max(known) * len(pairs) ** 2 if len(known) == len(pairs) else None

    def _word(self, word: str, other: str, beside_others: bool) -> float | None:
        """The ratio for one word in place of another, beside words that agree or alone."""
        ours, theirs = (_spellings(self.kind).get(it, (it,)) for it in (word, other))
        typos = [(a, b) for a in ours for b in theirs if OSA.distance(a, b, score_cutoff=1) == 1]
        if typos and len(max(typos[0], key=len)) > 2:
            typed, meant = typos[0]
            length = max(len(typed), len(meant))
            # A word that many other spellings have is a word, not a typo.
            fewer, more = sorted((self.uses[word], self.uses[other]))
            if length <= 3 or (fewer > 3 and 3 * fewer > more):
                return UNLIKELY
            telling = length > 4 or 5 * fewer <= more
            if telling and (sorted(typed) == sorted(meant) or beside_others):
                return DOUBTFUL if self.kind is Kind.NAME else PLAIN
            return SHORTENED if beside_others else DOUBTFUL if typed[0] == meant[0] else UNLIKELY
        if beside_others and any(_shortens(a, b) for a in ours for b in theirs):
            return INITIAL if len(word) <= 2 or not other.startswith(word) else SHORTENED
        return None

    def _is_region(self, word: str) -> bool:
        """Whether a last word is a code that several spellings carry, as "TX" in "Austin, TX".

        After a name of a person or a firm it tells two apart, and so does a Roman numeral.
        """
        is_code = len(word) == 2 and word.isalpha() and bool(word.strip("ivx"))
        return is_code and self.uses[word] >= 3 and self.kind not in (Kind.NAME, Kind.ORGANISATION)

    def _is_cut(self, rare: str, frequent: str) -> bool:
        """Whether a spelling ends within a word of the other, as in a narrow field."""
        return frequent[len(rare)] != " "


def _shortens(short: str, long: str) -> bool:
    """Whether a word is the start of another, or its first letter and later consonants."""
    if short[0] != long[0] or len(long) - len(short) < 2:
        return False
    skeleton = {*short[1:]}.isdisjoint("aeiou") and LCSseq.similarity(short, long) == len(short)
    return long.startswith(short) or skeleton


@cache
def _spellings(kind: Kind) -> dict[str, Sequence[str]]:
    """For each word that normalising has shortened, the words that it stands for."""
    names = {
        Kind.ORGANISATION: ("organisation_spellings", "legal_forms"),
        Kind.ADDRESS: ("address_spellings", "street_types"),
    }
    return {row[0]: row for name in names.get(kind, ()) for row in lines(name)}


def _legal(word: str) -> str | None:
    """The legal form that a word is, or misspells."""
    if word in legal_forms():
        return word
    close = (
        it for it, long in _long_legal_forms() if OSA.distance(word, long, score_cutoff=1) == 1
    )
    return next(close, None) if len(word) > 5 else None


@cache
def _long_legal_forms() -> list[tuple[str, str]]:
    return [(row[0], it) for row in lines("legal_forms") for it in row if len(it) > 6]
