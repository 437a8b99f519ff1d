"""In a project that is grouped by party, find the entity that already has a row's spelling."""

from collections.abc import Iterable
from functools import reduce

import numpy as np
import pandas as pd

from resolver.constraints.hard_rules import rule_columns, rule_forms, value_numbers
from resolver.core.arrays import Ints
from resolver.project.store.state import State
from resolver.tables.lining_up import entity_columns, is_grouped, lined_up
from resolver.tables.profiling.ledger_columns import combined
from resolver.tables.profiling.ledger_headers import name_columns
from resolver.tables.records import Records


def groups_by_spelling(state: State) -> bool:
    """Whether an entity is a ledger's party or one column's value, and so has many equal rows."""
    return is_grouped(state.profiles) or len(state.settings.only) == 1


def spelled_alike(state: State, records: Records, without: Ints) -> Ints:
    """For each record, a row that is equal to it in all the party's columns, or -1.

    Rows that differ in letter case or punctuation count where none is equal as typed. A spelling
    that a decision has divided between entities gives -1, and so does a blank name.
    """
    found, settings, profiles = np.full(len(records), -1), state.settings, state.profiles
    if not groups_by_spelling(state) or settings.one_per_source:
        return found
    names = list(dict.fromkeys([*entity_columns(profiles), *settings.must_agree]))
    headers = {it.name for name in names for it in rule_columns(profiles, name)}
    cells = pd.DataFrame(
        {it: pd.concat([state.column(it), records.cells[it]], ignore_index=True) for it in headers}
    )
    both = lined_up(Records(np.empty(len(cells), object), cells), profiles)
    forms = {it: value_numbers(rule_forms(both, profiles, it)) for it in names}
    count = state.layout.count
    known = np.setdiff1d(np.arange(count), without)
    for keys in (_joined(forms.values()), _joined(both.distinct(it).codes for it in names)):
        rows = pd.DataFrame({"row": known, "entity": state.clustering.entity[known]})
        by_key = rows.groupby(keys[known])
        row = by_key["row"].first().where(by_key["entity"].nunique() == 1, -1)
        at = row.index.get_indexer(pd.Index(keys[count:]))
        found[at >= 0] = row.to_numpy()[at[at >= 0]]
    found[_joined(forms[it] for it in name_columns(profiles))[count:] < 0] = -1
    if settings.reference is not None:
        found[records.of_source(settings.reference, required=False)] = -1
    return found


def _joined(columns: Iterable[Ints]) -> Ints:
    return reduce(combined, (it.astype(np.int64) for it in columns))
