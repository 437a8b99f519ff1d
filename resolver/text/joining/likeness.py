"""How two names are related by their words alone. Both are keys, as `name_key` makes them."""

from enum import Enum, auto
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from resolver.text import lexicon

_JOINERS = {"of", "the", "and", "for", "on", "in", "at", "de"}
ONE_WORD_RATIO = 80
"""Two words that are this alike are spellings of one word."""


class Overlap(Enum):
    SAME = auto()
    """Two spellings or forms of one name, or a name and its acronym."""
    PART = auto()
    """One has all the words of the other, and more."""
    NONE = auto()
    """Each has a word that the other lacks."""


@lru_cache(maxsize=200_000)
def overlap(name: str, other: str, people: bool) -> Overlap:
    """With `people`, a first name also matches its initial and its nicknames."""
    short, long = sorted((name_words(name), name_words(other)), key=len)
    if "".join(short) == "".join(long) or _abbreviates(name, other) or _abbreviates(other, name):
        return Overlap.SAME
    if not all(any(_one_word(it, own, people) for own in long) for it in short):
        return Overlap.NONE
    return Overlap.SAME if len(short) == len(long) else Overlap.PART


def name_words(name: str) -> list[str]:
    return [it for it in name.split() if it not in _JOINERS] or name.split()


def _abbreviates(short: str, long: str) -> bool:
    """Whether one word is made of the other name's initials: "fbi", "doj", "opec"."""
    letters, initials = iter(short), "".join(it[0] for it in long.split())
    needed = [it[0] for it in name_words(long)]
    if " " in short or not 1 < len(needed) <= len(short) + 1:
        return False
    whole = len(short) <= len(initials) and all(it in letters for it in needed)
    return whole or (len(short) > 2 and short in initials)


def _one_word(word: str, other: str, people: bool) -> bool:
    if word == other or (people and lexicon.one_first_name(word, other)):
        return True
    short, long = sorted((word, other), key=len)
    if short.isdigit() or len(short) < 3:
        return False
    return long.startswith(short) or ratio(word, other) >= ONE_WORD_RATIO
