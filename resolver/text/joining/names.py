"""Links that a name makes alone, whether or not the two documents tell one story."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise

from rapidfuzz.fuzz import ratio

from resolver.aliases import Dictionary
from resolver.text import lexicon
from resolver.text.joining.chains import ChainTable
from resolver.text.joining.entity_features import EntityNames
from resolver.text.joining.terms import name_key

NEIGHBOURS = 4
"""How many of the next names in alphabetical order a name is compared with."""
LEAST_RATIO = 90
LEAST_RATIO_OF_THINGS = 95
"""Stricter than for people, since "Bank of Iran" is not "Bank of Iraq"."""


class Likeness(StrEnum):
    SAME = "their chains have the same name"
    SIMILAR = "their chains have nearly the same name"
    USUAL = "that name mostly stands for this person in the documents"
    ALIAS = "your aliases pair their names"


def name_links(chains: ChainTable, aliases: Dictionary) -> Iterator[tuple[int, int, Likeness]]:
    """Pairs of chains. A date or a person's lone name links nothing, unless by an alias."""
    full = _holders(chains, "full name")
    for holders in full.values():
        # Each is linked twice, so that a "different" on one holder does not cut off the rest.
        for left, right in {*pairwise(holders), *((holders[0], it) for it in holders[1:])}:
            yield left, right, Likeness.SAME
    people = chains.has("type", "person")
    long = [name for name in full if " " in name]
    for order in (sorted(long), sorted(long, key=lambda name: name.split()[::-1])):
        for at, name in enumerate(order):
            for other in order[at + 1 : at + 1 + NEIGHBOURS]:
                left, right = full[name][0], full[other][0]
                if left != right and _similar(name, other, bool(people[left] and people[right])):
                    yield left, right, Likeness.SIMILAR
    written = _holders(chains, "name")
    for text, holders in _holders(chains, "description").items():
        written[text] += holders
    for alias in aliases:
        ours, theirs = (written.get(name_key(it), []) for it in (alias.left, alias.right))
        if ours and theirs:
            pairs = [*((it, theirs[0]) for it in ours), *((ours[0], it) for it in theirs)]
            yield from ((left, right, Likeness.ALIAS) for left, right in pairs if left != right)


def lone_name_links(names: EntityNames) -> Iterator[tuple[int, int, Likeness]]:
    """Each chain that has only a person's family name, with a chain of its usual bearer."""
    holders = defaultdict(list)
    for chain, name in enumerate(names.fullest.tolist()):
        holders[name].append(chain)
    for lone, usual in names.usage.usual_bearers():
        for bearer in holders[usual][:1]:
            yield from ((bearer, it, Likeness.USUAL) for it in holders[lone] if it != bearer)


def _holders(chains: ChainTable, field: str) -> dict[str, list[int]]:
    bag, holders = chains.bags[field].tocoo(), defaultdict(list)
    for chain, term in zip(bag.row.tolist(), bag.col.tolist(), strict=True):
        holders[chains.vocabulary[term]].append(chain)
    return holders


def _similar(name: str, other: str, people: bool) -> bool:
    if not people:
        return ratio(name, other) >= LEAST_RATIO_OF_THINGS
    (first, *middle, last), (other_first, *other_middle, other_last) = name.split(), other.split()
    middles = all(map(lexicon.one_first_name, middle, other_middle))
    forms = last == other_last and lexicon.one_first_name(first, other_first)
    return middles and (forms or ratio(name, other) >= LEAST_RATIO)
