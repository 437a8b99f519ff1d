"""A column as its distinct values, so that work on a value is done once."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from resolver.core.arrays import Bools, Ints, Strings
from resolver.tables.texts import TYPE, utf8


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`; a blank is a value like any other."""

    name: str
    codes: Ints
    texts: pa.Array
    """The values, for Arrow's functions."""

    @classmethod
    def of(cls, cells: pd.DataFrame, name: str) -> "Column":
        found = pa.chunked_array(pa.array(cells[name].array, TYPE)).dictionary_encode()
        # pyarrow 23 cannot combine the chunks of a dictionary that has none.
        whole = found.combine_chunks() if len(found) else pa.array([], TYPE).dictionary_encode()
        return cls(name, whole.indices.to_numpy(), whole.dictionary)

    @cached_property
    def values(self) -> Strings:
        return np.asarray(self.texts.to_numpy(zero_copy_only=False))

    def release(self) -> None:
        """Free the values as Python's strings and their order, until they are next asked for."""
        for name in ("values", "by_frequency"):
            vars(self).pop(name, None)

    def at(self, rows: Ints) -> Strings:
        """The values of these rows; "" for the row -1."""
        found: Strings = np.full(len(rows), "", object)
        found[rows >= 0] = self.values[self.codes[rows[rows >= 0]]]
        return found

    @cached_property
    def placeholders(self) -> dict[Hashable, Bools]:
        """What `ColumnProfile.placeholders_in` has found, by profile."""
        return {}

    @cached_property
    def forms(self) -> dict[Hashable, pa.Array]:
        """The values' comparing forms that `normalise_column` has found, by profile."""
        return {}

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each value; 0 for the empty one."""
        filled = np.diff(utf8(self.texts)[1]) > 0
        return np.bincount(self.codes, minlength=len(self.texts)) * filled

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """A fixed random number per value: choices made by it ignore the order of rows."""
        hashes = pd.util.hash_array(self.values, categorize=False)
        return np.where(self.counts > 0, hashes, np.uint64(0))

    @cached_property
    def by_frequency(self) -> Ints:
        """The codes of all values but the empty one, the most frequent first."""
        order = np.argsort(self.hashes)
        order = order[np.argsort(-self.counts[order], kind="stable")]
        return order[: np.count_nonzero(self.counts)]

    def sample(self, size: int) -> list[str]:
        """Values drawn by the root of their frequency, so that no single one fills the sample."""
        order = self.by_frequency
        shares = np.sqrt(self.counts[order])
        if shares.sum() <= size:
            drawn = np.repeat(order, np.rint(shares).astype(int))
        else:
            ends = np.cumsum(shares)
            drawn = order[np.searchsorted(ends, (np.arange(size) + 0.5) * ends[-1] / size)]
        return list(self.values[drawn])
