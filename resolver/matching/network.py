"""The small networks of the default model. They are kept as plain numbers, never pickled."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from resolver.arrays import Floats, Ints, offsets


@dataclass(frozen=True, eq=False)
class Network:
    """Dense layers with ReLU between them. A layer's last row is its bias."""

    layers: tuple[Floats, ...]

    @property
    def inputs(self) -> int:
        return len(self.layers[0]) - 1

    def __call__(self, features: Floats) -> Floats:
        first = self.layers[0]
        return self.rest(features.astype(np.float32, copy=False) @ first[:-1] + first[-1])

    def rest(self, hidden: Floats) -> Floats:
        """The output, given the first layer's."""
        for layer in self.layers[1:]:
            hidden = np.maximum(hidden, 0, out=hidden) @ layer[:-1]
            hidden += layer[-1]
        return hidden

    def to_list(self) -> list[Any]:
        return [np.round(layer.astype(float), 4).tolist() for layer in self.layers]

    @staticmethod
    def from_list(layers: list[Any]) -> "Network":
        return Network(tuple(np.array(layer, dtype=np.float32, ndmin=2) for layer in layers))


@dataclass(frozen=True, eq=False)
class Inputs:
    """What a `PairNetwork` reads: cells, a description of each column, and whole pairs."""

    pair: Ints
    column: Ints
    cells: Floats
    columns: Floats
    whole: Floats


@dataclass(frozen=True, eq=False)
class PairNetwork:
    """Scores pairs of records that have any number of columns, in any order.

    `cell` reads each column's comparison beside a description of the column. Its outputs are
    added up over the columns, and `head` turns them and the whole-record measures into log-odds.
    """

    cell: Network
    head: Network

    def __call__(self, inputs: Inputs) -> Floats:
        first, width = self.cell.layers[0], inputs.cells.shape[1]
        hidden: Floats = inputs.cells @ first[:width]
        hidden += (inputs.columns @ first[width:-1] + first[-1]).take(inputs.column, axis=0)
        hidden = self.cell.rest(hidden)
        sizes = np.bincount(inputs.pair, minlength=len(inputs.whole))
        cells = np.arange(len(hidden))
        adder = csr_array(
            (np.ones(len(cells), dtype=np.float32), cells, offsets(sizes)),
            shape=(len(sizes), len(cells)),
        )
        total = adder @ np.maximum(hidden, 0, out=hidden)
        mean = total / np.maximum(sizes, 1).astype(np.float32)[:, None]
        return self.head(np.hstack([np.log1p(total), mean, inputs.whole]))[:, 0]

    def to_dict(self) -> dict[str, Any]:
        return {"cell": self.cell.to_list(), "head": self.head.to_list()}

    @staticmethod
    def from_dict(data: dict[str, Any]) -> "PairNetwork":
        return PairNetwork(Network.from_list(data["cell"]), Network.from_list(data["head"]))
