"""Records as a matrix of value numbers. A record is one row of it, and so is a canonical record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from resolver.core.arrays import Floats, Ints, Strings, expand, offsets, scramble
from resolver.core.compiled import kernel
from resolver.core.kinds import Kind
from resolver.core.threads import map_columns
from resolver.matching.comparing.spellings import Spellings, numbered, with_spellings
from resolver.matching.comparing.values import Hashes, Values, pack
from resolver.tables.normalising.forms import MEMBERS, generations, normalise, normalise_column
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records
from resolver.tables.texts import TYPE, flags, matches

# Text past this length adds time, and next to nothing about what a record refers to.
COMPARED_CHARACTERS = 600
DAYS_A_YEAR = 365.25
_MOMENT = r"^(?P<y>\d{4})(?: (?P<m>\d\d))?(?: (?P<d>\d\d))?(?: (?P<h>\d\d)(?P<i>\d\d)\d\d)?$"
# Up to this many values are normalised one by one, which is then quicker.
FEW_VALUES = 40
Cells = tuple[Ints, pa.Array]
"""Each record's place among some texts, or -1, and those texts."""


@dataclass(frozen=True, eq=False)
class Encoded:
    """`codes[record, column]` is a value's number, or -1 where the cell is no evidence."""

    profiles: tuple[ColumnProfile, ...]
    codes: Ints
    sources: Ints
    """A number for each record's source, or -1."""
    texts: Strings
    values: Values
    column: Ints
    """The column of each value."""
    number: Floats
    """A number's size, or about how many days after 1970 a date is; else NaN."""
    generation: Ints
    """For a name that ends in Sr, Jr or the like, a number for that; else -1."""
    spellings: Spellings | None
    """None where every cell holds one value, in ASCII."""
    share: float = 1
    """As `Records.share`. The limits on work are for the whole table."""

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Ints) -> "Encoded":
        """These records, with the values numbered as before."""
        return replace(self, codes=self.codes[rows], sources=self.sources[rows])

    def cells(self) -> tuple[Ints, Ints]:
        """The record and the value of each cell that is evidence, by record."""
        rows, columns = np.nonzero(self.codes >= 0)
        return rows, self.codes[rows, columns]

    def spelled_out(self, romanised: bool = True) -> tuple[Ints, "Encoded"]:
        """A row of single values for each way to write each record, after the record of each."""
        if self.spellings is None:
            return np.arange(len(self)), self
        owner, codes = self.spellings.rows(self.codes, romanised)
        return owner, replace(self, codes=codes, sources=self.sources[owner])

    def count_values(self, weights: Floats | None = None) -> Floats:
        """How many records hold each value, or the sum of these records' weights."""
        counts = np.zeros(len(self.texts) + 1)
        each = np.ones(len(self)) if weights is None else weights.astype(float)
        _count(np.ascontiguousarray(self.codes, np.int32), each, counts)
        return counts[1:]

    def value_keys(self, which: Ints | slice = slice(None)) -> Hashes:
        """A hash of each of these values, by default all, together with its column."""
        scopes = scramble(np.arange(len(self.profiles)))
        return self.values.value_hash[which] ^ scopes[self.column[which]]

    def word_keys(self) -> Hashes:
        """A hash of each word together with its column."""
        scopes = scramble(~np.arange(len(self.profiles)))[self.column]
        return self.values.word_hash ^ np.repeat(scopes, self.values.word_counts)

    def record_keys(self) -> Hashes:
        """A hash of each record's normalised values."""
        keys = np.append(scramble(self.value_keys()), np.uint64(0))
        return sum((keys[column] for column in self.codes.T), np.zeros(len(self), np.uint64))


@kernel
def _count(codes: Ints, weights: Floats, counts: Floats) -> None:
    for row in range(len(codes)):
        for value in codes[row]:
            counts[value + 1] += weights[row]


def evidence_columns(profiles: Sequence[ColumnProfile]) -> tuple[ColumnProfile, ...]:
    """The columns to compare, in an order that does not depend on the table's."""
    used = (it for it in profiles if it.evidence and compared_as(it) == it.name)
    return tuple(sorted(used, key=lambda profile: (profile.name.casefold(), profile.name)))


def compared_as(profile: ColumnProfile) -> str:
    """The name of the column in which this one's values are compared."""
    return profile.other_name_of or profile.same_as or profile.name


