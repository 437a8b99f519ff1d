"""The order of the records under a rule that ranks them: most recent, by source, min and max."""

from collections.abc import Mapping
from decimal import Decimal

import numpy as np

from resolver.canonical.rules import ColumnRule
from resolver.core.arrays import Floats
from resolver.core.kinds import Kind
from resolver.settings import Rule
from resolver.tables.normalising.amounts import read_amount
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.dates import parse_date, time_of_day
from resolver.tables.normalising.folding import fold
from resolver.tables.normalising.numbers import number_form
from resolver.tables.records import Records


def record_priority(
    records: Records, profiles: Mapping[str, ColumnProfile], name: str, rule: ColumnRule
) -> Floats | None:
    """Per record, its rank for the column `name`, lowest first; None if the rule ranks none."""
    if rule.rule is Rule.MOST_RECENT and rule.date_column in records.cells:
        column = records.distinct(str(rule.date_column))
        profile = profiles.get(column.name) or ColumnProfile(column.name)
        return -np.array([_moment(it, profile) for it in column.values])[column.codes]
    if rule.rule is Rule.PREFERRED_SOURCE and records.sources is not None:
        names = [source.strip().casefold() for source in rule.sources]
        place = {
            source: names.index(key) if (key := source.strip().casefold()) in names else np.inf
            for source in set(records.sources)
        }
        return np.fromiter(map(place.get, records.sources), np.float64)
    if rule.rule in (Rule.MIN, Rule.MAX) and name in records.cells:
        column = records.distinct(name)
        sizes = [_size(it, profiles[name]) for it in column.values]
        # Numbers and dates come before all text, whichever end is wanted.
        order = sorted({it for it in sizes if it[1] != ""}, reverse=rule.rule is Rule.MAX)
        ranks = {size: rank for rank, size in enumerate(sorted(order, key=lambda it: it[0]))}
        return np.array([ranks.get(it, np.inf) for it in sizes], np.float64)[column.codes]
    return None


def _moment(value: str, profile: ColumnProfile) -> float:
    """A number that grows with time. A version number or a Unix time serves as it is."""
    if profile.is_placeholder(value):
        return -np.inf
    if profile.kind in (Kind.NUMBER, Kind.CODE, Kind.ROW_ID):
        number = _number(value, profile)
        return -np.inf if number is None else float(number)
    if not (date := parse_date(value, profile.day_first, profile.last_year)):
        return -np.inf
    return ((date.year * 100 + date.month) * 100 + date.day) * 86_400 + time_of_day(value)


def _size(value: str, profile: ColumnProfile) -> tuple[bool, Decimal | str]:
    """Whether a value is ordered as text, and its number, its moment or its folded text."""
    if profile.kind is Kind.DATE and (moment := _moment(value, profile)) > -np.inf:
        return False, Decimal(moment)
    if profile.kind is Kind.NUMBER and (number := _number(value, profile)) is not None:
        return False, number
    if amount := read_amount(value, profile.decimal_comma):
        return False, amount.number
    return True, fold(value)


def _number(value: str, profile: ColumnProfile) -> Decimal | None:
    """A value's size in the column's unit, if it has one."""
    form = number_form(value, profile.decimal_comma, profile.unit)
    return Decimal(form) if form[-1:].isdigit() else None
