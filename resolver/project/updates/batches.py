"""Read tables as a project's records: in its columns, with ids and sources formed as its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.headers import align_names
from resolver.core.wording import counted, listed, quoted
from resolver.errors import InputError
from resolver.project.store import rows
from resolver.project.store.clustering import evenly
from resolver.project.store.state import State
from resolver.tables.alias_rows import with_one_row_per_id
from resolver.tables.cells import TEXT
from resolver.tables.frames import AnyFrame, as_pandas
from resolver.tables.lining_up import renamed
from resolver.tables.profiling.other_names import OTHER_NAMES
from resolver.tables.reading import source_labels
from resolver.tables.records import Records, source_mask
from resolver.tables.table import Table

Batch: TypeAlias = "AnyFrame | Records | Sequence[Table | tuple[str, Table]]"
"""A data frame, records, or the tables of some files, each perhaps after the name of its source."""
_MADE_UP = "new-"
_ROWS_LOOKED_AT = 500


@dataclass(frozen=True, eq=False)
class Sheet:
    """One table of a batch. Its frame has those of the project's columns that it came with."""

    table: Table
    source: str | None
    """The source that the user named, or else the file's stem."""
    named: bool
    id_column: str | None
    ready: Records | None = None
    """The records, if they came with their ids and sources."""
    dropped: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.table.frame)

    @property
    def has_ids(self) -> bool:
        return self.ready is not None or self.id_column is not None

    def ids(self, state: State) -> Strings:
        """The ids that the table gives its records. A blank or repeated one is refused."""
        if self.ready is not None:
            return self.ready.ids
        own = Records.from_table(self.table, self.id_column).ids
        return f"{self.source}:" + own if state.layout.prefixed else own

    def records(
        self, state: State, which: Ints, ids: Strings, earlier: Records | None = None
    ) -> Records:
        """These rows in all the project's columns. A missing column is as `earlier`, or blank."""
        layout, given = state.layout, self.table.frame.iloc[which].reset_index(drop=True)
        cells = given.reindex(columns=list(layout.columns), fill_value="")
        column = layout.source_column
        if earlier is not None:
            lacking = [name for name in layout.columns if name not in given]
            cells[lacking] = earlier.cells[lacking]
        elif not layout.prefixed:
            if layout.id_column and self.ready is None:
                cells[layout.id_column] = ids
            if column and column not in given:
                cells[column] = self.source or ""
        cells, sources = cells.astype(TEXT), None
        if layout.sources is not None:
            sources = self._sources(state, cells, which, earlier)
        return Records(ids, cells, sources, layout.id_column, column, tuple(layout.other_ids))

    def _sources(
        self, state: State, cells: pd.DataFrame, which: Ints, earlier: Records | None
    ) -> Strings:
        column = state.layout.source_column
        if self.ready is not None and self.ready.sources is not None:
            return self.ready.sources[which]
        if column is None:
            alike = np.full(len(cells), self.source or "", dtype=object)
            return alike if earlier is None or earlier.sources is None else earlier.sources
        own = cells[column].to_numpy(object)
        if not state.layout.prefixed or self.source is None:
            return own
        return np.where(own == "", self.source, f"{self.source}:" + own)


def read(
    state: State,
    batch: Batch,
    source: str | None,
    renames: Mapping[str, str] | None,
    drop_unknown: bool,
) -> list[Sheet]:
    """The tables of a batch. `renames` says which of their headers is which of the project's."""
    if isinstance(batch, Records):
        sheets = [Sheet(Table("The new table", batch.cells), None, False, None, batch)]
    else:
        sheets = _sheets(batch, source)
    tables = renamed([it.table for it in sheets], renames or {}, state.layout.columns)
    return [
        _conformed(state, replace(sheet, table=table), drop_unknown)
        for sheet, table in zip(sheets, tables, strict=True)
    ]


def need_sources(state: State, sheets: Sequence[Sheet]) -> None:
    """Refuse tables whose ids cannot be formed."""
    if state.layout.prefixed and any(it.source is None and it.ready is None for it in sheets):
        raise InputError(
            "This project was made of several files, so each record's id starts with its source. "
            "Name the new records' source."
        )


