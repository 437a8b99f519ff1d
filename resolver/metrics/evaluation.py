"""Scores from label arrays, from entity ids by record id, and from chains of mentions."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints
from resolver.errors import InputError
from resolver.metrics.overlap import Overlap
from resolver.metrics.scores import Scores, Tally
from resolver.tables.gold import mismatch_warning

Clustering: TypeAlias = "Mapping[Any, Any] | pd.Series[Any]"
Chains: TypeAlias = Iterable[Iterable[Hashable]]


def evaluate(predicted: Clustering, gold: Clustering) -> Scores:
    """Score the records that both give an entity; `Scores.count` says how many those are."""
    found, known = _labels(predicted, "The clusters list"), _labels(gold, "The gold labels list")
    rows = found.index.get_indexer(known.index)
    if not (rows >= 0).any():
        raise InputError("The gold labels name none of the records: check that the ids match.")
    # Gold for more records than were resolved is no fault.
    matched = int((rows >= 0).sum())
    if matched < len(found) and (warning := mismatch_warning(len(known), matched)):
        warnings.warn(warning, stacklevel=2)
    return score(found.to_numpy()[rows[rows >= 0]], known.to_numpy()[rows >= 0])


def score(predicted: Ints, gold: Ints) -> Scores:
    """Every metric of aligned labels, over the rows whose gold label is not -1."""
    return _all_metrics(_known_overlap(predicted, gold))


def pairwise(predicted: Ints, gold: Ints) -> Tally:
    """`score(predicted, gold).pairwise`, without the cost of the other metrics."""
    return Scores(together=_known_overlap(predicted, gold).together()).pairwise


def score_chains(predicted: Chains, gold: Chains) -> Scores:
    """Score one document whose two sets of mentions may differ.

    A mention that is listed again counts once, in the first chain that has it.
    """
    found, known = _chain_numbers(predicted), _chain_numbers(gold)
    mentions = found | known
    labels = (
        np.array([chains.get(mention, -1) for mention in mentions], dtype=np.int64)
        for chains in (found, known)
    )
    return _all_metrics(Overlap.of(*labels))


def _labels(clustering: Clustering, subject: str) -> "pd.Series[int]":
    """A number for each record's entity, without the records whose entity is blank."""
    entities = clustering if isinstance(clustering, pd.Series) else pd.Series(dict(clustering))
    entities = entities[entities.notna() & (entities != "")]
    labels = pd.Series(pd.factorize(entities)[0], index=entities.index.astype(str))
    if labels.index.has_duplicates:
        record = labels.index[labels.index.duplicated()][0]
        raise InputError(f"{subject} record {record!r} more than once.")
    return labels


def _chain_numbers(chains: Chains) -> dict[Hashable, int]:
    numbers: dict[Hashable, int] = {}
    for number, chain in enumerate(chains):
        for mention in chain:
            numbers.setdefault(mention, number)
    return numbers


def _known_overlap(predicted: Ints, gold: Ints) -> Overlap:
    known = gold >= 0
    return Overlap.of(predicted[known], gold[known])


def _all_metrics(overlap: Overlap) -> Scores:
    return Scores(
        items=overlap.items(),
        together=overlap.together(),
        apart=overlap.apart(),
        muc=overlap.muc(),
        bcubed=overlap.bcubed(),
        ceaf_m=overlap.ceaf_m(),
        ceaf_e=overlap.ceaf_e(),
    )
