"""The records outside a reference, each with its row in that list or its best candidates."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.fuzz import token_sort_ratio

from resolver.core.arrays import Bools, Floats, Ints, Strings
from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.project.store import scores
from resolver.project.store.state import State
from resolver.project.views import naming
from resolver.project.views.browsing import records_page
from resolver.project.views.page import Page, window
from resolver.project.views.search import entities_found
from resolver.tables.lining_up import lined_up
from resolver.tables.normalising.folding import fold
from resolver.tables.records import source_mask

MOST_SCORED, _MOST_READ, _LETTERS = 40, 5000, 300
# The engine keeps no pair that is less likely than this.
UNLIKELY = 0.02


class MatchCounts(NamedTuple):
    """How many records lie outside the list, have a row in it, and were checked by a curator."""

    records: int
    matched: int
    checked: int


@dataclass(frozen=True, eq=False)
class Matching:
    """For each row: its source, whether it is in the list, and its entity's row there or -1."""

    sources: Strings
    listed: Bools
    match: Ints
    checked: Bools
    """Whether a curator has decided its match, or that it has none."""

    def row_outside(self, state: State, record_id: str) -> int:
        (row,) = state.rows_of([record_id]).tolist()
        if self.listed[row]:
            raise InputError(f"Record {quoted(record_id)} is itself a row of the list.")
        return int(row)


@lru_cache(maxsize=2)
def matching(state: State) -> Matching:
    reference, clustering = state.settings.reference, state.clustering
    if reference is None:
        raise InputError("This project has no list to match to. Name a source as its reference.")
    everyone, sources = np.arange(state.layout.count), state.sources
    listed = source_mask(sources, reference, required=False)
    of_entity = np.full(len(clustering.sizes), -1)
    of_entity[clustering.entity[listed][::-1]] = everyone[listed][::-1]
    checked = np.isin(clustering.entity, list(state.marks.confirmed))
    group = state.ledger.implications.group
    decisions = [(it, list(it.together)) for it in state.ledger.decisions]
    settled = {group(own[0]) for it, own in decisions if it.unlisted or listed[own].any()}
    checked[[row for _, own in decisions if group(own[0]) in settled for row in own]] = True
    return Matching(sources, listed, of_entity[clustering.entity], checked)


def match_counts(state: State) -> MatchCounts:
    """The figures of the `links` table."""
    found = matching(state)
    masks = ~found.listed, found.match >= 0, found.checked
    return MatchCounts(*(int((it & ~found.listed).sum()) for it in masks))


def sources_to_match(state: State) -> list[str]:
    """The sources outside the list."""
    found = matching(state)
    return sorted(filter(None, pd.unique(found.sources[~found.listed])))


def matches(
    state: State,
    search: str = "",
    *,
    matched: bool | None = None,
    checked: bool | None = None,
    source: str | None = None,
    offset: int = 0,
    limit: int | None = 50,
) -> Page:
    """A page of the records outside the list, the least sure first.

    Each has a `label`, whether it is `checked`, and the `reference_id` and `reference_label` of
    its row in the list, which are blank if it has none.
    """
    found, clustering = matching(state), state.clustering
    keep = ~found.listed
    if matched is not None:
        keep &= (found.match >= 0) == matched
    if checked is not None:
        keep &= found.checked == checked
    if source is not None:
        keep &= source_mask(found.sources, source)
    if search.strip():
        keep &= np.isin(clustering.entity, entities_found(state, search))
    rows = np.flatnonzero(keep)
    shown = rows[np.argsort(clustering.confidence[rows], kind="stable")][window(offset, limit)]
    page, partners = _labelled(state, shown, len(rows)), found.match[shown]
    theirs = _labelled(state, partners[partners >= 0], 0).rows.set_axis(
        np.flatnonzero(partners >= 0)
    )
    theirs = theirs[["record_id", "label"]].reindex(page.rows.index, fill_value="")
    ours = page.rows.assign(
        reference_id=theirs["record_id"],
        reference_label=theirs["label"],
        checked=found.checked[shown],
    )
    return Page(ours, page.values, page.total)


