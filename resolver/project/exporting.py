"""Export all of a project's tables at once, with what has changed since the last time."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike

import pandas as pd

from resolver.errors import InputError
from resolver.project.store import baseline, database, origins
from resolver.project.store.baseline import Baseline
from resolver.project.store.state import Session, State
from resolver.project.views import export_changes, exports
from resolver.tables.changes import CHANGES, COLUMNS, Digester
from resolver.tables.databases.database import Inputs
from resolver.tables.references.columns import fields_of
from resolver.tables.writing.destinations import Destination, destination


@dataclass(frozen=True, eq=False)
class Export:
    """What `export_all` wrote. `is_first` if there was no earlier export to count changes from."""

    tables: tuple[str, ...]
    changes: pd.DataFrame
    is_first: bool
    notes: tuple[str, ...]


def export_all(
    session: Session,
    out: "str | PathLike[str] | Destination | None" = None,
    format: str = "csv",
    *,
    out_db: str | None = None,
    prefix: str = "",
    confirmed_only: bool = False,
    guard: bool = True,
    move_baseline: bool = True,
) -> Export:
    """Write every table and `changes` to a folder or a database, all from one revision.

    Later `changes` count from this export, unless it is `confirmed_only` or keeps the baseline.
    """
    to = destination(out, format, guard, out_db, prefix)
    with session.reading() as state:
        if state.run is None:
            raise InputError("The project has not been resolved yet. Run it first.")
        if to.format is not None and to.format.is_for_references:
            fields_of(state.attributes)
        inputs: Inputs = [session.path, *(it.database for it in origins.read(state))]
        tables = _Tables(state, confirmed_only)
        notes = to.write(tables.frames, inputs)
        is_first = baseline.read(state) is None
    if move_baseline and not confirmed_only:
        if database.is_writable(session.path):
            with session.writing() as later:
                baseline.write(later, tables.now)
        else:
            notes.append(
                "The project is read-only, so later changes do not count from this export."
            )
    return Export(tuple(tables.frames), tables.changes, is_first, tuple(notes))


class _Tables:
    """The frames of each table. `now` and `changes` are known once all have been read, in order."""

    now: Baseline
    changes: pd.DataFrame

    def __init__(self, state: State, confirmed_only: bool) -> None:
        self._state, self._confirmed_only, self._digester = state, confirmed_only, Digester()
        self.frames = {
            name: self._digester.passing(name, exports.frames(state, name, confirmed_only))
            for name in exports.table_names(state)
        }
        self.frames[CHANGES] = self._changes()

    def _changes(self) -> Iterator[pd.DataFrame]:
        # A database is given the columns of every table before the rows of any.
        yield pd.DataFrame(columns=COLUMNS, dtype=str)
        if self._confirmed_only:
            self.changes = exports.table(self._state, CHANGES, confirmed_only=True)
        else:
            self.now = export_changes.present(self._state, self._digester.digests())
            self.changes = export_changes.since_export(self._state, self.now)
        yield self.changes