def encode(records: Records, profiles: Sequence[ColumnProfile]) -> Encoded:
    """Normalise each distinct value once. Values are numbered by column, then alphabetically."""
    parts: dict[str, list[ColumnProfile]] = {it.name: [] for it in evidence_columns(profiles)}
    for profile in profiles:
        if profile.evidence and profile.name in records.cells:
            parts.get(compared_as(profile), []).append(profile)
    profiles = evidence_columns(profiles)
    columns = map_columns(
        lambda it: with_spellings(*_as_one(records, parts[it])), [*parts], records.cells
    )
    counts = np.array([len(texts) for _, texts, _ in columns], dtype=np.int64)
    codes = np.empty((len(records), len(profiles)), dtype=np.int32)
    for column, ((own, _, _), first) in enumerate(zip(columns, offsets(counts), strict=False)):
        codes[:, column] = np.where(own < 0, -1, own + first)
    kinds = [(own, it.kind) for it, (_, own, _) in zip(profiles, columns, strict=True)]
    texts = pa.chunked_array([_shortened(own) for own, _ in kinds], TYPE).to_numpy()
    return Encoded(
        profiles,
        codes,
        source_numbers(records),
        texts.astype(np.dtypes.StringDType()),  # A third of the memory of Python's strings.
        pack(texts.tolist()),
        expand(counts)[0].astype(np.int32),
        np.concatenate([np.empty(0), *(_numbers(*it) for it in kinds)]),
        np.concatenate([np.empty(0, np.int8), *(_generations(*it) for it in kinds)]),
        Spellings.join([it for _, _, it in columns], counts),
        records.share,
    )


def _as_one(records: Records, profiles: list[ColumnProfile]) -> Cells:
    """The parts of one value are joined by spaces, and further values as members of a set."""

    def normalised(profile: ColumnProfile) -> Cells:
        column = records.distinct(profile.name)
        if len(column.values) <= FEW_VALUES:
            places, texts = numbered(pa.array(normalise(column.values.tolist(), profile), TYPE))
        else:
            places, texts = numbered(normalise_column(column, profile))
        return places[column.codes], texts

    if not profiles:
        return np.full(len(records), -1), pa.array([], TYPE)
    profiles = sorted(profiles, key=lambda it: (it.name_part != "given", it.name))
    parts = [normalised(it) for it in profiles if not (it.in_set or it.other_name_of)]
    members = [normalised(it) for it in profiles if it.in_set or it.other_name_of]
    return _joined([_joined(parts, " "), *members] if parts else members, MEMBERS)


def _joined(columns: list[Cells], separator: str) -> Cells:
    """Each record's distinct values in these columns. Members are put in alphabetical order."""
    if len(columns) == 1:
        return columns[0]
    starts = offsets(np.array([len(texts) for _, texts in columns]))
    places, texts = numbered(pa.concat_arrays([it.cast(TYPE) for _, it in columns]))
    cells = [np.where(it < 0, -1, it + at) for (it, _), at in zip(columns, starts, strict=False)]
    held = np.append(places, -1)[np.stack(cells, axis=1)]
    if separator == MEMBERS:
        held.sort(axis=1)
    held[:, 1:][held[:, 1:] == held[:, :-1]] = -1
    rows = pa.LargeListArray.from_arrays(
        offsets((held >= 0).sum(axis=1)), texts.take(held[held >= 0])
    )
    return numbered(pc.binary_join(rows, pa.scalar(separator, TYPE)))


def _shortened(texts: pa.Array) -> pa.Array:
    if (pc.max(pc.binary_length(texts)).as_py() or 0) <= COMPARED_CHARACTERS:
        return texts
    return pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(texts, 0, COMPARED_CHARACTERS))


def _numbers(texts: pa.Array, kind: Kind) -> Floats:
    def floats(written: pa.Array, pattern: str) -> Floats:
        numbers = pc.if_else(matches(written, pattern), written, None).cast(pa.float64())
        return np.asarray(numbers.to_numpy(zero_copy_only=False))

    if kind is Kind.DATE:
        parts = [it.fill_null("") for it in pc.extract_regex(texts, _MOMENT).flatten()]
        year, *rest = (
            floats(it, r"\d+") - first for it, first in zip(parts, (1970, 1, 1, 0, 0), strict=True)
        )
        days = np.nan_to_num(rest).T @ [DAYS_A_YEAR / 12, 1, 1 / 24, 1 / 1440]
        return np.asarray(DAYS_A_YEAR * year + days)
    if kind is not Kind.NUMBER:
        return np.full(len(texts), np.nan)
    numbers = floats(texts, r"-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _generations(texts: pa.Array, kind: Kind) -> Ints:
    if kind is not Kind.NAME:
        return np.full(len(texts), -1, np.int8)
    endings = [flags(pc.ends_with(texts, f" {word}")) for word in generations()]
    return np.select(endings, list(generations().values()), -1).astype(np.int8)


def source_numbers(records: Records) -> Ints:
    """A number for each record's source, or -1."""
    if records.sources is None:
        return np.full(len(records), -1)
    return np.where(records.sources == "", -1, pd.factorize(records.sources, sort=True)[0])
