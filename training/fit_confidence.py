"""Fit the trees that give confidence, on the entities of real runs."""

from collections.abc import Sequence

import numpy as np

from resolver.clustering.confidence import is_right
from resolver.constraints import Constraints
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.matching.scoring.trees import Features, Trees
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import Matched
from training.examples import FEW, Labels
from training.tables import Table, shares
from training.trees import fit_trees

RECORDS_PER_TABLE = 400


def confidence_examples(table: Table, matched: Matched, seed: int) -> tuple[Features, Labels]:
    placing = matched.placing(Constraints())
    placed = placing.place(Threads(1), Stages(silent))
    features, right = placing.confidence_features(placed), is_right(placed.labels, table.gold)
    rows = np.setdiff1d(np.arange(len(right)), placed.followers.right)
    rows = np.random.default_rng(seed).permutation(rows)[:RECORDS_PER_TABLE]
    weight = np.sqrt(features["rows"][rows])
    weight *= len(rows) / (len(rows) + FEW) / weight.sum()
    drawn = {name: it[rows] for name, it in features.items()}
    return drawn, Labels(right[rows], weight, np.ones(len(rows)))


def fit_confidence(tables: Sequence[Table], matched: Sequence[Matched], seed: int) -> Trees:
    examples = (confidence_examples(*it, seed) for it in zip(tables, matched, strict=True))
    features, labels = zip(*examples, strict=True)
    signs = {
        it: 0 if it in ("size", "table: linking") else -1 if "without" in it else 1
        for it in features[0]
    }
    every = Labels.join(labels, shares(tables))
    offset = np.zeros(len(every.truth))
    return fit_trees(features, every, offset, signs, count=80, depth=4, least_share=1e-3)
