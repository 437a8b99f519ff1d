"""The result tables: the one list that Python, the command line and a project's export read."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from resolver.canonical.choose import Canonical, CanonicalTexts, unshown_columns
from resolver.canonical.events import repeated_lines
from resolver.canonical.matched_rows import Sides, list_rows, matched_frame
from resolver.canonical.notes import amount_notes, left_out_notes, repeat_notes
from resolver.canonical.other_values import OtherValues, other_values
from resolver.canonical.rules import Rules
from resolver.canonical.totals import entity_names, finished, totals_frame
from resolver.core.arrays import Bools, Floats, Ints, Strings
from resolver.core.threads import map_columns
from resolver.errors import InputError
from resolver.settings import Settings
from resolver.tables.lining_up import is_grouped, spelled_column
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records
from resolver.tables.texts import TYPE, flags
from resolver.tables.writing import outputs

MOST_OVERLAPPING_SOURCES = 1000
CELLS_PER_FRAME = 200_000


@dataclass(frozen=True)
class Shape:
    """What decides which tables a result has, and their columns. It holds for the whole table."""

    compared: Sequence[str]
    sources: Sequence[str] = ()
    with_ids: bool | None = None
    """Whether `records` needs a column of record ids; None to tell from the records."""
    spelled: str | None = None
    """The compared column, if there is just one."""
    reference: str | None = None
    total: Sequence[str] = ()
    by: str | None = None
    grouped: bool = False
    """Whether the records are events, grouped by their party."""
    unshown: Sequence[str] = ()
    """The columns that only the events have."""

    @classmethod
    def of(cls, canonical: Canonical, settings: Settings) -> "Shape":
        records, profiles = canonical.records, canonical.entities.profiles
        sources = () if records.sources is None else sorted(set(records.sources))
        compared = [it for it in canonical.rows if profiles[canonical.twins.get(it, it)].evidence]
        own = list(profiles.values())
        return cls(compared, sources).under(settings, own, canonical.chosen_by)

    def under(self, settings: Settings, profiles: Sequence[ColumnProfile], rules: Rules) -> "Shape":
        """This shape with all that follows from the settings and the profiles."""
        paired = {it.name: it.paired_with for it in profiles if it.paired_with}
        return replace(
            self,
            spelled=spelled_column(profiles),
            reference=settings.reference,
            total=list(dict.fromkeys(paired.get(it, it) for it in settings.total)),
            by=settings.by,
            grouped=is_grouped(profiles),
            unshown=unshown_columns(profiles, rules),
        )


class Piece(ABC):
    """Some records and their entities, from which rows of every table can be built.

    A table with a row per record lists `records`. The others list all entities of `canonical`.
    """

    shape: Shape

    @property
    @abstractmethod
    def records(self) -> Records: ...

    @property
    @abstractmethod
    def entity_of_record(self) -> outputs.Texts: ...

    @property
    @abstractmethod
    def confidence(self) -> Floats: ...

    @property
    @abstractmethod
    def canonical(self) -> Canonical:
        """The whole entities of `records`, which may have further records."""

    @property
    @abstractmethod
    def entity_ids(self) -> pa.Array: ...

    @property
    def places(self) -> Ints | slice:
        """Where `records` are among the records of `canonical`."""
        return slice(None)

    @property
    def record_ids(self) -> outputs.Texts:
        return self.records.id_texts

    @property
    def overruled(self) -> Mapping[str, Strings] | None:
        """The entities' values, if a curator has a say in them."""
        return None

    @property
    def sides(self) -> Sides:
        return Sides.of(self.records, self.shape.reference or "")

    @cached_property
    def shown(self) -> CanonicalTexts:
        return self.canonical.texts()

    @cached_property
    def other_values(self) -> OtherValues:
        return other_values(self.canonical, self.overruled)

    def clean(self, name: str, places: Ints | slice = slice(None)) -> pa.Array:
        """An attribute's value in the entity of each of these records of `canonical`."""
        return self.shown.values[name].take(self.canonical.entities.labels[places])


class Results(Piece):
    """A whole result in memory."""

    def __init__(
        self,
        canonical: Canonical,
        entity_ids: outputs.Texts,
        confidence: Floats,
        settings: Settings | None = None,
    ) -> None:
        self._canonical, self._confidence = canonical, confidence
        self._entity_ids = pa.array(entity_ids, TYPE)
        self.shape = Shape.of(canonical, settings or Settings())
        self._frames: dict[str, pd.DataFrame] = {}

    @property
    def records(self) -> Records:
        return self._canonical.typed

    @cached_property
    def entity_of_record(self) -> pa.Array:
        return self._entity_ids.take(self._canonical.entities.labels)

    @property
    def confidence(self) -> Floats:
        return self._confidence

    @property
    def canonical(self) -> Canonical:
        return self._canonical

    @property
    def entity_ids(self) -> pa.Array:
        return self._entity_ids

    def table(self, name: str) -> pd.DataFrame:
        """One of `TABLES`."""
        if name not in self._frames:
            (self._frames[name],) = TABLES[name].frames([self], self.shape)
        return self._frames[name]

    def frames(self, name: str) -> Iterator[pd.DataFrame]:
        """As `table`, but built only when it is read, and not kept."""
        if name in self._frames:
            return iter([self._frames[name]])
        if name == "provenance":  # It has a row for each cell, and would be the peak of memory.
            step = max(CELLS_PER_FRAME // max(len(self._canonical.rows), 1), 1)
            starts = range(0, max(len(self._entity_ids), 1), step)
            return (_provenance(self, slice(it, it + step)) for it in starts)
        return TABLES[name].frames([self], self.shape)

    def notes(self) -> list[str]:
        """What the entities' rows leave out."""
        notes = list(self._canonical.notes)
        if self.shape.grouped:
            notes += repeat_notes(len(self.table("repeats")))
            profiles = self._canonical.entities.profiles.values()
            notes += amount_notes(profiles, self._canonical.sums)
        counts = Counter(self.other_values.attributes.tolist())
        return notes + left_out_notes(counts, self._canonical.chosen_by)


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


def entity_ids(numbers: Ints) -> pa.Array:
    return pc.binary_replace_slice(pa.array(numbers).cast(TYPE), 0, 0, "e")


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


def _provenance(piece: Piece, part: slice = slice(None)) -> pd.DataFrame:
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
        _provenance,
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
