"""The three systems, cross-validated on Cora, beside table 2 of Wick and others (2009).

Each fold is resolved on its own by a model trained on the others, and the counts are pooled. The
systems run twice: on top of pretrained weights that never saw Cora, and in the paper's own setting,
with its features alone. The labels were aligned to the records by script and there are five folds,
not the paper's three, so the paper's figures are a guide and not a like-for-like result.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import curator
from benchmarks.sets import SETS
from resolver.clustering.agglomerate import agglomerate
from resolver.clustering.features import BY_COLUMN
from resolver.clustering.proposals import Proposals
from resolver.clustering.system import System
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links
from resolver.feedback.merges import fit_merge_weights, merge_examples
from resolver.matching.scoring.trees import Features
from resolver.metrics import Scores, score
from resolver.model import Model
from resolver.pipeline import run, train
from resolver.settings import Settings
from resolver.tables.reading import read_table
from resolver.tables.records import Records

PAPER = {"paper: joint": (94.7, 94.7, 98.3), "paper: mention-only": (85.8, 89.3, 97.3)}
MERGES, PENALTY = 4000, 3.0


class PaperSetting:
    """A table with the paper's features alone: each column's exact match and TF-IDF cosine.

    The candidate pairs stand for its canopies, and carry their cosines in place of scores.
    """

    def __init__(self, records: Records, model: Model) -> None:
        matched = curator.matched(curator.prepared(records, Settings()), model)
        self.prepared, pairs = matched.prepared, matched.prepared.pairs
        self.links = pairs.copies.spread(
            Links(pairs.left, pairs.right, pairs.cosine.clip(max=0.999))
        )
        self._features = replace(matched.merge_scorer.features, detailed=True)

    def features(self, proposals: Proposals) -> Features:
        found = self._features.of_clusters(proposals)
        return {it: found[it] for it in found if it.startswith(BY_COLUMN) or it == "clusters"}

    def fit(self, gold: Ints) -> dict[str, float]:
        gold, exclusive = gold[self.prepared.order], self.prepared.pairs.exclusive
        examples = merge_examples(self.features, self.links, gold, exclusive, MERGES)
        return fit_merge_weights(examples, np.zeros(len(examples.truth)), PENALTY)

    def labels(self, weights: dict[str, float]) -> Ints:
        def odds(proposals: Proposals) -> Floats:
            features = self.features(proposals)
            return np.asarray(sum(weights.get(name, 0) * it for name, it in features.items()))

        merges = agglomerate(len(self.prepared.order), self.links, odds)
        return merges.labels_at(0.5)[self.prepared.place]


def report(data: Path) -> None:
    cora = SETS[0]
    records, gold = cora.load(data)
    folds = read_table(cora.folder(data) / "folds.csv").frame
    fold = folds.set_index("record_id")["fold"].reindex(records.ids).to_numpy()
    scores: dict[str, list[Scores]] = defaultdict(list)
    for held_out in np.unique(fold):
        seen, unseen = np.flatnonzero(fold != held_out), np.flatnonzero(fold == held_out)
        for system in System:
            start = cora.model().with_system(system)
            model = train(records.take(seen), gold[seen], system=system, start=start)
            scores[system].append(
                score(run(records.take(unseen), model=model).labels, gold[unseen])
            )
            weights = PaperSetting(records.take(seen), start).fit(gold[seen])
            labels = PaperSetting(records.take(unseen), start).labels(weights)
            scores[f"{system}, the paper's features alone"].append(score(labels, gold[unseen]))
    pooled = {str(name): Scores.total(own) for name, own in scores.items()}
    rows = {
        name: (100 * it.pairwise.f1, 100 * it.bcubed.f1, 100 * it.muc.f1)
        for name, it in pooled.items()
    }
    table = pd.DataFrame(rows | PAPER, index=["pairwise F1", "B-cubed F1", "MUC F1"]).T
    print("Cora, trained", table.to_string(float_format="%.1f"), "", sep="\n")
