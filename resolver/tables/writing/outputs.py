"""The columns of the result tables. `canonical.results` lists the tables and fills them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.core.arrays import Bools, Floats, Ints, Strings
from resolver.core.threads import map_ahead
from resolver.tables.cells import TEXT, text_frame
from resolver.tables.records import Records
from resolver.tables.texts import TYPE

Texts: TypeAlias = Strings | pa.Array
"""Arrow's text goes into a frame as it is; Python's strings are converted one by one."""

RESERVED = ("record_id", "entity_id", "record_count")
"""Our columns that stand beside the user's in one table."""
NUMBERS = "numbers"
ALL_SOURCES = "(all sources)"
MOST_SOURCES_IN_FULL = 50
"""With more sources than this, `overlap` leaves out the pairs that have nothing in common."""


def output_names(columns: Iterable[str], reserved: Sequence[str] = RESERVED) -> dict[str, str]:
    """Each column's name in the results: its own, unless that is one of ours in any case.

    >>> output_names(["name", "Entity_ID"])
    {'name': 'name', 'Entity_ID': 'input_Entity_ID'}
    """
    names = {column: column for column in columns}
    taken = {*reserved, *(column.casefold() for column in names)}
    for column in names:
        if column.casefold() in reserved:
            while names[column].casefold() in taken:
                names[column] = f"input_{names[column]}"
            taken.add(names[column].casefold())
    return names


def clusters_frame(record_ids: Texts, entity_ids: Texts, confidence: Floats) -> pd.DataFrame:
    """One row per record; each argument has one value per record."""
    return pd.DataFrame(
        {
            "record_id": _text(record_ids),
            "entity_id": _text(entity_ids),
            "confidence": np.round(np.asarray(confidence, dtype=np.float64), 4),
        }
    )


def entities_frame(
    entity_ids: Texts,
    record_counts: Ints,
    values: Mapping[str, Texts],
    figures: Mapping[str, Strings | Ints] = {},
) -> pd.DataFrame:
    """One row per entity. `values` holds each attribute's canonical value for every entity.

    `figures` are further columns of ours.
    """
    names = output_names(values, [*RESERVED, *map(str.casefold, figures)])
    return pd.DataFrame(
        {
            "entity_id": _text(entity_ids),
            "record_count": np.asarray(record_counts, dtype=np.int64),
            **{names[attribute]: _text(column) for attribute, column in values.items()},
            **{name: _text(it) if it.dtype == object else it for name, it in figures.items()},
        }
    )


def with_numbers(frame: pd.DataFrame, columns: Mapping[str, bool]) -> pd.DataFrame:
    """The frame, with columns marked to be written as numbers. True means a decimal comma."""
    frame.attrs[NUMBERS] = dict(columns)
    return frame


def records_frame(
    records: Records, entity_ids: Texts, *, with_ids: bool | None = None
) -> pd.DataFrame:
    """Every input column as typed, then each record's entity id.

    A `record_id` column comes first when no input column holds the ids. An export in several
    frames says so itself, with `with_ids`, so that all its frames have the same columns.
    """
    own = records.id_column
    if with_ids is None:
        with_ids = own is None or not (records.cells[own].array == _text(records.ids).array).all()
    names = output_names(records.cells.columns)
    if own is not None and not with_ids and own.casefold() == "record_id":
        names[own] = own
    frame = records.cells.rename(columns=names).reset_index(drop=True)
    if with_ids:
        frame.insert(0, "record_id", _text(records.ids))
    return frame.assign(entity_id=_text(entity_ids))


def provenance_frame(
    entity_ids: Texts,
    values: Mapping[str, Texts],
    record_ids: Mapping[str, Texts],
    rules: Mapping[str, Texts],
) -> pd.DataFrame:
    """One row per entity and attribute, entity by entity.

    Each mapping has, for each attribute, one item per entity. The record id is "" where the
    value came from no record.
    """
    count, width = len(entity_ids), len(values)
    entity, attribute = np.repeat(np.arange(count), width), np.tile(np.arange(width), count)
    stacked = attribute * count + entity
    sources: dict[str, tuple[list[Texts], Ints]] = {
        "entity_id": ([entity_ids], entity),
        "attribute": ([pa.array(output_names(values).values(), TYPE)], attribute),
        "value": (list(values.values()), stacked),
        "record_id": ([record_ids[name] for name in values], stacked),
        "rule": ([rules[name] for name in values], stacked),
    }

    def gathered(name: str) -> pa.ChunkedArray:
        parts, places = sources[name]
        return pa.chunked_array(map(_arrow, parts), TYPE).take(places)

    return text_frame(list(sources), list(map_ahead(gathered, sources)))


