"""The totals of a project: in all, by entity, and within one entity."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.canonical.adding import add_up
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.events import repeated_lines
from resolver.canonical.totals import finished, totals_frame
from resolver.core.arrays import Ints
from resolver.core.headers import find_column
from resolver.project.store.numbering import id_of
from resolver.project.store.state import Edition, State
from resolver.project.views import money
from resolver.project.views.browsing import entities_page, records_page
from resolver.project.views.page import Page, window
from resolver.project.views.search import entities_found
from resolver.tables.lining_up import lined_up
from resolver.tables.normalising.amounts import currency_label
from resolver.tables.profile import ColumnProfile
from resolver.tables.texts import TYPE


@dataclass(frozen=True)
class GrandTotal:
    """One currency's amounts in the whole table. `currency` is "" for amounts without one."""

    currency: str
    total: Decimal
    record_count: int


def grand_totals(state: State, attribute: str) -> list[GrandTotal]:
    """A column's total in each currency, the commonest currency first."""
    amounts = money.amounts(state, attribute)
    groups, units = pd.factorize(amounts.units[amounts.read], sort=True)
    sums = add_up(groups, amounts.numbers[amounts.read], len(units))
    found = map(GrandTotal, map(currency_label, units), sums, np.bincount(groups).tolist())
    return sorted(found, key=lambda it: -it.record_count)


def largest(
    state: State,
    attribute: str,
    currency: str = "",
    search: str = "",
    *,
    offset: int = 0,
    limit: int | None = 50,
) -> Page:
    """The entities with amounts in a currency, with `total` and `unread_count`.

    The total furthest from zero comes first.
    """
    amounts, entity = money.amounts(state, attribute), state.clustering.entity
    codes, units = pd.factorize(amounts.units)
    rows = amounts.read & np.array([currency_label(it) == currency for it in units], bool)[codes]
    if search.strip():
        rows &= np.isin(entity, entities_found(state, search))
    numbers, groups = np.unique(entity[rows], return_inverse=True)
    sums = add_up(groups, amounts.numbers[rows], len(numbers))
    shown = np.argsort(-np.abs(sums.astype(float)), kind="stable")[window(offset, limit)]
    unread = np.bincount(entity[amounts.unread], minlength=len(state.clustering.sizes))
    page = entities_page(state, numbers[shown], len(numbers), unread_count=unread[numbers[shown]])
    return Page(page.rows.assign(total=sums[shown]), page.values, page.total)


def breakdown(state: State, entity_id: str, attribute: str, by: str | None) -> pd.DataFrame:
    """One entity's `currency, by, record_count, total, unread_count`; a date goes by its year."""
    number = state.entity_number(entity_id)
    records = lined_up(state.records(state.clustering.members([number])), state.profiles)
    entities = Entities(records, np.zeros(len(records), np.int64), state.profiles)
    ids, by = pa.array([id_of(number)], TYPE), by and find_column(state.layout.columns, by)
    found = finished(totals_frame(entities, ids, ids, [state.attribute(attribute)], by))
    return found.drop(columns=["entity_id", "name", "attribute"])


def unread_records(state: State, attribute: str, offset: int = 0, limit: int | None = 50) -> Page:
    """The records whose cell in this column is filled, and is no amount."""
    rows = np.flatnonzero(money.amounts(state, attribute).unread)
    return records_page(state, rows[window(offset, limit)], len(rows))


def repeated_records(state: State, offset: int = 0, limit: int | None = 50) -> Page:
    """The records that repeat another cell for cell, which `same_as` names."""
    rows, originals = _repeated(Edition(state), state.profiles)
    shown = window(offset, limit)
    page = records_page(state, rows[shown], len(rows))
    return Page(
        page.rows.assign(same_as=state.record_ids(originals[shown])), page.values, len(rows)
    )


@lru_cache(maxsize=2)
def _repeated(edition: Edition, profiles: tuple[ColumnProfile, ...]) -> tuple[Ints, Ints]:
    records = edition.state.records()
    return repeated_lines(Entities(records, np.zeros(len(records), np.int64), profiles))
