"""The pairs of chains that are worth scoring. Each chain proposes a bounded number."""

import numpy as np

from resolver.core.arrays import Ints, expand
from resolver.text.joining.chains import ChainTable

SOUGHT = (
    ("head", "head", 8),
    ("string", "string", 4),
    ("head word", "word", 4),
    ("modifier", "head word", 3),
    ("capitalised", "capitalised", 3),
    ("acronym", "initials", 3),
    ("synonym", "noun", 3),
    ("hypernym", "noun", 2),
    ("listed", "head", 2),
    ("mined", "head", 3),
    ("type", "type", 3),
)
"""A chain seeks the terms of one field in another field, and is paired with so many holders."""


def candidates(chains: ChainTable) -> tuple[Ints, Ints]:
    """Pairs in one story, the lower number first. In one document, only mined pairs count.

    A chain without a name is paired only if the two documents tell of one event.
    """
    keys = [np.empty(0, np.int64)]
    for sought, held, most in SOUGHT:
        left, right = _holders(chains, sought, held, most)
        kept = (
            (left != right)
            if sought == "mined"
            else chains.document[left] != chains.document[right]
        )
        keys.append((np.minimum(left, right) * chains.count + np.maximum(left, right))[kept])
    pairs = np.unique(np.concatenate(keys))
    left, right = np.divmod(pairs, max(chains.count, 1))
    # Two chains of nothing but pronouns have nothing to be compared by.
    headed, named = (np.diff(chains.bags[it].indptr) > 0 for it in ("head", "name"))
    related = chains.stories.tell_one_event(chains.document[left], chains.document[right])
    kept = (headed[left] | headed[right]) & (related | (named[left] & named[right]))
    return left[kept], right[kept]


def _holders(chains: ChainTable, sought: str, held: str, most: int) -> tuple[Ints, Ints]:
    """Pair each seeker with the longest chains that hold its term and, in one field, the next."""
    seekers, holders = chains.bags[sought].tocoo(), chains.bags[held].tocoo()
    wanted, terms = chains.in_stories(seekers), chains.in_stories(holders)
    order = np.lexsort((holders.row, -chains.size[holders.row], terms))
    terms, rows = terms[order], holders.row[order].astype(np.int64)
    first, last = np.searchsorted(terms, wanted), np.searchsorted(terms, wanted, "right")
    seeker, place = expand(np.minimum(last - first, most))
    left, right = [seekers.row[seeker].astype(np.int64)], [rows[first[seeker] + place]]
    for step in range(1, most // 2 + 1) if sought == held else ():
        same = terms[step:] == terms[:-step]
        left.append(rows[step:][same])
        right.append(rows[:-step][same])
    return np.concatenate(left), np.concatenate(right)
