"""Boosted decision trees, kept as plain numbers. All have one depth, and are full."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from resolver.core.arrays import Floats, Ints
from resolver.core.compiled import kernel

Features = dict[str, Floats]
_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Trees:
    """A sum of trees over named features, one tree a row. Node `n` has the children `2n + 1` and
    `2n + 2`, and a value above its threshold goes to the second."""

    names: tuple[str, ...]
    feature: Ints
    threshold: Floats
    leaves: Floats

    @staticmethod
    def none() -> "Trees":
        """The trees that add nothing."""
        return Trees.from_dict({"names": [], "feature": [], "threshold": [], "leaves": []})

    def __call__(self, features: Mapping[str, Floats]) -> Floats:
        if gone := [name for name in self.names if name not in features]:
            raise LookupError(f"The pretrained weights read {gone}, which no longer exist.")
        total = np.zeros(len(next(iter(features.values()))), np.float32)
        if self.names:
            columns = np.array([features[it] for it in self.names], np.float32)
            nodes = np.zeros(_BLOCK, np.uint32)
            _add_up(columns, self.feature, self.threshold, self.leaves, nodes, total)
        return total

    def to_dict(self) -> dict[str, Any]:
        return {
            "names": list(self.names),
            "feature": self.feature.tolist(),
            "threshold": np.round(self.threshold.astype(float), 4).tolist(),
            "leaves": np.round(self.leaves.astype(float), 4).tolist(),
        }

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Trees":
        return Trees(
            tuple(data["names"]),
            np.array(data["feature"], np.uint32, ndmin=2),
            np.array(data["threshold"], np.float32, ndmin=2),
            np.array(data["leaves"], np.float32, ndmin=2),
        )


@kernel
def _add_up(
    columns: Floats, feature: Ints, threshold: Floats, leaves: Floats, nodes: Ints, total: Floats
) -> None:
    """A block of rows goes down each tree in step, so that no row waits for its last comparison."""
    for start in range(0, len(total), len(nodes)):
        block = total[start : start + len(nodes)]
        for tree in range(len(leaves)):
            features, thresholds, ends = feature[tree], threshold[tree], leaves[tree]
            nodes[:], width = 0, 1
            while width < len(ends):
                for row in range(len(block)):
                    node = nodes[row]
                    above = columns[features[node], np.uint64(start + row)] > thresholds[node]
                    nodes[row] = 2 * node + 1 + above
                width *= 2
            for row in range(len(block)):
                block[row] += ends[np.uint64(nodes[row] - len(features))]
