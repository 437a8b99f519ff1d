"""The mean of every feature on two fixed tables. It is kept with the weights, so that a test can
tell when the features have changed since they were fitted."""

from dataclasses import replace

import numpy as np

from resolver.clustering.features import are_single
from resolver.core.arrays import Floats
from resolver.core.progress import silent
from resolver.feedback.adaptation import Sample
from resolver.feedback.merges import joined, met_by_average_link
from resolver.matching.comparing.comparisons import CELL
from resolver.matching.scoring.context import Context
from resolver.matching.scoring.scorer import ODDS
from resolver.model import Model
from resolver.pipeline.scoring import context_features
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import match
from resolver.pipeline.workers import Threads
from resolver.resources import app_folder
from resolver.settings import Settings
from resolver.tables.reading import read_records


def fingerprint(model: Model) -> dict[str, float]:
    found: dict[str, float] = {}
    for name, settings in (("people", Settings()), ("companies", Settings(reference="list"))):
        records = read_records([app_folder() / "sample_data" / name / "records.csv"], "record_id")
        sources = np.where(np.arange(len(records)) % 3, "other", "list").astype(object)
        matched = match(
            replace(records, sources=sources), settings, model, Threads(), Stages(silent)
        )
        scorer, pairs = matched.scorer, matched.prepared.pairs
        inputs = scorer.rates.inputs(
            scorer.comparer.compare(pairs.left, pairs.right), pairs.cosine[:, None]
        )
        features: dict[str, Floats] = dict(zip(CELL, inputs.cells.T, strict=True))
        features |= {f"pair {at}": it for at, it in enumerate(inputs.whole.T)}
        features |= {f"column {at}": it for at, it in enumerate(inputs.columns.T)}
        scores, sample = scorer.scores(pairs.left, pairs.right), Sample.of(scorer.comparer, pairs)
        context = Context.of(sample.by_cosine, scores[:, ODDS])
        features |= context_features(context, scorer.rates, np.arange(len(pairs)), scores)
        met = joined(met_by_average_link(matched.scored.links(), pairs.exclusive))
        features |= matched.merge_scorer.features.of_clusters(
            met.take(np.flatnonzero(~are_single(met)))
        )
        found |= {f"{name}: {it}": round(float(np.mean(own)), 4) for it, own in features.items()}
    return found
