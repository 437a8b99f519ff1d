"""What a run learned about its table: enough to score any records that have its columns."""

import io
import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from resolver.canonical import Rules
from resolver.clustering.cohesion import Cohesion
from resolver.clustering.features import MergeFeatures, MergeScorer
from resolver.clustering.hypotheses import Canonicalizer, Priorities
from resolver.clustering.system import System
from resolver.constraints.hard_rules import HardRules
from resolver.core.arrays import Ints
from resolver.matching.comparing.comparisons import SERIAL, Comparer
from resolver.matching.comparing.counts import Counts
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.frequencies import Frequencies
from resolver.matching.comparing.values import Hashes
from resolver.matching.scoring.agreement import AgreementRates
from resolver.matching.scoring.context import Level
from resolver.matching.scoring.pair_scores import PairScores
from resolver.matching.scoring.scorer import PairScorer
from resolver.model import Model
from resolver.model.pretrained import Pretrained
from resolver.pipeline.word_index import Blobs
from resolver.tables.profile import ColumnProfile

# A stored fitted table is a cache that any run rebuilds. Raise this when hashes or features change.
VERSION = 2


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
    level: Level | None
    rules: Rules
    leaning: float
    hard_rules: HardRules = field(default_factory=HardRules)
    counts_tell: bool = False
    """Whether the counts of spellings revise the scores."""

    def pair_scorer(self, table: Encoded) -> PairScorer:
        comparer = Comparer(table, self.frequencies.weigh(table), self.aliases)
        return PairScorer(comparer, self.rates, self.model.prior.evidence, self.model.correction)

    def merge_scorer(
        self,
        pairs: PairScorer,
        ranks: Priorities,
        id_rank: Ints | None = None,
        known: PairScores | None = None,
    ) -> MergeScorer:
        """`id_rank` orders the records by id; without it, their positions do."""
        model, table = self.model, pairs.comparer.table
        if model.system is System.FIRST_MENTION and id_rank is None:
            id_rank = np.arange(len(table))
        canonicalizer = Canonicalizer(table, self.rules, id_rank, ranks)
        features = MergeFeatures(
            pairs, canonicalizer, self.cohesion, model.system, model.detailed, known
        )
        return MergeScorer(features, model.prior.merge[model.system], model.merge, self.leaning)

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
            "leaning": self.leaning,
            "hard_rules": asdict(self.hard_rules),
            "counts_tell": self.counts_tell,
            "rules": self.rules.to_dict(),
        }
        terms, turns, together = (
            self.frequencies.terms,
            self.frequencies.turns,
            self.cohesion.counts,
        )
        return {
            "facts": json.dumps(facts).encode(),
            "prior": json.dumps(self.model.prior.to_dict()).encode(),
            "frequencies": _packed(
                terms.keys, terms.counts, self.frequencies.trigrams, turns.keys, turns.counts
            ),
            "level": _packed(*self.level or ()),
            "cohesion": _packed(self.cohesion.dependencies, together.keys, together.counts),
            "rates": _packed(self.aliases, *vars(self.rates).values()),
        }

    @staticmethod
    def load(get: Blobs) -> "FittedTable | None":
        """The stored fitted table, unless there is none of a version that can be read."""
        facts = json.loads(get("facts") or "{}")
        if facts.get("version") == 1:
            return _from_version_1(facts, get)
        if facts.get("version") != VERSION:
            return None
        prior = Pretrained.from_dict(json.loads(get("prior") or ""))
        keys, counts, trigrams, *turns = _unpacked(get("frequencies"))
        dependencies, *together = _unpacked(get("cohesion"))
        aliases, *rates = _unpacked(get("rates"))
        return FittedTable(
            tuple(map(ColumnProfile.from_dict, facts["profiles"])),
            replace(Model.from_json(facts["model"]), prior=prior),
            Frequencies(facts["records"][0], Counts(keys, counts), trigrams, Counts(*turns)),
            AgreementRates(*rates),
            Cohesion(dependencies, Counts(*together), facts["records"][1]),
            aliases,
            facts["one_per_source"],
            facts["threshold"],
            facts["reference"],
            Level(*_unpacked(get("level"))),
            Rules.from_dict(facts["rules"]),
            facts["leaning"],
            HardRules.from_dict(facts["hard_rules"]) if "hard_rules" in facts else HardRules(),
            facts.get("counts_tell", False),
        )


def _from_version_1(facts: dict[str, Any], get: Blobs) -> FittedTable:
    """Enough to explain and to add records until the next run, with today's pretrained weights."""
    keys, counts, trigrams = _unpacked(get("frequencies"))
    dependencies, *together = _unpacked(get("cohesion"))
    aliases, columns, odds, *rates = _unpacked(get("habits"))
    # Serial numbers had no level of their own, and counted with the one that now follows theirs.
    odds = np.insert(odds, SERIAL, odds[:, SERIAL], axis=1)
    return FittedTable(
        tuple(map(ColumnProfile.from_dict, facts["profiles"])),
        Model.from_json(facts["model"]),
        Frequencies(
            facts["records"][0], Counts(keys, counts), trigrams, Counts(keys[:0], counts[:0])
        ),
        AgreementRates(columns, odds, *rates),
        Cohesion(dependencies, Counts(*together), facts["records"][1]),
        aliases,
        facts["one_per_source"],
        facts["threshold"],
        reference=None,
        level=None,
        rules=Rules(),
        leaning=0,
    )


def _packed(*arrays: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, *arrays, allow_pickle=False)
    return buffer.getvalue()


def _unpacked(blob: bytes | None) -> list[np.ndarray]:
    return list(np.load(io.BytesIO(blob or b"")).values())
