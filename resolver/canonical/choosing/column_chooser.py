"""The chooser of one column's values as typed, which also has to choose among spellings."""

import html
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.canonical.centroid import length_ranks
from resolver.canonical.choosing.chooser import Chooser, Key
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.choosing.lazy_forms import LazyForms
from resolver.canonical.choosing.shortening import (
    TEXTUAL,
    folded_start,
    folded_starts,
    is_partial,
    rare_shares,
)
from resolver.canonical.choosing.value_index import ValueIndex
from resolver.canonical.rules import ColumnRule
from resolver.core.arrays import Bools, Floats, Ints, Strings
from resolver.core.kinds import Kind
from resolver.settings import Rule
from resolver.tables.normalising.damage import are_damaged, repaired
from resolver.tables.normalising.dates import parse_date
from resolver.tables.texts import TYPE, flags, matches


class ColumnChooser(Chooser):
    """Chooses for the entities, or for the groups of another `index` of the column's values."""

    def __init__(
        self, entities: Entities, name: str, common_words: str = "", index: ValueIndex | None = None
    ) -> None:
        self.entities, self.common_words = entities, common_words
        self.column, self.profile = entities.records.distinct(name), entities.profiles[name]
        super().__init__(index or entities.value_index(name), self.column.values)
        self.kind = self.profile.kind
        texts = self.column.texts
        self._folded = LazyForms(
            self.column, folded_start, lambda it: folded_starts(texts.take(it))
        )
        self._trimmed = LazyForms(
            self.column, lambda it: trim(repaired(it)), lambda it: _already_trim(texts.take(it))
        )

    def priority(self, rule: ColumnRule) -> Floats | None:
        return self.entities.priority(self.column.name, rule)

    def support(self) -> Floats:
        return self.entities.support

    def rarity(self, codes: Ints) -> Floats:
        return rare_shares(pa.array(self.forms(codes), TYPE), self.common_words)

    def forms(self, codes: Ints) -> Strings:
        return self.entities.forms(self.column.name)(self.index_codes[codes])

    def folded(self, codes: Ints) -> Strings:
        return self._folded(self.index_codes[codes])

    def trimmed(self, codes: Ints) -> Strings:
        return self._trimmed(self.index_codes[codes])

    def kinds(self, codes: Ints) -> Iterable[Kind]:
        return repeat(self.kind)

    def textual(self, codes: Ints) -> Bools:
        return np.full(len(codes), self.kind in TEXTUAL)

    def partial(self, codes: Ints) -> Bools:
        profile = self.profile
        found = np.fromiter(map(is_partial, self.forms(codes), self.kinds(codes)), bool, len(codes))
        if self.kind is Kind.DATE:  # A weak 1 January has the form of a year, but it has a day.
            values = self.values[codes[found]]
            dates = (parse_date(it, profile.day_first, profile.last_year) for it in values)
            found[found] = [date is not None and not date.day for date in dates]
        return found

    def _count_keys(self, name: str) -> Iterator[tuple[str, Key]]:
        yield name, self._lack_of_majority  # Settles most cells without normalising a value.
        yield name, self._lack_of_votes
        yield "damage", self._per_value(lambda it: self._damaged(it) * 1.0)
        yield from super()._count_keys("spelling")

    def _last_keys(self) -> Iterator[tuple[str, Key]]:
        # Values are ordered before their spellings are, as in the joint step.
        yield "tidy", self._as_typed(lambda it: html.unescape(it).isascii())
        yield from super()._last_keys()
        yield "tidy", self._as_typed(untidiness)
        if self.kind in TEXTUAL:
            yield "tidy", self._as_typed(str.isupper)
        yield "alphabet", self._per_value(lambda it: length_ranks(self.values[it]))

    def _improvements(self, rule: ColumnRule) -> Iterator[tuple[str, Callable[[Ints], Ints]]]:
        if rule.rule is Rule.VOTE and self.profile.weak and self.kind in (Kind.PHONE, Kind.EMAIL):
            yield "own", self._unshared
        if rule.rule is Rule.VOTE and self.kind in (Kind.CODE, Kind.PHONE, Kind.EMAIL):
            yield "whole", self._whole
        yield from super()._improvements(rule)
        if not rule.ranks_records:
            yield "repair", self._undamaged

    def _as_typed(self, measure: Callable[[str], float]) -> Key:
        return self._per_value(lambda it: self._measured(measure, self.values[it]))

    def _lack_of_majority(self, at: Ints) -> Floats:
        tied = self.candidates.where(at)
        return (2 * tied.counts <= np.bincount(tied.groups, tied.counts)[tied.groups]).astype(float)

    def _lack_of_votes(self, at: Ints) -> Floats:
        """Minus the votes; 0 in a cell of two candidates, whose counts are equal by now."""
        _, sizes = self.candidates.where(at).runs()
        several = np.repeat(sizes > 2, sizes)
        lack = np.zeros(len(at))
        lack[several] = -self.votes(at[several])
        return lack

    def _shared(self, codes: Ints) -> Bools:
        weak = set(map(self.entities.forms(self.column.name).of_value, self.profile.weak))
        return np.fromiter(map(weak.__contains__, self.forms(codes)), bool, len(codes))

    def _unshared(self, best: Ints) -> Ints:
        """The entity's own phones or emails, where the winner is one that strangers share."""
        rivals, codes, _ = self._rivals(best, self._shared)
        own: Ints = rivals[~self._shared(codes)]
        return own

    def _remnant(self, codes: Ints) -> Bools:
        """Whether each value is masked or rounded, and so has no comparing form."""
        texts = self.column.texts.take(self.index_codes[codes])
        found = flags(pc.match_substring_regex(texts, r"(?i)[*•●#]|x[ ().-]*x|\de[+\d]"))
        found[found] = self.forms(codes[found]) == ""
        return found

    def _whole(self, best: Ints) -> Ints:
        """The values that have all their characters, where the winner does not."""
        rivals, codes, _ = self._rivals(best, self._remnant)
        whole: Ints = rivals[~self._remnant(codes)]
        return whole

    def _damaged(self, codes: Ints) -> Bools:
        return are_damaged(self.column.texts.take(self.index_codes[codes]))

    def _undamaged(self, best: Ints) -> Ints:
        """The sound spellings of each winner that is damaged text."""
        rivals, own, winner = self._rivals(best, self._damaged)
        sound: Ints = rivals[(self.forms(own) == self.forms(winner)) & ~self._damaged(own)]
        return sound


def trim(value: str) -> str:
    """Without stray spaces, HTML entities and decomposed accents, which only add length."""
    return unicodedata.normalize("NFC", " ".join(html.unescape(value).split()))


def _already_trim(values: pa.Array) -> pa.Array:
    """The values that are ASCII words without "&" between single spaces; null for the others."""
    return pc.if_else(matches(values, "[!-%'-~]+(?: [!-%'-~]+)*"), values, None)


def untidiness(value: str) -> float:
    """A penalty: 4 if `trim` changes the value, 2 for one letter case, 1 for no accents."""
    one_case = (value.isupper() and len(value) > 4 and not any(map(str.isdigit, value))) or (
        value.islower() and "@" not in value
    )
    return 4 * (value != trim(value)) + 2 * one_case + value.isascii()
