"""The result tables: the one list that Python, the command line and a project's export read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from resolver.canonical.events import repeated_lines
from resolver.canonical.matched_rows import list_rows, matched_frame
from resolver.canonical.piece import Piece, Shape
from resolver.canonical.totals import entity_names, finished, totals_frame
from resolver.core.arrays import Bools
from resolver.core.threads import map_columns
from resolver.errors import InputError
from resolver.tables.texts import TYPE, flags
from resolver.tables.writing import outputs

MOST_OVERLAPPING_SOURCES = 1000


@dataclass(frozen=True)
class ResultTable:
    """`build` makes the rows of one piece, and `total` joins all pieces' rows if they interact."""

    title: str
    purpose: str
    build: Callable[[Piece], pd.DataFrame]
    per_record: bool = False
    applies: Callable[[Shape], bool] = lambda shape: True
    total: Callable[[pd.DataFrame, Shape], pd.DataFrame] | None = None
    needs: str = ""
    """What a result lacks if the table does not apply, and cannot even be given empty."""

    def frames(self, pieces: Iterable[Piece], shape: Shape) -> Iterator[pd.DataFrame]:
        if self.needs and not self.applies(shape):
            raise InputError(f"There is no table of {self.title.lower()}: it needs {self.needs}.")
        if self.total is None:
            yield from map(self.build, pieces)
        else:
            yield self.total(pd.concat(map(self.build, pieces), ignore_index=True), shape)


def tables_of(shape: Shape) -> list[str]:
    """The names of the tables that a result of this shape has."""
    return [name for name, table in TABLES.items() if table.applies(shape)]


def _entities(piece: Piece) -> pd.DataFrame:
    entities = piece.canonical.entities
    sizes = np.bincount(entities.labels, minlength=entities.count)
    figures, values = piece.canonical.figures, _own(piece, piece.shown.values)
    frame = outputs.entities_frame(piece.entity_ids, sizes, values, figures)
    numbers = {it: entities.profiles[it].decimal_comma for it in piece.canonical.sums}
    if numbers:
        numbers |= dict.fromkeys(frame.select_dtypes("int").columns, False)
    return outputs.with_numbers(frame, numbers)


def _own(piece: Piece, columns: Mapping[str, pa.Array]) -> dict[str, pa.Array]:
    return {name: it for name, it in columns.items() if name not in piece.shape.unshown}


def _records(piece: Piece) -> pd.DataFrame:
    with_ids = piece.shape.with_ids
    return outputs.records_frame(piece.records, piece.entity_of_record, with_ids=with_ids)


def _other_values(piece: Piece) -> pd.DataFrame:
    found, records = piece.other_values, piece.canonical.records
    return outputs.other_values_frame(
        piece.entity_ids.take(found.labels),
        found.attributes,
        found.values,
        records.id_texts.take(found.rows),
        list(piece.canonical.rows),
    )


def provenance(piece: Piece, part: slice = slice(None)) -> pd.DataFrame:
    shown = ({name: it[part] for name, it in _own(piece, each).items()} for each in piece.shown)
    return outputs.provenance_frame(piece.entity_ids[part], *shown)


def _cleaned(piece: Piece) -> pd.DataFrame:
    places, compared = piece.places, [it for it in piece.shown.values if it in piece.shape.compared]
    taken = map_columns(lambda it: piece.clean(it, places), compared, piece.canonical.records.cells)
    clean = dict(zip(compared, taken, strict=True))
    if (reference := piece.shape.reference) is None:
        return outputs.cleaned_frame(_records(piece), clean)
    partners = list_rows(piece.canonical, reference)[places]
    frame = matched_frame(
        _records(piece), piece.records, partners, piece.canonical, clean, piece.sides
    )
    return _outside_list(piece, frame)


def _links(piece: Piece) -> pd.DataFrame:
    partners = list_rows(piece.canonical, piece.shape.reference or "")[piece.places]
    ids = np.append(piece.canonical.records.ids, "")[partners]
    frame = outputs.clusters_frame(piece.record_ids, ids, piece.confidence)
    return _outside_list(piece, frame).rename(columns={"entity_id": "reference_id"})


def _outside_list(piece: Piece, frame: pd.DataFrame) -> pd.DataFrame:
    listed = piece.canonical.records.of_source(piece.shape.reference or "", required=False)
    return frame[~listed[piece.places]].reset_index(drop=True)


def _totals(piece: Piece) -> pd.DataFrame:
    canonical, shape = piece.canonical, piece.shape
    names = entity_names(canonical.entities, piece.shown.values)
    return totals_frame(canonical.entities, piece.entity_ids, names, shape.total, shape.by)


def _repeats(piece: Piece) -> pd.DataFrame:
    entities = piece.canonical.entities
    rows, originals = repeated_lines(entities)
    return outputs.text_columns(
        record_id=entities.records.ids[rows],
        same_as=entities.records.ids[originals],
        entity_id=piece.entity_ids.take(entities.labels[rows]),
    )


