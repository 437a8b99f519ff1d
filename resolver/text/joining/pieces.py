"""A document's chains, cut where they hold the names of two things, or where a curator says so."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit

from resolver.clustering.agglomerate import Search, agglomerate
from resolver.constraints import Constraints
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links
from resolver.tables.records import Records
from resolver.text.joining.owners import name_owners
from resolver.text.joining.usage import Usage

TRUST = {
    "discourse": 0.85,
    "exact-string": 0.85,
    "precise-constructs": 0.85,
    "pronoun": 0.75,
}
"""How far to trust each pass's links: a rough ranking, and not calibrated."""
OTHER_TRUST = 0.65
BRIDGED = 50
"""A chain holds together across so many mentions in a row that are taken out of it."""


@dataclass(frozen=True, eq=False)
class Pieces:
    labels: Ints
    """Each mention's piece, numbered from 0."""
    firsts: Ints
    """The mention that stands for each piece: its first name, or else its first mention."""
    links: Links
    """Each mention and its antecedent."""
    confidence: Floats
    """For each mention, the trust in the pass that put it in its piece."""
    parted: dict[int, str]
    """Why a mention is not with its antecedent, where their names are the cause."""


def cut(records: Records, constraints: Constraints, usage: Usage | None) -> Pieces:
    """`records` are in reading order. Without `usage`, only decisions cut a chain."""
    cells = records.cells
    antecedents = pd.Index(records.ids).get_indexer(pd.Index(cells["antecedent"]))
    trust = cells["link"].map(TRUST).fillna(OTHER_TRUST).to_numpy(np.float64)
    linked = np.flatnonzero(antecedents >= 0)
    links = Links(antecedents[linked], linked, trust[linked])
    labels = pd.factorize(cells["chain"])[0]
    parted: dict[int, str] = {}
    if usage:
        owners = name_owners(usage, labels, antecedents, cells["type"].tolist())
        labels = pd.factorize(labels * (len(usage.keys) + 1) + owners + 1)[0]
        parted = _reasons(usage, owners, links.between(labels), cells["name"].tolist())
    if len(constraints.different):
        inside = links.take(labels[links.left] == labels[links.right])
        labels = pd.factorize(_regrouped(labels, inside, constraints) * len(labels) + labels)[0]
    names_first = np.argsort((cells["name"] == "").to_numpy(), kind="stable")
    firsts = names_first[np.unique(labels[names_first], return_index=True)[1]]
    links = links.take(labels[links.left] == labels[links.right])
    confidence = np.ones(len(records))
    confidence[links.right] = links.probability
    return Pieces(labels, firsts, links, confidence, parted)


def _reasons(usage: Usage, owners: Ints, broken: Links, written: list[str]) -> dict[int, str]:
    spelled = dict(zip(usage.of_mention.tolist()[::-1], written[::-1], strict=True))
    reasons = {}
    for antecedent, row in zip(broken.left.tolist(), broken.right.tolist(), strict=True):
        ours, theirs = int(owners[row]), int(owners[antecedent])
        names = f"“{spelled[ours]}” and “{spelled[theirs]}”"
        apart = usage.apart(ours, theirs)
        reasons[row] = f"the documents use {names} {apart}" if apart else f"{names} are two names"
    return reasons


def _regrouped(chains: Ints, links: Links, constraints: Constraints) -> Ints:
    """Join the chains again from their links, the most trusted first, under the decisions."""
    # Taking a mention out of a chain must not part those that it stood between.
    rows = np.argsort(chains, kind="stable")
    decided = np.concatenate([constraints.same.ravel(), constraints.different.ravel()])
    touched = np.isin(chains, chains[decided])
    rows, parts = rows[touched[rows]], [links.take(touched[links.left])]
    for step in range(1, BRIDGED + 1):
        bridges = Links(rows[:-step], rows[step:], np.full(len(rows[step:]), 0.4 - step / 1000))
        parts.append(bridges.take(chains[bridges.left] == chains[bridges.right]))
    merges = agglomerate(
        len(chains),
        Links.join(parts),
        lambda proposals: logit(proposals.edges.best),
        constraints,
        floor=0.2,
        search=Search(shortlist=None),
    )
    return np.where(touched, merges.labels_at(0), 0)
