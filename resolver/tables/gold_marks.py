"""The mark by which a trained model is known to have seen the gold of certain records.

A mark is text that a model file keeps. It holds column names and a 64-bit hash of each record's
cells in those columns, so it finds the records again in another project, order or numbering.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from resolver.core.arrays import Bools, scramble
from resolver.core.headers import match_column
from resolver.errors import InputError
from resolver.settings import Settings
from resolver.tables.records import Records

_STORED = np.dtype("<u8")


def gold_mark(records: Records, seen: Bools, settings: Settings | None = None) -> str:
    """The mark of the records whose gold was `seen`."""
    settings = (settings or Settings()).for_columns(records.cells.columns)
    columns = sorted(it for it in records.attributes if settings.compares(it) is not False)
    return _written(columns, _hashes(records, columns)[seen])


def marked(records: Records, marks: Iterable[str]) -> Bools:
    """Which records one of the marks names."""
    found = np.zeros(len(records), bool)
    for columns, hashes in map(_read, marks):
        found |= np.isin(_hashes(records, columns), hashes)
    return found


def unmarked(marks: Iterable[str], gone: Records, kept: Records) -> tuple[str, ...]:
    """The marks without the hashes that only the records that are `gone` have."""
    return tuple(
        _written(names, np.setdiff1d(own, np.setdiff1d(_hashes(gone, names), _hashes(kept, names))))
        for names, own in map(_read, marks)
    )


def _hashes(records: Records, columns: Sequence[str]) -> NDArray[np.uint64]:
    hashes = np.zeros(len(records), np.uint64)
    for name in columns:
        if (own := match_column(records.cells.columns, name)) is not None:
            column = records.distinct(own)
            hashes += column.hashes[column.codes]
        hashes = scramble(hashes.view(np.int64))
    return hashes


def _written(columns: Sequence[str], hashes: NDArray[np.uint64]) -> str:
    packed = b64encode(np.unique(hashes).astype(_STORED).tobytes()).decode()
    return json.dumps([*columns, packed], ensure_ascii=False)


def _read(mark: str) -> tuple[list[str], NDArray[np.uint64]]:
    try:
        *columns, packed = json.loads(mark)
        return list(map(str, columns)), np.frombuffer(b64decode(packed), _STORED)
    except (TypeError, ValueError):
        raise InputError("The model is damaged: its list of trained-on records.") from None
