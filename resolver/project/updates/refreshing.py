"""Bring a project up to date with its table's next edition, and remove records."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from resolver.core.arrays import Bools, Ints
from resolver.core.headers import match_column
from resolver.core.progress import Progress, silent
from resolver.core.wording import counted, listed, quoted
from resolver.errors import InputError
from resolver.project.errors import Stale
from resolver.project.store import origins, parts
from resolver.project.store.keys import Key
from resolver.project.store.numbering import entity_ids
from resolver.project.store.state import Session, State, as_ids
from resolver.project.updates import amending, batches, identifying, rereading, updating
from resolver.project.updates.batches import Batch, Sheet, stacked
from resolver.project.updates.identifying import RowKey
from resolver.project.updates.placing import Update
from resolver.project.views.change_reports import Changes
from resolver.tables.cells import TEXT
from resolver.tables.records import Records

EXAMPLES = 100
MAX_REMOVED = 0.2
"""The share of the records, or of one source, that a refresh may remove unless more is allowed."""


@dataclass(frozen=True, eq=False)
class Refresh:
    """What `refresh` would do. `missing` records are `removed` unless they are kept.

    `decided` are the entities in which it touches a decision, a confirmation or a pin.
    `examples` has a row for each of the first few new and removed records and changed cells.
    `removed_share` is the largest share that would go, of all records or of one source. If that is
    above `max_removed`, the refresh would be `refused`, and the first of the `warnings` says why.
    """

    added: int
    changed: int
    removed: int
    missing: int
    unchanged: int
    decided: tuple[str, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    examples: pd.DataFrame
    removed_share: float
    refused: bool

    @property
    def sentence(self) -> str:
        kept = f", and {self.missing:,} missing but kept" if self.missing > self.removed else ""
        return (
            f"{counted(self.added, 'record')} to add, {self.changed:,} to change and "
            f"{self.removed:,} to remove; {self.unchanged:,} unchanged{kept}."
        )


def refresh(
    session: Session,
    frame: "Batch | None" = None,
    source: str | None = None,
    keep_missing: bool = False,
    *,
    id: str | None = None,
    drop_unknown: bool = False,
    map: Mapping[str, str] | None = None,
    max_removed: float = MAX_REMOVED,
    announce: Callable[[Refresh], None] | None = None,
    progress: Progress = silent,
    expected: int | None = None,
) -> Changes:
    """By id: add the new rows, update and match again the changed ones, and remove the missing.

    With `source`, the table stands for that source alone. Where the project has numbered its
    records, rows are known by their content and by a column of their own ids: `id`, which is then
    remembered, or else one that is found. `announce` gets the preview before anything is stored,
    and may raise to stop; without it, the preview's warnings are Python's.

    It is refused if it would remove more than the share `max_removed` of the records or of one
    source, since a damaged export looks the same as a table that has shrunk.

    Without a table, it reads the database that the project remembers. It remembers a database
    that it is given, unless missing records are kept: that may hold only a part of the table.
    """
    with session.reading() as state:
        new = rereading.edition(state, frame, source, map, drop_unknown)
    first_missing: set[str] | None = None

    def read(state: State) -> Update:
        nonlocal first_missing
        sheets = batches.read(state, new.batch, source, new.map, new.drop_unknown)
        update, preview = _compare(state, sheets, keep_missing, max_removed, id)
        missing = set(state.record_ids(update.removed))
        if first_missing is None:
            first_missing = missing
        if not missing <= first_missing:
            raise Stale(
                "Records were added to the project during the refresh, which would have removed "
                "them. Nothing was done: look again, then repeat the refresh."
            )
        if preview.refused:
            enough = math.ceil(100 * preview.removed_share - 1e-9) / 100
            raise InputError(
                f"{preview.warnings[0]} Nothing was changed. If they are meant to go, allow it "
                f"with --max-removed {enough:g} (in Python, max_removed={enough:g})."
            )
        if announce is not None:
            announce(preview)
        for warning in () if announce else preview.warnings:
            warnings.warn(warning, stacklevel=5)
        return update

    changes = updating.apply(session, "refresh", read, progress, expected)
    if new.origins and not keep_missing:
        with session.writing() as state:
            origins.remember(state, new.origins)
    return changes


def preview_refresh(
    state: State,
    frame: "Batch | None" = None,
    source: str | None = None,
    keep_missing: bool = False,
    *,
    id: str | None = None,
    drop_unknown: bool = False,
    map: Mapping[str, str] | None = None,
    max_removed: float = MAX_REMOVED,
) -> Refresh:
    """What `refresh` would add, change and remove."""
    new = rereading.edition(state, frame, source, map, drop_unknown)
    sheets = batches.read(state, new.batch, source, new.map, new.drop_unknown)
    return _compare(state, sheets, keep_missing, max_removed, id)[1]


def remove(session: Session, record_ids: Iterable[str], *, expected: int | None = None) -> Changes:
    """Take records out of the project. The file keeps them for undo until `forget`."""
    wanted = list(as_ids(record_ids))

    def read(state: State) -> Update:
        update = Update.of(state, removed=np.unique(state.rows_of(wanted)))
        return replace(update, notes=_lost_work(state, update))

    return updating.apply(session, "remove", read, silent, expected)


def _compare(
    state: State, sheets: Sequence[Sheet], keep_missing: bool, max_removed: float, id: str | None
) -> tuple[Update, Refresh]:
    if not 0 <= max_removed <= 1:
        raise InputError(f"The share of records that may go lies from 0 to 1, not {max_removed}.")
    for cut in filter(None, (it.table.cut for it in sheets)):
        raise InputError(
            f"{cut} Nothing was changed. Export it again or, if it is whole, complete that row."
        )
    if state.content.is_text:
        raise InputError("This project holds documents, so it has no table to refresh.")
    batches.need_sources(state, sheets)
    table = state.records()
    scopes = {sheet: batches.scope(state, table, sheet) for sheet in sheets}
    ids = {sheet: sheet.ids(state) for sheet in sheets if sheet.has_ids}
    if len(ids) > 1 and (every := pd.Index(np.concatenate([*ids.values()]))).has_duplicates:
        raise InputError(f"Two files give the record id {quoted(every[every.duplicated()][0])}.")

    index, seen = pd.Index(table.ids, dtype=TEXT), np.zeros(len(table), dtype=bool)
    found: dict[Sheet, Ints] = {
        sheet: index.get_indexer(pd.Index(own, dtype=TEXT)) for sheet, own in ids.items()
    }
    keys = _keys(state, table, scopes, id)
    for sheet in sorted(sheets, key=lambda it: not it.has_ids):
        if sheet in keys:
            free = scopes[sheet] & ~seen
            found[sheet] = identifying.rows_of(state, table, free, sheet, keys[sheet])
        seen[found[sheet][found[sheet] >= 0]] = True

    new, later, changed, notes = list[Records](), list[Records](), list[Ints](), list[str]()
    used = {it for sheet, own in ids.items() for it in own[found[sheet] < 0]}
    for sheet in sheets:
        rows, fresh = found[sheet], np.flatnonzero(found[sheet] < 0)
        own = (
            ids[sheet][fresh]
            if sheet in ids
            else identifying.ids_of_new(state, sheet, fresh, keys[sheet], used)
        )
        new.append(sheet.records(state, fresh, own))
        differing = _differing(table, sheet, rows)
        changed.append(rows[differing])
        earlier = table.take(changed[-1])
        later.append(sheet.records(state, differing, earlier.ids, earlier))
        notes += [
            *batches.assumptions(state, sheet, new[-1], sheet in ids),
            *_notes(state, table, sheet, rows, keys.get(sheet)),
        ]

    scope = np.logical_or.reduce([*scopes.values()])
    missing, rows = np.flatnonzero(scope & ~seen), np.concatenate(changed)
    removed = missing[:0] if keep_missing else missing
    update = Update(stacked(*new), rows, table.take(rows), stacked(*later), removed)
    updating.check(state, update)
    share, lost = _largest_loss(table, removed, max_removed)
    warned = (*lost, *_mostly_changed(update, int(scope.sum())))
    if None in keys.values() and len(update.new):
        warned += _lost_decisions_warning(state, update)
    if id is not None and keys:
        named = [*(it.column for it in keys.values() if it), *identifying.named_keys(state)]
        update = replace(update, stored={Key.ROW_KEYS: parts.pack_json([*dict.fromkeys(named)])})
    notes += _lost_work(state, update)
    decided = np.unique(state.clustering.entity[amending.touched(state, update)])
    return replace(update, notes=(*notes, *warned)), Refresh(
        added=len(update.new),
        changed=len(rows),
        removed=len(removed),
        missing=len(missing),
        unchanged=int(seen.sum()) - len(rows),
        decided=tuple(entity_ids(decided)),
        notes=tuple(notes),
        warnings=warned,
        examples=_examples(state, table, update),
        removed_share=share,
        refused=bool(lost),
    )


def _keys(
    state: State, table: Records, scopes: Mapping[Sheet, Bools], id: str | None
) -> dict[Sheet, RowKey | None]:
    """For each table that does not bring the project's ids, the column of its own, if any."""
    for sheet in scopes:
        if id is not None and sheet.id_column and not match_column([sheet.id_column], id):
            raise InputError(f"The project's ids are in {quoted(sheet.id_column)} already.")
    return {
        sheet: identifying.find_key(state, table.cells[scope], sheet, id)
        for sheet, scope in scopes.items()
        if not sheet.has_ids
    }


