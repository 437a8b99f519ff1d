"""Create, copy and rename project files. A new file is written atomically."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.aliases import Dictionary
from resolver.core.staging import staged
from resolver.core.wording import counted
from resolver.errors import InputError
from resolver.project.decisions.configuration import checked, first_profiles
from resolver.project.store import database, history, origins, rows, search_index
from resolver.project.store.clustering import Clustering
from resolver.project.store.keys import Key
from resolver.project.store.matching import pack_aliases
from resolver.project.store.rows import Layout
from resolver.project.store.state import Session, State
from resolver.settings import Settings
from resolver.tables.previous import Previous
from resolver.tables.records import Records
from resolver.tables.table import Table

if TYPE_CHECKING:
    from resolver.model import Model

NAME_LENGTH = 200


def create(
    session: Session,
    records: Records,
    name: str,
    settings: Settings,
    model: "Model | None",
    aliases: Dictionary | None,
    gold_column: str | None,
    notes: Sequence[str],
    previous: object = None,
    read_from: Sequence[Table] = (),
) -> None:
    path, layout, name = session.path, Layout.of(records), checked_name(name)
    if path.exists():
        raise InputError(f"{path} already exists. Open it, or choose another path.")
    if not records.attributes:
        raise InputError("The table has no column to compare besides its id and source.")
    gold_column = None if gold_column is None else records.column(gold_column)
    previous = settings.previous if previous is None else previous
    earlier = None if previous is None else Previous.read(previous, records)
    settings = checked(replace(settings, previous=None), layout, gold_column)
    settings, profiles = first_profiles(records, settings)
    with staged([path]) as (temporary,):
        with database.creating(temporary) as db:
            history.start(db, name)
            summary = f"Created the project with {counted(len(records), 'record')}"
            step = State(session, db).step("create", summary)
            rows.append(db, records, 0)
            search_index.add(step, records)
            step.put_json(Key.LAYOUT, asdict(layout))
            step.put_json(Key.NOTES, [*notes, *(earlier.notes if earlier else ())])
            if earlier is not None:
                start = replace(Clustering.alone(len(records)), entity=earlier.numbers())
                step.put(Key.CLUSTERING, start.pack())
                step.use_up(max(earlier.highest, int(start.entity.max(initial=0))))
            step.put(Key.SETTINGS, settings.to_json().encode())
            step.put(Key.PROFILES, profiles)
            if databases := origins.of_new(read_from):
                step.put(Key.ORIGINS, origins.pack(databases))
            if model is not None:
                step.put(Key.MODEL, model.to_json().encode())
            if aliases is not None:
                step.put(Key.ALIASES, pack_aliases(aliases))
            if gold_column is not None:
                step.put_json(Key.GOLD_COLUMN, gold_column)
        if path.exists():
            raise InputError(f"{path} was created by someone else meanwhile.")
        # The log of a deleted namesake would be replayed into the new file.
        for stray in database.companions(path):
            stray.unlink(missing_ok=True)


def copy_to(session: Session, path: str | PathLike[str]) -> None:
    """Write a copy with all its history, also while the project is in use."""
    if Path(path).exists():
        raise InputError(f"{path} already exists. Choose another path for the copy.")
    with staged([Path(path)]) as (temporary,):
        database.copy(session.file, temporary)


def rename(session: Session, name: str, *, expected: int | None = None) -> None:
    """Change the name. That is no step: undo leaves it alone, and no view goes stale."""
    with session.writing(expected) as state:
        name = checked_name(name)
        database.put(state.db, "name", name)
        history.note(
            state.db, state.head, state.session.who, "rename", f"Renamed the project: {name}"
        )


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= NAME_LENGTH:
        raise InputError(f"A project's name has 1 to {NAME_LENGTH} characters.")
    return name
