"""The `changes` table: the entities whose rows differ between two results.

An entity is known by a digest of its rows in each table that has an `entity_id`. Confidence is left
out, because each run moves it a little for nearly every record.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from resolver.core.arrays import Bools, Strings
from resolver.core.succession import Overlap
from resolver.tables.cells import TEXT, frame_text
from resolver.tables.texts import TYPE
from resolver.tables.writing.outputs import text_columns

CHANGES = "changes"
COLUMNS = ["entity_id", "change", "other_id"]

Digests = Mapping[str, "pd.Series[int]"]
"""For each table, the digest of each entity's rows, by entity id. Without rows it has none."""


class Digester:
    """Digests the frames of result tables as they pass on their way to be written."""

    def __init__(self) -> None:
        self._pieces: defaultdict[str, list[pd.Series[int]]] = defaultdict(list)

    def passing(self, name: str, frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for frame in frames:
            if "entity_id" in frame:
                self._pieces[name].append(_row_digests(frame))
            yield frame

    def digests(self) -> Digests:
        # A sum does not depend on the order of the rows.
        return {
            name: pd.concat(pieces).groupby(level=0, sort=False).sum()
            for name, pieces in self._pieces.items()
        }


def digests_of(tables: Mapping[str, Iterable[pd.DataFrame]]) -> Digests:
    """The digests of whole tables. A table without `entity_id` is not read beyond one frame."""
    digester = Digester()
    for name, frames in tables.items():
        all("entity_id" in frame for frame in digester.passing(name, frames))
    return digester.digests()


def by_entity(ids: Any, digests: NDArray[np.int64]) -> "pd.Series[int]":
    return pd.Series(digests, pd.Index(ids, dtype=TEXT), dtype="int64")


def hashes(texts: Strings) -> NDArray[np.uint64]:
    """The SipHash of each text, which is the same in every process."""
    return pd.util.hash_array(texts, categorize=False)


def changes_frame(before: Digests, after: Digests, was: Strings, now: Strings) -> pd.DataFrame:
    """One row per entity that is not as it was. Only tables that both sides have are compared.

    `was` and `now` give each present record's entity id; `was` is blank for a new record.
    """
    old, new = before["clusters"].index, after["clusters"].index
    ids = pd.Index(sorted({*old, *new}, key=lambda it: (len(it), it)), dtype=TEXT)
    existed, exists = ids.isin(old), ids.isin(new)
    earlier, later = (ids.get_indexer(pd.Index(it[was != ""], dtype=TEXT)) for it in (was, now))
    overlap, other = Overlap.of(earlier, later), np.full(len(ids), -1)
    heirs, origins = overlap.largest(overlap.old), overlap.largest(overlap.new)
    other[overlap.old[heirs]] = overlap.new[heirs]
    origins = origins[~existed[overlap.new[origins]]]
    other[overlap.new[origins]] = overlap.old[origins]
    other[existed & exists] = -1

    def differ(*names: str) -> Bools:
        found = np.zeros(len(ids), dtype=bool)
        for name in before.keys() & after.keys() & set(names):
            then, today = (it[name].reindex(ids, fill_value=0).to_numpy() for it in (before, after))
            found |= then != today
        return found

    cases = [
        (~exists & (other < 0), "gone"),
        (~exists, "merged_into"),
        (~existed & (other < 0), "new"),
        (~existed, "split_from"),
        (differ("clusters"), "records"),
        (differ("entities"), "values"),
        (differ("records"), "records"),
        (differ(*after), "values"),
    ]
    change = np.select([it[0] for it in cases], [it[1] for it in cases], "").astype(object)
    listed, names = change != "", np.append(ids.to_numpy(object), "")
    return text_columns(
        entity_id=names[:-1][listed], change=change[listed], other_id=names[other[listed]]
    )


def changes_sentence(changes: pd.DataFrame) -> str:
    """The counts of a `changes` table, such as "3 new, 1 merged and 2 with other values"."""
    words = {"merged_into": "merged", "split_from": "split off"}
    words |= {"records": "with other records", "values": "with other values"}
    counts = changes["change"].value_counts()
    kinds = [it for it in ("new", "gone", *words) if it in counts]
    return ", ".join(f"{counts[it]:,} {words.get(it, it)}" for it in kinds) or "none"


def _row_digests(frame: pd.DataFrame) -> "pd.Series[int]":
    """By entity id. In `clusters` only the ids count, since no other table has a confidence."""
    if list(frame.columns) == ["record_id", "entity_id", "confidence"]:
        frame = frame.drop(columns="confidence")
    text = frame_text(frame)
    header = hashes(np.array([json.dumps(text.column_names)], dtype=object))
    cells = [it.cast(TYPE) for it in text.columns]
    rows = pc.binary_join_element_wise(*cells, pa.scalar("\x1f", TYPE)).to_numpy()
    digests = by_entity(frame["entity_id"].array, (hashes(rows) + header).view(np.int64))
    return digests[digests.index != ""]
