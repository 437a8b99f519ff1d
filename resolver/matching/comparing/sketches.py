"""A quick likeness of two values: the share of their trigrams that both have, from a few bits."""

import numpy as np

from resolver.core.arrays import Floats, Ints
from resolver.core.compiled import inner, kernel
from resolver.matching.comparing.trigrams import slot
from resolver.matching.comparing.values import Values

# A sketch is this many numbers of 64 bits.
SKETCH = 8


@inner
def ones(bits: np.uint64) -> int:
    """How many bits are set. The compiler makes one instruction of this."""
    count = 0
    while bits:
        bits, count = bits & (bits - np.uint64(1)), count + 1
    return count


@inner
def sketch(values: Values, value: int, bits: Ints) -> None:
    """Set one of the `bits` for each trigram of a value."""
    bits[:] = 0
    end = values.gaps[values.first_word[value + 1]]
    for at in range(values.gaps[values.first_word[value]] + 1, end):
        place = slot(values.chars, at, end)
        bits[(place >> 6) % SKETCH] |= np.uint64(place > 0) << np.uint64(place & 63)


@inner
def overlap(ours: Ints, theirs: Ints) -> float:
    both = either = 0
    for at in range(SKETCH):
        both, either = both + ones(ours[at] & theirs[at]), either + ones(ours[at] | theirs[at])
    return both / max(either, 1)


@kernel
def _overlaps(values: Values, left: Ints, right: Ints, bits: Ints, found: Floats) -> None:
    for at in range(len(left)):
        found[at] = left[at] == right[at]
        if left[at] != right[at]:
            sketch(values, left[at], bits[0])
            sketch(values, right[at], bits[1])
            found[at] = overlap(bits[0], bits[1])


def overlaps(values: Values, left: Ints, right: Ints) -> Floats:
    """The likeness of each pair of values, from 0 to 1. None of them may be blank."""
    found, bits = np.empty(len(left), np.float32), np.zeros((2, SKETCH), np.uint64)
    _overlaps(values, left.astype(np.int32), right.astype(np.int32), bits, found)
    return found