def candidates(state: State, record_id: str, search: str = "", limit: int = 4) -> Page:
    """The rows of the list that a record may be: its `current` match, then the likeliest others.

    With `search`, they are the rows whose entities have those words.
    """
    found, clustering = matching(state), state.clustering
    row = found.row_outside(state, record_id)
    own, matcher = state.records(np.array([row])), scores.current_matcher(state)
    linked = linked_rows(state, row)
    if search.strip():
        near = clustering.members(entities_found(state, search))
        near = near[found.listed[near]]
        total, near = len(near), _most_alike_first(state, row, near, linked.index)
    else:
        more = matcher.neighbours(own) if matcher else np.zeros(0, np.int64)
        near = pd.unique(np.concatenate([[found.match[row]], linked.index, found.match[more]]))
        near = near[near >= 0].astype(np.int64)
        total = len(near)
    near = near[:MOST_SCORED]
    alike: Floats = np.zeros(len(near))
    if matcher and len(near):
        alike = matcher.similarity(state.records(np.append(row, near)))[0, 1:]
    # A record is one row of the list at most, so the rows compete.
    odds = linked / (1 - linked).clip(lower=1e-6)
    chance = odds.reindex(near).fillna(pd.Series(alike * UNLIKELY, near)).to_numpy(float)
    chance = chance / (1 + odds.sum())
    current = near == found.match[row]
    best = np.lexsort((-chance, ~current))[:limit]
    page = _labelled(state, near[best], total)
    ours = page.rows.assign(probability=chance[best].round(4).clip(1e-4), current=current[best])
    return Page(ours, page.values, total)


def _most_alike_first(state: State, row: int, found: Ints, linked: "pd.Index[int]") -> Ints:
    """A rough order for more rows than can be scored: the linked ones, then by their letters."""
    found = found[np.argsort(~np.isin(found, linked), kind="stable")][:_MOST_READ]
    cells = lined_up(state.records(np.append(row, found)), state.profiles).cells[state.evidence]
    own, *others = (fold(" ".join(it)[:_LETTERS]) for it in cells.to_numpy(object).tolist())
    alike = np.array([token_sort_ratio(own, it) for it in others])
    return found[np.lexsort((-alike, ~np.isin(found, linked)))]


def linked_rows(state: State, row: int) -> "pd.Series[float]":
    """By row of the list, the best scored pair of its entity with this row or a copy of it."""
    found, copies = matching(state), copies_of(state, row)
    links = scores.links_touching(state, copies)
    other = np.where(np.isin(links.left, copies), links.right, links.left)
    # The row's own companions say nothing about the match that they share.
    direct = found.listed[other] | (found.match[other] != found.match[row])
    best = pd.Series(links.probability, found.match[other], dtype=float)
    best = best[direct & (found.match[other] >= 0)]
    first: pd.Series[float] = best[~best.index.duplicated()]
    return first


def copies_of(state: State, row: int) -> Ints:
    """This row, and the others of its entity outside the list that are equal in all compared."""
    rows = state.clustering.members([state.clustering.entity[row]])
    rows = rows[~matching(state).listed[rows]]
    cells = state.records(rows).cells[
        [*dict.fromkeys([*state.evidence, *state.settings.must_agree])]
    ]
    own = cells.iloc[int(np.searchsorted(rows, row))]
    return rows[(cells == own).all(axis=1).to_numpy()] if own.ne("").any() else np.array([row])


def _labelled(state: State, rows: Ints, total: int) -> Page:
    page = records_page(state, rows, total)
    labels = pd.Series(naming.labels(state, page.values[state.attributes]), dtype=object)
    return Page(page.rows.assign(label=labels), page.values, total)
