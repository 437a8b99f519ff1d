"""Normalised values as flat arrays of characters and words, which compiled loops can read.

Hashes depend on the text alone, so they agree between tables, processes and machines.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from resolver.core.arrays import Floats, Ints, offsets
from resolver.core.compiled import kernel
from resolver.matching.comparing.sounds import sound_of

Hashes = NDArray[np.uint64]
SPACE = 32
# The Chinese and Japanese characters lie between these. Each is a word, as no space parts them.
UNSPACED = (0x2E80, 0x9FFF)


class Values(NamedTuple):
    """Value `v` has the words `first_word[v]:first_word[v + 1]`.

    Word `w` is `chars[gaps[w] + 1:gaps[w + 1]]`: one space stands before and after every word.
    """

    chars: NDArray[np.uint32]
    gaps: Ints
    first_word: Ints
    word_hash: Hashes
    word_digits: Ints
    """How many digits each word holds."""
    word_sound: Ints
    value_hash: Hashes
    """A hash of the value without its spaces."""

    @property
    def word_counts(self) -> Ints:
        return np.diff(self.first_word)

    @property
    def bounds(self) -> Ints:
        """Where the space before each value is, and the space after the last."""
        return self.gaps[self.first_word]


class Weights(NamedTuple):
    """The information, in nats, of each value, each word in its column, and each trigram."""

    value: Floats
    word: Floats
    trigram: Floats
    damping: Floats
    """A factor for the trigrams of each value, so that a description does not drown a name."""
    trigrams: Ints
    """The trigram around each character. Their numbers are dense, so that tables stay in cache."""
    bounds: Ints
    """The space before each value."""
    recurs: Floats
    """For each word, from 0 if one entity has it to 1 if many do. A typo seldom recurs."""
    turns: Floats
    """For each word, the share of its values that another value equals in all but this word."""
    value_recurs: Floats
    """As `recurs`, for each value."""
    value_rows: Floats
    """For each value, from 0 if one row has it to 1 if many do, of however few entities."""
    spread: Floats
    """For each column, how far apart two different numbers or dates usually are."""


def spaced_out(texts: pa.Array) -> pa.Array:
    """Normalised texts with each character of a script without spaces as a word."""
    apart = pc.replace_substring_regex(texts, f"([{chr(UNSPACED[0])}-{chr(UNSPACED[1])}])", r" \1 ")
    return pc.utf8_trim(pc.replace_substring_regex(apart, "  +", " "), " ")


def pack(texts: Sequence[str]) -> Values:
    """Pack values that are not blank and whose words are joined by single spaces."""
    joined = " ".join(["", *texts, ""]).encode("utf-32-le", "surrogatepass")
    chars = np.frombuffer(joined, dtype=np.uint32).copy()
    gaps = np.flatnonzero(chars == SPACE)
    lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    first_word = np.searchsorted(gaps, offsets(lengths + 1))
    word_hash, value_hash = np.empty(len(gaps) - 1, np.uint64), np.empty(len(texts), np.uint64)
    digits, sounds = np.zeros(len(word_hash), np.int32), np.zeros(len(word_hash), np.uint32)
    values = Values(chars, gaps, first_word, word_hash, digits, sounds, value_hash)
    _hash(values)
    return values


@kernel
def _hash(values: Values) -> None:
    chars, gaps, first_word, word_hash, digits, sounds, value_hash = values
    seed, prime = np.uint64(0xCBF29CE484222325), np.uint64(0x9E3779B97F4A7C15)
    shift = np.uint64(29)
    for value in range(len(value_hash)):
        whole = seed
        for word in range(first_word[value], first_word[value + 1]):
            part = seed
            for at in range(gaps[word] + 1, gaps[word + 1]):
                char = np.uint64(chars[at])
                part = (part ^ (part >> shift) ^ char) * prime
                whole = (whole ^ (whole >> shift) ^ char) * prime
                digits[word] += 48 <= chars[at] <= 57
            word_hash[word], sounds[word] = part, sound_of(chars, gaps[word] + 1, gaps[word + 1])
        value_hash[value] = whole