def made_up_ids(state: State, sheet: Sheet, count: int, used: set[str]) -> Strings:
    """Ids that no record has had and that are not `used`, to which they are added."""
    layout = state.layout
    prefix = f"{sheet.source}:" if layout.prefixed else _MADE_UP if layout.id_column else ""
    # Forgotten records leave no trace but their positions, and no number so far was above those.
    counting = prefix and not layout.removed
    number = len(rows.with_prefix(state.db, state.roster, prefix)) if counting else layout.end
    found: list[str] = []
    while missing := count - len(found):
        tried = [f"{prefix}{it}" for it in range(number + 1, number + 1 + missing)]
        free = rows.find(state.db, state.roster, tried) < 0
        found += [it for it, ok in zip(tried, free, strict=True) if ok and it not in used]
        number += missing
    used.update(found)
    return np.array(found, dtype=object)


def assumptions(state: State, sheet: Sheet, new: Records, own_ids: bool) -> list[str]:
    """What the user should know about how these new records were formed."""
    layout, name, found = state.layout, sheet.table.name, []
    if sheet.dropped:
        found.append(f"{name}: left out {listed([quoted(it) for it in sheet.dropped])}.")
    if len(new) and layout.id_column and not own_ids:
        span = " to ".join(map(quoted, dict.fromkeys(new.ids[[0, -1]])))
        found.append(f"{name}: {counted(len(new), 'record')} got an id of ours, {span}.")
    column = layout.source_column
    if len(new) and column and column not in sheet.table.frame and not layout.prefixed:
        given = f"the source {quoted(sheet.source)}" if sheet.source else "no source"
        found.append(f"{name} has no column {quoted(column)}, so its new records have {given}.")
    return found


def scope(state: State, table: Records, sheet: Sheet) -> Bools:
    """The records that a table stands for, so that it should have them all."""
    layout, everything = state.layout, np.ones(len(table), dtype=bool)
    if table.sources is None or sheet.source is None:
        return everything
    if not layout.prefixed and not sheet.named and layout.source_column in sheet.table.frame:
        return everything
    if known_source(state, sheet.source) is None:
        if not (layout.prefixed or sheet.named):
            return everything
        known = file_sources(state) or [it for it in layout.sources or () if it]
        raise InputError(
            f"The project has no source {quoted(sheet.source)}, only "
            f"{listed([quoted(it) for it in known], 20)}. Name the source that {sheet.table.name} "
            "is the next edition of, or add it as a new source."
        )
    if layout.prefixed:
        return pd.Series(table.ids, dtype=TEXT).str.startswith(f"{sheet.source}:").to_numpy(bool)
    return np.asarray(table.sources == sheet.source)


def known_source(state: State, name: str) -> str | None:
    """The project's spelling of a source; in a project of several files, of a file's stem."""
    known = file_sources(state) if state.layout.prefixed else list(state.layout.sources or ())
    alike = [it for it in known if it.strip().casefold() == name.strip().casefold()]
    return name if name in known else alike[0] if len(alike) == 1 else None


def file_sources(state: State) -> list[str]:
    """The sources that ids start with. A source column divides each into further ones."""
    layout = state.layout
    names = [it for it in layout.sources or () if it] if layout.prefixed else []
    return list(dict.fromkeys(it.split(":")[0] for it in names)) if layout.source_column else names


def _sheets(batch: Batch, source: str | None) -> list[Sheet]:
    if source is not None and not source.strip():
        raise InputError("A source's name cannot be blank.")
    if isinstance(frame := as_pandas(batch), pd.DataFrame):
        table = Table("The new table", Records.from_frame(frame).cells)
        return [Sheet(table, source, source is not None, None)]
    given = [it if isinstance(it, tuple) else (source, it) for it in batch]  # type: ignore[union-attr]
    if not given or not all(isinstance(it[-1], Table) for it in given):
        raise InputError("Give the new records as a data frame, such as pandas' or Polars'.")
    stems = source_labels([table for _, table in given])
    return [
        Sheet(table, name or stem, name is not None, None)
        for (name, table), stem in zip(given, stems, strict=True)
    ]


