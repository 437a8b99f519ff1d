"""Tell which record each row of a next edition is, where the project has numbered its records.

A row is the record with the same cells or, failing that, the one with the same key. The key is a
column of the table's own ids: one that the curator named, or one that both editions bear out.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from resolver.core.arrays import Bools, Floats, Ints, Strings
from resolver.project.store.keys import Key
from resolver.project.store.state import State
from resolver.project.updates import batches, returning
from resolver.project.updates.batches import Sheet
from resolver.tables.previous import same_rows
from resolver.tables.profiling.row_ids import counts_rows, is_called_id
from resolver.tables.records import Records

# Rows with one key have on average at least this share of their other cells in common.
_ALIKE = 0.5
# At most this share of the changed rows may be found whole under another key.
_MOVED = 0.1


@dataclass(frozen=True)
class RowKey:
    """A row may change in all its other cells if the key is `certain`, and else in half of them."""

    column: str
    certain: bool


def named_keys(state: State) -> list[str]:
    """The columns that the curator has named as ids, the latest first."""
    part = state.part(Key.ROW_KEYS)
    return list(part.json()) if part else []


def find_key(state: State, known: pd.DataFrame, sheet: Sheet, named: str | None) -> RowKey | None:
    """`known` are the cells of the records that the table stands for."""
    frame = sheet.table.frame
    if named is not None:
        return RowKey(Records.from_table(sheet.table, named).id_column or named, True)
    for column in (it for it in named_keys(state) if it in frame):
        return RowKey(column, True)
    called = [it for it in frame.columns if is_called_id(it)]
    for column in dict.fromkeys([*called, *frame.columns]):
        if not all(_is_distinct(it[column]) for it in (frame, known)):
            continue
        if (column in called or counts_rows(frame[column])) and _is_stable(known, frame, column):
            return RowKey(column, column in called)
    return None


def rows_of(state: State, table: Records, free: Bools, sheet: Sheet, key: RowKey | None) -> Ints:
    """For each of a table's rows, one of the `free` records, or -1."""
    rows = np.flatnonzero(free)
    # Where there are fewer copies than before, those that a decision names stay.
    decided = [row for it in state.ledger.decisions for row in (*it.together, *it.apart)]
    rows = rows[np.argsort(~np.isin(rows, decided), kind="stable")]
    return np.append(rows, -1)[_paired(table.cells.iloc[rows], sheet.table.frame, key)]


def ids_of_new(
    state: State, sheet: Sheet, fresh: Ints, key: RowKey | None, used: set[str]
) -> Strings:
    """Ids for these rows: that of a removed record that has come back, or else a new one."""
    found = np.full(len(fresh), "", dtype=object)
    if len(fresh) and state.roster.removals:
        absent = returning.absent_records(state)
        own = batches.scope(state, absent, sheet) & ~pd.Index(absent.ids).isin(used)
        same = _paired(absent.cells[own], sheet.table.frame.iloc[fresh], key)
        found = np.append(absent.ids[own], "")[same]
        used.update(found)
    found[found == ""] = batches.made_up_ids(state, sheet, int((found == "").sum()), used)
    return found


def _paired(known: pd.DataFrame, frame: pd.DataFrame, key: RowKey | None) -> Ints:
    """For each row of `frame`, its place in `known`, or -1. Copies pair off in order."""
    found = same_rows(known, frame)
    if key is None:
        return found
    rows = np.flatnonzero((found < 0) & (frame[key.column].str.strip() != "").to_numpy(bool))
    free = np.setdiff1d(np.arange(len(known)), found)
    partners = same_rows(known.iloc[free], frame[[key.column]].iloc[rows])
    rows, partners = rows[partners >= 0], free[partners[partners >= 0]]
    likeness = _likeness(known.iloc[partners], frame.iloc[rows].drop(columns=key.column))
    accepted = key.certain | (likeness >= _ALIKE)
    found[rows[accepted]] = partners[accepted]
    return found


def _is_distinct(values: "pd.Series[str]") -> bool:
    filled = values[values.str.strip() != ""]
    return 2 * len(filled) > len(values) and filled.is_unique


def _is_stable(known: pd.DataFrame, frame: pd.DataFrame, column: str) -> bool:
    """Whether a column's values stay with their rows, unlike line numbers."""
    partners, others = same_rows(known, frame[[column]]), frame.drop(columns=column)
    rows = np.flatnonzero(partners >= 0)
    if not len(rows) or others.columns.empty:
        return False
    likeness = _likeness(known.iloc[partners[rows]], others.iloc[rows])
    if likeness.mean() < _ALIKE or not all(_has_no_gap(it[column]) for it in (known, frame)):
        return bool(likeness.mean() >= _ALIKE)
    unchanged, changed = partners[rows[likeness == 1]], rows[likeness < 1]
    rest = known.iloc[np.setdiff1d(np.arange(len(known)), unchanged)]
    moved = (same_rows(rest, others.iloc[changed]) >= 0).sum()
    return bool(moved <= _MOVED * len(changed))


def _has_no_gap(values: "pd.Series[str]") -> bool:
    numbers = pd.to_numeric(values, errors="coerce")
    return bool(numbers.max() - numbers.min() == len(numbers) - 1)


def _likeness(known: pd.DataFrame, frame: pd.DataFrame) -> Floats:
    """Row by row, the share of equal cells among those that either side has filled."""
    differing, filled = np.zeros((2, len(frame)))
    for name in frame.columns:
        ours, theirs = known[name].array, frame[name].array
        differing += np.asarray(ours != theirs, bool)
        filled += np.asarray((ours != "") | (theirs != ""), bool)
    return np.asarray(1 - differing / np.maximum(filled, 1))
