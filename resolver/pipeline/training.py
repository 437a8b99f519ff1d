"""Train a model on a table with gold labels: first the pair scorer, then the merge weights."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import logit

from resolver.clustering.system import System
from resolver.core.arrays import Ints, scramble
from resolver.core.progress import Progress, silent
from resolver.errors import InputError
from resolver.feedback.merges import fit_merge_weights, merge_examples
from resolver.model import Model
from resolver.pipeline.dask_workers import workers_at
from resolver.pipeline.preparing import prepare
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import match
from resolver.settings import Costs, Settings
from resolver.tables.gold_marks import gold_mark
from resolver.tables.records import Records

MOST_PAIRS, MOST_MERGES = 30_000, 6000
# Pairs and merges within one entity are far from independent, so the penalty is high.
MERGE_PENALTY = 30.0


def train(
    records: Records,
    gold: Ints,
    settings: Settings | None = None,
    *,
    system: System | str = System.JOINT,
    costs: Mapping[str, Costs] | None = None,
    progress: Progress = silent,
    start: Model | None = None,
) -> Model:
    """Fit `start`, or the default model, to each record's `gold` entity (-1 where unknown)."""
    model = (start or Model.default()).with_system(system)
    model, stage = replace(model, costs={**model.costs, **(costs or {})}), Stages(progress)
    model = replace(model, trained_on=(*model.trained_on, gold_mark(records, gold >= 0, settings)))
    with workers_at(None) as workers:
        prepared = prepare(records, settings or Settings(), model.aliases, workers, stage)
        matched = match(prepared, model, workers, stage)
        gold, pairs = gold[matched.prepared.order], matched.prepared.pairs
        with stage("answers"):
            every = matched.scored.links(least=0)
            every = every.take((gold[every.left] >= 0) & (gold[every.right] >= 0))
            if not len(every):
                raise InputError(
                    "There is nothing to train on: no two records with gold labels are alike."
                )
            every = every.take(np.argsort(scramble(np.arange(len(every))))[:MOST_PAIRS])
            same = gold[every.left] == gold[every.right]
            labelled = np.stack([every.left, every.right, same], axis=1)
            matched = matched.taught(labelled, logit(every.probability), workers)
        with stage("joint"):
            scorer, model = matched.merge_scorer, matched.model
            features, links = replace(scorer.features, detailed=True), matched.scored.links()
            examples = merge_examples(features, links, gold, pairs.exclusive, MOST_MERGES)
            change = fit_merge_weights(examples, scorer(examples.proposals), MERGE_PENALTY)
    merge = {name: model.merge.get(name, 0) + weight for name, weight in change.items()}
    progress("Trained", 1)
    return replace(model, merge={name: weight for name, weight in merge.items() if weight})
