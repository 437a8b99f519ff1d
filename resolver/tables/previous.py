"""Keep the entity ids of an earlier result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints, Strings
from resolver.core.headers import match_column
from resolver.core.succession import inherit
from resolver.errors import InputError
from resolver.tables.cells import TEXT
from resolver.tables.gold import entities_by_record, gold_entities
from resolver.tables.reading import read_table
from resolver.tables.records import Records
from resolver.tables.table import Table
from resolver.tables.writing.outputs import output_names

LAST_ID = "last_id"
"""The file beside a result, and the key in the `attrs` of its frames, that has the highest entity
id given so far. Its entity may be gone, so the result's own ids do not show it."""
_OUR_ID = r"^e([1-9][0-9]{0,8})$"


@dataclass(frozen=True, eq=False)
class Previous:
    """Each record's earlier entity id, or ""; `highest` is the highest number given so far.

    `clusters` has the entity id of every earlier record, by record id, from the file at `path`.
    """

    entities: Strings
    highest: int
    clusters: "pd.Series[str]"
    path: Path | None = None
    notes: tuple[str, ...] = ()

    @staticmethod
    def read(given: Any, records: Records, out: Path | None = None) -> "Previous":
        """From the path or the frame of an earlier `clusters` or `records` table.

        `out` is the folder that the new result goes to, which may hold the last one.
        """
        path = Path(given) if isinstance(given, str | PathLike) else None
        table = read_table(path) if path else _as_table(given)
        if match_column(table.frame.columns, "entity_id") is None:
            raise InputError(
                f"{table.name} has no column entity_id. Give an earlier clusters file."
            )
        named, notes = entities_by_record(table, records.id_column), list[str]()
        folders = [it for it in (path and path.parent, out) if it]
        last = [getattr(given, "attrs", {}).get(LAST_ID, ""), *_last_ids(folders)]
        highest = _numbers(np.append(named.to_numpy(object), last)).max()
        if _are_numbered(records):
            if (earlier := _with_cells(table, path, records)) is not None:
                return Previous(_by_content(earlier, records), int(highest), named, path)
            notes.append(
                f"The records have no id column, so {table.name} knows them only by their place. "
                "If rows have moved, give the earlier records table instead: it has their content."
            )
        return Previous(gold_entities(named, records.ids), int(highest), named, path, tuple(notes))

    def ids(self, labels: Ints) -> Strings:
        """The id of each cluster. An earlier id goes to the cluster with most of its records."""
        known = np.flatnonzero(self.entities != "")
        names = np.array(sorted(set(self.entities[known]), key=lambda it: (len(it), it)), object)
        earlier = pd.Index(names).get_indexer(pd.Index(self.entities[known]))
        heirs = inherit(earlier + 1, labels[known], len(names) + 1) - 1
        ids = np.full(int(labels.max(initial=-1)) + 1, "", dtype=object)
        ids[labels[known][heirs < len(names)]] = names[heirs[heirs < len(names)]]
        fresh = np.flatnonzero(ids == "")
        ids[fresh] = [f"e{self.highest + 1 + it}" for it in range(len(fresh))]
        return ids

    def numbers(self) -> Ints:
        """Each record's entity number for a project, with a new one where it had none."""
        numbers = _numbers(self.entities)
        for other in self.entities[(numbers == 0) & (self.entities != "")][:1]:
            raise InputError(f"A project's entity ids are e1, e2 and so on, unlike {other!r}.")
        numbers[numbers == 0] = self.highest + 1 + np.arange((numbers == 0).sum())
        return numbers


def last_id(ids: Strings, previous: Previous | None) -> str:
    """The highest entity id that a result with these ids, or any before it, has given."""
    return f"e{max(_numbers(ids).max(initial=0), previous.highest if previous else 0)}"


def same_rows(ours: pd.DataFrame, theirs: pd.DataFrame) -> Ints:
    """For each of their rows, one of ours with the same cells, or -1. Copies pair off in order."""
    content = np.zeros(len(ours) + len(theirs), dtype=np.int64)
    for name in theirs.columns:
        codes, values = pd.factorize(pd.concat([ours[name], theirs[name]]))
        content = pd.factorize(content * len(values) + codes)[0]
    known, sought = (
        pd.Index(it * len(content) + pd.Series(it).groupby(it).cumcount().to_numpy())
        for it in np.split(content, [len(ours)])
    )
    return np.asarray(known.get_indexer(sought), dtype=np.int64)


def _last_ids(folders: Iterable[Path]) -> Iterator[str]:
    """A file that belongs to another result can only make the new ids higher, which is safe."""
    for folder in folders:
        for file in (*folder.glob(f"{LAST_ID}.*"), *folder.glob(f"*-{LAST_ID}.*")):
            yield from read_table(file).frame.get(LAST_ID, ())


def _as_table(frame: Any) -> Table:
    return Table("The previous result", Records.from_frame(frame).cells)


def _numbers(ids: Strings) -> Ints:
    """The number in each id of our form, and 0 for any other."""
    found = pd.Series(ids, dtype=TEXT).str.extract(_OUR_ID, expand=False)
    return found.fillna("0").to_numpy(object).astype(np.int64)


def _are_numbered(records: Records) -> bool:
    """Whether the ids only count the rows, of the table or of each file."""
    if records.id_column is not None or records.other_ids:
        return False
    parts = pd.Series(records.ids, dtype=TEXT).str.rpartition(":")
    return bool(parts[2].eq((parts.groupby(0).cumcount() + 1).astype(TEXT)).all())


def _with_cells(table: Table, path: Path | None, records: Records) -> pd.DataFrame | None:
    """The earlier records: this table, or the one beside it that the same run wrote."""
    names = {ours: name for name, ours in output_names(records.cells.columns).items()}
    frame = table.frame
    if names.keys().isdisjoint(frame.columns) and path:
        beside = path.with_stem("records")
        other = read_table(beside).frame if beside.is_file() else frame
        keys = ["record_id", "entity_id"]
        if other.reindex(columns=keys).equals(frame.reindex(columns=keys)):
            frame = other
    shared = [it for it in names if it in frame]
    if not shared or "entity_id" not in frame:
        return None
    return frame[shared].rename(columns=names).set_index(pd.Index(frame["entity_id"]))


def _by_content(earlier: pd.DataFrame, records: Records) -> Strings:
    # A CSV file has an apostrophe before a cell that looks like a formula.
    ours, theirs = (
        pd.DataFrame({name: it[name].str.removeprefix("'").array for name in earlier.columns})
        for it in (earlier, records.cells)
    )
    return np.append(earlier.index.to_numpy(object), "")[same_rows(ours, theirs)]
