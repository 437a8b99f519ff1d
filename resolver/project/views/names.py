"""Who and what a project's documents name, with the rows of the user's list that they are."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import pandas as pd

from resolver.core.wording import listed, quoted
from resolver.errors import InputError
from resolver.project.store.keys import Key
from resolver.project.store.numbering import entity_ids, id_of
from resolver.project.store.state import State, as_ids
from resolver.project.views import values
from resolver.text.names import going_with, name_counts, summarise

if TYPE_CHECKING:
    from resolver.text.reference import NameList

_SOUGHT = ["name", "other_names", "type"]


def names(state: State, *, unnamed: bool = False, linked: bool = True) -> pd.DataFrame:
    """The table `names`, with `description` and `documents`; or the entities without a name.

    With `linked`, a project that has a list adds `reference_id` and `reference_name`.
    """
    need_text(state)
    every = _summary(state)
    found = every[(every["name"] == "") == unnamed].reset_index(drop=True)
    given = name_list(state) if linked and not unnamed else None
    if given is None:
        return found
    automatic = _links(given, tuple(found[_SOUGHT].itertuples(index=False, name=None)))
    known, chosen = {it.id: it.name for it in given.rows} | {"": ""}, chosen_links(state)
    chosen = {entity: row for entity, row in chosen.items() if row in known}
    ids = pd.Series(list(map(chosen.get, found["entity_id"], automatic)), dtype=str)
    return found.assign(reference_id=ids, reference_name=ids.map(known))


def name_list(state: State) -> "NameList | None":
    """The list that the names are linked to."""
    if (part := state.part(Key.NAME_LIST)) is None:
        return None
    from resolver.text.reference import NameList, Row

    stored = part.json()
    return NameList(stored["file"], tuple(map(Row._make, stored["rows"])))


def chosen_links(state: State) -> dict[str, str]:
    """The rows that a curator has chosen, by the entities' present ids. The latest choice holds."""
    part = state.part(Key.NAME_LINKS)
    found = ((state.find_entity(entity), row) for entity, row in (part.json() if part else ()))
    return {id_of(number): row for number, row in found if number is not None}


def names_of(state: State, entity_id: str) -> dict[str, int]:
    """How many of an entity's mentions have each name, the commonest first."""
    need_text(state)
    rows = state.clustering.members([state.entity_number(entity_id)])
    return name_counts(state.column("name").iloc[rows])


def mentions_named(state: State, entity_id: str, name: str | Iterable[str]) -> list[str]:
    """The ids of an entity's mentions that have a name, or refer back to one that has it."""
    own = names_of(state, entity_id)
    wanted, known = as_ids(name), {it.casefold() for it in own}
    for missing in (it for it in wanted if it.strip().casefold() not in known):
        has = f" It has {listed([quoted(it) for it in own])}." if own else ""
        raise InputError(f"No mention of {entity_id} has the name {quoted(missing)}.{has}")
    mentions = state.records(state.clustering.members([state.entity_number(entity_id)]))
    return list(mentions.ids[going_with(mentions, wanted)])


def need_text(state: State) -> None:
    if not state.content.is_text:
        raise InputError("This project holds a table. Only a project of documents has names.")


@lru_cache(maxsize=2)
def _summary(state: State) -> pd.DataFrame:
    numbers = state.clustering.numbers
    entities = values.choose(state, numbers).frame().assign(entity_id=entity_ids(numbers))
    mentions = pd.DataFrame({it: state.column(it) for it in ("name", "document")})
    return summarise(entities, mentions, entity_ids(state.clustering.entity))


@lru_cache(maxsize=4)
def _links(given: "NameList", sought: tuple[tuple[str, ...], ...]) -> list[str]:
    """Each name's row of the list. Cached by the names, so most steps do not match them again."""
    return given.link(pd.DataFrame(list(sought), columns=_SOUGHT, dtype=str))
