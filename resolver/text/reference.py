"""Link named entities to the user's list of people or organisations, as a table's rows are."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import pandas as pd

from resolver.api import resolve
from resolver.core.progress import Progress, silent
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.tables.alias_rows import with_one_row_per_id
from resolver.tables.profiling.guessing import header_hint
from resolver.tables.profiling.other_names import name_rank, says_other_names
from resolver.tables.reading import read_tables
from resolver.tables.reading.files import File
from resolver.tables.records import Records
from resolver.tables.table import Table
from resolver.text import lexicon
from resolver.text.joining.likeness import Overlap, overlap
from resolver.text.joining.terms import name_key
from resolver.text.names import BETWEEN

_LIST = "list"


class Row(NamedTuple):
    id: str
    name: str
    other_names: str


@dataclass(frozen=True)
class NameList:
    """The user's list, reduced to what a mention can be compared with."""

    file: str
    rows: tuple[Row, ...]

    @staticmethod
    def read(given: File | pd.DataFrame, note: Callable[[str], None] | None = None) -> "NameList":
        """The first column is the id. `note` hears which columns were taken for the names."""
        table = _table(given, note)
        id_column = table.frame.columns[0]
        table = with_one_row_per_id(table, id_column, None, _LIST, _LIST)
        if len(table.frame.columns) == 1:
            table = Table(table.name, table.frame[table.frame[id_column] != ""].drop_duplicates())
        records = Records.from_table(table, id_column, None)
        others = [it for it in records.attributes if says_other_names(it)]
        naming = _name_columns(records.cells.drop(columns=others))
        if not naming:
            raise InputError(f"{table.name} has no column of names. Its first column is the id.")
        if note:
            names = listed([quoted(it) for it in (*naming, *others)])
            note(f"{table.name}: the id is {quoted(id_column)}, and the names are in {names}.")
        cells = _joined(records.cells[naming], " "), _joined(records.cells[others], BETWEEN)
        return NameList(table.name, tuple(map(Row, records.ids.tolist(), *cells)))

    def link(self, names: pd.DataFrame, progress: Progress = silent) -> list[str]:
        """For each row of a table of names, the id of its row in the list, or ""."""
        columns = (names[it].tolist() for it in ("name", "other_names", "type"))
        ours = [
            Row(str(at), *_sought(name, others, kind))
            for at, (name, others, kind) in enumerate(zip(*columns, strict=True))
            if name and kind != "date"
        ]
        theirs = [it._replace(id=f"{_LIST}:{it.id}") for it in self.rows]
        found = [""] * len(names)
        if ours:
            frame = pd.DataFrame([*ours, *theirs], dtype=str)
            frame["source"] = ["documents"] * len(ours) + [_LIST] * len(theirs)
            result = resolve(
                frame, "id", "source", reference=_LIST, other_names="other_names", progress=progress
            )
            matches = dict(result.links[["record_id", "reference_id"]].to_numpy())
            rows, kinds = {it.id: it for it in theirs}, names["type"].tolist()
            pairs = [(it, rows[matches[it.id]]) for it in ours if matches[it.id]]
            for own, row in _borne_out(pairs, kinds, theirs):
                found[int(own.id)] = row.id.removeprefix(f"{_LIST}:")
        return found


def _borne_out(
    pairs: list[tuple[Row, Row]], kinds: list[str], rows: list[Row]
) -> Iterator[tuple[Row, Row]]:
    """The matches that the names' words bear out, since no other column can correct them.

    A name that is only a part of its row's must fit no other row, and not be a place's. Unless it
    is a person's, it must be the shorter one, and no other entity may have the row's whole name.
    """
    keys = {it.id: _keys(it) for it in rows}

    def overlaps(own: Row, row: Row) -> set[Overlap]:
        person = kinds[int(own.id)] == "person"
        return {
            found
            for ours, theirs in product(_keys(own), keys[row.id])
            if (found := overlap(ours, theirs, person)) is Overlap.SAME
            or (found is Overlap.PART and (person or len(ours) < len(theirs)))
        }

    taken = {row.id for own, row in pairs if Overlap.SAME in overlaps(own, row)}
    holders = defaultdict(set)
    for row in rows:
        for word in " ".join(keys[row.id]).split():
            holders[word].add(row)
    for own, row in pairs:
        found, kind = overlaps(own, row), kinds[int(own.id)]
        if Overlap.SAME in found:
            yield own, row
        elif found and kind != "place" and (kind == "person" or row.id not in taken):
            rivals = holders["".join(name_key(own.name).split()[-1:])] - {row}
            if not any(overlaps(own, it) for it in rivals):
                yield own, row


def _keys(row: Row) -> list[str]:
    """All the names of a row, without legal forms."""
    names = (name_key(it).split() for it in (row.name, *row.other_names.split(";")))
    suffixes = lexicon.words("company_suffixes")
    return list(filter(None, (" ".join(it for it in own if it not in suffixes) for own in names)))


def _table(given: File | pd.DataFrame, note: Callable[[str], None] | None) -> Table:
    if isinstance(given, pd.DataFrame):
        tables = [Table("The list", Records.from_frame(given).cells)]
    else:
        tables = read_tables([given], note=note)
    if len(tables) != 1 or tables[0].frame.empty:
        raise InputError("A list of names is one table with at least one row.")
    return tables[0]


def _name_columns(cells: pd.DataFrame) -> list[str]:
    """The column of names, or those of given and family names. The id is the last resort."""
    id_column = cells.columns[0]
    worded = [
        it for it in cells.columns if cells[it].str.contains(r"[^\d\s.,:/+-]{2}").mean() > 0.5
    ]
    parts = [it for part in ("given", "family") for it in worded if header_hint(it) == part]
    whole = sorted(
        (it for it in worded if it not in parts),
        key=lambda it: (name_rank(it), it == id_column, -cells[it].nunique()),
    )
    return parts if parts and not (whole and name_rank(whole[0]) == 0) else whole[:1]


def _joined(cells: pd.DataFrame, between: str) -> list[str]:
    return [between.join(filter(None, map(str.strip, row))) for row in cells.to_numpy().tolist()]


def _sought(name: str, other_names: str, kind: str) -> tuple[str, str]:
    """A person is sought by full names where there are any, since many share a family name."""
    every: Sequence[str] = [name, *filter(None, other_names.split(BETWEEN))]
    if kind == "person":
        every = [it for it in every if " " in it] or every
    return every[0], BETWEEN.join(every[1:])
