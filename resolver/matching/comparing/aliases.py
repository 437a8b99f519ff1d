"""Aliases and nicknames in the form that the word aligner looks up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from resolver.aliases import Dictionary
from resolver.core.arrays import Bools, scramble
from resolver.core.kinds import Kind
from resolver.matching.comparing.values import Hashes, pack, spaced_out
from resolver.tables.normalising.forms import nicknames, normalise
from resolver.tables.profile import ColumnProfile

Pair = tuple[str, str]


def difference(left: str, right: str) -> Pair:
    """The words that each of two normalised values has and the other lacks."""
    ours, theirs = Counter(left.split()), Counter(right.split())
    return " ".join((ours - theirs).elements()), " ".join((theirs - ours).elements())


def scopes(columns: int) -> Hashes:
    """What sets the keys of each column's aliases apart."""
    return scramble(np.arange(columns))


def alias_keys(aliases: Dictionary, profiles: Sequence[ColumnProfile]) -> Hashes:
    """The sorted keys of the aliases that apply to each column, and of nicknames to names."""
    keys = [np.empty(0, dtype=np.uint64)]
    for profile, scope in zip(profiles, scopes(len(profiles)), strict=True):
        own = [it for it in aliases if it.scope.casefold() in ("", profile.name.casefold())]
        forms = normalise([side for it in own for side in (it.left, it.right)], profile)
        forms = spaced_out(pa.array(forms, pa.string())).to_pylist() if forms else []
        keys.append(_keys(map(difference, forms[::2], forms[1::2])) ^ scope)
        if profile.kind is Kind.NAME and profile.name_part != "family":
            keys.append(_nickname_keys() ^ scope)
    return np.unique(np.concatenate(keys))


def _keys(pairs: Iterable[Pair]) -> Hashes:
    """A hash of each pair of phrases that ignores the order of the phrases and of their words."""
    phrases = pack([phrase for pair in pairs if all(pair) for phrase in pair])
    sums = np.add.reduceat(phrases.word_hash, phrases.first_word[:-1])
    return np.asarray((sums[::2] + sums[1::2]) ^ (sums[::2] * sums[1::2]))


@cache
def _nickname_keys() -> Hashes:
    return _keys((name, other) for name, others in nicknames().items() for other in others)


def are_given_names(words: Hashes) -> Bools:
    """Which of these words the list of nicknames knows as given names."""
    known = _given_names()
    return np.asarray(known.take(np.searchsorted(known, words), mode="clip") == words)


@cache
def _given_names() -> Hashes:
    names = [name for name in nicknames() if len(name) > 2 and " " not in name]
    return np.sort(pack(names).word_hash)
