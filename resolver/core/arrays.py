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


def stable_order(keys: Ints) -> Ints:
    """The positions that sort these keys, none negative; equal keys keep their order."""
    shift = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + shift > 64:
        by_low_bits = stable_order(keys & (1 << 64 - shift) - 1)
        return by_low_bits[stable_order((keys >> 64 - shift)[by_low_bits])]
    # Sorting numbers that carry their positions is many times faster than sorting positions.
    packed = keys.astype(np.uint64)
    packed <<= np.uint64(shift)
    packed |= np.arange(len(keys), dtype=np.min_scalar_type(len(keys)))
    packed.sort()
    packed &= np.uint64((1 << shift) - 1)
    return packed.view(np.int64)


def ranks(groups: Ints, scores: Floats) -> Ints:
    """Each element's place in its group, from 0 for the highest score; ties keep their order."""
    # One sort, not two: a float's bits, with the sign handled, sort as the float does.
    bits = (0 - scores.astype(np.float32)).view(np.int32).astype(np.int64)
    order = stable_order(
        (groups.astype(np.int64) << 32) + (bits ^ (bits >> 31 | 1 << 31)) % (1 << 32)
    )
    places = np.empty(len(order), dtype=np.int64)
    places[order] = expand(np.bincount(groups))[1]
    return places


def scramble(numbers: Ints) -> NDArray[np.uint64]:
    """A fixed, well-mixed hash of each number (SplitMix64), to break ties and draw samples."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))
