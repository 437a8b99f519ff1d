"""A first look at the entities of a ledger, before any run has matched their spellings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from resolver.canonical.choosing.entities import Entities
from resolver.canonical.combining import Sums
from resolver.core.arrays import Ints
from resolver.settings import Settings
from resolver.tables.lining_up import lined_up
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records


def preview_parties(
    records: Records, profiles: Sequence[ColumnProfile], settings: Settings, count: int = 5
) -> tuple[Ints, pd.DataFrame]:
    """The commonest values of the party's columns: how many rows each has, and its totals."""
    records, names = lined_up(records, profiles), list(settings.only)
    keys = records.cells.groupby(names).ngroup().to_numpy()
    sizes = np.bincount(keys, (records.cells[names] != "").any(axis=1)).astype(np.int64)
    commonest = np.argsort(-sizes, kind="stable")[: min(count, np.count_nonzero(sizes))]
    labels = pd.Index(commonest).get_indexer(pd.Index(keys))
    few, labels = records.take(np.flatnonzero(labels >= 0)), labels[labels >= 0]
    entities = Entities(few, labels, [replace(it, event="amount") for it in profiles])
    shown = few.cells[names].iloc[np.unique(labels, return_index=True)[1]].reset_index(drop=True)
    for name in settings.total:
        shown[name] = Sums.of(entities, name).totals
    return sizes[commonest], shown
