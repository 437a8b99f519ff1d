"""Add up a column exactly. The rule `sum` and the table of totals both use this."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property

import numpy as np
import pandas as pd

from resolver.canonical.choosing.entities import Entities
from resolver.core.arrays import Bools, Floats, Ints, Strings
from resolver.tables.header_parts import unit_column
from resolver.tables.normalising.amounts import (
    Amount,
    header_currency,
    read_amount,
    side_of,
    standard_unit,
    unit_beside,
)

# More digits than any sum of the amounts that `read_amount` accepts can have.
_PRECISION = 400


@dataclass(frozen=True, eq=False)
class Amounts:
    """One item per record. A cell that is blank or `unread` has the number 0."""

    numbers: Strings
    """Of `Decimal`."""
    units: Strings
    read: Bools
    unread: Bools
    cells: list[Amount | None]
    """What was read from each of the column's distinct values."""

    @cached_property
    def floats(self) -> Floats:
        """The numbers for sorting by, never for adding up."""
        return self.numbers.astype(float)

    @classmethod
    def of(cls, entities: Entities, name: str) -> "Amounts":
        column, profile = entities.records.distinct(name), entities.profiles[name]
        # A guessed placeholder such as 99999 may be an amount; one that the user named is not.
        blank = np.array([not it.strip() for it in column.values], bool)
        if not profile.usual_placeholders:
            blank |= entities.placeholders(name)
        cells = [
            None if skip else read_amount(value, profile.decimal_comma)
            for value, skip in zip(column.values, blank, strict=True)
        ]
        read = np.array([it is not None for it in cells], bool)
        own = np.array([_signed(it, profile.debit_negative) for it in cells], object)
        numbers = own[column.codes]
        if profile.side_column in entities.records.cells:
            sides = entities.records.distinct(profile.side_column or "")
            credit = np.array([side_of(it) == "credit" for it in sides.values], bool)[sides.codes]
            numbers[credit] = [it.copy_abs().copy_negate() for it in numbers[credit]]
        units = _units(cells, column.codes, *_stated_units(entities, name))
        return cls(numbers, units, read[column.codes], (~read & ~blank)[column.codes], cells)


def add_up(groups: Ints, numbers: Strings, count: int) -> Strings:
    """The exact sum of the decimals in each of `count` groups."""
    totals: Strings = np.full(count, Decimal(0), object)
    with localcontext(prec=_PRECISION):
        np.add.at(totals, groups, numbers)
    return totals


def _signed(amount: Amount | None, debit_negative: bool) -> Decimal:
    if amount is None:
        return Decimal(0)
    is_negative = debit_negative and amount.side == "debit"
    return amount.number.copy_abs().copy_negate() if is_negative else amount.number


def _stated_units(entities: Entities, name: str) -> tuple[Ints, list[str]]:
    """For each record, which of some units its header or another column gives its amount."""
    other, headed = unit_column(name, list(entities.profiles)), header_currency(name)
    if other is None or headed:
        return np.zeros(len(entities.labels), np.int64), [headed]
    units = [standard_unit(it) for it in entities.records.distinct(other).values]
    return entities.codes(other) + 1, ["", *units]


def _units(cells: list[Amount | None], codes: Ints, stated: Ints, units: list[str]) -> Strings:
    typed, signs = pd.factorize(np.array([it.written if it else "" for it in cells], object))
    pairs, found = pd.factorize(typed[codes] * len(units) + stated)
    each = [unit_beside(signs[it // len(units)], units[it % len(units)]) for it in found]
    result: Strings = np.array(each, object)[pairs]
    return result
