"""Each record's amount, and the orders that follow from it: largest first, and most in doubt."""

from collections.abc import Collection, Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from resolver.canonical.adding import Amounts
from resolver.canonical.choosing.entities import Entities
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links
from resolver.errors import InputError
from resolver.project.store.state import Edition, State
from resolver.settings import Rule
from resolver.tables.header_parts import unit_column
from resolver.tables.lining_up import entity_columns, lined_up
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records

# A pair that is less in doubt than this is not worth a question, whatever is at stake.
_LEAST_DOUBT = 0.05


def totalled(state: State) -> list[str]:
    """The columns that are added up: those of `total`, then any others with the rule `sum`."""
    summed = [it for it in state.attributes if state.rules[it].rule is Rule.SUM]
    return list(dict.fromkeys([*(it for it in state.settings.total if it in summed), *summed]))


def amounts(state: State, attribute: str) -> Amounts:
    """A column's amounts, for all rows."""
    return _amounts(Edition(state), state.profiles, state.attribute(attribute))


def entity_totals(state: State) -> Floats:
    """By entity number, the size of its first total, in the currency where that is greatest."""
    if not totalled(state):
        raise InputError("The entities have no total to be sorted by. Name a column to total.")
    found = amounts(state, totalled(state)[0])
    entity = state.clustering.entity
    sums = pd.Series(found.floats).groupby([entity, pd.factorize(found.units)[0]]).sum().abs()
    return sums.groupby(level=0).max().reindex(range(len(state.clustering.sizes))).to_numpy(float)


def in_doubt(state: State) -> Floats:
    """By entity number, the money that is expected to be in the wrong entity."""
    clustering = state.clustering
    doubt = 1 - np.nan_to_num(clustering.confidence, nan=1.0)
    return np.bincount(clustering.entity, doubt * _sizes(state), len(clustering.sizes)) * 1.0


def costly_pairs(state: State, scored: Iterable[Links], count: int) -> list[tuple[int, int]]:
    """Unsure pairs, by their doubt times the money that an answer would move.

    That is the smaller of two entities or, within one, the smaller of two spellings.
    """
    links, sizes = Links.join(list(scored)), _sizes(state)
    doubt = np.minimum(links.probability, 1 - links.probability)
    links, doubt = links.take(doubt >= _LEAST_DOUBT), doubt[doubt >= _LEAST_DOUBT]
    entity, spelling = state.clustering.entity, _spellings(Edition(state), state.profiles)
    apart = entity[links.left] != entity[links.right]
    groups = np.stack([spelling + len(state.clustering.sizes), entity])
    held = np.bincount(groups.ravel(), np.tile(sizes, 2))
    ends = np.sort([groups[apart * 1, links.left], groups[apart * 1, links.right]], axis=0)
    order = np.argsort(-doubt * held[ends].min(axis=0), kind="stable")
    order = order[ends[0, order] != ends[1, order]]
    order = order[~pd.DataFrame(ends[:, order].T).duplicated().to_numpy()][:count]
    return list(zip(links.left[order].tolist(), links.right[order].tolist(), strict=True))


def _sizes(state: State) -> Floats:
    """The size of each row's amount. Debits and credits may stand in two columns."""
    return np.asarray(np.max([np.abs(amounts(state, it).floats) for it in totalled(state)], axis=0))


@lru_cache(maxsize=4)
def _amounts(edition: Edition, profiles: tuple[ColumnProfile, ...], name: str) -> Amounts:
    own = next(it for it in profiles if it.name == name)
    names = {name, own.side_column, unit_column(name, [it.name for it in profiles])}
    records = _columns(edition.state, names)
    used = [it for it in profiles if it.name in names]
    return Amounts.of(Entities(records, np.zeros(len(records), np.int64), used), name)


@lru_cache(maxsize=2)
def _spellings(edition: Edition, profiles: tuple[ColumnProfile, ...]) -> Ints:
    names = list(entity_columns(profiles))
    cells = _columns(edition.state, set(names)).cells
    return (
        cells.groupby(names).ngroup().to_numpy() if names else np.arange(edition.state.layout.count)
    )


def _columns(state: State, names: Collection[str | None]) -> Records:
    """Some columns of the whole table, lined up with those that they are paired with."""
    paired = {it.paired_with for it in state.profiles if it.name in names}
    read = [
        it.name for it in state.profiles if {it.name, it.paired_with} & {*names, *paired} - {None}
    ]
    cells = pd.DataFrame({it: state.column(it) for it in read})
    return lined_up(Records(np.empty(len(cells), object), cells), state.profiles)
