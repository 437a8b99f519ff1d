"""Fit a table again whose stored fitted table is of an earlier version.

Counts, hashes and rates are only a cache of the records. What came from the user carries over as
it is: the columns' profiles, the options, and the model with all that labels taught it.
"""

import json
from dataclasses import replace

import numpy as np

from resolver.constraints.hard_rules import HardRules
from resolver.core.arrays import Ints
from resolver.core.progress import silent
from resolver.model import Model
from resolver.pipeline.dask_workers import workers_at
from resolver.pipeline.matcher import Matcher
from resolver.pipeline.preparing import prepare_profiled
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import match
from resolver.settings import Settings
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records


def fitted_again(stored_facts: bytes, records: Records, rows: Ints) -> Matcher:
    """The matcher of these records, which stand at these rows; -1 leaves one out of the index."""
    facts, stage = json.loads(stored_facts), Stages(silent)
    model, profiles = (
        Model.from_json(facts["model"]),
        map(ColumnProfile.from_dict, facts["profiles"]),
    )
    settings = Settings(
        one_per_source=facts["one_per_source"],
        threshold=facts["threshold"],
        reference=facts.get("reference"),
    )
    with workers_at(None) as workers:
        prepared = prepare_profiled(
            records, settings, tuple(profiles), model.aliases, workers, stage
        )
        fitted = match(prepared, model, workers, stage, learn_aliases=False).fitted
    rules = HardRules.from_dict(facts["hard_rules"]) if "hard_rules" in facts else HardRules()
    indexed, table = rows[prepared.order], prepared.table
    return Matcher.of(
        replace(fitted, hard_rules=rules),
        table.take(np.flatnonzero(indexed >= 0)),
        indexed[indexed >= 0],
    )
