"""How a column writes its amounts: its decimal mark, and what makes an amount negative."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow.compute as pc

from resolver.core.kinds import Kind
from resolver.settings import ColumnSettings
from resolver.tables.normalising.amounts import read_amount, side_of
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.quantities import has_decimal_comma
from resolver.tables.numbered import header_words
from resolver.tables.profiling.ledger_columns import LedgerColumn

_SIDE_HEADERS = {"dr", "cr", "dc", "cd", "debit", "credit", "drcr", "crdr", "soll", "af", "d", "s"}


def with_amount_style(
    amounts: LedgerColumn, columns: Sequence[LedgerColumn], chosen: ColumnSettings
) -> ColumnProfile:
    """The profile of a column of money."""
    comma = chosen.decimal_comma
    found = replace(
        amounts.profile, decimal_comma=has_decimal_comma(amounts.sample) if comma is None else comma
    )
    texts = amounts.column.texts

    def some_have(pattern: str) -> bool:
        having = texts.filter(pc.match_substring_regex(texts, pattern, ignore_case=True))
        return any(map(read_amount, having[:100].to_pylist()))

    if some_have(r"^\s*[-−–(]|[-−–)]\s*$|[^\d.,][-−–]\d"):
        return found
    credits, debits = (some_have(rf"(^|\PL)({it})(\PL|$)") for it in ("cr|credit", "dr|db|debit"))
    if credits or debits:
        # Where only debits are marked, they are the exception to what the column holds.
        return replace(found, debit_negative=not credits)
    sides = sorted(it.name for it in columns if _gives_sides(it))
    is_one_side = not {"debit", "credit"}.isdisjoint(header_words(amounts.name))
    return replace(found, side_column=sides[0]) if sides and not is_one_side else found


def _gives_sides(column: LedgerColumn) -> bool:
    """Whether a column says of each line that it is a debit or a credit."""
    values = [it.strip() for it in column.column.values[:9] if it.strip()]
    if len(column.column.values) > 8 or column.profile.kind is Kind.NUMBER:
        return False
    words = set(header_words(column.name))
    # "Credit" may be a kind of card, and a single letter anything.
    is_plain = words & _SIDE_HEADERS or all(len(it) == 2 for it in values)
    is_plain = is_plain or (all(len(it) > 2 for it in values) and not words & {"card", "payment"})
    return bool(is_plain) and set(map(side_of, values)) == {"debit", "credit"}
