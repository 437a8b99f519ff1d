"""A reference list that has one row for each name of an entity, and repeats the entity's id."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from resolver.core.arrays import Bools
from resolver.core.headers import match_column
from resolver.core.wording import counted, quoted
from resolver.tables.cells import TEXT
from resolver.tables.frames import AnyFrame
from resolver.tables.profiling.guessing import header_hint
from resolver.tables.profiling.other_names import OTHER_NAMES, name_rank, says_other_names
from resolver.tables.records import Records, source_mask
from resolver.tables.table import Table

# A column whose usual value has more rows than this is no id, and is left to be refused.
_MOST_USUAL_ROWS = 12
_BETWEEN = "; "
_MAIN_ROW = ("primary", "primary name", "main", "main name", "preferred", "official")


def frame_records(
    frame: AnyFrame, id: str | None, source: str | None, reference: str | None
) -> Records:
    """`Records.from_frame`, with one record for each id of the reference."""
    if reference is None or id is None:
        return Records.from_frame(frame, id, source)
    table = Table("The table", Records.from_frame(frame).cells)
    return Records.from_table(with_one_row_per_id(table, id, source, reference), id, source)


def with_one_row_per_id(
    table: Table,
    id: str | None,
    source: str | None,
    reference: str | None,
    label: str | None = None,
    *,
    may_add_column: bool = True,
) -> Table:
    """The table with the reference's rows of each id made one. `label` names the table's source."""
    frame = table.frame
    id, source = (it and match_column(frame.columns, str(it)) for it in (id, source))
    if reference is None or not id or frame[id].is_unique:
        return table
    sources = np.full(len(frame), label or "", object)
    if source:
        own = frame[source].to_numpy(object)
        sources = own if label is None else np.where(own == "", sources, f"{label}:" + own)
    return _folded(table, id, source_mask(sources, reference, required=False), may_add_column)


def _folded(table: Table, id: str, listed: Bools, may_add_column: bool) -> Table:
    """The table with the `listed` rows of each id made one. No value is lost.

    The row that is marked as primary, or else the first, gives the name, and the other rows' names
    go to `OTHER_NAMES`. Each other column gets the rows' distinct values in one cell.
    """
    frame = table.frame.reset_index(drop=True)
    own = frame[listed & (frame[id].str.strip() != "")]
    rows = own[own[id].duplicated(keep=False)]
    if rows.empty or own[id].value_counts().median() > _MOST_USUAL_ROWS:
        return table
    is_main = np.any(
        [rows[it].str.strip().str.lower().isin(_MAIN_ROW) for it in rows.columns], axis=0
    )
    rows = rows.iloc[np.argsort(~is_main, kind="stable")]
    ids, leads = rows[id], ~rows[id].duplicated()
    differing = {it: int((rows[it].groupby(ids).nunique() > 1).sum()) for it in rows.columns}
    varying = [it for it in rows.columns if differing[it]]
    naming = _name_columns(rows, differing) if may_add_column else []
    cells = {it: _joined(rows[it], ids) for it in varying if it not in naming}
    if naming:
        names = rows[naming].agg(" ".join, axis=1).str.strip() if naming[1:] else rows[naming[0]]
        others = names.mask(names == names.groupby(ids).transform("first"), "")
        column = match_column(frame.columns, OTHER_NAMES) or OTHER_NAMES
        if column in frame:
            others, ids = pd.concat([rows[column], others]), pd.concat([ids, ids])
        else:
            frame[column] = pd.Series("", frame.index, TEXT)
        cells[column] = _joined(others, ids)
    first = rows[id][leads]
    for name, values in cells.items():
        frame.loc[first.index, name] = first.map(values).fillna("")
    kept = ~frame.index.isin(rows.index[~leads])
    note = (
        f"{table.name}: {counted(len(rows), 'row')} of the list that repeat their {quoted(id)} "
        f"were read as {counted(len(first), 'row')}."
    )
    return replace(
        table,
        frame=frame[kept].reset_index(drop=True),
        lines=(np.arange(1, len(frame) + 1) if table.lines is None else table.lines)[kept],
        notes=(*table.notes, note),
    )


def _name_columns(rows: pd.DataFrame, differing: dict[str, int]) -> Sequence[str]:
    """The column of the name that differs within ids, or the columns of its parts in order."""
    worded = [
        it
        for it in rows.columns
        if not says_other_names(it) and rows[it].str.contains(r"[^\d\s.,:/+-]").any()
    ]
    parts = [it for part in ("given", "family") for it in worded if header_hint(it) == part]
    varying = [it for it in worded if differing[it] and it not in parts]
    best = min(varying, key=lambda it: (name_rank(it), -rows[it].nunique(), it), default=None)
    if (best is None or name_rank(best) == 2) and any(differing[it] for it in parts):
        return parts
    # Beside a name that stays the same, what differs is an address or the like.
    if best is None or (name_rank(best) == 2 and any(name_rank(it) < 2 for it in worded)):
        return []
    return [best]


def _joined(values: "pd.Series[str]", ids: "pd.Series[str]") -> dict[str, str]:
    found: dict[str, dict[str, None]] = {}
    for key, value in zip(ids.tolist(), values.tolist(), strict=True):
        if value.strip():
            found.setdefault(key, {})[value] = None
    return {key: _BETWEEN.join(it) for key, it in found.items()}
