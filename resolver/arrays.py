"""The array types that the parts of the engine pass to each other, and ragged-array helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Strings = NDArray[np.object_]


def offsets(sizes: Ints) -> Ints:
    """Where each run starts when runs of these sizes lie end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def expand(sizes: Ints) -> tuple[Ints, Ints]:
    """For runs of these sizes, each element's run and its position in that run."""
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) - offsets(sizes)[run]
