"""The terms by which chains are compared, from the cells of one mention."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from resolver.tables.normalising.folding import fold
from resolver.text import lexicon, wordnet

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(value) for value, word in enumerate(_NUMBERS.split())}
_STOP_WORDS = ENGLISH_STOP_WORDS - {*_DIGITS, "fire", "bill", "system", "us", "first", "last"}
_DAY = re.compile(r"(mon|tues|wednes|thurs|fri|satur|sun)day")
_PREPOSITIONS = {"in", "at", "on", "near", "to", "into", "from", "off", "between", "outside"}


class Cells(NamedTuple):
    """The columns of a mention that say what it is, wherever it stands."""

    mention: str
    name: str
    description: str
    head: str
    type: str
    gender: str
    number: str


def terms_of(cells: Cells) -> Iterator[tuple[str, str]]:
    """(field, term) pairs. A pronoun has only its form, type, gender and number."""
    return ((field, term) for field, term in _terms(cells) if term)


@lru_cache(maxsize=100_000)
def words_of(text: str) -> list[str]:
    """The content words in lower case, with small numbers as digits and no plural ending."""
    words = (word for word in fold(re.sub(r"['’]s\b", "", text)).split() if word not in _STOP_WORDS)
    return [
        _DIGITS.get(word) or (word.removesuffix("s") if len(word) > 3 else word) for word in words
    ]


def name_key(name: str) -> str:
    """A name in lower case and without punctuation, in which "F.B.I." is one word."""
    return re.sub(r"(?<=\b\w) (?=\w\b)", "", fold(lexicon.country(name) or name))


def _terms(cells: Cells) -> Iterator[tuple[str, str]]:
    yield from (("type", cells.type), ("gender", cells.gender), ("number", cells.number))
    if not cells.head:
        yield "form", "pronoun"
        return
    words, written = words_of(cells.mention), cells.mention.lower().split()
    yield "form", "name" if cells.name else "description"
    yield "form", "list" if "and" in written else ""
    yield "form", "after a preposition" if _PREPOSITIONS.intersection(written[:1]) else ""
    yield "form", "indefinite" if written[:1] in (["a"], ["an"], ["another"]) else ""
    yield "conjunction", "and" if "and" in written and cells.number == "plural" else ""
    yield "head", cells.head
    yield "head word", "".join(words_of(cells.head)[-1:])
    yield "string", " ".join(words)
    yield from (("word", word) for word in words)
    yield from (("modifier", it) for it in words if it not in words_of(cells.head))
    yield from (("digits", word) for word in words if word[0].isdigit())
    yield from (("day", word) for word in words if _DAY.fullmatch(word))
    for opposites in lexicon.rows("opposites"):
        for word in set(opposites).intersection(written):
            yield from (("opposites", "/".join(opposites)), ("opposite", word))
    capitalised = " ".join(re.findall(r"\b[A-Z][\w.]*", cells.mention))
    yield from (("capitalised", word) for word in words_of(capitalised))
    letters = f" {''.join(words_of(cells.name) or words)[:40]} "
    yield from (("trigram", letters[at : at + 3]) for at in range(len(letters) - 2))
    if cells.name:
        yield from _of_name(cells)
    if cells.description:
        yield "description", fold(cells.description)
        yield from _of_noun(cells.description.split()[-1].lower() if cells.name else cells.head)


def _of_name(cells: Cells) -> Iterator[tuple[str, str]]:
    key = name_key(cells.name)
    parts, person = key.split(), cells.type == "person"
    yield "name", key
    yield from (("name word", part) for part in parts)
    yield "name digits", "" if cells.type == "date" else "".join(filter(str.isdigit, key))
    yield "long name", key if len(parts) > 1 else ""
    if len(parts) > 1 and person:
        yield "first name", parts[0]
        yield from (
            ("first name form", form)
            for given in parts[:-1]
            for form in lexicon.first_name_forms(given)
        )
    if cells.type != "date" and (len(parts) > 1 or (cells.type and not person)):
        yield "full name", key
    if len(parts) > 1 and not person:
        yield "initials", "".join(part[0] for part in parts if part not in _STOP_WORDS)
    if cells.type == "place":
        yield "place", key
        yield from (("place word", part) for part in parts)
    if cells.type == "organisation":
        yield from (("organisation word", word) for word in words_of(key))
    if cells.name.isupper():
        yield "acronym", fold(cells.name).replace(" ", "")


@lru_cache(maxsize=20_000)
def _of_noun(noun: str) -> list[tuple[str, str]]:
    terms = [("noun", noun)]
    if categories := lexicon.categories(noun):
        database = wordnet.WordNet.open()
        terms.append(("category", categories[0]))
        terms += [("synonym", it) for it in sorted(database.synonyms(noun, senses=3))]
        terms += [("hypernym", it) for it in sorted(database.hypernyms(noun, 2, senses=2))]
    return terms
