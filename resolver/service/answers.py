"""The service's replies, each from one revision of the project."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from importlib.metadata import version
from itertools import groupby, islice
from operator import itemgetter
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd

from resolver.core.headers import find_column, name_key
from resolver.project.store import database
from resolver.project.store.numbering import id_of
from resolver.project.store.state import State
from resolver.project.updates import batches, lookups
from resolver.project.views import browsing, naming, values
from resolver.service.requests import Extension, Query
from resolver.tables.cells import TEXT
from resolver.tables.writing.outputs import output_names

Json = dict[str, Any]

TYPE = {"id": "entity", "name": "Entity"}
SUGGESTIONS = 10
_LABELS_AHEAD = 2000


def manifest(state: State, base: str) -> Json:
    """What the service at the address `base` offers."""
    space = f"urn:entity-curator:{quote(state.session.path.stem)}"
    kinds = ("entity", "property", "type")
    return {
        "versions": ["0.2"],
        "name": f"{database.get(state.db, 'name')} (Entity Curator)",
        "serviceVersion": version("entity-curator"),
        "identifierSpace": f"{space}:entities",
        "schemaSpace": f"{space}:columns",
        "defaultTypes": [TYPE],
        "view": {"url": base + "/preview?id={{id}}"},
        "preview": {"url": base + "/preview?id={{id}}", "width": 420, "height": 240},
        "suggest": {it: {"service_url": base, "service_path": f"/suggest/{it}"} for it in kinds},
        "extend": {
            "propose_properties": {"service_url": base, "service_path": "/properties"},
            "property_settings": [],
        },
    }


def query_columns(state: State, column: str | None) -> list[str]:
    """The column that a query's text fills, or those of the given and the family name."""
    if column is not None:
        return [find_column(batches.described_by(state), column, "The project")]
    return naming.name_columns(state) or (state.evidence or batches.described_by(state))[:1]


def warm_up(state: State, column: str | None) -> None:
    """Load what a look-up needs, and refuse a project in which nothing can be looked up."""
    first = state.records(np.arange(min(state.layout.count, 1))).cells
    text = " ".join(first[query_columns(state, column)].to_numpy(object).ravel())
    reconcile(state, {"": Query(query=text)}, column)


def reconcile(state: State, queries: Mapping[str, Query], column: str | None) -> Json:
    """Each query's candidates. The first is a `match` if a look-up would join the row to it."""
    if not queries:
        return {}
    asked, named = list(queries.values()), query_columns(state, column)
    columns = {it: it for it in batches.described_by(state)}
    columns |= {id: name for id, name in _properties(state).items() if name}
    cells = [_row(it, named, columns) for it in asked]
    filled = dict.fromkeys(name for row in cells for name in row)
    rows = pd.DataFrame({name: [it.get(name, "") for it in cells] for name in filled}, dtype=TEXT)
    # A row that joins none has a line without an entity before its candidates.
    found = lookups.match(state, rows, max(it.candidates for it in asked) + 1)
    lines = zip(found["record_id"], found["entity_id"], found["probability"], strict=True)
    ranked = [
        [(id, chance, place == 0) for place, (_, id, chance) in enumerate(own) if id]
        for _, own in groupby(lines, itemgetter(0))
    ]
    ranked = [own[: query.candidates] for own, query in zip(ranked, asked, strict=True)]
    names = _labels(state, {id for own in ranked for id, _, _ in own})
    return {
        key: {"result": [_candidate(id, names[id], chance, joins) for id, chance, joins in own]}
        for key, own in zip(queries, ranked, strict=True)
    }


def extend(state: State, asked: Extension) -> Json:
    """These entities' values. An id that has retired gives those of its successor."""
    known = _properties(state)
    wanted = {it.id: find_column(known, it.id, "The project") for it in asked.properties}
    numbers = {id: at for id in asked.ids if (at := state.find_entity(id)) is not None}
    chosen = values.choose(state, np.array([*numbers.values()], dtype=np.int64)).values
    rows: Json = {id: {pid: [] for pid in wanted} for id in asked.ids}
    for place, (id, number) in enumerate(numbers.items()):
        for pid, name in wanted.items():
            if name == "record_count":
                rows[id][pid] = [{"int": int(state.clustering.sizes[number])}]
                continue
            own = known[name]
            texts = [chosen[own][place]] if own else _record_ids(state, number, name)
            rows[id][pid] = [{"str": it} for it in texts if it]
    return {"meta": [{"id": pid, "name": name} for pid, name in wanted.items()], "rows": rows}


