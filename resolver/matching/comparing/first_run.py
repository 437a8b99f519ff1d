"""The first run after installing compiles every kernel, and numba compiles one at a time.

The aligner alone takes longer than all the kernels of the search. So a second process compiles it
meanwhile, into the cache on disk. If that process fails, the aligner is compiled when it is needed.
"""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np

from resolver.core.processes import module_call
from resolver.matching.comparing import alignment, trigrams, values

# Empty arguments, of the types that a comparison has.
_U32, _U64, _I32, _I64, _F32 = (np.zeros(0, kind) for kind in ("u4", "u8", "i4", "i8", "f4"))
_VALUES = values.Values(_U32, _I64, _I64, _U64, _I32, _U32, _U64)
_WEIGHTS = values.Weights(_F32, _F32, _F32, _F32, _U32, _I64, _F32, _F32, _F32, _F32, _F32)


@contextmanager
def aligner_compiling() -> Iterator[None]:
    """Use this once values have been packed, which shows whether the cache was empty."""
    packer, aligner = cast(Any, (values._hash, alignment._measure))
    if aligner.signatures or not packer.stats.cache_misses:
        yield
        return
    with subprocess.Popen(**module_call(__name__), stderr=subprocess.DEVNULL):
        yield
        # The next largest kernel fills the rest of the wait.
        trigrams.coverage(_VALUES, _WEIGHTS, _I32.reshape(0, 2), _I64, _I64)


def align_nothing() -> None:
    alignment.align(_VALUES, _WEIGHTS, _U64, _U64, _I64, _I64, _F32.reshape(0, 2))


if __name__ == "__main__":
    align_nothing()
