"""What each column could be in a ledger: an amount, a date, a party's name or a party's detail."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from resolver.core.arrays import Ints
from resolver.core.kinds import Kind
from resolver.tables.column import Column
from resolver.tables.header_parts import is_coordinate
from resolver.tables.normalising.amounts import is_currency, read_amount
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.narratives import without_references
from resolver.tables.numbered import header_words
from resolver.tables.profiling.ledger_headers import WORDED, is_address, senses

SAMPLE_SIZE = 200
_CENTS = re.compile(r"\d[.,]\d\d(?!\d)")
_WORD = re.compile(r"[^\W\d]{2}")


class Money(IntEnum):
    """How plainly a column holds what was paid."""

    NONE = 0
    CENTS = 1
    """Numbers with two decimals, under a header that says nothing."""
    PRICE = 2
    """A price or a salary, which a thing or a person may simply have."""
    FIGURE = 3
    """A total, a value, or numbers with a currency."""
    PAYMENT = 4


class Naming(IntEnum):
    """How plainly a column names a party."""

    NONE = 0
    NARRATIVE = 1
    """A description, in which a bank statement names the merchant."""
    WORDS = 2
    NAMES = 3
    """People or organisations, by the header or by the values."""
    ROLE = 4
    """One side of a payment, by the header: a supplier, a donor."""


@dataclass(frozen=True, eq=False)
class LedgerColumn:
    column: Column
    profile: ColumnProfile
    totalled: bool = False
    """Whether the user asked for its total."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def senses(self) -> frozenset[str]:
        return senses(self.name)

    @cached_property
    def sample(self) -> list[str]:
        return [it for it in self.column.sample(SAMPLE_SIZE) if not self.profile.is_placeholder(it)]

    @property
    def filled(self) -> float:
        return float(self.column.counts.sum() / max(len(self.column.codes), 1))

    @cached_property
    def keys(self) -> Ints:
        """For each row a number for its value, whatever its case and punctuation; -1 for none."""
        texts = self.column.texts
        if self.naming is Naming.NARRATIVE:
            texts = without_references(texts)
        if self.profile.kind in (*WORDED, Kind.ADDRESS, Kind.EMAIL, Kind.PHONE):
            texts = pc.replace_substring_regex(pc.utf8_lower(texts), r"[^\pL\pM\pN]+", "")
        numbers = np.asarray(texts.dictionary_encode().indices, np.int64)
        return np.where(np.asarray(pc.equal(texts, "")), -1, numbers)[self.column.codes]

    @cached_property
    def money(self) -> Money:
        return max(self._money, Money.FIGURE) if self.totalled else self._money

    @cached_property
    def _money(self) -> Money:
        words = header_words(self.name)
        # The last word says what is counted: "Invoice number", but "Year-end amount".
        is_other = "measure" in self.senses and not senses("".join(words[-1:])) & _MONEY.keys()
        if self.profile.kind is Kind.DATE and not self.senses & _MONEY.keys():
            return Money.NONE
        if is_other or is_coordinate(self.name) or "lifetime" in words:
            return Money.NONE
        amounts = [it for it in map(read_amount, self.sample) if it]
        if not amounts or len(amounts) < 0.7 * len(self.sample):
            return Money.NONE
        if 2 * sum(bool(it.unit) and not is_currency(it.unit) for it in amounts) > len(amounts):
            return Money.NONE
        cents = 2 * sum(bool(_CENTS.search(it)) for it in self.sample) > len(self.sample)
        marked = self.is_marked
        by_header = next((it for sense, it in _MONEY.items() if sense in self.senses), None)
        is_label = self.profile.kind in (Kind.CODE, Kind.ROW_ID) and not (cents or marked)
        if is_label and not {"amount", "amt"} & set(words):  # "Invoice", "VAT"
            return Money.NONE
        return by_header or (Money.FIGURE if marked else Money.CENTS if cents else Money.NONE)

    @property
    def is_marked(self) -> bool:
        """Whether most of its values are amounts with a unit, or with CR or DR."""
        amounts = [it for it in map(read_amount, self.sample) if it]
        return 2 * sum(bool(it.unit or it.side) for it in amounts) > len(amounts)

    @property
    def is_event_date(self) -> bool:
        """Whether it may say when something happened, unlike a birth date or a time of editing."""
        dated = self.profile.kind is Kind.DATE or (
            "period" in self.senses and self.profile.kind in (Kind.CODE, Kind.CATEGORY, Kind.NUMBER)
        )
        return dated and not self.money and "static" not in self.senses

    @property
    def is_address(self) -> bool:
        by_header = is_address(self.name) and not self.senses & _NOT_ADDRESS
        return by_header or self.profile.kind is Kind.ADDRESS

    @cached_property
    def is_worded(self) -> bool:
        words = sum(bool(_WORD.search(it)) for it in self.sample)
        return self.profile.kind in WORDED and 2 * words > len(self.sample) and not self.money

    @cached_property
    def naming(self) -> Naming:
        if not self.is_worded or self.filled < 0.5 or self.is_address or self.is_event_date:
            return Naming.NONE
        # "Supplier type" and "Vendor item" name no party, but "Service provider" does.
        last = senses("".join(header_words(self.name)[-1:]))
        if self.senses & {"class", "place", "measure"} and not last & {"role", "named"}:
            return Naming.NONE
        if "role" in self.senses and "thing" not in last:
            return Naming.ROLE
        if "named" in self.senses and "narrative" not in last:
            return Naming.NAMES
        if "narrative" in self.senses and "thing" not in self.senses:
            return Naming.NARRATIVE
        if self.senses & {"thing", "payment"}:  # "Project name", "Contract name"
            return Naming.NONE
        is_name = self.profile.kind in (Kind.NAME, Kind.ORGANISATION) or "name" in self.senses
        return Naming.NAMES if is_name else Naming.WORDS


_MONEY = {"payment": Money.PAYMENT, "price": Money.PRICE, "figure": Money.FIGURE}
_NOT_ADDRESS = {"narrative", "thing", "payment"}


def combined(one: Ints, other: Ints) -> Ints:
    """Keys for the pairs of two columns' keys; -1 where both are."""
    pairs = pd.factorize(one * (other.max(initial=0) + 2) + other + 1)[0]
    return np.where((one < 0) & (other < 0), -1, pairs)


def variety(keys: Ints) -> int:
    """The number of distinct values."""
    return int(np.count_nonzero(np.bincount(keys[keys >= 0])))


def repetition(keys: Ints) -> float:
    """The share of the filled rows that repeat an earlier row's value."""
    return 1 - variety(keys) / filled if (filled := int((keys >= 0).sum())) else 0


def looseness(keys: Ints, other: Ints) -> float:
    """Of the rows that repeat a key, the share that lack that key's usual value in `other`."""
    rows = np.flatnonzero((keys >= 0) & (other >= 0))
    width = int(other.max(initial=0)) + 1
    pairs, counts = np.unique(keys[rows].astype(np.int64) * width + other[rows], return_counts=True)
    commonest = np.zeros(int(keys.max(initial=0)) + 1, dtype=np.int64)
    np.maximum.at(commonest, pairs // width, counts)
    return float((len(rows) - commonest.sum()) / max(len(rows) - np.count_nonzero(commonest), 1))
