"""A table of records. Every cell is a string, exactly as typed, and a blank is ""."""

from dataclasses import dataclass, replace

import pandas as pd

from resolver.arrays import Ints, Strings


@dataclass(frozen=True, eq=False)
class Records:
    """Rows with unique ids; the engine refers to them by position."""

    ids: Strings
    cells: pd.DataFrame
    sources: Strings | None = None
    id_column: str | None = None
    source_column: str | None = None

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def attributes(self) -> list[str]:
        """The columns that describe an entity: all but the id and the source."""
        return [name for name in self.cells if name not in (self.id_column, self.source_column)]

    def take(self, rows: Ints) -> "Records":
        """The records at these positions, in this order."""
        return replace(
            self,
            ids=self.ids[rows],
            cells=self.cells.iloc[rows].reset_index(drop=True),
            sources=None if self.sources is None else self.sources[rows],
        )
