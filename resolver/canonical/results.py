"""A whole result in memory, with its tables and notes."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from resolver.canonical.choose import Canonical
from resolver.canonical.notes import amount_notes, left_out_notes, repeat_notes
from resolver.canonical.piece import Piece, Shape
from resolver.canonical.result_tables import TABLES, provenance
from resolver.core.arrays import Floats, Ints
from resolver.settings import Settings
from resolver.tables.records import Records
from resolver.tables.texts import TYPE
from resolver.tables.writing import outputs

CELLS_PER_FRAME = 200_000


class Results(Piece):
    """A whole result in memory."""

    def __init__(
        self,
        canonical: Canonical,
        entity_ids: outputs.Texts,
        confidence: Floats,
        settings: Settings | None = None,
    ) -> None:
        self._canonical, self._confidence = canonical, confidence
        self._entity_ids = pa.array(entity_ids, TYPE)
        self.shape = Shape.of(canonical, settings or Settings())
        self._frames: dict[str, pd.DataFrame] = {}

    @property
    def records(self) -> Records:
        return self._canonical.typed

    @cached_property
    def entity_of_record(self) -> pa.Array:
        return self._entity_ids.take(self._canonical.entities.labels)

    @property
    def confidence(self) -> Floats:
        return self._confidence

    @property
    def canonical(self) -> Canonical:
        return self._canonical

    @property
    def entity_ids(self) -> pa.Array:
        return self._entity_ids

    def table(self, name: str) -> pd.DataFrame:
        """One of `TABLES`."""
        if name not in self._frames:
            (self._frames[name],) = TABLES[name].frames([self], self.shape)
        return self._frames[name]

    def frames(self, name: str) -> Iterator[pd.DataFrame]:
        """As `table`, but built only when it is read, and not kept."""
        if name in self._frames:
            return iter([self._frames[name]])
        if name == "provenance":  # It has a row for each cell, and would be the peak of memory.
            step = max(CELLS_PER_FRAME // max(len(self._canonical.rows), 1), 1)
            starts = range(0, max(len(self._entity_ids), 1), step)
            return (provenance(self, slice(it, it + step)) for it in starts)
        return TABLES[name].frames([self], self.shape)

    def notes(self) -> list[str]:
        """What the entities' rows leave out."""
        notes = list(self._canonical.notes)
        if self.shape.grouped:
            notes += repeat_notes(len(self.table("repeats")))
            profiles = self._canonical.entities.profiles.values()
            notes += amount_notes(profiles, self._canonical.sums)
        counts = Counter(self.other_values.attributes.tolist())
        return notes + left_out_notes(counts, self._canonical.chosen_by)


def entity_ids(numbers: Ints) -> pa.Array:
    return pc.binary_replace_slice(pa.array(numbers).cast(TYPE), 0, 0, "e")
