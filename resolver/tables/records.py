"""A table of records. Every cell is a string, exactly as typed, and a blank is ""."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.core.arrays import Bools, Ints, Strings
from resolver.core.headers import align_names, find_column, match_column
from resolver.core.wording import counted, listed, quoted
from resolver.errors import InputError
from resolver.tables import limits
from resolver.tables.cells import TEXT, check_cells, frame_text, text_frame
from resolver.tables.column import Column
from resolver.tables.frames import AnyFrame, as_pandas
from resolver.tables.table import Table
from resolver.tables.texts import TYPE

IdColumns = str | Mapping[str, str | None] | None
"""The id column of all files, or each file's by its source name. A file without one is numbered."""


class BadIds(InputError):
    """A column that was named as the id is blank somewhere, or repeats."""


class RepeatedIds(BadIds):
    """Ids repeat. `source` is the one source that has all such rows, if there is one."""

    source: str | None = None


@dataclass(frozen=True, eq=False)
class Records:
    """Rows with unique ids; the engine refers to them by position."""

    ids: Strings
    cells: pd.DataFrame
    sources: Strings | None = None
    id_column: str | None = None
    source_column: str | None = None
    other_ids: tuple[str, ...] = ()
    """The id columns of later files that do not use the first file's."""
    share: float = 1
    """The share of their table that these records are, where they stand for a larger one."""

    @classmethod
    def from_frame(
        cls,
        frame: AnyFrame,
        id: str | None = None,
        source: str | None = None,
        *,
        first_number: int = 1,
    ) -> "Records":
        """Records from a frame of any types. Without `id`, they are numbered in order."""
        frame = as_pandas(frame)
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"Expected a DataFrame, not {type(frame).__name__}.")
        limits.check_shape("The table", *frame.shape)
        # A named index is a column that was set aside; an unnamed one only numbers the rows.
        named = [name for name in frame.index.names if name is not None and name not in frame]
        if named:
            frame = frame.reset_index(level=named)
        if len(frame) and frame.columns.empty:
            raise InputError("The table has no columns.")
        text = frame_text(frame)
        check_cells(text, "The table")
        table = Table("The table", text_frame(text.column_names, text.columns))
        return cls.from_table(table, id, source, first_number=first_number)

    @classmethod
    def from_table(
        cls,
        table: Table,
        id: str | None = None,
        source: str | None = None,
        *,
        first_number: int = 1,
    ) -> "Records":
        """Records from one table. Errors name its file and lines."""
        cells = table.frame
        id = None if id is None else find_column(cells.columns, str(id), table.name)
        source = None if source is None else find_column(cells.columns, str(source), table.name)
        if id is not None and id == source:
            raise InputError(f"Column {quoted(id)} cannot be both the id and the source.")
        if id is None:
            numbers = pd.RangeIndex(first_number, first_number + len(cells))
            ids = numbers.astype(TEXT).to_numpy(dtype=object)
        else:
            ids = _checked_ids(table, id, source)
        sources = None if source is None else cells[source].to_numpy(dtype=object)
        return cls(ids, cells, sources, id, source)

    @classmethod
    def from_sources(
        cls, tables: Mapping[str, Table], id: IdColumns = None, source: str | None = None
    ) -> "Records":
        """Records from tables that are each a source, with ids of the form `<source>:<id>`.

        Columns are joined by name, and are blank where a table lacks them. The values of a
        `source` column divide each table that has it into further sources.
        """
        limits.check_shape("The input", rows=sum(len(table.frame) for table in tables.values()))
        parts: list[Records] = []
        names: list[str] = []
        for label, table in tables.items():
            frame = table.frame.set_axis(align_names(list(table.frame.columns), names), axis=1)
            names += [name for name in frame.columns if name not in names]
            own_source = None if source is None else match_column(frame.columns, source)
            own_id = id.get(label) if isinstance(id, Mapping) else id
            try:
                part = cls.from_table(replace(table, frame=frame), own_id, own_source)
            except RepeatedIds as error:
                error.source = label
                raise
            sources = np.full(len(part), label, dtype=object)
            if part.sources is not None:
                sources = np.where(part.sources == "", sources, f"{label}:" + part.sources)
            parts.append(replace(part, ids=f"{label}:" + part.ids, sources=sources))
        limits.check_shape("The input", columns=len(names))
        ids = np.concatenate([part.ids for part in parts])
        repeated = ids[pd.Index(ids).duplicated()]
        if len(repeated):
            raise InputError(f"Two files give the record id {quoted(repeated[0])}. Rename one.")
        # A column that is one file's id and another's data, such as a VAT number, stays evidence.
        data = {name for part in parts for name in part.cells if name != part.id_column}
        first, *later = (None if part.id_column in data else part.id_column for part in parts)
        return cls(
            ids,
            _stack([part.cells for part in parts], names),
            np.concatenate([part.sources for part in parts if part.sources is not None]),
            first,
            None if source is None else find_column(names, source, "The input"),
            tuple(dict.fromkeys(name for name in later if name and name != first)),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def attributes(self) -> list[str]:
        """The columns that describe an entity: all but the ids and the source."""
        others = (self.id_column, self.source_column, *self.other_ids)
        return [name for name in self.cells.columns if name not in others]

    def column(self, name: str) -> str:
        """The column that a user means by `name`, in any letter case."""
        return find_column(self.cells.columns, name)

    def of_source(self, name: str, required: bool = True) -> Bools:
        """Which records a source has. A file's stem also names the sources within that file."""
        sources = np.full(len(self), "", object) if self.sources is None else self.sources
        return source_mask(sources, name, required)

    def distinct(self, name: str) -> Column:
        """A column as its distinct values, found once for all the steps that need them."""
        if name not in self._distinct:
            self._distinct[name] = Column.of(self.cells, name)
        return self._distinct[name]

    def release(self) -> None:
        """`Column.release` of every column, before a long step that reads none of them."""
        for column in self._distinct.values():
            column.release()

    @cached_property
    def id_texts(self) -> pa.Array:
        """The ids, for Arrow's functions."""
        return pa.array(self.ids, TYPE)

    @cached_property
    def _distinct(self) -> dict[str, Column]:
        return {}

    def take(self, rows: Ints) -> "Records":
        """The records at these positions, in this order."""
        return replace(
            self,
            ids=self.ids[rows],
            cells=self.cells.iloc[rows].reset_index(drop=True),
            sources=None if self.sources is None else self.sources[rows],
        )


def source_mask(sources: Strings, name: str, required: bool = True) -> Bools:
    """`Records.of_source`, given each record's source."""
    codes, known = pd.factorize(sources)
    wanted, folded = name.strip().casefold(), [it.strip().casefold() for it in known]
    for named in (
        [it == name for it in known],
        [it == wanted for it in folded],
        [it.startswith(f"{wanted}:") for it in folded],
    ):
        if wanted and any(named):
            return np.asarray(np.array(named)[codes])
    if not required:
        return np.zeros(len(sources), dtype=bool)
    others = sorted(str(it) for it in known if it)
    raise InputError(
        f"There is no source {quoted(name)}. "
        + (
            f"The sources are {listed(others)}."
            if others
            else "Give several files, or name a source column."
        )
    )


def _stack(frames: Sequence[pd.DataFrame], names: list[str]) -> pd.DataFrame:
    filled = [frame.reindex(columns=names, fill_value="").astype(TEXT) for frame in frames]
    return pd.concat(filled, ignore_index=True)


def _checked_ids(table: Table, column: str, source: str | None) -> Strings:
    ids = table.frame[column]
    advice = "Give each record its own id, or name no id column to have the records numbered."
    blank = np.flatnonzero(ids.str.strip() == "")
    if len(blank):
        raise BadIds(f"{table.at(blank)}: the id column {quoted(column)} is blank. {advice}")
    if not ids.is_unique:
        repeats = ids[ids.duplicated()]
        first, others = repeats.iloc[0], repeats.nunique() - 1
        more = f", like {counted(others, 'other id')}" if others else ""
        where = table.at(np.flatnonzero(ids == first))
        error = RepeatedIds(
            f"{where}: the id {quoted(first)} is repeated{more}. {advice} "
            "Only a list that is named as the reference may have a row for each name of an id."
        )
        if source and len(own := table.frame[source][ids.duplicated(keep=False)].unique()) == 1:
            error.source = own[0] or None
        raise error
    return ids.to_numpy(dtype=object)
