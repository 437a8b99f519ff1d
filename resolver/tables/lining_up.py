"""Line up the columns that different sources head differently."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from resolver.core.headers import find_column, match_column
from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records
from resolver.tables.table import Table


def lined_up(records: Records, profiles: Sequence[ColumnProfile]) -> Records:
    """The records with each paired column holding the cells of all its sources."""
    pairs = {it.name: it.paired_with for it in profiles if it.paired_with}
    pairs = {a: b for a, b in pairs.items() if a in records.cells and b in records.cells}
    if not pairs:
        return records
    cells = records.cells.copy(deep=False)
    for theirs, ours in pairs.items():
        cells[ours] = cells[ours].mask(cells[ours] == "", cells[theirs])
    for theirs, ours in pairs.items():
        cells[theirs] = cells[ours]
    return replace(records, cells=cells)


def entity_columns(profiles: Iterable[ColumnProfile]) -> tuple[str, ...]:
    """The compared columns. Of two that are paired, ours stands for both."""
    return tuple(it.name for it in profiles if it.evidence and not it.paired_with)


def is_grouped(profiles: Iterable[ColumnProfile]) -> bool:
    """Whether the rows are events, such as payments, that are grouped by their party."""
    return any(it.event for it in profiles)


def spelled_column(profiles: Iterable[ColumnProfile]) -> str | None:
    """The compared column, if there is just one besides those that are paired with it."""
    compared = entity_columns(profiles)
    return compared[0] if len(compared) == 1 else None


def renamed(tables: Sequence[Table], map: Mapping[str, str], columns: Sequence[str]) -> list[Table]:
    """The tables with their headers respelt as `map` says, as ours among these `columns`."""
    names: list[dict[str, str]] = [{} for _ in tables]
    for theirs, ours in map.items():
        ours = find_column(columns, ours, "The project")
        own = [match_column(table.frame.columns, theirs) for table in tables]
        if tables and not any(own):
            find_column(tables[0].frame.columns, theirs, tables[0].name)
        for found, name in zip(names, own, strict=True):
            found.update({name: ours} if name else {})
    for table, found in zip(tables, names, strict=True):
        after = [found.get(it) or match_column(columns, it) or it for it in table.frame.columns]
        for theirs, ours in found.items():
            if after.count(ours) > 1:
                raise InputError(
                    f"{quoted(theirs)} cannot be paired with {quoted(ours)}: {table.name} "
                    "would have two columns of that name."
                )
    return [
        replace(table, frame=table.frame.rename(columns=found))
        for table, found in zip(tables, names, strict=True)
    ]
