"""How the documents use each name, and which two names that shows to be different things."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from resolver.aliases import Dictionary
from resolver.core.arrays import Ints
from resolver.text import lexicon
from resolver.text.joining.likeness import Overlap, name_words, overlap
from resolver.text.joining.terms import name_key

HEADLINE = 2
"""The first sentences, in which a short name may come before the full one that it stands for."""
OFTEN = 3
"""A name is used often if it is in so many documents."""
USUAL_SHARE = 0.75
"""A family name stands for one person if this share of its uses beside a full name do."""

_CONJUNCTION = re.compile(r",? (and|or|nor) (the )?")


class Apart(StrEnum):
    """Why two names are different things. Each completes "The documents use A and B ..."."""

    SIDE_BY_SIDE = "side by side"
    ON_THEIR_OWN = "each on its own"
    TYPES = "for different kinds of thing"
    PEOPLE = "for two people"


class Place(NamedTuple):
    sentence: int
    start: int
    end: int
    text: str
    """The whole sentence."""


@dataclass
class _Name:
    key: str
    places: dict[int, list[Place]] = field(default_factory=lambda: defaultdict(list))
    """By document, in reading order."""
    types: Counter[str] = field(default_factory=Counter)
    full_names: Counter[int] = field(default_factory=Counter)
    """For a word of people's names: how often it is in the chain of each."""


class Usage:
    """The names of a table of mentions, numbered from 0. Dates are not names here."""

    def __init__(self, mentions: pd.DataFrame, aliases: Dictionary) -> None:
        """`mentions` are in reading order. Names that `aliases` pair are never different."""
        written = mentions["name"].where(mentions["type"] != "date", "")
        written = written.where(~written.isin(_common_nouns(mentions)), "")
        keys = written.map({it: name_key(it) or None for it in written.unique()})
        numbers, distinct = pd.factorize(keys, sort=True)
        self.of_mention: Ints = numbers
        """Each mention's name, or -1."""
        self.keys: list[str] = distinct.tolist()
        self._names = [_Name(it) for it in self.keys]
        self._aliases = {frozenset(map(name_key, (it.left, it.right))) for it in aliases}
        self._apart: dict[tuple[int, int], Apart | None] = {}
        self._count(mentions.iloc[np.flatnonzero(numbers >= 0)], numbers[numbers >= 0].tolist())
        self.types = list(map(self._type, self._names))

    def overlap(self, name: int, other: int) -> Overlap:
        ours, theirs = self.keys[name], self.keys[other]
        if name == other or frozenset((ours, theirs)) in self._aliases:
            return Overlap.SAME
        return overlap(ours, theirs, "person" in (self.types[name], self.types[other]))

    def apart(self, name: int, other: int) -> Apart | None:
        """Why two names are different things, if the documents show that they are."""
        pair = min(name, other), max(name, other)
        if pair not in self._apart:
            short, long = sorted(pair, key=lambda it: len(name_words(self.keys[it])))
            tests = {Overlap.PART: self._short_apart, Overlap.NONE: self._unlike_apart}
            test = tests.get(self.overlap(short, long))
            self._apart[pair] = test(short, long) if test else None
        return self._apart[pair]

    def fits(self, name: int, other: int) -> bool:
        """Whether one may be a form of the other, by their words and by their use."""
        return self.overlap(name, other) is not Overlap.NONE and not self.apart(name, other)

    def usual_bearers(self) -> Iterator[tuple[int, int]]:
        """Each often used lone name of a person, with the full name that it mostly stands for.

        If the documents never give a full name, that is the name itself.
        """
        for number, name in enumerate(self._names):
            if " " in name.key or self.types[number] != "person" or len(name.places) < OFTEN:
                continue
            if lexicon.is_first_name(name.key) and not any(
                self.keys[it].endswith(f" {name.key}") for it in name.full_names
            ):
                continue
            usual = max(name.full_names, key=name.full_names.__getitem__, default=number)
            own = sum(n for it, n in name.full_names.items() if self.fits(it, usual))
            if own >= USUAL_SHARE * name.full_names.total():
                yield number, usual

    def is_full_name(self, name: int) -> bool:
        """Whether it is a person's name of several words."""
        return self.types[name] == "person" and " " in self.keys[name]

    def _count(self, mentions: pd.DataFrame, numbers: list[int]) -> None:
        documents, chains = (pd.factorize(mentions[it])[0].tolist() for it in ("document", "chain"))
        spans = (
            pd.to_numeric(mentions[it], errors="coerce").fillna(0).astype(int).tolist()
            for it in ("sentence_number", "start", "end")
        )
        in_chain: dict[int, Counter[int]] = defaultdict(Counter)
        kinds, sentences = mentions["type"].tolist(), mentions["sentence"].tolist()
        for number, document, chain, kind, *place in zip(
            numbers, documents, chains, kinds, *spans, sentences, strict=True
        ):
            self._names[number].places[document].append(Place(*place))
            self._names[number].types.update(filter(None, [kind]))
            in_chain[chain][number] += 1
        for counts in in_chain.values():
            full = [it for it in counts if " " in self.keys[it] and self._names[it].types["person"]]
            for number, count in counts.items():
                bearers = [it for it in full if self.keys[number] in self.keys[it].split()]
                self._names[number].full_names.update(dict.fromkeys(bearers[:1], count))

    def _type(self, name: _Name) -> str:
        """The commonest type. The parser takes many full names of people for organisations."""
        first, *others = name.key.split()
        if name.types["person"] and others and lexicon.is_first_name(first):
            return "person"
        return max(name.types, key=name.types.__getitem__, default="")

    def _unlike_apart(self, name: int, other: int) -> Apart | None:
        """For names of which each has a word of its own."""
        if self.is_full_name(name) and self.is_full_name(other):
            # First names are compared by `Clashes`, which knows more of their forms.
            family = (self.keys[name], self.keys[other]), (self.keys[other], self.keys[name])
            shared = (overlap(a.split()[-1], b, False) is not Overlap.NONE for a, b in family)
            return None if any(shared) else Apart.PEOPLE
        if self._names[name].full_names.keys() & self._names[other].full_names.keys():
            return None
        if next(self._in_one_sentence(name, other), None):
            return Apart.SIDE_BY_SIDE
        often = min(len(self._names[it].places) for it in (name, other)) >= OFTEN
        return Apart.ON_THEIR_OWN if often else None

    def _short_apart(self, short: int, long: int) -> Apart | None:
        """For a name whose words are all in a longer one.

        A short form comes after the full name, which is then seldom used again. A name of another
        thing comes first as often as not, and the two take turns.
        """
        if self.types[long] == "person" or _adds_a_country(self.keys[short], self.keys[long]):
            return None
        if any(map(_coordinated, self._in_one_sentence(short, long))):
            return Apart.SIDE_BY_SIDE
        order = _order(self._names[short], self._names[long])
        if order.replaced >= max(2, 2 * order.alternating):
            return None
        if self._is_known(short) and self.types[long] not in ("", self.types[short]):
            return Apart.TYPES
        on_its_own, documents = order.first + order.alone, len(self._names[short].places)
        if _names_a_part(self.keys[short], self.keys[long]):
            if (order.first or on_its_own >= 2) and on_its_own >= documents / 2:
                return Apart.ON_THEIR_OWN
        elif on_its_own >= max(2, documents / 4):
            if order.alternating >= 2:
                return Apart.SIDE_BY_SIDE
            # A place before a name is often left out: "the Chicago Bulls", "the Bulls".
            added = self.keys[long].removesuffix(f" {self.keys[short]}")
            placed = "location" in lexicon.categories(added)
            if len(self._names[long].places) >= OFTEN and not placed:
                return Apart.ON_THEIR_OWN
        return None

    def _is_known(self, name: int) -> bool:
        """Whether more than the parser says that this is a person or a place."""
        if self.types[name] == "person":
            return bool(self._names[name].full_names)
        return self.types[name] == "place" and "location" in lexicon.categories(self.keys[name])

    def _in_one_sentence(self, name: int, other: int) -> Iterator[tuple[Place, Place]]:
        """One pair of their mentions from each sentence that has both."""
        ours, theirs = self._names[name].places, self._names[other].places
        for document in ours.keys() & theirs.keys():
            by_sentence = {it.sentence: it for it in theirs[document]}
            for place in {it.sentence: it for it in ours[document]}.values():
                if partner := by_sentence.get(place.sentence):
                    yield place, partner


