"""Fit what scores pairs: the evidence network, and the trees that read a pair's context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from resolver.core.arrays import Floats
from resolver.matching.estimating.agreement import Inputs
from resolver.matching.scoring.context import Context, ContextTrees, kinds_of_pair, starting_odds
from resolver.matching.scoring.network import PairNetwork
from resolver.matching.scoring.scored import Evidence
from resolver.matching.scoring.scorer import CONTRAST, ODDS, Correction, PairScorer
from resolver.matching.scoring.trees import Features, Trees
from training.examples import LOOK_ALIKES, Labels, drawn_pairs
from training.networks import fit_pair_network
from training.tables import REAL_TRUST, Table, shares
from training.trees import fit_trees

_AT_ENDS = [f"{end} {name}" for name in ("margin", "share", "lift") for end in ("least", "most")]
_SIGNS = {
    "log-odds": 1,
    "cosine: log-odds": 1,
    "above the usual best": 1,
    **dict.fromkeys(_AT_ENDS, 1),
    **{f"cosine: {it}": 1 for it in _AT_ENDS if "share" not in it},
    "shared": 1,
    "least others shared": 1,
    "most others shared": 1,
    "copies": 0,
}
SINGLE_SIGNS = _SIGNS | {
    "surprise": -1,
    "conflict": -1,
    "table: matched": 1,
    "least rows": -1,
    "more rows": 1,
    "table: size": 1,
}
LINKING_SIGNS = _SIGNS | {
    "weight": 1,
    "beyond chance": 1,
    "below the best": 1,
    "least beyond near miss": 1,
    "most beyond near miss": 1,
    "near misses as good": -1,
    "exclusive ends": 0,
    "contrast: log-odds": 1,
    "contrast: least margin": 1,
    "contrast: most margin": 1,
    "contrast: shared": 1,
    "contrast: least others shared": 1,
    "contrast: most others shared": 1,
    "table: overlap": 1,
}
# What a missed match costs beside a false one. The threshold with the best F1 is half that F1, so
# it is under 0.5 wherever there is doubt. One record per source itself stops many false matches.
MISSED_COST, MISSED_COST_REFERENCE, MISSED_COST_ONE_PER_SOURCE = 1.5, 1.25, 8
# Two records that both look for a row of a reference are mostly joined through it in any case.
MISSED_COST_BESIDE_REFERENCE = 0.25
# Sources are seldom linked if they have next to nothing in common, so such tables count for less.
FEW_IN_COMMON, WEIGHT_OF_FEW_IN_COMMON = 0.06, 0.3


@dataclass(frozen=True)
class PairExamples:
    table: Table
    inputs: Inputs
    labels: Labels

    @staticmethod
    def of(table: Table) -> "PairExamples":
        prepared, by_cosine = table.prepared, table.prepared.by_cosine
        hopeful = (by_cosine.margins(slice(None)).max(axis=0) > -1) | (by_cosine.odds > 0)
        which, labels = drawn_pairs(table, table.truth(), hopeful, 0)
        compared = prepared.comparer.compare(
            prepared.pairs.left[which], prepared.pairs.right[which]
        )
        inputs = prepared.rates.inputs(compared)
        return PairExamples(table, replace(inputs, cells=inputs.cells.astype(np.float16)), labels)


def fit_evidence(examples: Sequence[PairExamples], steps: int, seed: int) -> PairNetwork:
    labels = Labels.join([it.labels for it in examples], shares([it.table for it in examples]))
    return fit_pair_network([it.inputs for it in examples], labels, steps, seed)


def scores_by(table: Table, networks: tuple[PairNetwork, ...]) -> Floats:
    """The `SCORE` of each of a table's candidate pairs."""
    prepared = table.prepared
    scorer = PairScorer(prepared.comparer, prepared.rates, networks, Correction())
    return scorer.scores(prepared.pairs.left, prepared.pairs.right)


def evidence_of(table: Table, scores: Floats) -> Evidence:
    odds, every = scores[:, ODDS].copy(), np.arange(len(scores))
    contrast = scores[:, CONTRAST] if table.is_linking else None
    context = Context.of(table.prepared.by_cosine, odds, contrast)
    return Evidence(context, odds, every, scores)


def context_examples(table: Table, evidence: Evidence, seed: int) -> tuple[Features, Labels]:
    alive, scores = evidence.hopeful()
    hopeful = (evidence.odds > -3) | (
        evidence.context.by_cosine.margins(slice(None)).max(axis=0) >= 0
    )
    drawn, labels = drawn_pairs(table, table.truth()[alive], hopeful[alive], seed)
    return evidence.context.features(alive[drawn], scores[drawn]), labels


def _context_trust(table: Table) -> float:
    """Look-alikes count as real noise does, or the trees would overrule the evidence on them."""
    if (
        table.is_linking
        and table.truth().sum() < FEW_IN_COMMON * table.prepared.pairs.searching.sum()
    ):
        return table.trust * WEIGHT_OF_FEW_IN_COMMON
    return REAL_TRUST if table.kind in LOOK_ALIKES else table.trust


def _missed_costs(features: Features) -> Floats | float:
    if "exclusive ends" not in features:
        return MISSED_COST
    costs = np.array(
        [MISSED_COST_BESIDE_REFERENCE, MISSED_COST_REFERENCE, MISSED_COST_ONE_PER_SOURCE]
    )
    return np.where(features["copies"], MISSED_COST, costs[features["exclusive ends"].astype(int)])


def fit_context(
    tables: Sequence[Table], examples: Sequence[tuple[Features, Labels]]
) -> ContextTrees:
    weights = [share * _context_trust(it) for it, share in zip(tables, shares(tables), strict=True)]

    def fit(kind: int, signs: Mapping[str, int], depth: int, least_share: float) -> Trees:
        """A table counts among the trees that judge most of its pairs."""
        own = [
            at
            for at, (it, labels) in enumerate(examples)
            if len(labels.truth) and round(np.mean(kinds_of_pair(it))) == kind
        ]
        features = [examples[at][0] for at in own]
        labels = [examples[at][1].leaning(_missed_costs(examples[at][0])) for at in own]
        every = Labels.join(labels, [weights[at] for at in own])
        offset = np.concatenate(list(map(starting_odds, features)))
        return fit_trees(
            features, every, offset, signs, count=80, depth=depth, least_share=least_share
        )

    return ContextTrees(
        fit(0, SINGLE_SIGNS, 4, 1e-3),
        fit(1, LINKING_SIGNS, 3, 3e-3),
        fit(2, LINKING_SIGNS, 4, 1e-3),
    )