def _mapping(piece: Piece) -> pd.DataFrame:
    """The spellings of each entity. Blanks and placeholders belong to none."""
    entities, name = piece.canonical.entities, piece.shape.spelled or ""
    column, width = entities.records.distinct(name), entities.count + 1
    labels = np.where(entities.codes(name) >= 0, entities.labels, entities.count)
    pairs, counts = np.unique(column.codes.astype(np.int64) * width + labels, return_counts=True)

    def of_entity(texts: pa.Array) -> pa.Array:
        return pa.concat_arrays([texts, pa.array([""], TYPE)]).take(pairs % width)

    frame = outputs.text_columns(
        value=column.values[pairs // width],
        canonical=of_entity(piece.shown.values[name]),
        entity_id=of_entity(piece.entity_ids),
    )
    return frame.assign(count=counts.astype(np.int64))


def _survivors(piece: Piece) -> pd.DataFrame:
    """In each entity and source, the record with most of the clean values, then the fullest.

    An event is no duplicate, so each one survives.
    """
    if piece.shape.grouped:
        return outputs.text_columns(record_id=piece.record_ids, surviving_id=piece.record_ids)
    entities = piece.canonical.entities
    records = entities.records
    score, shown = np.zeros(len(records), np.int64), piece.shown.values

    def is_clean(name: str) -> Bools:
        return flags(pc.equal(pa.array(records.cells[name], TYPE), piece.clean(name)))

    columns = list(entities.profiles)
    for name, same in zip(columns, map_columns(is_clean, columns, records.cells), strict=True):
        score += (entities.codes(name) >= 0) * (1 + same * (len(shown) + 1))
    rows, labels = entities.by_id
    if records.sources is not None:
        sources, names = pd.factorize(records.sources)
        labels = pd.factorize(labels * len(names) + sources[rows])[0]
    # One maximum finds the best score and, of the records with it, the first by id.
    best = np.zeros(int(labels.max(initial=-1)) + 1, np.int64)
    np.maximum.at(best, labels, score[rows] * len(rows) + np.arange(len(rows))[::-1])
    surviving = np.empty(len(rows), np.int64)
    surviving[rows] = rows[::-1][best[labels] % max(len(rows), 1)]
    return outputs.text_columns(
        record_id=piece.record_ids, surviving_id=records.id_texts.take(surviving[piece.places])
    )


def _sources(piece: Piece) -> pd.DataFrame:
    entities = piece.canonical.entities
    return outputs.sources_frame(piece.entity_ids, entities.labels, entities.records.sources)


TABLES: Mapping[str, ResultTable] = {
    "clusters": ResultTable(
        "Clusters",
        "Only the ids: each record, its entity, and how sure that is.",
        lambda it: outputs.clusters_frame(it.record_ids, it.entity_of_record, it.confidence),
        per_record=True,
    ),
    "entities": ResultTable(
        "Entities",
        "The clean table: one row for each entity, with its canonical values.",
        _entities,
    ),
    "records": ResultTable(
        "Records",
        "Every record as it was typed, with the id of its entity.",
        _records,
        per_record=True,
    ),
    "provenance": ResultTable(
        "Provenance",
        "Each canonical value, the record it came from, and the rule.",
        provenance,
    ),
    "other_values": ResultTable(
        "Other values",
        "What an entity's row does not show, such as another phone or an earlier address.",
        _other_values,
    ),
    "cleaned": ResultTable(
        "Cleaned rows",
        "Every record as it was typed, with the clean values beside it.",
        _cleaned,
        per_record=True,
    ),
    "survivors": ResultTable(
        "Survivors",
        "For each record, the record to keep in the system that it came from.",
        _survivors,
        per_record=True,
    ),
    "mapping": ResultTable(
        "Mapping",
        "Each spelling, its clean value, and how many records have it.",
        _mapping,
        applies=lambda shape: shape.spelled is not None,
        total=lambda found, shape: outputs.mapping_frame(found),
        needs="exactly one compared column",
    ),
    "totals": ResultTable(
        "Totals",
        "Each entity's total, for each currency and each value of the breakdown.",
        _totals,
        applies=lambda shape: bool(shape.total),
        total=lambda found, shape: finished(found),
        needs="a column to total",
    ),
    "repeats": ResultTable(
        "Repeated lines",
        "Each line that equals another cell for cell. It stays in the totals until you remove it.",
        _repeats,
        applies=lambda shape: shape.grouped,
    ),
    "links": ResultTable(
        "Links",
        "Each record outside the list, and the id of its row in the list.",
        _links,
        per_record=True,
        applies=lambda shape: shape.reference is not None,
        needs="a reference",
    ),
    "sources": ResultTable(
        "Sources",
        "Where each entity was found, and how many records it has there.",
        _sources,
        applies=lambda shape: len(shape.sources) > 1,
    ),
    "source_counts": ResultTable(
        "Source counts",
        "How many records each source gave, and how many were duplicates.",
        _sources,
        applies=lambda shape: len(shape.sources) > 1,
        total=lambda found, shape: outputs.source_counts_frame(found, shape.sources),
    ),
    "overlap": ResultTable(
        "Overlap",
        "For each two sources, how many records and entities they have in common.",
        _sources,
        applies=lambda shape: 1 < len(shape.sources) <= MOST_OVERLAPPING_SOURCES,
        total=lambda found, shape: outputs.overlap_frame(found, shape.sources),
    ),
}
