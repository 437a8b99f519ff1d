"""Compare a result with the one whose entity ids it keeps."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

import pandas as pd

from resolver.core.arrays import Strings
from resolver.errors import InputError
from resolver.tables.cells import frame_text, text_frame
from resolver.tables.changes import Digests, changes_frame, digests_of
from resolver.tables.previous import Previous
from resolver.tables.reading import read_table
from resolver.tables.writing.outputs import text_columns

Tables = Mapping[str, pd.DataFrame]

NO_VALUES = (
    "The earlier entities table was not given beside the clusters, so changes lists no entity "
    "whose values alone have changed."
)
_TABLE_NAME = re.compile("clusters|records|cleaned")


def earlier_digests(
    previous: Previous, names: Iterable[str], known: Tables | None = None
) -> Digests:
    """Those of the earlier clusters, and of these tables if they are `known` or lie beside them.

    Beside may-clusters.csv, the entities are in may-entities.csv.
    """
    tables, path = dict(known or {}), previous.path
    if path is not None and _TABLE_NAME.search(path.name):
        for name in names:
            with suppress(InputError):
                tables[name] = read_table(path.with_name(_TABLE_NAME.sub(name, path.name))).frame
    ids, entities = (it.to_numpy(object) for it in (previous.clusters.index, previous.clusters))
    return _digests(tables | {"clusters": text_columns(record_id=ids, entity_id=entities)})


def changes_since(before: Digests, was: Strings, tables: Tables) -> pd.DataFrame:
    """The `changes` table of a result with these tables. `was` is each record's earlier entity."""
    clusters = tables["clusters"][["record_id", "entity_id"]]
    after = _digests({**tables, "clusters": clusters})
    return changes_frame(before, after, was, clusters["entity_id"].to_numpy(object))


def _digests(tables: Tables) -> Digests:
    return digests_of({name: [_unguarded(it)] for name, it in tables.items() if "entity_id" in it})


def _unguarded(frame: pd.DataFrame) -> pd.DataFrame:
    """A CSV file has an apostrophe before a cell that looks like a formula."""
    text = frame_text(frame)
    cells = text_frame(text.column_names, text.columns)
    return pd.DataFrame(
        {
            str(name).lstrip("'"): it if name == "entity_id" else it.str.lstrip("'")
            for name, it in cells.items()
        }
    )
