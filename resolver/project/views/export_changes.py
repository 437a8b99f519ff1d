"""What has changed in a project since its last whole export."""

import numpy as np
import pandas as pd

from resolver.project.store import baseline
from resolver.project.store.baseline import Baseline
from resolver.project.store.numbering import entity_ids
from resolver.project.store.state import State
from resolver.tables.changes import Digests, by_entity, changes_frame, hashes


def present(state: State, digests: Digests) -> Baseline:
    """The baseline that an export with these digests would leave."""
    records = hashes(np.array(state.record_ids(), dtype=object))
    return Baseline(digests, records, state.clustering.entity.astype(np.int64))


def since_export(state: State, now: Baseline) -> pd.DataFrame:
    """The `changes` table. Before the first export, every entity is new."""
    was, last = np.full(len(now.records), "", dtype=object), baseline.read(state)
    before: Digests = {"clusters": by_entity([], np.empty(0, np.int64))}
    if last is not None:
        rows, before = pd.Index(last.records).get_indexer(pd.Index(now.records)), last.digests
        was[rows >= 0] = entity_ids(last.entities[rows[rows >= 0]])
    return changes_frame(before, now.digests, was, entity_ids(now.entities))


def forget_the_rest(state: State, last: Baseline, now: Baseline) -> None:
    """Erase each digest of something that the project no longer has. `changes` stays the same."""
    digests = {}
    for name in last.digests.keys() & now.digests.keys():
        then = last.digests[name]
        same = then == now.digests[name].reindex(then.index, fill_value=0)
        digests[name] = then.where(same, 1)
    kept = np.isin(last.records, now.records)
    baseline.write(state, Baseline(digests, last.records[kept], last.entities[kept]))
