"""The evidence network, which scores a pair by its values. It is kept as plain numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from resolver.core.arrays import Floats, Ints
from resolver.core.compiled import kernel
from resolver.matching.estimating.agreement import Inputs


@dataclass(frozen=True, eq=False)
class Network:
    """Dense layers with ReLU between them. A layer's last row is its bias."""

    layers: tuple[Floats, ...]

    def __call__(self, features: Floats) -> Floats:
        values: Floats = features.astype(np.float32, copy=False)
        for layer in self.layers[:-1]:
            values = values @ layer[:-1]
            _activate(values, layer[-1:], np.zeros(len(values), dtype=np.int64))
        return np.asarray(values @ self.layers[-1][:-1] + self.layers[-1][-1])

    def to_list(self) -> list[Any]:
        return [np.round(layer.astype(float), 4).tolist() for layer in self.layers]

    @staticmethod
    def from_list(layers: list[Any]) -> "Network":
        return Network(tuple(np.array(layer, dtype=np.float32, ndmin=2) for layer in layers))


@dataclass(frozen=True, eq=False)
class PairNetwork:
    """Scores pairs of records that have any number of columns, in any order.

    `cell` reads each column's comparison beside a description of the column. Its outputs are
    added up over the columns, and `head` turns them and the whole-record measures into log-odds.
    """

    cell: Network
    head: Network

    def __call__(self, inputs: Inputs) -> Floats:
        (first, second), count = self.cell.layers, len(inputs.whole)
        width, (_, levels, facts) = inputs.cells.shape[1], inputs.odds.shape
        # All but a cell's own measures follow from its column and level, so they act as a bias.
        by_column = inputs.columns @ first[width + facts : -1] + first[-1]
        biases = inputs.odds @ first[width : width + facts] + by_column[:, None]
        hidden: Floats = inputs.cells @ first[:width]
        _activate(hidden, biases.reshape(-1, first.shape[1]), inputs.column * levels + inputs.level)
        total, sizes = np.zeros((count, second.shape[1]), np.float32), np.zeros(count, np.float32)
        _add_up(hidden @ second[:-1], second[-1], inputs.pair, total, sizes)
        mean = total / np.maximum(sizes, 1)[:, None]
        return self.head(np.hstack([np.log1p(total), mean, inputs.whole]))[:, 0]

    def to_dict(self) -> dict[str, Any]:
        return {"cell": self.cell.to_list(), "head": self.head.to_list()}

    @staticmethod
    def from_dict(data: dict[str, Any]) -> "PairNetwork":
        return PairNetwork(Network.from_list(data["cell"]), Network.from_list(data["head"]))


@kernel
def _activate(hidden: Floats, biases: Floats, which: Ints) -> None:
    for row in range(len(hidden)):
        units, bias = hidden[row], biases[which[row]]
        for unit in range(len(units)):
            units[unit] = max(units[unit] + bias[unit], np.float32(0))


@kernel
def _add_up(hidden: Floats, bias: Floats, pair: Ints, total: Floats, sizes: Floats) -> None:
    for row in range(len(hidden)):
        units, sums = hidden[row], total[pair[row]]
        sizes[pair[row]] += 1
        for unit in range(len(units)):
            sums[unit] += max(units[unit] + bias[unit], np.float32(0))
