"""What a run learned about its table: enough to score any records that have its columns."""

import io
import json
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from resolver.clustering.centroids import Canonicalizer
from resolver.clustering.cohesion import Cohesion
from resolver.clustering.features import MergeFeatures
from resolver.clustering.scoring import MergeScorer
from resolver.clustering.system import System
from resolver.constraints.hard_rules import HardRules
from resolver.core.arrays import Ints
from resolver.matching.comparing.comparisons import Comparer
from resolver.matching.comparing.counts import Counts
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.frequencies import Frequencies
from resolver.matching.comparing.values import Hashes
from resolver.matching.estimating.agreement import AgreementRates
from resolver.matching.estimating.contrast import Contrast
from resolver.matching.scoring.context import Percentiles
from resolver.matching.scoring.scorer import PairScorer
from resolver.model import Model
from resolver.model.pretrained import Pretrained
from resolver.pipeline.word_index import Blobs
from resolver.tables.profile import ColumnProfile

# Raise this when comparing forms, hashes or features change. A project then fits its table again.
VERSION = 4


@dataclass(frozen=True, eq=False)
class FittedTable:
    profiles: tuple[ColumnProfile, ...]
    model: Model
    frequencies: Frequencies
    rates: AgreementRates
    cohesion: Cohesion
    aliases: Hashes
    one_per_source: bool
    threshold: float
    reference: str | None
    percentiles: Percentiles
    hard_rules: HardRules
    rows_unit: float
    """Where the counts of spellings revise the scores, the unit of `frequencies.rows`; else 0."""

    def pair_scorer(self, table: Encoded) -> PairScorer:
        comparer = Comparer(table, self.frequencies.weigh(table), self.aliases)
        return PairScorer(comparer, self.rates, self.model.prior.evidence, self.model.correction)

    def merge_scorer(
        self, pairs: PairScorer, exclusive: Ints | None = None, id_rank: Ints | None = None
    ) -> MergeScorer:
        """`id_rank` orders the records by id; without it, their positions do."""
        model, table = self.model, pairs.comparer.table
        if model.system is System.FIRST_MENTION and id_rank is None:
            id_rank = np.arange(len(table))
        canonicalizer = Canonicalizer(table, id_rank)
        exclusive = np.full(len(table), -1) if exclusive is None else exclusive
        features = MergeFeatures(
            pairs, canonicalizer, self.cohesion, model.system, exclusive, model.detailed
        )
        return MergeScorer(features, model.merge, self.percentiles)

    def dump(self) -> dict[str, bytes]:
        """Blobs by name; those that a new answer does not change are kept apart."""
        facts = {
            "version": VERSION,
            "profiles": [profile.to_dict() for profile in self.profiles],
            "model": self.model.to_json(),
            "records": [self.frequencies.records, self.cohesion.records],
            "one_per_source": self.one_per_source,
            "threshold": self.threshold,
            "reference": self.reference,
            "hard_rules": asdict(self.hard_rules),
            "rows_unit": self.rows_unit,
        }
        own = self.frequencies
        counted = own.terms, own.turns, own.rows, self.cohesion.counts
        *rates, contrast = vars(self.rates).values()
        return {
            "facts": json.dumps(facts).encode(),
            "prior": json.dumps(self.model.prior.to_dict()).encode(),
            "counts": _packed(*(array for it in counted for array in (it.keys, it.counts))),
            "columns": _packed(own.trigrams, own.spread, self.cohesion.dependencies),
            "percentiles": _packed(*self.percentiles),
            "rates": _packed(self.aliases, *rates),
            "contrast": _packed(*contrast),
        }

    @staticmethod
    def load(get: Blobs) -> "FittedTable | None":
        """The stored fitted table, unless there is none of this version."""
        facts = json.loads(get("facts") or "{}")
        if facts.get("version") != VERSION:
            return None
        prior = Pretrained.from_dict(json.loads(get("prior") or ""))
        arrays = _unpacked(get("counts"))
        terms, turns, rows, together = map(Counts, arrays[::2], arrays[1::2])
        trigrams, spread, dependencies = _unpacked(get("columns"))
        aliases, *observed = _unpacked(get("rates"))
        rates: list[Any] = [*observed, Contrast(*_unpacked(get("contrast")))]
        return FittedTable(
            tuple(map(ColumnProfile.from_dict, facts["profiles"])),
            replace(Model.from_json(facts["model"]), prior=prior),
            Frequencies(facts["records"][0], terms, trigrams, turns, rows, spread),
            AgreementRates(*rates),
            Cohesion(dependencies, together, facts["records"][1]),
            aliases,
            facts["one_per_source"],
            facts["threshold"],
            facts["reference"],
            Percentiles(*_unpacked(get("percentiles"))),
            HardRules.from_dict(facts["hard_rules"]),
            facts["rows_unit"],
        )


def _packed(*arrays: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, *arrays, allow_pickle=False)
    return buffer.getvalue()


def _unpacked(blob: bytes | None) -> list[np.ndarray]:
    return list(np.load(io.BytesIO(blob or b"")).values())
