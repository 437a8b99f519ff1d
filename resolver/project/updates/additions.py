"""New records. Only the entities near them are read, and no existing record moves."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from resolver.aliases import Dictionary
from resolver.core.progress import Progress, silent
from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.project.runs import jobs
from resolver.project.store import parts, rows
from resolver.project.store.keys import Key
from resolver.project.store.matching import pack_aliases
from resolver.project.store.state import Session, State
from resolver.project.updates import batches, updating
from resolver.project.updates.batches import Batch, Sheet
from resolver.project.updates.neighbours import table_matcher
from resolver.project.updates.placing import Update, place
from resolver.project.views.change_reports import Changes
from resolver.tables.reading import File, Note, ReadOptions, read_tables
from resolver.tables.records import Records

_REPEATS_SOUGHT = 200


class IdsTaken(InputError):
    """Records to add have ids of the project's. Either they are its next edition, or a clash."""


@dataclass(frozen=True)
class Addition:
    """What `add` would do. `notes` say what it would assume."""

    added: int
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def add(
    session: Session,
    frame: Batch,
    source: str | None = None,
    *,
    drop_unknown: bool = False,
    map: Mapping[str, str] | None = None,
    renumber: bool = False,
    warn: Note = warnings.warn,
    progress: Progress = silent,
    expected: int | None = None,
) -> Changes:
    """New records join existing entities or found new ones. `source` names their source.

    `map` says which of their headers is which of the project's. With `renumber`, they get ids of
    ours in place of their own. `warn` is called if they seem to be in the project already.
    """

    def read(state: State) -> Update:
        update = _update(state, batches.read(state, frame, source, map, drop_unknown), renumber)
        for warning in (found := _warnings(state, update.new)):
            warn(warning)
        return replace(update, notes=(*update.notes, *found))

    return updating.apply(session, "add", read, progress, expected)


def preview_add(
    state: State,
    frame: Batch,
    source: str | None = None,
    *,
    drop_unknown: bool = False,
    map: Mapping[str, str] | None = None,
    renumber: bool = False,
) -> Addition:
    """What `add` would assume and warn of. It raises what `add` would raise."""
    update = _update(state, batches.read(state, frame, source, map, drop_unknown), renumber)
    return Addition(len(update.new), update.notes, _warnings(state, update.new))


def add_mentions(
    session: Session,
    mentions: Records,
    notes: Sequence[str],
    aliases: Dictionary | None,
    options: Mapping[str, Any],
    job: int,
) -> None:
    """For a job that read documents: add their mentions, notes, options and any aliases at once."""
    with session.writing() as state:
        jobs.change_kind(state, job, "resolve")
        update = _update(state, batches.read(state, mentions, None, None, False), renumber=False)
        updating.check(state, update)
        stored = {Key.NOTES.value: parts.pack_json([*state.required(Key.NOTES).json(), *notes])}
        stored[Key.READING] = parts.pack_json(options)
        if aliases:
            stored[Key.ALIASES] = pack_aliases(aliases)
        updating.commit(state, "add", update, place(state, update, silent, False), stored)


def add_files(
    session: Session, /, files: Iterable[File], options: ReadOptions | None = None, **more: Any
) -> Changes:
    """`add` for paths, or for pairs of a name and bytes."""
    return add(session, read_tables(list(files), options or ReadOptions()), **more)


def _update(state: State, sheets: Sequence[Sheet], renumber: bool) -> Update:
    batches.need_sources(state, sheets)
    given = {sheet: sheet.ids(state) for sheet in sheets if sheet.has_ids and not renumber}
    own = [it for ids in given.values() for it in ids]
    taken = (rows.find(state.db, state.roster, own) >= 0) | pd.Index(own).duplicated()
    if taken.any():
        raise IdsTaken(
            "Record ids must be new, and these are taken: "
            f"{listed([quoted(it) for it in np.array(own, dtype=object)[taken]])}. If this is the "
            "table's next edition, refresh the project with it. If these are other records, "
            "choose to renumber them."
        )
    used, read, notes = set(own), list[Records](), list[str]()
    for sheet in sheets:
        ids = (
            given[sheet] if sheet in given else batches.made_up_ids(state, sheet, len(sheet), used)
        )
        read.append(sheet.records(state, np.arange(len(sheet)), ids))
        notes += batches.assumptions(state, sheet, read[-1], own_ids=sheet in given)
    return replace(Update.of(state, batches.stacked(*read)), notes=tuple(notes))


def _warnings(state: State, new: Records) -> tuple[str, ...]:
    """A warning if nearly all of a sample of the records are in the project, cell for cell."""
    if len(new) < 2 or state.content.is_text:
        return ()
    sample = new.take(np.arange(0, len(new), -(-len(new) // _REPEATS_SOUGHT)))
    matcher, columns = table_matcher(state), batches.described_by(state)
    known = state.records(None if matcher is None else matcher.neighbours(sample))
    ours, theirs = (pd.MultiIndex.from_frame(it.cells[columns]) for it in (known, sample))
    if theirs.isin(ours).mean() < 0.9:
        return ()
    # Where rows repeat anyway, new ones are mostly copies too. Only their order tells.
    if 2 * theirs.nunique() <= len(theirs):
        every, these = (
            pd.util.hash_pandas_object(it.cells[columns], index=False).to_numpy().tobytes()
            for it in (state.records(), new)
        )
        if these not in every:
            return ()
    return (
        "All or nearly all of these rows are in the project already, cell for cell, so adding "
        "them makes second copies. To take only what is new, refresh and keep the missing records.",
    )
