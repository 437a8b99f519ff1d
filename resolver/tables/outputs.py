"""The four result tables, with the same columns in Python, on the command line and in the app."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from resolver.arrays import Floats, Ints, Strings
from resolver.tables.cells import TEXT
from resolver.tables.records import Records

RESERVED = ("record_id", "entity_id", "record_count")
"""Our columns that stand beside the user's in one table."""


def output_names(columns: Iterable[str]) -> dict[str, str]:
    """Each column's name in the results: its own, unless that is one of ours in any case.

    >>> output_names(["name", "Entity_ID"])
    {'name': 'name', 'Entity_ID': 'input_Entity_ID'}
    """
    names = {column: column for column in columns}
    taken = {*RESERVED, *(column.casefold() for column in names)}
    for column in names:
        if column.casefold() in RESERVED:
            while names[column].casefold() in taken:
                names[column] = f"input_{names[column]}"
            taken.add(names[column].casefold())
    return names


def clusters_frame(record_ids: Strings, entity_ids: Strings, confidence: Floats) -> pd.DataFrame:
    """One row per record; each argument has one value per record."""
    return pd.DataFrame(
        {
            "record_id": _text(record_ids),
            "entity_id": _text(entity_ids),
            "confidence": np.round(np.asarray(confidence, dtype=np.float64), 4),
        }
    )


def entities_frame(
    entity_ids: Strings, record_counts: Ints, values: Mapping[str, Strings]
) -> pd.DataFrame:
    """One row per entity. `values` holds each attribute's canonical value for every entity."""
    names = output_names(values)
    return pd.DataFrame(
        {
            "entity_id": _text(entity_ids),
            "record_count": np.asarray(record_counts, dtype=np.int64),
            **{names[attribute]: _text(column) for attribute, column in values.items()},
        }
    )


def records_frame(
    records: Records, entity_ids: Strings, *, with_ids: bool | None = None
) -> pd.DataFrame:
    """Every input column as typed, then each record's entity id.

    A `record_id` column comes first when no input column holds the ids. An export in several
    frames says so itself, with `with_ids`, so that all its frames have the same columns.
    """
    own = records.id_column
    if with_ids is None:
        with_ids = own is None or not (records.cells[own].to_numpy(object) == records.ids).all()
    names = output_names(records.cells.columns)
    if own is not None and not with_ids and own.casefold() == "record_id":
        names[own] = own
    frame = records.cells.rename(columns=names).reset_index(drop=True)
    if with_ids:
        frame.insert(0, "record_id", _text(records.ids))
    return frame.assign(entity_id=_text(entity_ids))


def provenance_frame(
    entity_ids: Strings,
    values: Mapping[str, Strings],
    record_ids: Mapping[str, Strings],
    rules: Mapping[str, Strings],
) -> pd.DataFrame:
    """One row per entity and attribute, entity by entity.

    Each mapping has, for each attribute, one item per entity. The record id is "" where the
    value came from no record.
    """
    count, width = len(entity_ids), len(values)
    entity, attribute = np.repeat(np.arange(count), width), np.tile(np.arange(width), count)

    def interleaved(columns: Mapping[str, Strings]) -> "pd.Series[str]":
        stacked = pd.concat([_text(columns[name]) for name in values] or [_text([])])
        return stacked.take(attribute * count + entity).reset_index(drop=True)

    return pd.DataFrame(
        {
            "entity_id": _text(entity_ids).array.take(entity),
            "attribute": _text(list(output_names(values).values())).array.take(attribute),
            "value": interleaved(values),
            "record_id": interleaved(record_ids),
            "rule": interleaved(rules),
        }
    )


def _text(values: Strings | list[str]) -> "pd.Series[str]":
    return pd.Series(values, dtype=TEXT).reset_index(drop=True)
