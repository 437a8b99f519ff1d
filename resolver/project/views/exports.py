"""The project's tables, a bounded piece at a time, all from one revision."""

import io
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from resolver.canonical import Canonical
from resolver.canonical.choose import CanonicalTexts
from resolver.canonical.combining import LeftOut
from resolver.canonical.matched_rows import Sides
from resolver.canonical.notes import unsummed_notes
from resolver.canonical.piece import Piece, Shape
from resolver.canonical.result_tables import TABLES, tables_of
from resolver.core.arrays import Floats, Ints, Strings
from resolver.core.staging import staged
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.project.store import history
from resolver.project.store.baseline import Baseline
from resolver.project.store.marks import Status
from resolver.project.store.numbering import entity_ids
from resolver.project.store.state import Edition, State
from resolver.project.views import export_changes, learned, values
from resolver.project.views import names as name_views
from resolver.project.views.mention_links import shown_records
from resolver.tables.changes import CHANGES, digests_of
from resolver.tables.limits import first_long_cell
from resolver.tables.records import Records
from resolver.tables.texts import TYPE
from resolver.tables.writing import files
from resolver.text.names import NAMES, named

PIECE = 50_000
"""Records per piece. A piece of entities may exceed it by one entity."""
WORKBOOK = "workbook"


@dataclass(frozen=True)
class NotShown:
    """What the entities' rows leave out: other values by column, and notes on the sums."""

    other_values: Mapping[str, int]
    notes: tuple[str, ...]
    fits_workbook: bool
    """Whether every table is sure to be within Excel's limits, which is seen on the way."""


def table_names(state: State) -> list[str]:
    """The result tables that this project has, such as `sources` if it has several."""
    return [*[NAMES] * state.content.is_text, *tables_of(_shape(state))]


def table(state: State, name: str, *, confirmed_only: bool = False) -> pd.DataFrame:
    """A table as `export` would write it."""
    return pd.concat(frames(state, name, confirmed_only), ignore_index=True)


def clusters(state: State) -> pd.DataFrame:
    """One row per record: `record_id`, `entity_id`, `confidence`."""
    return table(state, "clusters")


def entities(state: State) -> pd.DataFrame:
    """One row per entity: `entity_id`, `record_count` and each canonical value."""
    return table(state, "entities")


def provenance(state: State) -> pd.DataFrame:
    """One row per entity and attribute: the value, its record and its rule."""
    return table(state, "provenance")


def other_values(state: State, entity_id: str | None = None) -> pd.DataFrame:
    """The values that an entity's row does not show; without an id, those of all entities."""
    if entity_id is None:
        return table(state, "other_values")
    piece = _ProjectPiece(state, np.array([state.entity_number(entity_id)]))
    return TABLES["other_values"].build(piece)


