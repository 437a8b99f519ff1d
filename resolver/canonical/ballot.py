"""One column's disputed cells, and the winner of each under a rule.

A rule is a list of keys. Each key keeps the candidates of a cell that are lowest by it, and a key
is computed only for the cells that are still tied.
"""

import html
import unicodedata
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from resolver.arrays import Bools, Floats, Ints, Strings, expand
from resolver.canonical.centroid import Tally, average_costs, lowest, shortlist, tally, winners
from resolver.canonical.entities import Entities
from resolver.canonical.rules import ColumnRule
from resolver.canonical.shortening import WORDY, folded_start, is_partial, shortens, spells_out
from resolver.settings import Costs, Rule
from resolver.tables.normalise import form_of

Key = Callable[[Ints], Floats]


class _Derived:
    """A function of each value, worked out when it is first asked for."""

    def __init__(self, values: Strings, derive: Callable[[str], str]) -> None:
        self.values, self.derive = values, derive
        self.derived: Strings = np.full(len(values), "", object)
        self.known = np.zeros(len(values), bool)

    def __call__(self, codes: Ints) -> Strings:
        wanted = np.zeros_like(self.known)
        wanted[codes] = True
        new = np.flatnonzero(wanted & ~self.known)
        self.derived[new] = list(map(self.derive, self.values[new]))
        self.known[new] = True
        return self.derived[codes]


