"""The names and formats of output files. Light to import, for the command line."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from resolver.core.wording import quoted
from resolver.errors import InputError

RESULTS = ("clusters", "entities", "records", "provenance")
"""The tables that every result has, also for text. `canonical.results.TABLES` lists them all."""


class Format(StrEnum):
    """A format, by its file ending."""

    CSV = "csv"
    XLSX = "xlsx"
    PARQUET = "parquet"
    JSONL = "jsonl"
    RIS = "ris"
    BIB = "bib"

    @classmethod
    def named(cls, name: str) -> "Format":
        try:
            return cls(name.lower())
        except ValueError as error:
            raise InputError(f"Cannot write {quoted(name)} files: use {', '.join(cls)}.") from error

    @property
    def is_for_references(self) -> bool:
        return self in (Format.RIS, Format.BIB)

    def of(self, table: str) -> "Format":
        """The format of one table of a result: only the entities are written as references."""
        return Format.CSV if self.is_for_references and table != "entities" else self


def output_paths(names: Iterable[str], folder: Path, format: Format) -> list[Path]:
    """Where tables with these names are written."""
    return [Path(folder) / f"{name}.{format.of(name)}" for name in names]