def _lost_decisions_warning(state: State, update: Update) -> tuple[str, ...]:
    """A warning if records with decisions would go: without ids, they may only have changed."""
    named = [row for it in state.ledger.decisions for row in (*it.together, *it.apart)]
    if not (count := len(np.intersect1d(update.removed, named))):
        return ()
    return (
        f"Without ids, {counted(count, 'record')} that you decided on would go. Your decisions "
        "will not apply to any changed row that takes the place of one. If a column has the rows' "
        "own ids, name it as the id.",
    )


def _differing(table: Records, sheet: Sheet, rows: Ints) -> Ints:
    """Which of a table's rows have other cells than their records."""
    known = np.flatnonzero(rows >= 0)
    differs = np.zeros(len(known), dtype=bool)
    for name, column in sheet.table.frame.items():
        differs |= np.asarray(column.array[known] != table.cells[name].array[rows[known]], bool)
    return known[differs]


def _notes(state: State, table: Records, sheet: Sheet, rows: Ints, key: RowKey | None) -> list[str]:
    name, rows, found = sheet.table.name, rows[rows >= 0], []
    lacking = [it for it in batches.described_by(state) if it not in sheet.table.frame]
    if kept := [quoted(it) for it in lacking if (table.cells[it].iloc[rows] != "").any()]:
        found.append(f"{name} lacks {listed(kept)}, so known records keep their values there.")
    if key is not None:
        found.append(f"The rows of {name} are known by {quoted(key.column)}.")
    elif not sheet.has_ids:
        found.append(f"{name} has no ids, so a changed row counts as one removed and one added.")
    return found


