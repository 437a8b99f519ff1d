"""Why each mention is in its entity now, after joins across documents and a curator's decisions.

A table of mentions holds only the links that were made within each document when it was read.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from resolver.core.arrays import Ints
from resolver.tables.cells import TEXT
from resolver.tables.records import Records
from resolver.text.columns import reading_order

COLUMNS = ["antecedent", "link", "evidence"]

_Link = tuple[int, int, str, str]
"""Two rows, the link's name and its reason."""


def current_links(
    records: Records,
    entities: Ints,
    joins: Iterable[tuple[str, str, float, str]],
    cuts: Mapping[str, str],
    decided: Iterable[Sequence[int]] = (),
) -> pd.DataFrame:
    """`antecedent`, `link` and `evidence` for each row. They form a tree over each entity.

    `joins` are the run's, between ids, and `cuts` its reasons to part a mention from its
    antecedent. Each of `decided` holds rows that a curator put together.
    """
    cells, index = records.cells, pd.Index(records.ids)
    texts, documents, sentences = (
        cells[it].tolist() for it in ("mention", "document", "sentence_number")
    )
    result = cells[COLUMNS].to_numpy(object, copy=True)

    def place(row: int, seen_from: int) -> str:
        document = "" if documents[row] == documents[seen_from] else f"{documents[row]}, "
        return f"“{texts[row]}” in {document}sentence {sentences[row]}"

    def set_link(row: int, other: int, name: str, reason: str) -> None:
        result[row] = index[other], name, f"Linked to {place(other, row)}: {reason}."

    antecedents = index.get_indexer(pd.Index(cells["antecedent"]))
    holds = (antecedents >= 0) & (entities[antecedents] == entities)
    groups = pd.factorize(
        pd.factorize(cells["chain"])[0] * (entities.max(initial=0) + 1) + entities
    )[0]
    order = reading_order(cells)
    tops: dict[int, int] = {}
    for row in order[~holds[order]].tolist():
        top = tops.setdefault(int(groups[row]), row)
        if top != row:
            set_link(row, top, "chain", "they were linked through a mention that was taken out")
        elif antecedents[row] >= 0:
            parted = f"Parted from {place(antecedents[row], row)}"
            if cause := cuts.get(index[row]):
                result[row] = "", "cut", f"{parted}: {cause}."
            else:
                result[row] = "", "decision", f"{parted} by your decision."

    firsts: dict[int, int] = {}
    for row in tops.values():
        firsts.setdefault(int(entities[row]), row)
    found: list[_Link] = [
        (index.get_loc(left), index.get_loc(right), "join", f"{reason} ({min(chance, 0.99):.0%})")  # type: ignore[misc]
        for left, right, chance, reason in joins
        if left in index and right in index
    ]
    found += [
        (rows[0], it, "decision", "they are together by your decision")
        for rows in decided
        for it in rows[1:]
    ]
    found += [
        (firsts[entities[it]], it, "join", "an earlier run put them together")
        for it in tops.values()
    ]
    inside = (it for it in found if entities[it[0]] == entities[it[1]])
    for row, other, name, reason in _tree(inside, groups, list(firsts.values())):
        set_link(tops[groups[row]], other, name, reason)
    return pd.DataFrame(result, columns=COLUMNS, index=cells.index).astype(TEXT)


def _tree(links: Iterable[_Link], groups: Ints, roots: list[int]) -> Iterator[_Link]:
    """The first links that connect the groups, each turned to lead towards a root."""
    connected = DisjointSet(np.unique(groups).tolist())
    around: dict[int, list[_Link]] = defaultdict(list)
    for left, right, name, reason in links:
        if connected.merge(groups[left], groups[right]):
            around[groups[left]].append((right, left, name, reason))
            around[groups[right]].append((left, right, name, reason))
    waiting = groups[roots].tolist()
    seen = set(waiting)
    while waiting:
        for link in around[waiting.pop()]:
            if (group := groups[link[0]]) not in seen:
                seen.add(group)
                waiting.append(group)
                yield link