def propose_properties(state: State, limit: int | None) -> Json:
    """What data extension can add."""
    found = [{"id": it, "name": it} for it in _properties(state)][:limit]
    return {"type": TYPE["id"], "properties": found} | ({} if limit is None else {"limit": limit})


def suggest(state: State, kind: str, prefix: str, cursor: int) -> Json:
    """The entities, properties or types for what a user has typed so far."""
    if kind == "entity":
        page = browsing.browse(state, prefix, sort="size", offset=cursor, limit=SUGGESTIONS)
        found = zip(page.rows["entity_id"], page.rows["label"], strict=True)
        return {"result": [{"id": id, "name": name, "notable": [TYPE]} for id, name in found]}
    offers = [TYPE] if kind == "type" else [{"id": it, "name": it} for it in _properties(state)]
    fitting = [it for it in offers if name_key(prefix) in name_key(it["name"])]
    return {"result": fitting[cursor : cursor + SUGGESTIONS]}


def describe(state: State, entity_id: str) -> tuple[str, dict[str, str]] | None:
    """An entity's label and its values that are not blank; None if there is no such entity."""
    if (number := state.find_entity(entity_id)) is None:
        return None
    frame = values.choose(state, np.array([number])).frame()
    facts = {str(name): value for name, value in frame.iloc[0].items() if value}
    title = f"{naming.labels(state, frame)[0]} ({id_of(number)})"
    return title, facts


def _labels(state: State, ids: set[str]) -> Mapping[str, str]:
    """The labels of at least these entities.

    Ten labels take nearly as long to choose as a thousand, so further ones are chosen and kept.
    """
    known, others = _kept_labels(state)
    if ids - known.keys():
        wanted = list({*ids, *islice(others, _LABELS_AHEAD)} - known.keys())
        known.update(zip(wanted, lookups.labels(state, wanted), strict=True))
    return known


@lru_cache(maxsize=1)
def _kept_labels(state: State) -> tuple[dict[str, str], Iterator[str]]:
    """The labels chosen since the project last changed, and the ids to choose next."""
    return {}, map(id_of, state.clustering.numbers.tolist())


def _properties(state: State) -> dict[str, str | None]:
    """Each property's id, and the attribute that it is; None for what every entity has."""
    ours = ["record_count", "record_id", *["reference_id"] * (state.settings.reference is not None)]
    return {id: name for name, id in output_names(state.attributes, ours).items()} | dict.fromkeys(
        ours
    )


def _record_ids(state: State, number: int, name: str) -> Sequence[str]:
    """The ids of an entity's records, or of those in the reference."""
    rows = state.clustering.members([number])
    if name == "record_id":
        return state.record_ids(rows)
    records = state.records(rows)
    return list(records.ids[records.of_source(state.settings.reference or "", required=False)])


def _row(query: Query, named: Sequence[str], columns: Mapping[str, str]) -> dict[str, str]:
    """A query as a row of the project. A property goes before the text, if both fill a column."""
    row = dict(zip(named, _name_parts(query.text) if len(named) > 1 else [query.text], strict=True))
    for it in query.properties:
        name = columns[find_column(columns, it.pid, "The project")]
        row[name] = it.text or row.get(name, "")
    return row


def _name_parts(name: str) -> tuple[str, str]:
    """The given and the family name.

    >>> _name_parts("Quill, Harriet A."), _name_parts("Harriet A. Quill")
    (('Harriet A.', 'Quill'), ('Harriet A.', 'Quill'))
    """
    family, comma, given = name.partition(",")
    if not comma:
        given, _, family = name.strip().rpartition(" ")
    return given.strip(), family.strip()


def _candidate(id: str, name: str, probability: float, joins: bool) -> Json:
    return {
        "id": id,
        "name": name,
        "score": round(100 * probability, 2),
        "match": joins,
        "type": [TYPE],
        "features": [{"id": "probability", "value": probability}],
    }
