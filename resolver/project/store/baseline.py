"""What the last whole export held, as digests. It is no step, so undo leaves it alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.numbering import entity_ids
from resolver.project.store.state import State
from resolver.tables.changes import Digests, by_entity


@dataclass(frozen=True, eq=False)
class Baseline:
    """`records` are the hashes of the record ids, and `entities` the entity number of each."""

    digests: Digests
    records: NDArray[np.uint64]
    entities: NDArray[np.int64]


def read(state: State) -> Baseline | None:
    """None before the first whole export."""
    entities, records = state.part(Key.EXPORTED_ENTITIES), state.part(Key.EXPORTED_RECORDS)
    if entities is None or records is None:
        return None
    columns, members = dict(entities.arrays()), records.arrays()
    ids = entity_ids(columns.pop("entity"))
    digests = {name: by_entity(ids, column) for name, column in columns.items()}
    return Baseline(digests, members["record"], members["entity"])


def write(state: State, baseline: Baseline) -> None:
    """Store it with the first step, where every later one finds it."""
    ids = baseline.digests["clusters"].index
    columns = {
        name: it.reindex(ids, fill_value=0).to_numpy() for name, it in baseline.digests.items()
    }
    values = {
        Key.EXPORTED_ENTITIES: parts.pack(entity=ids.str[1:].to_numpy(np.int64), **columns),
        Key.EXPORTED_RECORDS: parts.pack(record=baseline.records, entity=baseline.entities),
    }
    for name, data in values.items():
        earlier = state.part(name)
        parts.write(state.db, name, 0, data)
        state.db.execute(
            "DELETE FROM blobs WHERE digest = ?1 AND ?1 NOT IN "
            "(SELECT digest FROM parts WHERE digest NOT NULL)",
            (earlier and earlier.digest,),
        )
