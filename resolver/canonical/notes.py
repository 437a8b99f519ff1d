"""The sentences that go with a result about its amounts and its repeated lines."""

from collections import Counter
from collections.abc import Collection, Iterable
from shlex import quote

from resolver.canonical.rules import Rules
from resolver.core.wording import counted, listed, quoted
from resolver.tables.header_parts import adds_up
from resolver.tables.normalising.column_profile import ColumnProfile


def repeat_notes(count: int) -> list[str]:
    """A note on the lines that may have been imported twice, if there are any."""
    said = (
        f"{counted(count, 'line repeats', 'lines repeat')} another line cell for cell, perhaps "
        "from being imported twice. Counts and totals include every line. See repeats."
    )
    return [said] if count else []


def amount_notes(profiles: Iterable[ColumnProfile], summed: Collection[str]) -> list[str]:
    """What was assumed about the signs of summed amounts or, with none, how to get totals."""
    amounts = [it for it in profiles if it.event == "amount"]
    if not summed:
        options = " ".join(f"--total {quote(it.name)}" for it in amounts[:3])
        return [f"For each entity's total, add {options}"] if amounts else []
    return [
        f"Column {quoted(it.name)}: "
        + (
            f"the lines that {quoted(it.side_column)} marks as credits count as negative."
            if it.side_column
            else "amounts marked DR count as negative, since none is marked CR."
        )
        for it in amounts
        if it.name in summed and (it.side_column or it.debit_negative)
    ]


def left_out_notes(counts: Counter[str], rules: Rules) -> list[str]:
    """The notes on entities that have this many other values in each column."""
    most = sorted(counts, key=lambda it: (-counts[it], it))
    where = listed([f"{counts[it]:,} in {quoted(it)}" for it in most])
    total = counted(counts.total(), "value")
    said = f"The entities' rows leave out {total}: {where}. See other_values."
    return [*unsummed_notes(counts, rules), said] if counts else []


def unsummed_notes(with_other_values: Iterable[str], rules: Rules) -> list[str]:
    """A note for each column whose value a reader would take for a total, though it is none."""
    return [
        f"Column {quoted(name)} shows one record's value, not a total. The rule sum gives totals."
        for name in sorted(with_other_values)
        if name not in rules.chosen and adds_up(name)
    ]
