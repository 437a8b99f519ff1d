"""Search, filter, sort and page through entities. Only a page's own records are read."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from resolver.core.arrays import Floats, Ints
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.project.store.marks import Status
from resolver.project.store.numbering import entity_ids
from resolver.project.store.state import State
from resolver.project.views import money, naming, values
from resolver.project.views.mention_links import shown_records
from resolver.project.views.page import Page, window
from resolver.project.views.search import entities_found, entities_named
from resolver.tables.cells import TEXT
from resolver.tables.lining_up import is_grouped, lined_up

SORTS = ("doubt", "size", "confidence", "disagreement", "status", "id", "total")
_LARGEST_FIRST = ("doubt", "size", "disagreement", "total")


def browse(
    state: State,
    search: str = "",
    *,
    status: str | None = None,
    min_size: int = 1,
    max_size: int | None = None,
    max_confidence: float | None = None,
    min_disagreement: float | None = None,
    sort: str = "doubt",
    descending: bool | None = None,
    offset: int = 0,
    limit: int | None = 50,
) -> Page:
    """A page of entities with their canonical values; by default the doubtful ones first.

    In a ledger with totals, those are the ones with the most money in doubt.
    """
    clustering = state.clustering
    numbers = entities_found(state, search) if search.strip() else clustering.numbers
    keep = clustering.sizes[numbers] >= min_size
    if max_size is not None:
        keep &= clustering.sizes[numbers] <= max_size
    if max_confidence is not None:
        keep &= clustering.entity_confidence[numbers] <= max_confidence
    if min_disagreement is not None:
        keep &= clustering.entity_disagreement[numbers] >= min_disagreement
    if status is not None:
        keep &= state.marks.having(list(Status)[_position(status, Status, "status")], numbers)
    numbers = numbers[keep]
    key = _sort_keys(state, SORTS[_position(sort, SORTS, "order")])[numbers].astype(np.float64)
    if sort in _LARGEST_FIRST if descending is None else descending:
        key = -key
    if search.strip():
        key[np.isin(numbers, entities_named(state, search))] = -np.inf
    shown = window(offset, limit)
    return entities_page(state, numbers[_lowest(key, shown.stop)[shown]], len(numbers))


def next_doubtful(state: State, seen: Collection[str] = ()) -> str | None:
    """The most doubtful entity that has no mark, other than those `seen`."""
    numbers = state.clustering.numbers
    numbers = numbers[state.marks.having(Status.NEW, numbers)]
    order = _lowest(-_sort_keys(state, "doubt")[numbers], len(seen) + 1)[: len(seen) + 1]
    return next((it for it in entity_ids(numbers[order]) if it not in seen), None)


def _lowest(key: Floats, count: int | None) -> Ints:
    """The positions of at least `count` lowest keys, in order. NaN comes last."""
    near = np.arange(len(key))
    if count is not None and count < len(key):
        near = np.flatnonzero(~(key > np.partition(key, count)[count]))
    return near[np.argsort(key[near], kind="stable")]


def entities_page(state: State, numbers: Ints, total: int, **more: Any) -> Page:
    """These entities as a page, with further columns of ours."""
    clustering = state.clustering
    chosen = values.choose(state, numbers)
    canonical, order = chosen.frame(), np.unique(numbers, return_inverse=True)[1]
    figures = {name: it[order] for name, it in chosen.canonical.figures.items()}
    statuses = np.array([status.value for status in Status])
    ours = {
        "entity_id": pd.Series(entity_ids(numbers), dtype=TEXT),
        "record_count": clustering.sizes[numbers],
        "confidence": clustering.entity_confidence[numbers],
        "disagreement": clustering.entity_disagreement[numbers].astype(float).round(4),
        "status": statuses[state.marks.status_codes()[numbers]],
        "label": pd.Series(naming.labels(state, canonical), dtype=TEXT),
        "confirmed": state.marks.having(Status.CONFIRMED, numbers),
        "flagged": state.marks.having(Status.FLAGGED, numbers),
    }
    return Page(pd.DataFrame(ours | figures | more), canonical, total)


def records_page(state: State, rows: Ints, total: int) -> Page:
    records = lined_up(shown_records(state, rows), state.profiles)
    ours = {
        "record_id": pd.Series(records.ids, dtype=TEXT),
        "entity_id": pd.Series(entity_ids(state.clustering.entity[rows]), dtype=TEXT),
        "source": "" if records.sources is None else records.sources,
        "confidence": state.clustering.confidence[rows],
    }
    hidden = records.id_column, *records.other_ids, *values.merged_into(state)
    cells = records.cells.drop(columns=[it for it in hidden if it])
    return Page(pd.DataFrame(ours), cells, total)


def records(state: State, record_ids: Iterable[str]) -> Page:
    """These records as typed, in this order, with their entities."""
    rows = state.rows_of(record_ids)
    return records_page(state, rows, len(rows))


def head(state: State, n: int = 20) -> pd.DataFrame:
    """The table's first rows as typed."""
    return state.records(np.arange(min(n, state.layout.count))).cells


def documents(state: State) -> list[str]:
    """The names of a text project's documents."""
    return list(_documents(state).unique())


def mentions(state: State, document: str) -> Page:
    """The mentions of one document, in their order there."""
    rows = np.flatnonzero(_documents(state) == document)
    return records_page(state, rows, len(rows))


def _documents(state: State) -> "pd.Series[str]":
    column = state.content.document_column
    return state.column(column) if column else pd.Series([], dtype=TEXT)


def _sort_keys(state: State, sort: str) -> NDArray[Any]:
    clustering = state.clustering
    if sort == "doubt":
        # Confidence decides. It has four decimals, so disagreement only breaks its ties.
        doubt = 1 - np.nan_to_num(clustering.entity_confidence, nan=1.0)
        doubt += clustering.entity_disagreement * 1e-5
        if is_grouped(state.profiles) and money.totalled(state):
            doubt = money.in_doubt(state) + doubt * 1e-5
        doubt[list(state.marks.confirmed.keys() - state.marks.flags.keys())] = -1
        return doubt
    if sort == "total":
        return money.entity_totals(state)
    if sort == "status":
        return state.marks.status_codes()
    if sort == "confidence":
        return clustering.entity_confidence
    if sort == "disagreement":
        return clustering.entity_disagreement
    return clustering.sizes if sort == "size" else np.arange(len(clustering.sizes))


def _position(choice: str, choices: Iterable[str], what: str) -> int:
    names = [str(name) for name in choices]
    if choice not in names:
        raise InputError(f"{quoted(choice)} is no {what}; there are {listed(names, most=9)}.")
    return names.index(choice)