def _largest_loss(table: Records, removed: Ints, allowed: float) -> tuple[float, tuple[str, ...]]:
    """The largest share that goes, of the table or of a source, and a warning if it is too much."""
    losses = [(len(removed), len(table), "the project's records")]
    if table.sources is not None and len(removed):
        sizes = pd.Series(table.sources).value_counts().to_dict()
        for source, count in pd.Series(table.sources[removed]).value_counts().items():
            whose = f"of {quoted(source)}" if source else "without a source"
            losses.append((count, sizes[source], f"the records {whose}"))
    too_many = [
        f"Too many of {whose} would go: the file lacks {count:,} of {size:,}. If it is only a "
        "part of the table, keep the missing records or name its source."
        for count, size, whose in losses
        if count / size > allowed
    ]
    return max(count / size for count, size, _ in losses), tuple(too_many[:1])


def _mostly_changed(update: Update, count: int) -> tuple[str, ...]:
    if 2 * (changed := len(update.changed)) > count:
        differs = update.earlier.cells.ne(update.later.cells).sum()
        return (
            f"Most records would change: {changed:,} of {count:,}, mostly in "
            f"{quoted(differs.idxmax())}. Check that the ids still mean the same rows.",
        )
    return ()


def _lost_work(state: State, update: Update) -> tuple[str, ...]:
    current, marks = state.clustering, state.marks
    numbers, counts = np.unique(current.entity[update.removed], return_counts=True)
    emptied = numbers[counts == current.sizes[numbers]]
    marked = emptied[np.isin(emptied, [*marks.confirmed, *marks.pins, *marks.flags])]
    if not len(marked):
        return ()
    ids = listed(entity_ids(marked).tolist())
    return (f"Confirmed, pinned or flagged, and left with none of their records: {ids}.",)


def _examples(state: State, table: Records, update: Update) -> pd.DataFrame:
    def lines(records: Records) -> list[tuple[str, str]]:
        cells = records.cells[batches.described_by(state)].head(EXAMPLES).to_numpy(object)
        return [
            (id, ", ".join(filter(None, it))) for id, it in zip(records.ids, cells, strict=False)
        ]

    was, now = update.earlier.cells.head(EXAMPLES), update.later.cells.head(EXAMPLES)
    found = [
        ("changed", update.later.ids[row], was.columns[at], was.iat[row, at], now.iat[row, at])
        for row, at in np.argwhere(was.ne(now).to_numpy(bool)).tolist()
    ]
    found += [("added", id, "", "", text) for id, text in lines(update.new)]
    gone = table.take(update.removed[:EXAMPLES])
    found += [("removed", id, "", text, "") for id, text in lines(gone)]
    return pd.DataFrame(found, columns=["change", "record_id", "column", "before", "after"])
