"""Comparing forms across scripts: Latin letters for any script."""

import re
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

from resolver.tables.texts import flags, mapped

_NOT_ROMAN = re.compile(r"[^a-z0-9]")


def romanised(texts: pa.Array) -> pa.Array:
    """Comparing forms in the letters a to z and digits, token for token.

    >>> romanised(pa.array(["петр | 王明", "ann"], pa.large_string())).to_pylist()
    ['petr | wangming', 'ann']
    """
    return mapped(_romanised_form, texts, ~flags(pc.string_is_ascii(texts)), texts)


def _romanised_form(form: str) -> str:
    return " ".join(it if it.isascii() else _romanised_word(it) for it in form.split())


@lru_cache(maxsize=1 << 16)
def _romanised_word(word: str) -> str:
    # A word of silent letters still needs a token.
    return _NOT_ROMAN.sub("", anyascii(word).lower()) or "a"
