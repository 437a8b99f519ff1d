"""What a person sees on a sheet, where calamine's values do not tell it."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from resolver.tables.cells import cell_text
from resolver.tables.reading.workbook.number_formats import NumberFormat


class Merge(NamedTuple):
    """Merged cells. Rows count from 1 and columns from 0, here and in `Appearance`."""

    rows: range
    columns: range


@dataclass
class Appearance:
    """`texts` replace calamine's values, by row and column.

    `uncalculated` are the rows with a formula that has no result, and `unknown` those with a number
    whose format cannot be applied.
    """

    texts: dict[int, dict[int, str]] = field(default_factory=dict)
    uncalculated: set[int] = field(default_factory=set)
    unknown: set[int] = field(default_factory=set)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    from_1904: bool = False

    def show(self, row: int, column: int, text: str) -> None:
        self.texts.setdefault(row, {})[column] = text

    def show_formula(self, row: int, column: int, formula: str) -> None:
        self.show(row, column, f"={formula}")
        self.uncalculated.add(row)

    def show_number(self, row: int, column: int, value: float, format: NumberFormat) -> None:
        """Apply a format of Excel's, if it makes the number a code or a date before 1900."""
        if format.is_date:
            if -690_000 < value < 0:  # LibreOffice and scripts count back from the epoch.
                epoch = datetime(1904, 1, 1) if self.from_1904 else datetime(1899, 12, 30)
                self.show(row, column, cell_text(epoch + timedelta(seconds=round(value * 86_400))))
        elif (text := format.code_text(value)) is not None:
            self.show(row, column, text)
        elif format.is_special:
            self.unknown.add(row)
