"""What is known about one column: all that is needed to normalise its values, old or new."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal

import pyarrow as pa

from resolver.core.arrays import Bools
from resolver.core.kinds import Kind, NamePart
from resolver.tables.column import Column
from resolver.tables.normalising.dates import LAST_YEAR
from resolver.tables.normalising.placeholders import key, known_placeholder, may_be_placeholders
from resolver.tables.normalising.wordlists import words

Event = Literal["amount", "date", "detail"]
"""What a column says of a ledger's row. The one "date" is that on which the event happened."""


@dataclass(frozen=True)
class ColumnProfile:
    """A placeholder is no evidence and never canonical; a weak value is only no evidence."""

    name: str
    kind: Kind = Kind.TEXT
    evidence: bool = True
    placeholders: tuple[str, ...] = ()
    weak: tuple[str, ...] = ()
    name_part: NamePart | None = None
    reason: str = ""
    # Whether the word lists apply besides `placeholders`: not once a user has given their own.
    usual_placeholders: bool = True
    # The doubtful words, as typed, that are real values here: the family name Null.
    real_words: tuple[str, ...] = ()
    day_first: bool = True
    last_year: int = LAST_YEAR
    # Whether 1 January stands for "some day that year".
    weak_new_year: bool = False
    decimal_comma: bool = False
    # The unit to which a column of numbers converts its quantities.
    unit: str = ""
    # The regions whose numbering plans the column's national phone numbers follow.
    phone_regions: tuple[str, ...] = ()
    # How many last digits are compared, in a column that is mostly masked.
    shown_digits: int = 0
    # The column of names to which this one adds other names: aliases, or the original script.
    other_name_of: str | None = None
    # The column with which this one is compared as one: another source's, or the first of a set.
    same_as: str | None = None
    # Whether it is one of several numbered columns, any of which may hold a given value.
    in_set: bool = False
    # The column in which other sources hold the same thing. Both get the same canonical values.
    paired_with: str | None = None
    # Whether the user made that pair. Entities then have only the other column.
    merged: bool = False
    # Set if the table is grouped by its party, and this column describes the row and not the party.
    event: Event | None = None
    # Whether it names the party as a bank statement does, among dates and reference numbers.
    narrative: bool = False
    # Whether amounts marked DR are negative, as they are where none is marked CR.
    debit_negative: bool = False
    # The column that says whether each of this column's amounts is a debit or a credit.
    side_column: str | None = None

    def is_placeholder(self, value: str) -> bool:
        """Whether a cell is blank or stands for a missing value."""
        text = key(value)
        if text in self._keys:
            return True
        if not self.usual_placeholders:
            return not value.strip()
        if text in words("doubtful"):
            return value.strip() not in self.real_words
        return known_placeholder(self.kind)(text)

    def placeholders_in(self, column: Column) -> Bools:
        """`is_placeholder` of each distinct value. It is worked out once, and is read-only."""
        if self not in column.placeholders:
            found = self.placeholders_among(column.texts)
            found.flags.writeable = False
            column.placeholders[self] = found
        return column.placeholders[self]

    def placeholders_among(self, values: pa.Array) -> Bools:
        """`is_placeholder` of each value."""
        found = may_be_placeholders(values, self.kind, self._keys)
        found[found] = list(map(self.is_placeholder, values.filter(found).to_pylist()))
        return found

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(map(key, self.placeholders))

    def to_dict(self) -> dict[str, Any]:
        data = {field.name: getattr(self, field.name) for field in fields(self)}
        lists = {name: list(it) for name, it in data.items() if isinstance(it, tuple)}
        return data | lists | {"kind": self.kind.value}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "ColumnProfile":
        own: dict[str, Any] = {
            name: tuple(it) if isinstance(it, list) else it for name, it in data.items()
        }
        own["kind"] = Kind(data["kind"])
        return cls(**own)
