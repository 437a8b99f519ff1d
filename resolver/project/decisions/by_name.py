"""Curate a project of documents by name: split a name off, and link the names to a list."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd

from resolver.core.wording import counted, quoted
from resolver.errors import InputError
from resolver.project.decisions import edits
from resolver.project.store.keys import Key
from resolver.project.store.numbering import id_of
from resolver.project.store.state import Session
from resolver.project.views import names
from resolver.tables.reading.files import File

if TYPE_CHECKING:
    from resolver.text.reference import NameList


def split_name(
    session: Session,
    entity_id: str,
    name: str | Iterable[str],
    *,
    replace: bool = False,
    expected: int | None = None,
) -> str:
    """The `mentions_named` leave their entity, together. Returns their new entity's id."""
    with session.reading() as state:
        state.expect(expected)
        moving = names.mentions_named(state, entity_id, name)
        if len(moving) == state.clustering.sizes[state.entity_number(entity_id)]:
            raise InputError(f"That is every mention of {entity_id}, so none would be left.")
    return edits.split(session, moving, replace=replace, expected=state.revision)


def use_name_list(
    session: Session,
    given: "NameList | File | pd.DataFrame | None",
    *,
    expected: int | None = None,
) -> None:
    """Link the names to this list, whose first column is its id. None removes the list."""
    from resolver.text.reference import NameList

    found = given if given is None or isinstance(given, NameList) else NameList.read(given)
    with session.writing(expected) as state:
        names.need_text(state)
        if found is None:
            state.step("list", "Removed the list of names").put(Key.NAME_LIST, None)
        else:
            summary = f"Loaded the list {found.file} ({counted(len(found.rows), 'row')})"
            state.step("list", summary).put_json(Key.NAME_LIST, vars(found))


def link_name(
    session: Session, entity_id: str, reference_id: str | None, *, expected: int | None = None
) -> None:
    """This entity is that row of the list, or with None no row, whatever their names suggest."""
    with session.writing(expected) as state:
        given, entity = names.name_list(state), id_of(state.entity_number(entity_id))
        if given is None:
            raise InputError("The project has no list of names to link to.")
        row = "" if reference_id is None else str(reference_id)
        if row and all(it.id != row for it in given.rows):
            raise InputError(f"{given.file} has no row with the id {quoted(row)}.")
        earlier = [it for it in names.chosen_links(state).items() if it[0] != entity]
        summary = f"Linked {entity} to {f'row {quoted(row)}' if row else 'no row'} of the list"
        state.step("list", summary).put_json(Key.NAME_LINKS, [*earlier, (entity, row)])