class Ballot:
    """`candidates` tallies the cells with several values; keys take positions in it."""

    def __init__(self, entities: Entities, name: str, common_words: str = "") -> None:
        self.entities = entities
        self.column = entities.columns[name]
        self.profile = entities.profiles[name]
        self.common_words = common_words
        whole = tally(entities.labels, self.column.codes, np.ones_like(entities.labels))
        _, sizes = whole.runs()
        several = np.repeat(sizes > 1, sizes)
        self.unanimous, disputed = whole.where(~several), whole.where(several)
        # Candidates have codes of their own, so that only their values are worked on.
        self.column_codes, codes = np.unique(disputed.codes, return_inverse=True)
        self.values: Strings = self.column.values[self.column_codes]
        self.candidates = Tally(disputed.groups, codes, disputed.counts)
        self._forms = _Derived(self.values, form_of(self.profile))
        self._folded = _Derived(self.values, folded_start)
        self._trimmed = _Derived(self.values, _trim)

    def elect(self, rule: ColumnRule) -> Ints:
        """The position of each disputed cell's winner."""
        return self.elect_with_reasons(rule)[0]

    def elect_with_reasons(self, rule: ColumnRule) -> tuple[Ints, list[str]]:
        """The winners, and the names of the keys that put some candidate out."""
        everyone = np.arange(len(self.candidates.codes))
        best, reasons = self._narrow(everyone, rule)
        if rule.completes and len(fuller := self._completions(best)):
            groups = self.candidates.groups
            better, _ = self._narrow(fuller, rule)
            best[np.searchsorted(groups[best], groups[better])] = better
            reasons = ["completion"]
        return best, reasons

    def codes(self, rule: ColumnRule) -> Ints:
        """Per entity, the column's code of the chosen value, or -1."""
        chosen = np.full(self.entities.count, -1, np.int64)
        chosen[self.unanimous.groups] = self.unanimous.codes
        best = self.candidates.where(self.elect(rule))
        chosen[best.groups] = self.column_codes[best.codes]
        return chosen

    def distances(self, costs: Costs, at: Ints) -> Floats:
        """The average edit cost to the whole cell; infinite beyond a large cell's shortlist."""
        groups = self.candidates.groups
        wanted = np.zeros(self.entities.count, bool)
        wanted[groups[at]] = True
        listed = shortlist(self.candidates.where(wanted[groups]), self.values)
        distances = np.full(len(groups), np.inf)
        self._trimmed(listed.codes)
        found = average_costs(listed, self._trimmed.derived, costs)
        distances[self._positions(listed.groups, listed.codes)] = found
        return distances[at]

    def votes(self, at: Ints) -> Floats:
        """Per candidate, the records that have it in any of the spellings among `at`."""
        candidates = self.candidates.where(at)
        distinct, local = np.unique(candidates.codes, return_inverse=True)
        forms = self._forms(distinct)
        codes, pools = pd.factorize(np.where(forms == "", self.values[distinct], forms))
        _, pool = np.unique(candidates.groups * len(pools) + codes[local], return_inverse=True)
        return np.bincount(pool, candidates.counts).astype(np.float64)[pool]

    def _narrow(self, alive: Ints, rule: ColumnRule) -> tuple[Ints, list[str]]:
        reasons: list[str] = []
        for name, key in self._keys(rule):
            _, sizes = self.candidates.where(alive).runs()
            tied = np.repeat(sizes > 1, sizes)
            if not tied.any():
                return alive, reasons
            keep = ~tied
            keep[tied] = lowest(self.candidates.groups[alive[tied]], key(alive[tied]))
            reasons += [] if keep.all() else [name]
            alive = alive[keep]
        best = alive[winners(self.candidates.where(alive), self.values, [])]
        return best, reasons + (["alphabet"] if len(best) < len(alive) else [])

    def _keys(self, rule: ColumnRule) -> Iterator[tuple[str, Key]]:
        if (priority := self.entities.priority(rule)) is not None:
            yield "rule", lambda at: self._least_of_records(priority)[at]
        if rule.rule is Rule.LONGEST:
            yield "rule", lambda at: -self._per_value(len, self._trimmed, at)
        if rule.rule is Rule.CENTROID:
            yield "rule", lambda at: self.distances(rule.costs, at)
        counting = "rule" if rule.rule is Rule.VOTE else "count"
        yield counting, self._lack_of_majority  # Settles most cells without normalising a value.
        yield counting, self._lack_of_votes
        yield "spelling", lambda at: -self.candidates.counts[at]
        if self.profile.kind in WORDY:
            yield "fuller", self._shortness
        yield "common", self._rarity
        if rule.rule is not Rule.CENTROID:
            yield "distance", lambda at: self.distances(Costs(), at)
        yield "support", lambda at: self._least_of_records(-self.entities.support)[at]
        yield "tidy", lambda at: self._per_value(_untidiness, self.values.take, at)

    def _lack_of_majority(self, at: Ints) -> Floats:
        tied = self.candidates.where(at)
        return (2 * tied.counts <= np.bincount(tied.groups, tied.counts)[tied.groups]).astype(float)

    def _lack_of_votes(self, at: Ints) -> Floats:
        """Two candidates without a majority are level, whether or not they are one value."""
        _, sizes = self.candidates.where(at).runs()
        several = np.repeat(sizes > 2, sizes)
        lack = np.zeros(len(at))
        lack[several] = -self.votes(at[several])
        return lack

    def _per_value(
        self, measure: Callable[[str], float], texts: Callable[[Ints], Strings], at: Ints
    ) -> Floats:
        distinct, local = np.unique(self.candidates.codes[at], return_inverse=True)
        return np.fromiter(map(measure, texts(distinct)), np.float64, len(distinct))[local]

    def _shortness(self, at: Ints) -> Floats:
        """1 for a candidate that only shortens the longest of those it is tied with."""
        tied = self.candidates.where(at)
        distinct, local = np.unique(tied.codes, return_inverse=True)
        folded = self._folded(distinct)
        longest = winners(Tally(tied.groups, local, tied.counts), folded, [])
        texts = folded[local]
        return np.fromiter(map(shortens, texts, texts[longest].repeat(tied.runs()[1])), np.float64)

    def _rarity(self, at: Ints) -> Floats:
        common = set(self.common_words.split())

        def share_of_rare_words(text: str) -> float:
            words = text.split()
            return sum(word not in common for word in words) / len(words) if words else 1

        return self._per_value(share_of_rare_words, self._folded, at)

    def _least_of_records(self, per_record: Floats) -> Floats:
        """Per candidate, the lowest figure among the records that hold it."""
        disputed = np.zeros(self.entities.count, bool)
        disputed[self.candidates.groups] = True
        rows = np.flatnonzero(disputed[self.entities.labels] & (self.column.codes >= 0))
        codes = np.searchsorted(self.column_codes, self.column.codes[rows])
        least = np.full(len(self.candidates.codes), np.inf)
        np.minimum.at(least, self._positions(self.entities.labels[rows], codes), per_record[rows])
        return least

    def _positions(self, groups: Ints, codes: Ints) -> Ints:
        cells = self.candidates.groups * len(self.values) + self.candidates.codes
        return np.searchsorted(cells, groups * len(self.values) + codes)

    def _completions(self, best: Ints) -> Ints:
        """The candidates that spell out their cell's winner."""

        def partial(value: str) -> bool:
            return is_partial(value, self.profile)

        cells = np.flatnonzero(self._per_value(partial, self.values.take, best))
        starts, sizes = self.candidates.runs()
        cell, place = expand(sizes[cells])
        rivals = starts[cells][cell] + place
        codes = self.candidates.codes
        pairs = zip(self._forms(codes[rivals]), self._forms(codes[best[cells]][cell]), strict=True)
        fuller: Bools = np.array([spells_out(*pair, self.profile.kind) for pair in pairs], bool)
        return rivals[fuller]


def _trim(value: str) -> str:
    """Stray spaces, HTML entities and decomposed accents must not make a value the fullest."""
    return unicodedata.normalize("NFC", " ".join(html.unescape(value).split()))


def _untidiness(value: str) -> float:
    """What `_trim` removes counts most, then a single letter case, then the lack of accents."""
    one_case = (value.isupper() and len(value) > 4 and not any(map(str.isdigit, value))) or (
        value.islower() and "@" not in value
    )
    return 4 * (value != _trim(value)) + 2 * one_case + value.isascii()
