"""The records that are spelled most like a few others, by the cosine of their trigrams' TF-IDF.

The search owes nothing to the model, so it also finds matches that the model never considered.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, diags_array

from resolver.core.arrays import Floats, Ints, expand, scramble
from resolver.tables.normalising.folding import fold
from resolver.tables.normalising.scripts import romanised

_CHUNK, _LETTERS, _BUCKETS = 10_000, 400, 1 << 20
# A source that is said to list each entity once may still repeat some.
_WITHIN_SOURCE = 0.3


def nearest_by_spelling(
    texts: Sequence[str], rows: Ints, labels: Ints, exclusive: Ints, most: int
) -> list[Ints]:
    """For each of these rows, the nearest rows outside its entity, the nearest first."""
    sample = _trigrams(texts[:: len(texts) // _CHUNK + 1])
    rarity = np.log((sample.shape[0] + 2) / (np.bincount(sample.indices, minlength=_BUCKETS) + 1))
    asking = _weighed(_trigrams([texts[it] for it in rows]), rarity).T.tocsr()
    own_label, own_source = labels[rows, None], exclusive[rows, None]
    best: Ints = np.empty((len(rows), 0), np.int64)
    cosines: Floats = np.empty((len(rows), 0))
    for start in range(0, len(texts), _CHUNK):
        chunk = np.arange(start, min(start + _CHUNK, len(texts)))
        found = (_weighed(_trigrams(texts[start : start + _CHUNK]), rarity) @ asking).toarray().T
        found[(exclusive[chunk] == own_source) & (own_source >= 0)] *= _WITHIN_SOURCE
        found[labels[chunk] == own_label] = 0
        cosines = np.hstack([cosines, found])
        best = np.hstack([best, np.broadcast_to(chunk, found.shape)])
        top = np.argpartition(-cosines, min(most, cosines.shape[1]) - 1, axis=1)[:, :most]
        best, cosines = np.take_along_axis(best, top, 1), np.take_along_axis(cosines, top, 1)
    return [
        own[np.lexsort((own, -cosine))[: np.count_nonzero(cosine > 0)]]
        for own, cosine in zip(best, cosines, strict=True)
    ]


def _trigrams(texts: Sequence[str]) -> csr_array:
    """Which hashed trigrams each text has, in Latin letters."""
    folded = pa.array([fold(it[:_LETTERS]) for it in texts], pa.large_string())
    padded = [f" {it} " for it in romanised(folded).to_pylist()]
    letters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.int64)
    text, place = expand(np.array([len(it) - 2 for it in padded], dtype=np.int64))
    at = np.arange(len(place)) + 2 * text
    keys = scramble(letters[at] << 42 | letters[at + 1] << 21 | letters[at + 2]) % _BUCKETS
    shape = len(texts), _BUCKETS
    return csr_array((np.ones(len(at), dtype=bool), (text, keys.astype(np.int64))), shape=shape)


def _weighed(trigrams: csr_array, rarity: Floats) -> csr_array:
    weighed = csr_array(
        (rarity[trigrams.indices], trigrams.indices, trigrams.indptr), trigrams.shape
    )
    lengths = np.sqrt(weighed.power(2).sum(axis=1))
    return diags_array(1 / np.maximum(lengths, 1e-9)) @ weighed