def _conformed(state: State, sheet: Sheet, drop_unknown: bool) -> Sheet:
    """The table in the project's columns, which it may spell in another case or lack."""
    layout, frame = state.layout, sheet.table.frame
    frame = frame.set_axis(align_names(list(frame.columns), layout.columns), axis=1)
    unknown = [it for it in frame.columns if it not in (*layout.columns, *state.content.context)]
    known = listed([quoted(name) for name in layout.columns], most=20)
    if not any(name in frame for name in described_by(state)):
        raise InputError(f"The new records have none of the project's columns, which are {known}.")
    if unknown and not drop_unknown:
        raise InputError(
            f"The project has no column {listed([quoted(it) for it in unknown])}; it has {known}. "
            "Map each to a column of the project, or choose to drop unknown columns."
        )
    frame = frame[[name for name in frame.columns if name in layout.columns]]
    source = sheet.source and (known_source(state, sheet.source) or sheet.source)
    frame = _in_own_columns(state, frame, source, sheet.table.name)
    column = layout.source_column
    if sheet.named and column and column not in frame and not layout.prefixed:
        frame = frame.assign(**{column: source})
    id_column = _id_column(state, frame, source)
    return replace(
        sheet,
        table=_without_alias_rows(state, replace(sheet.table, frame=frame), id_column, source),
        source=source,
        id_column=id_column,
        dropped=tuple(unknown),
    )


def _without_alias_rows(state: State, table: Table, id: str | None, source: str | None) -> Table:
    """The table with one row for each id of the reference, as when the project was made."""
    layout = state.layout
    return with_one_row_per_id(
        table,
        id,
        layout.source_column,
        state.settings.reference,
        source if layout.prefixed else None,
        may_add_column=OTHER_NAMES in layout.columns,
    )


def _in_own_columns(
    state: State, frame: pd.DataFrame, source: str | None, name: str
) -> pd.DataFrame:
    """The frame with each paired column under the header that its source already uses.

    Raises InputError if a record fills two columns of one pair.
    """
    leaders = {it.name: it.paired_with for it in state.profiles if it.paired_with}
    if not leaders:
        return frame
    own = np.flatnonzero(source_mask(state.sources, source or "", required=False))
    known = state.records(evenly(own, _ROWS_LOOKED_AT)).cells if len(own) else None
    for leader in dict.fromkeys(leaders.values()):
        group = [leader, *(it for it in leaders if leaders[it] == leader)]
        given = [it for it in group if it in frame]
        if len(twice := np.flatnonzero(frame[given].ne("").sum(axis=1) > 1)):
            both = listed([quoted(it) for it in given if frame[it].iloc[twice[0]]])
            raise InputError(f"{name} fills {both}, which the project has as one column.")
        used = [it for it in group if known is not None and known[it].ne("").any()]
        if len(given) == len(used) == 1:
            frame = frame.rename(columns={given[0]: used[0]})
    return frame


def described_by(state: State) -> list[str]:
    """The columns that describe a record: all but those of ids and sources."""
    layout = state.layout
    others = {layout.id_column, layout.source_column, *layout.other_ids}
    return [name for name in layout.columns if name not in others]


def _id_column(state: State, frame: pd.DataFrame, source: str | None) -> str | None:
    """The column of the table's ids. A source that the project knows keeps the one that it had."""
    layout = state.layout
    columns = [it for it in (layout.id_column, *layout.other_ids) if it and it in frame]
    if layout.prefixed and len(own := rows.with_prefix(state.db, state.roster, f"{source}:")):
        known = state.records(evenly(own, 50))
        ids = np.array([it.removeprefix(f"{source}:") for it in known.ids], dtype=object)
        # Where a column is another file's data, only the ids show that it was this file's id.
        if not all(it.isdecimal() and int(it) <= layout.end for it in ids):
            columns += list(frame.columns)
        columns = [it for it in columns if (known.cells[it].to_numpy(object) == ids).any()]
    return columns[0] if columns else None


def stacked(first: Records, *others: Records) -> Records:
    """These records of one project, one after the other."""
    every = [first, *others]
    sources = [it.sources for it in every if it.sources is not None]
    return replace(
        first,
        ids=np.concatenate([it.ids for it in every]),
        cells=pd.concat([it.cells for it in every], ignore_index=True),
        sources=np.concatenate(sources) if sources else None,
    )
