"""What stands for a record while its partition is chosen: a few keys, and a sketch of its text.

The keys are those of the candidate search. The sketch is Charikar's SimHash of the record's
trigrams, so the bits in which two sketches differ estimate the angle between the records.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from resolver.core.arrays import Ints, expand, scramble, stable_order
from resolver.core.compiled import kernel
from resolver.matching.candidates.postings import PAIRED_WORDS, terms
from resolver.matching.comparing.counts import Counts
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.frequencies import Frequencies
from resolver.matching.comparing.trigrams import slot
from resolver.matching.comparing.values import Hashes, Values, Weights

BITS = 256
ENTRY = np.dtype([("key", np.uint64), ("row", np.uint32), ("sketch", np.uint64, BITS // 64)])
# A record has at most this many keys that are one term.
RARE_KEYS = 8
# So few that they stay in the cache.
_DIRECTIONS = 2048


@dataclass(frozen=True, eq=False)
class Sketcher:
    """The counts of a sample of the table."""

    frequencies: Frequencies
    holders: Counts

    @staticmethod
    def of(sample: Encoded) -> "Sketcher":
        once = np.zeros(len(sample))
        once[np.unique(sample.record_keys(), return_index=True)[1]] = 1
        keys = terms(sample.take(np.flatnonzero(once)).spelled_out()[1])[1]
        return Sketcher(Frequencies.of(sample, once), Counts.of(keys, np.ones(len(keys))))

    def entries(self, table: Encoded, rows: Ints) -> np.ndarray:
        """An `ENTRY` for each key of these records, which stand at these rows of their table."""
        owner, spelled = table.spelled_out()
        holder, keys = self._keys(spelled)
        found = np.empty(len(keys), ENTRY)
        found["key"], found["row"] = keys, rows[owner[holder]]
        found["sketch"] = _sketches(spelled, self.frequencies.weigh(table))[holder]
        return found

    def _keys(self, table: Encoded) -> tuple[Ints, Hashes]:
        """Each record's terms that are rare in the sample, and pairs of its rarest other terms."""
        rows, keys = terms(table)
        keys, counts = scramble(keys), self.holders[keys]
        common = counts > 1
        # Ties are broken by hash, so that like records choose the same terms.
        rarity = np.minimum(counts, 1 << 15).astype(np.int64) << 8 | (keys >> 56).astype(np.int64)
        group, place = 2 * rows.astype(np.int64) + common, np.empty(len(rows), np.int64)
        place[stable_order(group << 24 | rarity)] = expand(np.bincount(group))[1]
        single, paired = ~common & (place < RARE_KEYS), common & (place < PAIRED_WORDS)
        chosen = np.zeros((len(table), PAIRED_WORDS), np.uint64)
        chosen[rows[paired], place[paired]] = keys[paired]
        one, other = np.triu_indices(PAIRED_WORDS, 1)
        row, pair = np.nonzero(chosen[:, other])
        # A record with one common term has no pair, so that term is a key.
        alone = np.flatnonzero((chosen[:, 0] > 0) & (chosen[:, 1] == 0))
        pairs = chosen[row, one[pair]] + chosen[row, other[pair]]
        return (
            np.concatenate([rows[single], row, alone]),
            np.concatenate([keys[single], pairs, chosen[alone, 0]]),
        )


def _sketches(table: Encoded, weights: Weights) -> Hashes:
    sums = np.zeros((len(table), BITS), np.int16)
    _project(np.ascontiguousarray(table.codes, np.int32), table.values, weights, _signs(), sums)
    return np.packbits(sums > 0, axis=1).view(np.uint64)


@cache
def _signs() -> Ints:
    """Random directions. Trigrams that share one add a little noise."""
    bits = np.unpackbits(scramble(np.arange(_DIRECTIONS * BITS // 64)).view(np.uint8))
    return (2 * bits.astype(np.int8) - 1).reshape(_DIRECTIONS, BITS)


@kernel
def _project(codes: Ints, values: Values, weights: Weights, signs: Ints, sums: Ints) -> None:
    for row in range(len(codes)):
        own = sums[row]
        for value in codes[row]:
            if value < 0:
                continue
            end, scale = weights.bounds[value + 1], 8 * weights.damping[value]
            for at in range(weights.bounds[value] + 1, end):
                weight = np.int16(scale * weights.trigram[weights.trigrams[at]])
                direction = signs[slot(values.chars, at, end) & len(signs) - 1]
                for bit in range(len(own)):
                    own[bit] = np.int16(own[bit] + np.int16(weight * direction[bit]))
