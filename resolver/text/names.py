"""The table of who and what is named, and the mentions that go with one name. Light to import."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from resolver.core.arrays import Bools, Strings
from resolver.tables.cells import TEXT
from resolver.tables.records import Records

NAMES = "names"
COLUMNS = ["entity_id", "name", "type", "other_names", "mention_count", "document_count"]
TYPES = ("person", "organisation", "place", "group", "product", "work", "event", "language")
"""In the order of the table. Other types follow, and dates come last."""
TITLES = {"person": "People", "organisation": "Organisations", "place": "Places"}
BETWEEN = "; "


def summarise(entities: pd.DataFrame, mentions: pd.DataFrame, entity_ids: Strings) -> pd.DataFrame:
    """`COLUMNS`, `description` and `documents` of each entity, by type, the most mentioned first.

    `entities` has the canonical values, and `entity_ids` each mention's entity.
    """
    names: dict[str, Counter[str]] = defaultdict(Counter)
    documents: dict[str, Counter[str]] = defaultdict(Counter)
    columns = (mentions[it].tolist() for it in ("name", "document"))
    for entity, name, document in zip(entity_ids, *columns, strict=True):
        names[entity][name] += 1
        documents[entity][document] += 1
    ids = entities["entity_id"].tolist()
    others = (_others(*it) for it in zip(entities["name"], map(names.get, ids), strict=True))
    found = entities[["entity_id", "name", "type", "description"]].reset_index(drop=True)
    found = found.assign(
        other_names=pd.Series(list(others), dtype=TEXT),
        mention_count=np.array([documents[it].total() for it in ids], np.int64),
        document_count=np.array([len(documents[it]) for it in ids], np.int64),
        documents=pd.Series([BETWEEN.join(_by_count(documents[it])) for it in ids], dtype=TEXT),
    )
    ranks = {it: place for place, it in enumerate(TYPES)} | {"date": len(TYPES) + 1}
    rank = [ranks.get(it, len(TYPES)) for it in found["type"]]
    by_name = pd.factorize(found["name"], sort=True)[0]
    order = np.lexsort(np.array([by_name, -found["mention_count"].to_numpy(), rank]))
    return found.iloc[order].reset_index(drop=True)


def named(summary: pd.DataFrame) -> pd.DataFrame:
    """The file `names`: the rows of a summary that have a name, with any `reference_id`."""
    columns = [it for it in (*COLUMNS, "reference_id") if it in summary]
    return summary.loc[summary["name"] != "", columns].reset_index(drop=True)


def name_counts(names: Iterable[str]) -> dict[str, int]:
    """How often each name is used, the commonest first. Letter case makes no other name."""
    counts, spelled = Counter(filter(None, names)), dict[str, str]()
    totals = Counter[str]()
    for name in _by_count(counts):
        totals[spelled.setdefault(name.casefold(), name)] += counts[name]
    return {it: totals[it] for it in _by_count(totals)}


def going_with(mentions: Records, names: Iterable[str]) -> Bools:
    """Which of an entity's mentions have one of these names, or refer back to one that has.

    A mention without a name goes with the first name on the way through its antecedents. If there
    is none, it goes with the first name of its chain.
    """
    cells, wanted = mentions.cells, {it.strip().casefold() for it in names}
    own, chains = [it.casefold() for it in cells["name"]], cells["chain"].tolist()
    antecedents = pd.Index(mentions.ids).get_indexer(pd.Index(cells["antecedent"])).tolist()
    first = {chain: name for chain, name in zip(chains[::-1], own[::-1], strict=True) if name}
    going = []
    for row in range(len(own)):
        at, seen = row, set()
        while at >= 0 and not own[at] and at not in seen:
            seen.add(at)
            at = antecedents[at]
        going.append((own[at] if at >= 0 else first.get(chains[row])) in wanted)
    return np.array(going, bool)


def _others(name: str, counts: Counter[str] | None) -> str:
    every = name_counts((counts or Counter()).elements())
    return BETWEEN.join(it for it in every if it.casefold() != name.casefold())


def _by_count(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda it: (-counts[it], it))
