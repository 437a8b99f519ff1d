"""How a word in Latin letters sounds: its consonants, on which romanisations of a name agree.

Sounds that some script or romanisation does not tell apart are one: b and p, d and t, g and k,
s and sh and z. Vowels and h are left out, as Arabic and Hebrew leave them out.
"""

import numpy as np

from resolver.core.arrays import Ints
from resolver.core.compiled import inner

BITS, MOST_SOUNDS = 4, 8
_P, _F, _K, _S, _T, _L, _R, _M, _N = range(1, 10)
_GROUPS = ("bp", "fvw", "cgkq", "jsxz", "dt", "l", "r", "m", "n")
_SOUND = np.array(
    [next((at + 1 for at, own in enumerate(_GROUPS) if chr(it) in own), 0) for it in range(128)]
)
_VOWEL = np.array([chr(it) in "aeiou" for it in range(128)])
_SOFTENS = np.array([chr(it) in "eiyhz" for it in range(128)])
_B, _C, _H, _J, _W, _X, _Z = map(ord, "bchjwxz")


@inner
def _sound_at(chars: Ints, at: int) -> int:
    before, letter, after = chars[at - 1] & 127, chars[at], chars[at + 1] & 127
    sound = int(_SOUND[letter])
    if letter == _C and _SOFTENS[after]:
        return _S
    if sound == _P and letter != _B and after == _H:
        return _F
    if sound == _T and (_SOUND[after] == _S or after == _C):
        return 0  # tch, ts, dzh
    if letter == _W and not (_VOWEL[before] or _VOWEL[after]):
        return 0  # The vowel u, as Arabic spells it.
    return 0 if letter == _J and _VOWEL[before] and not _VOWEL[after] else sound


@inner
def sound_of(chars: Ints, start: int, end: int) -> int:
    """A word's first consonants, `BITS` bits each, the first lowest; 0 unless it is all a to z."""
    key = count = last = 0
    for at in range(start, end):
        if not 97 <= chars[at] <= _Z:
            return 0
        if chars[at] == _X and at > start and count < MOST_SOUNDS:
            key, count = key | _K << BITS * count, count + 1
        sound = _sound_at(chars, at)
        if sound and sound != last and count < MOST_SOUNDS:
            key, count = key | sound << BITS * count, count + 1
        last = sound
    return key
