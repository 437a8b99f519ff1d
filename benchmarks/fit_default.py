"""Fit the shipped prior, and the priors that each leave a fold of the public sets out.

    python -m benchmarks.fit_default DATA

It needs the `fit` extra. Each part of a prior is fitted on what the parts before it produce.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from benchmarks.fit_networks import Examples, fit_network, fit_pair_network
from benchmarks.fit_tables import Table, training_tables
from benchmarks.sets import HELD_OUT, SETS
from resolver.aliases import Dictionary
from resolver.arrays import Bools, Floats, Ints
from resolver.constraints import Constraints
from resolver.joint.cohesion import Cohesion
from resolver.joint.features import MergeFeatures, MergeScorer
from resolver.joint.hypotheses import Canonicalizer
from resolver.joint.links import Links
from resolver.joint.system import System
from resolver.learning.adaptation import Adaptation, Sample, adapt
from resolver.learning.merges import MergeExamples, fit_merge_weights, merge_examples
from resolver.learning.prior import Prior
from resolver.matching.context import Context
from resolver.matching.network import Inputs, Network, PairNetwork
from resolver.matching.scorer import Correction, PairScorer
from resolver.pipeline.clustering import FLOOR, Clusterer
from resolver.pipeline.confidence import confidence_inputs, is_right
from resolver.pipeline.scoring import Scored, context_inputs, in_context
from resolver.pipeline.workers import Threads

SHIPPED = Path(__file__).parents[1] / "resolver" / "learning" / "default_prior.json"
GENERATED = 700
PAIRS_PER_TABLE = 2500
MERGES_PER_TABLE = 150


def _drawn(table: Table, among: Ints) -> tuple[Ints, Bools, Floats]:
    """Some positions in `among`, whether those candidate pairs are true, and their weights."""
    pairs, gold = table.prepared.pairs, table.gold
    which = np.sort(np.random.default_rng(0).permutation(len(among))[:PAIRS_PER_TABLE])
    spread = pairs.copies.spread(Links(pairs.left, pairs.right, np.arange(len(pairs), dtype=float)))
    origin, true = spread.probability.astype(int), gold[spread.left] == gold[spread.right]
    truth = 2 * np.bincount(origin, true, len(pairs)) > np.bincount(origin, minlength=len(pairs))
    # A tiny table counts for less than a large one, though for more than its few pairs would.
    return which, truth[among[which]], np.full(len(which), table.weight / (len(which) + 60))


def _examples(table: Table, among: Ints, inputs: Inputs) -> Examples:
    which, truth, weight = _drawn(table, among)
    kept = np.isin(inputs.pair, which)
    part = Inputs(
        np.searchsorted(which, inputs.pair[kept]),
        inputs.column[kept],
        inputs.cells[kept].astype(np.float16),
        inputs.columns,
        inputs.whole[which],
    )
    return Examples(part, truth, weight)


def _sample(table: Table) -> Sample:
    return Sample.of(table.prepared.comparer, table.prepared.pairs)


def first_examples(table: Table) -> Examples:
    sample = _sample(table)
    return _examples(table, sample.which, sample.first_inputs())


def _evidence_examples(table: Table, adapted: Adaptation) -> Examples:
    pairs = table.prepared.pairs
    which, truth, weight = _drawn(table, np.arange(len(pairs)))
    compared = adapted.comparer.compare(pairs.left[which], pairs.right[which])
    inputs = adapted.habits.inputs(compared, np.empty((len(which), 0)))
    return Examples(replace(inputs, cells=inputs.cells.astype(np.float16)), truth, weight)


@dataclass(frozen=True)
class Judged:
    """A table whose pairs the evidence network has scored."""

    table: Table
    scorer: PairScorer
    odds: Floats

    def links(self, context: Network) -> Links:
        pairs = self.table.prepared.pairs
        odds = in_context(pairs, self.odds, self.scorer.habits, context, Threads())
        return Scored(pairs, odds, np.zeros(len(odds))).links()

    def features(self, system: System) -> MergeFeatures:
        prepared = self.table.prepared
        cohesion = Cohesion.of(prepared.table, prepared.pairs.record_weights())
        id_rank = prepared.order if system is System.FIRST_MENTION else None
        canonicalizer = Canonicalizer(prepared.table, {}, id_rank)
        return MergeFeatures(self.scorer, canonicalizer, cohesion, system)


def fit_pairs(
    tables: Sequence[Table], examples: Sequence[Examples]
) -> tuple[PairNetwork, PairNetwork, list[Judged]]:
    first = fit_pair_network(examples, steps=2000)
    adapted = [adapt(_sample(table), first, Dictionary()) for table in tables]
    evidence = fit_pair_network(list(map(_evidence_examples, tables, adapted)), steps=5000)
    judged = []
    for table, each in zip(tables, adapted, strict=True):
        scorer, pairs = (
            PairScorer(each.comparer, each.habits, evidence, Correction()),
            table.prepared.pairs,
        )
        judged.append(Judged(table, scorer, scorer.odds(pairs.left, pairs.right)))
    return first, evidence, judged


def fit_context(judged: Sequence[Judged]) -> Network:
    parts = []
    for each in judged:
        context = Context.of(each.table.prepared.pairs, each.odds)
        which, truth, weight = _drawn(each.table, np.arange(len(each.odds)))
        inputs = context_inputs(context, each.scorer.habits, which)
        parts.append((inputs, truth, weight, context.odds[which]))
    inputs, truth, weight, offset = map(np.concatenate, zip(*parts, strict=True))
    return fit_network(inputs, truth, weight, offset, width=32, steps=4000)


def fit_merges(judged: Sequence[Judged], links: Sequence[Links]) -> dict[System, dict[str, float]]:
    examples: dict[System, list[MergeExamples]] = {system: [] for system in System}
    for each, own in zip(judged, links, strict=True):
        gold, barred = each.table.gold, each.table.prepared.pairs.barred
        joint, first = each.features(System.JOINT), each.features(System.FIRST_MENTION)
        drawn = merge_examples([joint, first], own, gold, barred, MERGES_PER_TABLE)
        for system, found in zip((System.JOINT, System.FIRST_MENTION), drawn, strict=True):
            share = 20_000 * each.table.weight / (len(found.truth) + 60)
            examples[system].append(replace(found, weight=found.weight * share))
    examples[System.MENTION_ONLY] = [it.without_entities() for it in examples[System.JOINT]]
    return {system: fit_merge_weights(own, {}, penalty=10) for system, own in examples.items()}


def fit_confidence(
    judged: Sequence[Judged], links: Sequence[Links], weights: dict[str, float]
) -> Network:
    parts = []
    for each, own in list(zip(judged, links, strict=True))[::3]:
        scorer = MergeScorer(each.features(System.JOINT), weights)
        cluster = Clusterer(scorer, Constraints(), each.table.prepared.pairs.barred)
        merges = cluster(own, FLOOR, Threads(), lambda done: None)
        labels = merges.labels_at(0.5)
        weight = np.full(len(labels), each.table.weight / (len(labels) + 60))
        parts.append(
            (confidence_inputs(labels, own, merges), is_right(labels, each.table.gold), weight)
        )
    inputs, truth, weight = map(np.concatenate, zip(*parts, strict=True))
    return fit_network(inputs, truth, weight, np.zeros(len(truth)), width=12, steps=2000)


def fit_prior(tables: Sequence[Table], examples: Sequence[Examples]) -> Prior:
    first, evidence, judged = fit_pairs(tables, examples)
    context = fit_context(judged)
    links = [each.links(context) for each in judged]
    merge = fit_merges(judged, links)
    return Prior(
        first, evidence, context, merge, fit_confidence(judged, links, merge[System.JOINT])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds records/")
    parser.add_argument("--folds", type=int, nargs="+", help="only these; 0 is the shipped prior")
    options = parser.parse_args()
    torch.set_num_threads(1)
    threadpool_limits(1)
    tables = training_tables(options.data, GENERATED)
    examples = [first_examples(table) for table in tables]
    for fold in options.folds or sorted({each.fold or 0 for each in SETS}):
        kept = [at for at, table in enumerate(tables) if table.fold != fold]
        prior = fit_prior([tables[at] for at in kept], [examples[at] for at in kept])
        path = HELD_OUT / f"without_fold_{fold}.json" if fold else SHIPPED
        path.write_text(json.dumps(prior.to_dict(), separators=(",", ":")) + "\n", "utf-8")
        print(f"Wrote {path.name}", flush=True)


if __name__ == "__main__":
    main()
