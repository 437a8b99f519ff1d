"""Fit the three networks that score pairs: the first guess, the evidence and the context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from resolver.aliases import Dictionary
from resolver.clustering.cohesion import Cohesion
from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links
from resolver.feedback.adaptation import Sample, adapt
from resolver.matching.scoring.agreement import AgreementRates
from resolver.matching.scoring.context import Context
from resolver.matching.scoring.neighbourhood import Neighbourhoods
from resolver.matching.scoring.network import Inputs, NamedNetwork, PairNetwork
from resolver.matching.scoring.scorer import ODDS
from resolver.pipeline.scoring import HOPELESS, context_features
from training.networks import Labels, fit_network, fit_pair_network
from training.tables import Table

PAIRS_PER_TABLE = 2500
# A table with few matches counts for less than one with many, though not in proportion.
FEW = 15
# Most candidates are plainly false: fewer of those are drawn, and each stands for more.
PLAIN = 0.1


def _truth(table: Table) -> Bools:
    """Whether most of the pairs of records that each candidate pair stands for are true."""
    pairs, gold = table.prepared.pairs, table.gold
    spread = pairs.copies.spread(Links(pairs.left, pairs.right, np.arange(len(pairs), dtype=float)))
    origin, true = spread.probability.astype(int), gold[spread.left] == gold[spread.right]
    return 2 * np.bincount(origin, true, len(pairs)) > np.bincount(origin, minlength=len(pairs))


def _drawn(table: Table, truth: Bools, hopeful: Bools) -> tuple[Ints, Labels]:
    """Some of these pairs. A table's errors are weighed against the number of its matches."""
    interest = np.where(truth | hopeful, 1, PLAIN)
    chance = np.minimum(PAIRS_PER_TABLE * table.weight * interest / max(interest.sum(), 1), 1)
    which = np.flatnonzero(np.random.default_rng(0).random(len(truth)) < chance)
    unit = truth.sum() + 0.1 * table.prepared.pairs.searching.sum() + FEW
    return which, Labels(truth[which], 1 / chance[which] / unit, interest[which])


def _part(inputs: Inputs, which: Ints) -> Inputs:
    kept = np.isin(inputs.pair, which)
    return replace(
        inputs,
        pair=np.searchsorted(which, inputs.pair[kept]),
        column=inputs.column[kept],
        level=inputs.level[kept],
        cells=inputs.cells[kept].astype(np.float16),
        whole=inputs.whole[which],
    )


def _hopeful(by_cosine: Neighbourhoods, which: Ints | slice) -> Bools:
    return np.asarray((by_cosine.margins(which).max(axis=0) > -1) | (by_cosine.odds[which] > 0))


def fit_first(tables: Sequence[Table], shares: Sequence[float]) -> PairNetwork:
    inputs, labels = [], []
    for table in tables:
        sample = Sample.of(table.prepared.comparer, table.prepared.pairs)
        hopeful = _hopeful(sample.by_cosine, sample.which)
        which, own = _drawn(table, _truth(table)[sample.which], hopeful)
        inputs.append(_part(sample.first_inputs(), which))
        labels.append(own)
    return fit_pair_network(inputs, Labels.join(labels, shares), steps=4000)


@dataclass(frozen=True)
class Adapted:
    """A table with all that does not depend on the fold."""

    table: Table
    rates: AgreementRates
    cohesion: Cohesion
    by_cosine: Neighbourhoods
    inputs: Inputs
    summary: Floats
    truth: Bools

    @staticmethod
    def of(table: Table, first: PairNetwork) -> "Adapted":
        prepared, pairs = table.prepared, table.prepared.pairs
        sample = Sample.of(prepared.comparer, pairs)
        rates = adapt(sample, first, Dictionary(), learn=False).rates
        compared = prepared.comparer.compare(pairs.left, pairs.right)
        inputs = rates.inputs(compared, np.empty((len(pairs), 0)))
        small = replace(
            inputs,
            pair=inputs.pair.astype(np.int32),
            column=inputs.column.astype(np.int16),
            level=inputs.level.astype(np.int8),
            cells=torch.from_numpy(inputs.cells).half().numpy(),
            whole=torch.from_numpy(inputs.whole).half().numpy(),
        )
        cohesion, summary = (
            Cohesion.of(prepared.table, pairs.record_weights),
            rates.summary(compared),
        )
        return Adapted(table, rates, cohesion, sample.by_cosine, small, summary, _truth(table))

    def scores(self, evidence: PairNetwork) -> Floats:
        """The `SCORE` of every candidate pair."""
        inputs = replace(
            self.inputs,
            pair=self.inputs.pair.astype(np.int64),
            column=self.inputs.column.astype(np.int64),
            cells=torch.from_numpy(self.inputs.cells).float().numpy(),
            whole=torch.from_numpy(self.inputs.whole).float().numpy(),
        )
        odds = evidence(inputs)
        return np.column_stack([odds, np.zeros_like(odds), self.summary])


def fit_evidence(tables: Sequence[Adapted], shares: Sequence[float]) -> PairNetwork:
    drawn = [_drawn(it.table, it.truth, _hopeful(it.by_cosine, slice(None))) for it in tables]
    inputs = [_part(it.inputs, which) for it, (which, _) in zip(tables, drawn, strict=True)]
    return fit_pair_network(inputs, Labels.join([it for _, it in drawn], shares), steps=8000)


def fit_context(
    tables: Sequence[Adapted], scores: Sequence[Floats], shares: Sequence[float]
) -> NamedNetwork:
    features, labels, offsets = [], [], []
    for each, own in zip(tables, scores, strict=True):
        context = Context.of(each.by_cosine, own[:, ODDS])
        alive = np.flatnonzero(own[:, ODDS] > HOPELESS)
        drawn, found = _drawn(each.table, each.truth[alive], own[alive, ODDS] > -3)
        which = alive[drawn]
        features.append(context_features(context, each.rates, which, own[which]))
        labels.append(found)
        offsets.append(context.by_odds.odds[which])
    return fit_network(
        features, Labels.join(labels, shares), np.concatenate(offsets), (48, 16), 6000
    )
