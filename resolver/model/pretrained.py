"""The default model's weights, which name no column and so apply to any table."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from resolver.clustering.system import System
from resolver.matching.comparing.comparisons import CELL
from resolver.matching.scoring.network import NamedNetwork, Network, PairNetwork


@dataclass(frozen=True, eq=False)
class Pretrained:
    first: PairNetwork
    """Guesses which pairs of a sample match, so that the agreement rates can be learned."""
    evidence: PairNetwork
    """Scores a pair by its values, given those rates."""
    context: NamedNetwork
    """Revises that score by the pair's neighbourhood."""
    merge: Mapping[System, NamedNetwork]
    """For each system, revises the average score of two clusters' links by their other features."""
    confidence: NamedNetwork

    @staticmethod
    @cache
    def shipped() -> "Pretrained":
        text = files("resolver.model").joinpath("pretrained.json").read_text("utf-8")
        return Pretrained.from_dict(json.loads(text))

    def to_dict(self) -> dict[str, Any]:
        return {
            "measures": list(CELL),
            "first": self.first.to_dict(),
            "evidence": self.evidence.to_dict(),
            "context": self.context.to_dict(),
            "merge": {system.value: it.to_dict() for system, it in self.merge.items()},
            "confidence": self.confidence.to_dict(),
        }

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Pretrained":
        measures = data["measures"]
        return Pretrained(
            _by_name(PairNetwork.from_dict(data["first"]), measures),
            _by_name(PairNetwork.from_dict(data["evidence"]), measures),
            NamedNetwork.from_dict(data["context"]),
            {System(system): NamedNetwork.from_dict(it) for system, it in data["merge"].items()},
            NamedNetwork.from_dict(data["confidence"]),
        )


def _by_name(network: PairNetwork, measures: Sequence[str]) -> PairNetwork:
    """A network that was fitted on these measures, reading today's. A new one has no weight yet."""
    if gone := sorted(set(measures) - set(CELL)):
        raise LookupError(f"The pretrained weights read {gone}, which no longer exist. Fit again.")
    first, *later = network.cell.layers
    known = dict(zip(measures, first, strict=False))
    rows = [known.get(name, np.zeros_like(first[0])) for name in CELL]
    return PairNetwork(Network((np.vstack([rows, first[len(measures) :]]), *later)), network.head)
