"""What is needed to line up columns: some records of each source, and guesses for a new table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from resolver.core.arrays import ranks, scramble
from resolver.core.headers import align_names
from resolver.project.store.state import State
from resolver.project.updates.batches import described_by
from resolver.settings import Settings
from resolver.tables.lining_up import lined_up
from resolver.tables.profiling.pairing import paired_columns
from resolver.tables.profiling.row_ids import likely_id
from resolver.tables.records import Records
from resolver.tables.table import Table

_COMPARED_ROWS = 20_000


def sample(state: State, each: int = 1000) -> Records:
    """Up to this many records of each source, as typed."""
    sources = pd.factorize(state.sources)[0]
    return state.records(
        np.flatnonzero(ranks(sources, scramble(np.arange(len(sources))) * 1.0) < each)
    )


class OpenHeaders(NamedTuple):
    """For each header that the project lacks: the columns that it could be, and the likeliest."""

    choices: dict[str, list[str]]
    guesses: dict[str, str]


def open_headers(state: State, tables: Sequence[Table]) -> OpenHeaders:
    """The headers of new tables that are left to line up. One header means one thing in all."""
    layout, leaders = state.layout, _leaders(state)
    roles = [it for it in (_id_column(state), layout.source_column) if it]
    offered = [*roles, *(it for it in described_by(state) if leaders.get(it, it) == it)]
    choices: dict[str, list[str]] = {}
    guesses: dict[str, str] = {}
    for table in tables:
        names = align_names(list(table.frame.columns), layout.columns)
        taken = {leaders.get(it, it) for it in names}
        for name in (it for it in names if it not in layout.columns):
            choices[name] = [it for it in choices.get(name, offered) if it not in taken]
        guesses = guess_map(state, table) | guesses
    choices = {name: free for name, free in choices.items() if free}
    return OpenHeaders(choices, {a: b for a, b in guesses.items() if b in choices.get(a, ())})


def guess_map(state: State, table: Table) -> dict[str, str]:
    """Which of the project's columns a table's unknown headers seem to be.

    The result can be passed to `add`, `refresh` and `match` as `map`.
    """
    layout, leaders, columns = state.layout, _leaders(state), described_by(state)
    names = align_names(list(table.frame.columns), layout.columns)
    frame = table.frame.set_axis(names, axis=1).head(_COMPARED_ROWS)
    unknown = [it for it in names if it not in layout.columns]
    if not unknown or frame.empty or not layout.count:
        return {}
    step = layout.count // _COMPARED_ROWS + 1
    known = lined_up(state.records(np.arange(0, layout.count, step)), state.profiles).cells
    found: dict[str, str] = {}
    if (id_column := _id_column(state)) and id_column not in map(leaders.get, names):
        own = likely_id(frame[unknown], [known[columns]])
        found = {own: id_column} if own else {}
    frame = frame.drop(columns=list(found)).rename(columns=leaders)
    frame = frame.loc[:, ~frame.columns.duplicated()]
    ours = [it for it in columns if leaders.get(it, it) == it]
    theirs = [it for it in frame if it in ours or it in unknown]
    cells = pd.concat([known[ours], frame[theirs]], ignore_index=True).fillna("")
    sources = np.repeat(np.array(["project", "new"], dtype=object), [len(known), len(frame)])
    pairs = paired_columns(
        Records(np.arange(len(cells)).astype(object), cells, sources), Settings()
    )
    both_ways = [*pairs.items(), *zip(pairs.values(), pairs, strict=True)]
    return found | {a: b for a, b in both_ways if a in unknown and b in ours}


def _id_column(state: State) -> str | None:
    return state.layout.id_column or next(iter(state.layout.other_ids), None)


def _leaders(state: State) -> dict[str, str]:
    """For each paired column, the one that it is paired with; for each id column, the first."""
    layout, first = state.layout, _id_column(state)
    ids = dict.fromkeys([first, *layout.other_ids], first) if first else {}
    return {it.name: it.paired_with for it in state.profiles if it.paired_with} | ids
