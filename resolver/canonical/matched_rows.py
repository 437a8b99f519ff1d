"""For matching to a list: the user's rows, with the id and the cells of their row of the list."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.canonical.choose import Canonical
from resolver.core.arrays import Ints, Strings
from resolver.tables.records import Records
from resolver.tables.writing import outputs


@dataclass(frozen=True)
class Sides:
    """The columns that the list fills, and those that only the list fills, in the whole table."""

    listed: tuple[str, ...]
    only_listed: tuple[str, ...]
    one_other_source: bool

    @classmethod
    def of(cls, records: Records, reference: str) -> "Sides":
        listed, filled = records.of_source(reference, required=False), records.cells != ""
        theirs, ours = filled[listed].any(), filled[~listed].any()
        others = () if records.sources is None else records.sources[~listed]
        files = {it.partition(":")[0] for it in set(others)}
        return cls(tuple(theirs.index[theirs]), tuple(theirs.index[theirs & ~ours]), len(files) < 2)


def list_rows(canonical: Canonical, reference: str) -> Ints:
    """For each record, the row of the list that is in its entity, or -1."""
    entities = canonical.entities
    rows, labels = entities.by_id
    listed = entities.records.of_source(reference, required=False)[rows]
    found = np.full(entities.count, -1)
    # If a curator has merged two rows of the list, the first by id stands for both.
    found[labels[listed][::-1]] = rows[listed][::-1]
    return found[entities.labels]


def matched_frame(
    frame: pd.DataFrame,
    records: Records,
    partners: Ints,
    canonical: Canonical,
    clean: Mapping[str, pa.Array],
    sides: Sides,
) -> pd.DataFrame:
    """The `records_frame` of `records`, with the rows `partners` of `canonical` beside it."""
    table = canonical.typed
    ours = {
        name: np.where(
            canonical.records.distinct(name).at(partners) != "",
            values.to_numpy(zero_copy_only=False),
            "",
        )
        for name, values in clean.items()
    }
    more = {"reference_id": np.append(own_ids(table), "")[partners]}
    names = outputs.output_names(records.cells.columns)
    for name in sides.listed:
        cells = table.distinct(name).at(partners)
        if name in sides.only_listed and names[name] in frame:
            frame = frame.assign(**{names[name]: outputs.text_columns(it=cells)["it"]})
        elif name not in (table.id_column, table.source_column):
            more["reference_input_id" if name.casefold() == "id" else f"reference_{name}"] = cells
    if sides.one_other_source and "record_id" in frame:
        frame = frame.assign(record_id=outputs.text_columns(it=own_ids(records))["it"])
    return outputs.cleaned_frame(frame, ours, more)


def own_ids(records: Records) -> Strings:
    """The ids as their files have them: without the file's name that several files add."""
    if records.sources is None:
        return records.ids
    typed = records.cells[records.id_column] if records.id_column else [None] * len(records)
    found = [
        it if it == cell else it.removeprefix(f"{source.partition(':')[0]}:")
        for it, source, cell in zip(records.ids, records.sources, typed, strict=True)
    ]
    return np.array(found, object)
