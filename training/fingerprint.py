"""The mean of every feature on two fixed tables. It is kept with the weights, so that a test can
tell when the features have changed since they were fitted."""

from dataclasses import replace

import numpy as np

from resolver.aliases import Dictionary
from resolver.core.arrays import Floats
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.matching.comparing.comparisons import CELL
from resolver.matching.scoring.scored import Evidence
from resolver.model import Model
from resolver.pipeline.preparing import prepare
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import match
from resolver.resources import app_folder
from resolver.settings import Settings
from resolver.tables.reading import read_records


def fingerprint(model: Model) -> dict[str, float]:
    found: dict[str, float] = {}
    for name, settings in (("people", Settings()), ("companies", Settings(reference="list"))):
        records = read_records([app_folder() / "sample_data" / name / "records.csv"], "record_id")
        sources = np.where(np.arange(len(records)) % 3, "other", "list").astype(object)
        workers, stage = Threads(), Stages(silent)
        prepared = prepare(
            replace(records, sources=sources), settings, Dictionary(), workers, stage
        )
        matched, pairs = match(prepared, model, workers, stage), prepared.pairs
        inputs = prepared.rates.inputs(prepared.comparer.compare(pairs.left, pairs.right))
        features: dict[str, Floats] = dict(zip(CELL, inputs.cells.T, strict=True))
        features |= {f"pair {at}": it for at, it in enumerate(inputs.whole.T)}
        features |= {f"column {at}": it for at, it in enumerate(inputs.columns.T)}
        evidence = Evidence.of(matched.scorer, prepared.by_cosine, workers)
        features |= evidence.context.features(evidence.compared, evidence.scores)
        found |= {f"{name}: {it}": round(float(np.mean(own)), 4) for it, own in features.items()}
    return found
