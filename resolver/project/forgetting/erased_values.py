"""Recognise the values that only erased records had, in the ways that people write one value."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein

from resolver.tables.normalising.dates import Date, parse_date
from resolver.tables.normalising.folding import fold
from resolver.tables.records import Records

_LINE = pa.large_string()
_ERASED = "(forgotten)"
_BETWEEN_DIGITS = r"[\s().\-/]*"
_NUMBER = re.compile(rf"[0-9](?:{_BETWEEN_DIGITS}[0-9])+")
# A phone number has at least so many digits, and its last nine are the same in every format.
_FEWEST_DIGITS, _STABLE_DIGITS = 7, 9
_DAY, _MONTH = r"\d\d?(?:st|nd|rd|th|\.)?", r"[^\s\d,./-]{3,10}\.?"
_DATE = (
    r"(?i)\b(?P<date>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ]+\d\d?[-/. ]+(?:\d{4}|\d\d\b)|\d{8}\b"
    rf"|{_DAY}[- ]?{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} {_DAY},? \d{{4}})"
)
_REORDERED_WORDS = 5


class ErasedValues:
    """The cells of `gone` that no record of `kept` has."""

    def __init__(self, gone: Records, kept: Records) -> None:
        self.gone, self.kept = gone, kept
        self.ids = set(gone.ids) - set(kept.ids)
        self._kept = [pc.unique(it) for it in _columns(kept)]
        erased = self._not_kept(pc.unique(pa.chunked_array(_columns(gone), _LINE)))
        self._typed = {it for it in erased if it.strip()}
        self._by_letters = defaultdict[str, list[str]](list)
        self._by_word = defaultdict[str, list[list[str]]](list)
        self._numbers = defaultdict[str, set[str]](set)
        self._dates = set[Date]()
        for typed in self._typed:
            words, numbers = fold(typed).split(), list(_numbers(typed))
            if not (numbers and "".join(words).isdecimal()):
                for letters in {"".join(words), "".join(sorted(words))}:
                    self._by_letters[letters].append(typed)
            for word in words:
                self._by_word[word].append(words)
            for digits in numbers:
                self._numbers[digits[-_FEWEST_DIGITS:]].add(digits)
            self._dates.update(*_dates(typed))
        self._is_lone = cache(lambda typed: not self._found(partial(_holding, typed)))
        self.show_in = cache(self._show_in)

    def _show_in(self, text: str) -> bool:
        """Whether a text is an erased value, or holds one that is no part of a record's value."""
        if text in self._typed:
            return True
        # An apostrophe may be within a name, or end it.
        readings = [it.split() for it in {fold(text), fold(re.sub("['’]", " ", text))}]
        shows = (
            any(self._has_value(words) or self._is_variant(words) for words in readings)
            or self._has_number(text)
            or self._has_date(text)
        )
        return shows and not self._found(partial(pc.equal, text))

    def among_chosen(self, cells: Iterable[tuple[str, bool]]) -> set[str]:
        """Those canonical values that come from erased records.

        Each is given with whether it was copied from a record. A value with a word that no record
        has counts too, so that one which an earlier forgetting missed is found.
        """
        cells = set(cells)
        absent = set(self._not_kept(pa.array([value for value, _ in cells], _LINE)))
        words = {it: fold(it).split() for it in absent}
        unknown = self._unknown(word for own in words.values() for word in own)
        return {
            value
            for value, copied in cells
            if value in absent
            and (
                any(it in unknown and (copied or it in self._by_word) for it in words[value])
                or self.show_in(value)
            )
        }

    def or_blank(self, text: str) -> str:
        return "" if self.show_in(text) else text

    def blanked(self, note: str) -> str:
        """A note that holds an erased value goes. Any other loses only erased names and numbers."""

        def without(word: re.Match[str]) -> str:
            is_name = len(word[0]) > 2 and not word[0].islower()
            return _ERASED if is_name and self.lone_words([fold(word[0])]) else word[0]

        return _ERASED if self.show_in(note) else re.sub(r"\w+", without, note)

    def without(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(it for it in texts if not self.show_in(it))

    def sentences(self, notes: Iterable[str]) -> list[str]:
        """The notes without erased values, and without any note that quotes a value cut short."""
        return [
            it for it in self.without(notes) if not (self._typed and re.search(r"\.{3}['\"]", it))
        ]

    def lone_words(self, words: Iterable[str]) -> set[str]:
        """Those of these folded words that erased values had and that no record has."""
        return self._lone_words.intersection(words)

    def _has_value(self, words: list[str]) -> bool:
        """Some words in a row are an erased value, with other spaces or in another order."""
        for start in range(len(words) if self._typed else 0):
            letters = ""
            for end in range(start + 1, len(words) + 1):
                letters += words[end - 1]
                keys = [letters]
                if end - start <= _REORDERED_WORDS:
                    keys.append("".join(sorted(words[start:end])))
                if any(self._is_lone(it) for key in keys for it in self._by_letters.get(key, ())):
                    return True
        return False

    def _is_variant(self, words: list[str]) -> bool:
        """The words are a part of an erased value, perhaps shortened or misspelt."""
        return any(
            all(any(_is_alike(word, other) for other in value) for word in words)
            for lone in self.lone_words(it for it in words if len(it) > 2)
            for value in self._by_word[lone]
        )

    def _has_number(self, text: str) -> bool:
        """A long number, such as a phone, with other punctuation or another prefix."""
        for run in _NUMBER.findall(text) if self._numbers else ():
            digits = ""
            for group in re.findall("[0-9]+", run):
                digits = (digits + group).lstrip("0")
                for erased in self._numbers.get(digits[-_FEWEST_DIGITS:], ()):
                    end = erased[-min(len(digits), _STABLE_DIGITS) :]
                    if digits.endswith(end) and not self._found(partial(_holding_digits, end)):
                        return True
        return False

    def _has_date(self, text: str) -> bool:
        return any(
            not readings.isdisjoint(self._dates) and readings.isdisjoint(self._kept_dates)
            for readings in _dates(text)
        )

    @cached_property
    def _kept_dates(self) -> set[Date]:
        found = (pc.struct_field(pc.extract_regex(it, _DATE), "date") for it in self._kept)
        spellings = {it for own in found for it in pc.unique(own).drop_null().to_pylist()}
        return set[Date]().union(*(own for it in spellings for own in _dates(it)))

    @cached_property
    def _lone_words(self) -> set[str]:
        return self._unknown(self._by_word)

    def _unknown(self, words: Iterable[str]) -> set[str]:
        """Those of these folded words that no record has."""
        asked = pa.array(list(set(words)), _LINE)
        for values in self._kept:
            if len(asked):
                asked = asked.filter(pc.invert(pc.is_in(asked, _words(values))))
        return set(asked.to_pylist())

    def _not_kept(self, texts: pa.Array) -> list[str]:
        for values in self._kept:
            texts = texts.filter(pc.invert(pc.is_in(texts, values)))
        return list(texts.to_pylist())

    def _found(self, test: Callable[[pa.Array], pa.Array]) -> bool:
        return any(pc.any(test(values)).as_py() for values in self._kept)


def _is_alike(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    if shorter.isdecimal() or longer.isdecimal():
        return word == other
    is_short_form = longer.startswith(shorter) or shorter == longer[0] + longer[-1]
    return is_short_form or Levenshtein.normalized_similarity(word, other) >= 0.75


def _numbers(text: str) -> Iterator[str]:
    for run in _NUMBER.findall(text):
        if len(digits := re.sub("[^0-9]", "", run).lstrip("0")) >= _FEWEST_DIGITS:
            yield digits


def _dates(text: str) -> Iterator[set[Date]]:
    """The readings of each whole date in a text: with the day first, and with the month first."""
    for written in re.findall(_DATE, text):
        readings = (parse_date(written, day_first) for day_first in (True, False))
        yield {it for it in readings if it and it.possible and it.day}


def _words(values: pa.Array) -> pa.Array:
    """The words of these values as `fold` gives them, which Arrow can do for plain ASCII."""
    unusual = pc.match_substring_regex(values, r"[^ -~]|[&\\]")
    folded = pa.array(list(map(fold, values.filter(unusual).to_pylist())), _LINE)
    plain = pc.replace_substring_regex(values.filter(pc.invert(unusual)), "['`]", "")
    spaced = pc.replace_substring_regex(pc.ascii_lower(plain), "[^a-z0-9]+", " ")
    return pc.list_flatten(pc.split_pattern(pa.concat_arrays([folded, spaced]), " "))


def _holding(text: str, values: pa.Array) -> pa.Array:
    return pc.match_substring(values, text.strip(), ignore_case=True)


def _holding_digits(digits: str, values: pa.Array) -> pa.Array:
    return pc.match_substring_regex(values, _BETWEEN_DIGITS.join(digits))


def _columns(records: Records) -> list[pa.Array]:
    """The cells, ids and sources. Numbers that stand in for ids are no values."""
    own = [] if records.sources is None else [records.sources]
    if own or records.id_column is not None:
        own.append(records.ids)
    columns = [pa.array(it, _LINE) for it in (*own, *(it for _, it in records.cells.items()))]
    return [it.combine_chunks() if isinstance(it, pa.ChunkedArray) else it for it in columns]
