"""A table as it was read: its cells, where each row came from, and what was assumed."""

from dataclasses import dataclass

import pandas as pd

from resolver.core.arrays import Ints
from resolver.core.wording import counted, places, quoted
from resolver.tables.databases.database import Database

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " ", "none": ""}
"""The names that a user may give instead of the character. "none" reads one column."""


REFERENCE_FORMATS = ("RIS", "BibTeX", "PubMed", "Web of Science")


def unit_of(format: str) -> str:
    """What the user counts to find a place in a file of this format."""
    if format in ("text", "JSON lines", *REFERENCE_FORMATS):
        return "line"
    return "record" if format == "JSON" else "row"


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is worked out from the file.

    `header_row` is a line of a text file or a row of a sheet, from 1; 0 means that there is no
    header. `sheet` is a name, or a number from 1. `quotes` says whether quotation marks enclose
    cells (True) or are ordinary characters (False).
    """

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    quotes: bool | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """Text cells under unique names. `notes` report what reading skipped or repaired.

    `cut` is a sentence if the file plainly stops in the middle of its last record. `origin` is the
    table or query that was read, if it came from a database.
    """

    name: str
    frame: pd.DataFrame
    format: str = "frame"
    assumed: ReadOptions = ReadOptions()
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    lines: Ints | None = None
    cut: str | None = None
    origin: Database | None = None

    @property
    def unit(self) -> str:
        return unit_of(self.format)

    def at(self, rows: Ints) -> str:
        """The file and the lines of these rows, to begin a message."""
        numbers = rows + 1 if self.lines is None else self.lines[rows]
        return f"{self.name}, {places(self.unit, numbers.tolist())}"

    def summary(self) -> str:
        """One line that says what was read, and how."""
        rows, columns = self.frame.shape
        facts = [counted(rows, "record"), counted(columns, "column")]
        if self.format in ("JSON", "JSON lines", *REFERENCE_FORMATS):
            facts.append(f"{self.format} format")
        if self.origin is not None:
            facts.append(f"from {self.origin.without_password().url}")
        assumed = self.assumed
        if assumed.sheet is not None:
            facts.append(
                f"{'table' if self.format == 'SQLite' else 'sheet'} {quoted(assumed.sheet)}"
            )
        if assumed.encoding is not None:
            facts.append(f"encoding {assumed.encoding}")
        if assumed.separator:
            names = {character: name for name, character in SEPARATORS.items()}
            facts.append(f"separator {names.get(assumed.separator, quoted(assumed.separator))}")
        if assumed.header_row is not None:
            row = assumed.header_row
            facts.append(f"header on {self.unit} {row}" if row else "no header")
        return f"{self.name}: {', '.join(facts)}"
