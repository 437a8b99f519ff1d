"""Resolve one partition with the engine's own steps, by what a sample of the table showed."""

from dataclasses import dataclass

import pandas as pd

from resolver.api import resolve_records
from resolver.canonical import canonicalize
from resolver.canonical.choose import Canonical
from resolver.canonical.piece import Shape
from resolver.canonical.rules import Rules
from resolver.constraints import Constraints
from resolver.core.arrays import Floats, Ints
from resolver.core.memory import release_unused
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.model import Model
from resolver.pipeline.preparing import prepare_profiled
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import match
from resolver.settings import Settings
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records


@dataclass(frozen=True, eq=False)
class Learned:
    """What holds for all partitions. Each counts its own values and estimates its own rates."""

    settings: Settings
    profiles: tuple[ColumnProfile, ...]
    model: Model
    """With the aliases that were learned."""
    rules: Rules
    shape: Shape
    notes: tuple[str, ...]

    @staticmethod
    def of(sample: Records, settings: Settings, model: Model) -> "Learned":
        """From an ordinary run on some whole groups."""
        result = resolve_records(sample, settings, model=model)
        found, rules = result.resolution, result.canonical.chosen_by
        notes = (*result.advice, *result.notes)
        return Learned(settings, found.profiles, found.model, rules, result.tables.shape, notes)

    def resolve(self, records: Records) -> tuple[Canonical, Floats]:
        """A partition's entities, numbered by their first records, and each record's confidence."""
        labels, confidence = self._cluster(records)
        release_unused(len(records))
        return canonicalize(records, labels, self.profiles, self.rules), confidence

    def _cluster(self, records: Records) -> tuple[Ints, Floats]:
        workers, stage, model = Threads(), Stages(silent, len(records)), self.model
        prepared = prepare_profiled(
            records, self.settings, self.profiles, model.aliases, workers, stage
        )
        records.release()
        placing = match(prepared, model, workers, stage, learn_aliases=False).placing(Constraints())
        prepared.release()
        placed, place = placing.place(workers, stage), prepared.place
        return pd.factorize(placed.labels[place])[0], placing.confidence(placed)[place]