def other_values_frame(
    entity_ids: Texts, attributes: Strings, values: Texts, record_ids: Texts, columns: Sequence[str]
) -> pd.DataFrame:
    """One row per value. Attributes are named as in the entities, which have these `columns`."""
    names = output_names(columns)
    named = pa.array(map(names.get, attributes), TYPE, size=len(attributes))
    return text_columns(entity_id=entity_ids, attribute=named, value=values, record_id=record_ids)


def cleaned_frame(
    records: pd.DataFrame, clean: Mapping[str, Texts], more: Mapping[str, Texts] | None = None
) -> pd.DataFrame:
    """A `records_frame`, then `clean_COL` for each of these columns, then `more` columns of ours.

    An input column that has such a name already, in any case, gets `input_` before it.
    """
    ours = {f"clean_{name}": _text(values) for name, values in clean.items()}
    ours |= {name: _text(values) for name, values in (more or {}).items()}
    names = output_names(records.columns, [it.casefold() for it in ours])
    return pd.concat([records.rename(columns=names), pd.DataFrame(ours)], axis=1)


def mapping_frame(spellings: pd.DataFrame) -> pd.DataFrame:
    """Counts of spellings, added up. The largest entity comes first, and values of none last."""
    found = spellings.groupby(["value", "canonical", "entity_id"], as_index=False)["count"].sum()
    size = found.groupby("entity_id")["count"].transform("sum").mask(found["entity_id"] == "", 0)
    found = found.assign(size=size).sort_values(
        ["size", "canonical", "entity_id", "count", "value"],
        ascending=[False, True, True, False, True],
    )
    columns = ["value", "canonical", "count", "entity_id"]
    return pd.DataFrame(found.reset_index(drop=True), columns=columns)


def sources_frame(entity_ids: pa.Array, labels: Ints, sources: Strings | None) -> pd.DataFrame:
    """One row per entity and source in which it has records; no rows without sources."""
    if sources is None:
        labels, sources = labels[:0], np.zeros(0, object)
    codes, names = pd.factorize(sources, sort=True)
    width = max(len(names), 1)
    pairs, counts = np.unique(labels * width + codes, return_counts=True)
    frame = text_columns(entity_id=entity_ids.take(pairs // width), source=names[pairs % width])
    return frame.assign(record_count=counts.astype(np.int64))


def source_counts_frame(found: pd.DataFrame, sources: Sequence[str]) -> pd.DataFrame:
    """From a `sources_frame`, one row per source, and a last one for all sources together.

    A duplicate is a record beyond the first of its entity, so only the last row counts the
    duplicates between sources. `unique_count` counts the entities that one source alone has.
    """
    entities, ids = pd.factorize(found["entity_id"])
    places = pd.Index(list(sources), dtype=TEXT).get_indexer(pd.Index(found["source"]))

    def per_source(weights: Ints | Bools) -> Ints:
        counts = np.bincount(places, weights, len(sources)).astype(np.int64)
        return np.append(counts, counts.sum())

    records = per_source(found["record_count"].to_numpy())
    present = np.append(np.bincount(places, minlength=len(sources)), len(ids))
    frame = text_columns(source=np.array([*sources, ALL_SOURCES], object)).assign(
        record_count=records,
        duplicate_count=records - present,
        entity_count=present,
        unique_count=per_source(np.bincount(entities)[entities] == 1),
    )
    return frame if sources else frame[:0]


def overlap_frame(found: pd.DataFrame, sources: Sequence[str]) -> pd.DataFrame:
    """From a `sources_frame`, one row per source and other source, itself included.

    `entity_count` counts the entities that are in both, and `record_count` their records in
    `source`. So a source's row with itself has all its records and entities.
    """
    from scipy.sparse import csr_array

    entities, ids = pd.factorize(found["entity_id"])
    places = entities, pd.Index(list(sources), dtype=TEXT).get_indexer(pd.Index(found["source"]))
    counts = csr_array((found["record_count"].to_numpy(), places), (len(ids), len(sources)))
    present = (counts > 0).astype(np.int64)
    records, shared = (counts.T @ present).tocsr(), (present.T @ present).tocsr()
    if len(sources) <= MOST_SOURCES_IN_FULL:
        records, shared = records.toarray(), shared.toarray()
        one, other = np.indices(shared.shape).reshape(2, -1)
    else:
        one, other = shared.sorted_indices().nonzero()
    names = np.array(sources, object)
    return text_columns(source=names[one], other_source=names[other]).assign(
        record_count=records[one, other] if len(one) else one,
        entity_count=shared[one, other] if len(one) else one,
    )


def text_columns(**columns: Texts) -> pd.DataFrame:
    """A frame of these columns of text."""
    return pd.DataFrame({name: _text(values) for name, values in columns.items()})


def _text(values: Texts) -> "pd.Series[str]":
    return pd.Series(_arrow(values), dtype=TEXT)


def _arrow(values: Texts) -> pa.Array:
    return values if isinstance(values, pa.Array) else pa.array(values, TYPE)
