"""A short label for each entity, from the same few columns for all entities of a table."""

from functools import lru_cache

import numpy as np
import pandas as pd

from resolver.core.kinds import Kind
from resolver.project.store.state import Edition, State
from resolver.tables.lining_up import is_grouped, lined_up, spelled_column
from resolver.tables.profile import ColumnProfile
from resolver.tables.profiling import ledger_headers

_SAMPLE = 400
_LENGTH = 80
_LENGTH_WITH_DETAIL = 60
_NAMING = (Kind.NAME, Kind.ORGANISATION, Kind.TEXT)
_DETAILING = (Kind.ADDRESS, Kind.DATE)


def labels(state: State, canonical: pd.DataFrame) -> list[str]:
    """Each entity's name and, where there is room, one detail; failing those, its first value."""
    names, details = _columns(state)
    columns = list(canonical.columns)
    found, compared = [], [it for it in columns if it in state.evidence] or columns
    for cells in canonical.to_numpy(object).tolist():
        entity = dict(zip(columns, cells, strict=True))
        name, detail = (
            " ".join(" ".join(entity[it] for it in part).split()) for part in (names, details)
        )
        if name and detail and len(name) + len(detail) <= _LENGTH_WITH_DETAIL:
            name = f"{name}, {detail}"
        first = next(filter(str.strip, (entity[it] for it in compared)), "(no values)")
        text = name or " ".join(first.split())
        found.append(text if len(text) <= _LENGTH else text[: _LENGTH - 1] + "…")
    return found


def name_columns(state: State) -> list[str]:
    """The column that names an entity, or those of the given and the family name, or none."""
    return _columns(state)[0]


def _columns(state: State) -> tuple[list[str], list[str]]:
    """The columns of the name, and that of the detail."""
    return _columns_of(Edition(state), state.profiles)


@lru_cache(maxsize=2)
def _columns_of(
    edition: Edition, profiles: tuple[ColumnProfile, ...]
) -> tuple[list[str], list[str]]:
    state = edition.state
    if column := state.content.label_column or spelled_column(profiles):
        return [column], []
    if is_grouped(profiles):
        return ledger_headers.name_columns(profiles), []
    count = state.layout.count
    cells = lined_up(state.records(np.arange(0, count, count // _SAMPLE + 1)), profiles).cells
    compared = [it for it in profiles if it.evidence and not it.paired_with]
    filled = [it for it in compared if (cells[it.name] != "").mean() >= 0.5]
    naming = [it for it in filled if it.kind in _NAMING]
    variety = {
        it.name: len({"".join(filter(str.isalpha, cell)).lower() for cell in cells[it.name]})
        for it in naming
    }
    # Tables put the name first, so a later column has to be far more varied to be preferred.
    most = max((variety[it.name] for it in naming), default=0)
    names = [it for it in naming if variety[it.name] >= 0.6 * most][:1]
    if names and names[0].name_part in ("given", "family"):
        names = [
            next(it for it in naming if it.name_part == part)
            for part in ("given", "family")
            if any(it.name_part == part for it in naming)
        ]
    return [it.name for it in names], [it.name for it in filled if it.kind in _DETAILING][:1]
