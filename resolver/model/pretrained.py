"""The default model's weights, which name no column and so apply to any table."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from resolver.matching.comparing.comparisons import CELL
from resolver.matching.scoring.context import ContextTrees
from resolver.matching.scoring.network import Network, PairNetwork
from resolver.matching.scoring.trees import Trees


@dataclass(frozen=True, eq=False)
class Pretrained:
    evidence: tuple[PairNetwork, ...]
    """Their mean scores a pair by its values, given the table's agreement rates."""
    context: ContextTrees
    """Revises that score by the pair's neighbourhood."""
    confidence: Trees

    @staticmethod
    @cache
    def shipped() -> "Pretrained":
        text = files("resolver.model").joinpath("pretrained.json").read_text("utf-8")
        return Pretrained.from_dict(json.loads(text))

    def to_dict(self) -> dict[str, Any]:
        return {
            "measures": list(CELL),
            "evidence": [it.to_dict() for it in self.evidence],
            "context": [it.to_dict() for it in self.context],
            "confidence": self.confidence.to_dict(),
        }

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Pretrained":
        return Pretrained(
            tuple(_by_name(PairNetwork.from_dict(it), data["measures"]) for it in data["evidence"]),
            ContextTrees(*map(Trees.from_dict, data["context"])),
            Trees.from_dict(data["confidence"]),
        )


def _by_name(network: PairNetwork, measures: Sequence[str]) -> PairNetwork:
    """A network that was fitted on these measures, reading today's. A new one has no weight yet."""
    if gone := sorted(set(measures) - set(CELL)):
        raise LookupError(f"The pretrained weights read {gone}, which no longer exist. Fit again.")
    first, *later = network.cell.layers
    known = dict(zip(measures, first, strict=False))
    rows = [known.get(name, np.zeros_like(first[0])) for name in CELL]
    return PairNetwork(Network((np.vstack([rows, first[len(measures) :]]), *later)), network.head)
