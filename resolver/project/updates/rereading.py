"""Read a project's next edition from the databases that it remembers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from resolver.core.headers import match_column
from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.project.store import origins
from resolver.project.store.origins import Origin
from resolver.project.store.state import State
from resolver.project.updates import batches
from resolver.project.updates.batches import Batch
from resolver.tables.databases.database import Database
from resolver.tables.reading import Note, read_tables
from resolver.tables.table import Table


class Edition(NamedTuple):
    """A batch, how to take its columns, and what to remember of it once it is stored."""

    batch: Batch
    map: Mapping[str, str]
    drop_unknown: bool
    origins: Sequence[Origin]


def read_origins(
    state: State, source: str | None = None, note: Note | None = None
) -> list[Table | tuple[str, Table]]:
    """The present rows of the remembered databases, or of the one for this source."""
    named = source and (batches.known_source(state, source) or source)
    wanted = [it for it in origins.read(state) if named in (None, it.source)]
    if not wanted:
        whose = "" if source is None else f" for the source {quoted(source)}"
        raise InputError(f"The project remembers no database{whose}. Give a file, or a database.")
    tables = read_tables([it.database for it in wanted], note=note)
    return [(it.source, own) if it.source else own for it, own in zip(wanted, tables, strict=True)]


def edition(
    state: State,
    batch: "Batch | None",
    source: str | None,
    map: Mapping[str, str] | None,
    drop_unknown: bool,
) -> Edition:
    """What a refresh was given. A remembered database's columns are taken as they were before."""
    if batch is None:
        batch = read_origins(state, source)
    elif isinstance(batch, Database):
        batch = read_tables([batch])
    given = [it if isinstance(it, tuple) else (source, it) for it in _listed(batch)]
    read = [(name, it, it.origin) for name, it in given if isinstance(it, Table) and it.origin]
    renames = dict(map or {})
    for _, table, database in read:
        for known in (
            it for it in origins.read(state) if it.database == database.without_password()
        ):
            still = {a: b for a, b in known.map.items() if match_column(table.frame.columns, a)}
            renames, drop_unknown = still | renames, drop_unknown or known.drop_unknown
    found = []
    for name, table, database in read:
        name = name or batches.known_source(state, table.name) if state.layout.prefixed else name
        name = name and (batches.known_source(state, name) or name)
        found.append(Origin(database, name, renames, drop_unknown))
    return Edition(batch, renames, drop_unknown, found)


def _listed(batch: Batch) -> Sequence[object]:
    return batch if isinstance(batch, list | tuple) else ()
