"""Find the party of a ledger: a table whose rows are events, such as payments to suppliers.

A ledger has an amount, and a name that repeats while its amounts or dates change, as those of
duplicates would not. The less the headers say, the more the values have to show.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import pandas as pd
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import cdist

from resolver.core.arrays import Ints
from resolver.core.kinds import Kind
from resolver.settings import Settings
from resolver.tables.column import Column
from resolver.tables.header_parts import part_of
from resolver.tables.normalising.column_profile import ColumnProfile, Event
from resolver.tables.normalising.folding import fold
from resolver.tables.numbered import header_words
from resolver.tables.profiling.ledger_columns import (
    LedgerColumn,
    Money,
    Naming,
    combined,
    looseness,
    repetition,
    variety,
)
from resolver.tables.profiling.ledger_headers import party_noun
from resolver.tables.records import Records

LEAST_ROWS, LEAST_ROWS_WITH_ROLE = 20, 6
# This share of the rows repeat a name. Most donors give once, so plain headers need fewer.
REPEATED, REPEATED_IF_PAID, REPEATED_WITH_ROLE = 0.25, 0.1, 0.03
# A column belongs to the event if this share of a party's further rows have another value in it.
LOOSE = 0.5
# A party's detail changes in at most this share of its further rows.
STEADY = 0.35
# A column in which fewer rows repeat a value names each row.
UNIQUE = 0.15
MOST_TOTALS = 3
# Two spellings of this similarity, out of 100, are probably one name.
ALIKE, MOST_COMPARED = 85, 1500


@dataclass(frozen=True)
class Party:
    """`columns` say what an entity is, its name first. `events` are those of single rows."""

    columns: tuple[str, ...]
    events: Mapping[str, Event]
    sure: bool = True

    @property
    def noun(self) -> str | None:
        return party_noun(self.columns[0])


class Ledger:
    """A table's columns as those of a ledger. `profiles` are each column's own."""

    def __init__(
        self, records: Records, profiles: Sequence[ColumnProfile], settings: Settings
    ) -> None:
        self._records, self._settings = records, settings
        self.columns = [
            LedgerColumn(records.distinct(it.name), it, it.name in settings.total)
            for it in profiles
        ]

    def grouping(self) -> Party | None:
        """The party that a run groups the table by, or None if each row is compared whole."""
        settings = self._settings
        if settings.each_row or settings.one_per_source:
            return None
        if settings.only:
            return self._named([it for it in self.columns if it.name in settings.only])
        party = next(iter(self.parties()), None)
        if party is None or not party.sure:
            return None
        # Whoever asks to compare an amount or an invoice number is looking for duplicate rows.
        asked = {*settings.always_same, *filter(settings.compares, party.events)}
        asked.update(it for it in settings.must_agree if party.events.get(it, "detail") != "detail")
        return party if asked.isdisjoint(party.events) else None

    def parties(self) -> list[Party]:
        """The parties that the table could be grouped by, the likeliest first."""
        if not self._amounts:
            return []
        names = self._names()
        found = []
        for name in names:
            keys, is_first = _keys(name), name is names[0]
            recurs = repetition(keys) >= REPEATED_WITH_ROLE and self._changes(keys) >= LOOSE
            sure = is_first and (
                self._is_asked_for(name, recurs) or (recurs and self._is_sure(name))
            )
            if sure or (recurs and _naming(name) >= Naming.NAMES):
                found.append(replace(self._party(name), sure=sure))
        return found

    def amounts(self) -> list[str]:
        """The columns of money, the likeliest to be totalled first."""
        ranked = sorted(self._amounts, key=lambda it: (-it.money, it.name))
        return [it.name for it in ranked]

    def usual_totals(self) -> list[str]:
        """The few columns that most plainly hold what was paid, in the table's order."""
        best = max((it.money for it in self._amounts), default=None)
        return [it.name for it in self._amounts if it.money is best][:MOST_TOTALS]

    @cached_property
    def _amounts(self) -> list[LedgerColumn]:
        return [it for it in self.columns if it.money]

    @cached_property
    def _dates(self) -> list[LedgerColumn]:
        return [it for it in self.columns if it.is_event_date]

    @cached_property
    def _compared(self) -> list[LedgerColumn]:
        """Without the ignored columns, of which one may be the gold."""
        settings = replace(self._settings, only=())
        return [it for it in self.columns if settings.compares(it.name) is not False]

    def _names(self) -> list[list[LedgerColumn]]:
        """The columns of each name. Of people and organisations, the most varied come first."""
        found = [it for it in self._compared if it.naming]
        names = [[it] for it in found]
        for given in (it for it in found if it.profile.name_part == "given"):
            if parts := [it for it in self._compared if _is_name_part(it, given)]:
                whole = [it for it in self._compared if it is given or it in parts]
                names = [*(it for it in names if not set(it) & set(whole)), whole]

        def rank(name: list[LedgerColumn]) -> tuple[int, int, str]:
            keys, naming = _keys(name), _naming(name)
            # Unknown words can be the finer party, as a journal is beside its publisher.
            is_finer = naming is Naming.WORDS and repetition(keys) >= REPEATED
            coarser = [it for it in found if is_finer and it.naming >= Naming.NAMES]
            if coarser and all(it.naming is Naming.NAMES for it in coarser):
                if any(looseness(keys, it.keys) <= STEADY / 2 for it in coarser):
                    naming = Naming.NAMES
            elif naming is Naming.WORDS and name[0].profile.kind is Kind.CATEGORY:
                naming = Naming.NONE
            # A statement that repeats its owner's name on each line is not grouped by that.
            level = min(naming, Naming.NAMES) if variety(keys) > 2 else -1
            return -level, -variety(keys) * (1 + (naming is Naming.ROLE)), name[0].name

        return sorted(names, key=rank)

    def _changes(self, keys: Ints) -> float:
        """How far the amounts or dates change among the rows of one name."""
        return looseness(keys, self._occasions)

    @cached_property
    def _occasions(self) -> Ints:
        return _keys([*self._amounts, *self._dates])

    def _is_asked_for(self, name: list[LedgerColumn], recurs: bool) -> bool:
        """Whoever asks for totals means the party's, even in a few rows."""
        is_party = recurs or _naming(name) in (Naming.ROLE, Naming.NARRATIVE)
        is_totalled = any(it.totalled for it in self._amounts)
        return is_totalled and is_party and not self._names_each_row(name, Money.PAYMENT, False)

    def _is_sure(self, name: list[LedgerColumn]) -> bool:
        keys, naming = _keys(name), _naming(name)
        money = max(it.money for it in self._amounts)
        is_plain = naming is Naming.ROLE and money >= Money.FIGURE and bool(self._dates)
        if len(keys) < (LEAST_ROWS_WITH_ROLE if is_plain else LEAST_ROWS) or variety(keys) < 3:
            return False
        is_paid = money is Money.PAYMENT and naming is Naming.NAMES
        if not is_plain and repetition(keys) < (REPEATED_IF_PAID if is_paid else REPEATED):
            return False
        if self._names_each_row(name, money, is_plain) or self._sources_overlap():
            return False
        if naming is not Naming.ROLE and self._has_opponent(name[0]):
            return False
        dated = any(looseness(keys, it.keys) >= LOOSE for it in self._dates)
        varied = max(looseness(keys, it.keys) for it in self._amounts if it.money is money)
        # Where most names come once, a few changed dates may be the errors of duplicates.
        if repetition(keys) < REPEATED and not (dated and varied >= STEADY):
            return False
        is_person = any(it.profile.kind is Kind.NAME for it in name)
        is_party = is_person or name[0].profile.kind is Kind.ORGANISATION
        is_party = is_party or naming is Naming.ROLE or "named" in name[0].senses
        if money is Money.PAYMENT:
            return naming >= Naming.NAMES or dated
        if money is Money.FIGURE:
            is_statement = dated and len(self._amounts) == 1 and self._amounts[0].is_marked
            return (is_party or (is_statement and len(self._names()) == 1)) and (
                varied >= LOOSE or naming is Naming.ROLE
            )
        if money is Money.PRICE:
            return dated and varied >= STEADY and (is_person or naming is Naming.ROLE)
        is_misspelled = is_party and len(self._amounts) <= 3 and variants(name[0].column) >= 3
        return dated and varied >= LOOSE and (naming is Naming.ROLE or is_misspelled)

    def _names_each_row(self, name: list[LedgerColumn], money: Money, is_plain: bool) -> bool:
        """Whether another column shows each row to be a thing of its own, as in a catalogue."""
        keys, is_headed = _keys(name), bool(name[0].senses & {"role", "named", "name"})
        for it in self._compared:
            is_contact = it.profile.kind in (Kind.EMAIL, Kind.PHONE, Kind.ADDRESS)
            if it in name or it.filled < 0.5 or not (is_contact or it.is_worded):
                continue
            if repetition(it.keys) >= min(UNIQUE, repetition(keys) / 2):
                # The duplicates of a book have one author, but an item is sold to many stores.
                is_finer = variety(it.keys) > 1.5 * variety(keys)
                if is_finer and not is_headed and looseness(it.keys, keys) <= STEADY:
                    return True
                continue
            # A contract has a title and a payment a description, but a product has a name.
            is_named = is_contact or ("name" in it.senses and money is not Money.PAYMENT)
            is_described = is_plain or (money is Money.PAYMENT and is_headed)
            is_described |= it.naming is Naming.NARRATIVE and bool(self._dates)
            if is_named or not is_described:
                return True
        return False

    def _sources_overlap(self) -> bool:
        """Whether sources tell of the same events, so that their rows are to be paired."""
        if self._records.sources is None or self._settings.reference is not None:
            return False
        sources = pd.factorize(self._records.sources)[0]

        # Two exports of one source may overlap too.
        once = np.unique(combined(self._occasions, sources), return_index=True)[1]

        def shared(keys: Ints, most: float) -> float:
            keys = keys[once]
            rows = pd.Series(sources[once][keys >= 0]).groupby(keys[keys >= 0])
            sizes = rows.size()
            return float(sizes[(rows.nunique() > 1) & (sizes <= most)].sum() / len(keys))

        return any(shared(it.keys, sources.max() + 1) >= 0.2 for it in self._amounts) and all(
            shared(it.keys, np.inf) >= 0.5 for it in self._dates
        )

    def _has_opponent(self, name: LedgerColumn) -> bool:
        """Whether another column has the same names in other rows, as in matches and flights."""
        ours = name.column
        return any(
            ours.counts[np.isin(ours.hashes, it.column.hashes)].sum() > len(ours.codes) / 2
            and looseness(name.keys, it.keys) >= LOOSE
            for it in self._compared
            if it is not name and it.is_worded
        )

    def _party(self, name: list[LedgerColumn]) -> Party:
        keys, listed = _keys(name), self._list_columns
        details = [
            it
            for it in self._compared
            if it not in name and not it.money and not it.is_event_date
            if it in listed or self._settings.compares(it.name) or _is_detail(it, name[0], keys)
        ]
        columns = [*name, *details]
        return Party(tuple(it.name for it in columns), self._events(columns, keys))

    @cached_property
    def _list_columns(self) -> list[LedgerColumn]:
        """The columns that a reference list fills. They describe the party."""
        if self._settings.reference is None:
            return []
        rows = self._records.of_source(self._settings.reference, required=False)
        return [it for it in self.columns if it.column.counts[it.column.codes[rows]].any()]

    def _named(self, columns: list[LedgerColumn]) -> Party | None:
        """The user's columns as a party, if the rows that are equal in them are events."""
        if any(it.money >= Money.PRICE for it in columns):
            return None
        if not (self._amounts or self._dates) or not columns:
            return None
        columns, keys = sorted(columns, key=lambda it: -it.naming), _keys(columns)
        repeated, changes = repetition(keys), self._changes(keys)
        if any(it.money is Money.PAYMENT or it.totalled for it in self._amounts):
            if repeated and changes < STEADY / 2:
                return None
        elif repeated < REPEATED or changes < LOOSE:
            return None
        return Party(tuple(it.name for it in columns), self._events(columns, keys))

    def _events(self, party: list[LedgerColumn], keys: Ints) -> dict[str, Event]:
        """The other columns, less those that are the same in nearly all rows of each party."""
        others = [it for it in self.columns if it not in party and it not in self._list_columns]
        dates = [it for it in others if it in self._dates and it.profile.kind is Kind.DATE]
        # The fullest of the columns that give a day, and else of those that give a year.
        dated = min(
            dates,
            key=lambda it: (
                all(len(it) <= 4 for it in it.sample),
                -round(it.filled, 1),
                "due" in header_words(it.name),
                it.name,
            ),
            default=None,
        )
        return {
            it.name: "amount" if it.money else "date" if it is dated else "detail"
            for it in others
            if it.money or it.is_event_date or not _is_detail(it, party[0], keys)
        }


