"""The fitted joins: two small networks, the weights of the entity features, and how
often like names are one entity.

training/fit_joins.py writes model.json. It is no format for users, so it has no version.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from resolver.core.arrays import Floats

SHIPPED = Path(__file__).with_name("model.json")


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer of rectified units. `weights` has a row for each of `features`."""

    features: list[str]
    weights: Floats
    biases: Floats
    output: Floats
    offset: float

    def __call__(self, features: Mapping[str, Floats]) -> Floats:
        """The log-odds. A weight whose feature no longer exists is a KeyError."""
        columns = np.array([features[name] for name in self.features], np.float32).T
        return np.asarray(
            np.maximum(columns @ self.weights + self.biases, 0) @ self.output + self.offset
        )


@dataclass(frozen=True, eq=False)
class JoinModel:
    pairs: Network
    """Scores two chains of one story."""
    merges: Network
    """Scores two clusters of chains of one story."""
    entities: dict[str, float]
    """What each entity feature adds to a merge's log-odds. The networks never see these."""
    same_name: float
    """The probability that two chains with one full name are one entity."""
    similar_name: float
    """The same, for full names that differ by a slip of spelling."""

    @staticmethod
    @cache
    def shipped() -> "JoinModel":
        return JoinModel.load(SHIPPED)

    @staticmethod
    def load(path: Path) -> "JoinModel":
        stored = json.loads(path.read_text(encoding="utf-8"))
        for name in ("pairs", "merges"):
            arrays = {
                key: np.array(stored[name][key], np.float32)
                for key in ("weights", "biases", "output")
            }
            stored[name] = Network(**stored[name] | arrays)
        return JoinModel(**stored)
