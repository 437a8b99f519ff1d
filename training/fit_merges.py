"""Fit the trees that correct merges, and those that give confidence, on what real runs propose."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from resolver.clustering.confidence import is_right
from resolver.clustering.features import LINKAGE, UNIT, MergeScorer, are_plain
from resolver.clustering.proposals import Proposals
from resolver.clustering.sampling import true_share
from resolver.clustering.system import System
from resolver.constraints import Constraints
from resolver.core.arrays import Floats
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.feedback.merges import drawn, joined
from resolver.matching.scoring.trees import Features, Trees
from resolver.model import Model
from resolver.model.pretrained import Pretrained
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import Matched
from training.examples import FEW, Labels, cautious
from training.tables import Table, shares
from training.trees import fit_trees

MERGES_PER_TABLE, RECORDS_PER_TABLE = 300, 400
# A run has a fixed cost, so only one in this many of the lighter tables is run.
EVERY = 3
MISSED_COST = 1.3
RECORD_SIGNS = {
    "links: max": 1,
    "links: coverage": 1,
    "exclusive sides": 0,
    "smaller size": 0,
    "larger size": 0,
    "records: log-odds: average": 1,
    "records: log-odds: min": 1,
    "records: contrast: average": 1,
    "records: beyond the links": 1,
    "records: surprise: average": -1,
}
ENTITY_SIGNS = {
    "entities: log-odds": 1,
    "entities: cosine": 1,
    "entities: contrast": 1,
    "entities: surprise": -1,
    "entities: beyond the links": 1,
    "entity and records: fit to the other, beyond own": 1,
    "cohesion: gain": 1,
}
Examples = tuple[Features, Labels]


@dataclass(frozen=True, eq=False)
class _Recording(MergeScorer):
    """Plain average linkage, which keeps the merges that the trees would have to judge."""

    met: list[Proposals] = field(default_factory=list)

    def __call__(self, proposals: Proposals) -> Floats:
        self.met.append(proposals.take(np.flatnonzero(~are_plain(proposals))))
        return self.features.linkage(proposals)


def _as(matched: Matched, system: System) -> Matched:
    return replace(matched, model=matched.model.with_system(system))


def _met(matched: Matched, system: System) -> list[Proposals]:
    placing = _as(matched, system).placing(Constraints())
    scorer = _Recording(placing.scorer.features, placing.scorer.trees, {})
    replace(placing, scorer=scorer).place(Threads(1), Stages(silent))
    return scorer.met


def merge_examples(
    table: Table, matched: Matched, met: list[Proposals], system: System, seed: int
) -> Examples | None:
    if not sum(map(len, met)):
        return None
    most = int(MERGES_PER_TABLE * table.weight)
    proposals, weight = drawn(joined(met), most, np.random.default_rng(seed))
    truth = true_share(proposals, table.gold)
    features = _as(matched, system).merge_scorer.features.of_clusters(proposals)
    return features, cautious(
        table, Labels(truth, weight / (len(truth) + 2 * FEW), np.ones(len(truth)))
    )


def fit_merges(
    tables: Sequence[Table], examples: Sequence[Examples | None], system: System
) -> Trees:
    weights = [it.trust * share for it, share in zip(tables, shares(tables), strict=True)]
    kept = [(*it, share) for it, share in zip(examples, weights, strict=True) if it]
    features, labels, own = zip(*kept, strict=True)
    signs = RECORD_SIGNS if system is System.MENTION_ONLY else RECORD_SIGNS | ENTITY_SIGNS
    offset = UNIT * np.concatenate([it[LINKAGE] for it in features])
    return fit_trees(
        features,
        Labels.join(labels, own).leaning(MISSED_COST),
        offset,
        signs,
        count=60,
        depth=2,
        least_share=5e-3,
    )


def confidence_examples(table: Table, matched: Matched, seed: int) -> Examples:
    placing = matched.placing(Constraints())
    placed = placing.place(Threads(1), Stages(silent))
    features, right = placing.confidence_features(placed), is_right(placed.labels, table.gold)
    rows = np.setdiff1d(np.arange(len(right)), placed.followers.right)
    rows = np.random.default_rng(seed).permutation(rows)[:RECORDS_PER_TABLE]
    weight = np.sqrt(features["rows"][rows])
    weight *= len(rows) / (len(rows) + FEW) / weight.sum()
    drawn_features = {name: it[rows] for name, it in features.items()}
    return drawn_features, Labels(right[rows], weight, np.ones(len(rows)))


def fit_confidence(tables: Sequence[Table], examples: Sequence[Examples]) -> Trees:
    features, labels = zip(*examples, strict=True)
    signs = {
        it: 0 if it in ("size", "table: linking") else -1 if "without" in it else 1
        for it in features[0]
    }
    every = Labels.join(labels, shares(tables))
    offset = np.zeros(len(every.truth))
    return fit_trees(features, every, offset, signs, count=80, depth=4, least_share=1e-3)


def chosen(tables: Sequence[Table], seed: int) -> list[int]:
    """The positions of the tables to run."""
    drawn_now = np.random.default_rng(seed).integers(EVERY, size=len(tables)) == 0
    return [at for at, it in enumerate(tables) if it.weight > 2 or drawn_now[at]]


def examples_by_system(table: Table, matched: Matched, seed: int) -> dict[System, Examples | None]:
    """The baseline learns from its own run, since it makes no second search."""
    joint, baseline = _met(matched, System.JOINT), _met(matched, System.MENTION_ONLY)
    return {
        it: merge_examples(
            table, matched, baseline if it is System.MENTION_ONLY else joint, it, seed
        )
        for it in System
    }


def fit(tables: Sequence[Table], matched: Sequence[Matched], seed: int) -> Pretrained:
    """The weights that these tables were matched with, and trees for merges and confidence."""
    runs = [(tables[at], matched[at]) for at in chosen(tables, seed)]
    used, examples = [it for it, _ in runs], [examples_by_system(*it, seed) for it in runs]
    merge = {it: fit_merges(used, [own[it] for own in examples], it) for it in System}
    prior = replace(matched[0].model.prior, merge=merge)
    sure = [
        confidence_examples(table, replace(it, model=Model(prior=prior)), seed)
        for table, it in runs
    ]
    return replace(prior, confidence=fit_confidence(used, sure))