def variants(column: Column) -> int:
    """How many of the commonest values look like a more common one, with the same digits."""
    texts = [fold(it[:100]) for it in column.values[column.by_frequency[:MOST_COMPARED]]]
    digits = pd.factorize(np.array(["".join(filter(str.isdigit, it)) for it in texts], object))[0]
    alike = cdist(texts, texts, scorer=ratio, score_cutoff=ALIKE, dtype=np.uint8) > 0
    return int(np.tril(alike & (digits[:, None] == digits), -1).any(axis=1).sum())


def _keys(columns: Sequence[LedgerColumn]) -> Ints:
    return reduce(combined, (it.keys for it in columns))


def _naming(name: Sequence[LedgerColumn]) -> Naming:
    return max(it.naming for it in name)


def _is_name_part(column: LedgerColumn, given: LedgerColumn) -> bool:
    """Whether a column holds another part of the name whose first part is in `given`."""
    if column is given or party_noun(column.name) != party_noun(given.name):
        return False
    ours, theirs = part_of(given.name), part_of(column.name)
    if ours and theirs:
        return ours == theirs
    is_second = column.is_worded and "second" in header_words(column.name)
    return is_second or column.profile.name_part == "family"


def _is_detail(column: LedgerColumn, name: LedgerColumn, keys: Ints) -> bool:
    """Whether a column helps to tell the parties apart: an address, a contact or an id.

    A category may be just as steady, but a supplier stays one supplier if it sells something else.
    """
    noun, kind = party_noun(column.name), column.profile.kind
    if noun and noun != party_noun(name.name):
        return False
    is_born = kind is Kind.DATE and bool({"birth", "born", "dob"} & set(header_words(column.name)))
    is_id = kind in (Kind.CODE, Kind.NUMBER) and not column.senses & {"class", "thing"}
    if column.is_address or is_born or kind in (Kind.EMAIL, Kind.PHONE):
        fits = variety(column.keys) > 1
    else:
        # An id has about as many values as the parties that have one.
        fits = is_id and 2 * variety(column.keys) >= variety(keys[column.keys >= 0]) > 2
    repeats = repetition(np.where(column.keys >= 0, keys, -1)) > 0
    return fits and repeats and looseness(keys, column.keys) <= STEADY