def _common_nouns(mentions: pd.DataFrame) -> set[str]:
    """The words that are taken for names only in headlines, and elsewhere have no capital."""
    named = mentions[mentions["name"] != ""]
    common = named[named["name"].str.lower().isin(mentions["head"][mentions["name"] == ""])]
    in_prose = common["sentence"].str.count(r"\b[a-z]{4}") > 1
    return set(common["name"]) - set(common["name"][in_prose])


class _Order(NamedTuple):
    """Counts of the documents that use a short name after their headline."""

    alone: int
    """Without the long name."""
    first: int
    """Before the long name."""
    alternating: int
    """With the long name again after the short one."""
    replaced: int
    """With the long name only before the short one."""


def _order(short: _Name, long: _Name) -> _Order:
    first = alternating = replaced = 0
    both = short.places.keys() & long.places.keys()
    for document in both:
        others = long.places[document]
        if own := next((it for it in short.places[document] if it.sentence > HEADLINE), None):
            first += own < others[0]
            alternating += own < others[-1]
            replaced += own > others[-1]
    return _Order(len(short.places) - len(both), first, alternating, replaced)


def _coordinated(places: tuple[Place, Place]) -> bool:
    left, right = sorted(places)
    return bool(_CONJUNCTION.fullmatch(left.text[left.end : right.start]))


def _adds_a_country(short: str, long: str) -> bool:
    """As "the U.S. Senate" and "the French Senate" do to "the Senate"."""
    added = long.removesuffix(f" {short}")
    return added != long and bool(lexicon.is_country(added.title()) or lexicon.place_of(added))


def _names_a_part(short: str, long: str) -> bool:
    """Whether the long name has another head: "Acme Pension Fund", but not "Acme Group"."""
    added = long.removeprefix(f"{short} ")
    own_kind = added.startswith("of ") or added in lexicon.words("organisations")
    return added != long and not own_kind