def not_shown(state: State, *, confirmed_only: bool = False) -> NotShown:
    """How many other values each column has, and what the sums leave out."""
    counts, sums = Counter[str](), dict[str, LeftOut]()
    fits = state.layout.count * len(state.layout.columns) < files.SHEET_ROWS
    for piece in _entity_pieces(state, _numbers(state, confirmed_only)):
        cells = [pa.array(column) for _, column in piece.canonical.records.cells.items()]
        fits = fits and all(
            first_long_cell(it, files.SHEET_CELL_CHARACTERS // 2) is None
            for it in (*cells, *piece.shown.values.values())
        )
        counts.update(piece.other_values.attributes)
        for name, found in piece.canonical.sums.items():
            sums[name] = sums.get(name, LeftOut(name)) + found.left_out
    notes = [note for it in sums.values() for note in it.notes()]
    notes += unsummed_notes(counts, state.rules)
    return NotShown(dict(counts.most_common()), tuple(notes), fits)


def export(
    state: State,
    what: str,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    confirmed_only: bool = False,
    guard: bool = True,
    bom: bool = False,
) -> Path:
    """Write a table, `changes`, `workbook`, `log`, `aliases` or `model`, whole or not at all."""
    path, own = Path(path), [state.session.path]
    if what == "model":
        learned.save_model(state, path)
    elif what == WORKBOOK:
        if (format or path.suffix.lstrip(".")).lower() != "xlsx":
            raise InputError(f"A workbook is an Excel file: end {quoted(path.name)} in .xlsx.")
        with staged([path], own) as (temporary,), temporary.open("wb") as file:
            files.write_workbook(_all_tables(state, confirmed_only), file)
    else:
        pieces = frames(state, what, confirmed_only)
        files.write_table(pieces, path, format, guard=guard, bom=bom, inputs=own)
    return path


def export_bytes(
    state: State,
    what: str,
    format: str = "csv",
    *,
    confirmed_only: bool = False,
    guard: bool = True,
    bom: bool = False,
) -> bytes:
    """The file that `export` would write."""
    if what == "model":
        return learned.model(state).to_json().encode()
    if what == WORKBOOK:
        file = io.BytesIO()
        files.write_workbook(_all_tables(state, confirmed_only), file)
        return file.getvalue()
    return files.table_bytes(frames(state, what, confirmed_only), format, guard=guard, bom=bom)


def _all_tables(state: State, confirmed_only: bool) -> dict[str, files.Frames]:
    names = sorted(table_names(state), key=lambda it: it not in (NAMES, "entities"))
    return {name: frames(state, name, confirmed_only) for name in names}


def frames(state: State, what: str, confirmed_only: bool) -> Iterator[pd.DataFrame]:
    """A table, a piece at a time."""
    if what == CHANGES:
        return _changes(state, confirmed_only)
    if what == NAMES:
        return _names(state, confirmed_only)
    if what in _OWN_TABLES:
        return _OWN_TABLES[what](state)
    if what not in TABLES:
        known = listed([*table_names(state), CHANGES, WORKBOOK, *_OWN_TABLES, "model"], 20)
        raise InputError(f"Cannot export {quoted(what)}: choose {known}.")
    pieces = _record_pieces if TABLES[what].per_record else _entity_pieces
    return TABLES[what].frames(pieces(state, _numbers(state, confirmed_only)), _shape(state))


def _numbers(state: State, confirmed_only: bool) -> Ints:
    numbers = state.clustering.numbers
    return numbers[state.marks.having(Status.CONFIRMED, numbers)] if confirmed_only else numbers


def _shape(state: State) -> Shape:
    layout = state.layout
    shape = Shape(state.evidence, layout.sources or (), layout.prefixed or layout.id_column is None)
    shape = shape.under(state.settings, state.profiles, state.rules)
    return replace(shape, unshown=values.unshown(state))


@lru_cache(maxsize=2)
def _sides(edition: Edition, reference: str) -> Sides:
    return Sides.of(edition.state.records(), reference)


def _record_pieces(state: State, numbers: Ints) -> Iterator[Piece]:
    rows = state.clustering.members(numbers)
    for start in range(0, max(len(rows), 1), PIECE):
        piece = rows[start : start + PIECE]
        yield _ProjectPiece(state, np.unique(state.clustering.entity[piece]), piece)


def _entity_pieces(state: State, numbers: Ints) -> Iterator[Piece]:
    piece_of = np.cumsum(state.clustering.sizes[numbers]) // PIECE
    for piece in np.split(numbers, np.flatnonzero(np.diff(piece_of)) + 1):
        yield _ProjectPiece(state, piece)


class _ProjectPiece(Piece):
    """Some entities, in ascending order, with all or some of their rows. It reads on demand."""

    def __init__(self, state: State, numbers: Ints, rows: Ints | None = None) -> None:
        self._state, self._numbers, self.shape = state, numbers, _shape(state)
        self._rows = state.clustering.members(numbers) if rows is None else rows

    @cached_property
    def _chosen(self) -> values.Chosen:
        return values.choose(self._state, self._numbers)

    @cached_property
    def records(self) -> Records:
        return shown_records(self._state, self._rows)

    @property
    def record_ids(self) -> Strings:
        return np.array(self._state.record_ids(self._rows), dtype=object)

    @property
    def entity_of_record(self) -> Strings:
        return entity_ids(self._state.clustering.entity[self._rows])

    @property
    def confidence(self) -> Floats:
        return self._state.clustering.confidence[self._rows]

    @property
    def canonical(self) -> Canonical:
        return self._chosen.canonical

    @property
    def entity_ids(self) -> pa.Array:
        return pa.array(entity_ids(self._numbers), TYPE)

    @property
    def places(self) -> Ints:
        return np.searchsorted(self._state.clustering.members(self._numbers), self._rows)

    @property
    def sides(self) -> Sides:
        return _sides(Edition(self._state), self.shape.reference or "")

    @property
    def overruled(self) -> Mapping[str, Strings]:
        return self._chosen.values

    @cached_property
    def shown(self) -> CanonicalTexts:
        parts = self._chosen.values, self._chosen.record_ids, self._chosen.rules
        return CanonicalTexts(*({name: pa.array(it[name], TYPE) for name in it} for it in parts))


def as_baseline(state: State) -> Baseline:
    """The baseline that a whole export would leave now."""
    tables = {name: frames(state, name, False) for name in table_names(state)}
    return export_changes.present(state, digests_of(tables))


def _changes(state: State, confirmed_only: bool) -> Iterator[pd.DataFrame]:
    found = export_changes.since_export(state, as_baseline(state))
    if confirmed_only:
        found = found[found["entity_id"].isin(entity_ids(_numbers(state, confirmed_only)))]
    yield found.reset_index(drop=True)


def _names(state: State, confirmed_only: bool) -> Iterator[pd.DataFrame]:
    found = name_views.names(state)
    yield named(found[found["entity_id"].isin(entity_ids(_numbers(state, confirmed_only)))])


def _log(state: State) -> Iterator[pd.DataFrame]:
    yield history.lines(state.db, state.head, 0, None).iloc[::-1].reset_index(drop=True)


def _aliases(state: State) -> Iterator[pd.DataFrame]:
    """The aliases in the form of an alias file, without the rejected ones."""
    every = learned.aliases(state)
    yield every[~every["rejected"]].drop(columns=["origin", "rejected"]).reset_index(drop=True)


_OWN_TABLES: dict[str, Callable[[State], Iterator[pd.DataFrame]]] = {
    "log": _log,
    "aliases": _aliases,
}
