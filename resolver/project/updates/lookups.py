"""Find the entities of rows without adding them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from resolver.core.arrays import Strings, expand, stable_order
from resolver.core.progress import Progress, silent
from resolver.errors import InputError
from resolver.project.store.numbering import entity_ids
from resolver.project.store.state import State
from resolver.project.updates import batches
from resolver.project.updates.batches import Batch, Sheet
from resolver.project.updates.neighbours import neighbours, table_matcher
from resolver.project.views import naming, values
from resolver.tables.cells import TEXT
from resolver.tables.reading import Note
from resolver.tables.records import Records

_ROWS_AT_ONCE = 2000


def match(
    state: State,
    frame: Batch,
    limit: int = 1,
    *,
    source: str | None = None,
    map: Mapping[str, str] | None = None,
    note: Note | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Up to `limit` likely entities for each row, the likeliest first. Nothing is changed.

    A row that matches none has a blank `entity_id` first, with the probability that its best
    candidate reached. A row's answer does not depend on the other rows.
    """
    if limit < 1:
        raise InputError(f"The limit is at least 1, not {limit}.")
    if state.content.is_text:
        raise InputError("This project holds documents, so rows cannot be matched to it.")
    if state.run is None:
        raise InputError("The project has not been resolved yet, so there is nothing to match to.")
    sheets, read = batches.read(state, frame, source, map, drop_unknown=True), list[Records]()
    for sheet in sheets:
        read.append(sheet.records(state, np.arange(len(sheet)), _ids(sheet, len(sheets) > 1)))
        if note is not None and sheet.dropped:
            note(batches.assumptions(state, sheet, read[-1], own_ids=True)[0])
    records, found = batches.stacked(*read) if len(read) > 1 else read[0], list[pd.DataFrame]()
    for start in range(0, max(len(records), 1), _ROWS_AT_ONCE):
        progress("Matching", start / max(len(records), 1))
        piece = records.take(np.arange(start, min(start + _ROWS_AT_ONCE, len(records))))
        found.append(_match(state, piece, limit))
    return pd.concat(found, ignore_index=True) if len(found) > 1 else found[0]


def labels(state: State, ids: Sequence[str]) -> list[str]:
    """A short text that names each of these entities; "" for a blank id."""
    numbers = np.array([state.entity_number(it) for it in ids if it], dtype=np.int64)
    found = iter(naming.labels(state, values.choose(state, numbers).frame()))
    return [next(found) if it else "" for it in ids]


def _ids(sheet: Sheet, several: bool) -> Strings:
    """The rows' own ids as typed, or their numbers. They need not be new, nor differ."""
    if sheet.ready is not None:
        return sheet.ready.ids
    numbers = np.arange(1, len(sheet) + 1).astype(str).astype(object)
    own = sheet.table.frame[sheet.id_column].to_numpy(object) if sheet.id_column else numbers
    return f"{sheet.source}:" + own if several else own


def _match(state: State, records: Records, limit: int) -> pd.DataFrame:
    matcher, current = table_matcher(state), state.clustering
    assert matcher is not None
    asking, rows = neighbours(state, matcher, records)
    near = current.members(current.entity[rows])
    found = matcher.look_up(
        records,
        lambda which: state.records(near[which]),
        current.entity[near].astype(np.int64),
        (asking, np.searchsorted(near, rows)),
    )
    first = np.flatnonzero(np.diff(found.left, prepend=-1))
    best = np.zeros(len(records))
    best[found.left[first]] = found.probability[first]
    lone = np.flatnonzero(best < matcher.least_to_join)
    row = np.append(lone, found.left)
    order = stable_order(row)
    order = order[expand(np.bincount(row))[1] < limit]
    names = np.append(np.full(len(lone), "", dtype=object), entity_ids(found.right))
    return pd.DataFrame(
        {
            "record_id": pd.array(records.ids[row[order]], dtype=TEXT),
            "entity_id": pd.array(names[order], dtype=TEXT),
            "probability": np.append(best[lone], found.probability)[order].round(4),
        }
    )
